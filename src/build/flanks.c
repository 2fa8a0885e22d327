#include "build/flanks.h"

bsp_flanked_parts bsp_flank(bsp_arena *scratch, const bsp_draft *draft, const int32_t *leaf_values,
                            const bsp_polygon *polygon, bool looks_behind)
{
    const bsp_child root = bsp_draft_root(draft);
    bsp_flanked_parts parts = {0};
    bool uniform = true;
    bsp_sieve fronts = bsp_sieve_start(scratch, &draft->view, root, polygon, BSP_FRONT);
    for (bsp_landing front; bsp_sieve_next(&fronts, &front);) {
        bsp_sieve backs = bsp_sieve_start(scratch, &draft->view, looks_behind ? root : front.child,
                                          front.polygon, BSP_BACK);
        for (bsp_landing back; bsp_sieve_next(&backs, &back);) {
            const bsp_flanked part = {back.polygon,
                                      {leaf_values[bsp_leaf_index(front.child)],
                                       leaf_values[bsp_leaf_index(back.child)]}};
            BSP_PUSH(scratch, parts, part);
            uniform &= part.values[0] == parts.items[0].values[0] &&
                       part.values[1] == parts.items[0].values[1];
        }
    }
    if (uniform && parts.count > 1) {
        parts.count = 1;
        parts.items[0].polygon = polygon;
    }
    return parts;
}
