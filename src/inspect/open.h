/* Opening any compiled file for inspection: a .bspz, a .bsp of any dialect, or a level of a WAD.
 *
 * Whatever the kind, the tools get a bsp_level. For a .bsp or a WAD it is a copy of the tree in the
 * file, node for node, good for dumps, the query index and rendering. Unlike a compiled level, it
 * has no portals, fragments or source geometry, a node's plane may be flipped, and its faces lie
 * only roughly in their planes. It must not be stored, edited, exported or verified.
 *
 * A level numbers its nodes and leaves in the order of a walk, and gives every branch a leaf of its
 * own. Users know the numbers in the file, so show them through the functions below. */
#ifndef BSP_INSPECT_OPEN_H
#define BSP_INSPECT_OPEN_H

#include "formats/bsp/quake3.h"
#include "formats/doom/nodes.h"
#include "query/index.h"

typedef enum bsp_inspected_kind {
    BSP_INSPECTED_BSPZ,
    BSP_INSPECTED_QUAKE, /* Any dialect of the decoded .bsp. */
    BSP_INSPECTED_QUAKE3,
    BSP_INSPECTED_DOOM
} bsp_inspected_kind;

/* Zeroed, they open the usual tree. */
typedef struct bsp_open_options {
    uint32_t hull;     /* Of a .bsp. Hulls from 1 up have the surface of their solid for faces. */
    const char *level; /* Of a WAD; needed if it has several. */
    bool gl_nodes;     /* Of a WAD's level that has both kinds. */
    uint32_t workers;
} bsp_open_options;

/* What the file calls each part of the level. The arrays are empty for a .bspz. */
typedef struct bsp_file_numbers {
    bsp_indices nodes;  /* A node, or in a hull a clipnode. Several may have the same. */
    bsp_indices leaves; /* A leaf or a subsector; BSP_NONE in a hull. */
    bsp_indices faces;  /* A face, a Quake 3 surface or a seg; BSP_NONE in a hull. */
} bsp_file_numbers;

typedef struct bsp_inspected {
    bsp_inspected_kind kind;
    const char *format; /* "bspz", a dialect's name, "quake3", or "doom", "hexen" or "udmf". */
    bsp_bytes bytes;
    uint32_t hull;
    bsp_level level;
    bsp_file_numbers numbers;

    const bsp_quake_file *quake;   /* For a .bsp; for Quake 3's, its `tree`. Else NULL. */
    const bsp_quake3_file *quake3; /* Or NULL. */
    struct {
        bsp_doom_wad wad;
        uint32_t index; /* In wad.levels. */
        bsp_doom_level level;
        bsp_doom_nodes nodes;
    } doom;
} bsp_inspected;

/* Tells the kind by the contents, which it borrows. `name` is for titles. An option that does not
 * suit the kind fails as a wrong call. */
bsp_status bsp_inspect_bytes(bsp_arena *arena, bsp_bytes bytes, const char *name,
                             const bsp_open_options *options, bsp_inspected *file, bsp_error *err);

bsp_status bsp_inspect_file(bsp_arena *arena, const char *path, const bsp_open_options *options,
                            bsp_inspected *file, bsp_error *err);

/* A level that is already in memory, which it borrows. */
static inline bsp_inspected bsp_inspect_level(const bsp_level *level)
{
    return (bsp_inspected){.kind = BSP_INSPECTED_BSPZ, .format = "bspz", .level = *level};
}

/* bsp_index_of, with a Doom level's sectors as the regions. */
bsp_index bsp_inspected_index(bsp_arena *arena, const bsp_inspected *file);

/* The file's number for a node or a leaf of the level. */
static inline uint32_t bsp_shown_number(const bsp_inspected *file, bsp_child child)
{
    const bsp_indices *const numbers =
        bsp_is_leaf(child) ? &file->numbers.leaves : &file->numbers.nodes;
    return numbers->count > 0 ? numbers->items[bsp_leaf_index(child)] : bsp_leaf_index(child);
}

/* The first node that has that number in the file, or BSP_NONE. A model of BSP_NONE is any. */
uint32_t bsp_node_shown_as(const bsp_inspected *file, uint32_t model, uint32_t number);

/* By face of the level: the number that dumps and queries give it within its model, or BSP_NONE if
 * it is not drawn. A decoded .bsp's faces keep the order of the file. */
const uint32_t *bsp_shown_faces(bsp_arena *arena, const bsp_inspected *file);

#endif
