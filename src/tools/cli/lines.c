#include "tools/cli/lines.h"

#include <stdio.h>
#include <string.h>

#include "common/base/text.h"

bool tool_read_line(bsp_arena *arena, tool_line *line)
{
    line->count = 0;
    for (int byte = 0; byte != '\n' && (byte = getchar()) != EOF;)
        BSP_PUSH(arena, *line, (char)byte);
    BSP_PUSH(arena, *line, '\0');
    return --line->count > 0 && !ferror(stdin);
}

const char *tool_line_text(const char *line, size_t length, bsp_error *err)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strlen(line) != length) {
        bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                 "the line holds a NUL: the input must be UTF-8 text, not UTF-16");
        return NULL;
    }
    const char *const rest = line + strcspn(line, "\r");
    if (rest[strspn(rest, TOOL_BLANKS)] != '\0') {
        bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                 "the line goes on after a carriage return: end lines with LF or CRLF");
        return NULL;
    }
    return bsp_text_starts_with(line, byte_order_mark) ? line + strlen(byte_order_mark) : line;
}
