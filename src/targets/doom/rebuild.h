/* Rebuilds the nodes and blockmaps of a WAD's levels, and copies its other lumps. */
#ifndef BSP_TARGETS_DOOM_REBUILD_H
#define BSP_TARGETS_DOOM_REBUILD_H

#include "common/level/storage.h"
#include "tree/build.h"

/* In rising order of what they can hold. A level moves up, with a warning, if it must. */
typedef enum bsp_node_format {
    BSP_NODES_VANILLA,
    BSP_NODES_EXTENDED,
    BSP_NODES_GL
} bsp_node_format;

typedef struct bsp_doom_options {
    bsp_node_format format; /* UDMF levels always get GL nodes. */
    bool compressed;        /* Vanilla nodes cannot be, so this asks for extended ones at least. */
    bool reject;            /* Compute REJECT. */
    bool zero_reject;       /* Unless it is computed, replace REJECT by zeros. */
    bool gl_lumps;          /* Add glBSP's GL_* lumps after each binary level. */
} bsp_doom_options;

typedef struct bsp_doom_result {
    bsp_encoded file; /* Borrows the input. */
    uint32_t levels, nodes, subsectors, segs;
} bsp_doom_result;

/* Rebuilds the level with the given name, or all if that is NULL. The kind of tree is ignored. */
bsp_status bsp_doom_rebuild(bsp_arena *arena, bsp_bytes file, const char *level_name,
                            const bsp_build_options *build, const bsp_doom_options *options,
                            bsp_doom_result *result, bsp_error *err);

#endif
