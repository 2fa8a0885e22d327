/* A .bsp file as a set of lumps, in the dialects of Quake, Half-Life and Quake 2. */
#ifndef BSP_FORMATS_BSP_FILE_H
#define BSP_FORMATS_BSP_FILE_H

#include "common/base/array.h"
#include "common/geometry/vec3.h"

typedef enum bsp_quake_dialect {
    BSP_QUAKE_BSP29,
    BSP_QUAKE_BSP2,
    BSP_QUAKE_2PSB, /* BSP2's forerunner, with 16-bit bounds. */
    BSP_QUAKE_HALF_LIFE,
    BSP_QUAKE_QUAKE2,
    BSP_QUAKE_QBISM, /* Quake 2's, widened as BSP2 is. */
    BSP_QUAKE_DIALECTS
} bsp_quake_dialect;

static inline bool bsp_quake_is_quake2(bsp_quake_dialect dialect)
{
    return dialect >= BSP_QUAKE_QUAKE2;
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
    BSP_QUAKE_MARKS,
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

enum bsp_quake_contents {
    BSP_QUAKE_EMPTY = -1,
    BSP_QUAKE_SOLID = -2,
    BSP_QUAKE_WATER = -3,
    BSP_QUAKE_SLIME = -4,
    BSP_QUAKE_LAVA = -5,
    BSP_QUAKE_SKY = -6
};

enum { BSP_QUAKE_EXTRA_NAME_SIZE = 24 };

/* A lump of the BSPX extension. */
typedef struct bsp_quake_extra {
    const uint8_t *name;
    bsp_bytes contents;
} bsp_quake_extra;

typedef struct bsp_quake_file {
    bsp_quake_dialect dialect;
    bsp_bytes lumps[BSP_QUAKE_LUMPS];
    BSP_ARRAY(bsp_quake_extra) extras;
} bsp_quake_file;

/* The file borrows the bytes. On success its lumps are whole records, the world is a tree, and
 * the numbers that lead from its nodes to planes, leaves, faces and their alignments are in range.
 */
bsp_status bsp_quake_file_read(bsp_arena *arena, bsp_bytes bytes, bsp_quake_file *file,
                               bsp_error *err);

bsp_status bsp_quake_file_load(bsp_arena *arena, const char *path, bsp_quake_file *file,
                               bsp_error *err);

bsp_bytes bsp_quake_file_bytes(bsp_arena *arena, const bsp_quake_file *file);

/* For the lumps whose records are all one size. */
uint32_t bsp_quake_count(const bsp_quake_file *file, bsp_quake_lump lump);
const uint8_t *bsp_quake_record(const bsp_quake_file *file, bsp_quake_lump lump, uint32_t number);

static inline bsp_vec3 bsp_quake_point(const float at[3])
{
    return bsp_vec3_of((double)at[0], (double)at[1], (double)at[2]);
}

/* Fields of records. */
double bsp_quake_height(const bsp_quake_file *file, uint32_t node, bsp_vec3 point);
int32_t bsp_quake_child(const bsp_quake_file *file, uint32_t node, uint32_t side);
bool bsp_quake_leaf_is_solid(const bsp_quake_file *file, uint32_t leaf);    /* Or sky. */
uint32_t bsp_quake_leaf_cluster(const bsp_quake_file *file, uint32_t leaf); /* Quake 2 only. */

/* These are not for Quake 2. */
bsp_range bsp_quake_leaf_marks(const bsp_quake_file *file, uint32_t leaf);
uint32_t bsp_quake_marked_face(const bsp_quake_file *file, uint32_t mark);
uint32_t bsp_quake_face_texinfo(const bsp_quake_file *file, uint32_t face);

/* The highest number of a leaf in the world's tree, or BSP_NONE if that is no tree. */
uint32_t bsp_quake_last_world_leaf(bsp_arena *scratch, const bsp_quake_file *file);

#endif
