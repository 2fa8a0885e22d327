/* The rules for which existing file an output may replace. bsp-files(7) states them for users. */
#ifndef BSP_PIPELINE_GATE_H
#define BSP_PIPELINE_GATE_H

#include "common/level/level.h"
#include "formats/file_kind.h"

/* How an output got its name. */
typedef enum bsp_output_role {
    BSP_OUTPUT_NAMED,   /* From the user. It must suit the kind. */
    BSP_OUTPUT_RENAMED, /* From the user, who also chose the kind, so it need not. */
    BSP_OUTPUT_DEFAULT, /* From the input. */
    BSP_OUTPUT_SIDE     /* From another output. */
} bsp_output_role;

typedef struct bsp_output {
    const char *path;
    bsp_file_kind kind;
    bsp_output_role role;
} bsp_output;

/* Why the output must not replace a file with these contents, or NULL if it may. */
const char *bsp_reason_to_keep(bsp_arena *arena, const bsp_output *output, bsp_bytes contents);

/* Whether the level was built from just these bytes. A source that was edited since is kept by the
 * rules above, or by those of pipeline/wad.h. */
bool bsp_is_source_of(bsp_arena *scratch, const bsp_level *level, bsp_bytes contents);

#endif
