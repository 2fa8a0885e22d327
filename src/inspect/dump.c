#include "inspect/dump.h"

#include "common/level/meta.h"
#include "inspect/dumper.h"

bsp_status bsp_dump(bsp_arena *arena, const bsp_level *level, const bsp_dump_options *options,
                    bsp_bytes *text, bsp_error *err)
{
    if (options->node != BSP_NONE && options->node >= level->nodes.count)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                        "there is no node %u: the level has %u, numbered from 0", options->node,
                        level->nodes.count);

    bsp_dumper dumper = {arena, bsp_arena_child(arena), level, options, {0}};
    bsp_status status = BSP_OK;
    switch (options->format) {
    case BSP_DUMP_TEXT:
        bsp_dump_text(&dumper);
        break;
    case BSP_DUMP_JSON:
        bsp_dump_json(&dumper);
        break;
    case BSP_DUMP_DOT:
        bsp_dump_dot(&dumper);
        break;
    case BSP_DUMP_SVG:
        status = bsp_dump_svg(&dumper, err);
        break;
    case BSP_DUMP_META:
        BSP_DUMP_PRINT(&dumper, "%s\n", bsp_json_text(arena, bsp_level_meta(arena, level)));
        break;
    }
    bsp_arena_free(dumper.scratch);
    *text = bsp_buffer_bytes(&dumper.out);
    return status;
}
