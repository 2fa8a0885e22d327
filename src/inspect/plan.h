/* A floor plan: what a level cut at one height shows from above. The cut runs half a grid step
 * above that height, so that a plan at the height of a floor shows the room. */
#ifndef BSP_INSPECT_PLAN_H
#define BSP_INSPECT_PLAN_H

#include "inspect/dump.h"

/* Everything here is in the source's units. */
typedef struct bsp_plan_line {
    bsp_vec3 ends[2]; /* Seen from above, a face looks to the right of the way between them. */
} bsp_plan_line;

typedef BSP_ARRAY(bsp_plan_line) bsp_plan_lines;

typedef struct bsp_plan_splitter {
    bsp_plan_line line;
    uint32_t node;
    uint32_t depth;
} bsp_plan_splitter;

typedef struct bsp_plan_cell {
    bsp_range points;
    bsp_child child;   /* A leaf, or a node at the depth limit. */
    uint32_t contents; /* Empty for a node. */
} bsp_plan_cell;

typedef struct bsp_plan {
    double height;
    bsp_box box; /* Around all that is drawn. */
    BSP_ARRAY(bsp_vec3) points;
    BSP_ARRAY(bsp_plan_cell) cells;
    BSP_ARRAY(bsp_plan_splitter) splitters;
    bsp_indices below; /* The world's drawn faces that may show below the cut, lowest first. */
    bsp_plan_lines walls;
    bsp_plan_lines model_walls;     /* Of doors and the like. */
    bsp_plan_lines two_sided_lines; /* Only in a level that is a plan. */
    bsp_plan_lines portals;
} bsp_plan;

/* The upward part of its normal: positive for a floor, and zero for a wall. */
static inline double bsp_face_normal_up(const bsp_level *level, const bsp_face *face)
{
    return bsp_plane_normal(bsp_level_planes(level), face->plane).v[level->scene.up];
}

/* Fails with BSP_BAD_CALL if the cut misses the level, or the chosen node's cell. */
bsp_status bsp_plan_cut(bsp_arena *arena, const bsp_level *level, const bsp_dump_options *options,
                        bsp_plan *plan, bsp_error *err);

#endif
