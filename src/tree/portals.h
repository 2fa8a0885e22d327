/* The clusters of the world's structure, and the portals between them. */
#ifndef BSP_TREE_PORTALS_H
#define BSP_TREE_PORTALS_H

#include "tree/work_tree.h"

/* Marks each open leaf as the root of a cluster and adds the clusters, whose `root` waits for the
 * finished tree, and their portals to the level. */
void bsp_add_clusters(const bsp_job *job, bsp_arena *scratch, const bsp_work_tree *structure,
                      bsp_level *level);

#endif
