#include "targets/mesh/plain/level_materials.h"

#include "common/base/text.h"
#include "common/level/meta.h"
#include "formats/textures/png_encode.h"
#include "targets/mesh/mesh.h"

enum { QUAKE2_TRANSLUCENT = 0x10 | 0x20 };

/* One texture may be drawn in several ways, and each needs a material. */
typedef enum style { OPAQUE, TRANSLUCENT, INVISIBLE, STYLE_COUNT } style;

bsp_status plain_level_materials_open(plain_level_materials *self, plain_builder *builder,
                                      const bsp_level *level, const bsp_export_options *options,
                                      bsp_error *err)
{
    bsp_arena *const arena = builder->arena;
    const bsp_scene *const scene = &level->scene;
    const json_t *const vis = json_object_get(bsp_level_meta(arena, level), "vis");
    *self = (plain_level_materials){
        .builder = builder,
        .scene = scene,
        .search = {arena, options->mesh.source ? options->mesh.source : options->input,
                   options->textures, &options->warnings, .source = options->source},
        .default_size = mesh_texture_size(&options->mesh),
        .opaque_liquids = json_is_true(json_object_get(vis, "opaque_liquids")),
        .textures = BSP_NEW_ZEROED(arena, plain_texture, scene->materials.count),
        .materials = bsp_alloc_nones(arena, (size_t)STYLE_COUNT * scene->materials.count)};
    return bsp_scene_is_map(scene) ? bsp_texture_search_load_wads(&self->search, scene, err)
                                   : BSP_OK;
}

static plain_texture find_texture(const plain_level_materials *self, const char *name)
{
    const plain_texture none = {BSP_NONE, self->default_size, self->default_size};
    if (!bsp_scene_is_map(self->scene))
        return none;
    const bsp_texture found = bsp_find_texture(&self->search, name);
    if (found.kind == BSP_TEXTURE_MISSING) {
        bsp_warn_of_missing(self->search.warnings, "texture", name);
        return none;
    }
    bsp_bytes file = found.file;
    if (found.kind != BSP_TEXTURE_PNG) {
        bsp_image image;
        bsp_error cause;
        if (bsp_texture_image(self->search.arena, &found, NULL, &image, &cause) != BSP_OK) {
            bsp_warn(self->search.warnings, (bsp_place){found.path, 0}, "%s", cause.message);
            return none;
        }
        file = bsp_png_encode(self->search.arena, &image);
    }
    return (plain_texture){plain_add_texture(self->builder, name, file), found.miptex.width,
                           found.miptex.height};
}

/* A game never draws a trigger, but it needs the shape. */
static bool is_trigger(const bsp_scene *scene, uint32_t object)
{
    const uint32_t entity = scene->objects.items[object].entity;
    const char *const class =
        entity == BSP_NONE ? NULL : bsp_scene_value(scene, entity, "classname");
    return class && bsp_text_starts_with(class, "trigger_");
}

static style style_of(const plain_level_materials *self, const bsp_surface *surface)
{
    const bsp_scene *const scene = self->scene;
    if (is_trigger(scene, surface->object))
        return INVISIBLE;
    if (surface->brush == BSP_NONE)
        return surface->flags & BSP_SURFACE_OCCLUDES || bsp_scene_is_map(scene) ? OPAQUE
                                                                                : TRANSLUCENT;

    /* What the PVS does not see through must not be drawn as if it did. */
    const bsp_brush *const brush = &scene->brushes.items[surface->brush];
    const bool may_show_through =
        scene->objects.items[surface->object].model != 0 || !bsp_brush_type_is_opaque(brush->type);
    const bsp_side_numbers *const numbers = bsp_surface_numbers(scene, surface);
    const bool is_liquid = brush->texture_contents >= BSP_CONTENTS_WATER;
    const bool is_glass = numbers && numbers->flags & QUAKE2_TRANSLUCENT;
    return may_show_through && (is_liquid ? !self->opaque_liquids : is_glass) ? TRANSLUCENT
                                                                              : OPAQUE;
}

uint32_t plain_material_of(plain_level_materials *self, const bsp_surface *surface)
{
    const style drawn = style_of(self, surface);
    uint32_t *const number = &self->materials[(size_t)STYLE_COUNT * surface->material + drawn];
    if (*number != BSP_NONE)
        return *number;
    const char *const name = bsp_scene_material_name(self->scene, surface->material);
    plain_texture *const texture = &self->textures[surface->material];
    if (texture->width == 0)
        *texture = find_texture(self, name);

    const bool is_fence = texture->texture != BSP_NONE && *bsp_texture_base_name(name) == '{';
    const double opacities[STYLE_COUNT] = {[OPAQUE] = 1, [TRANSLUCENT] = 0.5, [INVISIBLE] = 0};
    const plain_material material = {.name = *name ? name : "default",
                                     .colour = texture->texture == BSP_NONE ? PLAIN_GREY
                                                                            : bsp_vec3_of(1, 1, 1),
                                     .opacity = opacities[drawn],
                                     .alpha = drawn == TRANSLUCENT             ? PLAIN_BLEND
                                              : drawn == INVISIBLE || is_fence ? PLAIN_MASK
                                                                               : PLAIN_OPAQUE,
                                     .texture = texture->texture};
    return *number = plain_add_material(self->builder, &material);
}
