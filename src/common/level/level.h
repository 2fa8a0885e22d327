/* A compiled level: the scene and the trees built from it. Records link by index and are stored
 * in a .bspz as they stand, so they have no padding; bspz(5) says what each one promises. */
#ifndef BSP_LEVEL_LEVEL_H
#define BSP_LEVEL_LEVEL_H

#include "common/geometry/polygon.h"
#include "common/level/container.h"
#include "common/scene/scene.h"

typedef enum bsp_tree_kind { BSP_TREE_SOLID, BSP_TREE_SECTOR } bsp_tree_kind;
extern const char *const bsp_tree_kind_names[2];

/* A node's number, or a leaf's with BSP_LEAF_BIT. */
typedef uint32_t bsp_child;

#define BSP_LEAF_BIT (UINT32_C(1) << 31)

static inline bool bsp_is_leaf(bsp_child child)
{
    return child & BSP_LEAF_BIT;
}

static inline uint32_t bsp_leaf_index(bsp_child child)
{
    return child & ~BSP_LEAF_BIT;
}

/* Nodes and leaves are numbered in the order that a walk meets them, front child first. */
typedef struct bsp_node {
    bsp_plane_ref plane; /* Never flipped. A point on it counts as in front. */
    bsp_child children[2];
    uint32_t first_face;
    uint32_t face_counts[2]; /* Those that face with the plane, then those against it. */
} bsp_node;

/* For each child, a box in the source's units around the faces held by it and below it. A box
 * around nothing has min > max. */
typedef struct bsp_node_bounds {
    bsp_bounds children[2];
} bsp_node_bounds;

/* A plane that bounds a sector, facing into it. */
typedef struct bsp_wall {
    bsp_plane_ref plane;
    uint32_t behind; /* The contents of what lies behind it within the cell, if anything does. */
} bsp_wall;

enum bsp_leaf_flags {
    BSP_LEAF_FILLED =
        1 << 0, /* Solid because no seed reaches it, whether or not a brush is there. */
    BSP_LEAF_FLAGS = (1 << 1) - 1
};

typedef struct bsp_leaf {
    uint32_t contents; /* Of its cell, in front of all its walls. */
    uint32_t flags;
    uint32_t cluster; /* Or BSP_NONE. */
    bsp_range faces;  /* In leaf_faces: those that face into it. A sector tree's leaf holds them. */
    bsp_range walls;  /* None in a solid tree. */
} bsp_leaf;

/* An open leaf of the world's structure, before detail divides it: the cell of `root`, within the
 * model's frame and in front of the walls. */
typedef struct bsp_cluster {
    bsp_child root;
    uint32_t contents;
    bsp_range walls; /* None in a solid tree. */
} bsp_cluster;

/* A leaf of the world as it was before mobile objects divided or filled it, so that an editor can
 * take them out again. */
typedef struct bsp_graft {
    bsp_child root; /* What stands in its place. */
    uint32_t contents;
    uint32_t cluster;
    bsp_range walls;
} bsp_graft;

/* An exact polygon, as stored. */
typedef struct bsp_ring {
    bsp_plane_ref plane;
    bsp_range edges; /* In the level's edges. */
} bsp_ring;

enum bsp_portal_flags {
    BSP_PORTAL_OPEN_FROM_FRONT = 1 << 0, /* Sight passes from clusters[BSP_FRONT] to the other. */
    BSP_PORTAL_OPEN_FROM_BACK = 1 << 1,
    BSP_PORTAL_FLAGS = (1 << 2) - 1
};

typedef struct bsp_portal {
    bsp_ring ring;
    uint32_t clusters[2]; /* In front of the ring's plane, and behind it. */
    uint32_t flags;
} bsp_portal;

/* A part of one source surface. For the back of a two-sided one its plane is flipped. */
typedef struct bsp_fragment {
    bsp_ring ring;
    uint32_t surface; /* BSP_NONE for a part of a plug. */
} bsp_fragment;

typedef struct bsp_vertex {
    bsp_vec3 at; /* In the source's units: where the planes meet, rounded. */
    bsp_triple exact;
    uint32_t reserved;
} bsp_vertex;

/* Fragments merged into one convex polygon. They agree in material, mapping and flags. */
typedef struct bsp_face {
    bsp_plane_ref plane;
    uint32_t surface;  /* Of its first fragment. */
    uint32_t flags;    /* The surface's; a plug only collides and occludes. */
    bsp_range corners; /* In face_corners, counter-clockwise, T-junction vertices included. */
    bsp_range fragments;
} bsp_face;

