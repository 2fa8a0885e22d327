/* Dependency rules that make and ninja both read. */
#ifndef BSP_TOOLS_COMPILE_DEPFILE_H
#define BSP_TOOLS_COMPILE_DEPFILE_H

#include "formats/source.h"

/* Fails for a name that the syntax cannot hold. */
bsp_status tool_check_dependencies(const char *output, const bsp_source *source, bsp_error *err);

/* Appends the rule for one output, after the same check. */
bsp_status tool_add_dependencies(bsp_arena *arena, bsp_buffer *rules, const char *output,
                                 const bsp_source *source, bsp_error *err);

#endif
