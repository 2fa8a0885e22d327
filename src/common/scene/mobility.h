/* Mobility: how often each object is expected to move, which orders the dynamic subtrees. */
#ifndef BSP_SCENE_MOBILITY_H
#define BSP_SCENE_MOBILITY_H

#include "common/scene/scene.h"

#define BSP_MOST_MOBILITY UINT32_C(0x7fffffff) /* A greater sum counts as this. */

/* By object, its own mobility plus that of all its ancestors. An object is mobile if this is above
 * zero, which outside the world or in a plan it never is. No object may be its own ancestor. */
uint32_t *bsp_scene_mobilities(bsp_arena *arena, const bsp_scene *scene);

/* By object, its layer. Welding, CSG and T-junction repair work within one layer. A model's static
 * objects have that model's number, and each mobile object has a greater number to itself. */
uint32_t *bsp_scene_layers(bsp_arena *arena, const bsp_scene *scene);

static inline uint32_t bsp_scene_layer_limit(const bsp_scene *scene)
{
    return scene->model_count + scene->objects.count;
}

/* Whether any surface belongs to a mobile object. */
bool bsp_scene_has_mobile_surfaces(bsp_arena *scratch, const bsp_scene *scene);

#endif
