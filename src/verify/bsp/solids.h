/* Convex solids that a hull must agree with: a map's brushes, or else the walls of hull 0. */
#ifndef BSP_VERIFY_BSP_SOLIDS_H
#define BSP_VERIFY_BSP_SOLIDS_H

#include "common/scene/scene.h"
#include "verify/bsp/checks.h"

typedef struct verify_solid {
    verify_shape shape; /* Its box is empty if it counts for nothing. */
    bsp_vec3 centre;
    uint32_t model; /* In the file. */
    /* A bit for each clip hull in which it must be solid, and for each in which it may be. */
    uint32_t required_hulls, allowed_hulls;
    bool may_be_solid; /* In hull 0, whatever its contents. */
    uint32_t brush;    /* In the scene, or BSP_NONE. */
    bsp_place place;   /* In the source. */
} verify_solid;

typedef struct verify_solids {
    const verify_file *subject;
    const bsp_scene *scene; /* NULL for walls. */
    verify_solid *items;
    uint32_t count;
    bsp_box_tree bvh;
} verify_solids;

void verify_solids_build_bvh(verify_solids *solids);

/* Those of one model whose boxes come near a box. */
bsp_indices verify_find_solids(bsp_arena *arena, const verify_solids *solids, uint32_t model,
                               bsp_box box);

/* "entity 3 (func_door), brush 12", or "a wall". */
const char *verify_solid_name(bsp_arena *arena, const verify_solids *solids,
                              const verify_solid *solid);

/* A flat one. The polygon must have area. */
verify_solid verify_solid_of_polygon(bsp_arena *arena, verify_polygon polygon, verify_plane plane);

/* Each clip hull is solid within the expanded solids. If those come from a source, it also has no
 * wall outside them. */
void verify_clip_hulls(const verify_solids *solids);

#endif
