/* An OBJ file as glTF, triangle for triangle: a node for each object, and a primitive for each of
 * its materials. */
#include <string.h>

#include "common/base/file.h"
#include "common/base/sort.h"
#include "common/scene/mobility.h"
#include "common/scene/triangulate.h"
#include "formats/linked_file.h"
#include "formats/mtl.h"
#include "formats/textures/png_encode.h"
#include "formats/textures/tga.h"
#include "targets/mesh/axes.h"
#include "targets/mesh/plain/plain.h"

typedef struct converter {
    plain_builder *builder;
    const bsp_level *level;
    const bsp_reading *reading;
    const bsp_obj_attributes *attributes;
    bsp_string_map textures; /* By path; one that failed has TEXTURE_FAILED. */
    bool *is_textured;       /* By material. */
} converter;

enum { TEXTURE_FAILED = INT32_MAX };

/* Gives a PNG or a JPEG, or else returns the reason why not. */
static const char *load_image(const converter *self, const char *path, bsp_bytes *file)
{
    bsp_arena *const arena = self->reading->scratch;
    bsp_error cause;
    if (bsp_load_linked_file(self->reading, path, file, &cause) != BSP_OK)
        return bsp_alloc_printf(arena, "%s", cause.message);
    const char *const type = gltf_image_type(*file);
    if (type && (strcmp(type, "image/png") == 0 || strcmp(type, "image/jpeg") == 0))
        return NULL;
    bsp_image image;
    const char *const fault = bsp_path_has_extension(path, ".tga")
                                  ? bsp_tga_decode(arena, *file, &image)
                                  : "it is no PNG, JPEG or TGA";
    if (fault)
        return bsp_alloc_printf(arena, "'%s': %s", path, fault);
    *file = bsp_png_encode(arena, &image);
    return NULL;
}

static uint32_t texture_at(converter *self, const char *path)
{
    uint32_t texture = bsp_string_map_find(&self->textures, path);
    if (path && texture == BSP_NONE) {
        bsp_bytes file;
        const char *const fault = load_image(self, path, &file);
        if (fault)
            bsp_warn(self->reading->warnings, BSP_NOWHERE, "leaving out a texture: %s", fault);
        texture =
            fault ? TEXTURE_FAILED : plain_add_texture(self->builder, bsp_path_name(path), file);
        bsp_string_map_add(self->reading->scratch, &self->textures, path, texture);
    }
    return texture == TEXTURE_FAILED ? BSP_NONE : texture;
}

/* By material of the source: whether the PVS counts on it to block sight. */
static const bool *find_occluders(const converter *self)
{
    const bsp_scene *const compiled = &self->level->scene;
    bool *const occludes = BSP_NEW_ZEROED(self->reading->scratch, bool, compiled->materials.count);
    for (uint32_t i = 0; self->level->pvs.count > 0 && i < compiled->surfaces.count; i++) {
        const bsp_surface *const surface = &compiled->surfaces.items[i];
        occludes[surface->material] |=
            surface->flags & BSP_SURFACE_OCCLUDES && bsp_polygon_is_structure(surface->flags);
    }
    return occludes;
}

/* Each material keeps the number that it has in the scene. */
static void add_materials(converter *self)
{
    const bsp_scene *const scene = self->reading->scene;
    bsp_mtl_library library = {0};
    for (uint32_t i = 0; i < self->attributes->libraries.count; i++)
        bsp_read_mtl(self->reading, self->attributes->libraries.items[i], &library);
    const bool *const occludes = find_occluders(self);
    self->is_textured = BSP_NEW(self->reading->scratch, bool, scene->materials.count);
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        const char *const name = bsp_scene_material_name(scene, i);
        const uint32_t found = bsp_string_map_find(&library.by_name, name);
        if (found == BSP_NONE && *name && library.materials.count > 0)
            bsp_warn(self->reading->warnings, BSP_NOWHERE,
                     "the material '%.64s' is in no library, so it stays plain", name);
        bsp_mtl_material given =
            found < library.materials.count ? library.materials.items[found] : BSP_MTL_DEFAULT;
        if (given.opacity < 1 && occludes[i]) {
            bsp_warn(
                self->reading->warnings, BSP_NOWHERE,
                "the material '%.64s' was compiled as blocking sight, so it is written opaque; "
                "compile with --detail=NAME to keep it translucent",
                name);
            given.opacity = 1;
        }
        const uint32_t texture = texture_at(self, given.texture);
        self->is_textured[i] = texture != BSP_NONE;
        plain_add_material(
            self->builder,
            &(plain_material){*name ? name : "default",
                              texture == BSP_NONE ? given.diffuse : bsp_vec3_of(1, 1, 1),
                              given.emissive, given.opacity,
                              given.opacity < 1 ? PLAIN_BLEND : PLAIN_OPAQUE, texture});
    }
}

