/* One hull of one model as a tree of planes, be it nodes (hull 0) or clipnodes. */
#ifndef BSP_VERIFY_BSP_HULL_H
#define BSP_VERIFY_BSP_HULL_H

#include "common/scene/contents.h"
#include "formats/bsp/tree.h"
#include "verify/bsp/polygon.h"

typedef struct verify_hull {
    const bsp_quake_file *file;
    uint32_t model, number;
    int32_t root; /* Like every child, a node unless it is negative. */
} verify_hull;

verify_hull verify_hull_of(const bsp_quake_file *file, uint32_t model, uint32_t number);

static inline verify_plane verify_file_plane(const bsp_quake_file *file, uint32_t plane)
{
    const bsp_quake_plane *const stored = &file->planes.items[plane];
    return (verify_plane){bsp_quake_point(stored->normal), (double)stored->distance};
}

static inline verify_plane verify_hull_plane(const verify_hull *hull, int32_t node)
{
    const bsp_quake_file *const file = hull->file;
    return verify_file_plane(file, hull->number == 0 ? file->nodes.items[node].plane
                                                     : file->clipnodes.items[node].plane);
}

static inline int32_t verify_hull_child(const verify_hull *hull, int32_t node, uint32_t side)
{
    return hull->number == 0 ? hull->file->nodes.items[node].children[side]
                             : hull->file->clipnodes.items[node].children[side];
}

/* Of a negative child. Quake 2's windows count as solid. A clip hull has only solid and empty. */
bsp_contents verify_hull_contents(const verify_hull *hull, int32_t child);

bsp_contents verify_hull_contents_at(const verify_hull *hull, bsp_vec3 point);

/* A part of a polygon, and the node or leaf that it lies in. */
typedef struct verify_piece {
    verify_polygon polygon;
    int32_t child;
} verify_piece;

/* Filters a polygon down to the leaves. On a node's plane it goes the way that `facing` points. */
typedef struct verify_filter {
    bsp_arena *arena;
    const verify_hull *hull;
    bsp_vec3 facing;
    verify_piece next;
    BSP_ARRAY(verify_piece) pending;
    uint64_t steps; /* The nodes visited so far. */
} verify_filter;

static inline verify_filter verify_filter_start(bsp_arena *arena, const verify_hull *hull,
                                                verify_piece piece, bsp_vec3 facing)
{
    return (verify_filter){arena, hull, facing, .next = piece};
}

bool verify_filter_next(verify_filter *filter, verify_piece *piece);

#endif
