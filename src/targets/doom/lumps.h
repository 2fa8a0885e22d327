/* Encodes a Doom level's tree as vanilla, extended or GL node lumps. */
#ifndef BSP_TARGETS_DOOM_LUMPS_H
#define BSP_TARGETS_DOOM_LUMPS_H

#include "targets/doom/tree.h"

/* Why the tree does not fit vanilla nodes, or extended ones; NULL if it does. */
const char *bsp_doom_why_not_vanilla(const bsp_doom_tree *tree);
const char *bsp_doom_why_not_extended(const bsp_doom_tree *tree);

typedef struct bsp_node_lumps {
    bsp_buffer new_vertices, segs, subsectors, nodes;
} bsp_node_lumps;

bsp_node_lumps bsp_doom_vanilla_nodes(bsp_arena *arena, const bsp_doom_tree *tree);

/* glBSP's GL_VERT, GL_SEGS, GL_SSECT and GL_NODES, for closed loops that fit extended nodes. They
 * are of version 2 if 16-bit numbers hold the tree, and otherwise of version 5. */
bsp_node_lumps bsp_doom_glbsp_nodes(bsp_arena *arena, const bsp_doom_tree *tree,
                                    const uint32_t *partners);

/* XNOD or ZNOD. With the partners of closed loops, the first of XGLN, XGL2 and XGL3 that holds the
 * tree, or its compressed form. */
bsp_bytes bsp_doom_extended_nodes(bsp_arena *arena, const bsp_doom_tree *tree,
                                  const uint32_t *partners, bool compressed);

#endif
