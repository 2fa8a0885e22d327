/* A decoded .bsp: one model in memory for the dialects of Quake, Hexen 2, Half-Life and Quake 2.
 *
 * Every record has its widest form. A field that the dialect lacks is zero after reading, and is
 * ignored in writing. Lumps without records stay as bytes, so that they are written back unchanged:
 * entities.h, textures.h and pvs.h decode and replace those. */
#ifndef BSP_FORMATS_BSP_DECODED_H
#define BSP_FORMATS_BSP_DECODED_H

#include "common/geometry/vec3.h"
#include "formats/textures/miptex.h"

typedef enum bsp_quake_dialect {
    BSP_QUAKE_BSP29,
    BSP_QUAKE_BSP2,   /* 32-bit indices, and bounds in floats. */
    BSP_QUAKE_2PSB,   /* BSP2's forerunner, with 16-bit bounds. */
    BSP_QUAKE_HEXEN2, /* The same three with eight hulls to a model. */
    BSP_QUAKE_HEXEN2_BSP2,
    BSP_QUAKE_HEXEN2_2PSB,
    BSP_QUAKE_HALF_LIFE,
    BSP_QUAKE_QUAKE2,
    BSP_QUAKE_QBISM, /* Quake 2's, widened as BSP2 is. */
    BSP_QUAKE_DIALECTS
} bsp_quake_dialect;

static inline bool bsp_quake_is_quake2(bsp_quake_dialect dialect)
{
    return dialect == BSP_QUAKE_QUAKE2 || dialect == BSP_QUAKE_QBISM;
}

static inline bool bsp_quake_is_hexen2(bsp_quake_dialect dialect)
{
    return dialect >= BSP_QUAKE_HEXEN2 && dialect <= BSP_QUAKE_HEXEN2_2PSB;
}

/* In Quake's order. Quake 2's lumps go by the same names, whatever their places in its header. */
typedef enum bsp_quake_lump {
    BSP_QUAKE_ENTITIES,
    BSP_QUAKE_PLANES,
    BSP_QUAKE_TEXTURES,
    BSP_QUAKE_VERTICES,
    BSP_QUAKE_VISIBILITY,
    BSP_QUAKE_NODES,
    BSP_QUAKE_TEXINFOS,
    BSP_QUAKE_FACES,
    BSP_QUAKE_LIGHTING,
    BSP_QUAKE_CLIPNODES,
    BSP_QUAKE_LEAVES,
    BSP_QUAKE_MARKSURFACES,
    BSP_QUAKE_EDGES,
    BSP_QUAKE_SURFEDGES,
    BSP_QUAKE_MODELS,
    BSP_QUAKE_LEAF_BRUSHES, /* From here on, Quake 2 only. */
    BSP_QUAKE_BRUSHES,
    BSP_QUAKE_BRUSH_SIDES,
    BSP_QUAKE_POP,
    BSP_QUAKE_AREAS,
    BSP_QUAKE_AREA_PORTALS,
    BSP_QUAKE_LUMPS
} bsp_quake_lump;

/* What fills a leaf or a part of a hull, in all dialects but Quake 2's. */
enum bsp_quake_contents {
    BSP_QUAKE_EMPTY = -1,
    BSP_QUAKE_SOLID = -2,
    BSP_QUAKE_WATER = -3,
    BSP_QUAKE_SLIME = -4,
    BSP_QUAKE_LAVA = -5,
    BSP_QUAKE_SKY = -6
};

enum {
    BSP_QUAKE_MOST_HULLS = 8,
    BSP_QUAKE_FACE_STYLES = 4,
    BSP_QUAKE_NO_STYLE = 255,
    BSP_QUAKE_AMBIENT_CHANNELS = 4,
    BSP_QUAKE_TEXINFO_NAME_SIZE = 32,
    BSP_QUAKE_BSPX_NAME_SIZE = 24,
    BSP_QUAKE_TEXINFO_SPECIAL = 1 /* A texinfo's flag for "no lightmap"; not in Quake 2. */
};

typedef struct bsp_quake_plane {
    float normal[3];
    float distance;
    uint32_t type; /* 0 to 2 if the normal is that axis, and else 3 plus the nearest axis. */
} bsp_quake_plane;

typedef struct bsp_quake_vertex {
    float at[3];
} bsp_quake_vertex;

typedef struct bsp_quake_edge {
    uint32_t vertices[2];
} bsp_quake_edge;

typedef struct bsp_quake_texinfo {
    float rows[2][4]; /* s and t in texels: the dot product with a point, plus the last number. */
    uint32_t texture; /* Not in Quake 2. */
    uint32_t flags;
    int32_t value;       /* From here on, Quake 2 only. */
    uint32_t next_frame; /* A texinfo, unless it is 0 or BSP_NONE. Not validated. */
    char
        name[BSP_QUAKE_TEXINFO_NAME_SIZE + 4]; /* The extra bytes are NULs, and leave no padding. */
} bsp_quake_texinfo;

typedef struct bsp_quake_face {
    uint32_t plane;
    uint32_t side; /* Not 0 if the face looks against the plane's normal. */
    bsp_range surfedges;
    uint32_t texinfo;
    uint8_t styles[BSP_QUAKE_FACE_STYLES]; /* A lightmap for each, up to a BSP_QUAKE_NO_STYLE. */
    uint32_t lightmap; /* An offset in the lighting, or BSP_NONE. Not validated: see faces.h. */
} bsp_quake_face;

