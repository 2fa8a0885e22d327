/* A bound on the PVS, in a time that is bounded too.
 *
 * Every line between two boxes stays in the shaft that joins them, and crosses each portal from the
 * side of the first to the side of the second. So if a flood that keeps to those two rules cannot
 * get from one flock of clusters to another, none of the first sees any of the second. Pairs that
 * are not ruled out are halved and tried again, for as long as the effort lasts. */
#ifndef BSP_VIS_SHAFTS_H
#define BSP_VIS_SHAFTS_H

#include "vis/kernel.h"

/* Returns false, and changes nothing, if so little may be in sight that searches are quick. Else it
 * adds all that may be to the rows, but for those that the graph says see all. */
bool bsp_bound_by_shafts(bsp_arena *arena, const bsp_portal_graph *graph, bool fast,
                         uint32_t workers, sight_matrix *rows);

#endif
