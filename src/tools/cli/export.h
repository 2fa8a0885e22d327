/* Saving a level in the format that the file's name asks for. */
#ifndef BSP_TOOLS_CLI_EXPORT_H
#define BSP_TOOLS_CLI_EXPORT_H

#include "targets/export.h"
#include "tools/cli/tool.h"

/* The options that bsp-build and bsp-export share. */
enum { TOOL_WAD_PATH = 3 * TOOL_FIRST_CODE, TOOL_BSP2, TOOL_NODES, TOOL_COMPRESS, TOOL_REJECT };

/* clang-format off */
#define TOOL_EXPORT_OPTIONS \
    {"wad-path", required_argument, NULL, TOOL_WAD_PATH}, \
    {"bsp2", no_argument, NULL, TOOL_BSP2}, \
    {"nodes", required_argument, NULL, TOOL_NODES}, \
    {"compress", no_argument, NULL, TOOL_COMPRESS}, \
    {"reject", no_argument, NULL, TOOL_REJECT}
/* clang-format on */

#define TOOL_EXPORT_HELP                                                                           \
    "      --wad-path=A;B      for a .bsp: also look for WADs in these folders\n"                  \
    "      --bsp2              for a .bsp: write BSP2 even where BSP29 would do\n"                 \
    "      --nodes=FORMAT      for a .wad: vanilla (default), extended or gl\n"                    \
    "      --compress          for a .wad: compress the nodes\n"                                   \
    "      --reject            for a .wad: compute REJECT from the PVS\n"

void tool_take_export_option(bsp_export_options *options, int code, const char *argument);

/* A name whose extension no writer has gets a .bspz. */
bsp_status tool_export(bsp_arena *scratch, const char *path, const bsp_level *level,
                       const bsp_export_options *options, bsp_error *err);

#endif
