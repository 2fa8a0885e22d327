/* The space that the sealing brushes leave open, as a graph to flood from the seeds. */
#ifndef BSP_TREE_FLOOD_H
#define BSP_TREE_FLOOD_H

#include "tree/leaf_portals.h"

typedef struct bsp_flood {
    const bsp_job *job;
    const bsp_frame *frame;
    bsp_work_tree tree;
    bsp_leaf_portals portals;
    bsp_leaf_graph graph;
    bool *outer;  /* By leaf: it reaches the frame. */
    bool *narrow; /* By portal: the flood does not pass it. */
    bool *inside; /* By leaf: the flood has reached it. */
    BSP_ARRAY(bsp_seed) seeds;
} bsp_flood;

/* Whether the flood's tree is built from the piece. */
static inline bool bsp_piece_seals(const bsp_piece *piece)
{
    return (piece->roles & BSP_ROLE_STRUCTURE_BORDER) &&
           !bsp_contents_is_open(piece->contents[BSP_BACK]) &&
           bsp_contents_is_open(piece->contents[BSP_FRONT]);
}

/* Builds the graph and finds the seeds. Everything lives in the arena. */
bsp_flood bsp_flood_prepare(const bsp_job *job, bsp_arena *arena, bsp_pieces pieces,
                            const bsp_frame *frame);

/* Floods through every portal at least `least_width` steps wide. Returns false if that reaches
 * the frame. */
bool bsp_flood_run(bsp_flood *flood, bsp_arena *scratch, double least_width);

static inline uint32_t bsp_flood_leaf_at(const bsp_flood *flood, bsp_grid_point point)
{
    return bsp_tree_leaf_at(&flood->tree.view, bsp_work_tree_root(&flood->tree), point);
}

static inline bool bsp_frame_has_wall(const bsp_frame *frame, const bsp_plane *planes,
                                      bsp_plane_ref ref)
{
    return frame->walls[planes[bsp_plane_index(ref)].axis][!bsp_plane_is_flipped(ref)] == ref;
}

#endif
