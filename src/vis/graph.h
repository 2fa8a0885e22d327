/* A portal graph laid out for the search: in floats, scaled into the cube from -1 to 1, with each
 * portal once for each of its clusters. */
#ifndef BSP_VIS_GRAPH_H
#define BSP_VIS_GRAPH_H

#include "common/base/simd.h"
#include "common/level/portal_graph.h"

/* More than rounding adds to a position or a height in the graph. */
#define VIS_ROUNDING 0x1p-22f

/* A margin with which every doubtful case counts as visible. */
#define VIS_LENIENT (-2 * VIS_ROUNDING)

typedef struct vis_plane {
    float x, y, z, offset;
} vis_plane;

/* A plane in each lane. */
typedef struct vis_planes {
    lanes x, y, z, offset;
} vis_planes;

/* A convex polygon with a corner in each lane. The last corner fills the spare lanes. */
typedef struct vis_winding {
    lanes x, y, z;
} vis_winding;

/* A directed portal: one side of a portal, leading out of one cluster. */
typedef struct vis_portal {
    vis_winding shape; /* Counter-clockwise from the cluster that it leads to. */
    vis_plane plane;   /* Faces the cluster that it leads to. All zero if it has no area. */
    uint16_t corner_count;
    uint16_t wall_edges; /* Bit i is for the edge that arrives at corner i. */
    /* How far inside a bound a polygon must reach to count. Levels are full of edges that line up
     * exactly, and lines that only graze them show nothing. Slivers are VIS_LENIENT. */
    float margin;
    uint32_t to;
    uint32_t twin; /* The portal that leads back. */
} vis_portal;

/* Whether sight leaves a cluster through one of its portals, or enters against it. */
typedef enum vis_direction { OUTWARD, INWARD } vis_direction;

/* Up to LANES portals of one cluster, one in each lane. */
typedef struct vis_portal_block {
    vis_planes planes;
    lanes margins;
    uint32_t to[LANES]; /* As in the portals, which are slower to fetch. */
    uint32_t open[2];   /* By direction, a bit for each portal that lets sight through. */
    uint32_t first_portal;
    bsp_bounds bounds;    /* Around its portals. */
    lanes min[3], max[3]; /* A box around each. A lenient portal's is larger by its leniency. */
} vis_portal_block;

/* Its outgoing portals, singly and in blocks. */
typedef struct vis_cluster {
    bsp_range portals;
    bsp_range blocks;
} vis_cluster;

typedef struct vis_graph {
    uint32_t cluster_count;
    uint32_t portal_count;
    bool two_way; /* Every portal is open both ways, so sight is symmetric. */
    const vis_cluster *clusters;
    const vis_portal *portals;
    const vis_portal_block *blocks;
} vis_graph;

/* A portal with more than LANES corners is enlarged to an octagon. None shrinks. */
vis_graph bsp_vis_graph_new(bsp_arena *arena, const bsp_portal_graph *source);

static inline bsp_vec3 vis_portal_corner(const vis_portal *portal, uint32_t i)
{
    return bsp_vec3_of((double)portal->shape.x[i], (double)portal->shape.y[i],
                       (double)portal->shape.z[i]);
}

static inline uint32_t vis_cluster_behind(const vis_graph *graph, const vis_portal *portal)
{
    return graph->portals[portal->twin].to;
}

static inline bool vis_is_open(const vis_graph *graph, const vis_cluster *from, uint32_t portal,
                               vis_direction direction)
{
    const uint32_t position = portal - from->portals.first;
    return graph->blocks[from->blocks.first + position / LANES].open[direction] >>
               position % LANES &
           1;
}

#endif
