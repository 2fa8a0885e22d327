/* Props: mobile objects in their places, each carved against itself alone. */
#ifndef BSP_DYNAMIC_INSTANCE_H
#define BSP_DYNAMIC_INSTANCE_H

#include "tree/piece.h"

/* Zeroed, it is nowhere. */
typedef struct bsp_instance {
    bsp_range surfaces; /* In the world's scene. */
    uint32_t mobility;
    bsp_box box; /* In steps. */

    /* A tree of its own, which tells what it encloses. */
    bsp_child root;
    const bsp_node *nodes;
    const uint8_t *contents; /* By leaf. */
} bsp_instance;

/* Adds a lone scene's geometry to the world as the object's, and its faces, borders and helpers to
 * `pieces`. The prop lives in the world's arena, and the pieces in the other. */
bsp_instance bsp_instance_of(bsp_arena *arena, bsp_scene *lone, bsp_scene *world, uint32_t object,
                             bsp_pieces *pieces);

/* What the prop holds somewhere just beside a polygon. */
bsp_contents bsp_instance_contents(bsp_arena *scratch, const bsp_plane *planes,
                                   const bsp_instance *prop, const bsp_polygon *polygon,
                                   uint32_t side);

#endif
