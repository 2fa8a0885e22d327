#include "targets/quake/expand.h"

#include <string.h>

#include "common/base/sort.h"
#include "common/scene/shape.h"
#include "targets/quake/mesh_bevels.h"

enum { NORMAL_BITS = 56 }; /* Of BSP_NORMAL_LIMIT. */

typedef struct brush_builder {
    bsp_arena *arena;
    bsp_arena *scratch;
    const bsp_scene *scene;
    const bsp_plane *planes;
    const bool *has_face;  /* By surface: some of it is a face of the level. */
    int shift;             /* A grid step of the hull is 2^shift of the level's. */
    const bool *shows_all; /* By model: any side may show in a hull, even one that has no face. */
    bsp_hull_brushes *out;

    bsp_mesh_corners mesh;

    /* Of the current brush. */
    const bsp_polygon *const *polygons; /* Some may be NULL. */
    uint32_t polygon_count;
    bool exact; /* No plane has been rounded. */
} brush_builder;

static void add_side(brush_builder *self, bsp_equation equation, bool hidden)
{
    BSP_PUSH(self->arena, self->out->sides, (bsp_hull_brush_side){equation, hidden, false});
}

/* In the level's steps. */
static const bsp_corner *farthest_corner(const brush_builder *self, bsp_vec3 direction)
{
    const bsp_corner *farthest = NULL;
    double most = -HUGE_VAL;
    for (uint32_t i = 0; i < self->polygon_count; i++) {
        for (uint32_t j = 0; self->polygons[i] && j < self->polygons[i]->count; j++) {
            const bsp_corner *const corner = &self->polygons[i]->corners[j];
            const double along = bsp_vec3_dot(direction, corner->at);
            if (!farthest || along > most) {
                most = along;
                farthest = corner;
            }
        }
    }
    return farthest;
}

/* For a plane whose coefficients would be too large. It touches the brush, within a step. */
static void add_rounded_side(brush_builder *self, bsp_vec3 normal)
{
    const bsp_vec3 touch =
        bsp_vec3_scale(farthest_corner(self, normal)->at, ldexp(1, -self->shift));
    add_side(self, bsp_equation_near(normal, touch), false);
    self->exact = false;
}

static bsp_equation equation_of(const brush_builder *self, bsp_plane_ref ref)
{
    const bsp_plane *const plane = &self->planes[bsp_plane_index(ref)];
    const int64_t sign = bsp_plane_is_flipped(ref) ? -1 : 1;
    const int64_t factor = sign * (INT64_C(1) << self->shift);
    return (bsp_equation){
        {factor * plane->normal[0], factor * plane->normal[1], factor * plane->normal[2]},
        sign * plane->distance};
}

static int bits_of(const brush_builder *self, bsp_plane_ref ref)
{
    return self->planes[bsp_plane_index(ref)].bits + self->shift;
}

static void add_own_side(brush_builder *self, bsp_plane_ref plane, bool hidden)
{
    if (bits_of(self, plane) <= NORMAL_BITS)
        add_side(self, equation_of(self, plane), hidden);
    else
        add_rounded_side(self, bsp_plane_normal(self->planes, plane));
}

static bool has_axial_side(const brush_builder *self, uint32_t axis, bool flipped)
{
    for (uint32_t i = 0; i < self->polygon_count; i++) {
        const bsp_polygon *const side = self->polygons[i];
        if (side && bsp_plane_is_flipped(side->plane) == flipped) {
            const bsp_plane *const plane = &self->planes[bsp_plane_index(side->plane)];
            if (plane->axial && plane->axis == axis)
                return true;
        }
    }
    return false;
}

