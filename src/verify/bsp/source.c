#include "verify/bsp/source.h"

#include "common/scene/shape.h"

static verify_source_side side_of(bsp_arena *arena, const bsp_scene *scene,
                                  const bsp_polygon *exact)
{
    bsp_vec3 *const points = BSP_NEW(arena, bsp_vec3, exact->count);
    for (uint32_t i = 0; i < exact->count; i++)
        points[i] = bsp_scene_to_units(scene, exact->corners[i].at);
    const bsp_vec3 normal = bsp_plane_normal(scene->planes.list.items, exact->plane);
    return (verify_source_side){{points, exact->count}, {normal, bsp_vec3_dot(normal, points[0])}};
}

/* Of a side that welding, or its own place, has left without a polygon. */
static verify_plane given_plane(const bsp_scene *scene, uint32_t surface)
{
    const bsp_vec3 *const points =
        scene->points.items + scene->surfaces.items[surface].points.first;
    const bsp_vec3 normal = bsp_vec3_unit(
        bsp_vec3_cross(bsp_vec3_sub(points[0], points[1]), bsp_vec3_sub(points[2], points[1])));
    return (verify_plane){normal, bsp_vec3_dot(normal, points[1])};
}

static bool collides(const bsp_brush *brush)
{
    return brush->type == BSP_BRUSH_TYPE_CLIP ||
           !bsp_contents_is_open(bsp_brush_type_contents(brush->type));
}

/* In Half-Life's format, ericw-tools makes a brush solid where that game's own compilers do not: in
 * a submodel, or for one side of null or skip. */
static bool may_be_solid(const verify_map *map, const bsp_brush *brush)
{
    if (map->subject->file->dialect != BSP_QUAKE_HALF_LIFE || brush->type == BSP_BRUSH_TYPE_CLIP)
        return false;
    const bsp_surface *const sides = map->scene->surfaces.items + brush->sides.first;
    for (uint32_t i = 0; i < brush->sides.count; i++)
        if (!(sides[i].flags & BSP_SURFACE_DRAWN))
            return true;
    return verify_map_model_of(map, brush->object) > 0;
}

static void add_brush(const verify_job *job, uint32_t index)
{
    const verify_map *const map = job->context;
    const bsp_scene *const scene = map->scene;
    const bsp_brush *const brush = &scene->brushes.items[index];
    const bsp_polygon **const exact =
        BSP_NEW(job->scratch, const bsp_polygon *, brush->sides.count);
    verify_solid *const solid = &map->solids.items[index];
    *solid = (verify_solid){.shape.box = bsp_box_empty(), .model = BSP_NONE, .brush = index};
    if (bsp_brush_polygons(job->scratch, scene, index, exact) != BSP_BRUSH_SOUND)
        return;

    verify_polygon *const polygons = BSP_NEW(job->scratch, verify_polygon, brush->sides.count);
    verify_plane *const planes = BSP_NEW(job->scratch, verify_plane, brush->sides.count);
    uint32_t count = 0;
    uint32_t flags = 0;
    for (uint32_t i = 0; i < brush->sides.count; i++) {
        if (!exact[i]) {
            map->sides[brush->sides.first + i].plane = given_plane(scene, brush->sides.first + i);
            continue;
        }
        const verify_source_side side = side_of(job->keep, scene, exact[i]);
        map->sides[brush->sides.first + i] = side;
        flags |= scene->surfaces.items[brush->sides.first + i].flags;
        solid->centre = bsp_vec3_add(solid->centre, verify_polygon_centre(side.polygon));
        polygons[count] = side.polygon;
        planes[count++] = side.plane;
    }
    solid->shape = verify_shape_of_sides(job->keep, polygons, planes, count);
    solid->centre = bsp_vec3_scale(solid->centre, 1.0 / count);
    solid->model = verify_map_model_of(map, brush->object);
    solid->place = bsp_scene_place(scene, brush->object, brush->line);
    solid->allowed_hulls = collides(brush) ? ~brush->omitted_hulls : 0;
    /* Compilers differ on what becomes of the edges of a side that is not expanded. */
    solid->required_hulls = flags & BSP_SURFACE_NO_EXPAND ? 0 : solid->allowed_hulls;
    solid->may_be_solid = may_be_solid(map, brush);
    if (solid->may_be_solid)
        solid->allowed_hulls = ~brush->omitted_hulls;
}

typedef struct polygon_batch {
    const verify_map *map;
    const uint32_t *surfaces;
} polygon_batch;

static void add_polygon(const verify_job *job, uint32_t index)
{
    const polygon_batch *const batch = job->context;
    const verify_map *const map = batch->map;
    const uint32_t number = batch->surfaces[index];
    const bsp_surface *const surface = &map->scene->surfaces.items[number];
    const bsp_polygon *const exact = bsp_surface_polygon(job->scratch, map->scene, number);
    verify_solid *const solid = &map->solids.items[map->scene->brushes.count + index];
    *solid = (verify_solid){.shape.box = bsp_box_empty(), .model = BSP_NONE, .brush = BSP_NONE};
    if (!exact)
        return;
    map->sides[number] = side_of(job->keep, map->scene, exact);
    *solid =
        verify_solid_of_polygon(job->keep, map->sides[number].polygon, map->sides[number].plane);
    solid->model = verify_map_model_of(map, surface->object);
    solid->place = bsp_scene_place(map->scene, surface->object, surface->line);
    /* Only the part of a patch that shows need collide. */
    solid->allowed_hulls = surface->flags & BSP_SURFACE_COLLIDES ? UINT32_MAX : 0;
}

void verify_file_against_source(const verify_file *self, const bsp_scene *scene)
{
    bsp_arena *const arena = self->run.arena;
    verify_map map = {self, scene,
                      .sides = BSP_NEW_ZEROED(arena, verify_source_side, scene->surfaces.count)};
    if (!verify_pair_models(&map))
        return;
    bsp_indices loose = {0};
    for (uint32_t i = 0; i < scene->surfaces.count; i++)
        if (scene->surfaces.items[i].brush == BSP_NONE)
            BSP_PUSH(arena, loose, i);
    const uint32_t count = scene->brushes.count + loose.count;
    map.solids = (verify_solids){self, scene, BSP_NEW(arena, verify_solid, count), .count = count};
    verify_for_each(&self->run, scene->brushes.count, add_brush, &map);
    verify_for_each(&self->run, loose.count, add_polygon, &(polygon_batch){&map, loose.items});
    verify_solids_build_bvh(&map.solids);
    if (bsp_quake_is_quake2(self->file->dialect))
        verify_apply_wal_files(&map);

    verify_map_models(&map);
    verify_map_contents(&map);
    verify_map_surfaces(&map);
    verify_clip_hulls(&map.solids);
}
