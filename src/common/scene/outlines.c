#include "common/scene/outlines.h"

#include "common/scene/shells.h"
#include "common/scene/triangulate.h"

/* An outline, or a part of it. */
typedef struct ring {
    const bsp_outline *outline;
    bsp_outline_corner *given;
    bsp_grid_point *at;
    uint32_t count;
} ring;

bool bsp_points_in_line(bsp_grid_point a, bsp_grid_point b, bsp_grid_point c)
{
    const bsp_equation equation = bsp_equation_through(a, b, c);
    return (equation.normal[0] | equation.normal[1] | equation.normal[2]) == 0;
}

/* Repeated corners and the tips of spikes are in line with their neighbours too. */
static void drop_corners_in_line(ring *self)
{
    bsp_grid_point *const at = self->at;
    uint32_t end = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        while (end >= 2 && bsp_points_in_line(at[end - 2], at[end - 1], at[i]))
            end--;
        at[end] = at[i];
        self->given[end++] = self->given[i];
    }
    uint32_t first = 0;
    while (end - first >= 3) {
        if (bsp_points_in_line(at[end - 2], at[end - 1], at[first]))
            end--;
        else if (bsp_points_in_line(at[end - 1], at[first], at[first + 1]))
            first++;
        else
            break;
    }
    *self = (ring){self->outline, self->given + first, at + first, end - first};
}

/* Fits a mapping to three corners that lie well apart. If they fix none, it is all zeros. */
static bsp_mapping mapping_of(const ring *self)
{
    const bsp_outline_corner *const given = self->given;
    bsp_outline_corner widest[3] = {given[0], given[self->count / 2], given[0]};
    const bsp_vec3 base = bsp_vec3_sub(widest[1].at, widest[0].at);
    double largest = 0;
    for (uint32_t i = 1; i < self->count; i++) {
        const bsp_vec3 area = bsp_vec3_cross(base, bsp_vec3_sub(given[i].at, given[0].at));
        if (bsp_vec3_dot(area, area) > largest) {
            largest = bsp_vec3_dot(area, area);
            widest[2] = given[i];
        }
    }
    const bsp_mapping mapping = bsp_mapping_through(widest);
    return bsp_mapping_is_finite(&mapping) ? mapping : (bsp_mapping){0};
}

static bool follows_mapping(const ring *self, const bsp_mapping *mapping)
{
    for (uint32_t i = 0; i < self->count; i++) {
        const bsp_outline_corner *const corner = &self->given[i];
        for (int row = 0; row < 2; row++) {
            const double mapped = bsp_mapping_at(mapping, row, corner->at);
            if (fabs(mapped - (row == 0 ? corner->s : corner->t)) > BSP_TEXTURE_TOLERANCE)
                return false;
        }
    }
    return true;
}

static bool is_flat(const ring *self)
{
    const bsp_equation plane = bsp_equation_through(self->at[0], self->at[1], self->at[2]);
    for (uint32_t i = 3; i < self->count; i++) {
        bsp_int128 along = 0;
        for (int axis = 0; axis < 3; axis++)
            along += (bsp_int128)plane.normal[axis] * self->at[i].v[axis];
        if (along != plane.distance)
            return false;
    }
    return true;
}

static void add_polygon(bsp_scene *scene, const ring *self, const bsp_mapping *mapping)
{
    const bsp_grid_point *const at = self->at;
    const bsp_plane_ref plane =
        bsp_plane_add(scene->arena, &scene->planes, bsp_equation_through(at[0], at[1], at[2]));
    BSP_PUSH(scene->arena, scene->surfaces,
             (bsp_surface){.plane = plane,
                           .material = self->outline->material,
                           .mapping = bsp_scene_mapping(scene, mapping),
                           .flags = self->outline->flags,
                           .brush = BSP_NONE,
                           .object = self->outline->object,
                           .line = self->outline->line,
                           .points = {scene->points.count, self->count},
                           .first_edge = scene->edges.count});
    const uint8_t axis = scene->planes.list.items[bsp_plane_index(plane)].axis;
    for (uint32_t i = 0; i < self->count; i++) {
        bsp_grid_point in_front = at[i];
        in_front.v[axis] += bsp_plane_is_flipped(plane) ? -1 : 1;
        const bsp_equation edge =
            bsp_equation_through(at[i], at[bsp_ring_next(i, self->count)], in_front);
        BSP_PUSH(scene->arena, scene->edges, bsp_plane_add(scene->arena, &scene->planes, edge));
        BSP_PUSH(scene->arena, scene->points, self->given[i].at);
    }
}

