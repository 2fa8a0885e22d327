/* Each part of the polygon keeps its own list of the brushes that may reach it. Two things keep
 * the lists and the parts few. A part with a long list, such as a floor under a thousand props, is
 * first halved as a k-d tree would be. And where brushes overlap heavily, as the expanded triangles
 * of a patch do, the one that covers the middle of the part goes first. */
#include "tree/csg_subtract.h"

#include "common/base/sort.h"

enum { LEAST_TO_HALVE = 48, LEAST_TO_REORDER = 4 };

static const bsp_surface *sides_of(const bsp_subtractor *self, uint32_t brush, uint32_t *count)
{
    const bsp_scene *const scene = self->job->scene;
    *count = scene->brushes.items[brush].sides.count;
    return scene->surfaces.items + scene->brushes.items[brush].sides.first;
}

/* As bsp_polygon_side, but the outer box settles an axial plane unless it only just crosses it. */
static inline bsp_side side_of(const bsp_plane *planes, const bsp_polygon *polygon,
                               const bsp_box *box, bsp_plane_ref ref)
{
    const bsp_plane *const plane = &planes[bsp_plane_index(ref)];
    const double above = box->max.v[plane->axis] - plane->offset;
    const double below = plane->offset - box->min.v[plane->axis];
    const double lesser = BSP_MIN(above, below);
    return plane->axial & ((lesser <= 0) | (lesser > 4 * BSP_ROUNDING))
               ? bsp_side_from(above > 0, below > 0, ref)
               : bsp_polygon_side(planes, polygon, ref);
}

bsp_side bsp_side_of_brush(const bsp_subtractor *self, const bsp_polygon *polygon,
                           const bsp_box *box, uint32_t brush)
{
    uint32_t count = 0;
    const bsp_surface *const sides = sides_of(self, brush, &count);
    bsp_side result = BSP_SIDE_BACK;
    for (uint32_t i = 0; i < count; i++) {
        const bsp_side side = side_of(self->job->planes, polygon, box, sides[i].plane);
        if (side == BSP_SIDE_FRONT)
            return side;
        result |= side;
    }
    return result;
}

/* Returns the part behind the plane, and adds the other to `outside`, if that is given. */
static const bsp_polygon *cut(const bsp_subtractor *self, const bsp_polygon *polygon,
                              bsp_plane_ref plane, bsp_polygons *outside)
{
    if (!outside)
        return bsp_polygon_clip(self->scratch, self->job->planes, polygon, plane);
    const bsp_polygon *parts[2];
    bsp_polygon_split(self->scratch, self->job->planes, polygon, plane, parts);
    if (parts[BSP_FRONT])
        BSP_PUSH(self->scratch, *outside, parts[BSP_FRONT]);
    return parts[BSP_BACK];
}

const bsp_polygon *bsp_part_within_brush(const bsp_subtractor *self, const bsp_polygon *polygon,
                                         const bsp_box *box, uint32_t brush, bsp_polygons *outside)
{
    uint32_t count = 0;
    const bsp_surface *const sides = sides_of(self, brush, &count);

    /* Most brushes miss, and one side usually shows it before anything is cut. */
    bsp_plane_ref few[BSP_MANY_PLANES];
    bsp_indices crossing = {
        count > BSP_MANY_PLANES ? BSP_NEW(self->scratch, bsp_plane_ref, count) : few, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const bsp_side side = side_of(self->job->planes, polygon, box, sides[i].plane);
        if (side == BSP_SIDE_FRONT)
            return NULL;
        crossing.items[crossing.count] = sides[i].plane;
        crossing.count += side == BSP_SIDE_ACROSS;
    }

    const uint32_t earlier = outside ? outside->count : 0;
    if (crossing.count > BSP_MANY_PLANES)
        polygon = bsp_polygon_clip_by_many(self->scratch, self->job->planes, polygon,
                                           crossing.items, crossing.count, outside);
    else
        for (uint32_t i = 0; polygon && i < crossing.count; i++)
            polygon = cut(self, polygon, crossing.items[i], outside);
    if (!polygon && outside)
        outside->count = earlier;
    return polygon;
}

typedef struct part {
    const bsp_polygon *polygon;
    bsp_range brushes; /* In the lists: those that may reach it. */
} part;

