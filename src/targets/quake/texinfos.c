#include "targets/quake/texinfos.h"

#include <float.h>

#include "common/base/text.h"
#include "targets/quake/light_flags.h"
#include "targets/quake/upright.h"

/* Texinfos that differ only in what the light tool is told about them are still kept apart. */
typedef struct flagged_texinfo {
    bsp_quake_texinfo texinfo;
    uint32_t light_flags;
    uint32_t is_silent;
} flagged_texinfo;

typedef BSP_ARRAY(flagged_texinfo) flagged_texinfos;

static bsp_vec3 direction_of(const double row[4])
{
    return bsp_vec3_of(row[0], row[1], row[2]);
}

/* A light tool must be able to get from a place in the texture back to one on the face. */
static bool is_usable(const bsp_mapping *mapping, bsp_vec3 normal)
{
    const double least_sine = 1e-3;
    for (int i = 0; i < 8; i++)
        if (!(fabs(mapping->rows[i / 4][i % 4]) <= (double)FLT_MAX))
            return false;
    const bsp_vec3 across = bsp_vec3_cross(bsp_vec3_unit(direction_of(mapping->rows[0])),
                                           bsp_vec3_unit(direction_of(mapping->rows[1])));
    return fabs(bsp_vec3_dot(across, normal)) > least_sine;
}

static bsp_mapping plain_mapping(const bsp_scene *scene, bsp_vec3 normal)
{
    const uint32_t axis = bsp_vec3_major_axis(bsp_quake_upright(scene, normal));
    const bsp_vec3 s = bsp_quake_in_scene(scene, bsp_vec3_of(axis != 0, axis == 0, 0));
    const bsp_vec3 t = bsp_quake_in_scene(scene, bsp_vec3_of(0, -(axis == 2), -(axis != 2)));
    return (bsp_mapping){{{s.x, s.y, s.z, 0}, {t.x, t.y, t.z, 0}}};
}

/* A quarter turn leaves errors such as 6e-17. Engines and light tools that round them differently
 * would disagree about the size of a lightmap, and so shear it. */
static double snap_to_integer(double value)
{
    const double tolerance = 2e-6;
    return fabs(value - round(value)) < tolerance ? round(value) : value;
}

static void set_rows(const bsp_quake_tables *tables, const bsp_surface *surface,
                     const bsp_miptex *texture, bsp_quake_texinfo *texinfo)
{
    enum { SIZE_OF_MISSING = 64 };
    const bsp_scene *const scene = &tables->level->scene;
    bsp_mapping mapping = bsp_placed_mapping_from_top(scene, surface);
    for (int i = 0; (surface->flags & BSP_SURFACE_REPEATS) && i < 4; i++) {
        mapping.rows[0][i] *= texture->width > 0 ? texture->width : SIZE_OF_MISSING;
        mapping.rows[1][i] *= texture->height > 0 ? texture->height : SIZE_OF_MISSING;
    }
    for (int i = 0; i < 8; i++)
        mapping.rows[i / 4][i % 4] = snap_to_integer(mapping.rows[i / 4][i % 4]);
    const bsp_vec3 normal = bsp_plane_normal(bsp_level_planes(tables->level), surface->plane);
    if (!is_usable(&mapping, normal)) {
        bsp_warn(&tables->options->warnings, bsp_scene_place(scene, surface->object, surface->line),
                 "resetting a texture alignment that is edge-on to its face");
        mapping = plain_mapping(scene, normal);
    }
    for (int i = 0; i < 8; i++)
        texinfo->rows[i / 4][i % 4] = (float)mapping.rows[i / 4][i % 4] + 0.0F; /* Never -0. */
}

static bool is_unlit(const bsp_quake_tables *tables, const bsp_surface *surface, const char *name)
{
    const bsp_quake_options *const options = &tables->options->quake;
    if (name[0] != '*')
        return bsp_text_starts_with(name, "sky") && !options->lit_sky;
    const bsp_scene *const scene = &tables->level->scene;
    const uint32_t entity = scene->objects.items[surface->object].entity;
    const double split = bsp_quake_key_number(scene, entity, "_splitturb", !options->unlit_liquids);
    return bsp_quake_key_number(scene, entity, "_litwater", split) <= 0;
}

static flagged_texinfo texinfo_of(const bsp_quake_tables *tables,
                                  const bsp_quake_textures *textures,
                                  bsp_quake_light_flag_table *flags, const bsp_surface *surface)
{
    bsp_quake_texinfo texinfo = {.texture = textures->by_material[surface->material]};
    const bsp_miptex *const texture = &textures->list.items[texinfo.texture];
    set_rows(tables, surface, texture, &texinfo);
    const bool unlit = is_unlit(tables, surface, texture->name);
    texinfo.flags = unlit ? BSP_QUAKE_TEXINFO_SPECIAL : 0;
    return (flagged_texinfo){texinfo, bsp_quake_light_flags_of(flags, surface, unlit),
                             (surface->flags & BSP_SURFACE_NO_AMBIENT) != 0};
}

static bsp_bytes texinfo_json(const bsp_quake_tables *tables, const flagged_texinfos *texinfos,
                              const bsp_quake_light_flag_table *flags)
{
    bsp_buffer json = {0};
    BSP_PUSH(tables->arena, json, '{');
    for (uint32_t i = 0; i < texinfos->count; i++)
        bsp_buffer_printf(tables->arena, &json, "%s\n\"%u\": %s", i > 0 ? "," : "", i,
                          bsp_quake_light_flags_text(flags, texinfos->items[i].light_flags));
    bsp_buffer_printf(tables->arena, &json, "\n}\n");
    return bsp_buffer_bytes(&json);
}

bsp_quake_face_texinfos bsp_quake_add_texinfos(bsp_quake_tables *tables,
                                               const bsp_quake_textures *textures)
{
    const bsp_level *const level = tables->level;
    bsp_arena *const scratch = bsp_arena_child(tables->arena);
    bsp_quake_light_flag_table flags = bsp_quake_light_flag_table_start(scratch, &level->scene);
    flagged_texinfos texinfos = {0};
    bsp_hash_index index = {0};
    uint32_t *const by_surface = bsp_alloc_nones(scratch, level->scene.surfaces.count);
    uint32_t *const by_face = bsp_alloc_nones(tables->arena, level->faces.count);
    for (uint32_t i = 0; i < level->faces.count; i++) {
        if (!bsp_face_is_drawn(&level->faces.items[i]))
            continue;
        const uint32_t surface = level->faces.items[i].surface;
        if (by_surface[surface] == BSP_NONE) {
            const flagged_texinfo texinfo =
                texinfo_of(tables, textures, &flags, &level->scene.surfaces.items[surface]);
            by_surface[surface] = BSP_INTERN(tables->arena, texinfos, &index, &texinfo);
        }
        by_face[i] = by_surface[surface];
    }
    bool *const silent = BSP_NEW(tables->arena, bool, texinfos.count);
    for (uint32_t i = 0; i < texinfos.count; i++) {
        BSP_PUSH(tables->arena, tables->file.texinfos, texinfos.items[i].texinfo);
        silent[i] = texinfos.items[i].is_silent;
    }
    const bsp_quake_face_texinfos result = {by_face, texinfo_json(tables, &texinfos, &flags),
                                            silent};
    bsp_arena_free(scratch);
    return result;
}
