/* The files that go beside an output, and that must never outlive the build they belong to. */
#ifndef BSP_PIPELINE_SIDE_FILES_H
#define BSP_PIPELINE_SIDE_FILES_H

#include "pipeline/transaction.h"

/* Adds the .pts that shows the level's leak in an editor or an engine. A map without a leak has the
 * .pts of an earlier one removed. Beside a mesh a .pts is a point cloud, and is left alone. */
bsp_status bsp_update_pointfile(bsp_transaction *transaction, const char *output,
                                const bsp_level *level, bsp_error *err);

/* Removes the lightmaps and light flags of the .bsp that lay at `path`, and unless it is to be kept
 * its portal file. Those that the transaction writes are spared. */
void bsp_remove_stale_side_files(bsp_transaction *transaction, const char *path, bool keep_portals);

/* The same for a .bsp that is replaced by a changed copy of `original`, with the same faces and
 * leaves. The side files that equal the original's stay. */
void bsp_remove_unshared_side_files(bsp_transaction *transaction, const char *path,
                                    const char *original);

#endif
