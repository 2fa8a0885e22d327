#include "common/geometry/polygon.h"

#include <string.h>

const bsp_polygon *bsp_polygon_copy(bsp_arena *arena, const bsp_polygon *polygon)
{
    bsp_polygon *const copy = bsp_polygon_new(arena, polygon->plane, polygon->count);
    memcpy(copy->corners, polygon->corners, polygon->count * sizeof(bsp_corner));
    return copy;
}

const bsp_polygon *bsp_polygon_flip(bsp_arena *arena, const bsp_polygon *polygon)
{
    const uint32_t count = polygon->count;
    bsp_polygon *const flipped = bsp_polygon_new(arena, bsp_plane_flip(polygon->plane), count);
    for (uint32_t i = 0; i < count; i++) {
        bsp_corner *const corner = &flipped->corners[count - 1 - i];
        *corner = polygon->corners[i];
        corner->edge = polygon->corners[bsp_ring_previous(i, count)].edge;
    }
    return flipped;
}

/* Each edge must have its neighbours' far corners behind it, which makes the ring bend one way,
 * and the first corner too, which stops it from winding twice. */
static bool is_convex(const bsp_plane *planes, const bsp_polygon *polygon)
{
    const uint32_t count = polygon->count;
    for (uint32_t i = 0; i < count; i++) {
        const bsp_plane_ref edge = polygon->corners[i].edge;
        const uint32_t before = bsp_ring_previous(i, count);
        const uint32_t after = bsp_ring_next(bsp_ring_next(i, count), count);
        if (bsp_polygon_corner_side(planes, polygon, before, edge) >= 0 ||
            bsp_polygon_corner_side(planes, polygon, after, edge) >= 0 ||
            (before != 0 && after > 2 && bsp_polygon_corner_side(planes, polygon, 0, edge) >= 0))
            return false;
    }
    return bsp_triple_handedness(planes, bsp_polygon_triple(polygon, 0)) > 0;
}

const bsp_polygon *bsp_polygon_from_edges(bsp_arena *arena, const bsp_plane *planes,
                                          bsp_plane_ref plane, const bsp_plane_ref *edges,
                                          uint32_t count)
{
    if (count < 3)
        return NULL;
    bsp_polygon *const polygon = bsp_polygon_new(arena, plane, count);
    for (uint32_t i = 0; i < count; i++) {
        bsp_corner *const corner = &polygon->corners[i];
        const bsp_triple triple = {{plane, edges[bsp_ring_previous(i, count)], edges[i]}};
        corner->edge = edges[i];
        if (!bsp_corner_meet(planes, triple, corner) ||
            fabs(corner->at.v[bsp_vec3_major_axis(corner->at)]) > BSP_GRID_LIMIT + BSP_ROUNDING)
            return NULL;
    }
    return is_convex(planes, polygon) ? polygon : NULL;
}

const bsp_polygon *bsp_polygon_spanning(bsp_arena *arena, const bsp_plane *planes,
                                        bsp_plane_ref plane, const bsp_frame *frame)
{
    /* Four walls make a shaft along the plane's major axis; the other two then cap it. */
    const bsp_plane *const own = &planes[bsp_plane_index(plane)];
    const uint32_t axis = own->axis;
    const bool flipped = bsp_plane_is_flipped(plane);
    const uint32_t across[2] = {(axis + 1 + flipped) % 3, (axis + 2 - flipped) % 3};
    const bsp_plane_ref *const u = frame->walls[across[0]];
    const bsp_plane_ref *const v = frame->walls[across[1]];
    const bsp_plane_ref *const caps = frame->walls[axis];
    const bsp_plane_ref edges[4] = {v[0], u[1], v[1], u[0]};

    bsp_polygon *const shaft = bsp_polygon_new(arena, plane, 4);
    if (own->axial) {
        for (uint32_t i = 0; i < 4; i++) {
            bsp_corner *const corner = &shaft->corners[i];
            corner->at.v[axis] = own->offset;
            corner->at.v[across[0]] = planes[bsp_plane_index(u[i == 1 || i == 2])].offset;
            corner->at.v[across[1]] = planes[bsp_plane_index(v[i >= 2])].offset;
            corner->denominator = 1;
            corner->edge = edges[i];
        }
        const bool is_between_caps = own->offset >= planes[bsp_plane_index(caps[0])].offset &&
                                     own->offset <= planes[bsp_plane_index(caps[1])].offset;
        return is_between_caps ? shaft : NULL;
    }
    for (uint32_t i = 0; i < 4; i++) {
        shaft->corners[i].edge = edges[i];
        bsp_corner_meet(planes, (bsp_triple){{plane, edges[(i + 3) % 4], edges[i]}},
                        &shaft->corners[i]);
    }
    const bsp_polygon *const capped = bsp_polygon_clip(arena, planes, shaft, caps[0]);
    return capped ? bsp_polygon_clip(arena, planes, capped, caps[1]) : NULL;
}

