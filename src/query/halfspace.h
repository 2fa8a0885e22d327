/* Planes in doubles and in the source's units. */
#ifndef BSP_QUERY_HALFSPACE_H
#define BSP_QUERY_HALFSPACE_H

#include "common/level/level.h"

/* The points where normal . p >= offset. */
typedef struct bsp_halfspace {
    bsp_vec3 normal;
    double offset;
} bsp_halfspace;

static inline bsp_halfspace bsp_halfspace_of(const bsp_level *level, bsp_plane_ref ref)
{
    const bsp_plane *const planes = bsp_level_planes(level);
    return (bsp_halfspace){bsp_plane_normal(planes, ref),
                           bsp_scene_plane_offset(&level->scene, ref)};
}

static inline bsp_halfspace bsp_opposite(bsp_halfspace plane)
{
    return (bsp_halfspace){bsp_vec3_negate(plane.normal), 0 - plane.offset};
}

static inline double bsp_height(const bsp_halfspace *plane, bsp_vec3 point)
{
    const bsp_vec3 normal = plane->normal;
    return (normal.x * point.x + normal.y * point.y) + (normal.z * point.z - plane->offset);
}

static inline bool bsp_box_holds(const bsp_box *box, bsp_vec3 point)
{
    return bsp_box_overlaps(box, &(bsp_box){point, point});
}

/* How far a box extends from its centre along a direction. */
static inline double bsp_box_reach(bsp_vec3 half_size, bsp_vec3 along)
{
    return bsp_vec3_dot(half_size, bsp_vec3_of(fabs(along.x), fabs(along.y), fabs(along.z)));
}

#endif
