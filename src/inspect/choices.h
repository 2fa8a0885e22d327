/* What is structure and what is detail, among the world's brushes and polygons. */
#ifndef BSP_INSPECT_CHOICES_H
#define BSP_INSPECT_CHOICES_H

#include "common/base/array.h"
#include "common/base/json.h"
#include "common/scene/scene.h"

/* A new object: the two totals, and the same for each object and material that has a name. */
json_t *bsp_choices_json(bsp_arena *arena, const bsp_scene *scene);

/* The totals, and the first few names that have any detail. */
void bsp_choices_text(bsp_arena *arena, const bsp_scene *scene, bsp_buffer *out);

#endif
