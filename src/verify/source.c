/* Checks that the scene's planes match its points, and builds the exact polygons of its surfaces,
 * with which later stages compare the level. */
#include "common/scene/shape.h"
#include "verify/proof.h"
#include "verify/winding.h"

/* In steps, what rounding a plane to the grid may add to the weld distance. */
#define SIDE_SLACK 2.0

static bsp_vec3 given_point(const bsp_scene *scene, const bsp_surface *surface, uint32_t i)
{
    return bsp_scene_point_in_steps(scene, surface->object,
                                    scene->points.items[surface->points.first + i]);
}

static void check_side(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const bsp_scene *const scene = &proof->level->scene;
    const bsp_surface *const side = &scene->surfaces.items[index];
    const bsp_polygon *const shape = proof->shapes[index];
    const bsp_vec3 origin = given_point(scene, side, 1);
    const bsp_vec3 normal =
        bsp_vec3_unit(bsp_vec3_cross(bsp_vec3_sub(given_point(scene, side, 0), origin),
                                     bsp_vec3_sub(given_point(scene, side, 2), origin)));
    if (!(bsp_vec3_dot(normal, bsp_plane_normal(proof->planes, side->plane)) > 0))
        verify_fail(task, BSP_CHECK_SCENE, verify_location_of(proof, index, shape),
                    "a side does not face the way that its points do");

    const double allowed = scene->precision.weld / scene->precision.step + SIDE_SLACK;
    for (uint32_t i = 0; shape && i < shape->count; i++) {
        const double distance =
            fabs(bsp_vec3_dot(normal, bsp_vec3_sub(shape->corners[i].at, origin)));
        if (distance > allowed)
            verify_fail(task, BSP_CHECK_SCENE, verify_location_of(proof, index, shape),
                        "a side strays by %g from the plane of its points, where %g is allowed",
                        distance * scene->precision.step, allowed * scene->precision.step);
    }
}

/* A mobile object may leave it. */
static void check_within_frame(const verify_task *task, uint32_t surface)
{
    const verify_proof *const proof = task->proof;
    const bsp_polygon *const shape = proof->shapes[surface];
    const uint32_t model = verify_surface_model(&proof->level->scene, surface);
    const bsp_frame *const frame = &proof->level->models.items[model].frame;
    if (verify_is_mobile(proof, verify_surface_layer(proof, surface)))
        return;
    for (uint32_t wall = 0; wall < 6; wall++) {
        const bool may_touch =
            bsp_scene_is_plan(&proof->level->scene) && wall / 2 == proof->level->scene.up;
        for (uint32_t i = 0; i < shape->count; i++)
            if (bsp_polygon_corner_side(proof->planes, shape, i,
                                        frame->walls[wall / 2][wall % 2]) >= may_touch)
                verify_fail(task, BSP_CHECK_BOUNDS, verify_location_of(proof, surface, shape),
                            "a surface is not inside the frame of model %u", model);
    }
}

static void shape_brush(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const bsp_scene *const scene = &proof->level->scene;
    const bsp_brush *const brush = &scene->brushes.items[index];
    bsp_brush_polygons(task->keep, scene, index, proof->shapes + brush->sides.first);

    bsp_plane_ref *const limits = BSP_NEW(task->keep, bsp_plane_ref, brush->sides.count);
    uint32_t count = 0;
    bsp_box box = bsp_box_empty();
    for (uint32_t side = brush->sides.first; side < bsp_range_end(brush->sides); side++) {
        check_side(task, side);
        if (brush->type < BSP_BRUSH_TYPE_ILLUSIONARY)
            proof->shapes[side] = NULL;
        if (!proof->shapes[side])
            continue;
        check_within_frame(task, side);
        limits[count++] = proof->shapes[side]->plane;
        const bsp_box around = verify_box_around(proof->shapes[side]);
        bsp_box_add_box(&box, &around);
    }
    proof->volumes[index] = (verify_cover){limits, count, bsp_bounds_around(&box), 0};
}

static void shape_polygon(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const bsp_scene *const scene = &proof->level->scene;
    const bsp_surface *const surface = &scene->surfaces.items[index];
    if (surface->brush != BSP_NONE)
        return;
    const bsp_polygon *const shape = bsp_surface_polygon(task->keep, scene, index);
    if (!shape) {
        verify_fail(task, BSP_CHECK_SCENE, verify_location_of(proof, index, NULL),
                    "the planes of a polygon enclose no convex shape");
        return;
    }
    proof->shapes[index] = shape;
    check_within_frame(task, index);
    for (uint32_t i = 0; i < shape->count; i++) {
        const bsp_vec3 distance =
            bsp_vec3_sub(shape->corners[i].at, given_point(scene, surface, i));
        if (bsp_vec3_length(distance) > 1)
            verify_fail(task, BSP_CHECK_SCENE, verify_location_of(proof, index, shape),
                        "corner %u of a polygon lies %g from its point", i,
                        bsp_vec3_length(distance) * scene->precision.step);
    }
}