enum { MASK_BITS = 32 };

/* Adds the corners that doubles could not place. Inlined, this would make its callers save
 * registers on every call. */
__attribute__((noinline)) static bsp_corner_masks with_near_corners(const bsp_plane *planes,
                                                                    const bsp_polygon *polygon,
                                                                    bsp_plane_ref ref,
                                                                    bsp_corner_masks masks)
{
    uint32_t near = ~(masks.above | masks.below) & UINT32_MAX >> (MASK_BITS - polygon->count);
    for (; near; near &= near - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(near);
        const bsp_corner *const corner = &polygon->corners[i];
        if (bsp_corner_surely_on(corner, &planes[bsp_plane_index(ref)]))
            continue;
        const int side =
            bsp_corner_side_exactly(planes, corner, bsp_polygon_triple(polygon, i), ref & ~1U);
        masks.above |= (uint32_t)(side > 0) << i;
        masks.below |= (uint32_t)(side < 0) << i;
    }
    return masks;
}

/* Exact, for a polygon of up to MASK_BITS corners. */
__attribute__((always_inline)) static inline bsp_corner_masks
corner_masks(const bsp_plane *planes, const bsp_polygon *polygon, bsp_plane_ref ref)
{
    const bsp_plane *const plane = &planes[bsp_plane_index(ref)];
    const uint32_t all = UINT32_MAX >> (MASK_BITS - polygon->count);
    bsp_corner_masks masks = bsp_corners_beyond(polygon, plane, BSP_ROUNDING);
    masks = (bsp_corner_masks){masks.above & all, masks.below & all};

    bsp_corner roughest = {.denominator = polygon->corners[polygon->count - 1].denominator};
    for (int i = 0; i < 3; i++)
        roughest.denominator = BSP_MAX(roughest.denominator, polygon->corners[i].denominator);
    const bool is_settled = (bsp_corner_surely_on(&roughest, plane) & (polygon->count <= 4)) |
                            ((masks.above | masks.below) == all);
    return is_settled ? masks : with_near_corners(planes, polygon, ref, masks);
}

/* By side of a plane that crosses a polygon: the run of corners that lie there. */
typedef struct runs {
    bsp_range of[2];
} runs;

/* How many corners from `first` on are clearly on that side. It stops short of the last. */
static uint32_t count_well_on_side(const bsp_plane *planes, const bsp_polygon *polygon,
                                   uint32_t first, bsp_plane_ref ref, int side)
{
    const bsp_plane_ref facing = side > 0 ? ref : bsp_plane_flip(ref);
    const bsp_plane plane = {.unit = bsp_plane_normal(planes, facing),
                             .offset = bsp_plane_offset(planes, facing)};
    const bsp_corner *at = polygon->corners + first;
    while (at + 2 < polygon->corners + polygon->count &&
           bsp_two_corners_beyond(at, at + 1, &plane, BSP_ROUNDING).above == 3)
        at += 2;
    return (uint32_t)(at - polygon->corners) - first;
}

static bsp_side find_long_runs(const bsp_plane *planes, const bsp_polygon *polygon,
                               bsp_plane_ref ref, runs *found)
{
    *found = (runs){0};
    int was = bsp_polygon_corner_side(planes, polygon, polygon->count - 1, ref);
    for (uint32_t i = 0; i < polygon->count; i++) {
        const uint32_t passed = was == 0 ? 0 : count_well_on_side(planes, polygon, i, ref, was);
        found->of[was < 0].count += passed;
        i += passed;
        const int side = bsp_polygon_corner_side(planes, polygon, i, ref);
        bsp_range *const run = &found->of[side < 0];
        run->first = side != 0 && side != was ? i : run->first;
        run->count += side != 0;
        was = side;
    }
    return (found->of[BSP_FRONT].count > 0) * BSP_SIDE_FRONT |
           (found->of[BSP_BACK].count > 0) * BSP_SIDE_BACK;
}