/* Rounded outward to the grid. */
static void add_axial_bevel(brush_builder *self, uint32_t axis, int sign)
{
    bsp_vec3 direction = bsp_vec3_of(0, 0, 0);
    direction.v[axis] = sign;
    const bsp_corner *const corner = farthest_corner(self, direction);
    const double along = ldexp(sign * corner->at.v[axis], -self->shift);
    const double line = ceil(along - BSP_ROUNDING);
    self->exact &= self->shift == 0 && line - along < BSP_ROUNDING &&
                   bsp_corner_surely_on(corner, &self->planes[0]);

    bsp_equation equation = {{0, 0, 0}, (int64_t)line};
    equation.normal[axis] = sign;
    add_side(self, equation, false);
}

/* Where two planes lean opposite ways along an axis, one blend of them is parallel to it. That is
 * the bevel between their common edge and the box's edges along the axis. */
static void add_edge_bevel(brush_builder *self, bsp_plane_ref first, bsp_plane_ref second,
                           uint32_t axis)
{
    const bsp_vec3 a = bsp_plane_normal(self->planes, first);
    const bsp_vec3 b = bsp_plane_normal(self->planes, second);
    const uint32_t u = (axis + 1) % 3;
    const uint32_t v = (axis + 2) % 3;
    const bool is_axial = (a.v[u] == 0 && b.v[u] == 0) || (a.v[v] == 0 && b.v[v] == 0);
    if (a.v[axis] * b.v[axis] >= 0 || is_axial)
        return;

    if (bits_of(self, first) + bits_of(self, second) >= NORMAL_BITS) {
        bsp_vec3 normal =
            bsp_vec3_add(bsp_vec3_scale(a, fabs(b.v[axis])), bsp_vec3_scale(b, fabs(a.v[axis])));
        normal.v[axis] = 0;
        if (bsp_vec3_length(normal) > 0)
            add_rounded_side(self, normal);
        return;
    }
    const bsp_equation p = equation_of(self, first);
    const bsp_equation q = equation_of(self, second);
    const int64_t of_p = (int64_t)bsp_int128_magnitude(q.normal[axis]);
    const int64_t of_q = (int64_t)bsp_int128_magnitude(p.normal[axis]);
    bsp_equation blend = {.distance = of_p * p.distance + of_q * q.distance};
    for (int i = 0; i < 3; i++)
        blend.normal[i] = of_p * p.normal[i] + of_q * q.normal[i];
    add_side(self, blend, false);
}

static bool has_polygon_in(const brush_builder *self, bsp_plane_ref plane)
{
    for (uint32_t i = 0; i < self->polygon_count; i++)
        if (self->polygons[i] && self->polygons[i]->plane == plane)
            return true;
    return false;
}

static void add_bevels(brush_builder *self)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        for (int sign = -1; sign <= 1; sign += 2)
            if (!has_axial_side(self, axis, sign < 0))
                add_axial_bevel(self, axis, sign);
    for (uint32_t i = 0; i < self->polygon_count; i++) {
        const bsp_polygon *const polygon = self->polygons[i];
        for (uint32_t j = 0; polygon && j < polygon->count; j++) {
            const bsp_plane_ref edge = polygon->corners[j].edge;
            const bool is_a_side = has_polygon_in(self, edge);
            if (!is_a_side)
                add_own_side(self, edge, false);
            for (uint32_t axis = 0; axis < 3 && (!is_a_side || polygon->plane < edge); axis++)
                add_edge_bevel(self, polygon->plane, edge, axis);
        }
    }
}

static bool has_exact_bevels(const brush_builder *self, const bsp_polygon *polygon)
{
    return self->shift == 0 && bsp_polygon_is_on_grid(polygon);
}

/* The polygons are those of consecutive surfaces, or the two sides of one. `has_face` says which
 * have a face in the level; NULL means that any may. */
