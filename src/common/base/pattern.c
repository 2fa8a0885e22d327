#include "common/base/pattern.h"

#include <string.h>

static bool set_holds(const char *first, const char *end, unsigned char byte)
{
    for (const char *at = first; at < end; at++) {
        const unsigned char low = (unsigned char)*at;
        if (at[1] == '-' && at + 2 < end)
            at += 2;
        if (byte >= low && byte <= (unsigned char)*at)
            return true;
    }
    return false;
}

/* What follows the pattern's first element if that matches the byte, or else NULL. */
static const char *match_byte(const char *pattern, char byte)
{
    if (*pattern == '[') {
        const bool is_negated = pattern[1] == '!' || pattern[1] == '^';
        const char *const first = pattern + 1 + is_negated;
        const char *const end = *first ? strchr(first + 1, ']') : NULL;
        if (end)
            return set_holds(first, end, (unsigned char)byte) != is_negated ? end + 1 : NULL;
    }
    if (*pattern == '?')
        return pattern + 1;
    pattern += *pattern == '\\' && pattern[1];
    return *pattern == byte ? pattern + 1 : NULL;
}

/* Only the latest star ever needs to take more, so nothing recurses. */
bool bsp_pattern_matches(const char *pattern, const char *name)
{
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if ((pattern = match_byte(pattern, *name))) {
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_end;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}
