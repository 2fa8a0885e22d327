/* The stages of bsp_verify_wad, and the plane geometry that they share. */
#ifndef BSP_VERIFY_DOOM_CHECKS_H
#define BSP_VERIFY_DOOM_CHECKS_H

#include "formats/doom/nodes.h"
#include "formats/doom/tables.h"
#include "verify/run.h"

/* In units. Rounding a vertex moves it by up to 0.71, and some builders then split what they have
 * already rounded. */
#define VERIFY_DOOM_TOLERANCE 2.0

typedef struct verify_doom_tree {
    const bsp_doom_level *level;
    const bsp_doom_nodes *tree;
} verify_doom_tree;

/* Each is in the file of its name. */
void verify_doom_segs(const verify_run *run, const verify_doom_tree *subject);
void verify_doom_subsectors(const verify_run *run, const verify_doom_tree *subject);
void verify_doom_blockmap(const verify_run *run, const bsp_doom_level *level,
                          const bsp_doom_blockmap *blockmap);
void verify_doom_reject(const verify_run *run, const verify_doom_tree *subject, bsp_bytes reject,
                        uint32_t line_count);

static inline bsp_vec3 verify_doom_point(bsp_doom_vertex vertex)
{
    return bsp_vec3_of(vertex.x, vertex.y, 0);
}

/* A directed segment. Its direction is zero if it has no length. */
typedef struct verify_segment {
    bsp_vec3 start, direction;
    double length;
} verify_segment;

static inline verify_segment verify_segment_of(bsp_doom_vertex from, bsp_doom_vertex to)
{
    const bsp_vec3 step = bsp_vec3_of(to.x - from.x, to.y - from.y, 0);
    return (verify_segment){verify_doom_point(from), bsp_vec3_unit(step), bsp_vec3_length(step)};
}

/* One side of a line, directed so that its sector is on the right. */
static inline verify_segment verify_line_side(const bsp_doom_level *level, uint32_t line,
                                              uint32_t side)
{
    const uint32_t *const ends = level->lines.items[line].vertices;
    return verify_segment_of(level->vertices.items[ends[side]], level->vertices.items[ends[!side]]);
}

static inline bsp_vec3 verify_seg_end(const bsp_doom_nodes *tree, const bsp_doom_seg *seg, int end)
{
    return verify_doom_point(tree->vertices.items[seg->vertices[end]]);
}

static inline bsp_vec3 verify_point_along(const verify_segment *segment, double distance)
{
    return bsp_vec3_add(segment->start, bsp_vec3_scale(segment->direction, distance));
}

static inline double verify_distance_along(const verify_segment *segment, bsp_vec3 point)
{
    return bsp_vec3_dot(segment->direction, bsp_vec3_sub(point, segment->start));
}

static inline double verify_distance_left(const verify_segment *segment, bsp_vec3 point)
{
    return bsp_vec3_cross(segment->direction, bsp_vec3_sub(point, segment->start)).z;
}

/* A line with one sector on both sides and no texture between is never seen. Builders that save
 * space give it no segs. */
static inline bool verify_line_is_unseen(const bsp_doom_level *level, uint32_t line)
{
    const uint32_t *const sides = level->lines.items[line].sides;
    if (sides[0] == BSP_NONE || sides[1] == BSP_NONE)
        return sides[0] == sides[1];
    const bsp_doom_side *const front = &level->sides.items[sides[0]];
    const bsp_doom_side *const back = &level->sides.items[sides[1]];
    return front->sector == back->sector && front->middle[0] == '-' && back->middle[0] == '-';
}

#endif
