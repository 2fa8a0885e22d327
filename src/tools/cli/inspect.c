#include "tools/cli/inspect.h"

void tool_declare_open_options(tool_options *options, bsp_open_options *open)
{
    tool_add(options, "hull=N", tool_whole_number(&open->hull, 0, BSP_QUAKE_MOST_HULLS - 1),
             "use collision hull N of a .bsp (1 is the player's)");
    tool_add(options, "level=NAME", tool_text(&open->level), "use that level of a WAD");
    tool_add(options, "gl-nodes", tool_switch(&open->gl_nodes), "use that level's GL nodes");
}

bsp_status tool_open(bsp_transaction *transaction, const char *path, const bsp_open_options *open,
                     bsp_inspected *file, bsp_error *err)
{
    bsp_transaction_reads(transaction, path);
    const bsp_status status = bsp_inspect_file(transaction->arena, path, open, file, err);
    if (status == BSP_OK && file->kind == BSP_INSPECTED_BSPZ) {
        transaction->level = &file->level;
        transaction->level_path = path;
    }
    return status;
}
