/* The potentially visible set: which clusters of a portal graph may see which.
 *
 * The result holds every pair joined by a line through open portals. Only a line that grazes the
 * edge of a wide portal, by 32 grid steps at the very most, may not count. The result is symmetric
 * if all portals are two-way, and depends only on the graph and on `fast` and `thorough`. */
#ifndef BSP_VIS_VIS_H
#define BSP_VIS_VIS_H

#include "common/level/portal_graph.h"

typedef struct bsp_vis_options {
    bool fast;        /* Settle for a looser set. */
    bool thorough;    /* Give every search its full steps, however many they add up to. */
    bool portable;    /* Use no instructions that some processors lack. */
    uint32_t workers; /* 0 uses every core. */
} bsp_vis_options;

typedef struct bsp_vis bsp_vis;

/* A solver that lives in the arena, and borrows nothing. The graph has at most
 * BSP_MOST_VIS_CLUSTERS. */
bsp_vis *bsp_vis_start(bsp_arena *arena, const bsp_portal_graph *graph,
                       const bsp_vis_options *options);

/* Does a little of the work. Returns false once there is none left. */
bool bsp_vis_step(bsp_vis *vis);

/* A guess at the share of the work that is done. It never falls. */
double bsp_vis_progress(const bsp_vis *vis);

/* Whether the searches took so many steps that some had to be left out, which loosens the set. */
bool bsp_vis_ran_over_budget(const bsp_vis *vis);

/* The rows of a finished solver, as a level holds them. */
bsp_buffer bsp_vis_rows(bsp_arena *arena, const bsp_vis *vis);

/* The state between two steps, as the bytes of a file. */
bsp_bytes bsp_vis_save(bsp_arena *arena, const bsp_vis *vis);

/* Takes a solver that has made no step to a saved state. Returns false, and changes nothing, if the
 * state is damaged or is that of another graph, other options or another release. */
bool bsp_vis_restore(bsp_vis *vis, bsp_bytes saved);

#endif
