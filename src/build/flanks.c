#include "build/flanks.h"

bsp_flanked_parts bsp_flank(bsp_arena *scratch, const bsp_draft *draft, const int32_t *leaf_values,
                            const bsp_polygon *polygon)
{
    const bsp_child root = bsp_draft_root(draft);
    bsp_flanked_parts parts = {0};
    bool uniform = true;
    bsp_sieve fronts = bsp_sieve_start(scratch, &draft->view, root, polygon, BSP_FRONT);
    for (bsp_landing front; bsp_sieve_next(&fronts, &front);) {
        bsp_sieve backs = bsp_sieve_start(scratch, &draft->view, root, front.polygon, BSP_BACK);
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

uint32_t bsp_leaf_faced(bsp_arena *scratch, const bsp_draft *draft, const bsp_polygon *polygon)
{
    /* The centre is much cheaper to follow than the polygon, and it rarely comes near a plane. */
    const bsp_vec3 centre = bsp_polygon_centre(polygon);
    const double doubt = BSP_ROUNDING * polygon->count;
    bsp_landing at = {polygon, bsp_draft_root(draft)};
    while (!bsp_is_leaf(at.child)) {
        const bsp_node *const node = &draft->nodes.items[at.child];
        const double height = bsp_plane_height(draft->view.planes, node->plane, centre);
        if (fabs(height) > doubt) {
            at.child = node->children[height < 0];
        } else if (bsp_plane_same(node->plane, polygon->plane)) {
            at.child = node->children[node->plane != polygon->plane];
        } else {
            bsp_sieve sieve =
                bsp_sieve_start(scratch, &draft->view, bsp_draft_root(draft), polygon, BSP_FRONT);
            bsp_sieve_next(&sieve, &at);
        }
    }
    return bsp_leaf_index(at.child);
}
