/* glTF nodes for a level's entities and objects. */
#ifndef BSP_TARGETS_MESH_PLAIN_LEVEL_NODES_H
#define BSP_TARGETS_MESH_PLAIN_LEVEL_NODES_H

#include "common/scene/scene.h"
#include "targets/mesh/plain/builder.h"

/* Adds a node for each model, each point entity and each mobile object, and in a mesh for every
 * object. Unless `model` is BSP_NONE there are only that model's, in its own space. Returns the
 * node that holds each object's faces, or BSP_NONE. Vertices are to be taken from the grid's
 * origin. */
const uint32_t *plain_add_level_nodes(plain_builder *builder, const bsp_scene *scene,
                                      uint32_t model);

#endif
