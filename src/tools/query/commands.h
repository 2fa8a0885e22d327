/* The questions of bsp-query(1): a line of text in, a JSON object out. */
#ifndef BSP_TOOLS_QUERY_COMMANDS_H
#define BSP_TOOLS_QUERY_COMMANDS_H

#include "common/base/json.h"
#include "query/index.h"

/* A NUL follows the line. A bad one gets {"error": "..."}. The arena owns the answer. */
json_t *bsp_answer(bsp_arena *arena, const bsp_index *index, uint32_t model, const char *line,
                   size_t length);

#endif
