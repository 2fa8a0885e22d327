#include "tools/cli/export.h"

#include <unistd.h>

#include "tools/cli/save.h"

void tool_take_export_option(bsp_export_options *options, int code, const char *argument)
{
    static const char *const node_formats[] = {"vanilla", "extended", "gl"};
    switch (code) {
    case TOOL_WAD_PATH:
        if (options->quake.wad_folders)
            tool_wrong_call("give --wad-path once, with semicolons between the folders");
        options->quake.wad_folders = argument;
        break;
    case TOOL_BSP2:
        options->quake.bsp2 = true;
        break;
    case TOOL_NODES:
        options->doom.format =
            tool_choice("--nodes", argument, node_formats, BSP_COUNT_OF(node_formats));
        break;
    case TOOL_COMPRESS:
        options->doom.compressed = true;
        break;
    default:
        options->doom.reject = true;
    }
}

bsp_status tool_export(bsp_arena *scratch, const char *path, const bsp_level *level,
                       const bsp_export_options *options, bsp_error *err)
{
    bsp_export_writer *const write = bsp_export_writer_for(path);
    if (!write)
        return tool_save_level(scratch, path, level, options->workers, err);
    bsp_export_files files = {0};
    bsp_status status = write(scratch, level, path, options, &files, err);
    for (uint32_t i = 0; status == BSP_OK && i < files.count; i++) {
        if (files.items[i].contents.data)
            status = tool_save(scratch, files.items[i].path, files.items[i].contents, err);
        else
            unlink(files.items[i].path);
    }
    return status;
}
