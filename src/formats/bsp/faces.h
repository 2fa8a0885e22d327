/* The faces of a validated .bsp: their corners, planes and lightmaps. */
#ifndef BSP_FORMATS_BSP_FACES_H
#define BSP_FORMATS_BSP_FACES_H

#include "formats/bsp/decoded.h"

enum { BSP_QUAKE_TEXELS_PER_LUXEL = 16 };

/* A face has surfedges.count corners, which run clockwise as seen from its front. */
static inline uint32_t bsp_quake_face_vertex(const bsp_quake_file *file, const bsp_quake_face *face,
                                             uint32_t corner)
{
    const int32_t edge = file->surfedges.items[face->surfedges.first + corner];
    return edge >= 0 ? file->edges.items[edge].vertices[0] : file->edges.items[-edge].vertices[1];
}

static inline bsp_vec3 bsp_quake_face_corner(const bsp_quake_file *file, const bsp_quake_face *face,
                                             uint32_t corner)
{
    return bsp_quake_point(file->vertices.items[bsp_quake_face_vertex(file, face, corner)].at);
}

/* The way that it looks. */
static inline bsp_vec3 bsp_quake_face_normal(const bsp_quake_file *file, const bsp_quake_face *face)
{
    const bsp_vec3 normal = bsp_quake_point(file->planes.items[face->plane].normal);
    return face->side ? bsp_vec3_negate(normal) : normal;
}

/* s for axis 0 and t for axis 1, in texels. */
static inline double bsp_quake_texel(const bsp_quake_texinfo *texinfo, int axis, bsp_vec3 point)
{
    return bsp_vec3_dot(bsp_quake_point(texinfo->rows[axis]), point) +
           (double)texinfo->rows[axis][3];
}

bsp_box bsp_quake_face_box(const bsp_quake_file *file, const bsp_quake_face *face);

/* The luxels of a face along s and t. Luxel (x, y) lies at texel 16 * (first + (x, y)), and the
 * "extents" that engines limit are 16 * (size - 1). */
typedef struct bsp_quake_extents {
    int32_t first[2];
    uint32_t size[2];
} bsp_quake_extents;

/* Rounded as engines round. Both sizes are 0 if the face has no corners, or if a texture coordinate
 * is not finite or lies beyond 2^30. */
bsp_quake_extents bsp_quake_face_extents(const bsp_quake_file *file, const bsp_quake_face *face);

/* The bytes of a luxel in the lighting: 3 where it is RGB, and else 1. */
static inline uint32_t bsp_quake_luxel_size(bsp_quake_dialect dialect)
{
    return dialect == BSP_QUAKE_HALF_LIFE || bsp_quake_is_quake2(dialect) ? 3 : 1;
}

static inline uint32_t bsp_quake_style_count(const bsp_quake_face *face)
{
    uint32_t count = 0;
    while (count < BSP_QUAKE_FACE_STYLES && face->styles[count] != BSP_QUAKE_NO_STYLE)
        count++;
    return count;
}

/* The face's lightmaps, one after another and row by row. Empty if it has none, or if they would
 * run past the end of the lighting. */
bsp_bytes bsp_quake_face_lightmaps(const bsp_quake_file *file, const bsp_quake_face *face);

#endif
