/* Exact walks over an array of nodes. None recurses, so a tree may be as deep as it is large. */
#ifndef BSP_LEVEL_WALK_H
#define BSP_LEVEL_WALK_H

#include "common/level/level.h"

typedef struct bsp_tree_view {
    const bsp_plane *planes;
    const bsp_node *nodes;
    /* By node and by leaf: twice the parent's number plus the side, or BSP_NONE at a root. */
    const uint32_t *node_parents;
    const uint32_t *leaf_parents;
} bsp_tree_view;

bsp_tree_view bsp_tree_view_of(bsp_arena *arena, const bsp_plane *planes, const bsp_node *nodes,
                               uint32_t node_count, uint32_t leaf_count);

static inline bsp_tree_view bsp_level_view(bsp_arena *arena, const bsp_level *level)
{
    return bsp_tree_view_of(arena, bsp_level_planes(level), level->nodes.items, level->nodes.count,
                            level->leaves.count);
}

static inline uint32_t bsp_tree_parent(const bsp_tree_view *tree, bsp_child child)
{
    return bsp_is_leaf(child) ? tree->leaf_parents[bsp_leaf_index(child)]
                              : tree->node_parents[child];
}

/* The plane of the parent that a link from bsp_tree_parent names, facing away from the child. */
static inline bsp_plane_ref bsp_tree_parent_plane(const bsp_tree_view *tree, uint32_t link)
{
    const bsp_plane_ref plane = tree->nodes[link / 2].plane;
    return link % 2 == BSP_FRONT ? bsp_plane_flip(plane) : plane;
}

/* The part of a plane that lies in the cell of a node or leaf and in the frame, or NULL. For a
 * node's own plane, this is all that divides its two sides. */
const bsp_polygon *bsp_tree_section(bsp_arena *arena, const bsp_tree_view *tree, bsp_child cell,
                                    bsp_plane_ref plane, const bsp_frame *frame);

/* The leaf whose cell holds the point. */
uint32_t bsp_tree_leaf_at(const bsp_tree_view *tree, bsp_child root, bsp_grid_point point);

/* The same in doubles, for a point, in steps, that is well clear of where the contents change. */
uint32_t bsp_tree_leaf_near(const bsp_tree_view *tree, bsp_child root, bsp_vec3 point);

typedef struct bsp_filtered_polygon {
    const bsp_polygon *polygon;
    bsp_child child;
} bsp_filtered_polygon;

/* Cuts a polygon into the parts that reach each leaf, and yields them one by one:
 *
 *     bsp_tree_filter filter = bsp_tree_filter_start(arena, tree, root, polygon, BSP_FRONT);
 *     for (bsp_filtered_polygon part; bsp_tree_filter_next(&filter, &part);)
 *         use(part.polygon, bsp_leaf_index(part.child));
 */
typedef struct bsp_tree_filter {
    bsp_arena *arena;
    const bsp_tree_view *tree;
    bsp_plane_ref toward;
    bool
        stops_on_plane; /* If set, a part that lies in a node's plane stops at that node instead. */
    bsp_filtered_polygon next;
    BSP_ARRAY(bsp_filtered_polygon) pending;
} bsp_tree_filter;

/* Where the polygon lies in a node's plane, it goes to the leaves on the given side of itself. */
static inline bsp_tree_filter bsp_tree_filter_start(bsp_arena *arena, const bsp_tree_view *tree,
                                                    bsp_child root, const bsp_polygon *polygon,
                                                    uint32_t side)
{
    return (bsp_tree_filter){arena, tree, polygon->plane ^ side, false, {polygon, root}, {0}};
}

bool bsp_tree_filter_next(bsp_tree_filter *filter, bsp_filtered_polygon *part);

#endif
