/* Finding points in the nodes and clipnodes of a validated .bsp. */
#ifndef BSP_FORMATS_BSP_TREE_H
#define BSP_FORMATS_BSP_TREE_H

#include "common/scene/contents.h"
#include "formats/bsp/decoded.h"

/* The leaf that a negative child of a node stands for. */
static inline uint32_t bsp_quake_child_leaf(int32_t child)
{
    return (uint32_t)(-1 - child);
}

/* How far a point lies in front of a plane. */
static inline double bsp_quake_plane_height(const bsp_quake_plane *plane, bsp_vec3 point)
{
    return bsp_vec3_dot(bsp_quake_point(plane->normal), point) - (double)plane->distance;
}

/* For a hull from 1 to bsp_quake_hull_count - 1: a clipnode, or contents if it is negative. */
static inline int32_t bsp_quake_hull_root(const bsp_quake_file *file, uint32_t model, uint32_t hull)
{
    return file->clipnodes.count > 0 ? file->models.items[model].heads[hull] : BSP_QUAKE_EMPTY;
}

/* A point on a plane goes to the back, as it does for an engine's renderer. */
static inline uint32_t bsp_quake_leaf_at(const bsp_quake_file *file, uint32_t model, bsp_vec3 point)
{
    int32_t child = file->models.items[model].heads[0];
    while (child >= 0) {
        const bsp_quake_node *const node = &file->nodes.items[child];
        child =
            node->children[bsp_quake_plane_height(&file->planes.items[node->plane], point) <= 0];
    }
    return bsp_quake_child_leaf(child);
}

/* A point on a plane goes to the front, as it does for an engine's collisions. */
static inline int32_t bsp_quake_hull_contents_at(const bsp_quake_file *file, uint32_t model,
                                                 uint32_t hull, bsp_vec3 point)
{
    int32_t child = bsp_quake_hull_root(file, model, hull);
    while (child >= 0) {
        const bsp_quake_clipnode *const node = &file->clipnodes.items[child];
        child = node->children[bsp_quake_plane_height(&file->planes.items[node->plane], point) < 0];
    }
    return child;
}

/* Quake 2 and Quake 3 agree on the bits that matter here. */
static inline bsp_contents bsp_contents_of_bits(uint32_t bits)
{
    enum { SOLID = 1, WINDOW = 2, LAVA = 8, SLIME = 16, WATER = 32 };
    if (bits & (SOLID | WINDOW))
        return BSP_CONTENTS_SOLID;
    if (bits & (LAVA | SLIME))
        return bits & LAVA ? BSP_CONTENTS_LAVA : BSP_CONTENTS_SLIME;
    return bits & WATER ? BSP_CONTENTS_WATER : BSP_CONTENTS_EMPTY;
}

#endif
