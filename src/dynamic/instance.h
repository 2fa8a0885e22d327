/* Instances: mobile objects under their transforms, each after CSG against itself alone. */
#ifndef BSP_DYNAMIC_INSTANCE_H
#define BSP_DYNAMIC_INSTANCE_H

#include "tree/piece.h"

/* All zero for an object that is absent. */
typedef struct bsp_instance {
    bsp_range surfaces; /* In the world's scene. */
    uint32_t mobility;
    bsp_box box; /* In steps. */

    /* A tree of its own, which tells what it encloses. */
    bsp_child root;
    const bsp_node *nodes;
    const uint8_t *contents; /* By leaf. */
} bsp_instance;

/* Adds an isolated scene's geometry to the world as the object's, and its faces, borders and
 * helpers to `pieces`. The instance lives in the world's arena, and the pieces in the other. */
bsp_instance bsp_instance_of(bsp_arena *arena, bsp_scene *isolated, bsp_scene *world,
                             uint32_t object, bsp_pieces *pieces);

/* The instance's contents at some point just beside a polygon. */
bsp_contents bsp_instance_contents(bsp_arena *scratch, const bsp_plane *planes,
                                   const bsp_instance *instance, const bsp_polygon *polygon,
                                   uint32_t side);

#endif
