/* What the stages of bsp_verify share: their results so far, and the reporting of faults. */
#ifndef BSP_VERIFY_PROOF_H
#define BSP_VERIFY_PROOF_H

#include <stdatomic.h>

#include "common/geometry/box_tree.h"
#include "common/level/walk.h"
#include "common/scene/mobility.h"
#include "verify/groups.h"
#include "verify/overlay.h"
#include "verify/run.h"
#include "verify/verify.h"

/* A BVH over some of a layer's records. */
typedef struct verify_bvh {
    bsp_box_tree tree;
    const uint32_t *items; /* The record that each of the tree's items stands for. */
    uint32_t count;
} verify_bvh;

/* A convex part of space to which the level gives one contents. */
typedef struct verify_region {
    bsp_child cell;   /* The level's node or leaf that it is a part of. */
    uint32_t wall;    /* Which of its walls the region is behind; BSP_NONE if in front of all. */
    uint32_t cluster; /* The cluster that the region makes up, or BSP_NONE. */
} verify_region;

/* The level's trees with a node for each wall, so that solid and sector trees are read alike. */
typedef struct verify_partition {
    bsp_tree_view tree;
    BSP_ARRAY(bsp_node) nodes;
    BSP_ARRAY(verify_region) regions; /* The leaves. */
    bsp_indices node_models;
    bsp_child *entries;  /* See verify_entry. */
    atomic_bool *tested; /* By region: whether it was compared with the scene anywhere. */
} verify_partition;

/* A part of a cluster's boundary that needs no portal. */
typedef struct verify_barrier {
    uint32_t cluster;
    const bsp_polygon *polygon; /* Facing into the cluster. */
} verify_barrier;

typedef BSP_ARRAY(verify_barrier) verify_barriers;

typedef struct verify_proof {
    const bsp_level *level;
    const bsp_plane *planes;
    bsp_tree_view tree;
    bool filled;
    bsp_contents structure_outside;
    bsp_arena *arena;
    verify_run run;

    /* From verify_source. */
    const uint32_t *layers; /* By object. */
    bsp_box *layer_boxes;   /* Around the mobile ones; the rest are empty. */
    bsp_box_tree mobile_layers;
    const bsp_polygon **shapes; /* By surface; NULL if it counts for nothing. */
    verify_cover *volumes;      /* By brush. */
    verify_bvh *brushes;        /* By layer: those that fill or hide anything. */
    verify_bvh *shells;         /* By layer: the surfaces that are closed polygons. */

    /* From verify_faces. A polygon is NULL where the records describe none. */
    bsp_corner *vertices;      /* With a denominator of 0 where they describe no point. */
    verify_bvh *used_vertices; /* By layer. */
    const bsp_polygon **fragments;
    const bsp_polygon **faces;
    uint32_t *face_models;

    /* From verify_placement. */
    bsp_range *leaves_below; /* By node. */

    /* From verify_regions. */
    verify_partition coarse; /* Down to the clusters. */
    verify_partition fine;   /* Down to the leaves. */

    /* From verify_fill. */
    const bsp_polygon **plugs;

    /* From verify_surface: by surface, then by plug. */
    verify_barriers *barriers;
} verify_proof;

/* The stages, each in the file of its name. */
void verify_source(verify_proof *proof);
void verify_faces(verify_proof *proof);
void verify_placement(verify_proof *proof);
void verify_sectors(verify_proof *proof);
void verify_regions(verify_proof *proof);
void verify_clusters(verify_proof *proof);
void verify_fill(verify_proof *proof);
void verify_surface(verify_proof *proof);
void verify_contents(verify_proof *proof);
void verify_portals(verify_proof *proof);
void verify_sight(verify_proof *proof, uint32_t line_count); /* Only once all others have passed. */

/* The checking of one record, perhaps beside others on other threads. */
typedef struct verify_task {
    const verify_proof *proof;
    const void *context;
    bsp_arena *scratch; /* Emptied after the task. */
    bsp_arena *keep;    /* Lasts as long as the proof. */
    const verify_job *job;
} verify_task;

/* Runs a check on each of count records, and adds the faults to the verdict in their order. */
void verify_each(verify_proof *proof, uint32_t count,
                 void (*check)(const verify_task *task, uint32_t record), const void *context);

/* Where a fault lies. */
typedef struct verify_location {
    bsp_place place;
    uint32_t brush; /* Or BSP_NONE. */
    bool located;
    bsp_vec3 at; /* In steps. */
} verify_location;

/* The surface may be BSP_NONE, and the polygon NULL. */
verify_location verify_location_of(const verify_proof *proof, uint32_t surface,
                                   const bsp_polygon *polygon);

/* That of a face in one of a leaf's walls, if it has any. */
verify_location verify_wall_location(const verify_proof *proof, const bsp_leaf *leaf,
                                     uint32_t wall);

#define VERIFY_NOWHERE ((verify_location){.brush = BSP_NONE})

/* Only a task's first fault of each check counts. */
void verify_fail(const verify_task *task, bsp_check check, verify_location location,
                 const char *format, ...) BSP_PRINTF(4, 5);

/* One BVH for each layer, from records that are keyed by their layers. */
verify_bvh *verify_layer_bvhs(const verify_proof *proof, const verify_members *records,
                              bsp_bounds (*bounds_of)(const verify_proof *, uint32_t record));

static inline uint32_t verify_surface_model(const bsp_scene *scene, uint32_t surface)
{
    return scene->objects.items[scene->surfaces.items[surface].object].model;
}

/* A plug, which has no surface, is in the static world. */
static inline uint32_t verify_surface_layer(const verify_proof *proof, uint32_t surface)
{
    return surface == BSP_NONE ? 0
                               : proof->layers[proof->level->scene.surfaces.items[surface].object];
}

static inline bool verify_is_mobile(const verify_proof *proof, uint32_t layer)
{
    return layer >= proof->level->models.count;
}

static inline bsp_range verify_leaves_below(const verify_proof *proof, bsp_child child)
{
    return bsp_is_leaf(child) ? (bsp_range){bsp_leaf_index(child), 1} : proof->leaves_below[child];
}

/* A number for each node and each leaf, below the sum of their counts. */
static inline uint32_t verify_slot(const bsp_level *level, bsp_child child)
{
    return bsp_is_leaf(child) ? level->nodes.count + bsp_leaf_index(child) : child;
}

/* Where the cell of one of the level's nodes or leaves starts in a partition that reaches it. */
static inline bsp_child verify_entry(const verify_proof *proof, const verify_partition *partition,
                                     bsp_child cell)
{
    return partition->entries[verify_slot(proof->level, cell)];
}

/* Filters a polygon of the world down to the regions of the coarse partition on one side of it. */
static inline bsp_tree_filter verify_filter_to_clusters(const verify_task *task,
                                                        const bsp_polygon *polygon, uint32_t side)
{
    const verify_proof *const proof = task->proof;
    const bsp_child root = verify_entry(proof, &proof->coarse, proof->level->models.items[0].root);
    return bsp_tree_filter_start(task->scratch, &proof->coarse.tree, root, polygon, side);
}

static inline uint32_t verify_cluster_of(const verify_proof *proof, bsp_filtered_polygon part)
{
    return proof->coarse.regions.items[bsp_leaf_index(part.child)].cluster;
}

#endif
