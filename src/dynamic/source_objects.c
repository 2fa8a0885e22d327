#include "dynamic/source_objects.h"

#include <string.h>

#include "common/scene/finish.h"
#include "common/scene/mobility.h"
#include "common/scene/shells.h"
#include "dynamic/stitch.h"

bsp_scene bsp_scene_like(bsp_arena *arena, const bsp_scene *scene)
{
    bsp_scene like = *scene;
    like.arena = arena;
    BSP_FORGET(like.brushes);
    BSP_FORGET(like.surfaces);
    BSP_FORGET(like.points);
    BSP_FORGET(like.edges);
    BSP_FORGET(like.outlines);
    BSP_FORGET(like.outline_corners);
    like.planes = (bsp_plane_table){0};
    like.material_index = like.mapping_index = like.side_numbers_index = (bsp_hash_index){0};
    return like;
}

bsp_source_objects bsp_source_objects_of(bsp_arena *arena, const bsp_scene *scene)
{
    bsp_source_objects sources = {.tables = bsp_scene_like(arena, scene)};
    bsp_source_geometry *const geometries =
        BSP_EXTEND(arena, sources.geometries, scene->objects.count);
    memset(geometries, 0, scene->objects.count * sizeof *geometries);
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        geometries[scene->surfaces.items[i].object].count++;
        /* The shells decide this anew in each scene. */
        if (scene->surfaces.items[i].flags & BSP_SURFACE_CLOSED)
            sources.tables.outside = BSP_CONTENTS_EMPTY;
    }

    uint32_t *const surfaces = BSP_NEW(arena, uint32_t, scene->surfaces.count);
    for (uint32_t i = 0, first = 0; i < scene->objects.count; i++) {
        const uint32_t count = geometries[i].count;
        geometries[i] = (bsp_source_geometry){scene, surfaces + first, 0};
        first += count;
    }
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        bsp_source_geometry *const owner = &geometries[scene->surfaces.items[i].object];
        surfaces[owner->surfaces - surfaces + owner->count++] = i;
    }
    return sources;
}

void bsp_share_source_tables(const bsp_source_objects *sources, bsp_scene *scene)
{
    scene->text = sources->tables.text;
    scene->objects = sources->tables.objects;
    scene->materials = sources->tables.materials;
    scene->side_numbers = sources->tables.side_numbers;
    scene->mappings = sources->tables.mappings;
}

double bsp_object_reach(const bsp_source_objects *sources, uint32_t object)
{
    const bsp_source_geometry *const geometry = &sources->geometries.items[object];
    double reach = 0;
    for (uint32_t i = 0; i < geometry->count; i++) {
        const bsp_range points = geometry->scene->surfaces.items[geometry->surfaces[i]].points;
        for (uint32_t j = points.first; j < bsp_range_end(points); j++) {
            const bsp_vec3 at = bsp_scene_point_in_steps(&sources->tables, object,
                                                         geometry->scene->points.items[j]);
            reach = BSP_MAX(reach, fabs(at.v[bsp_vec3_major_axis(at)]));
        }
    }
    return reach * sources->tables.precision.step;
}

bool bsp_object_fits_grid(const bsp_source_objects *sources, uint32_t object)
{
    return bsp_object_reach(sources, object) / sources->tables.precision.step < BSP_GRID_LIMIT - 2;
}

bool bsp_same_transform(const bsp_object *a, const bsp_object *b)
{
    bool same = true;
    for (int i = 0; i < 12; i++)
        same &= a->transform[i / 4][i % 4] == b->transform[i / 4][i % 4];
    return same;
}

void bsp_copy_surface(bsp_scene *to, const bsp_scene *from, uint32_t surface, uint32_t object)
{
    bsp_surface copy = from->surfaces.items[surface];
    const uint32_t count = copy.points.count;
    if (copy.brush == BSP_NONE) {
        BSP_APPEND(to->arena, to->edges, from->edges.items + copy.first_edge, count);
        copy.first_edge = to->edges.count - count;
    } else {
        bsp_brush brush = from->brushes.items[copy.brush];
        if (brush.sides.first == surface) {
            brush.sides.first = to->surfaces.count;
            brush.object = object;
            BSP_PUSH(to->arena, to->brushes, brush);
        }
        copy.brush = to->brushes.count - 1;
    }
    BSP_APPEND(to->arena, to->points, from->points.items + copy.points.first, count);
    copy.points.first = to->points.count - count;
    copy.object = object;
    BSP_PUSH(to->arena, to->surfaces, copy);
}

/* A scene on its way to being finished. An outline's material is its place in `polygons`, by which
 * the surfaces that come of it get their own material, mapping and flags back. Whether they are
 * closed is decided anew. */
typedef struct assembly {
    bsp_scene scene;
    BSP_ARRAY(const bsp_surface *) polygons;
} assembly;

static assembly start(bsp_arena *arena, const bsp_source_objects *sources)
{
    assembly self = {.scene = bsp_scene_like(arena, &sources->tables)};
    BSP_FORGET(self.scene.mappings);
    bsp_plane_table_init(arena, &self.scene.planes);
    return self;
}