/* Returns false if the ring crosses itself. */
static bool add_triangles(bsp_scene *scene, bsp_arena *scratch, const ring *whole)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const bsp_triangulation cut = bsp_triangulate(scratch, whole->at, whole->count);
    for (uint32_t i = 0; i < cut.count; i++) {
        bsp_outline_corner given[3];
        bsp_grid_point at[3];
        for (int j = 0; j < 3; j++) {
            given[j] = whole->given[cut.triangles[i][j]];
            at[j] = whole->at[cut.triangles[i][j]];
        }
        if (bsp_points_in_line(at[0], at[1], at[2]))
            continue;
        const ring triangle = {whole->outline, given, at, 3};
        const bsp_mapping mapping = mapping_of(&triangle);
        add_polygon(scene, &triangle, &mapping);
    }
    bsp_arena_rewind(scratch, mark);
    return !cut.crossed;
}

/* How a message about the outline starts. */
static const char *describe(bsp_arena *arena, const bsp_scene *scene, const bsp_outline *outline)
{
    const bsp_object *const object = &scene->objects.items[outline->object];
    if (object->entity != BSP_NONE)
        return bsp_alloc_printf(arena, "entity %u: ", object->entity);
    if (object->name == BSP_EMPTY_STRING)
        return "";
    return bsp_alloc_printf(arena, "object %.64s: ", bsp_scene_string(scene, object->name));
}

static void add_outline(bsp_scene *scene, bsp_arena *scratch, ring *self,
                        const bsp_warnings *warnings)
{
    const bsp_outline *const outline = self->outline;
    drop_corners_in_line(self);
    if (self->count < 3) {
        bsp_warn(warnings, bsp_scene_place(scene, outline->object, outline->line),
                 "%sskipping a face that has no area", describe(scratch, scene, outline));
        return;
    }
    const bsp_mapping mapping = mapping_of(self);
    if (self->count == 3 || (is_flat(self) && bsp_ring_is_convex(self->at, self->count) &&
                             follows_mapping(self, &mapping)))
        add_polygon(scene, self, &mapping);
    else if (!add_triangles(scene, scratch, self))
        bsp_warn(warnings, bsp_scene_place(scene, outline->object, outline->line),
                 "%sa face crosses itself, so its triangles overlap",
                 describe(scratch, scene, outline));
}

static bsp_grid_point *snap_corners(bsp_arena *arena, const bsp_scene *scene)
{
    bsp_grid_point *const snapped = BSP_NEW(arena, bsp_grid_point, scene->outline_corners.count);
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        const bsp_outline *const outline = &scene->outlines.items[i];
        for (uint32_t j = outline->corners.first; j < bsp_range_end(outline->corners); j++) {
            const bsp_vec3 steps = bsp_scene_point_in_steps(scene, outline->object,
                                                            scene->outline_corners.items[j].at);
            for (int axis = 0; axis < 3; axis++)
                snapped[j].v[axis] = (int32_t)lround(steps.v[axis]);
        }
    }
    return snapped;
}

void bsp_outlines_to_polygons(bsp_scene *scene, const bsp_warnings *warnings)
{
    if (scene->outlines.count == 0)
        return;
    bsp_arena *const scratch = bsp_arena_child(scene->arena);
    bsp_grid_point *const snapped = snap_corners(scratch, scene);
    bsp_mark_shells(scene, snapped, warnings);
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        const bsp_outline *const outline = &scene->outlines.items[i];
        ring whole = {outline, scene->outline_corners.items + outline->corners.first,
                      snapped + outline->corners.first, outline->corners.count};
        add_outline(scene, scratch, &whole, warnings);
    }
    scene->outlines.count = scene->outline_corners.count = 0;
    bsp_arena_free(scratch);
}
