#include "tools/cli/export.h"

#include "tools/cli/save.h"

bsp_status tool_export(bsp_arena *scratch, const char *path, const bsp_level *level,
                       const bsp_export_options *options, bsp_error *err)
{
    bsp_export_writer *const write = bsp_export_writer_for(path);
    if (!write)
        return tool_save_level(scratch, path, level, options->workers, err);
    bsp_export_files files = {0};
    bsp_status status = write(scratch, level, path, options, &files, err);
    for (uint32_t i = 0; status == BSP_OK && i < files.count; i++)
        status = tool_save(scratch, files.items[i].path, files.items[i].contents, err);
    return status;
}
