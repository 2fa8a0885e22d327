/* Cuts a polygon into patches, each under one set of the convex shapes (covers) laid over it.
 *     verify_overlay overlay = verify_overlay_start(arena, planes, polygon, &covers, 0);
 *     for (verify_patch patch; verify_overlay_next(&overlay, &patch);)
 *         use(patch.polygon, patch.marks);
 */
#ifndef BSP_VERIFY_OVERLAY_H
#define BSP_VERIFY_OVERLAY_H

#include "common/base/random.h"
#include "common/geometry/polygon.h"

/* Bits whose meaning is the caller's. A cover that would add none to a patch does not cut it,
 * unless it has some of VERIFY_COUNTED. */
typedef uint64_t verify_marks;

#define VERIFY_COUNTED(n) (UINT64_C(1) << (60 + (n))) /* There are four. */

/* All that is behind or on some planes: a brush, or what a polygon covers of its plane. */
typedef struct verify_cover {
    const bsp_plane_ref *limits;
    uint32_t count;
    bsp_bounds bounds; /* It may be ignored outside these. */
    verify_marks marks;
} verify_cover;

typedef BSP_ARRAY(verify_cover) verify_covers;

typedef struct verify_patch {
    const bsp_polygon *polygon;
    verify_marks marks;    /* Of all the covers over it. */
    verify_marks repeated; /* Those counted marks that it has from more than one. */
} verify_patch;

typedef struct verify_overlay {
    bsp_arena *arena;
    const bsp_plane *planes;
    bsp_random random;
    BSP_ARRAY(struct verify_pending_patch) pending;
} verify_overlay;

/* A box that surely holds the polygon. */
static inline bsp_box verify_box_around(const bsp_polygon *polygon)
{
    return bsp_box_grown(bsp_polygon_box(polygon), BSP_ROUNDING);
}

verify_cover verify_cover_of(bsp_arena *arena, const bsp_polygon *polygon, verify_marks marks);

/* Whether a polygon lies within another of the same plane. */
bool verify_lies_within(const bsp_plane *planes, const bsp_polygon *inner,
                        const bsp_polygon *outer);

/* The polygon has `marks` to begin with. */
verify_overlay verify_overlay_start(bsp_arena *arena, const bsp_plane *planes,
                                    const bsp_polygon *polygon, const verify_covers *covers,
                                    verify_marks marks);

bool verify_overlay_next(verify_overlay *overlay, verify_patch *patch);

/* Some part of the polygon that no cover marks, or NULL. */
const bsp_polygon *verify_find_uncovered(bsp_arena *arena, const bsp_plane *planes,
                                         const bsp_polygon *polygon, const verify_covers *covers);

#endif
