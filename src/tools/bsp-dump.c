/* bsp-dump: a compiled level as text, JSON, a graph, a floor plan or a page to explore. */
#include <float.h>

#include "inspect/dump.h"
#include "pipeline/explorer.h"
#include "query/locate.h"
#include "tools/cli/commit.h"
#include "tools/cli/inspect.h"

/* The explorer is no plain dump: its page needs parts of the compiler. */
enum { FORMAT_HTML = BSP_DUMP_META + 1 };

static const char *const formats[] = {
    [BSP_DUMP_TEXT] = "text", [BSP_DUMP_JSON] = "json",         [BSP_DUMP_DOT] = "dot",
    [BSP_DUMP_SVG] = "svg",   [BSP_DUMP_ENTITIES] = "entities", [BSP_DUMP_META] = "meta",
    [FORMAT_HTML] = "html"};

static const bsp_file_kind kinds[] = {
    [BSP_DUMP_TEXT] = BSP_FILE_TEXT,     [BSP_DUMP_JSON] = BSP_FILE_JSON,
    [BSP_DUMP_DOT] = BSP_FILE_DOT,       [BSP_DUMP_SVG] = BSP_FILE_SVG,
    [BSP_DUMP_ENTITIES] = BSP_FILE_TEXT, [BSP_DUMP_META] = BSP_FILE_JSON,
    [FORMAT_HTML] = BSP_FILE_HTML};

typedef struct settings {
    tool_call call;
    uint32_t format;
    bsp_open_options open;
    bsp_dump_options options;
    bsp_output output;
    bsp_vec3 eye;
} settings;

static void declare(tool_options *options, void *context)
{
    settings *const self = context;
    bsp_dump_options *const dump = &self->options;
    tool_add(options, "format=FORMAT", TOOL_CHOICE(&self->format, formats),
             "text, json, dot, svg, html, entities or meta\n(default: the output's extension, else "
             "text)");
    tool_add(options, "meta", tool_constant(&self->format, BSP_DUMP_META),
             "show only the metadata, as --format=meta does");
    tool_add(options, "entities", tool_constant(&self->format, BSP_DUMP_ENTITIES),
             "show only the entities, as --format=entities does");
    tool_add(options, "world", tool_constant(&dump->model, 0),
             "show only the world, as --model=0 does");
    tool_add(options, "model=N", tool_whole_number(&dump->model, 0, BSP_NONE - 1),
             "show only model N");
    tool_add(options, "node=N", tool_whole_number(&dump->node, 0, BSP_LEAF_BIT - 1),
             "show only the subtree of node N");
    tool_add(options, "depth=N", tool_whole_number(&dump->depth, 0, BSP_ANY_DEPTH),
             "go no more than N levels down");
    tool_add(options, "height=H", tool_number(&dump->height, -DBL_MAX, DBL_MAX),
             "cut the plan at H (default: where it meets most wall)");
    tool_add(options, "eye=X,Y,Z", tool_point(&self->eye),
             "on the plan, shade what the PVS hides from this point");
    tool_declare_open_options(options, &self->open);
}

static const tool_spec spec = {
    .name = "bsp-dump",
    .usage = "FILE",
    .help =
        "Write out a .bspz, a .bsp or a WAD's level as a tree, as data, as a graph, as a floor\n"
        "plan, or as one HTML page on which to explore it in 3D.",
    .example = "  bsp-dump e1m1.bspz -o e1m1.html\n"
               "  bsp-dump --world --depth=3 e1m1.bspz\n"
               "  bsp-dump --hull=1 --height=64 -o plan.svg e1m1.bsp\n",
    .common = TOOL_JSON,
    .output_help = "write to FILE, not to the standard output",
    .declare = declare,
};

static uint32_t implied_format(const tool_call *call)
{
    if (call->json)
        return BSP_DUMP_JSON;
    const bsp_file_kind named = bsp_file_kind_by_name(call->output ? call->output : "");
    for (uint32_t format = 0; format < BSP_COUNT_OF(kinds); format++)
        if (kinds[format] == named)
            return format;
    if (call->output && bsp_path_has_extension(call->output, ".meta"))
        return BSP_DUMP_META;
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
    bsp_inspected file;
    bsp_bytes text;
    bsp_transaction transaction = {.arena = arena, .force = self->call.force};
    bsp_status status = tool_open(&transaction, input, &self->open, &file, err);
    if (status == BSP_OK && self->call.output)
        status = bsp_transaction_check(&transaction, &self->output, err);
    if (status == BSP_OK && self->options.eye)
        status = look_from_eye(arena, &file.level, &self->options, err);
    if (status == BSP_OK && self->format == FORMAT_HTML)
        text = bsp_explore(arena, &(bsp_explorer_request){input, &file, NULL, self->call.workers});
    else if (status == BSP_OK)
        status = bsp_dump(arena, &file, &self->options, &text, err);
    if (status != BSP_OK)
        return status;
    if (self->call.output)
        return tool_commit_file(&transaction, &self->output, text, err);
    (void)fwrite(text.data, 1, text.size, stdout); /* tool_finish notices a failure. */
    return BSP_OK;
}

/* With an explicit format, the output may have the extension of any kind of dump. */
static bsp_output output_of(const settings *self, bool has_format)
{
    const char *const path = self->call.output;
    bsp_output output = {path, kinds[self->format], BSP_OUTPUT_NAMED};
    for (size_t i = 0; path && has_format && i < BSP_COUNT_OF(kinds); i++)
        if (bsp_name_suits_kind(path, kinds[i]))
            output.role = BSP_OUTPUT_RENAMED;
    return output;
}

int main(int argc, char **argv)
{
    settings self = {.options = bsp_dump_defaults()};
    self.call = tool_start(&spec, &self, argc, argv);
    const tool_options *const given = self.call.options;
    const bool has_format = tool_is_given(given, "format") || tool_is_given(given, "meta") ||
                            tool_is_given(given, "entities");
    self.open.workers = self.call.workers;
    if (!has_format)
        self.format = implied_format(&self.call);
    if (self.format != FORMAT_HTML)
        self.options.format = self.format;
    self.output = output_of(&self, has_format);
    if (tool_is_given(given, "eye"))
        self.options.eye = &self.eye;
    if (!isnan(self.options.height) && self.format != BSP_DUMP_SVG)
        tool_wrong_call("--height is for --format=svg");
    if (self.options.eye && self.format != BSP_DUMP_SVG)
        tool_wrong_call("--eye is for --format=svg");
    if (self.format >= BSP_DUMP_ENTITIES) {
        tool_rule_out(given, "world", "a dump of the tree");
        tool_rule_out(given, "model", "a dump of the tree");
        tool_rule_out(given, "node", "a dump of the tree");
        tool_rule_out(given, "depth", "a dump of the tree");
    }
    if (kinds[self.format] != BSP_FILE_JSON)
        tool_rule_out(given, "json", "a run without --format");
    tool_report_unused(&self.call);
    return tool_finish(tool_run_each(&self.call, dump, &self));
}
