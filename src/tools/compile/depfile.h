/* Dependency rules that make and ninja both read. */
#ifndef BSP_TOOLS_COMPILE_DEPFILE_H
#define BSP_TOOLS_COMPILE_DEPFILE_H

#include "formats/source.h"
#include "pipeline/gate.h"

static inline bsp_output tool_depfile_output(const char *path)
{
    return (bsp_output){path, BSP_FILE_DEPFILE, BSP_OUTPUT_NAMED};
}

/* Appends the rule for one output. Fails for a name that the syntax cannot hold. */
bsp_status tool_add_dependencies(bsp_arena *arena, bsp_buffer *rules, const char *output,
                                 const bsp_source *source, bsp_error *err);

#endif
