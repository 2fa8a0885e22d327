#include "common/scene/weld.h"

#include "common/base/parallel.h"
#include "common/base/sort.h"
#include "common/scene/anchors.h"
#include "common/scene/shape.h"

/* An editor's arithmetic leaves points this many steps off the grid, where they belong on it. */
#define GRID_NOISE 0x1p-12

typedef struct welder {
    bsp_scene *scene;
    bsp_arena *scratch;
    double tolerance;             /* In steps. */
    bool *rounded;                /* By side. */
    bsp_plane_ref *own_planes;    /* By side: before welding. */
    const bsp_polygon **polygons; /* By side: before welding, if its brush has a rounded side. */
} welder;

static bool snap(bsp_vec3 point, bsp_grid_point *snapped)
{
    bool near = true;
    for (int axis = 0; axis < 3; axis++) {
        snapped->v[axis] = (int32_t)(point.v[axis] + copysign(0.5, point.v[axis]));
        near &= fabs(point.v[axis] - snapped->v[axis]) <= GRID_NOISE;
    }
    return near;
}

/* Returns false if the side's points fix no plane. */
static bool side_equation(const bsp_scene *scene, const bsp_surface *side, bsp_equation *equation,
                          bool *rounded)
{
    bsp_vec3 points[3];
    bsp_grid_point snapped[3];
    *rounded = false;
    for (uint32_t i = 0; i < 3; i++) {
        const bsp_vec3 given = scene->points.items[side->points.first + i];
        points[i] = bsp_scene_point_in_steps(scene, side->object, given);
        *rounded |= !snap(points[i], &snapped[i]);
    }
    if (*rounded) {
        const bsp_vec3 a = bsp_vec3_sub(points[0], points[1]);
        const bsp_vec3 b = bsp_vec3_sub(points[2], points[1]);
        const bsp_vec3 normal = bsp_vec3_cross(a, b);
        const double least_sine = 1e-9;
        if (!(bsp_vec3_length(normal) > least_sine * bsp_vec3_length(a) * bsp_vec3_length(b)))
            return false;
        *equation = bsp_equation_near(normal, points[1]);
    } else {
        *equation = bsp_equation_through(snapped[2], snapped[1], snapped[0]);
    }
    return bsp_equation_fits(equation);
}

/* Returns how many sides were rounded. */
static uint32_t assign_planes(welder *self, const bsp_warnings *warnings)
{
    bsp_scene *const scene = self->scene;
    uint32_t kept = 0;
    uint32_t rounded = 0;
    for (uint32_t brush = 0; brush < scene->brushes.count; brush++) {
        const bsp_range sides = scene->brushes.items[brush].sides;
        const uint32_t first = kept;
        for (uint32_t i = sides.first; i < bsp_range_end(sides); i++) {
            bsp_surface side = scene->surfaces.items[i];
            bsp_equation equation;
            if (!side_equation(scene, &side, &equation, &self->rounded[kept])) {
                bsp_warn(warnings, bsp_scene_place(scene, side.object, side.line),
                         "%s: skipping a face whose three points are in line",
                         bsp_scene_describe_brush(self->scratch, scene, brush));
                continue;
            }
            side.plane = self->own_planes[kept] =
                bsp_plane_add(scene->arena, &scene->planes, equation);
            rounded += self->rounded[kept];
            scene->surfaces.items[kept++] = side;
        }
        scene->brushes.items[brush].sides = (bsp_range){first, kept - first};
    }
    scene->surfaces.count = kept;
    return rounded;
}

static void make_brush_polygons(void *context, uint32_t brush, const bsp_worker *worker)
{
    const welder *const self = context;
    const bsp_range sides = self->scene->brushes.items[brush].sides;
    for (uint32_t i = sides.first; i < bsp_range_end(sides); i++) {
        if (self->rounded[i]) {
            bsp_brush_polygons(worker->keep, self->scene, brush, self->polygons + sides.first);
            return;
        }
    }
}

/* Exact planes come first, then the largest faces, whose planes are the best known. */
static void adopt_planes(welder *self)
{
    bsp_surface *const sides = self->scene->surfaces.items;
    const uint32_t side_count = self->scene->surfaces.count;
    const bsp_plane_table *const planes = &self->scene->planes;
    bsp_anchors *const anchors =
        bsp_anchors_new(self->scratch, planes->list.items, planes->list.count);
    bsp_keyed *const order = BSP_NEW(self->scratch, bsp_keyed, side_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < side_count; i++) {
        if (!self->rounded[i])
            bsp_anchors_add(anchors, sides[i].plane);
        else if (self->polygons[i])
            order[count++] =
                (bsp_keyed){~bsp_sort_key((float)bsp_polygon_area(self->polygons[i])), i};
    }
    bsp_sort(self->scratch, order, count);
    for (uint32_t i = 0; i < count; i++) {
        bsp_surface *const side = &sides[order[i].item];
        side->plane = bsp_anchors_find(anchors, self->polygons[order[i].item], self->tolerance);
        bsp_anchors_add(anchors, side->plane);
    }
}

