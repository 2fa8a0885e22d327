/* Counts for each object of a level: its surfaces, their fragments, and their depth in the tree. */
#ifndef BSP_INSPECT_OBJECTS_H
#define BSP_INSPECT_OBJECTS_H

#include "common/base/json.h"
#include "common/level/level.h"

typedef struct bsp_object_counts {
    uint32_t mobility; /* Effective. */
    uint32_t surfaces, fragments;
    uint32_t depth; /* Of the highest node in the plane of one of its faces, or BSP_NONE. */
} bsp_object_counts;

/* By object. */
const bsp_object_counts *bsp_count_objects(bsp_arena *arena, const bsp_level *level);

/* A new reference, or NULL when out of memory. */
json_t *bsp_object_json(bsp_arena *arena, const bsp_scene *scene,
                        const bsp_object_counts *object_counts, uint32_t object);

/* Appends a table of up to `most` objects: the mobile ones, then the others that have names. With
 * none of either, or for a plan, it appends nothing. */
void bsp_objects_text(bsp_arena *arena, const bsp_scene *scene,
                      const bsp_object_counts *object_counts, uint32_t most, bsp_buffer *out);

/* Its name, safe for a terminal, or else "#" and its number. */
const char *bsp_object_label(bsp_arena *arena, const bsp_scene *scene, uint32_t object);

#endif