static void add_hull_brush(brush_builder *self, const bsp_polygon *const *polygons, uint32_t count,
                           const bool *has_face, const bsp_surface *surfaces)
{
    bsp_hull_brushes *const out = self->out;
    bsp_hull_brush made = {.sides.first = out->sides.count,
                           .model = self->scene->objects.items[surfaces->object].model,
                           .type = BSP_BRUSH_TYPE_SOLID,
                           .box = bsp_box_empty()};
    const bool is_brush = surfaces->brush != BSP_NONE;
    if (is_brush) {
        made.type = self->scene->brushes.items[surfaces->brush].type;
        made.omitted_hulls = self->scene->brushes.items[surfaces->brush].omitted_hulls;
    }
    self->polygons = polygons;
    self->polygon_count = count;
    self->exact = true;
    for (uint32_t i = 0; i < count; i++) {
        if (!polygons[i])
            continue;
        add_own_side(self, polygons[i]->plane, has_face && !has_face[i]);
        BSP_LAST(out->sides).is_fixed = is_brush && (surfaces[i].flags & BSP_SURFACE_NO_EXPAND);
        for (uint32_t j = 0; j < polygons[i]->count; j++)
            bsp_box_add(&made.box, bsp_scene_to_units(self->scene, polygons[i]->corners[j].at));
    }
    if (!is_brush && has_exact_bevels(self, polygons[0]))
        bsp_add_mesh_bevels(self->arena, &self->mesh, polygons[0], made.model, out);
    else
        add_bevels(self);
    /* A rounded bevel could expose the edge of a hidden side. */
    for (uint32_t i = made.sides.first; !self->exact && i < out->sides.count; i++)
        out->sides.items[i].hidden = false;
    made.sides.count = out->sides.count - made.sides.first;
    bsp_box_add_box(&out->model_boxes[made.model], &made.box);
    BSP_PUSH(self->arena, out->list, made);
}

/* A brush with no face in the level lies within solid, so it cannot add to the hull. */
static void add_brush(brush_builder *self, uint32_t number)
{
    const bsp_scene *const scene = self->scene;
    const bsp_brush *const brush = &scene->brushes.items[number];
    const bool shows_all = brush->type == BSP_BRUSH_TYPE_CLIP ||
                           self->shows_all[scene->objects.items[brush->object].model];
    const bool *const has_face = shows_all ? NULL : self->has_face + brush->sides.first;
    bool is_needed = !has_face;
    for (uint32_t i = 0; !is_needed && i < brush->sides.count; i++)
        is_needed = has_face[i];
    const bsp_arena_mark mark = bsp_arena_here(self->scratch);
    const bsp_polygon **const sides =
        BSP_NEW(self->scratch, const bsp_polygon *, brush->sides.count);
    if (is_needed && bsp_brush_polygons(self->scratch, scene, number, sides) == BSP_BRUSH_SOUND)
        add_hull_brush(self, sides, brush->sides.count, has_face,
                       &scene->surfaces.items[brush->sides.first]);
    bsp_arena_rewind(self->scratch, mark);
}

static void add_polygons(brush_builder *self)
{
    const bsp_scene *const scene = self->scene;
    const bsp_polygon **const fronts =
        BSP_NEW_ZEROED(self->scratch, const bsp_polygon *, scene->surfaces.count);
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[i];
        if (surface->brush == BSP_NONE && self->has_face[i] &&
            (surface->flags & (BSP_SURFACE_COLLIDES | BSP_SURFACE_CLOSED)))
            fronts[i] = bsp_surface_polygon(self->scratch, scene, i);
        if (fronts[i] && has_exact_bevels(self, fronts[i]))
            bsp_mesh_corners_add(self->scratch, &self->mesh, fronts[i],
                                 scene->objects.items[surface->object].model);
    }
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        if (!fronts[i])
            continue;
        const bsp_polygon *const sides[] = {fronts[i], bsp_polygon_flip(self->scratch, fronts[i])};
        add_hull_brush(self, sides, 2, NULL, &scene->surfaces.items[i]);
    }
}

static bool is_solid_for_a_point(const bsp_brush *brush)
{
    return !bsp_contents_is_open(bsp_brush_type_contents(brush->type));
}

