#include "targets/mesh/source.h"

#include <string.h>
#include <zlib.h>

#include "common/base/file.h"
#include "common/level/meta.h"

void mesh_reading_start(mesh_reading *self, bsp_arena *arena, const char *path, bsp_error *err)
{
    *self = (mesh_reading){.reading = {&self->scene, bsp_arena_child(arena), &self->options,
                                       &self->warnings, &self->files, err},
                           .options = bsp_import_defaults()};
    bsp_scene_init(&self->scene, arena, BSP_UP_Y);
    BSP_PUSH(arena, self->files.paths, path);
}

static const json_t *recorded(bsp_arena *arena, const bsp_level *level, const char *key)
{
    return json_object_get(json_object_get(bsp_level_meta(arena, level), "source"), key);
}

static mesh_source_kind kind_by_name(const char *path)
{
    if (bsp_path_has_extension(path, ".gltf") || bsp_path_has_extension(path, ".glb"))
        return MESH_SOURCE_GLTF;
    return bsp_path_has_extension(path, ".obj") ? MESH_SOURCE_OBJ : MESH_SOURCE_NONE;
}

mesh_source_kind mesh_find_source(bsp_arena *arena, const bsp_level *level,
                                  const bsp_export_options *options, const char **path)
{
    const char *const name = bsp_level_source_name(arena, level);
    const mesh_source_kind kind =
        bsp_scene_is_mesh(&level->scene) ? kind_by_name(name) : MESH_SOURCE_NONE;
    *path = options->mesh.source ? options->mesh.source : options->input;
    if (kind == MESH_SOURCE_NONE || options->mesh.source || kind_by_name(*path) == kind)
        return kind;
    bsp_warn(&options->warnings, BSP_NOWHERE,
             "writing the compiled faces, without the source's %s; to keep those, give --source=%s",
             kind == MESH_SOURCE_OBJ
                 ? "own triangles, normals, colours and textures"
                 : "own triangles, materials, images, normals, colours, further texture "
                   "coordinates, extras, skins and animations",
             name);
    return MESH_SOURCE_NONE;
}

bsp_status mesh_load_source(bsp_arena *arena, const bsp_level *level, const char *path,
                            bsp_bytes *contents, bsp_error *err)
{
    const bsp_status status = bsp_file_read(arena, path, contents, err);
    if (status != BSP_OK)
        return status;
    const char *const expected = json_string_value(recorded(arena, level, "crc32"));
    const char *const crc =
        bsp_alloc_printf(arena, "%08lx", crc32_z(0, contents->data, contents->size));
    if (!expected || strcmp(crc, expected) != 0 ||
        json_number_value(recorded(arena, level, "size")) != (double)contents->size)
        return bsp_fail(err, BSP_BAD_INPUT, (bsp_place){path, 0},
                        "this is not the %s that the level was compiled from; compile it again",
                        bsp_level_source_name(arena, level));
    return BSP_OK;
}

static bool same_object(const bsp_scene *a, const bsp_scene *b, uint32_t number)
{
    const bsp_object *const one = &a->objects.items[number];
    const bsp_object *const other = &b->objects.items[number];
    for (int i = 0; i < 12; i++)
        if (one->transform[i / 4][i % 4] != other->transform[i / 4][i % 4])
            return false;
    return one->parent == other->parent &&
           strcmp(bsp_scene_string(a, one->name), bsp_scene_string(b, other->name)) == 0;
}

static bool has_all_points(bsp_arena *arena, const bsp_scene *source, const bsp_scene *compiled)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    BSP_ARRAY(bsp_vec3) points = {0};
    bsp_hash_index index = {0};
    for (uint32_t i = 0; i < source->outline_corners.count; i++)
        BSP_INTERN(scratch, points, &index, &source->outline_corners.items[i].at);
    bool has_all = true;
    for (uint32_t i = 0; has_all && i < compiled->points.count; i++)
        has_all = bsp_hash_find_record(&index, points.items, &compiled->points.items[i],
                                       sizeof *points.items) != BSP_NONE;
    bsp_arena_free(scratch);
    return has_all;
}

bsp_status mesh_check_source(bsp_arena *arena, const bsp_level *level, const mesh_reading *read,
                             bsp_error *err)
{
    const bsp_scene *const compiled = &level->scene;
    bool is_same = compiled->objects.count == read->scene.objects.count &&
                   compiled->materials.count == read->scene.materials.count;
    for (uint32_t i = 0; is_same && i < compiled->objects.count; i++)
        is_same = same_object(compiled, &read->scene, i);
    if (!is_same)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the level's objects are no longer those of its source; export it without "
                        "--source, or compile the source again");
    if (read->files.paths.count > 1 && !has_all_points(arena, &read->scene, compiled))
        return bsp_fail(err, BSP_BAD_INPUT, (bsp_place){read->files.paths.items[0], 0},
                        "its buffers have changed since the level was compiled; compile it again");
    return BSP_OK;
}
