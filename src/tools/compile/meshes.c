#include "tools/compile/meshes.h"

#include <stdio.h>
#include <stdlib.h>

static void *grow_by_one(void *items, uint32_t *count, size_t item_size)
{
    items = realloc(items, ++*count * item_size);
    if (!items) {
        perror("bsp-build");
        exit(BSP_SYSTEM_FAILURE);
    }
    return items;
}

void tool_take_mesh_option(bsp_compile_options *options, int code, const char *argument)
{
    static bsp_detail_rule *rules;
    static bsp_vec3 *viewpoints;
    bsp_decompose_options *const decompose = &options->decompose;
    bsp_build_options *const build = &options->build;
    switch (code) {
    case TOOL_AUTO_DETAIL:
        decompose->automatic = tool_choice("--auto-detail", argument, bsp_auto_detail_names,
                                           BSP_COUNT_OF(bsp_auto_detail_names));
        break;
    case TOOL_DETAIL:
    case TOOL_STRUCTURE:
        decompose->rules = rules = grow_by_one(rules, &decompose->rule_count, sizeof *rules);
        rules[decompose->rule_count - 1] = (bsp_detail_rule){argument, code == TOOL_DETAIL};
        break;
    case TOOL_OCCLUDERS:
        decompose->occluders = tool_whole_number("--occluders", argument, 1, INT32_MAX);
        break;
    case TOOL_TWO_WAY:
        decompose->two_way = true;
        break;
    default:
        build->viewpoints = viewpoints =
            grow_by_one(viewpoints, &build->viewpoint_count, sizeof *viewpoints);
        tool_point("--viewpoint", argument, viewpoints[build->viewpoint_count - 1].v);
    }
}