/* A side without a face is normally inside its neighbours in every hull. That fails where a
 * neighbour is left out of a hull, or has a side that is not expanded. */
static const bool *find_models_that_show_all(bsp_arena *arena, const bsp_scene *scene)
{
    bool *const shows_all = BSP_NEW_ZEROED(arena, bool, scene->model_count);
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const bsp_surface *const side = &scene->surfaces.items[i];
        if (side->brush == BSP_NONE)
            continue;
        const bsp_brush *const brush = &scene->brushes.items[side->brush];
        if (is_solid_for_a_point(brush) &&
            (brush->omitted_hulls || side->flags & BSP_SURFACE_NO_EXPAND))
            shows_all[scene->objects.items[side->object].model] = true;
    }
    return shows_all;
}

const bool *bsp_models_that_omit_solid(bsp_arena *arena, const bsp_scene *scene, int hull)
{
    bool *const omits = BSP_NEW_ZEROED(arena, bool, scene->model_count);
    for (uint32_t i = 0; i < scene->brushes.count; i++) {
        const bsp_brush *const brush = &scene->brushes.items[i];
        if (brush->omitted_hulls >> hull & 1 && is_solid_for_a_point(brush))
            omits[scene->objects.items[brush->object].model] = true;
    }
    return omits;
}

static const bool *find_surfaces_with_faces(bsp_arena *arena, const bsp_level *level)
{
    bool *const has_face = BSP_NEW_ZEROED(arena, bool, level->scene.surfaces.count);
    for (uint32_t i = 0; i < level->fragments.count; i++)
        if (level->fragments.items[i].surface != BSP_NONE)
            has_face[level->fragments.items[i].surface] = true;
    return has_face;
}

static int shift_to_fit(const bsp_level *level, double reach)
{
    double farthest = 0;
    for (uint32_t i = 0; i < level->models.count; i++)
        for (int wall = 0; wall < 6; wall++)
            farthest = fmax(
                farthest, bsp_plane_offset(bsp_level_planes(level),
                                           level->models.items[i].frame.walls[wall / 2][wall % 2]));
    int bits = 0;
    frexp(farthest + reach / level->scene.precision.step, &bits);
    return BSP_MAX(bits - BSP_GRID_BITS, 0);
}

/* Where sides are flush in a hull the later brush wins. It must be the one that won in the level,
 * since the other's side may be hidden. */
