#include "inspect/descent.h"

bsp_descent bsp_descent_start(bsp_arena *arena, const bsp_level *level, bsp_child root,
                              uint32_t depth_limit)
{
    bsp_descent descent = {arena, level, depth_limit, {0}};
    if (root != BSP_NONE)
        BSP_PUSH(arena, descent.pending, (bsp_visit){root, 0, BSP_FRONT});
    return descent;
}

bool bsp_descent_next(bsp_descent *descent, bsp_visit *visit)
{
    if (descent->pending.count == 0)
        return false;
    *visit = BSP_POP(descent->pending);
    if (!bsp_is_leaf(visit->child) && visit->depth < descent->depth_limit) {
        const bsp_child *const children = descent->level->nodes.items[visit->child].children;
        bsp_visit *const next = BSP_EXTEND(descent->arena, descent->pending, 2);
        next[0] = (bsp_visit){children[BSP_BACK], visit->depth + 1, BSP_BACK};
        next[1] = (bsp_visit){children[BSP_FRONT], visit->depth + 1, BSP_FRONT};
    }
    return true;
}

static bsp_range leaves_of(const bsp_range *below, bsp_child child)
{
    return bsp_is_leaf(child) ? (bsp_range){bsp_leaf_index(child), 1} : below[child];
}

const bsp_range *bsp_leaves_below(bsp_arena *arena, const bsp_level *level)
{
    /* Children have higher numbers than their parent. */
    bsp_range *const below = BSP_NEW(arena, bsp_range, level->nodes.count);
    for (uint32_t node = level->nodes.count; node-- > 0;) {
        const bsp_child *const children = level->nodes.items[node].children;
        below[node] = leaves_of(below, children[BSP_FRONT]);
        below[node].count += leaves_of(below, children[BSP_BACK]).count;
    }
    return below;
}