/* An entity from which the fill started, and the point that stood for it. */
typedef struct bsp_seed {
    uint32_t entity; /* BSP_NONE for a viewpoint in a mesh. */
    bsp_grid_point at;
} bsp_seed;

enum bsp_model_flags {
    BSP_MODEL_SEALED = 1 << 0, /* Filled all around, or a mesh that is closed. */
    BSP_MODEL_FILLED = 1 << 1, /* All space outside the clusters is solid, or sky in sky brushes. */
    BSP_MODEL_FLAGS = (1 << 2) - 1
};

typedef struct bsp_model {
    bsp_child root;
    uint32_t flags;
    uint32_t splits; /* How often a splitter cut a polygon. */
    bsp_range nodes;
    bsp_range leaves;
    bsp_range faces;
    bsp_frame frame;   /* Around all its geometry, with room to spare. Portals end here. */
    bsp_bounds bounds; /* Around its faces, in the source's units. */
} bsp_model;

typedef struct bsp_level {
    bsp_scene scene;      /* Its arena is the level's. */
    uint32_t tree;        /* A bsp_tree_kind. */
    BSP_ARRAY(char) meta; /* A JSON object, with no NUL after it. */

    BSP_ARRAY(bsp_model) models; /* The world first. */
    BSP_ARRAY(bsp_node) nodes;
    BSP_ARRAY(bsp_node_bounds) node_bounds;
    BSP_ARRAY(bsp_leaf) leaves;
    BSP_ARRAY(bsp_wall) walls;
    bsp_indices leaf_faces;
    BSP_ARRAY(bsp_face) faces;
    bsp_indices face_corners;
    BSP_ARRAY(bsp_vertex) vertices;
    BSP_ARRAY(bsp_fragment) fragments;
    bsp_indices edges; /* Plane references. */

    /* Of the world only. */
    BSP_ARRAY(bsp_cluster) clusters;
    BSP_ARRAY(bsp_graft) grafts; /* In the order of the tree. */
    BSP_ARRAY(bsp_portal) portals;
    BSP_ARRAY(bsp_seed) seeds;
    BSP_ARRAY(bsp_ring) plugs; /* Across hairline cracks, facing inward. */
    BSP_ARRAY(bsp_vec3) leak;  /* From a seed to the outside, in the source's units; else empty. */
    bsp_vec3 leak_at;          /* The likeliest place of its cause. This is not stored. */
    bsp_buffer pvs;            /* Empty before bsp-vis; else a row for each cluster. */

    bsp_chunks foreign; /* Optional chunks that this release does not know, as they were stored. */
} bsp_level;

static inline const bsp_plane *bsp_level_planes(const bsp_level *level)
{
    return level->scene.planes.list.items;
}

/* NULL if a damaged file describes no polygon. */
static inline const bsp_polygon *bsp_ring_polygon(bsp_arena *arena, const bsp_level *level,
                                                  const bsp_ring *ring)
{
    return bsp_polygon_from_edges(arena, bsp_level_planes(level), ring->plane,
                                  level->edges.items + ring->edges.first, ring->edges.count);
}

/* Adds a polygon's edges to the level. */
static inline bsp_ring bsp_level_add_ring(bsp_level *level, const bsp_polygon *polygon)
{
    const bsp_ring ring = {polygon->plane, {level->edges.count, polygon->count}};
    bsp_plane_ref *const edges = BSP_EXTEND(level->scene.arena, level->edges, polygon->count);
    for (uint32_t i = 0; i < polygon->count; i++)
        edges[i] = polygon->corners[i].edge;
    return ring;
}

static inline bool bsp_face_is_drawn(const bsp_face *face)
{
    return face->flags & BSP_SURFACE_DRAWN;
}

/* Corner i of a face, in the source's units. */
static inline bsp_vec3 bsp_face_point(const bsp_level *level, const bsp_face *face, uint32_t i)
{
    return level->vertices.items[level->face_corners.items[face->corners.first + i]].at;
}

/* Bit b of a row, counting from the low bit of its first byte, is set if cluster b may be seen. */
static inline size_t bsp_pvs_row_size(uint32_t cluster_count)
{
    return ((size_t)cluster_count + 7) / 8;
}

#endif