typedef struct subtraction {
    const bsp_subtractor *with;
    BSP_ARRAY(bsp_subtrahend) lists; /* A stack: a part's list follows its parent's. */
    BSP_ARRAY(part) pending;
    bsp_polygons outside;
    bsp_tagged_polygons results;
} subtraction;

static bsp_range list_within(subtraction *self, bsp_range inherited, const bsp_box *box)
{
    self->lists.count = bsp_range_end(inherited);
    BSP_RESERVE(self->with->scratch, self->lists, inherited.count);
    bsp_subtrahend *const items = self->lists.items;
    const bsp_box *const boxes = self->with->brush_boxes;
    const bsp_area_test test = bsp_area_test_of(box);
    const bsp_subtrahend *const end = items + bsp_range_end(inherited);
    bsp_subtrahend *next = items + bsp_range_end(inherited);
    for (const bsp_subtrahend *item = items + inherited.first; item < end; item++) {
        *next = *item;
        next += bsp_may_share_area(&test, &boxes[item->brush]);
    }
    self->lists.count = (uint32_t)(next - items);
    return (bsp_range){bsp_range_end(inherited), (uint32_t)(next - end)};
}

/* The side of the median brush that comes nearest to facing along the axis. */
static bsp_plane_ref median_side(const subtraction *self, bsp_range list, uint32_t axis)
{
    const bsp_subtractor *const with = self->with;
    const bsp_arena_mark mark = bsp_arena_here(with->scratch);
    bsp_keyed *const order = BSP_NEW(with->scratch, bsp_keyed, list.count);
    for (uint32_t i = 0; i < list.count; i++) {
        const uint32_t brush = self->lists.items[list.first + i].brush;
        order[i] = (bsp_keyed){bsp_sort_key((float)with->brush_boxes[brush].max.v[axis]), brush};
    }
    bsp_sort(with->scratch, order, list.count);
    uint32_t count = 0;
    const bsp_surface *const sides = sides_of(with, order[list.count / 2].item, &count);
    bsp_arena_rewind(with->scratch, mark);

    bsp_plane_ref best = sides[0].plane;
    for (uint32_t i = 1; i < count; i++)
        if (bsp_plane_normal(with->job->planes, sides[i].plane).v[axis] >
            bsp_plane_normal(with->job->planes, best).v[axis])
            best = sides[i].plane;
    return best;
}

/* Returns false, and does nothing, unless both halves are left with far fewer brushes. */
static bool halve(subtraction *self, part whole, const bsp_box *box)
{
    const bsp_subtractor *const with = self->with;
    const uint32_t axis = bsp_vec3_major_axis(bsp_vec3_sub(box->max, box->min));
    const bsp_polygon *halves[2];
    if (bsp_polygon_split(with->scratch, with->job->planes, whole.polygon,
                          median_side(self, whole.brushes, axis), halves) != BSP_SIDE_ACROSS)
        return false;
    for (uint32_t side = 0; side < 2; side++) {
        const bsp_box around = bsp_polygon_outer_box(halves[side]);
        if (list_within(self, whole.brushes, &around).count > whole.brushes.count / 4 * 3)
            return false;
    }
    BSP_PUSH(with->scratch, self->pending, (part){halves[BSP_BACK], whole.brushes});
    BSP_PUSH(with->scratch, self->pending, (part){halves[BSP_FRONT], whole.brushes});
    return true;
}

/* How far the point is within the brush, if that is more than `least`. A side in the plane `own`
 * does not count. */
static double depth_within(const bsp_subtractor *self, bsp_vec3 point, bsp_plane_ref own,
                           uint32_t brush, double least)
{
    uint32_t count = 0;
    const bsp_surface *const sides = sides_of(self, brush, &count);
    double depth = HUGE_VAL;
    for (uint32_t i = 0; i < count && depth > least; i++) {
        const double behind = -bsp_plane_height(self->job->planes, sides[i].plane, point);
        depth = bsp_plane_same(sides[i].plane, own) ? depth : BSP_MIN(depth, behind);
    }
    return depth;
}

