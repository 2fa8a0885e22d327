/* Writing files so that no signal leaves half of one behind. */
#ifndef BSP_TOOLS_CLI_SAVE_H
#define BSP_TOOLS_CLI_SAVE_H

#include "common/level/storage.h"

void tool_catch_signals(void);

/* bsp_file_replace, with interrupts put off until it is done. Safe from many threads. */
bsp_status tool_save(bsp_arena *scratch, const char *path, bsp_bytes contents, bsp_error *err);

bsp_status tool_save_parts(bsp_arena *scratch, const char *path, bsp_encoded file, bsp_error *err);

bsp_status tool_save_level(bsp_arena *scratch, const char *path, const bsp_level *level,
                           uint32_t workers, bsp_error *err);

#endif
