/* Saving a level in the format that the file's name asks for. */
#ifndef TOOL_EXPORT_H
#define TOOL_EXPORT_H

#include "export/export.h"

/* A name whose extension no writer has gets a .bspz. */
bsp_status tool_export(bsp_arena *scratch, const char *path, const bsp_level *level,
                       const bsp_export_options *options, bsp_error *err);

#endif
