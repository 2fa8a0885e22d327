/* Joining a mesh's coplanar triangles into polygons. */
#ifndef BSP_TREE_MESH_JOIN_H
#define BSP_TREE_MESH_JOIN_H

#include "common/scene/scene.h"

/* Polygons of a finished scene become one wherever they share an edge, lie in exactly one plane,
 * are alike in object, material, flags and mapping, and have a convex union. What they cover does
 * not change. Only a mesh is changed, and not its mobile objects: a turn would bend the unions. */
void bsp_join_polygons(bsp_scene *scene, uint32_t workers);

#endif
