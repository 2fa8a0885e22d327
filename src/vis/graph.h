/* A portal graph laid out for the search: in floats, scaled into the cube from -1 to 1, with each
 * portal once for each of its clusters. */
#ifndef BSP_VIS_GRAPH_H
#define BSP_VIS_GRAPH_H

#include "common/level/portal_graph.h"

enum { LANES = 8 };

/* Floats side by side, aligned no more than an arena's memory is. */
typedef float lanes
    __attribute__((vector_size(LANES * sizeof(float)), aligned(BSP_ARENA_ALIGNMENT)));

/* More than rounding adds to a position or a height in the maze. */
#define MAZE_ROUNDING 0x1p-22f

/* The margin that lets every doubt fall on the side of sight. */
#define MAZE_LENIENT (-2 * MAZE_ROUNDING)

typedef struct plane {
    float x, y, z, offset;
} plane;

/* A plane in each lane. */
typedef struct planes {
    lanes x, y, z, offset;
} planes;

/* A convex polygon with a corner in each lane. The last corner fills the spare lanes. */
typedef struct winding {
    lanes x, y, z;
} winding;

/* A portal as a way out of one cluster. */
typedef struct door {
    winding shape; /* Counter-clockwise from the cluster that it leads to. */
    plane plane;   /* Faces the cluster that it leads to. All zero if it has no area. */
    uint32_t corner_count;
    /* How far inside a bound a polygon must reach to count. Levels are full of edges that line up
     * exactly, and lines that only graze them show nothing. Slivers are MAZE_LENIENT. */
    float margin;
    uint32_t to;
    uint32_t twin; /* The door that leads back. */
} door;

/* Sight leaves a cluster by a door, or comes in against it. */
typedef enum heading { OUTWARD, INWARD } heading;

/* The planes of up to LANES doors of one cluster. */
typedef struct door_block {
    planes planes;
    lanes margins;
    uint32_t open[2]; /* By heading, a bit for each door that lets sight through. */
    uint32_t first_door;
} door_block;

typedef struct room {
    bsp_range doors;
    bsp_range blocks;
} room;

typedef struct bsp_vis_layout {
    uint32_t room_count; /* One for each cluster. */
    uint32_t door_count;
    bool two_way; /* Every door is open both ways, so sight is symmetric. */
    const room *rooms;
    const door *doors;
    const door_block *blocks;
} bsp_vis_layout;

/* The portals may grow a little on the way, and never shrink. */
bsp_vis_layout bsp_vis_layout_of(bsp_arena *arena, const bsp_portal_graph *graph);

static inline bsp_vec3 maze_corner(const door *way, uint32_t i)
{
    return bsp_vec3_of((double)way->shape.x[i], (double)way->shape.y[i], (double)way->shape.z[i]);
}

static inline uint32_t maze_room_behind(const bsp_vis_layout *maze, const door *way)
{
    return maze->doors[way->twin].to;
}

static inline bool maze_is_open(const bsp_vis_layout *maze, const room *from, uint32_t way,
                                heading going)
{
    const uint32_t position = way - from->doors.first;
    return maze->blocks[from->blocks.first + position / LANES].open[going] >> position % LANES & 1;
}

#endif