/* How far all of the inner box is within the outer one; negative if some of it is not. */
static inline double depth_within_box(const bsp_box *inner, const bsp_box *outer)
{
    double depth = HUGE_VAL;
    for (int axis = 0; axis < 3; axis++)
        depth = BSP_MIN(depth, BSP_MIN(inner->min.v[axis] - outer->min.v[axis],
                                       outer->max.v[axis] - inner->max.v[axis]));
    return depth;
}

/* Among brushes that drop their parts, the order does not matter. Brings to the start the one in
 * which the polygon's centre lies deepest, or one that is deep enough to hold all of it. Returns
 * false if the centre lies in none. */
static bool put_deepest_first(const subtraction *self, part at, const bsp_box *box)
{
    bsp_subtrahend *const list = self->lists.items + at.brushes.first;
    const bsp_vec3 centre = bsp_polygon_centre(at.polygon);
    const double enough = bsp_vec3_length(bsp_vec3_sub(box->max, box->min)) / 2;

    /* No brush is deeper than its box. Turned inside out along the normal of an axial polygon, the
     * probe ignores the walls that may be flush with it. */
    bsp_box probe = {centre, centre};
    const bsp_plane *const plane = &self->with->job->planes[bsp_plane_index(at.polygon->plane)];
    if (plane->axial) {
        probe.min.v[plane->axis] = HUGE_VAL;
        probe.max.v[plane->axis] = -HUGE_VAL;
    }
    uint32_t deepest = 0;
    double most = 0;
    for (uint32_t i = 0; i < at.brushes.count && list[i].tag == BSP_NONE && most < enough; i++) {
        if (depth_within_box(&probe, &self->with->brush_boxes[list[i].brush]) <= most)
            continue;
        const double depth =
            depth_within(self->with, centre, at.polygon->plane, list[i].brush, most);
        deepest = depth > most ? i : deepest;
        most = BSP_MAX(most, depth);
    }
    const bsp_subtrahend chosen = list[deepest];
    memmove(list + 1, list, deepest * sizeof *list);
    list[0] = chosen;
    return most > 0;
}

/* So that the parts to come need not each find out that a brush misses. */
static void drop_misses(const subtraction *self, part *at, const bsp_box *box)
{
    bsp_subtrahend *const list = self->lists.items + at->brushes.first;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < at->brushes.count; i++) {
        list[kept] = list[i];
        kept += bsp_side_of_brush(self->with, at->polygon, box, list[i].brush) != BSP_SIDE_FRONT;
    }
    at->brushes.count = kept;
}

static void subtract_next(subtraction *self, part at)
{
    bsp_arena *const scratch = self->with->scratch;
    const bsp_box box = bsp_polygon_outer_box(at.polygon);
    at.brushes = list_within(self, at.brushes, &box);
    if (at.brushes.count >= LEAST_TO_REORDER && !put_deepest_first(self, at, &box)) {
        if (at.brushes.count >= LEAST_TO_HALVE && halve(self, at, &box))
            return;
        drop_misses(self, &at, &box);
    }

    while (at.brushes.count > 0) {
        const bsp_subtrahend next = self->lists.items[at.brushes.first++];
        at.brushes.count--;
        const bsp_polygon *const inner =
            bsp_part_within_brush(self->with, at.polygon, &box, next.brush, &self->outside);
        if (!inner)
            continue;
        if (next.tag != BSP_NONE)
            BSP_PUSH(scratch, self->results, (bsp_tagged_polygon){inner, next.tag});
        while (self->outside.count > 0)
            BSP_PUSH(scratch, self->pending, (part){BSP_POP(self->outside), at.brushes});
        return;
    }
    BSP_PUSH(scratch, self->results, (bsp_tagged_polygon){at.polygon, BSP_NONE});
}

bsp_tagged_polygons bsp_subtract_brushes(const bsp_subtractor *self, const bsp_polygon *polygon,
                                         const bsp_subtrahend *brushes, uint32_t count)
{
    subtraction work = {.with = self};
    BSP_APPEND(self->scratch, work.lists, brushes, count);
    BSP_PUSH(self->scratch, work.pending, (part){polygon, {0, count}});
    while (work.pending.count > 0) {
        const part next = BSP_POP(work.pending);
        if (next.brushes.count > 0)
            subtract_next(&work, next);
        else
            BSP_PUSH(self->scratch, work.results, (bsp_tagged_polygon){next.polygon, BSP_NONE});
    }
    return work.results;
}
