/* Collision hulls: trees that only tell solid from empty, with no faces, clusters or portals. */
#ifndef BSP_TREE_HULLS_H
#define BSP_TREE_HULLS_H

#include "common/level/walk.h"

typedef struct bsp_hulls {
    BSP_ARRAY(bsp_node) nodes; /* Children after their parents. Planes are the scene's. */
    bool *solid;               /* By leaf. */
    const bsp_child *roots;    /* By model. */
    bsp_tree_view view;
    const bsp_polygon **sections; /* By node: the part of its plane within its cell, or NULL. */
} bsp_hulls;

/* A tree for each model of `expanded`: a scene of detail brushes, in the level's units, whose
 * interior holds all the surface of the level's solid. A place is solid where either has it so,
 * which fills the outside without a flood. A side that does not collide must be one that other
 * brushes or the level's solid would hide.
 *
 * A model that `ignores_level` is solid in its brushes alone, so its outside is not filled.
 * The scene may gain planes. */
bsp_hulls bsp_build_hulls(bsp_arena *arena, bsp_scene *expanded, const bsp_level *level,
                          const bool *ignores_level, uint32_t workers);

#endif
