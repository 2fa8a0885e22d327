/* Conversions between UTF-8 and UTF-16. */
#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <wchar.h>
#include <windows.h>

#include "common/base/os/windows/unicode.h"

const wchar_t *bsp_widen_path(const char *path, bsp_wide_path *wide)
{
    enum { LONGEST_PLAIN = MAX_PATH - 12 };
    bsp_wide_path given;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, given.text, BSP_LONGEST_PATH))
        return L"";
    const DWORD length = GetFullPathNameW(given.text, BSP_LONGEST_PATH, wide->text, NULL);
    if (length == 0 || length + 8 > BSP_LONGEST_PATH)
        return L"";
    if (length < LONGEST_PLAIN || wcsncmp(wide->text, L"\\\\?\\", 4) == 0)
        return wide->text;
    given = *wide;
    const bool is_share = wcsncmp(given.text, L"\\\\", 2) == 0;
    wcscpy(wide->text, is_share ? L"\\\\?\\UNC" : L"\\\\?\\");
    return wcscat(wide->text, given.text + is_share);
}

size_t bsp_narrow_size(const wchar_t *text)
{
    return (size_t)WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
}

char *bsp_narrow_into(char *buffer, const wchar_t *text)
{
    WideCharToMultiByte(CP_UTF8, 0, text, -1, buffer, (int)bsp_narrow_size(text), NULL, NULL);
    return buffer;
}

char *bsp_narrow(bsp_arena *arena, const wchar_t *text)
{
    return bsp_narrow_into(BSP_NEW(arena, char, bsp_narrow_size(text)), text);
}

#else
typedef int bsp_os_is_not_windows; /* C allows no empty file. */
#endif
