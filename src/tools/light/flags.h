/* The flags of ericw-tools' light, for bsp-light and for bsp-build's --light. */
#ifndef BSP_TOOLS_LIGHT_FLAGS_H
#define BSP_TOOLS_LIGHT_FLAGS_H

#include "light/light.h"
#include "tools/cli/progress.h"
#include "tools/quake/front.h"

/* The front's settings are a bsp_light_options. */
void tool_declare_light_flags(tool_front *front, tool_options *flags);

/* A tool_take for --light, whose target is a pointer to constant options. */
tool_take tool_take_light_flags;

/* Makes the options report to a bar, which must last as long as they are used. */
void tool_show_light_progress(bsp_light_options *options, tool_progress *bar, bool quiet);

#endif
