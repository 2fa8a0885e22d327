/* The records of a .bsp, in full width, as the stages of an export fill them in. */
#ifndef BSP_TARGETS_QUAKE_TABLES_H
#define BSP_TARGETS_QUAKE_TABLES_H

#include "formats/bsp/file.h"
#include "targets/export.h"

typedef struct bsp_quake_plane {
    float normal[3];
    float distance;
} bsp_quake_plane;

typedef struct bsp_quake_vertex {
    float at[3];
} bsp_quake_vertex;

typedef struct bsp_quake_edge {
    uint32_t vertices[2];
} bsp_quake_edge;

typedef struct bsp_quake_texinfo {
    float rows[2][4]; /* As in a bsp_mapping, in texels. */
    uint32_t texture;
    uint32_t unlit;       /* 1 if it has no lightmap. */
    uint32_t light_flags; /* What the light tool is told about it. */
} bsp_quake_texinfo;

typedef struct bsp_quake_face {
    uint32_t plane;
    uint32_t side;
    bsp_range surfedges;
    uint32_t texinfo;
    bsp_box box;
} bsp_quake_face;

/* A negative child c is leaf -1 - c. */
typedef struct bsp_quake_node {
    uint32_t plane;
    int32_t children[2];
    bsp_range faces;
    bsp_box box;
} bsp_quake_node;

typedef struct bsp_quake_leaf {
    int32_t contents;
    bsp_range marksurfaces;
    bsp_box box;
} bsp_quake_leaf;

/* A negative child is contents. */
typedef struct bsp_quake_clipnode {
    uint32_t plane;
    int32_t children[2];
} bsp_quake_clipnode;

enum { BSP_QUAKE_HULLS = 3 }; /* For a point, a player and a large monster. */

typedef struct bsp_quake_model {
    bsp_box box;
    int32_t headnodes[BSP_QUAKE_HULLS];
    uint32_t leaf_count;
    bsp_range faces;
} bsp_quake_model;

typedef struct bsp_quake_tables {
    bsp_arena *arena;
    const bsp_level *level; /* With a solid tree. */
    const bsp_export_options *options;

    BSP_ARRAY(bsp_quake_plane) planes;
    bsp_hash_index plane_index;
    BSP_ARRAY(bsp_quake_texinfo) texinfos;
    BSP_ARRAY(bsp_quake_vertex) vertices;
    BSP_ARRAY(bsp_quake_edge) edges;
    BSP_ARRAY(int32_t) surfedges;
    BSP_ARRAY(bsp_quake_face) faces;
    BSP_ARRAY(bsp_quake_node) nodes;
    BSP_ARRAY(bsp_quake_leaf) leaves;
    bsp_indices marksurfaces;
    BSP_ARRAY(bsp_quake_clipnode) clipnodes;
    bsp_quake_model *models; /* As many as the level has. */
} bsp_quake_tables;

/* Finds or adds a plane of a scene, the way its normal faces. */
uint32_t bsp_quake_plane_of(bsp_quake_tables *tables, const bsp_scene *scene, bsp_plane_ref ref);

/* The same for any plane, in units. An axial one must face the positive way. */
uint32_t bsp_quake_plane_at(bsp_quake_tables *tables, bsp_vec3 normal, double distance);

/* What is too many or too far for BSP29, or NULL. */
const char *bsp_quake_needs_bsp2(const bsp_quake_tables *tables);

/* Sets the lumps that hold records, in the file's dialect: BSP29 or BSP2. */
void bsp_quake_pack(const bsp_quake_tables *tables, bsp_quake_file *file);

#endif
