/* What is structure and what is detail, among the world's brushes and polygons. */
#ifndef BSP_INSPECT_DETAIL_COUNTS_H
#define BSP_INSPECT_DETAIL_COUNTS_H

#include "common/base/array.h"
#include "common/base/json.h"
#include "common/scene/scene.h"

/* A new object: the two totals, and the same for each object and material that has a name. */
json_t *bsp_detail_counts_json(bsp_arena *arena, const bsp_scene *scene);

/* The totals, and the first few names that have any detail. */
void bsp_detail_counts_text(bsp_arena *arena, const bsp_scene *scene, bsp_buffer *out);

#endif
