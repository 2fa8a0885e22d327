/* Encodes a level as the bytes of a .bspz file, and decodes it. */
#ifndef BSP_LEVEL_STORAGE_H
#define BSP_LEVEL_STORAGE_H

#include "common/level/level.h"

/* The file is the parts, one after another. */
typedef struct bsp_encoded {
    const bsp_bytes *parts;
    size_t count;
} bsp_encoded;

bsp_buffer bsp_encoded_join(bsp_arena *arena, bsp_encoded file);

/* Stores the level as it is, valid or not. Fails only if an array is past the size of a chunk. */
bsp_status bsp_level_encode(bsp_arena *arena, const bsp_level *level, uint32_t workers,
                            bsp_encoded *out, bsp_error *err);

/* Reads any version. On success every index is in range, every number finite and every tree a tree;
 * whether the geometry is right is for bsp-verify. The level lives in the arena and does not borrow
 * `file`. */
bsp_status bsp_level_decode(bsp_arena *arena, bsp_bytes file, uint32_t workers, bsp_level *level,
                            bsp_error *err);

bsp_status bsp_level_load(bsp_arena *arena, const char *path, uint32_t workers, bsp_level *level,
                          bsp_error *err);

#endif