bsp_side bsp_polygon_side(const bsp_plane *planes, const bsp_polygon *polygon, bsp_plane_ref ref)
{
    if (bsp_plane_same(polygon->plane, ref))
        return BSP_SIDE_ON;
    if (polygon->count > MASK_BITS)
        return find_long_runs(planes, polygon, ref, &(runs){0});
    const bsp_corner_masks masks = corner_masks(planes, polygon, ref);
    return bsp_side_from(masks.above, masks.below, ref);
}

static inline bsp_range run_of(uint32_t mask, uint32_t count)
{
    const uint32_t after = mask << 1 | mask >> (count - 1);
    const uint32_t first = (uint32_t)__builtin_ctz(mask & ~after);
    const uint32_t end = (uint32_t)__builtin_ctz(~mask & after);
    return (bsp_range){first, end - first + (end < first) * count};
}

/* Returns the polygon's side, and sets the runs if it is across. */
static inline bsp_side find_runs(const bsp_plane *planes, const bsp_polygon *polygon,
                                 bsp_plane_ref ref, runs *found)
{
    if (bsp_plane_same(polygon->plane, ref))
        return BSP_SIDE_ON;
    if (polygon->count > MASK_BITS)
        return find_long_runs(planes, polygon, ref, found);
    const bsp_corner_masks masks = corner_masks(planes, polygon, ref);
    const bsp_side side = bsp_side_from(masks.above, masks.below, ref);
    if (side == BSP_SIDE_ACROSS) {
        found->of[bsp_plane_is_flipped(ref)] = run_of(masks.above, polygon->count);
        found->of[!bsp_plane_is_flipped(ref)] = run_of(masks.below, polygon->count);
    }
    return side;
}

/* Where the ring leaves the run of one side: at a corner in the plane, or within an edge. */
static inline bsp_corner exit_of(const bsp_plane *planes, const bsp_polygon *polygon,
                                 bsp_plane_ref ref, const runs *both, uint32_t side)
{
    const uint32_t end = bsp_range_end(both->of[side]);
    const uint32_t after = end < polygon->count ? end : end - polygon->count;
    if (after != both->of[side ^ 1].first)
        return polygon->corners[after];

    /* Most often an axial plane cuts an edge that runs along its axis. */
    bsp_corner corner = polygon->corners[bsp_ring_previous(after, polygon->count)];
    const bsp_corner *const next = &polygon->corners[after];
    const bsp_plane *const plane = &planes[bsp_plane_index(ref)];
    const int changes =
        (corner.at.x != next->at.x) + (corner.at.y != next->at.y) + (corner.at.z != next->at.z);
    if (plane->axial & (changes == 1) & (corner.denominator * next->denominator == 1))
        corner.at.v[plane->axis] = plane->offset;
    else
        bsp_corner_meet(planes, (bsp_triple){{polygon->plane, corner.edge, ref}}, &corner);
    return corner;
}

static inline const bsp_polygon *close_half(bsp_arena *arena, const bsp_polygon *polygon,
                                            bsp_range run, const bsp_corner *entry,
                                            const bsp_corner *exit, bsp_plane_ref new_edge)
{
    bsp_polygon *const closed = bsp_polygon_new(arena, polygon->plane, run.count + 2);
    closed->corners[0] = *entry;
    if (run.count > MASK_BITS) {
        const uint32_t unwrapped = BSP_MIN(run.count, polygon->count - run.first);
        memcpy(closed->corners + 1, polygon->corners + run.first, unwrapped * sizeof *entry);
        memcpy(closed->corners + 1 + unwrapped, polygon->corners,
               (run.count - unwrapped) * sizeof *entry);
    } else {
        uint32_t from = run.first;
        for (uint32_t i = 1; i <= run.count; i++, from = bsp_ring_next(from, polygon->count))
            closed->corners[i] = polygon->corners[from];
    }
    closed->corners[run.count + 1] = *exit;
    closed->corners[run.count + 1].edge = new_edge;
    return closed;
}

