/* Hull expansion: brushes expanded by a box, so that the box can be traced as a point.
 *
 * Pushing a brush's sides out by the box is not enough: the shape would have spikes. It also
 * needs the bevels, which are the box's own sides and the planes that hold one edge of each. */
#ifndef BSP_TARGETS_QUAKE_EXPAND_H
#define BSP_TARGETS_QUAKE_EXPAND_H

#include "common/level/level.h"

typedef struct bsp_hull_brush_side {
    bsp_equation equation;
    bool hidden;   /* It stays inside other brushes, whatever the size of the box. */
    bool is_fixed; /* It has the texture "bevel", so it is not expanded. */
} bsp_hull_brush_side;

/* A brush or a polygon, with its bevels. */
typedef struct bsp_hull_brush {
    bsp_range sides;
    uint32_t model;
    bsp_brush_type type;
    uint32_t omitted_hulls;
    bsp_box box; /* In units. */
} bsp_hull_brush;

typedef struct bsp_hull_brushes {
    double step; /* The level's, or coarser if the expanded brushes would not fit its grid. */
    uint32_t model_count;
    BSP_ARRAY(bsp_hull_brush) list;
    BSP_ARRAY(bsp_hull_brush_side) sides;
    bsp_box *model_boxes; /* In units. */
} bsp_hull_brushes;

/* For a level with a solid tree, and boxes that reach no farther than `reach` from their origin. */
bsp_hull_brushes bsp_hull_brushes_of(bsp_arena *arena, const bsp_level *level, double reach);

/* Every brush and polygon that collides or is a liquid, even those that others hide. */
bsp_hull_brushes bsp_all_bevelled_brushes(bsp_arena *arena, const bsp_level *level);

/* By model: whether the hull leaves out a brush that is solid for a point. */
const bool *bsp_models_that_omit_solid(bsp_arena *arena, const bsp_scene *scene, int hull);

/* The scene that bsp_build_hulls takes. The box is in units, about its origin. */
bsp_scene bsp_hull_brushes_expanded(bsp_arena *arena, const bsp_hull_brushes *brushes, int hull,
                                    const bsp_box *box);

#endif
