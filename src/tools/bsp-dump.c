#include <float.h>
#include <stdio.h>

#include "common/base/file.h"
#include "common/base/text.h"
#include "common/level/storage.h"
#include "inspect/dump.h"
#include "query/locate.h"
#include "tools/cli/save.h"
#include "tools/cli/tool.h"

enum { FORMAT_CODE = TOOL_FIRST_CODE, META_CODE, NODE_CODE, DEPTH_CODE, HEIGHT_CODE, EYE_CODE };

static const char *const formats[] = {[BSP_DUMP_TEXT] = "text",
                                      [BSP_DUMP_JSON] = "json",
                                      [BSP_DUMP_DOT] = "dot",
                                      [BSP_DUMP_SVG] = "svg",
                                      [BSP_DUMP_META] = "meta"};

typedef struct settings {
    tool_call call;
    bsp_dump_options options;
    bool has_format;
    bsp_vec3 eye;
} settings;

static void take_option(void *context, int code, const char *argument)
{
    settings *const self = context;
    switch (code) {
    case NODE_CODE:
        self->options.node = tool_whole_number("--node", argument, 0, BSP_LEAF_BIT - 1);
        break;
    case DEPTH_CODE:
        self->options.depth = tool_whole_number("--depth", argument, 0, BSP_ANY_DEPTH);
        break;
    case HEIGHT_CODE:
        self->options.height = tool_number("--height", argument, -DBL_MAX, DBL_MAX);
        break;
    case EYE_CODE:
        tool_point("--eye", argument, self->eye.v);
        self->options.eye = &self->eye;
        break;
    default:
        self->options.format =
            code == META_CODE ? BSP_DUMP_META
                              : tool_choice("--format", argument, formats, BSP_COUNT_OF(formats));
        self->has_format = true;
    }
}

static const tool_spec spec = {
    .name = "bsp-dump",
    .usage = "FILE",
    .help = "Write out a compiled level as a tree, as data, as a graph or as a floor plan.\n\n"
            "      --format=FORMAT     text, json, dot, svg or meta\n"
            "                          (default: the output's extension, else text)\n"
            "      --meta              show only the metadata, as --format=meta does\n"
            "      --node=N            show only the subtree of node N\n"
            "      --depth=N           go no more than N levels down\n"
            "      --height=H          cut the plan at H (default: where it meets most wall)\n"
            "      --eye=X,Y,Z         light only what the PVS lets this point see\n",
    .example = "  bsp-dump --depth=3 e1m1.bspz\n  bsp-dump --height=64 -o plan.svg e1m1.bspz\n",
    .common = TOOL_OUTPUT | TOOL_JSON,
    .output_help = "write to FILE, not to the standard output",
    .options = (const struct option[]){{"format", required_argument, NULL, FORMAT_CODE},
                                       {"meta", no_argument, NULL, META_CODE},
                                       {"node", required_argument, NULL, NODE_CODE},
                                       {"depth", required_argument, NULL, DEPTH_CODE},
                                       {"height", required_argument, NULL, HEIGHT_CODE},
                                       {"eye", required_argument, NULL, EYE_CODE},
                                       {0}},
    .take_option = take_option,
};

static bsp_dump_format implied_format(const tool_call *call)
{
    if (call->json)
        return BSP_DUMP_JSON;
    const char *const extension = bsp_path_extension(call->output ? call->output : "");
    for (uint32_t format = 0; *extension && format < BSP_COUNT_OF(formats); format++)
        if (bsp_text_equal(extension + 1, formats[format]))
            return format;
    return BSP_DUMP_TEXT;
}

static bsp_status look_from_eye(bsp_arena *arena, const bsp_level *level, bsp_dump_options *options,
                                bsp_error *err)
{
    if (level->pvs.count == 0)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "--eye needs a PVS: run bsp-vis first");
    const bsp_index index = bsp_index_of(arena, level);
    options->eye_row = bsp_pvs_row_at(&index, 0, *options->eye);
    if (!options->eye_row)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                        "the eye is in a wall or outside the level");
    if (isnan(options->height))
        options->height = options->eye->v[level->scene.up];
    return BSP_OK;
}

static bsp_status dump(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    settings *const self = context;
    bsp_level level;
    bsp_bytes text;
    bsp_status status = bsp_level_load(arena, input, self->call.workers, &level, err);
    if (status == BSP_OK && self->options.eye)
        status = look_from_eye(arena, &level, &self->options, err);
    if (status == BSP_OK)
        status = bsp_dump(arena, &level, &self->options, &text, err);
    if (status != BSP_OK)
        return status;
    if (self->call.output)
        return tool_save(arena, self->call.output, text, err);
    (void)fwrite(text.data, 1, text.size, stdout); /* tool_finish notices a failure. */
    return BSP_OK;
}

int main(int argc, char **argv)
{
    settings self = {.options = bsp_dump_defaults()};
    self.call = tool_start(&spec, &self, argc, argv);
    if (!self.has_format)
        self.options.format = implied_format(&self.call);
    if (!isnan(self.options.height) && self.options.format != BSP_DUMP_SVG)
        tool_wrong_call("--height is for --format=svg");
    if (self.options.eye && self.options.format != BSP_DUMP_SVG)
        tool_wrong_call("--eye is for --format=svg");
    if (self.call.output && bsp_path_has_extension(self.call.output, ".bspz"))
        tool_wrong_call("a dump is not a level: it will not be written to a .bspz");
    return tool_finish(tool_run_each(&self.call, dump, &self));
}
