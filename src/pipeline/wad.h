/* The pipeline of a Doom WAD: new nodes for its levels, and the rules for which WAD the result may
 * replace. A WAD is both a source and an output, so its kind alone does not settle that. */
#ifndef BSP_PIPELINE_WAD_H
#define BSP_PIPELINE_WAD_H

#include "pipeline/transaction.h"
#include "targets/doom/rebuild.h"

typedef struct bsp_wad_job {
    bsp_bytes source;
    const char *level_name; /* NULL for all levels. */
    const bsp_build_options *build;
    const bsp_doom_options *doom;
} bsp_wad_job;

/* Builds the nodes and adds the new WAD. It first checks the output as bsp_transaction_check does,
 * and also refuses to replace a WAD that is another piece of work. */
bsp_status bsp_add_rebuilt_wad(bsp_transaction *transaction, const bsp_output *output,
                               const bsp_wad_job *job, bsp_doom_result *result, bsp_error *err);

#endif
