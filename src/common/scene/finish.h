/* Finishes a scene: turns its source's points into exact planes. Only here is geometry rounded. */
#ifndef BSP_SCENE_FINISH_H
#define BSP_SCENE_FINISH_H

#include "common/scene/scene.h"

/* Readers refuse coordinates past these. The grid of a map coarsens to an eighth of a unit. */
#define BSP_LARGEST_MAP_COORDINATE 16777215.0
#define BSP_LARGEST_MESH_COORDINATE 1e18

typedef struct bsp_finish_options {
    double weld; /* In map units; see bsp_precision. */
    double crack;
    uint32_t workers;
    bsp_warnings warnings;
} bsp_finish_options;

bsp_finish_options bsp_finish_defaults(void);

/* Chooses the grid, gives the brush sides their planes, and turns the outlines into polygons.
 * What is degenerate is dropped with a warning. */
void bsp_scene_finish(bsp_scene *scene, const bsp_finish_options *options);

/* The step of the grid for a scene that reaches this far from its origin along any axis. */
double bsp_step_for_reach(const bsp_scene *scene, double reach);

/* bsp_scene_finish on the grid that the scene already has, which its points must fit. */
void bsp_scene_finish_on_grid(bsp_scene *scene, const bsp_finish_options *options);

#endif
