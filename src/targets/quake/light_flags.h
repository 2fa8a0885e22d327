/* Looks: the keys of a brush entity that say how its faces are lit. Groups and detail leave the
 * entity list, so the light tool of ericw-tools 2 reads these from a .texinfo.json instead. */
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
uint32_t bsp_quake_light_flags_of(bsp_quake_light_flag_table *looks, const bsp_surface *surface,
                                  bool unlit);

static inline const char *bsp_quake_light_flags_text(const bsp_quake_light_flag_table *looks,
                                                     uint32_t look)
{
    return looks->texts.entries.items[look].name;
}

/* The number that a key's value starts with, or `otherwise`. The entity may be BSP_NONE. */
double bsp_quake_key_number(const bsp_scene *scene, uint32_t entity, const char *key,
                            double otherwise);

#endif
