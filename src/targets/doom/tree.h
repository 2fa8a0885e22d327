/* A Doom level's tree: partition lines divide its plan into convex subsectors.
 *
 * Lines are vertical planes and points lie in the plane z = 0, so the exact geometry of the 3D
 * builder serves as it is. The partitioner is separate because it has other aims: few segs, and
 * splits that survive rounding to whole units. */
#ifndef BSP_TARGETS_DOOM_TREE_H
#define BSP_TARGETS_DOOM_TREE_H

#include "common/geometry/point_set.h"
#include "formats/doom/level.h"
#include "tree/build.h"

#define BSP_DOOM_STEPS 2048.0 /* Grid steps in a map unit. */

/* A part of one side of a line. Its front is on its right. */
typedef struct bsp_seg {
    uint32_t points[2];
    bsp_plane_ref plane;
    uint32_t line; /* BSP_NONE for a miniseg, which only closes a subsector's outline. */
    uint32_t side;
} bsp_seg;

typedef struct bsp_doom_tree {
    const bsp_doom_level *level;
    bsp_plane_table planes;
    bsp_plane_ref floor_plane;
    bsp_point_set points;
    uint32_t *vertex_points;    /* By vertex of the level. */
    bsp_plane_ref *line_planes; /* Facing each line's front; BSP_NONE if it has no length. */

    BSP_ARRAY(bsp_node) nodes; /* The root first. Each plane is the front of a line. */
    bsp_indices node_lines;
    BSP_ARRAY(bsp_range) subsectors;
    BSP_ARRAY(bsp_seg) segs;
} bsp_doom_tree;

/* Takes the splitter rule, the balance and the warnings from the options. With `whole_units`, it
 * avoids splits that rounding would move. The tree has no subsectors if no line has a side. */
bsp_doom_tree bsp_doom_partition(bsp_arena *arena, const bsp_doom_level *level,
                                 const bsp_build_options *options, bool whole_units);

static inline bsp_doom_vertex bsp_doom_point(const bsp_doom_tree *tree, uint32_t point)
{
    const bsp_vec3 at = tree->points.points.items[point].corner.at;
    return (bsp_doom_vertex){at.x / BSP_DOOM_STEPS, at.y / BSP_DOOM_STEPS};
}

static inline double bsp_doom_distance(const bsp_doom_tree *tree, uint32_t from, uint32_t to)
{
    const bsp_exact_point *const points = tree->points.points.items;
    return bsp_vec3_length(bsp_vec3_sub(points[to].corner.at, points[from].corner.at)) /
           BSP_DOOM_STEPS;
}

static inline int bsp_doom_point_side(const bsp_doom_tree *tree, uint32_t point,
                                      bsp_plane_ref plane)
{
    return bsp_point_side(tree->planes.list.items, &tree->points.points.items[point], plane);
}

static inline bsp_side bsp_seg_side(const bsp_doom_tree *tree, const bsp_seg *seg,
                                    bsp_plane_ref plane)
{
    const int from = bsp_doom_point_side(tree, seg->points[0], plane);
    const int to = bsp_doom_point_side(tree, seg->points[1], plane);
    return (bsp_side)((from > 0 || to > 0) * BSP_SIDE_FRONT | (from < 0 || to < 0) * BSP_SIDE_BACK);
}

/* The point where a side of a line starts (end 0) or stops (end 1). */
static inline uint32_t bsp_doom_side_end(const bsp_doom_tree *tree, uint32_t line, uint32_t side,
                                         uint32_t end)
{
    return tree->vertex_points[tree->level->lines.items[line].vertices[side ^ end]];
}

/* Engines take a subsector's sector from its first seg. This is the one that should be first. */
uint32_t bsp_doom_choose_first_seg(const bsp_doom_tree *tree, const bsp_seg *segs, uint32_t count);

#endif
