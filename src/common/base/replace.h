/* Replaces a set of files, all or none. pipeline/gate.h decides what may be replaced. */
#ifndef BSP_BASE_REPLACE_H
#define BSP_BASE_REPLACE_H

#include "common/base/file.h"

typedef struct bsp_replacement {
    const char *path;
    const bsp_bytes *parts; /* The contents, one after another; NULL to remove the file. */
    size_t part_count;
    bsp_file_stamp expected; /* Unless absent, the version that must still be there. */
} bsp_replacement;

/* Writes and flushes every file under a temporary name before it renames any, and undoes the
 * renames if one fails. A replaced file keeps its mode, and where allowed its owner and group.
 * A device, a pipe or an open descriptor is written directly. */
bsp_status bsp_replace_files(bsp_arena *scratch, const bsp_replacement *files, uint32_t count,
                             bsp_error *err);

/* Removes the temporary files that killed runs left in the folder that holds `path`. */
void bsp_remove_abandoned_files(bsp_arena *scratch, const char *path);

#endif
