/* PVS statistics: how many clusters and faces each cluster sees, and which see the most. */
#ifndef BSP_INSPECT_VIEWS_H
#define BSP_INSPECT_VIEWS_H

#include "common/base/json.h"
#include "common/level/level.h"

typedef struct bsp_cluster_view {
    uint32_t cluster;
    uint32_t clusters, faces; /* That it may see; the faces are the world's drawn ones. */
    bsp_vec3 at;              /* A point of the cluster, in the source's units. */
} bsp_cluster_view;

/* Shares of the whole, from 0 to 1, over all clusters. */
typedef struct bsp_shares {
    double mean, worst;
} bsp_shares;

typedef struct bsp_views {
    bsp_shares clusters, faces;
    BSP_ARRAY(bsp_cluster_view) widest; /* Most faces first. */
} bsp_views;

/* For a level with a PVS. Lists up to `most` places. */
bsp_views bsp_views_find(bsp_arena *arena, const bsp_level *level, uint32_t drawn_faces,
                         uint32_t most);

/* A new reference. */
json_t *bsp_views_json(bsp_arena *arena, const bsp_views *views);

void bsp_views_text(bsp_arena *arena, const bsp_views *views, bsp_buffer *out);

#endif