typedef struct bsp_quake_node {
    uint32_t plane;
    int32_t children[2]; /* Front and back. A negative child c is leaf -1 - c. */
    bsp_bounds bounds;
    bsp_range faces;
} bsp_quake_node;

typedef struct bsp_quake_leaf {
    int32_t contents; /* bsp_quake_contents, or Quake 2's bits. */
    bsp_bounds bounds;
    bsp_range marksurfaces;
    uint32_t visibility; /* The offset of its PVS row, or BSP_NONE. Not in Quake 2. */
    uint8_t ambients[BSP_QUAKE_AMBIENT_CHANNELS]; /* Not in Quake 2. */
    uint32_t cluster;                             /* Or BSP_NONE. From here on, Quake 2 only. */
    uint32_t area;
    bsp_range brushes; /* In leaf_brushes. */
} bsp_quake_leaf;

typedef struct bsp_quake_clipnode {
    uint32_t plane;
    int32_t children[2]; /* A negative child is contents. */
} bsp_quake_clipnode;

typedef struct bsp_quake_model {
    bsp_bounds bounds;
    float origin[3];
    /* By hull. The first is like a node's child; read the others through bsp_quake_hull_root. */
    int32_t heads[BSP_QUAKE_MOST_HULLS];
    uint32_t visleafs; /* The world's leaves are 1 to visleafs. Not in Quake 2. */
    bsp_range faces;
} bsp_quake_model;

typedef struct bsp_quake_brush {
    bsp_range sides;
    int32_t contents;
} bsp_quake_brush;

typedef struct bsp_quake_brush_side {
    uint32_t plane;
    uint32_t texinfo; /* Or BSP_NONE. */
} bsp_quake_brush_side;

typedef struct bsp_quake_area {
    bsp_range portals;
} bsp_quake_area;

typedef struct bsp_quake_area_portal {
    uint32_t number; /* The "style" of its func_areaportal. */
    uint32_t other_area;
} bsp_quake_area_portal;

/* A lump of the BSPX extension. */
typedef struct bsp_quake_bspx_lump {
    char name[BSP_QUAKE_BSPX_NAME_SIZE + 1];
    bsp_bytes contents;
} bsp_quake_bspx_lump;

/* Zeroed, it is an empty BSP29. The arrays belong to the arena that it was read into. */
typedef struct bsp_quake_file {
    bsp_quake_dialect dialect;
    BSP_ARRAY(bsp_quake_model) models; /* The world, then the submodels. */
    BSP_ARRAY(bsp_quake_plane) planes;
    BSP_ARRAY(bsp_quake_node) nodes;
    BSP_ARRAY(bsp_quake_leaf) leaves;
    BSP_ARRAY(bsp_quake_clipnode) clipnodes;
    bsp_indices marksurfaces; /* Faces. */
    BSP_ARRAY(bsp_quake_face) faces;
    BSP_ARRAY(int32_t) surfedges; /* Edges; a negative one runs backward. */
    BSP_ARRAY(bsp_quake_edge) edges;
    BSP_ARRAY(bsp_quake_vertex) vertices;
    BSP_ARRAY(bsp_quake_texinfo) texinfos;

    bsp_indices leaf_brushes; /* These five are Quake 2's. */
    BSP_ARRAY(bsp_quake_brush) brushes;
    BSP_ARRAY(bsp_quake_brush_side) brush_sides;
    BSP_ARRAY(bsp_quake_area) areas;
    BSP_ARRAY(bsp_quake_area_portal) area_portals;

    bsp_bytes entity_text, visibility, lighting, pop, texture_lump;
    bsp_miptexes textures; /* What texture_lump holds. A missing one has no name and no size. */
    BSP_ARRAY(bsp_quake_bspx_lump) bspx;
} bsp_quake_file;

/* Whether the bytes begin as one of the dialects does. */
bool bsp_quake_recognises(bsp_bytes bytes);

/* Decodes and validates; validate.h says what then holds. The file borrows the bytes. */
bsp_status bsp_quake_read(bsp_arena *arena, bsp_bytes bytes, bsp_quake_file *file, bsp_error *err);
bsp_status bsp_quake_load(bsp_arena *arena, const char *path, bsp_quake_file *file, bsp_error *err);

/* Decodes without validating, so that any index may be out of range. Fails only if a lump lies
 * outside the file or ends within a record. */
bsp_status bsp_quake_decode(bsp_arena *arena, bsp_bytes bytes, bsp_quake_file *file,
                            bsp_error *err);

/* Every index must fit the file's dialect. Bounds that do not fit are clamped. */
bsp_bytes bsp_quake_encode(bsp_arena *arena, const bsp_quake_file *file);

/* The BSPX lump of that name, or NULL. */
const bsp_quake_bspx_lump *bsp_quake_find_bspx(const bsp_quake_file *file, const char *name);

/* Adds or replaces a BSPX lump. Contents whose data is NULL remove it. */
void bsp_quake_set_bspx(bsp_arena *arena, bsp_quake_file *file, const char *name,
                        bsp_bytes contents);

static inline bsp_vec3 bsp_quake_point(const float at[3])
{
    return bsp_vec3_of((double)at[0], (double)at[1], (double)at[2]);
}

#endif
