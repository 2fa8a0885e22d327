/* What the queries read: a level's trees and faces in doubles and in the source's units.
 *
 * An index borrows its level and is made in one quick pass, so after a change to the level make a
 * new one, or see index_update.h. Queries only read it. None of them allocates, recurses or checks
 * its arguments: every index must be in range and every number must pass bsp_is_usable. */
#ifndef BSP_QUERY_INDEX_H
#define BSP_QUERY_INDEX_H

#include "query/bvh.h"
#include "query/kernel.h"
#include "query/outline_2d.h"
#include "query/voxels.h"

/* Past this, the products that queries form could overflow. */
#define BSP_LARGEST_ARGUMENT 1e30

static inline bool bsp_is_usable(double number)
{
    return fabs(number) <= BSP_LARGEST_ARGUMENT;
}

/* A set of contents. Empty space is in none. */
typedef uint32_t bsp_mask;

#define BSP_MASK_OF(contents) ((UINT32_C(1) << (contents)) >> 1)

enum {
    BSP_MASK_CLOSED = BSP_MASK_OF(BSP_CONTENTS_SOLID) | BSP_MASK_OF(BSP_CONTENTS_SKY),
    BSP_MASK_ALL = BSP_MASK_OF(BSP_CONTENTS_COUNT) - 1,
    BSP_MASK_LIQUID = BSP_MASK_ALL & ~BSP_MASK_CLOSED
};

/* A face, in two cache lines. */
struct bsp_trace_face {
    bsp_halfspace plane;
    const bsp_vec3 *points;
    uint32_t count;
    uint32_t number;    /* Among the drawn faces of its model; BSP_NONE if it is not drawn. */
    uint8_t contents;   /* The mask of what it is the surface of; empty once it is gone. */
    uint8_t looks_into; /* The mask of all that lies just in front of it. */
    bool is_sheet;      /* It counts as solid, though it encloses nothing. */
    bool hides;         /* The PVS may count on it to hide what is behind, drawn or not. */
    bsp_outline_2d outline;
};

/* The least and the greatest cluster that some faces look into. The greatest is BSP_NONE if one
 * looks into a leaf with no cluster. With no faces, least > greatest. */
typedef struct bsp_cluster_span {
    uint32_t least, greatest;
} bsp_cluster_span;

typedef struct bsp_index_updater bsp_index_updater;

typedef struct bsp_index_model {
    bsp_bvh closed, liquid; /* The faces of solid and sky, and those that few queries want. */
    bsp_voxels voxels;
    bsp_grid grid;

    /* NULL unless the model was edited after it was indexed. Then the BVHs lack the added faces,
     * the cells' pruned trees are out of date, and a face's `looks_into` may be incomplete. */
    const bsp_index_updater *updater;

    bsp_range drawn; /* In drawn_faces. */
    bsp_box frame;
    bool has_sheets;
} bsp_index_model;

struct bsp_index {
    const bsp_level *level;
    bsp_query_kernel kernel;
    double rounding; /* A point this near a plane is on it. */
    double skin;     /* A body may sink this far into a face and only be touching it. */

    /* These run parallel to the level's arrays. */
    const bsp_index_model *models;
    const bsp_halfspace *planes;  /* By reference. */
    const uint32_t *node_parents; /* As in bsp_tree_view. */
    const bsp_cluster_span *node_clusters;
    const bsp_trace_face *trace_faces;
    const uint32_t *leaf_regions; /* Of a plan, else NULL; see regions.h. */

    const uint32_t *drawn_faces;
    const bsp_range
        *trace_face_clusters; /* In clusters_faced: for each leaf that lists the face. */
    const uint32_t *clusters_faced;
};

/* The level must be sound. */
bsp_index bsp_index_of(bsp_arena *arena, const bsp_level *level);

/* It has no number yet, and borrows the points. */
bsp_trace_face bsp_trace_face_of(const bsp_level *level, const bsp_face *face,
                                 const bsp_vec3 *points);

/* From the spans of the node's children. */
bsp_cluster_span bsp_clusters_below(const bsp_level *level, const bsp_cluster_span *spans,
                                    uint32_t node);

/* Fails as a wrong call unless the level has the model. */
bsp_status bsp_check_model(const bsp_level *level, uint32_t model, bsp_error *err);

/* The face that users know by this number. */
static inline const bsp_trace_face *bsp_drawn_trace_face(const bsp_index *index, uint32_t model,
                                                         uint32_t number)
{
    return &index->trace_faces[index->drawn_faces[index->models[model].drawn.first + number]];
}

static inline const bsp_surface *bsp_drawn_surface(const bsp_index *index,
                                                   const bsp_trace_face *trace_face)
{
    const bsp_level *const level = index->level;
    return &level->scene.surfaces
                .items[level->faces.items[trace_face - index->trace_faces].surface];
}

/* A portal's outline, with no points if a damaged file describes none. */
bsp_trace_face bsp_portal_trace_face(bsp_arena *arena, const bsp_level *level, uint32_t portal);

#endif
