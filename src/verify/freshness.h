/* Whether the files that a level was compiled from have changed since. */
#ifndef BSP_VERIFY_FRESHNESS_H
#define BSP_VERIFY_FRESHNESS_H

#include "common/level/level.h"
#include "verify/verdict.h"

/* Compares the source at `path`, and the files that it named, with the sizes and checksums in the
 * level's metadata. Each that differs is a fault. Fails only if the source cannot be read. */
bsp_status bsp_verify_freshness(bsp_arena *arena, const bsp_level *level, const char *path,
                                bsp_verdict *verdict, bsp_error *err);

#endif
