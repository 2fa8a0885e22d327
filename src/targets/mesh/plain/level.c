/* A compiled level as glTF: its faces, in a primitive for each node and material. */
#include "common/base/sort.h"
#include "common/geometry/convex_triangles.h"
#include "common/scene/mobility.h"
#include "common/scene/shape.h"
#include "query/index.h"
#include "targets/mesh/axes.h"
#include "targets/mesh/plain/level_materials.h"
#include "targets/mesh/plain/level_nodes.h"
#include "targets/mesh/plain/plain.h"

typedef struct polygon {
    const bsp_surface *surface;
    bsp_plane_ref plane;
    bsp_range points;
    uint32_t material;
} polygon;

typedef struct exporter {
    plain_builder *builder;
    const bsp_level *level;
    plain_level_materials materials;
    const uint32_t *nodes, *mobilities; /* By object. */
    BSP_ARRAY(polygon) polygons;
    BSP_ARRAY(bsp_vec3) points; /* From the grid's origin, so that floats suffice. */
} exporter;

/* The caller fills in the points. */
static bsp_vec3 *add_polygon(exporter *self, const bsp_surface *surface, bsp_plane_ref plane,
                             uint32_t count)
{
    bsp_arena *const arena = self->builder->arena;
    BSP_PUSH(arena, self->polygons,
             (polygon){surface,
                       plane,
                       {self->points.count, count},
                       plain_material_of(&self->materials, surface)});
    return BSP_EXTEND(arena, self->points, count);
}

static void add_static_faces(exporter *self)
{
    const bsp_level *const level = self->level;
    for (uint32_t i = 0; i < level->faces.count; i++) {
        const bsp_face *const face = &level->faces.items[i];
        if (!bsp_face_is_drawn(face))
            continue;
        const bsp_surface *const surface = &level->scene.surfaces.items[face->surface];
        if (self->nodes[surface->object] == BSP_NONE || self->mobilities[surface->object] > 0)
            continue;
        bsp_vec3 *const points = add_polygon(self, surface, face->plane, face->corners.count);
        for (uint32_t j = 0; j < face->corners.count; j++)
            points[j] = bsp_vec3_sub(bsp_face_point(level, face, j), level->scene.precision.origin);
    }
}

static void add_whole_surface(exporter *self, const bsp_surface *surface, const bsp_polygon *shape)
{
    if (!shape || !(surface->flags & BSP_SURFACE_DRAWN))
        return;
    for (uint32_t back = 0; back < (surface->flags & BSP_SURFACE_TWO_SIDED ? 2 : 1); back++) {
        bsp_vec3 *const points = add_polygon(self, surface, shape->plane ^ back, shape->count);
        for (uint32_t i = 0; i < shape->count; i++)
            points[back ? shape->count - 1 - i : i] =
                bsp_vec3_scale(shape->corners[i].at, self->level->scene.precision.step);
    }
}

/* The faces of a mobile object lack what lies against a wall or a floor, which will show once it
 * moves. So it is taken from the scene. */
static void add_mobile_objects(exporter *self)
{
    bsp_arena *const arena = self->builder->arena;
    const bsp_scene *const scene = &self->level->scene;
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[i];
        if (self->nodes[surface->object] == BSP_NONE || self->mobilities[surface->object] == 0)
            continue;
        if (surface->brush == BSP_NONE) {
            add_whole_surface(self, surface, bsp_surface_polygon(arena, scene, i));
            continue;
        }
        const bsp_range range = scene->brushes.items[surface->brush].sides;
        if (i != range.first)
            continue;
        const bsp_polygon **const sides = BSP_NEW(arena, const bsp_polygon *, range.count);
        bsp_brush_polygons(arena, scene, surface->brush, sides);
        for (uint32_t side = 0; side < range.count; side++)
            add_whole_surface(self, surface + side, sides[side]);
    }
}

static void add_triangles(const exporter *self, const polygon *face)
{
    const bsp_scene *const scene = &self->level->scene;
    const bsp_mapping mapping = bsp_placed_mapping(scene, face->surface);
    const plain_texture *const texture = &self->materials.textures[face->surface->material];
    const bool in_texels = !(face->surface->flags & BSP_SURFACE_REPEATS);
    const bsp_vec3 normal = bsp_plane_normal(bsp_level_planes(self->level), face->plane);
    const bsp_vec3 *const points = self->points.items + face->points.first;
    bsp_ear_cutter cutter = bsp_ear_cutter_of(points, face->points.count, normal);
    for (uint32_t triangle[3]; bsp_cut_ear(&cutter, triangle);) {
        for (int i = 0; i < 3; i++) {
            const bsp_vec3 at = bsp_vec3_add(points[triangle[i]], scene->precision.origin);
            const double s = bsp_mapping_at(&mapping, 0, at) / (in_texels ? texture->width : 1);
            const double t = bsp_mapping_at(&mapping, 1, at) / (in_texels ? texture->height : 1);
            /* In a map t runs down, as v does. In a mesh it runs up. */
            BSP_PUSH(self->builder->arena, self->builder->corners,
                     (plain_vertex){glb_axes(scene->up, points[triangle[i]]),
                                    glb_axes(scene->up, normal), .u = s,
                                    .v = in_texels || bsp_scene_is_map(scene) ? t : 1 - t});
        }
    }
}

static void add_primitives(const exporter *self)
{
    bsp_arena *const arena = self->builder->arena;
    const polygon *const polygons = self->polygons.items;
    const uint32_t count = self->polygons.count;
    bsp_keyed *const order = BSP_NEW(arena, bsp_keyed, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (bsp_keyed){polygons[i].material, i};
    bsp_sort(arena, order, count);
    for (uint32_t i = 0; i < count; i++)
        order[i].key = self->nodes[polygons[order[i].item].surface->object];
    bsp_sort(arena, order, count);

    for (uint32_t i = 0; i < count;) {
        const uint32_t node = order[i].key;
        const uint32_t material = polygons[order[i].item].material;
        for (; i < count && order[i].key == node && polygons[order[i].item].material == material;
             i++)
            add_triangles(self, &polygons[order[i].item]);
        plain_end_primitive(self->builder, node, PLAIN_NORMALS | PLAIN_TEXCOORDS, material);
    }
}

bsp_status plain_add_level(plain_builder *builder, const bsp_level *level,
                           const bsp_export_options *options, bsp_error *err)
{
    const uint32_t model = options->mesh.model;
    exporter self = {.builder = builder, .level = level};
    bsp_status status = bsp_check_model(level, model, err);
    if (status == BSP_OK)
        status = plain_level_materials_open(&self.materials, builder, level, options, err);
    if (status != BSP_OK)
        return status;
    self.nodes =
        plain_add_level_nodes(builder, &level->scene, options->mesh.one_model ? model : BSP_NONE);
    self.mobilities = bsp_scene_mobilities(builder->arena, &level->scene);
    add_static_faces(&self);
    add_mobile_objects(&self);
    add_primitives(&self);
    if (!builder->mesh)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "model %u has no surface to export",
                        model);
    return BSP_OK;
}
