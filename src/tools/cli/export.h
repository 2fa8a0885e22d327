/* What bsp-build and bsp-export share: the choice of the output's kind, and the writers' options.
 */
#ifndef BSP_TOOLS_CLI_EXPORT_H
#define BSP_TOOLS_CLI_EXPORT_H

#include "pipeline/export.h"
#include "tools/cli/tool.h"

typedef struct tool_export_settings {
    bsp_file_kind format; /* Unknown unless --format was given. */
    bsp_export_options options;
} tool_export_settings;

void tool_declare_export_options(tool_options *options, tool_export_settings *settings);

/* The output that the user named. Its kind is that of --format, else that of the name if a level
 * can be written so, else `otherwise`. */
bsp_output tool_named_level_output(const tool_export_settings *settings, const char *path,
                                   bsp_file_kind otherwise);

#endif
