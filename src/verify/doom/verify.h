/* Checks the nodes, blockmap and REJECT that a WAD stores against the lines of its levels. */
#ifndef BSP_VERIFY_DOOM_VERIFY_H
#define BSP_VERIFY_DOOM_VERIFY_H

#include "formats/doom/wad.h"
#include "verify/verdict.h"

/* Checks wad->levels[only], or every level if that is BSP_NONE. A damaged level is a fault. The
 * verdict lives in the arena and borrows from the WAD. */
bsp_verdict bsp_verify_wad(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t only,
                           const bsp_verify_options *options);

#endif
