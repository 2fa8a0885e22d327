/* Committing a run's outputs so that no signal leaves half of them behind. */
#ifndef BSP_TOOLS_CLI_COMMIT_H
#define BSP_TOOLS_CLI_COMMIT_H

#include "pipeline/transaction.h"

void tool_catch_signals(void);

/* bsp_transaction_commit, with interrupts put off until it is done. Safe from many threads. */
bsp_status tool_commit(bsp_transaction *transaction, bsp_error *err);

/* Adds a last file, and commits. */
bsp_status tool_commit_file(bsp_transaction *transaction, const bsp_output *output,
                            bsp_bytes contents, bsp_error *err);

#endif
