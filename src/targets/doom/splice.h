/* A WAD with some of its levels' lumps replaced. */
#ifndef BSP_TARGETS_DOOM_SPLICE_H
#define BSP_TARGETS_DOOM_SPLICE_H

#include "formats/doom/wad.h"

/* `made` has the new lumps of each level; one with none stays as it is, and the others lose their
 * old GL lumps. The parts borrow the lumps, old and new. */
bsp_status bsp_doom_splice(bsp_arena *arena, const bsp_doom_wad *wad, const bsp_lumps *made,
                           bsp_encoded *file, bsp_error *err);

#endif
