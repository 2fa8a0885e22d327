#include "formats/doom/node_reader.h"

#include <string.h>

#include "common/base/bytes.h"

#define FIXED_ONE 65536.0

void doom_fail(doom_reader *self, const char *format, ...)
{
    if (self->failed)
        return;
    bsp_error cause;
    va_list arguments;
    va_start(arguments, format);
    bsp_vfail(&cause, BSP_BAD_INPUT, BSP_NOWHERE, format, arguments);
    va_end(arguments);
    bsp_fail(self->err, BSP_BAD_INPUT, BSP_NOWHERE, "%s: %s: %s", self->level->name, self->lump,
             cause.message);
    self->failed = true;
}

void doom_open_lump(doom_reader *self, const char *name)
{
    const bsp_lump *const lump = bsp_doom_wad_lump(self->wad, self->index, name);
    self->lump = name;
    self->rest = lump ? lump->contents : (bsp_bytes){NULL, 0};
}

bool doom_accept_signature(doom_reader *self, const char *signature, size_t size)
{
    if (self->rest.size < size || memcmp(self->rest.data, signature, size) != 0)
        return false;
    self->rest = (bsp_bytes){self->rest.data + size, self->rest.size - size};
    return true;
}

uint32_t doom_take(doom_reader *self, size_t size)
{
    if (self->rest.size < size)
        doom_fail(self, "the lump is cut short");
    if (self->failed)
        return 0;
    const uint8_t *const bytes = self->rest.data;
    self->rest = (bsp_bytes){bytes + size, self->rest.size - size};
    return size == 4 ? bsp_load32(bytes) : size == 2 ? bsp_load16(bytes) : bytes[0];
}

uint32_t doom_take_optional(doom_reader *self, size_t size)
{
    const uint32_t value = doom_take(self, size);
    return size == 2 && value == UINT16_MAX ? BSP_NONE : value;
}

static double take_coordinate(doom_reader *self, size_t size)
{
    return size == 2 ? (int16_t)doom_take(self, 2) : (int32_t)doom_take(self, 4) / FIXED_ONE;
}

static bsp_doom_vertex take_vertex(doom_reader *self, size_t coordinate_size)
{
    const double x = take_coordinate(self, coordinate_size);
    return (bsp_doom_vertex){x, take_coordinate(self, coordinate_size)};
}

uint32_t doom_count_records(doom_reader *self, size_t record_size)
{
    if (self->rest.size % record_size != 0)
        doom_fail(self, "its %zu bytes are not whole records of %zu", self->rest.size, record_size);
    return self->failed ? 0 : (uint32_t)(self->rest.size / record_size);
}

void doom_take_vertices(doom_reader *self, uint32_t count, size_t coordinate_size)
{
    for (uint32_t i = 0; i < count; i++)
        BSP_PUSH(self->arena, self->tree.vertices, take_vertex(self, coordinate_size));
}

void doom_read_own_vertices(doom_reader *self)
{
    if (self->level->dialect == BSP_DOOM_UDMF) {
        for (uint32_t i = 0; i < self->level->vertices.count; i++)
            BSP_PUSH(self->arena, self->tree.vertices, self->level->vertices.items[i]);
    } else {
        doom_open_lump(self, "VERTEXES");
        doom_take_vertices(self, doom_count_records(self, 4), 2);
    }
}

void doom_check_index(doom_reader *self, const char *record, uint32_t number, const char *target,
                      uint32_t wanted, uint32_t count)
{
    if (wanted >= count)
        doom_fail(self, "%s %u names %s %u, which is not there", record, number, target, wanted);
}

void doom_add_seg(doom_reader *self, bsp_doom_seg seg, uint32_t seg_count)
{
    bsp_doom_nodes *const tree = &self->tree;
    const uint32_t number = tree->segs.count;
    for (int end = 0; end < 2; end++)
        doom_check_index(self, "seg", number, "vertex", seg.vertices[end], tree->vertices.count);
    if (seg.line != BSP_NONE || !tree->is_gl) {
        doom_check_index(self, "seg", number, "line", seg.line, self->level->lines.count);
        doom_check_index(self, "seg", number, "side", seg.side, 2);
    }
    if (seg.partner != BSP_NONE)
        doom_check_index(self, "seg", number, "partner", seg.partner, seg_count);
    BSP_PUSH(self->arena, tree->segs, seg);
}

