/* Reading whole files, and telling files and their names apart. */
#ifndef BSP_BASE_FILE_H
#define BSP_BASE_FILE_H

#include "common/base/os.h"

#define BSP_LARGEST_FILE ((size_t)1 << 31)

/* A NUL follows the bytes and is not counted. */
bsp_status bsp_file_read(bsp_arena *arena, const char *path, bsp_bytes *out, bsp_error *err);

/* Whether there is a regular file with just these bytes. */
bool bsp_file_holds(bsp_arena *scratch, const char *path, bsp_bytes contents);

static inline bool bsp_is_same_file(bsp_file_stamp a, bsp_file_stamp b)
{
    return a.type != BSP_FILE_ABSENT && a.type == b.type && a.device == b.device &&
           a.inode == b.inode;
}

static inline bool bsp_is_same_version(bsp_file_stamp a, bsp_file_stamp b)
{
    return bsp_is_same_file(a, b) && a.size == b.size && a.modified == b.modified;
}

/* Makes the folder, and any above it that are missing. */
bsp_status bsp_make_folders(bsp_arena *scratch, const char *path, bsp_error *err);

/* The open descriptor that a path such as /dev/stdout stands for, or -1. */
int bsp_path_descriptor(const char *path);

/* Whether the path names a device, a pipe or the standard output, which have no side files. */
bool bsp_is_stream(bsp_arena *scratch, const char *path);

/* One spelling for all the paths that lead to a file, which need not exist: symbolic links are
 * followed, even to nothing. */
const char *bsp_path_resolve(bsp_arena *arena, const char *path);

/* A resolved path in a spelling that is the same for all names of one place, to compare. */
const char *bsp_path_key(bsp_arena *arena, const char *path);

/* What follows the last separator. */
const char *bsp_path_name(const char *path);

/* The last dot of the name and what follows it, or the empty string that ends the path. */
const char *bsp_path_extension(const char *path);

/* Compares without case. An extension includes its dot. */
bool bsp_path_has_extension(const char *path, const char *extension);

char *bsp_path_with_extension(bsp_arena *arena, const char *path, const char *extension);

/* Where `relative` lies when it is taken from the folder that holds `path`. */
char *bsp_path_beside(bsp_arena *arena, const char *path, const char *relative);

#endif
