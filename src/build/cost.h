/* The auto rule. It estimates in floats, which can only make a tree worse, never wrong. */
#ifndef BSP_COST_H
#define BSP_COST_H

#include "build/splitter.h"

typedef struct bsp_facet_set {
    const bsp_plane *planes;
    const bsp_policy *policy;
    bsp_facet *facets;
    uint32_t count;
    bool has_leaders; /* Then only those may split. */
} bsp_facet_set;

/* Whether the kind of tree allows the facet's plane as a splitter. */
bool bsp_facet_may_split(const bsp_facet_set *set, bsp_facet *facet);

/* Returns BSP_NONE if none of the planes that it tried may split. */
bsp_plane_ref bsp_choose_by_cost(const bsp_facet_set *set, bsp_arena *scratch);

#endif
