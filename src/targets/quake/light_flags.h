/* Extended texinfo flags: the keys of a brush entity that say how its faces are lit.
 *
 * Groups and detail leave the entity list, so light tools read these from a .texinfo.json. */
#ifndef BSP_TARGETS_QUAKE_LIGHT_FLAGS_H
#define BSP_TARGETS_QUAKE_LIGHT_FLAGS_H

#include "common/base/string_map.h"
#include "common/scene/scene.h"

typedef struct bsp_quake_light_flag_table {
    bsp_arena *arena;
    const bsp_scene *scene;
    bsp_string_map texts; /* Of JSON objects, each under its own number. */
    uint32_t *known;      /* By object and variant. */
} bsp_quake_light_flag_table;

bsp_quake_light_flag_table bsp_quake_light_flag_table_start(bsp_arena *arena,
                                                            const bsp_scene *scene);

/* Surfaces that are lit alike get the same number. */
uint32_t bsp_quake_light_flags_of(bsp_quake_light_flag_table *table, const bsp_surface *surface,
                                  bool unlit);

static inline const char *bsp_quake_light_flags_text(const bsp_quake_light_flag_table *table,
                                                     uint32_t flags)
{
    return table->texts.entries.items[flags].name;
}

/* The number that a key's value starts with, or `otherwise`. The entity may be BSP_NONE. */
double bsp_quake_key_number(const bsp_scene *scene, uint32_t entity, const char *key,
                            double otherwise);

#endif