/* Subsectors that shared segs would let a small lump stand for a vast tree. */
void doom_check_subsectors(doom_reader *self)
{
    const bsp_doom_nodes *const tree = &self->tree;
    bool *const is_used = BSP_NEW_ZEROED(self->arena, bool, tree->segs.count);
    if (tree->subsectors.count == 0)
        doom_fail(self, "there are no subsectors");
    for (uint32_t i = 0; i < tree->subsectors.count && !self->failed; i++) {
        const bsp_range segs = tree->subsectors.items[i];
        if ((uint64_t)segs.first + segs.count > tree->segs.count)
            doom_fail(self, "subsector %u has %u segs from number %u, but there are only %u", i,
                      segs.count, segs.first, tree->segs.count);
        for (uint32_t seg = segs.first; !self->failed && seg < bsp_range_end(segs); seg++) {
            if (is_used[seg])
                doom_fail(self, "subsector %u shares seg %u with another", i, seg);
            is_used[seg] = true;
        }
    }
}

void doom_read_subsectors(doom_reader *self, size_t count_size, size_t index_size)
{
    for (uint32_t left = doom_count_records(self, count_size + index_size); left > 0; left--) {
        const uint32_t count = doom_take(self, count_size);
        BSP_PUSH(self->arena, self->tree.subsectors,
                 (bsp_range){doom_take(self, index_size), count});
    }
    doom_check_subsectors(self);
}

/* If the root has no parent and nothing has two, then what the root reaches is a tree. */
static void check_parents(doom_reader *self)
{
    const bsp_doom_nodes *const tree = &self->tree;
    bool *const has_parent =
        BSP_NEW_ZEROED(self->arena, bool, (size_t)tree->nodes.count + tree->subsectors.count);
    for (uint32_t i = 0; i < 2 * tree->nodes.count && !self->failed; i++) {
        const bsp_child child = tree->nodes.items[i / 2].children[i % 2];
        const bool is_leaf = bsp_is_leaf(child);
        const uint32_t number = is_leaf ? bsp_leaf_index(child) : child;
        const char *const kind = is_leaf ? "subsector" : "node";
        doom_check_index(self, "node", i / 2, kind, number,
                         is_leaf ? tree->subsectors.count : tree->nodes.count);
        if (self->failed)
            return;
        bool *const seen = &has_parent[is_leaf ? tree->nodes.count + number : number];
        if (*seen || child == bsp_doom_root(tree))
            doom_fail(self, "node %u names %s %u, which is already in the tree", i / 2, kind,
                      number);
        *seen = true;
    }
}

size_t doom_node_size(size_t coordinate_size, size_t child_size)
{
    return 4 * coordinate_size + 16 + 2 * child_size;
}

void doom_take_nodes(doom_reader *self, uint32_t count, size_t coordinate_size, size_t child_size)
{
    const uint32_t leaf_bit = UINT32_C(1) << (8 * child_size - 1);
    for (uint32_t i = 0; i < count; i++) {
        bsp_doom_node *const node = BSP_EXTEND(self->arena, self->tree.nodes, 1);
        node->start = take_vertex(self, coordinate_size);
        node->step = take_vertex(self, coordinate_size);
        for (bsp_doom_box *box = node->boxes; box < node->boxes + 2; box++) {
            box->top = take_coordinate(self, 2);
            box->bottom = take_coordinate(self, 2);
            box->left = take_coordinate(self, 2);
            box->right = take_coordinate(self, 2);
        }
        for (int side = 0; side < 2; side++) {
            const uint32_t child = doom_take(self, child_size);
            node->children[side] = child & leaf_bit ? (child ^ leaf_bit) | BSP_LEAF_BIT : child;
        }
    }
    check_parents(self);
}
