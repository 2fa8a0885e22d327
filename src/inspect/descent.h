/* A walk over part of a tree, front child first, that does not recurse. */
#ifndef BSP_INSPECT_DESCENT_H
#define BSP_INSPECT_DESCENT_H

#include "common/level/level.h"

#define BSP_ANY_DEPTH UINT32_MAX

typedef struct bsp_visit {
    bsp_child child;
    uint32_t depth; /* 0 where the walk starts. */
    uint32_t side;  /* Of its parent. */
} bsp_visit;

/*     bsp_descent descent = bsp_descent_start(arena, level, root, BSP_ANY_DEPTH);
 *     for (bsp_visit visit; bsp_descent_next(&descent, &visit);)
 *         use(visit.child);
 */
typedef struct bsp_descent {
    bsp_arena *arena;
    const bsp_level *level;
    uint32_t depth_limit;
    BSP_ARRAY(bsp_visit) pending;
} bsp_descent;

/* Nodes at the depth limit are met, but not their children. A root of BSP_NONE meets nothing. */
bsp_descent bsp_descent_start(bsp_arena *arena, const bsp_level *level, bsp_child root,
                              uint32_t depth_limit);

bool bsp_descent_next(bsp_descent *descent, bsp_visit *visit);

/* The leaves below each node. A tree has one node fewer than it has leaves. */
const bsp_range *bsp_leaves_below(bsp_arena *arena, const bsp_level *level);

#endif
