/* Whole files in and out, and their names. */
#ifndef BSP_BASE_FILE_H
#define BSP_BASE_FILE_H

#include "common/base/arena.h"

#define BSP_LARGEST_FILE ((size_t)1 << 31)

/* A NUL follows the bytes and is not counted. */
bsp_status bsp_file_read(bsp_arena *arena, const char *path, bsp_bytes *out, bsp_error *err);

/* Writes the parts one after another to a temporary file beside path, flushes it and renames it.
 * On failure an earlier file is untouched. A device or a pipe is written directly. */
bsp_status bsp_file_replace(bsp_arena *scratch, const char *path, const bsp_bytes *parts,
                            size_t part_count, bsp_error *err);

/* What follows the last slash. */
const char *bsp_path_name(const char *path);

/* The last dot of the name and what follows it, or the empty string that ends the path. */
const char *bsp_path_extension(const char *path);

/* Compares without case. An extension includes its dot. */
bool bsp_path_has_extension(const char *path, const char *extension);

char *bsp_path_with_extension(bsp_arena *arena, const char *path, const char *extension);

/* Where `relative` lies when it is taken from the folder that holds `path`. */
char *bsp_path_beside(bsp_arena *arena, const char *path, const char *relative);

#endif
