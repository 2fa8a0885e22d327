/* Dependency rules that make and ninja both read. */
#ifndef TOOL_DEPFILE_H
#define TOOL_DEPFILE_H

#include "import/import.h"

/* Fails for a name that the syntax cannot hold. */
bsp_status tool_check_dependencies(const char *output, const bsp_source *source, bsp_error *err);

/* Appends the rule for one output, after the same check. */
bsp_status tool_add_dependencies(bsp_arena *arena, bsp_buffer *rules, const char *output,
                                 const bsp_source *source, bsp_error *err);

#endif
