#include "common/level/walk.h"

bsp_tree_view bsp_tree_view_of(bsp_arena *arena, const bsp_plane *planes, const bsp_node *nodes,
                               uint32_t node_count, uint32_t leaf_count)
{
    uint32_t *const node_parents = bsp_alloc_nones(arena, node_count);
    uint32_t *const leaf_parents = bsp_alloc_nones(arena, leaf_count);
    for (uint32_t link = 0; link < 2 * node_count; link++) {
        const bsp_child child = nodes[link / 2].children[link % 2];
        (bsp_is_leaf(child) ? leaf_parents : node_parents)[bsp_leaf_index(child)] = link;
    }
    return (bsp_tree_view){planes, nodes, node_parents, leaf_parents};
}

const bsp_polygon *bsp_tree_section(bsp_arena *arena, const bsp_tree_view *tree, bsp_child cell,
                                    bsp_plane_ref plane, const bsp_frame *frame)
{
    /* Axial ancestors only shrink the frame, which costs no clipping. */
    const bsp_plane *const planes = tree->planes;
    bsp_frame tight = *frame;
    uint32_t first_oblique = BSP_NONE;
    for (uint32_t link = bsp_tree_parent(tree, cell); link != BSP_NONE;
         link = tree->node_parents[link / 2]) {
        const bsp_plane_ref limit = bsp_tree_parent_plane(tree, link);
        if (planes[bsp_plane_index(limit)].axial)
            bsp_frame_tighten(planes, &tight, limit);
        else if (first_oblique == BSP_NONE)
            first_oblique = link;
    }
    if (bsp_frame_is_flat(planes, &tight))
        return NULL;

    const bsp_polygon *section = bsp_polygon_spanning(arena, planes, plane, &tight);
    for (uint32_t link = first_oblique; section && link != BSP_NONE;
         link = tree->node_parents[link / 2]) {
        const bsp_plane_ref limit = bsp_tree_parent_plane(tree, link);
        if (!planes[bsp_plane_index(limit)].axial)
            section = bsp_polygon_clip(arena, planes, section, limit);
    }
    return section;
}

uint32_t bsp_tree_leaf_at(const bsp_tree_view *tree, bsp_child root, bsp_grid_point point)
{
    const bsp_vec3 at = bsp_vec3_of(point.v[0], point.v[1], point.v[2]);
    while (!bsp_is_leaf(root)) {
        const bsp_node *const node = &tree->nodes[root];
        const double height = bsp_plane_height(tree->planes, node->plane, at);
        const bool is_behind = fabs(height) > BSP_ROUNDING
                                   ? height < 0
                                   : bsp_plane_side(tree->planes, node->plane, point) < 0;
        root = node->children[is_behind];
    }
    return bsp_leaf_index(root);
}

uint32_t bsp_tree_leaf_near(const bsp_tree_view *tree, bsp_child root, bsp_vec3 point)
{
    while (!bsp_is_leaf(root)) {
        const bsp_node *const node = &tree->nodes[root];
        root = node->children[bsp_plane_height(tree->planes, node->plane, point) < 0];
    }
    return bsp_leaf_index(root);
}

bool bsp_tree_filter_next(bsp_tree_filter *filter, bsp_filtered_polygon *part)
{
    if (!filter->next.polygon)
        return false;
    bsp_filtered_polygon at = filter->next;
    bsp_box box = bsp_is_leaf(at.child) ? (bsp_box){0} : bsp_polygon_outer_box(at.polygon);
    while (!bsp_is_leaf(at.child)) {
        const bsp_node *const node = &filter->tree->nodes[at.child];
        const bsp_side by_box = bsp_box_side(filter->tree->planes, &box, node->plane);
        if (by_box == BSP_SIDE_FRONT || by_box == BSP_SIDE_BACK) {
            at.child = node->children[by_box == BSP_SIDE_BACK];
            continue;
        }
        const bsp_polygon *parts[2];
        const bsp_side side =
            bsp_polygon_split(filter->arena, filter->tree->planes, at.polygon, node->plane, parts);
        if (side == BSP_SIDE_ON && filter->stops_on_plane)
            break;
        if (side == BSP_SIDE_ACROSS) {
            BSP_PUSH(filter->arena, filter->pending,
                     (bsp_filtered_polygon){parts[BSP_BACK], node->children[BSP_BACK]});
            at = (bsp_filtered_polygon){parts[BSP_FRONT], node->children[BSP_FRONT]};
            if (!bsp_is_leaf(at.child))
                box = bsp_polygon_outer_box(at.polygon);
        } else {
            const bool back =
                side == BSP_SIDE_ON ? node->plane != filter->toward : side == BSP_SIDE_BACK;
            at.child = node->children[back];
        }
    }
    filter->next = filter->pending.count > 0 ? BSP_POP(filter->pending) : (bsp_filtered_polygon){0};
    *part = at;
    return true;
}
