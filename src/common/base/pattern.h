/* Shell patterns. Windows has no fnmatch, and that of POSIX depends on the locale. */
#ifndef BSP_BASE_PATTERN_H
#define BSP_BASE_PATTERN_H

#include <stdbool.h>

/* "*" is any text, "?" any byte, "[a-z]" one of a set and "[!a-z]" one outside it. A backslash
 * makes the next byte stand for itself. */
bool bsp_pattern_matches(const char *pattern, const char *name);

#endif
