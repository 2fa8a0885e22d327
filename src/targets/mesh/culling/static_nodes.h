/* Finds the glTF nodes that may be culled, and the clusters in front of their triangles. */
#ifndef BSP_TARGETS_MESH_CULLING_STATIC_NODES_H
#define BSP_TARGETS_MESH_CULLING_STATIC_NODES_H

#include "formats/gltf/nodes.h"
#include "targets/mesh/culling/chunks.h"
#include "targets/mesh/culling/indices.h"

/* A node with a mesh that is drawn and never moves. */
typedef struct cull_static_node {
    uint32_t node, mesh;
    bsp_range primitives;
    bool may_be_chunk;   /* Hiding it hides nothing but its mesh, and its extras can take a key. */
    bool may_take_apart; /* Its mesh is its own, and no extension depends on that. */
} cull_static_node;

typedef struct cull_static_nodes {
    BSP_ARRAY(cull_static_node) nodes;
    BSP_ARRAY(cull_primitive) primitives;
    bsp_indices first_triangles; /* By primitive: in triangle_sets. */
    bsp_indices triangle_sets;
    BSP_ARRAY(cull_item) items;
    cull_sets sets;
} cull_static_nodes;

/* `moves` goes by node. Primitives may split while the indices that this adds fit the budget. */
cull_static_nodes cull_find_static_nodes(bsp_arena *arena, const cull_indexer *indexer,
                                         const gltf_placements *placements, const bool *moves,
                                         const cull_tree *tree, size_t index_budget);

#endif
