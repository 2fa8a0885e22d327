/* The standard input, line by line, for the tools that another program drives through pipes. */
#ifndef BSP_TOOLS_CLI_LINES_H
#define BSP_TOOLS_CLI_LINES_H

#include "common/base/array.h"

#define TOOL_BLANKS " \t\r\n\v\f"

typedef BSP_ARRAY(char) tool_line;

/* Reads no further than the end of a line, which is kept. A NUL follows it and is not counted.
 * Returns false at the end of the input, or if reading failed, which ferror(stdin) tells. */
bool tool_read_line(bsp_arena *arena, tool_line *line);

/* The text of a line, after any byte order mark. A NUL must follow the line. Returns NULL, with
 * the cause, for a line in UTF-16 or one that holds several lines ended by carriage returns. */
const char *tool_line_text(const char *line, size_t length, bsp_error *err);

#endif
