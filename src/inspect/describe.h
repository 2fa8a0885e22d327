/* Measures, colours and JSON values that bsp-stat and bsp-dump both use. */
#ifndef BSP_INSPECT_DESCRIBE_H
#define BSP_INSPECT_DESCRIBE_H

#include "common/base/json.h"
#include "common/level/level.h"

static inline char bsp_axis_letter(uint32_t axis)
{
    return "xyz"[axis];
}

/* The ending of a plural. */
static inline const char *bsp_plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

/* "-" for BSP_NONE. */
const char *bsp_number_or_dash(bsp_arena *arena, uint32_t number);

/* "#rrggbb", light enough to write on. */
const char *bsp_contents_colour(bsp_contents contents);

/* The colours that the graph and the plan share. The sectors of one cluster have the same. */
const char *bsp_cell_colour(const bsp_level *level, bsp_child child, bsp_contents contents);
const char *bsp_splitter_colour(uint32_t node);

/* The mean of its corners, in the source's units. */
bsp_vec3 bsp_face_centre(const bsp_level *level, const bsp_face *face);

/* Around a face, and around all of the world's, in the source's units. */
bsp_box bsp_face_box(const bsp_level *level, const bsp_face *face);
bsp_box bsp_world_box(const bsp_level *level);

/* The entity that owns each model, or BSP_NONE. */
const uint32_t *bsp_model_entities(bsp_arena *arena, const bsp_level *level);

/* New references, or NULL when out of memory. */
json_t *bsp_json_point(bsp_vec3 point);
json_t *bsp_json_index(uint32_t index); /* null for BSP_NONE. */

#endif
