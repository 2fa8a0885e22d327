/* Reads ZDoom's extended nodes, which are one lump: XNOD, XGLN, XGL2, XGL3, or those compressed. */
#include <zlib.h>

#include "formats/doom/node_reader.h"

/* For a table that starts with its count. */
static uint32_t take_count(doom_reader *self, const char *records, size_t record_size)
{
    const uint32_t count = doom_take(self, 4);
    if (count > self->rest.size / record_size)
        doom_fail(self, "it claims %u %s, but has room for %zu", count, records,
                  self->rest.size / record_size);
    return self->failed ? 0 : count;
}

/* The lump does not state its full size. No tree needs as much as the limit here. */
static void inflate_rest(doom_reader *self)
{
    const size_t limit =
        BSP_MIN(((size_t)self->level->lines.count + 256) * 4096, (size_t)INT32_MAX / 2);
    for (size_t room = 4 * self->rest.size + 64;; room *= 2) {
        const bsp_arena_mark mark = bsp_arena_here(self->arena);
        uLongf size = (uLongf)BSP_MIN(room, limit);
        uint8_t *const body = BSP_NEW(self->arena, uint8_t, size);
        const int outcome = uncompress(body, &size, self->rest.data, (uLong)self->rest.size);
        if (outcome == Z_MEM_ERROR)
            bsp_arena_exhausted(self->arena);
        if (outcome == Z_BUF_ERROR && room < limit) {
            bsp_arena_rewind(self->arena, mark);
            continue;
        }
        if (outcome == Z_BUF_ERROR)
            doom_fail(self, "it inflates to over %zu bytes, too much for its level", limit);
        else if (outcome != Z_OK)
            doom_fail(self, "its compressed data is damaged");
        self->rest = (bsp_bytes){body, size};
        return;
    }
}

/* A GL seg stores its partner in place of its end, which is the start of the next in its loop. */
static void take_extended_segs(doom_reader *self, size_t line_size)
{
    bsp_doom_nodes *const tree = &self->tree;
    for (uint32_t count = take_count(self, "segs", 9 + line_size); tree->segs.count < count;) {
        bsp_doom_seg seg = {.partner = BSP_NONE};
        seg.vertices[0] = seg.vertices[1] = doom_take(self, 4);
        *(tree->is_gl ? &seg.partner : &seg.vertices[1]) = doom_take(self, 4);
        seg.line = doom_take_optional(self, line_size);
        seg.side = doom_take(self, 1);
        doom_add_seg(self, seg, count);
    }
    doom_check_subsectors(self);
    for (uint32_t i = 0; tree->is_gl && !self->failed && i < tree->subsectors.count; i++) {
        const bsp_range loop = tree->subsectors.items[i];
        for (uint32_t j = 0; j < loop.count; j++)
            tree->segs.items[loop.first + j].vertices[1] =
                tree->segs.items[loop.first + bsp_ring_next(j, loop.count)].vertices[0];
    }
}

void doom_read_extended(doom_reader *self, const char *lump)
{
    bsp_doom_nodes *const tree = &self->tree;
    *tree = (bsp_doom_nodes){0};
    doom_read_own_vertices(self);
    doom_open_lump(self, lump);
    for (int i = 0; i < 4; i++)
        tree->format[i] = (char)doom_take(self, 1);
    tree->is_gl = tree->format[1] == 'G';
    if (tree->format[0] == 'Z')
        inflate_rest(self);

    const uint32_t own_count = doom_take(self, 4);
    if (own_count > tree->vertices.count)
        doom_fail(self, "it was built for a level of %u vertices, and this one has %u", own_count,
                  tree->vertices.count);
    tree->vertices.count = BSP_MIN(own_count, tree->vertices.count);
    doom_take_vertices(self, take_count(self, "vertices", 8), 4);
    for (uint32_t left = take_count(self, "subsectors", 4), first = 0; left > 0; left--) {
        BSP_PUSH(self->arena, tree->subsectors, (bsp_range){first, doom_take(self, 4)});
        first = bsp_range_end(BSP_LAST(tree->subsectors));
    }
    const char version = tree->format[3];
    take_extended_segs(self, version == '2' || version == '3' ? 4 : 2);
    const size_t coordinate_size = version == '3' ? 4 : 2;
    doom_take_nodes(self, take_count(self, "nodes", doom_node_size(coordinate_size, 4)),
                    coordinate_size, 4);
}
