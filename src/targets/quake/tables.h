/* The state that the stages of a .bsp export share, with the file being built. */
#ifndef BSP_TARGETS_QUAKE_TABLES_H
#define BSP_TARGETS_QUAKE_TABLES_H

#include "formats/bsp/decoded.h"
#include "targets/export.h"

enum { BSP_QUAKE_HULLS = 3 }; /* For a point, a player and a large monster. */

typedef struct bsp_quake_tables {
    bsp_arena *arena;
    const bsp_level *level; /* With a solid tree. */
    const bsp_export_options *options;

    bsp_quake_file file;
    bsp_hash_index plane_index;
    BSP_ARRAY(bsp_box) face_boxes;
    bsp_box *model_boxes; /* Clip brushes count too, once the clipnodes have been added. */
} bsp_quake_tables;

/* Finds or adds a plane of a scene, the way its normal faces. */
uint32_t bsp_quake_plane_of(bsp_quake_tables *tables, const bsp_scene *scene, bsp_plane_ref ref);

/* The same for any plane, in units. An axial one must face the positive way. */
uint32_t bsp_quake_plane_at(bsp_quake_tables *tables, bsp_vec3 normal, double distance);

/* The record alone. */
bsp_quake_plane bsp_quake_make_plane(bsp_vec3 normal, double distance);

int32_t bsp_quake_contents_of(bsp_contents contents);

#endif