bsp_side bsp_polygon_split(bsp_arena *arena, const bsp_plane *planes, const bsp_polygon *polygon,
                           bsp_plane_ref ref, const bsp_polygon *parts[2])
{
    runs both;
    const bsp_side side = find_runs(planes, polygon, ref, &both);
    if (side == BSP_SIDE_ACROSS) {
        const bsp_corner to_back = exit_of(planes, polygon, ref, &both, BSP_FRONT);
        const bsp_corner to_front = exit_of(planes, polygon, ref, &both, BSP_BACK);
        parts[BSP_FRONT] = close_half(arena, polygon, both.of[BSP_FRONT], &to_front, &to_back,
                                      bsp_plane_flip(ref));
        parts[BSP_BACK] = close_half(arena, polygon, both.of[BSP_BACK], &to_back, &to_front, ref);
    } else {
        parts[BSP_FRONT] = side == BSP_SIDE_FRONT ? polygon : NULL;
        parts[BSP_BACK] = side == BSP_SIDE_BACK ? polygon : NULL;
    }
    return side;
}

const bsp_polygon *bsp_polygon_clip(bsp_arena *arena, const bsp_plane *planes,
                                    const bsp_polygon *polygon, bsp_plane_ref ref)
{
    runs both;
    const bsp_side side = find_runs(planes, polygon, ref, &both);
    if (side != BSP_SIDE_ACROSS)
        return side == BSP_SIDE_FRONT ? NULL : polygon;
    const bsp_corner to_back = exit_of(planes, polygon, ref, &both, BSP_FRONT);
    const bsp_corner to_front = exit_of(planes, polygon, ref, &both, BSP_BACK);
    return close_half(arena, polygon, both.of[BSP_BACK], &to_back, &to_front, ref);
}

const bsp_polygon *bsp_polygon_clip_by_many(bsp_arena *arena, const bsp_plane *planes,
                                            const bsp_polygon *polygon, const bsp_plane_ref *refs,
                                            uint32_t count, bsp_polygons *outside)
{
    /* Each cut goes into the arena that does not hold the polygon. The planes are taken from coarse
     * to fine, the middle one and then the quarters, so that those of a cylinder make few cuts. */
    bsp_arena *const arenas[2] = {bsp_arena_child(arena), bsp_arena_child(arena)};
    const bsp_arena_mark empty = bsp_arena_here(arenas[0]);
    const bsp_polygon *const whole = polygon;
    uint32_t spare = 0;
    for (uint32_t stride = UINT32_C(1) << 30; stride > 0; stride /= 2) {
        for (uint32_t i = stride - 1; polygon && i < count; i += 2 * stride) {
            const bsp_polygon *parts[2];
            const bsp_side side = bsp_polygon_split(arenas[spare], planes, polygon, refs[i], parts);
            if (outside && parts[BSP_FRONT])
                BSP_PUSH(arena, *outside, bsp_polygon_copy(arena, parts[BSP_FRONT]));
            polygon = side == BSP_SIDE_ON ? polygon : parts[BSP_BACK];
            if (side == BSP_SIDE_ACROSS)
                bsp_arena_rewind(arenas[spare ^= 1], empty);
        }
    }
    polygon = polygon && polygon != whole ? bsp_polygon_copy(arena, polygon) : polygon;
    bsp_arena_free(arenas[0]);
    bsp_arena_free(arenas[1]);
    return polygon;
}

static const bsp_polygon *clip_by_many_edges(bsp_arena *arena, const bsp_plane *planes,
                                             const bsp_polygon *polygon, const bsp_polygon *cover,
                                             bsp_polygons *outside)
{
    bsp_plane_ref *const edges = BSP_NEW(arena, bsp_plane_ref, cover->count);
    for (uint32_t i = 0; i < cover->count; i++)
        edges[i] = cover->corners[i].edge;
    return bsp_polygon_clip_by_many(arena, planes, polygon, edges, cover->count, outside);
}

const bsp_polygon *bsp_polygon_overlap(bsp_arena *arena, const bsp_plane *planes,
                                       const bsp_polygon *polygon, const bsp_polygon *cover)
{
    if (cover->count > BSP_MANY_PLANES)
        return clip_by_many_edges(arena, planes, polygon, cover, NULL);
    for (uint32_t i = 0; polygon && i < cover->count; i++)
        polygon = bsp_polygon_clip(arena, planes, polygon, cover->corners[i].edge);
    return polygon;
}

