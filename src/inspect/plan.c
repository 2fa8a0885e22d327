#include "inspect/plan.h"

#include "common/base/sort.h"
#include "common/level/walk.h"
#include "inspect/describe.h"

/* Around the level, as a share of its size. */
#define MARGIN 0.03

enum { LAYERS = 64 }; /* The heights that are tried when none is given. */

typedef struct cutter {
    bsp_arena *arena;
    const bsp_level *level;
    const bsp_model *world;
    uint32_t up;
    double height;         /* Of the cut itself. */
    bsp_plane_table table; /* The level's planes, then the cut's and the frame's. */
    bsp_plan *plan;
} cutter;

typedef BSP_ARRAY(bsp_vec3) outline;

static void list_faces_below(const cutter *cut)
{
    /* The sort is stable, so uprights are listed last to lie over the floors of the same height. */
    BSP_ARRAY(bsp_keyed) order = {0};
    for (int uprights = 0; uprights < 2; uprights++) {
        for (uint32_t i = 0; i < cut->world->faces.count; i++) {
            const bsp_face *const face = &cut->level->faces.items[i];
            const double normal_up = bsp_face_normal_up(cut->level, face);
            if (!bsp_face_is_drawn(face) || !(uprights ? normal_up == 0 : normal_up > 0))
                continue;
            const bsp_vec3 point =
                uprights ? bsp_face_box(cut->level, face).max : bsp_face_centre(cut->level, face);
            if (point.v[cut->up] < cut->height)
                BSP_PUSH(cut->arena, order, (bsp_keyed){bsp_sort_key((float)point.v[cut->up]), i});
        }
    }
    bsp_sort(cut->arena, order.items, order.count);
    for (uint32_t i = 0; i < order.count; i++)
        BSP_PUSH(cut->arena, cut->plan->below, order.items[i].item);
}

/* Twice the face's area as seen squarely from the side. */
static double upright_area(const cutter *cut, const bsp_face *face)
{
    const bsp_vec3 first = bsp_face_point(cut->level, face, 0);
    bsp_vec3 area = bsp_vec3_of(0, 0, 0);
    for (uint32_t i = 2; i < face->corners.count; i++) {
        const bsp_vec3 a = bsp_vec3_sub(bsp_face_point(cut->level, face, i - 1), first);
        const bsp_vec3 b = bsp_vec3_sub(bsp_face_point(cut->level, face, i), first);
        area = bsp_vec3_add(area, bsp_vec3_cross(a, b));
    }
    area.v[cut->up] = 0;
    return bsp_vec3_length(area);
}

/* The height at which a cut meets the most wall, and so shows the most. Each face's area is spread
 * evenly over the layers that it reaches. */
static double busiest_height(const cutter *cut, const bsp_box *all)
{
    const double span = all->max.v[cut->up] - all->min.v[cut->up];
    double thickness = cut->level->scene.precision.step; /* A power of two, for a round answer. */
    while (thickness * LAYERS < span)
        thickness *= 2;
    const double bottom = floor(all->min.v[cut->up] / thickness) * thickness;

    double walls[LAYERS + 1] = {0};
    for (uint32_t i = 0; i < cut->world->faces.count; i++) {
        const bsp_face *const face = &cut->level->faces.items[i];
        const bsp_box box = bsp_face_box(cut->level, face);
        const double low = (box.min.v[cut->up] - bottom) / thickness;
        const double high = (box.max.v[cut->up] - bottom) / thickness;
        const double length = high > low ? upright_area(cut, face) / (high - low) : 0;
        for (uint32_t layer = (uint32_t)low; layer <= LAYERS && layer < high; layer++)
            walls[layer] += length * (fmin(high, layer + 1) - fmax(low, layer));
    }
    uint32_t best = 0;
    for (uint32_t layer = 1; layer <= LAYERS; layer++)
        if (walls[layer] > walls[best])
            best = layer;
    return fmin(bottom + (best + 0.5) * thickness, all->max.v[cut->up]);
}

/* Adds the line along which the cut crosses a convex polygon, if it does. */
static void cut_outline(const cutter *cut, const outline *polygon, bsp_plan_lines *lines)
{
    bsp_plan_line line = {0};
    uint32_t crossings = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const bsp_vec3 from = polygon->items[i];
        const bsp_vec3 to = polygon->items[bsp_ring_next(i, polygon->count)];
        const double before = from.v[cut->up] - cut->height;
        const double after = to.v[cut->up] - cut->height;
        if ((before < 0) != (after < 0)) {
            line.ends[before < 0] = bsp_vec3_lerp(from, to, before / (before - after));
            crossings++;
        }
    }
    if (crossings > 0)
        BSP_PUSH(cut->arena, *lines, line);
}