/* A brush thinner than the tolerance would vanish, and a sharp one can grow a long spike. */
static void undo_harmful_weld(void *context, uint32_t brush, const bsp_worker *worker)
{
    const welder *const self = context;
    const bsp_plane *const planes = self->scene->planes.list.items;
    const bsp_range range = self->scene->brushes.items[brush].sides;
    bsp_surface *const sides = self->scene->surfaces.items + range.first;
    const bsp_plane_ref *const own = self->own_planes + range.first;
    uint32_t moved = 0;
    for (uint32_t i = 0; i < range.count; i++)
        moved += sides[i].plane != own[i];
    if (moved == 0)
        return;

    const bsp_polygon **const welded = BSP_NEW(worker->scratch, const bsp_polygon *, range.count);
    bool sound = bsp_brush_polygons(worker->scratch, self->scene, brush, welded) == BSP_BRUSH_SOUND;
    for (uint32_t i = 0; sound && i < range.count; i++)
        sound = !welded[i] || bsp_polygon_lies_near(welded[i], planes, own[i], self->tolerance);
    for (uint32_t i = 0; !sound && i < range.count; i++)
        sides[i].plane = own[i];
}

/* Most rounded planes were given up for another. */
static void drop_unused_planes(bsp_scene *scene, bsp_arena *scratch)
{
    bsp_plane_table *const table = &scene->planes;
    uint32_t *const new_index = bsp_alloc_nones(scratch, table->list.count);
    for (uint32_t i = 0; i < scene->surfaces.count; i++)
        new_index[bsp_plane_index(scene->surfaces.items[i].plane)] = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < table->list.count; i++) {
        if (i < BSP_GRID_PLANES || new_index[i] != BSP_NONE) {
            table->list.items[kept] = table->list.items[i];
            new_index[i] = kept++;
        }
    }
    table->list.count = kept;
    table->index = (bsp_hash_index){0};
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        bsp_plane_ref *const plane = &scene->surfaces.items[i].plane;
        *plane = 2 * new_index[bsp_plane_index(*plane)] + bsp_plane_is_flipped(*plane);
    }
}

static void warn_of_repeated_planes(const bsp_scene *scene, bsp_arena *scratch,
                                    const bsp_warnings *warnings)
{
    /* By plane reference: the latest side that has it. */
    uint32_t *const users = bsp_alloc_nones(scratch, 2 * (size_t)scene->planes.list.count);
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const bsp_surface *const side = &scene->surfaces.items[i];
        const uint32_t earlier = users[side->plane];
        if (earlier == BSP_NONE || scene->surfaces.items[earlier].brush != side->brush)
            users[side->plane] = i;
        else
            bsp_warn(warnings, bsp_scene_place(scene, side->object, side->line),
                     "%s: skipping a face with a duplicate plane: it repeats the face on line %u",
                     bsp_scene_describe_brush(scratch, scene, side->brush),
                     scene->surfaces.items[earlier].line);
    }
}

void bsp_weld_brushes(bsp_scene *scene, uint32_t workers, const bsp_warnings *warnings)
{
    bsp_arena *const scratch = bsp_arena_child(scene->arena);
    welder self = {
        .scene = scene,
        .scratch = scratch,
        .tolerance = scene->precision.weld / scene->precision.step,
        .rounded = BSP_NEW(scratch, bool, scene->surfaces.count),
        .own_planes = BSP_NEW(scratch, bsp_plane_ref, scene->surfaces.count),
    };
    if (assign_planes(&self, warnings) > 0 && self.tolerance > 0) {
        self.polygons = BSP_NEW_ZEROED(scratch, const bsp_polygon *, scene->surfaces.count);
        bsp_parallel_for(scratch, workers, scene->brushes.count, make_brush_polygons, &self);
        adopt_planes(&self);
        bsp_parallel_for(scratch, workers, scene->brushes.count, undo_harmful_weld, &self);
        drop_unused_planes(scene, scratch);
    }
    if (warnings->receive)
        warn_of_repeated_planes(scene, scratch, warnings);
    bsp_arena_free(scratch);
}
