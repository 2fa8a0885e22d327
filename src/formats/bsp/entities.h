/* The entity text of a .bsp, as keys and values. */
#ifndef BSP_FORMATS_BSP_ENTITIES_H
#define BSP_FORMATS_BSP_ENTITIES_H

#include "common/base/array.h"
#include "common/geometry/vec3.h"

/* The bytes between the quotes, with no escapes decoded. */
typedef struct bsp_quake_pair {
    const char *key, *value;
} bsp_quake_pair;

typedef struct bsp_quake_entity {
    BSP_ARRAY(bsp_quake_pair) pairs; /* In the file's order; a key may repeat. */
} bsp_quake_entity;

typedef BSP_ARRAY(bsp_quake_entity) bsp_quake_entities;

/* The text ends at its first NUL. The result does not borrow it. */
bsp_status bsp_quake_parse_entities(bsp_arena *arena, bsp_bytes text, bsp_quake_entities *entities,
                                    bsp_error *err);

/* The lump, with the NUL that ends it. */
bsp_bytes bsp_quake_entity_text(bsp_arena *arena, const bsp_quake_entities *entities);

/* The last value of the key, which is the one that an engine keeps; or NULL. */
const char *bsp_quake_value(const bsp_quake_entity *entity, const char *key);

/* Replaces that value, or adds the pair. Borrows both strings. */
void bsp_quake_set_value(bsp_arena *arena, bsp_quake_entity *entity, const char *key,
                         const char *value);

/* False, with a zero origin, unless "origin" begins with three finite numbers. */
bool bsp_quake_entity_origin(const bsp_quake_entity *entity, bsp_vec3 *origin);

/* N for an entity with "model" "*N", and else BSP_NONE. The file may have no such model. */
uint32_t bsp_quake_entity_model(const bsp_quake_entity *entity);

#endif