static const bsp_keyed *weakest_first(bsp_arena *scratch, const bsp_scene *scene)
{
    const bsp_brush *const brushes = scene->brushes.items;
    const uint32_t count = scene->brushes.count;
    bsp_keyed *const order = BSP_NEW(scratch, bsp_keyed, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (bsp_keyed){(uint32_t)((int64_t)brushes[i].chop_order - INT32_MIN), i};
    bsp_sort(scratch, order, count);
    for (uint32_t i = 0; i < count; i++)
        order[i].key = scene->precedence.rows[brushes[order[i].item].type].face_rank;
    bsp_sort(scratch, order, count);
    return order;
}

static bool stops_a_box(const bsp_brush *brush)
{
    return brush->type == BSP_BRUSH_TYPE_CLIP || is_solid_for_a_point(brush);
}

static brush_builder start_with_polygons(bsp_arena *arena, const bsp_level *level, int shift,
                                         bsp_hull_brushes *out)
{
    const bsp_scene *const scene = &level->scene;
    *out = (bsp_hull_brushes){.step = ldexp(scene->precision.step, shift),
                              .model_count = scene->model_count,
                              .model_boxes = BSP_NEW(arena, bsp_box, scene->model_count)};
    for (uint32_t i = 0; i < scene->model_count; i++)
        out->model_boxes[i] = bsp_box_empty();

    bsp_arena *const scratch = bsp_arena_child(arena);
    brush_builder self = {
        arena, scratch,   scene, bsp_level_planes(level), find_surfaces_with_faces(scratch, level),
        shift, .out = out};
    if (scene->edges.count > 0)
        add_polygons(&self);
    return self;
}

bsp_hull_brushes bsp_hull_brushes_of(bsp_arena *arena, const bsp_level *level, double reach)
{
    const bsp_scene *const scene = &level->scene;
    bsp_hull_brushes out;
    brush_builder self = start_with_polygons(arena, level, shift_to_fit(level, reach), &out);
    self.shows_all = find_models_that_show_all(self.scratch, scene);
    const bsp_keyed *const order = weakest_first(self.scratch, scene);
    for (uint32_t i = 0; i < scene->brushes.count; i++)
        if (stops_a_box(&scene->brushes.items[order[i].item]))
            add_brush(&self, order[i].item);
    bsp_arena_free(self.scratch);
    return out;
}

bsp_hull_brushes bsp_all_bevelled_brushes(bsp_arena *arena, const bsp_level *level)
{
    enum { QUAKE_HULLS = 1 << 1 | 1 << 2 };
    const bsp_scene *const scene = &level->scene;
    bsp_hull_brushes out;
    brush_builder self = start_with_polygons(arena, level, 0, &out);
    bool *const shows_all = BSP_NEW(self.scratch, bool, scene->model_count);
    self.shows_all = memset(shows_all, true, scene->model_count);
    for (uint32_t i = 0; i < scene->brushes.count; i++) {
        const bsp_brush *const brush = &scene->brushes.items[i];
        if (bsp_brush_type_is_liquid(brush->type) ||
            (stops_a_box(brush) && (~brush->omitted_hulls & QUAKE_HULLS)))
            add_brush(&self, i);
    }
    bsp_arena_free(self.scratch);
    return out;
}

/* Moves a plane out to where the box's origin is when the box touches it. */
static bsp_equation pushed_out(bsp_equation equation, const bsp_box *box, double step)
{
    for (int axis = 0; axis < 3; axis++) {
        const int64_t component = equation.normal[axis];
        const double trailing =
            component > 0 ? floor(box->min.v[axis] / step) : ceil(box->max.v[axis] / step);
        equation.distance -= (bsp_int128)component * (int64_t)trailing;
    }
    return equation;
}

bsp_scene bsp_hull_brushes_expanded(bsp_arena *arena, const bsp_hull_brushes *brushes, int hull,
                                    const bsp_box *box)
{
    bsp_scene expanded;
    bsp_scene_init(&expanded, arena, BSP_UP_Z);
    expanded.precision.step = brushes->step;
    expanded.model_count = brushes->model_count;
    for (uint32_t model = 0; model < expanded.model_count; model++)
        bsp_scene_add_object(&expanded, model);

    BSP_RESERVE(arena, expanded.surfaces, brushes->sides.count);
    for (uint32_t i = 0; i < brushes->list.count; i++) {
        const bsp_hull_brush *const brush = &brushes->list.items[i];
        if (brush->omitted_hulls >> hull & 1)
            continue;
        const uint32_t first = expanded.surfaces.count;
        for (uint32_t j = brush->sides.first; j < bsp_range_end(brush->sides); j++) {
            const bsp_hull_brush_side *const side = &brushes->sides.items[j];
            const bsp_equation equation =
                side->is_fixed ? side->equation : pushed_out(side->equation, box, brushes->step);
            if (bsp_equation_fits(&equation))
                BSP_PUSH(arena, expanded.surfaces,
                         (bsp_surface){.plane = bsp_plane_add(arena, &expanded.planes, equation),
                                       .flags = side->hidden ? 0 : BSP_SURFACE_COLLIDES,
                                       .brush = expanded.brushes.count,
                                       .object = brush->model});
        }
        BSP_PUSH(arena, expanded.brushes,
                 (bsp_brush){.sides = {first, expanded.surfaces.count - first},
                             .object = brush->model,
                             .type = BSP_BRUSH_TYPE_DETAIL});
    }
    return expanded;
}
