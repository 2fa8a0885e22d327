/* Conversions between our UTF-8 and the UTF-16 of Windows, so that a name may be in any script. */
#ifndef BSP_BASE_OS_WINDOWS_UNICODE_H
#define BSP_BASE_OS_WINDOWS_UNICODE_H

#include "common/base/arena.h"

enum { BSP_LONGEST_PATH = 4096 };

typedef struct bsp_wide_path {
    wchar_t text[BSP_LONGEST_PATH];
} bsp_wide_path;

/* The result is absolute, and has the prefix that a path past MAX_PATH needs. What cannot be
 * converted comes out empty, and so names no file. */
const wchar_t *bsp_widen_path(const char *path, bsp_wide_path *wide);

size_t bsp_narrow_size(const wchar_t *text); /* With the NUL. */
char *bsp_narrow_into(char *buffer, const wchar_t *text);
char *bsp_narrow(bsp_arena *arena, const wchar_t *text);

#endif
