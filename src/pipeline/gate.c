#include "pipeline/gate.h"

#include <string.h>
#include <zlib.h>

#include "common/level/meta.h"

static bool is_dump(bsp_file_kind kind)
{
    return kind >= BSP_FILE_TEXT && kind <= BSP_FILE_HTML;
}

/* Outputs of these kinds can also be a mapper's sources. */
static bool is_mesh(bsp_file_kind kind)
{
    return kind == BSP_FILE_OBJ || kind == BSP_FILE_GLB || kind == BSP_FILE_GLTF;
}

static const char *is_of_kind(bsp_arena *arena, bsp_file_kind found, bsp_file_kind wanted)
{
    return bsp_alloc_printf(arena, "it is %s, not %s", bsp_file_kind_description(found),
                            bsp_file_kind_description(wanted));
}

const char *bsp_reason_to_keep(bsp_arena *arena, const bsp_output *output, bsp_bytes contents)
{
    static const char foreign[] = "it was not written by these tools, or was edited since";
    const bsp_file_kind kind = output->kind;
    const bsp_file_kind named = bsp_file_kind_by_name(output->path);
    const bsp_file_kind found = bsp_file_kind_by_contents(contents);
    const bool is_recognised = found != BSP_FILE_UNKNOWN && found != BSP_FILE_TEXT;
    const bool must_be_ours = is_mesh(kind) || output->role >= BSP_OUTPUT_DEFAULT;

    /* Recognised contents count for more than the name. Plain text is not recognised. */
    const bool is_same_kind = found == kind && (is_recognised || is_dump(named));
    if (!is_same_kind && !bsp_name_suits_kind(output->path, kind))
        return is_of_kind(arena, named, kind);
    if (contents.size == 0)
        return NULL;
    if (found == kind)
        return must_be_ours && !bsp_file_is_generated(kind, contents) ? foreign : NULL;
    if (is_recognised)
        return is_of_kind(arena, found, kind);
    if (output->role == BSP_OUTPUT_SIDE || is_mesh(kind))
        return foreign;
    /* Under the kind's own extension, what cannot be recognised is a damaged output. */
    return named == kind ? NULL
                         : bsp_alloc_printf(arena, "it is not %s", bsp_file_kind_description(kind));
}

bool bsp_is_source_of(bsp_arena *scratch, const bsp_level *level, bsp_bytes contents)
{
    const json_t *const source = json_object_get(bsp_level_meta(scratch, level), "source");
    const char *const crc = json_string_value(json_object_get(source, "crc32"));
    return crc && json_number_value(json_object_get(source, "size")) == (double)contents.size &&
           strcmp(crc, bsp_alloc_printf(scratch, "%08lx",
                                        crc32_z(0, contents.data, contents.size))) == 0;
}
