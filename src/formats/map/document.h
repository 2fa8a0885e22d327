/* A .map file as it is written, before its classes and textures are given any meaning. */
#ifndef BSP_FORMATS_MAP_DOCUMENT_H
#define BSP_FORMATS_MAP_DOCUMENT_H

#include "common/game/tool_textures.h"
#include "formats/reader.h"

/* How a texture is laid on a face. */
typedef enum bsp_map_projection {
    BSP_MAP_PARAXIAL, /* Standard: along the axis nearest to the normal. */
    BSP_MAP_AXES,     /* Valve 220: by axes of its own. */
    BSP_MAP_TX1,      /* QuArK: by the face's three points. */
    BSP_MAP_TX2,
    BSP_MAP_MATRIX /* brushDef: by a matrix in the face's plane. */
} bsp_map_projection;

/* A texture definition: all that follows a face's plane. Faces with the same text mostly share one.
 */
typedef struct bsp_map_texdef {
    const char *name;
    bsp_map_projection projection;
    uint32_t number_count;    /* After the alignment: Hexen 2 has one, and Quake 2 has three. */
    bsp_side_numbers numbers; /* Zeros unless there are two or more. */
    /* For s and t: an axis in space or in the plane of projection, and then an offset. */
    double rows[2][4];

    /* What it comes to in the scene: BSP_NONE until that is first needed. */
    uint32_t material;
    uint32_t mappings[3];        /* By axis of projection. */
    bsp_texture_meaning meaning; /* These two are set with the material. */
    uint32_t stored_numbers;
} bsp_map_texdef;

typedef struct bsp_map_face {
    bsp_vec3 points[3];
    bsp_map_texdef *texdef;
    uint32_t line;
} bsp_map_face;

typedef struct bsp_map_brush {
    bsp_map_face *faces;
    uint32_t face_count;
    uint32_t line;
    bool relative; /* To its entity's origin, as in Doom 3. */
} bsp_map_brush;

typedef struct bsp_map_patch {
    const bsp_outline_corner *points; /* Row after row. */
    bsp_map_texdef *texdef;
    uint32_t size[2];     /* Rows, and points in a row. */
    uint32_t segments[2]; /* To cut each curve into; 0 leaves that to us. */
    uint32_t line;
} bsp_map_patch;

typedef struct bsp_map_pair {
    const char *key, *value;
} bsp_map_pair;

typedef struct bsp_map_entity {
    bsp_range pairs; /* Keys are distinct. */
    bsp_range brushes, patches;
    uint32_t line;
    uint32_t parent; /* The group or layer that it is in, or BSP_NONE. */
    bool omitted;    /* From export, along with its layer. */
} bsp_map_entity;

typedef struct bsp_map_document {
    const char *file; /* For messages; NULL for the main input. */
    bsp_game_id game;
    BSP_ARRAY(bsp_map_entity) entities;
    BSP_ARRAY(bsp_map_pair) pairs;
    BSP_ARRAY(bsp_map_brush) brushes;
    BSP_ARRAY(bsp_map_patch) patches;
    BSP_ARRAY(const bsp_map_texdef *) texdefs; /* Each once. */
} bsp_map_document;

/* The document lives in the reading's scratch, and has at least one entity. */
bsp_status bsp_map_read_document(const bsp_reading *reading, const char *file, bsp_bytes contents,
                                 bsp_map_document *document);

/* NULL if the entity lacks the key. */
const char *bsp_map_value(const bsp_map_document *document, const bsp_map_entity *entity,
                          const char *key);

/* Whether the value is a number other than 0. */
bool bsp_map_is_set(const bsp_map_document *document, const bsp_map_entity *entity,
                    const char *key);

/* Reads up to three numbers, which may be NaN, from the value. Returns how many; the rest are 0. */
uint32_t bsp_map_vector(const bsp_map_document *document, const bsp_map_entity *entity,
                        const char *key, bsp_vec3 *vector);

static inline bool bsp_map_in_range(bsp_vec3 point)
{
    const double limit = BSP_LARGEST_MAP_COORDINATE;
    return fabs(point.x) <= limit && fabs(point.y) <= limit && fabs(point.z) <= limit;
}

#endif