/* Whether the geometry has polygons, and their corners may not snap to where they did. */
static bool needs_stitching(const bsp_scene *scene, const bsp_source_geometry *geometry,
                            uint32_t object)
{
    const bsp_scene *const was = geometry->scene;
    for (uint32_t i = 0; i < geometry->count; i++) {
        const bsp_surface *const surface = &was->surfaces.items[geometry->surfaces[i]];
        if (surface->brush == BSP_NONE)
            return scene->precision.step != was->precision.step ||
                   bsp_vec3_length(bsp_vec3_sub(scene->precision.origin, was->precision.origin)) >
                       0 ||
                   !bsp_same_transform(&scene->objects.items[object],
                                       &was->objects.items[surface->object]);
    }
    return false;
}

/* The stitcher may be NULL. */
static void add_outline(assembly *self, const bsp_scene *from, const bsp_surface *given,
                        const bsp_stitcher *stitcher, uint32_t object)
{
    bsp_scene *const scene = &self->scene;
    const uint32_t first = scene->outline_corners.count;
    if (stitcher)
        bsp_stitch(stitcher, given, scene);
    else
        for (uint32_t i = given->points.first; i < bsp_range_end(given->points); i++)
            BSP_PUSH(scene->arena, scene->outline_corners,
                     (bsp_outline_corner){.at = from->points.items[i]});
    BSP_PUSH(scene->arena, scene->outlines,
             (bsp_outline){.corners = {first, scene->outline_corners.count - first},
                           .material = self->polygons.count,
                           .flags = given->flags & BSP_SURFACE_CLOSED ? 0 : given->flags,
                           .object = object,
                           .line = given->line});
    BSP_PUSH(scene->arena, self->polygons, given);
}

static void add_geometry(assembly *self, const bsp_source_geometry *geometry, uint32_t object)
{
    bsp_stitcher stitcher = {0};
    if (needs_stitching(&self->scene, geometry, object))
        stitcher = bsp_stitcher_of(bsp_arena_child(self->scene.arena), geometry);
    for (uint32_t i = 0; i < geometry->count; i++) {
        const bsp_surface *const given = &geometry->scene->surfaces.items[geometry->surfaces[i]];
        if (given->brush != BSP_NONE)
            bsp_copy_surface(&self->scene, geometry->scene, geometry->surfaces[i], object);
        else
            add_outline(self, geometry->scene, given, stitcher.arena ? &stitcher : NULL, object);
    }
    bsp_arena_free(stitcher.arena);
}

static bsp_scene finish(assembly *self, const bsp_source_objects *sources, uint32_t workers)
{
    bsp_scene *const scene = &self->scene;
    bsp_scene_finish_on_grid(scene, &(bsp_finish_options){.workers = workers});
    for (uint32_t i = 0; self->polygons.count > 0 && i < scene->surfaces.count; i++) {
        bsp_surface *const surface = &scene->surfaces.items[i];
        if (surface->brush == BSP_NONE) {
            const bsp_surface *const given = self->polygons.items[surface->material];
            surface->material = given->material;
            surface->mapping = given->mapping;
            surface->flags |= given->flags & ~(uint32_t)BSP_SURFACE_CLOSED;
        }
    }
    bsp_keep_shells_whole(scene);
    scene->mappings = sources->tables.mappings;
    scene->mapping_index = (bsp_hash_index){0};
    return *scene;
}

bsp_scene bsp_static_scene_of(bsp_arena *arena, const bsp_source_objects *sources, uint32_t workers)
{
    assembly self = start(arena, sources);
    const uint32_t *const mobilities = bsp_scene_mobilities(arena, &sources->tables);
    for (uint32_t i = 0; i < sources->geometries.count; i++)
        if (mobilities[i] == 0)
            add_geometry(&self, &sources->geometries.items[i], i);
    return finish(&self, sources, workers);
}

bsp_scene bsp_isolated_scene_of(bsp_arena *arena, const bsp_source_objects *sources,
                                uint32_t object)
{
    assembly self = start(arena, sources);
    bsp_object alone = sources->tables.objects.items[object];
    alone.parent = BSP_NONE;
    alone.model = alone.mobility = 0;
    BSP_FORGET(self.scene.objects);
    BSP_PUSH(arena, self.scene.objects, alone);
    self.scene.model_count = 1;
    self.scene.outside = BSP_CONTENTS_EMPTY;
    add_geometry(&self, &sources->geometries.items[object], 0);

    /* A shell that faces inward cannot turn the rest of the world solid: it is a sheet. */
    bsp_scene scene = finish(&self, sources, 1);
    for (uint32_t i = 0; scene.outside != BSP_CONTENTS_EMPTY && i < scene.surfaces.count; i++)
        scene.surfaces.items[i].flags &= ~(uint32_t)BSP_SURFACE_CLOSED;
    scene.outside = BSP_CONTENTS_EMPTY;
    bsp_keep_shells_whole(&scene);
    return scene;
}
