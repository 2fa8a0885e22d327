/* T-junction repair, and the vertices of a model's faces.
 *
 * Where a corner of one face lies on an edge of another, that edge gets a vertex there too, so that
 * no crack shows between them. */
#ifndef BSP_TREE_TJUNC_H
#define BSP_TREE_TJUNC_H

#include "tree/piece.h"

/* Adds the vertices and sets each face's corners. `polygons` has one for each face of the level. */
void bsp_add_corners(const bsp_job *job, bsp_arena *scratch, const bsp_polygon *const *polygons,
                     bsp_range faces, bsp_level *level);

#endif