static bsp_bounds brush_bounds(const verify_proof *proof, uint32_t brush)
{
    return proof->volumes[brush].bounds;
}

static bsp_bounds surface_bounds(const verify_proof *proof, uint32_t surface)
{
    const bsp_box box = verify_box_around(proof->shapes[surface]);
    return bsp_bounds_around(&box);
}

static bool are_copies(const verify_proof *proof, const bsp_brush *a, const bsp_brush *b)
{
    const bsp_surface *const surfaces = proof->level->scene.surfaces.items;
    bool same = proof->layers[a->object] == proof->layers[b->object] && a->type == b->type &&
                a->flags == b->flags && a->chop_order == b->chop_order &&
                a->sides.count == b->sides.count;
    for (uint32_t i = 0; same && i < a->sides.count; i++)
        same = surfaces[a->sides.first + i].plane == surfaces[b->sides.first + i].plane &&
               surfaces[a->sides.first + i].flags == surfaces[b->sides.first + i].flags;
    return same;
}

/* Of copies of a brush in one place, the last fills and hides all that the others do. Leaving
 * those out keeps each copy from being compared with every other. */
static bool *find_earlier_copies(const verify_proof *proof)
{
    const bsp_scene *const scene = &proof->level->scene;
    bool *const is_copy = BSP_NEW_ZEROED(proof->arena, bool, scene->brushes.count);
    bsp_hash_index later = {0};
    for (uint32_t i = scene->brushes.count; i-- > 0;) {
        const bsp_brush *const brush = &scene->brushes.items[i];
        uint64_t hash = proof->layers[brush->object];
        for (uint32_t j = brush->sides.first; j < bsp_range_end(brush->sides); j++)
            hash = bsp_hash_mix(hash, scene->surfaces.items[j].plane);
        bsp_hash_probe probe = bsp_hash_find(&later, hash);
        for (uint32_t other; !is_copy[i] && (other = bsp_hash_next(&probe)) != BSP_NONE;)
            is_copy[i] = are_copies(proof, brush, &scene->brushes.items[other]);
        if (!is_copy[i])
            bsp_hash_add(proof->arena, &later, hash, i);
    }
    return is_copy;
}

static void build_bvhs(verify_proof *proof)
{
    const bsp_scene *const scene = &proof->level->scene;
    const bool *const is_copy = find_earlier_copies(proof);
    verify_members brushes = {0};
    for (uint32_t i = 0; i < scene->brushes.count; i++)
        if (!is_copy[i])
            BSP_PUSH(proof->arena, brushes,
                     (bsp_keyed){proof->layers[scene->brushes.items[i].object], i});
    proof->brushes = verify_layer_bvhs(proof, &brushes, brush_bounds);

    verify_members shells = {0};
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[i];
        if (surface->brush == BSP_NONE && surface->flags & BSP_SURFACE_CLOSED && proof->shapes[i])
            BSP_PUSH(proof->arena, shells, (bsp_keyed){verify_surface_layer(proof, i), i});
    }
    proof->shells = verify_layer_bvhs(proof, &shells, surface_bounds);
}

static void find_mobile_layers(verify_proof *proof)
{
    const bsp_scene *const scene = &proof->level->scene;
    const uint32_t count = bsp_scene_layer_limit(scene);
    proof->layer_boxes = BSP_NEW(proof->arena, bsp_box, count);
    for (uint32_t i = 0; i < count; i++)
        proof->layer_boxes[i] = bsp_box_empty();
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const uint32_t layer = verify_surface_layer(proof, i);
        if (proof->shapes[i] && verify_is_mobile(proof, layer)) {
            const bsp_box box = verify_box_around(proof->shapes[i]);
            bsp_box_add_box(&proof->layer_boxes[layer], &box);
        }
    }
    bsp_bounds *const bounds = BSP_NEW(proof->arena, bsp_bounds, count);
    for (uint32_t i = 0; i < count; i++)
        bounds[i] = bsp_bounds_around(&proof->layer_boxes[i]);
    proof->mobile_layers = bsp_box_tree_build(proof->arena, bounds, count);
}

void verify_source(verify_proof *proof)
{
    const bsp_scene *const scene = &proof->level->scene;
    proof->layers = bsp_scene_layers(proof->arena, scene);
    proof->shapes = BSP_NEW_ZEROED(proof->arena, const bsp_polygon *, scene->surfaces.count);
    proof->volumes = BSP_NEW(proof->arena, verify_cover, scene->brushes.count);
    verify_each(proof, scene->brushes.count, shape_brush, NULL);
    verify_each(proof, scene->surfaces.count, shape_polygon, NULL);
    build_bvhs(proof);
    find_mobile_layers(proof);
    verify_each(proof, bsp_scene_layer_limit(scene), verify_shells_are_closed, NULL);
}
