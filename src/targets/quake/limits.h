/* The limits of a .bsp: those of each dialect, and the lower ones of the original engine. */
#ifndef BSP_TARGETS_QUAKE_LIMITS_H
#define BSP_TARGETS_QUAKE_LIMITS_H

#include "targets/quake/tables.h"

/* Sets the dialect that the options ask for. If that cannot hold the file, it moves to BSP2 with a
 * warning, or fails if they forbid that. Warns of each limit of vanilla Quake that a BSP29 passes.
 */
bsp_status bsp_quake_choose_dialect(bsp_quake_tables *tables, bsp_error *err);

#endif
