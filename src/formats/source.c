#include "formats/source.h"

#include <string.h>
#include <zlib.h>

#include "common/base/file.h"
#include "formats/file_kind.h"
#include "formats/limits.h"
#include "formats/reader.h"

#define MIB ((size_t)1 << 20)

typedef struct format {
    const char *extension;
    bsp_status (*read)(const bsp_reading *reading, bsp_bytes contents);
    size_t largest_file; /* Also of the files that it names. */
} format;

/* Text takes many times its size in memory once it is parsed, and JSON the most. */
static const format formats[] = {
    {".map", bsp_read_map, 512 * MIB},          {".obj", bsp_read_obj, 1024 * MIB},
    {".gltf", bsp_read_gltf, BSP_LARGEST_FILE}, {".glb", bsp_read_gltf, BSP_LARGEST_FILE},
    {".json", bsp_read_json_plan, 64 * MIB},    {".wad", bsp_read_wad, BSP_LARGEST_FILE},
};

/* An input may name only regular files: reading a pipe could block for ever. */
static bsp_status load_regular_file(void *context, bsp_arena *arena, const char *path,
                                    bsp_bytes *out, bsp_error *err)
{
    (void)context;
    const bsp_file_type type = bsp_file_stamp_of(path).type;
    if (type == BSP_FILE_ABSENT) {
        bsp_fail_errno(err, path, "open");
        return BSP_BAD_INPUT; /* The fault is in the input that names the file. */
    }
    if (type != BSP_FILE_REGULAR)
        return bsp_fail(err, BSP_BAD_INPUT, (bsp_place){path, 0}, "not a regular file");
    return bsp_file_read(arena, path, out, err);
}

bsp_import_options bsp_import_defaults(void)
{
    return (bsp_import_options){
        .up = BSP_UP_Y, .loader = {load_regular_file, NULL}, .finish = bsp_finish_defaults()};
}

static const format *format_named_by(const char *path)
{
    for (size_t i = 0; i < BSP_COUNT_OF(formats); i++)
        if (bsp_path_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

static const format *find_format(const char *path, bsp_bytes contents, bsp_error *err)
{
    /* Doom editors hand their WADs over as .tmp files. */
    if (bsp_file_kind_by_name(path) == BSP_FILE_UNKNOWN &&
        bsp_file_kind_by_contents(contents) == BSP_FILE_WAD)
        path = ".wad";
    const format *const found = format_named_by(path);
    if (!found)
        bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                 "unknown format: the name must end in .map, .obj, .gltf, .glb, .json or .wad");
    return found;
}

static bsp_status check_size(const format *kind, uint64_t size, bsp_error *err)
{
    if (size > kind->largest_file)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the file is larger than the limit of %zu MiB for a %s",
                        kind->largest_file / MIB, kind->extension);
    return BSP_OK;
}

bsp_status bsp_import(bsp_arena *arena, const char *path, const bsp_import_options *options,
                      bsp_scene *scene, bsp_source *source, bsp_error *err)
{
    /* Only to spare the reading. A pipe tells no size, and is checked once it is read. */
    const format *const named = format_named_by(path);
    if (named && check_size(named, bsp_file_stamp_of(path).size, err) != BSP_OK)
        return BSP_BAD_INPUT;

    bsp_arena *const file_owner = bsp_arena_child(arena);
    bsp_bytes contents;
    bsp_status status = bsp_file_read(file_owner, path, &contents, err);
    if (status == BSP_OK)
        status = bsp_import_bytes(arena, path, contents, options, scene, source, err);
    bsp_arena_free(file_owner);
    return status;
}

typedef struct recording_loader {
    bsp_loader inner;
    const format *format;
    bsp_arena *arena;
    bsp_source *source;
} recording_loader;

static bsp_status load_and_record(void *context, bsp_arena *arena, const char *path, bsp_bytes *out,
                                  bsp_error *err)
{
    const recording_loader *const self = context;
    const bsp_status status = self->inner.load(self->inner.context, arena, path, out, err);
    if (status != BSP_OK)
        return status;
    if (check_size(self->format, out->size, err) != BSP_OK)
        return BSP_BAD_INPUT;
    const char *const input = self->source->paths.items[0];
    const size_t folder_length = (size_t)(bsp_path_name(input) - input);
    const char *const name = strncmp(path, input, folder_length) == 0 ? path + folder_length : path;
    const bsp_named_file file = {bsp_alloc_printf(self->arena, "%s", name), out->size,
                                 (uint32_t)crc32_z(0, out->data, out->size)};
    BSP_PUSH(self->arena, self->source->named, file);
    return BSP_OK;
}

bsp_status bsp_import_bytes(bsp_arena *arena, const char *path, bsp_bytes contents,
                            const bsp_import_options *options, bsp_scene *scene, bsp_source *source,
                            bsp_error *err)
{
    const format *const found = find_format(path, contents, err);
    if (!found || check_size(found, contents.size, err) != BSP_OK)
        return BSP_BAD_INPUT;
    *source = (bsp_source){.format = found->extension + 1,
                           .size = contents.size,
                           .crc32 = (uint32_t)crc32_z(0, contents.data, contents.size)};
    BSP_PUSH(arena, source->paths, bsp_alloc_printf(arena, "%s", path));
    bsp_scene_init(scene, arena, options->up);

    recording_loader loader = {options->loader, found, arena, source};
    bsp_import_options recording = *options;
    recording.loader = (bsp_loader){load_and_record, &loader};
    const bsp_reading reading = {.scene = scene,
                                 .scratch = bsp_arena_child(arena),
                                 .options = &recording,
                                 .warnings = &options->finish.warnings,
                                 .source = source,
                                 .err = err};
    bsp_status status = found->read(&reading, contents);
    bsp_arena_free(reading.scratch);
    /* The glTF reader does not count the triangles of a file that these tools wrote. */
    if (status == BSP_OK && scene->outlines.count > BSP_MOST_TRIANGLES)
        status = bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                          "the scene has more than the limit of %d triangles", BSP_MOST_TRIANGLES);
    if (status == BSP_OK)
        status = bsp_override(scene, &options->overrides, reading.warnings, err);
    if (status == BSP_OK)
        bsp_scene_finish(scene, &options->finish);
    return status;
}