static void cut_faces(const cutter *cut, uint32_t model_count)
{
    const bsp_level *const level = cut->level;
    const uint32_t *const entities = bsp_model_entities(cut->arena, level);
    outline polygon = {0};
    for (uint32_t model = 0; model < model_count; model++) {
        const bool is_placed = model > 0 && entities[model] != BSP_NONE;
        const bsp_vec3 origin =
            is_placed ? level->scene.entities.items[entities[model]].origin : bsp_vec3_of(0, 0, 0);
        const bsp_range faces = level->models.items[model].faces;
        for (uint32_t i = faces.first; i < bsp_range_end(faces); i++) {
            const bsp_face *const face = &level->faces.items[i];
            polygon.count = 0;
            for (uint32_t corner = 0; corner < face->corners.count; corner++)
                BSP_PUSH(cut->arena, polygon,
                         bsp_vec3_add(origin, bsp_face_point(level, face, corner)));
            cut_outline(cut, &polygon, model == 0 ? &cut->plan->walls : &cut->plan->model_walls);
        }
    }
}

static void cut_two_sided_lines(const cutter *cut)
{
    const bsp_scene *const scene = &cut->level->scene;
    for (uint32_t i = 0; bsp_scene_is_plan(scene) && i < scene->surfaces.count; i++) {
        const bsp_range points = scene->surfaces.items[i].points;
        if (scene->surfaces.items[i].flags & BSP_SURFACE_HELPER)
            cut_outline(cut, &(outline){scene->points.items + points.first, points.count, 0},
                        &cut->plan->two_sided_lines);
    }
}

static bsp_vec3 corner_of(const cutter *cut, const bsp_polygon *polygon, uint32_t corner)
{
    return bsp_scene_to_units(&cut->level->scene, polygon->corners[corner].at);
}

static void cut_portals(const cutter *cut)
{
    bsp_arena *const scratch = bsp_arena_child(cut->arena);
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    for (uint32_t i = 0; i < cut->level->portals.count; i++) {
        const bsp_polygon *const portal =
            bsp_ring_polygon(scratch, cut->level, &cut->level->portals.items[i].ring);
        outline polygon = {0};
        for (uint32_t corner = 0; portal && corner < portal->count; corner++)
            BSP_PUSH(scratch, polygon, corner_of(cut, portal, corner));
        cut_outline(cut, &polygon, &cut->plan->portals);
        bsp_arena_rewind(scratch, mark);
    }
    bsp_arena_free(scratch);
}

static void add_cell(const cutter *cut, const bsp_polygon *polygon, bsp_child child,
                     uint32_t contents)
{
    if (!polygon)
        return;
    bsp_plan *const plan = cut->plan;
    BSP_PUSH(cut->arena, plan->cells,
             (bsp_plan_cell){{plan->points.count, polygon->count}, child, contents});
    for (uint32_t i = 0; i < polygon->count; i++)
        BSP_PUSH(cut->arena, plan->points, corner_of(cut, polygon, i));
}

/* A polygon in the plane counts as in front, as a point does. */
static void divide(const cutter *cut, const bsp_polygon *polygon, bsp_plane_ref plane,
                   const bsp_polygon *parts[2])
{
    parts[BSP_FRONT] = parts[BSP_BACK] = NULL;
    if (polygon &&
        bsp_polygon_split(cut->arena, cut->table.list.items, polygon, plane, parts) == BSP_SIDE_ON)
        parts[BSP_FRONT] = polygon;
}

static void cut_leaf(const cutter *cut, const bsp_polygon *sector, bsp_child child)
{
    const bsp_leaf *const leaf = &cut->level->leaves.items[bsp_leaf_index(child)];
    for (uint32_t i = leaf->walls.first; i < bsp_range_end(leaf->walls); i++) {
        const bsp_polygon *parts[2];
        divide(cut, sector, cut->level->walls.items[i].plane, parts);
        add_cell(cut, parts[BSP_BACK], child, cut->level->walls.items[i].behind);
        sector = parts[BSP_FRONT];
    }
    add_cell(cut, sector, child, leaf->contents);
}

/* The splitter is the edge that the split gave to the part behind it. */
static void add_splitter(const cutter *cut, const bsp_polygon *back, bsp_visit visit)
{
    for (uint32_t i = 0; i < back->count; i++) {
        if (back->corners[i].edge == cut->level->nodes.items[visit.child].plane) {
            const bsp_plan_line line = {
                {corner_of(cut, back, i), corner_of(cut, back, bsp_ring_next(i, back->count))}};
            BSP_PUSH(cut->arena, cut->plan->splitters,
                     (bsp_plan_splitter){line, visit.child, visit.depth});
        }
    }
}

