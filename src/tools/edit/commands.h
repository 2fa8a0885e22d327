/* Parses a line of bsp-edit(1) into changes. */
#ifndef BSP_TOOLS_EDIT_COMMANDS_H
#define BSP_TOOLS_EDIT_COMMANDS_H

#include "pipeline/edit/change.h"

/* A NUL follows the line. A blank one or a comment yields no changes. They live in the arena. */
bsp_status bsp_read_changes(bsp_arena *arena, const char *line, size_t length, bsp_changes *changes,
                            bsp_error *err);

#endif
