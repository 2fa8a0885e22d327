/* Appends dynamic subtrees to a level's arrays. renumber.h later puts them in order. */
#ifndef BSP_DYNAMIC_EMIT_H
#define BSP_DYNAMIC_EMIT_H

#include "dynamic/host_leaf.h"

/* The nodes and leaves whose records were written, each node after its children. */
typedef struct bsp_rewritten {
    bsp_indices nodes, leaves;
} bsp_rewritten;

/* Writes the marked nodes of a host leaf's subtree. Their contents must be up to date. */
void bsp_emit_subtree(bsp_update_context *update, const bsp_static_tree *static_tree,
                      bsp_host_leaf *host, bsp_level *level, bsp_rewritten *rewritten);

/* Merges pieces into faces, those that face with their planes first, and appends them with no
 * T-junction repair. Pieces of surfaces from `first_mobile` on merge only within their objects.
 * Returns the faces' outlines, which may be the pieces' own or in the worker's lasting arena. */
bsp_polygons bsp_append_faces(const bsp_job *job, const bsp_worker *worker, bsp_pieces pieces,
                              uint32_t first_mobile, bsp_level *level);

#endif
