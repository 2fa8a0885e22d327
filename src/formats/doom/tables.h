/* A level's stored BLOCKMAP and REJECT. */
#ifndef BSP_FORMATS_DOOM_TABLES_H
#define BSP_FORMATS_DOOM_TABLES_H

#include "formats/doom/level.h"

enum {
    BSP_DOOM_BLOCK_SIZE = 128,
    BSP_DOOM_BLOCKMAP_HEADER_WORDS = 4,
    BSP_DOOM_END_OF_BLOCK = 0xffff,
    BSP_VANILLA_BLOCKMAP_SIZE = 65536 /* In bytes: vanilla Doom takes the offsets as signed. */
};

/* The lines that touch each square of a grid, by which engines find collisions. */
typedef struct bsp_doom_blockmap {
    bsp_doom_vertex origin; /* The south-west corner. */
    uint32_t columns, rows;
    /* Row by row from the south: each block's lines, in `words`. Most builders start every list
     * with a 0, which vanilla Doom takes for a line. It is left in. */
    const bsp_range *blocks;
    const uint16_t *words;
    size_t size; /* Of the lump. */
} bsp_doom_blockmap;

/* It has no blocks if the lump is empty, missing or too large for 16-bit offsets: source ports then
 * build their own. On success every line is in range. */
bsp_status bsp_doom_blockmap_read(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t index,
                                  const bsp_doom_level *level, bsp_doom_blockmap *blockmap,
                                  bsp_error *err);

/* The size that the REJECT lump should have. */
static inline size_t bsp_doom_reject_size(const bsp_doom_level *level)
{
    return ((size_t)level->sectors.count * level->sectors.count + 7) / 8;
}

/* Whether the lump says that one sector cannot see another. Past its end it says nothing. */
static inline bool bsp_doom_rejects(const bsp_doom_level *level, bsp_bytes reject, uint32_t from,
                                    uint32_t to)
{
    const size_t bit = (size_t)from * level->sectors.count + to;
    return bit / 8 < reject.size && reject.data[bit / 8] >> bit % 8 & 1;
}

#endif
