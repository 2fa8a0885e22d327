/* The collision hulls of a .bsp. */
#ifndef BSP_TARGETS_QUAKE_CLIPNODES_H
#define BSP_TARGETS_QUAKE_CLIPNODES_H

#include "targets/quake/tables.h"

/* Also sets the models' headnodes for these hulls, and widens their boxes around clip brushes. */
void bsp_quake_add_clipnodes(bsp_quake_tables *tables);

#endif
