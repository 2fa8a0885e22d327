#include "verify/bsp/shape.h"

verify_shape verify_shape_over(bsp_arena *arena, verify_polygon polygon, bsp_vec3 normal)
{
    /* Rounding turns a short edge, so each plane moves out to hold the corners around it. */
    const uint32_t corners_tested = BSP_MIN(polygon.count, 64);
    const bsp_vec3 centre = verify_polygon_centre(polygon);
    verify_plane *const planes = BSP_NEW(arena, verify_plane, polygon.count);
    for (uint32_t i = 0; i < polygon.count; i++) {
        const bsp_vec3 from = polygon.points[i];
        const bsp_vec3 edge = bsp_vec3_sub(polygon.points[bsp_ring_next(i, polygon.count)], from);
        bsp_vec3 outward = bsp_vec3_unit(bsp_vec3_cross(edge, normal));
        if (bsp_vec3_dot(outward, bsp_vec3_sub(from, centre)) < 0)
            outward = bsp_vec3_negate(outward);
        planes[i] = (verify_plane){outward, bsp_vec3_dot(outward, from)};
        for (uint32_t j = 0; j < corners_tested; j++) {
            const double along = bsp_vec3_dot(outward, polygon.points[j]);
            planes[i].distance = BSP_MAX(planes[i].distance, along);
        }
    }
    return (verify_shape){planes, polygon.count, verify_polygon_box(polygon)};
}

static bool is_axial(bsp_vec3 direction)
{
    return fabs(direction.v[bsp_vec3_major_axis(direction)]) > 1 - 1e-12;
}

static bool has_all_behind(verify_plane plane, const verify_polygon *sides, uint32_t count,
                           uint32_t first)
{
    for (uint32_t i = 0; i < count; i++)
        if (verify_polygon_side(sides[(first + i) % count], plane) & BSP_SIDE_FRONT)
            return false;
    return true;
}

typedef BSP_ARRAY(verify_plane) plane_list;

/* A face of the sum that is neither the solid's nor the box's holds an edge of each. The side
 * across the edge runs along it the other way, and so tries the opposite normal. */
static void add_edge_bevels(bsp_arena *arena, const verify_polygon *sides, uint32_t count,
                            uint32_t side, bsp_vec3 side_normal, plane_list *list)
{
    const verify_polygon polygon = sides[side];
    for (uint32_t i = 0; i < 3 * polygon.count; i++) {
        const bsp_vec3 from = polygon.points[i / 3];
        const bsp_vec3 edge =
            bsp_vec3_sub(polygon.points[bsp_ring_next(i / 3, polygon.count)], from);
        bsp_vec3 axis = {0};
        axis.v[i % 3] = 1;
        const bsp_vec3 across = bsp_vec3_cross(edge, axis);
        if (bsp_vec3_dot(across, across) < 1e-12)
            continue;
        const bsp_vec3 normal = bsp_vec3_unit(across);
        const verify_plane bevel = {normal, bsp_vec3_dot(normal, from)};
        if (!is_axial(normal) && bsp_vec3_dot(normal, side_normal) < 1 - 1e-12 &&
            has_all_behind(bevel, sides, count, side))
            BSP_PUSH(arena, *list, bevel);
    }
}

verify_shape verify_shape_of_sides(bsp_arena *arena, const verify_polygon *sides,
                                   const verify_plane *planes, uint32_t count)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < sides[i].count; j++)
            bsp_box_add(&box, sides[i].points[j]);

    plane_list list = {0};
    BSP_RESERVE(arena, list, 6);
    for (int axis = 0; axis < 3; axis++) {
        bsp_vec3 normal = {0};
        normal.v[axis] = 1;
        BSP_PUSH(arena, list, (verify_plane){normal, box.max.v[axis]});
        BSP_PUSH(arena, list, (verify_plane){bsp_vec3_negate(normal), -box.min.v[axis]});
    }
    for (uint32_t i = 0; i < count; i++)
        if (!is_axial(planes[i].normal))
            BSP_PUSH(arena, list, planes[i]);
    for (uint32_t i = 0; i < count; i++)
        add_edge_bevels(arena, sides, count, i, planes[i].normal, &list);
    return (verify_shape){list.items, list.count, box};
}

verify_shape verify_shape_within(bsp_arena *arena, const verify_shape *shape, verify_plane limit)
{
    verify_plane *const planes = BSP_NEW(arena, verify_plane, (size_t)shape->count + 1);
    planes[0] = limit;
    for (uint32_t i = 0; i < shape->count; i++)
        planes[i + 1] = shape->planes[i];
    return (verify_shape){planes, shape->count + 1, shape->box};
}

verify_shape verify_shape_expanded(bsp_arena *arena, const verify_shape *solid, const bsp_box *box)
{
    verify_plane *const planes = bsp_alloc_copy(arena, solid->planes, solid->count, sizeof *planes);
    for (verify_plane *plane = planes; plane < planes + solid->count; plane++)
        for (int axis = 0; axis < 3; axis++)
            plane->distance -= plane->normal.v[axis] *
                               (plane->normal.v[axis] > 0 ? box->min.v[axis] : box->max.v[axis]);
    return (verify_shape){
        planes,
        solid->count,
        {bsp_vec3_sub(solid->box.min, box->max), bsp_vec3_sub(solid->box.max, box->min)}};
}

static verify_plane plane_of(const verify_shape *shape, uint32_t index, double margin)
{
    return (verify_plane){shape->planes[index].normal, shape->planes[index].distance + margin};
}

