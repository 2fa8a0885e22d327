/* The drawn faces, grouped by the first cluster in front of each. */
#include "common/base/sort.h"
#include "common/base/string_map.h"
#include "query/index.h"
#include "targets/mesh/mesh.h"
#include "targets/mesh/soup.h"

typedef struct face_grouper {
    mesh_soup *soup;
    const bsp_level *level;
    bsp_index index;
    double texture_size;
    bsp_string_map *materials; /* The soup's. */
} face_grouper;

/* A name has one definition, which is see-through only if all its faces are. */
static uint32_t material_of(const face_grouper *self, const bsp_face *face)
{
    const bsp_scene *const scene = &self->level->scene;
    const bsp_surface *const surface = &scene->surfaces.items[face->surface];
    const bool see_through =
        surface->brush == BSP_NONE
            ? !(surface->flags & BSP_SURFACE_OCCLUDES)
            : !bsp_brush_type_is_opaque(scene->brushes.items[surface->brush].type);
    const char *name = bsp_scene_material_name(scene, surface->material);
    name = *name ? name : "default";
    mesh_soup *const soup = self->soup;
    const uint32_t material =
        bsp_string_map_add(soup->arena, self->materials, name, soup->materials.count);
    if (material == soup->materials.count)
        BSP_PUSH(soup->arena, soup->materials, (soup_material){name, true});
    soup->materials.items[material].see_through &= see_through;
    return material;
}

/* BSP_NONE if some part of the face has no cluster in front. */
static uint32_t group_of(const face_grouper *self, uint32_t face)
{
    const bsp_range faced = self->index.trace_face_clusters[face];
    for (uint32_t i = faced.first; i < bsp_range_end(faced); i++)
        if (self->index.clusters_faced[i] == BSP_NONE)
            return BSP_NONE;
    return faced.count > 0 ? self->index.clusters_faced[faced.first] : BSP_NONE;
}

static void add_face(const face_grouper *self, const bsp_face *face)
{
    const bsp_scene *const scene = &self->level->scene;
    const bsp_mapping mapping =
        bsp_placed_mapping_from_top(scene, &scene->surfaces.items[face->surface]);
    for (uint32_t i = 0; i < face->corners.count; i++) {
        const bsp_vec3 at = bsp_face_point(self->level, face, i);
        const double s = bsp_mapping_at(&mapping, 0, at);
        const double t = bsp_mapping_at(&mapping, 1, at);
        const double size = face->flags & BSP_SURFACE_REPEATS ? 1 : self->texture_size;
        soup_add_corner(self->soup, at, s / size, 1 - t / size);
    }
    soup_end_polygon(self->soup, material_of(self, face));
}

static void add_group(const face_grouper *self, const bsp_keyed *faces, uint32_t count)
{
    bsp_arena *const arena = self->soup->arena;
    const uint32_t group = faces->key;
    for (uint32_t i = 0; i < count; i++)
        add_face(self, &self->level->faces.items[faces[i].item]);
    soup_end_group(self->soup,
                   group == BSP_NONE ? "no_cluster" : bsp_alloc_printf(arena, "cluster_%u", group),
                   (bsp_indices){0});
}

void soup_add_surface(mesh_soup *soup, const bsp_level *level, const bsp_mesh_options *options)
{
    bsp_arena *const arena = soup->arena;
    const face_grouper self = {soup, level, bsp_index_of(arena, level), mesh_texture_size(options),
                               BSP_NEW_ZEROED(arena, bsp_string_map, 1)};
    const bsp_range drawn = self.index.models[options->model].drawn;
    bsp_keyed *const order = BSP_NEW(arena, bsp_keyed, drawn.count);
    for (uint32_t i = 0; i < drawn.count; i++) {
        const uint32_t face = self.index.drawn_faces[drawn.first + i];
        order[i] = (bsp_keyed){material_of(&self, &level->faces.items[face]), face};
    }
    bsp_sort(arena, order, drawn.count);
    for (uint32_t i = 0; i < drawn.count; i++)
        order[i].key = group_of(&self, order[i].item);
    bsp_sort(arena, order, drawn.count);

    for (uint32_t first = 0, end = 0; first < drawn.count; first = end) {
        while (end < drawn.count && order[end].key == order[first].key)
            end++;
        add_group(&self, order + first, end - first);
    }
}
