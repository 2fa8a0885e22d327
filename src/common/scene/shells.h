/* Which outlines make closed surfaces. */
#ifndef BSP_SCENE_SHELLS_H
#define BSP_SCENE_SHELLS_H

#include "common/scene/scene.h"

/* Flags the outlines of each shell as closed, and sets what lies outside. A shell is a set of
 * outlines joined along their edges that encloses some volume, and in which each stretch of edge
 * is run as often one way as the other. `snapped` has a point for each outline corner. */
void bsp_mark_shells(bsp_scene *scene, const bsp_grid_point *snapped, const bsp_warnings *warnings);

/* The structure cannot have half a shell for its solid. So once a closed polygon is detail they all
 * are, and those that were to be structure stay there as screens. A screen that is no longer closed
 * is plain structure again. */
void bsp_keep_shells_whole(bsp_scene *scene);

#endif
