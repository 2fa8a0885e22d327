/* What the tools that open any compiled file share: the options that choose a tree in it. */
#ifndef BSP_TOOLS_CLI_INSPECT_H
#define BSP_TOOLS_CLI_INSPECT_H

#include "inspect/open.h"
#include "pipeline/transaction.h"
#include "tools/cli/tool.h"

void tool_declare_open_options(tool_options *options, bsp_open_options *open);

/* bsp_inspect_file for a run that writes. The file must last as long as the transaction. */
bsp_status tool_open(bsp_transaction *transaction, const char *path, const bsp_open_options *open,
                     bsp_inspected *file, bsp_error *err);

#endif
