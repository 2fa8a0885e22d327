/* A tree over lamps or emitters, which picks those to trace for a receiver in about logarithmic
 * time.
 *
 * Each source, and each group of them, has a bound on what it can add to a sample. Of those whose
 * bounds are faint only a share are picked, and these are made as much brighter, so the expected
 * sum is the true one. */
#ifndef BSP_LIGHT_SOURCE_TREE_H
#define BSP_LIGHT_SOURCE_TREE_H

#include "light/kernel.h"

/* The power of a source that must never be left out within its reach. */
#define LIGHT_UNBOUNDED 1e30f

/* At a distance d within its reach, a source adds at most power / max(d, near)^2. That is scaled at
 * each end by a factor that goes from 1 head on to `sideways` at a right angle. From behind it is
 * 0, unless `sideways` is 1. */
typedef struct light_source {
    quad at;
    quad normal; /* Zero if it shines every way. */
    float power, near, reach, sideways;
    bool passes_walls; /* So the PVS cannot rule it out. */
} light_source;

/* Sources whose bounds are no more than the gate are never picked, and those that are
 * at least `faint` always are. */
const light_source_tree *light_make_source_tree(const light_job *job, const light_source *sources,
                                                uint32_t count, float gate, float faint);

typedef struct light_pick {
    uint32_t source;
    float most;  /* Its bound. */
    float scale; /* For its light: 1, or more if it stands for others too. */
} light_pick;

typedef BSP_ARRAY(light_pick) light_picks;

/* The row only takes sources away: it does not change which of the others are picked. */
light_picks light_pick_sources(bsp_arena *arena, const light_job *job,
                               const light_source_tree *tree, const light_receiver *receiver,
                               const light_row *row);

#endif
