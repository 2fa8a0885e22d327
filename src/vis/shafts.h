/* A conservative PVS in bounded time, by floods between groups of clusters.
 *
 * Every line between two convex shapes stays in the shaft that joins them, and crosses each portal
 * from the side of the first to the side of the second. So if a flood that keeps to those two rules
 * cannot get from one group of clusters to another, none of the first sees any of the second. Pairs
 * that are not ruled out are divided and tried again, those that matter most first, for as long as
 * the effort lasts. */
#ifndef BSP_VIS_SHAFTS_H
#define BSP_VIS_SHAFTS_H

#include "vis/solver.h"

/* Returns false, and changes nothing, if so little may be in sight that searches are quick. Else it
 * adds all that may be to the solver's rows, except the rows of clusters that see all. */
bool bsp_bound_by_shafts(bsp_vis *vis, const bool *sees_all, bool fast);

#endif
