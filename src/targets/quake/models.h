/* The bounds of a .bsp's models, by which an engine culls them and finds what touches them. */
#ifndef BSP_TARGETS_QUAKE_MODELS_H
#define BSP_TARGETS_QUAKE_MODELS_H

#include "targets/quake/tables.h"

/* From tables->model_boxes. Warns of each submodel that has no geometry. */
void bsp_quake_set_model_bounds(bsp_quake_tables *tables);

#endif
