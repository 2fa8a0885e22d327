#include "tools/cli/export.h"

#include <unistd.h>

#include "tools/cli/save.h"
#include "tools/cli/tool.h"

void tool_take_wad_path(bsp_export_options *options, const char *argument)
{
    if (options->quake.wad_folders)
        tool_wrong_call("give --wad-path once, with semicolons between the folders");
    options->quake.wad_folders = argument;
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