/* Returns the attributes that the source gives it. */
static unsigned add_triangle(const converter *self, uint32_t first, const uint32_t corners[3])
{
    const bsp_scene *const compiled = &self->level->scene;
    const bsp_outline_corner *const given = self->reading->scene->outline_corners.items + first;
    const bsp_vec3 flat = bsp_vec3_cross(bsp_vec3_sub(given[corners[1]].at, given[corners[0]].at),
                                         bsp_vec3_sub(given[corners[2]].at, given[corners[0]].at));
    unsigned attributes = 0;
    for (int i = 0; i < 3; i++) {
        const bsp_outline_corner *const corner = &given[corners[i]];
        const bsp_obj_corner *const more = &self->attributes->corners.items[first + corners[i]];
        const bool has_normal = bsp_vec3_length(more->normal) > 0;
        const bsp_vec3 normal = has_normal                  ? more->normal
                                : bsp_vec3_length(flat) > 0 ? flat
                                                            : bsp_vec3_of(0, 0, 1);
        BSP_PUSH(self->builder->arena, self->builder->corners,
                 (plain_vertex){
                     glb_axes(compiled->up, bsp_vec3_sub(corner->at, compiled->precision.origin)),
                     glb_axes(compiled->up, bsp_vec3_unit(normal)), more->colour, corner->s,
                     1 - corner->t});
        attributes |= (has_normal ? PLAIN_NORMALS : 0U) | (more->has_colour ? PLAIN_COLOURS : 0U) |
                      (more->has_texcoords ? PLAIN_TEXCOORDS : 0U);
    }
    return attributes;
}

/* A bent polygon must be cut along the diagonals that the compiler took, or it would not hide quite
 * what the PVS says. */
static unsigned add_outline(const converter *self, const bsp_outline *outline)
{
    const bsp_range corners = outline->corners;
    if (corners.count <= 3)
        return corners.count == 3 ? add_triangle(self, corners.first, (const uint32_t[]){0, 1, 2})
                                  : 0;
    bsp_arena *const scratch = self->reading->scratch;
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    bsp_grid_point *const ring = BSP_NEW(scratch, bsp_grid_point, corners.count);
    for (uint32_t i = 0; i < corners.count; i++)
        ring[i] = bsp_nearest_grid_point(
            bsp_scene_to_steps(&self->level->scene,
                               self->reading->scene->outline_corners.items[corners.first + i].at));
    const bsp_triangulation cut = bsp_triangulate(scratch, ring, corners.count);
    unsigned attributes = 0;
    for (uint32_t i = 0; i < cut.count; i++)
        attributes |= add_triangle(self, corners.first, cut.triangles[i]);
    bsp_arena_rewind(scratch, mark);
    return attributes;
}

/* Each node has its object's number. */
static void add_nodes(const converter *self)
{
    const bsp_scene *const compiled = &self->level->scene;
    const bsp_vec3 origin = glb_axes(compiled->up, compiled->precision.origin);
    for (uint32_t i = 0; i < compiled->objects.count; i++) {
        const uint32_t mobility = compiled->objects.items[i].mobility;
        plain_add_node(self->builder, bsp_scene_string(compiled, compiled->objects.items[i].name),
                       BSP_NONE, mobility > 0,
                       mobility > 0 ? json_pack("{sI}", "mobility", (json_int_t)mobility) : NULL);
        plain_place_node(self->builder, i, "translation", origin.v, 3);
    }
}

void plain_add_obj(plain_builder *builder, const bsp_level *level, const bsp_reading *reading,
                   const bsp_obj_attributes *attributes)
{
    converter self = {builder, level, reading, .attributes = attributes};
    add_materials(&self);
    add_nodes(&self);

    const bsp_outline *const outlines = reading->scene->outlines.items;
    const uint32_t count = reading->scene->outlines.count;
    bsp_keyed *const order = BSP_NEW(reading->scratch, bsp_keyed, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (bsp_keyed){outlines[i].material, i};
    bsp_sort(reading->scratch, order, count);
    for (uint32_t i = 0; i < count; i++)
        order[i].key = outlines[order[i].item].object;
    bsp_sort(reading->scratch, order, count);

    for (uint32_t i = 0; i < count;) {
        const bsp_outline *const first = &outlines[order[i].item];
        unsigned given = self.is_textured[first->material] ? PLAIN_TEXCOORDS : 0;
        for (; i < count && order[i].key == first->object &&
               outlines[order[i].item].material == first->material;
             i++)
            given |= add_outline(&self, &outlines[order[i].item]);
        plain_end_primitive(builder, first->object, given, first->material);
    }
}
