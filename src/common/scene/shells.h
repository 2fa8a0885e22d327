/* Finds the shells of a mesh: the sets of outlines that make closed surfaces. */
#ifndef BSP_SCENE_SHELLS_H
#define BSP_SCENE_SHELLS_H

#include "common/scene/scene.h"

/* A flag for a two-sided outline until its shells are marked. Modellers make materials double-sided
 * by default, so an outward shell of such outlines becomes one-sided and solid, unless something
 * within its bounds suggests that it is a room. */
#define BSP_OUTLINE_MAY_BE_SOLID (UINT32_C(1) << 31)

/* Flags the outlines of each shell as closed, and sets what lies outside. A shell is a set of
 * outlines joined along their edges that encloses some volume, and in which each length of edge
 * is run as often one way as the other. `snapped` has a point for each outline corner. */
void bsp_mark_shells(bsp_scene *scene, const bsp_grid_point *snapped, const bsp_warnings *warnings);

/* Part of a shell encloses nothing, so the structure cannot take its solid from one. Once any
 * closed polygon is detail they all become detail, and those that were structural stay in the
 * structure as screens, which only block sight. A screen that is no longer closed is plain
 * structure again. */
void bsp_keep_shells_whole(bsp_scene *scene);

#endif
