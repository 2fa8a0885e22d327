#include "verify/freshness.h"

#include <string.h>
#include <zlib.h>

#include "common/base/file.h"
#include "common/level/meta.h"
#include "formats/source.h"

static bool matches(bsp_arena *arena, const json_t *record, bsp_bytes contents)
{
    const char *const recorded = json_string_value(json_object_get(record, "crc32"));
    const uint32_t crc = (uint32_t)crc32_z(0, contents.data, contents.size);
    return recorded && strcmp(recorded, bsp_alloc_printf(arena, "%08x", crc)) == 0 &&
           json_integer_value(json_object_get(record, "size")) == (json_int_t)contents.size;
}

static void add_finding(bsp_arena *arena, bsp_verdict *verdict, bsp_severity severity,
                        const char *message)
{
    bsp_verdict_add(arena, verdict, severity, (bsp_finding){BSP_CHECK_SOURCE, .message = message});
}

static void compare(bsp_arena *arena, const json_t *record, const char *path, bsp_bytes contents,
                    bsp_verdict *verdict)
{
    bsp_verdict_tally(arena, verdict,
                      (bsp_check_tally){BSP_CHECK_SOURCE, "unchanged source files", 1});
    if (!matches(arena, record, contents))
        add_finding(arena, verdict, BSP_FAULT,
                    bsp_alloc_printf(arena, "%s has changed since the level was built", path));
}

static bool has_prefabs(const bsp_scene *scene)
{
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i].file != BSP_EMPTY_STRING)
            return true;
    return false;
}

bsp_status bsp_verify_freshness(bsp_arena *arena, const bsp_level *level, const char *path,
                                bsp_verdict *verdict, bsp_error *err)
{
    const json_t *const source = json_object_get(bsp_level_meta(arena, level), "source");
    bsp_bytes contents;
    const bsp_status status = bsp_file_read(arena, path, &contents, err);
    if (status != BSP_OK)
        return status;
    compare(arena, source, path, contents, verdict);

    const json_t *const included = json_object_get(source, "included");
    if (!included && has_prefabs(&level->scene))
        add_finding(arena, verdict, BSP_NOTE,
                    "the level has no checksums of its prefabs; build it again to record them");
    const bsp_loader loader = bsp_import_defaults().loader;
    for (size_t i = 0; i < json_array_size(included); i++) {
        const json_t *const record = json_array_get(included, i);
        const char *const name = json_string_value(json_object_get(record, "name"));
        const char *const file = bsp_path_beside(arena, path, name ? name : "");
        bsp_error cause;
        if (loader.load(loader.context, arena, file, &contents, &cause) == BSP_OK)
            compare(arena, record, file, contents, verdict);
        else
            add_finding(
                arena, verdict, BSP_FAULT,
                bsp_alloc_printf(arena, "%s, which the source named: %s", file, cause.message));
    }
    return BSP_OK;
}
