#include "tools/cli/lines.h"

#include <stdio.h>

bool tool_read_line(bsp_arena *arena, tool_line *line)
{
    line->count = 0;
    for (int byte = 0; byte != '\n' && (byte = getchar()) != EOF;)
        BSP_PUSH(arena, *line, (char)byte);
    BSP_PUSH(arena, *line, '\0');
    return --line->count > 0 && !ferror(stdin);
}
