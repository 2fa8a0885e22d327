/* The BSP trees that a WAD stores for a level, as a node builder left them. */
#ifndef BSP_FORMATS_DOOM_NODES_H
#define BSP_FORMATS_DOOM_NODES_H

#include "formats/doom/level.h"

/* A part of one side of a line. Its subsector is on its right. */
typedef struct bsp_doom_seg {
    uint32_t vertices[2];
    uint32_t line; /* BSP_NONE for a miniseg, which only closes a subsector's outline. */
    uint32_t side;
    uint32_t partner; /* In GL nodes, the seg on its other side. Otherwise BSP_NONE. */
    uint16_t angle;   /* In 65536ths of a turn. Only vanilla nodes have this and the offset. */
    int16_t offset;   /* From the start of the line's side. */
} bsp_doom_seg;

typedef struct bsp_doom_box {
    double top, bottom, left, right;
} bsp_doom_box;

/* Child 0 is on the right of the partition line. A child with BSP_LEAF_BIT is a subsector. */
typedef struct bsp_doom_node {
    bsp_doom_vertex start, step;
    bsp_doom_box boxes[2];
    bsp_child children[2];
} bsp_doom_node;

/* Every index is in range, and the root reaches no node or subsector twice. */
typedef struct bsp_doom_nodes {
    char format[8];                      /* "vanilla", "DeePBSP", "XNOD", "glBSP 2" and so on. */
    bool is_gl;                          /* Its subsectors are meant to be closed loops. */
    bool is_rounded;                     /* Its vertices are whole numbers. */
    bool has_padded_segs;                /* As `zdbsp --gl-v5` writes them. */
    BSP_ARRAY(bsp_doom_vertex) vertices; /* The level's own, and then the node builder's. */
    BSP_ARRAY(bsp_doom_seg) segs;
    BSP_ARRAY(bsp_range) subsectors; /* The segs of each. There is at least one subsector. */
    BSP_ARRAY(bsp_doom_node) nodes;
} bsp_doom_nodes;

/* A level may have normal nodes, extended GL nodes and glBSP's lumps. They come in that order. */
typedef BSP_ARRAY(bsp_doom_nodes) bsp_doom_trees;

/* Reads those of wad->levels[index], which may be none. An error names the lump and the record. */
bsp_status bsp_doom_trees_read(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t index,
                               const bsp_doom_level *level, bsp_doom_trees *trees, bsp_error *err);

/* Whether engines would take a lump that starts with these four bytes for extended nodes. */
bool bsp_doom_is_extended_signature(const uint8_t bytes[4]);

static inline bsp_child bsp_doom_root(const bsp_doom_nodes *tree)
{
    return tree->nodes.count > 0 ? tree->nodes.count - 1 : BSP_LEAF_BIT;
}

/* A point on a partition line goes to its left. */
uint32_t bsp_doom_subsector_at(const bsp_doom_nodes *tree, bsp_doom_vertex at);

/* That of its first seg which lies on a side of a line, or BSP_NONE. */
uint32_t bsp_doom_subsector_sector(const bsp_doom_level *level, const bsp_doom_nodes *tree,
                                   uint32_t subsector);

#endif
