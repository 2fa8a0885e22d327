/* Saving a level in the format that the file's name asks for. */
#ifndef TOOL_EXPORT_H
#define TOOL_EXPORT_H

#include "export/export.h"

#define TOOL_QUAKE_HELP                                                                            \
    "      --wad-path=A;B      for a .bsp: also look for WADs in these folders\n"                  \
    "      --bsp2              for a .bsp: write BSP2 even where BSP29 would do\n"

void tool_take_wad_path(bsp_export_options *options, const char *argument);

/* A name whose extension no writer has gets a .bspz. */
bsp_status tool_export(bsp_arena *scratch, const char *path, const bsp_level *level,
                       const bsp_export_options *options, bsp_error *err);

#endif
