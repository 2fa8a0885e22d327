#include "targets/doom/blockmap.h"

#include <string.h>

#include "common/base/bytes.h"
#include "common/base/hash.h"
#include "common/base/sort.h"
#include "common/geometry/vec3.h"

typedef struct grid {
    bsp_vec3 origin;
    uint32_t columns, rows;
    BSP_ARRAY(bsp_keyed) touches; /* A block, and a line in it. */
} grid;

static bsp_vec3 position_of(const bsp_doom_level *level, uint32_t vertex)
{
    return bsp_vec3_of(level->vertices.items[vertex].x, level->vertices.items[vertex].y, 0);
}

/* Whole numbers of this size multiply exactly, and their quotient rounds to a whole number only if
 * it is one, so doubles put every crossing in the right block. */
static void add_line(bsp_arena *scratch, grid *blocks, uint32_t line, bsp_vec3 a, bsp_vec3 b)
{
    const bsp_vec3 low = bsp_vec3_sub(a.y <= b.y ? a : b, blocks->origin);
    const bsp_vec3 high = bsp_vec3_sub(a.y <= b.y ? b : a, blocks->origin);
    const uint32_t last_row = (uint32_t)high.y / BSP_DOOM_BLOCK_SIZE;
    double entry = low.x;
    for (uint32_t row = (uint32_t)low.y / BSP_DOOM_BLOCK_SIZE; row <= last_row; row++) {
        const double rise = (row + 1.0) * BSP_DOOM_BLOCK_SIZE - low.y;
        const double exit =
            row == last_row ? high.x : low.x + (high.x - low.x) * rise / (high.y - low.y);
        const uint32_t last_column = (uint32_t)fmax(entry, exit) / BSP_DOOM_BLOCK_SIZE;
        for (uint32_t column = (uint32_t)fmin(entry, exit) / BSP_DOOM_BLOCK_SIZE;
             column <= last_column; column++)
            BSP_PUSH(scratch, blocks->touches, (bsp_keyed){row * blocks->columns + column, line});
        entry = exit;
    }
}

static grid grid_over(const bsp_doom_level *level)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < level->lines.count; i++)
        for (int end = 0; end < 2; end++)
            bsp_box_add(&box, position_of(level, level->lines.items[i].vertices[end]));
    const bsp_vec3 size = bsp_vec3_sub(box.max, box.min);
    return (grid){box.min,
                  (uint32_t)size.x / BSP_DOOM_BLOCK_SIZE + 1,
                  (uint32_t)size.y / BSP_DOOM_BLOCK_SIZE + 1,
                  {0}};
}

/* Returns the offset of the list that ends the lump, or of an equal one that then replaces it. */
static uint32_t share_list(bsp_arena *scratch, bsp_hash_index *lists, bsp_buffer *lump,
                           uint32_t start)
{
    const size_t size = lump->count - start;
    const uint64_t hash = bsp_hash_bytes(lump->items + start, size);
    bsp_hash_probe probe = bsp_hash_find(lists, hash);
    for (uint32_t earlier; (earlier = bsp_hash_next(&probe)) != BSP_NONE;) {
        if (memcmp(lump->items + earlier, lump->items + start, size) == 0) {
            lump->count = start;
            return earlier;
        }
    }
    bsp_hash_add(scratch, lists, hash, start);
    return start;
}

static bsp_bytes write_lump(bsp_arena *arena, bsp_arena *scratch, const grid *blocks)
{
    const uint32_t count = blocks->columns * blocks->rows;
    bsp_buffer lump = {0};
    bsp_buffer_put16(arena, &lump, (uint16_t)(int16_t)blocks->origin.x);
    bsp_buffer_put16(arena, &lump, (uint16_t)(int16_t)blocks->origin.y);
    bsp_buffer_put16(arena, &lump, (uint16_t)blocks->columns);
    bsp_buffer_put16(arena, &lump, (uint16_t)blocks->rows);
    (void)BSP_EXTEND(arena, lump, 2 * (size_t)count);

    bsp_hash_index lists = {0};
    for (uint32_t block = 0, next = 0; block < count; block++) {
        const uint32_t start = lump.count;
        bsp_buffer_put16(arena, &lump, 0);
        for (; next < blocks->touches.count && blocks->touches.items[next].key == block; next++)
            bsp_buffer_put16(arena, &lump, (uint16_t)blocks->touches.items[next].item);
        bsp_buffer_put16(arena, &lump, BSP_DOOM_END_OF_BLOCK);
        const uint32_t offset = share_list(scratch, &lists, &lump, start) / 2;
        if (offset > UINT16_MAX)
            return (bsp_bytes){NULL, 0};
        bsp_store16(lump.items + 2 * ((size_t)BSP_DOOM_BLOCKMAP_HEADER_WORDS + block),
                    (uint16_t)offset);
    }
    return bsp_buffer_bytes(&lump);
}

bsp_bytes bsp_doom_build_blockmap(bsp_arena *arena, const bsp_doom_level *level)
{
    grid blocks = grid_over(level);
    if (blocks.columns * blocks.rows > UINT16_MAX || level->lines.count > BSP_DOOM_END_OF_BLOCK)
        return (bsp_bytes){NULL, 0};
    bsp_arena *const scratch = bsp_arena_child(arena);
    for (uint32_t i = 0; i < level->lines.count; i++)
        add_line(scratch, &blocks, i, position_of(level, level->lines.items[i].vertices[0]),
                 position_of(level, level->lines.items[i].vertices[1]));
    bsp_sort(scratch, blocks.touches.items, blocks.touches.count);
    const bsp_bytes lump = write_lump(arena, scratch, &blocks);
    bsp_arena_free(scratch);
    return lump;
}