static void cut_tree(const cutter *cut, bsp_child root, const bsp_polygon *section, uint32_t depth)
{
    /* In step with the descent's own stack; NULL where the cut misses the cell. */
    bsp_polygons sections = {0};
    BSP_PUSH(cut->arena, sections, section);
    bsp_descent descent = bsp_descent_start(cut->arena, cut->level, root, depth);
    for (bsp_visit visit; bsp_descent_next(&descent, &visit);) {
        const bsp_polygon *const cell = BSP_POP(sections);
        if (bsp_is_leaf(visit.child)) {
            cut_leaf(cut, cell, visit.child);
        } else if (visit.depth == depth) {
            add_cell(cut, cell, visit.child, BSP_CONTENTS_EMPTY);
        } else {
            const bsp_polygon *parts[2];
            divide(cut, cell, cut->level->nodes.items[visit.child].plane, parts);
            if (parts[BSP_FRONT] && parts[BSP_BACK])
                add_splitter(cut, parts[BSP_BACK], visit);
            BSP_PUSH(cut->arena, sections, parts[BSP_BACK]);
            BSP_PUSH(cut->arena, sections, parts[BSP_FRONT]);
        }
    }
}

static double within_grid(double steps)
{
    return fmax(1 - BSP_GRID_LIMIT, fmin(steps, BSP_GRID_LIMIT - 1));
}

static bsp_box with_margin(const cutter *cut, bsp_box box)
{
    const bsp_vec3 size = bsp_vec3_sub(box.max, box.min);
    const double step = cut->level->scene.precision.step;
    return bsp_box_grown(box, fmax(MARGIN * size.v[bsp_vec3_major_axis(size)], step));
}

/* Where the cut crosses the root's cell within the plan's box, or NULL. */
static const bsp_polygon *section_of(cutter *cut, bsp_child root)
{
    const double step = cut->level->scene.precision.step;
    const bsp_vec3 origin = cut->level->scene.precision.origin;
    bsp_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min.v[axis] = within_grid((cut->plan->box.min.v[axis] - origin.v[axis]) / step);
        box.max.v[axis] = within_grid((cut->plan->box.max.v[axis] - origin.v[axis]) / step);
    }
    const bsp_frame frame = bsp_frame_around(cut->arena, &cut->table, &box);

    const int64_t steps =
        (int64_t)within_grid(floor((cut->plan->height - origin.v[cut->up]) / step));
    bsp_equation equation = {{0, 0, 0}, 2 * steps + 1};
    equation.normal[cut->up] = 2;
    cut->height = ((double)steps + 0.5) * step + origin.v[cut->up];
    const bsp_plane_ref plane = bsp_plane_add(cut->arena, &cut->table, equation);

    bsp_tree_view tree = bsp_level_view(cut->arena, cut->level);
    tree.planes = cut->table.list.items;
    return bsp_tree_section(cut->arena, &tree, root, plane, &frame);
}

static bsp_box box_of_all(const cutter *cut)
{
    bsp_box box = bsp_world_box(cut->level);
    for (uint32_t i = 0; i < cut->level->leak.count; i++)
        bsp_box_add(&box, cut->level->leak.items[i]);
    return bsp_box_is_empty(&box) ? (bsp_box){0} : box;
}

bsp_status bsp_plan_cut(bsp_arena *arena, const bsp_level *level, const bsp_dump_options *options,
                        bsp_plan *plan, bsp_error *err)
{
    cutter cut = {arena, level, &level->models.items[0], level->scene.up, .plan = plan};
    if (options->model != BSP_NONE && options->model > 0)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "a plan shows the world, not model %u",
                        options->model);
    if (options->node != BSP_NONE && options->node >= cut.world->nodes.count)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                        "a plan shows the world, and that node is in another model");
    const uint32_t plane_count = level->scene.planes.list.count;
    BSP_APPEND(arena, cut.table.list, bsp_level_planes(level), plane_count);

    const bsp_box all = box_of_all(&cut);
    *plan =
        (bsp_plan){.height = isnan(options->height) ? busiest_height(&cut, &all) : options->height,
                   .box = with_margin(&cut, all)};
    const bsp_child root = options->node != BSP_NONE ? options->node : cut.world->root;
    const bsp_polygon *const section = section_of(&cut, root);
    if (!section)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                        "a cut at %c = %.9g misses %s; the level reaches from %.9g to %.9g",
                        bsp_axis_letter(cut.up), plan->height,
                        root == cut.world->root ? "everything" : "that node's cell",
                        all.min.v[cut.up], all.max.v[cut.up]);

    const bsp_box steps = bsp_polygon_box(section);
    plan->box = (bsp_box){bsp_scene_to_units(&level->scene, steps.min),
                          bsp_scene_to_units(&level->scene, steps.max)};
    cut_tree(&cut, root, section, options->depth);
    cut_faces(&cut, options->model == 0 ? 1 : level->models.count);
    cut_two_sided_lines(&cut);
    cut_portals(&cut);
    list_faces_below(&cut);
    return BSP_OK;
}
