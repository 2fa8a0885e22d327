#include "formats/doom/tables.h"

#include "common/base/bytes.h"

/* For each word, the first from there on that is not the number of a line, or `count`. Lists may
 * overlap, so following each to its end could take quadratic time. */
static uint32_t *find_stops(bsp_arena *arena, const uint16_t *words, uint32_t count,
                            uint32_t line_count)
{
    uint32_t *const stops = BSP_NEW(arena, uint32_t, count);
    for (uint32_t i = count, stop = count; i-- > 0;) {
        if (words[i] == BSP_DOOM_END_OF_BLOCK || words[i] >= line_count)
            stop = i;
        stops[i] = stop;
    }
    return stops;
}

static bsp_status read_blocks(bsp_arena *arena, const bsp_doom_level *level,
                              bsp_doom_blockmap *blockmap, bsp_error *err)
{
    const uint16_t *const words = blockmap->words;
    const uint32_t word_count = (uint32_t)(blockmap->size / 2);
    const uint32_t count = blockmap->columns * blockmap->rows;
    if (count > word_count - BSP_DOOM_BLOCKMAP_HEADER_WORDS)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "%s: BLOCKMAP: it claims %u x %u blocks, but has only %zu bytes",
                        level->name, blockmap->columns, blockmap->rows, blockmap->size);
    const uint32_t *const stops = find_stops(arena, words, word_count, level->lines.count);
    bsp_range *const blocks = BSP_NEW(arena, bsp_range, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = words[BSP_DOOM_BLOCKMAP_HEADER_WORDS + i];
        if (first >= word_count || stops[first] == word_count)
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "%s: BLOCKMAP: the list of block %u runs past the end", level->name, i);
        if (words[stops[first]] != BSP_DOOM_END_OF_BLOCK)
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "%s: BLOCKMAP: block %u names line %u, which is not there", level->name,
                            i, words[stops[first]]);
        blocks[i] = (bsp_range){first, stops[first] - first};
    }
    blockmap->blocks = blocks;
    return BSP_OK;
}

bsp_status bsp_doom_blockmap_read(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t index,
                                  const bsp_doom_level *level, bsp_doom_blockmap *blockmap,
                                  bsp_error *err)
{
    const bsp_lump *const lump = bsp_doom_wad_lump(wad, index, "BLOCKMAP");
    *blockmap = (bsp_doom_blockmap){.size = lump ? lump->contents.size : 0};
    const size_t word_count = blockmap->size / 2;
    if (!lump || blockmap->size == 0 || word_count > UINT16_MAX)
        return BSP_OK;
    if (word_count < BSP_DOOM_BLOCKMAP_HEADER_WORDS)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s: BLOCKMAP: the lump is cut short",
                        level->name);
    uint16_t *const words = BSP_NEW(arena, uint16_t, word_count);
    for (size_t i = 0; i < word_count; i++)
        words[i] = bsp_load16(lump->contents.data + 2 * i);
    blockmap->origin = (bsp_doom_vertex){(int16_t)words[0], (int16_t)words[1]};
    blockmap->columns = words[2];
    blockmap->rows = words[3];
    blockmap->words = words;
    return read_blocks(arena, level, blockmap, err);
}
