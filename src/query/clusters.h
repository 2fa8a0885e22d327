/* Finds the PVS clusters of a face or a box, for batching and for culling entities.
 *
 * Both list each cluster once, write as many as there is room for, and return how many there are.
 * BSP_NONE among them stands for open space in no cluster, which every PVS row sees. */
#ifndef BSP_QUERY_CLUSTERS_H
#define BSP_QUERY_CLUSTERS_H

#include "query/index.h"

uint32_t bsp_face_clusters(const bsp_index *index, const bsp_trace_face *trace_face,
                           uint32_t *clusters, uint32_t room);
uint32_t bsp_box_clusters(const bsp_index *index, const bsp_box *box, uint32_t *clusters,
                          uint32_t room);

#endif
