/* The collision hulls of a .bsp. */
#ifndef BSP_TARGETS_QUAKE_CLIPNODES_H
#define BSP_TARGETS_QUAKE_CLIPNODES_H

#include "targets/quake/tables.h"

/* The box of hull 1 or 2, about an entity's origin. */
bsp_box bsp_quake_hull_box(int hull);

/* Also sets the models' headnodes for these hulls, and widens their boxes around clip brushes. */
void bsp_quake_add_clipnodes(bsp_quake_tables *tables);

#endif
