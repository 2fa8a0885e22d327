/* Exports a level: chooses the writer for the output's kind, and adds the side files. */
#ifndef BSP_PIPELINE_EXPORT_H
#define BSP_PIPELINE_EXPORT_H

#include "pipeline/transaction.h"
#include "targets/export.h"

/* By kind, what --format calls it; NULL for a kind that a level cannot be written as. */
extern const char *const bsp_level_format_names[BSP_FILE_KIND_COUNT];

/* Checks the output, and the side files that are sure to go with it. */
bsp_status bsp_check_level_output(const bsp_transaction *transaction, const bsp_output *output,
                                  bsp_error *err);

/* Adds the level as the output's kind with its side files, and removes those that it outdates. */
bsp_status bsp_add_level(bsp_transaction *transaction, const bsp_output *output,
                         const bsp_level *level, const bsp_export_options *options, bsp_error *err);

#endif
