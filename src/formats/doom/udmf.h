/* The text form of a Doom level. */
#ifndef BSP_FORMATS_DOOM_UDMF_H
#define BSP_FORMATS_DOOM_UDMF_H

#include "formats/doom/level.h"

/* Fills a level that has only its name. Its indices are not checked. */
bsp_status bsp_read_udmf(bsp_arena *arena, bsp_bytes textmap, bsp_doom_level *level,
                         bsp_error *err);

#endif
