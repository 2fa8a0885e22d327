/* Plots: the open leaves of the still tree, as places for twigs to grow. */
#ifndef BSP_PLOT_H
#define BSP_PLOT_H

#include "build/mobile/twig.h"
#include "common/level/walk.h"

/* A part of what a leaf lists. In a solid tree the number is a face's. In a sector tree, whose
 * faces are made in the leaves, it is a surface's. */
typedef struct bsp_patch {
    const bsp_polygon *polygon;
    uint32_t number;
} bsp_patch;

typedef BSP_ARRAY(bsp_patch) bsp_patches;

typedef struct bsp_plot {
    uint32_t leaf;
    bsp_twig root;         /* In a sector it starts as a chain of the walls. */
    bsp_indices residents; /* The objects whose boxes reach it. */
    bsp_child shown;       /* What stands in the leaf's place: itself, or the root's record. */
    bool in_change;

    bool has_patches;
    bsp_patches patches; /* The still faces that look into it, within its cell. */
} bsp_plot;

/* The still level, with its planes where they now are. */
typedef struct bsp_ground {
    const bsp_level *level;
    bsp_tree_view tree;
} bsp_ground;

bsp_plot *bsp_plot_new(bsp_season *season, const bsp_ground *ground, uint32_t leaf);

/* Spreads `altered` to what lies below, and sets the contents of the leaves that were reached. */
void bsp_plot_survey(bsp_season *season, const bsp_ground *ground, bsp_plot *plot);

/* Whether no mobile object makes any difference to it. */
bool bsp_plot_is_bare(const bsp_plot *plot);

bsp_patches bsp_plot_patches(bsp_season *season, const bsp_ground *ground, bsp_plot *plot);

#endif
