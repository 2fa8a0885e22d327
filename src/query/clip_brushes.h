/* Clip brushes made ready for traces. They are no part of the tree, so each keeps all its sides. */
#ifndef BSP_QUERY_CLIP_BRUSHES_H
#define BSP_QUERY_CLIP_BRUSHES_H

#include "query/index.h"

/* Further bits of a mask. Only sweep.h heeds them. */
enum {
    BSP_MASK_PLAYER_CLIP = BSP_MASK_ALL + 1,
    BSP_MASK_MONSTER_CLIP = BSP_MASK_PLAYER_CLIP << 1,
    BSP_MASK_SHOT_CLIP = BSP_MASK_MONSTER_CLIP << 1,
    BSP_MASK_CLIPS = BSP_MASK_PLAYER_CLIP | BSP_MASK_MONSTER_CLIP | BSP_MASK_SHOT_CLIP
};

typedef struct bsp_clip_brush {
    bsp_range sides;
    uint32_t object, model;
    bsp_mask kinds;
    bsp_box box;
} bsp_clip_brush;

/* Zeroed, it is empty. Add brushes, and then finish it. */
typedef struct bsp_clip_brushes {
    BSP_ARRAY(bsp_clip_brush) brushes;
    BSP_ARRAY(bsp_trace_face) sides;
    const bsp_bvh *bvhs; /* Over the brushes, by model. NULL if there are no brushes. */
} bsp_clip_brushes;

/* Passes over a brush that stops nobody. The scene is not needed afterwards. */
void bsp_clip_brushes_add(bsp_arena *arena, bsp_clip_brushes *self, const bsp_scene *scene,
                          uint32_t brush, uint32_t object);

void bsp_clip_brushes_finish(bsp_arena *arena, bsp_clip_brushes *self, uint32_t model_count);

/* All of a scene's, or only those of its static objects. */
bsp_clip_brushes bsp_clip_brushes_of(bsp_arena *arena, const bsp_scene *scene, bool mobile_too);

#endif
