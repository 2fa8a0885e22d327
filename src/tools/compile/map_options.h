/* The options of bsp-build that change what is read from a .map. */
#ifndef BSP_TOOLS_COMPILE_MAP_OPTIONS_H
#define BSP_TOOLS_COMPILE_MAP_OPTIONS_H

#include "formats/source.h"
#include "tools/cli/options.h"

void tool_declare_map_options(tool_options *options, bsp_map_options *map);

#endif
