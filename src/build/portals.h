/* The clusters of the world's structure, and the portals between them. */
#ifndef BSP_PORTALS_H
#define BSP_PORTALS_H

#include "build/draft.h"

/* Marks each open leaf as the root of a cluster and adds the clusters, whose `root` waits for the
 * finished tree, and their portals to the level. */
void bsp_add_clusters(const bsp_job *job, bsp_arena *scratch, const bsp_draft *structure,
                      bsp_level *level);

#endif