const bsp_polygon *bsp_polygon_subtract(bsp_arena *arena, const bsp_plane *planes,
                                        const bsp_polygon *polygon, const bsp_polygon *cover,
                                        bsp_polygons *rest)
{
    const uint32_t earlier = rest->count;
    const bool has_many = cover->count > BSP_MANY_PLANES;
    const bsp_polygon *inner =
        has_many ? clip_by_many_edges(arena, planes, polygon, cover, rest) : polygon;
    for (uint32_t i = 0; !has_many && inner && i < cover->count; i++) {
        const bsp_polygon *parts[2];
        bsp_polygon_split(arena, planes, inner, cover->corners[i].edge, parts);
        inner = parts[BSP_BACK];
        if (parts[BSP_FRONT])
            BSP_PUSH(arena, *rest, parts[BSP_FRONT]);
    }
    if (!inner) {
        rest->count = earlier;
        BSP_PUSH(arena, *rest, polygon);
    }
    return inner;
}

typedef struct corner_range {
    double_pair least_xy, most_xy;
    double least_z, most_z;
    float roughest;
} corner_range;

static inline void widen(corner_range *range, const bsp_corner *corner)
{
    const double_pair xy = {corner->at.x, corner->at.y};
    *range =
        (corner_range){double_pair_min(range->least_xy, xy), double_pair_max(range->most_xy, xy),
                       BSP_MIN(range->least_z, corner->at.z), BSP_MAX(range->most_z, corner->at.z),
                       BSP_MAX(range->roughest, corner->denominator)};
}

static inline bsp_box box_and_roughest(const bsp_polygon *polygon, float *roughest)
{
    const bsp_corner *const last = &polygon->corners[polygon->count - 1];
    const double_pair xy = {last->at.x, last->at.y};
    corner_range all = {xy, xy, last->at.z, last->at.z, last->denominator};
    for (int i = 0; i < 3; i++)
        widen(&all, &polygon->corners[i]);
    for (const bsp_corner *corner = &polygon->corners[3]; corner < last; corner++)
        widen(&all, corner);
    *roughest = all.roughest;
    return (bsp_box){bsp_vec3_of(all.least_xy[0], all.least_xy[1], all.least_z),
                     bsp_vec3_of(all.most_xy[0], all.most_xy[1], all.most_z)};
}

bsp_box bsp_polygon_box(const bsp_polygon *polygon)
{
    return box_and_roughest(polygon, &(float){0});
}

bsp_box bsp_polygon_outer_box(const bsp_polygon *polygon)
{
    float roughest;
    const bsp_box box = box_and_roughest(polygon, &roughest);
    return bsp_box_grown(box, (roughest != 1) * BSP_ROUNDING);
}

bsp_vec3 bsp_polygon_centre(const bsp_polygon *polygon)
{
    bsp_vec3 sum = polygon->corners[0].at;
    for (uint32_t i = 1; i < polygon->count; i++)
        sum = bsp_vec3_add(sum, polygon->corners[i].at);
    return bsp_vec3_scale(sum, 1.0 / polygon->count);
}

double bsp_polygon_area(const bsp_polygon *polygon)
{
    const bsp_vec3 origin = polygon->corners[0].at;
    bsp_vec3 twice = bsp_vec3_of(0, 0, 0);
    for (uint32_t i = 2; i < polygon->count; i++)
        twice = bsp_vec3_add(twice, bsp_vec3_cross(bsp_vec3_sub(polygon->corners[i - 1].at, origin),
                                                   bsp_vec3_sub(polygon->corners[i].at, origin)));
    return bsp_vec3_length(twice) / 2;
}

double bsp_polygon_width(const bsp_plane *planes, const bsp_polygon *polygon)
{
    /* The narrowest pair of lines has one along an edge. Its direction comes from the planes,
     * since the corners of a short edge may round to the same place. */
    const bsp_vec3 normal = bsp_plane_normal(planes, polygon->plane);
    double width = HUGE_VAL;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const bsp_corner *const start = &polygon->corners[i];
        const bsp_vec3 along = bsp_vec3_cross(normal, bsp_plane_normal(planes, start->edge));
        const bsp_vec3 inward = bsp_vec3_unit(bsp_vec3_cross(normal, along));
        double depth = 0;
        for (uint32_t j = 0; j < polygon->count; j++) {
            const bsp_vec3 reach = bsp_vec3_sub(polygon->corners[j].at, start->at);
            depth = fmax(depth, fabs(bsp_vec3_dot(inward, reach)));
        }
        width = fmin(width, depth);
    }
    return width;
}