bool verify_shape_holds(const verify_shape *shape, bsp_vec3 point, double margin)
{
    for (uint32_t i = 0; i < shape->count; i++)
        if (verify_height(shape->planes[i], point) > margin)
            return false;
    return true;
}

/* Behind if the shape holds all of the polygon, and in front if one plane shuts it all out. */
static bsp_side side_of_shape(verify_polygon polygon, const verify_shape *shape, double margin)
{
    unsigned sides = BSP_SIDE_BACK;
    for (uint32_t i = 0; i < shape->count; i++) {
        const bsp_side side = verify_polygon_side(polygon, plane_of(shape, i, margin));
        if (side == BSP_SIDE_FRONT)
            return side;
        sides |= side;
    }
    return (bsp_side)sides;
}

typedef BSP_ARRAY(verify_polygon) polygon_list;

/* Returns the part inside. Unless `outside` is NULL, what is cut off is added to it. */
static verify_polygon cut(bsp_arena *arena, verify_polygon polygon, const verify_shape *shape,
                          double margin, polygon_list *outside)
{
    for (uint32_t i = 0; i < shape->count && polygon.count > 0; i++) {
        verify_polygon parts[2];
        if (verify_polygon_split(arena, polygon, plane_of(shape, i, margin), parts) == BSP_SIDE_ON)
            continue;
        if (outside && parts[BSP_FRONT].count > 0)
            BSP_PUSH(arena, *outside, parts[BSP_FRONT]);
        polygon = parts[BSP_BACK];
    }
    return polygon;
}

verify_polygon verify_part_inside(bsp_arena *arena, verify_polygon polygon,
                                  const verify_shape *shape, double margin)
{
    return side_of_shape(polygon, shape, margin) == BSP_SIDE_FRONT
               ? (verify_polygon){0}
               : cut(arena, polygon, shape, margin, NULL);
}

/* A part of the polygon, and the shapes that may yet cover it. */
typedef struct pending_part {
    verify_polygon polygon;
    const uint32_t *candidates; /* NULL for all. */
    uint32_t count;
} pending_part;

/* Lists the candidates that cut the part. Returns false if one of them holds all of it. */
static bool find_cutters(bsp_arena *arena, const pending_part *part, const verify_shapes *shapes,
                         double margin, bsp_indices *cutters)
{
    const bsp_box box =
        bsp_box_grown(verify_polygon_box(part->polygon), margin + VERIFY_NOTICEABLE);
    for (uint32_t i = 0; i < part->count; i++) {
        const uint32_t index = part->candidates ? part->candidates[i] : i;
        if (!bsp_box_overlaps(&box, &shapes->items[index].box))
            continue;
        const bsp_side side = side_of_shape(part->polygon, &shapes->items[index], margin);
        if (side == BSP_SIDE_BACK)
            return false;
        if (side == BSP_SIDE_ACROSS)
            BSP_PUSH(arena, *cutters, index);
    }
    return true;
}

verify_polygon verify_part_outside(bsp_arena *arena, verify_polygon polygon,
                                   const verify_shapes *shapes, double margin)
{
    const double least_thickness = margin > VERIFY_TOLERANCE ? margin : margin / 4;
    BSP_ARRAY(pending_part) pending = {0};
    for (pending_part part = {polygon, NULL, shapes->count};; part = BSP_POP(pending)) {
        bsp_indices cutters = {0};
        polygon_list outside = {0};
        if (find_cutters(arena, &part, shapes, margin, &cutters) &&
            verify_polygon_thickness(part.polygon) > least_thickness) {
            if (cutters.count == 0)
                return part.polygon;
            /* Neighbours in the list are neighbours in space, so the middle one divides well. */
            const uint32_t chosen = cutters.items[cutters.count / 2];
            cutters.items[cutters.count / 2] = BSP_LAST(cutters);
            cutters.count--;
            if (cut(arena, part.polygon, &shapes->items[chosen], margin, &outside).count == 0) {
                outside.count = 0;
                BSP_PUSH(arena, outside, part.polygon);
            }
        }
        for (uint32_t i = 0; i < outside.count; i++)
            BSP_PUSH(arena, pending,
                     (pending_part){outside.items[i], cutters.items, cutters.count});
        if (pending.count == 0)
            return (verify_polygon){0};
    }
}

static verify_excess excess_of(verify_polygon slight, verify_polygon noticeable)
{
    return (verify_excess){true, noticeable.count > 0,
                           verify_polygon_centre(noticeable.count > 0 ? noticeable : slight)};
}

verify_excess verify_excess_inside(bsp_arena *arena, verify_polygon polygon,
                                   const verify_shape *shape)
{
    const verify_polygon part = verify_part_inside(arena, polygon, shape, -VERIFY_TOLERANCE);
    if (part.count == 0)
        return (verify_excess){0};
    const verify_polygon deep = verify_part_inside(arena, part, shape, -VERIFY_NOTICEABLE);
    return excess_of(
        part, verify_polygon_thickness(deep) > VERIFY_NOTICEABLE ? deep : (verify_polygon){0});
}

verify_excess verify_excess_outside(bsp_arena *arena, verify_polygon polygon,
                                    const verify_shapes *shapes)
{
    const verify_polygon part = verify_part_outside(arena, polygon, shapes, VERIFY_TOLERANCE);
    return part.count == 0
               ? (verify_excess){0}
               : excess_of(part, verify_part_outside(arena, polygon, shapes, VERIFY_NOTICEABLE));
}
