#include "tools/compile/pointfile.h"

#include <unistd.h>

#include "common/base/file.h"
#include "tools/cli/save.h"

/* Editors join the points, but engines draw only dots, so these must lie close together. */
#define DOT_SPACING 4.0
#define MOST_DOTS_A_LEG 512.0

static void add_dot(bsp_arena *arena, bsp_buffer *text, bsp_vec3 at)
{
    bsp_buffer_printf(arena, text, "%.3f %.3f %.3f\n", at.x, at.y, at.z);
}

bsp_status tool_update_pointfile(bsp_arena *scratch, const char *output, const bsp_level *level,
                                 bsp_error *err)
{
    const char *const path = bsp_path_with_extension(scratch, output, ".pts");
    if (level->leak.count == 0) {
        unlink(path);
        return BSP_OK;
    }
    bsp_buffer text = {0};
    for (const bsp_vec3 *from = level->leak.items; from < &BSP_LAST(level->leak); from++) {
        const double length = bsp_vec3_length(bsp_vec3_sub(from[1], from[0]));
        const int dots = (int)fmin(ceil(length / DOT_SPACING), MOST_DOTS_A_LEG);
        for (int i = 0; i < dots; i++)
            add_dot(scratch, &text, bsp_vec3_lerp(from[0], from[1], (double)i / dots));
    }
    add_dot(scratch, &text, BSP_LAST(level->leak));
    return tool_save(scratch, path, bsp_buffer_bytes(&text), err);
}
