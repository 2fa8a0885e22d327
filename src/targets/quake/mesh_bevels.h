/* The sides of a mesh's polygons as hull brushes, and which of them their neighbours hide.
 *
 * A bevel touches its polygon at a corner or along an edge. If another polygon has that corner or
 * edge too, and goes on from there to the front of the bevel, then the expanded bevel lies inside
 * that polygon's expanded brush, whatever the size of the box. On a curved patch that holds for
 * nearly all bevels, and CSG need not find it out the slow way. */
#ifndef BSP_TARGETS_QUAKE_MESH_BEVELS_H
#define BSP_TARGETS_QUAKE_MESH_BEVELS_H

#include "targets/quake/expand.h"

/* The corners of the polygons that go into the hulls, by position. Zeroed, it is empty. */
typedef struct bsp_mesh_corners {
    BSP_ARRAY(struct bsp_mesh_vertex) vertices;
    bsp_hash_index index;
    bsp_indices latest; /* By vertex: the last corner there. */
    BSP_ARRAY(struct bsp_mesh_corner) corners;
} bsp_mesh_corners;

/* Only then can its bevels be exact, and only such polygons may be passed below. */
bool bsp_polygon_is_on_grid(const bsp_polygon *polygon);

void bsp_mesh_corners_add(bsp_arena *arena, bsp_mesh_corners *mesh, const bsp_polygon *polygon,
                          uint32_t model);

/* Appends all sides but the polygon's front and back. */
void bsp_add_mesh_bevels(bsp_arena *arena, const bsp_mesh_corners *mesh, const bsp_polygon *polygon,
                         uint32_t model, bsp_hull_brushes *out);

#endif
