#include "formats/doom/nodes.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "common/base/bytes.h"

#define FIXED_ONE 65536.0

/* After the first failure it yields zeros and empty tables, so callers test once, at the end. */
typedef struct reader {
    bsp_arena *arena;
    const bsp_doom_wad *wad;
    uint32_t index;
    const bsp_doom_level *level;
    bsp_doom_nodes tree;
    const char *lump; /* The name of the one being read, and the rest of it. */
    bsp_bytes rest;
    bsp_error *err;
    bool failed;
} reader;

BSP_PRINTF(2, 3) static void fail(reader *self, const char *format, ...)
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

static void open_lump(reader *self, const char *name)
{
    const bsp_lump *const lump = bsp_doom_wad_lump(self->wad, self->index, name);
    self->lump = name;
    self->rest = lump ? lump->contents : (bsp_bytes){NULL, 0};
}

static bool accept_signature(reader *self, const char *signature)
{
    if (self->rest.size < 4 || memcmp(self->rest.data, signature, 4) != 0)
        return false;
    self->rest = (bsp_bytes){self->rest.data + 4, self->rest.size - 4};
    return true;
}

/* An unsigned number of 1, 2 or 4 bytes. */
static uint32_t take(reader *self, size_t size)
{
    if (self->rest.size < size)
        fail(self, "the lump is cut short");
    if (self->failed)
        return 0;
    const uint8_t *const bytes = self->rest.data;
    self->rest = (bsp_bytes){bytes + size, self->rest.size - size};
    return size == 4 ? bsp_load32(bytes) : size == 2 ? bsp_load16(bytes) : bytes[0];
}

/* All ones comes out as BSP_NONE. */
static uint32_t take_optional(reader *self, size_t size)
{
    const uint32_t value = take(self, size);
    return size == 2 && value == UINT16_MAX ? BSP_NONE : value;
}

/* A whole number of 2 bytes, or a 16.16 fixed-point number of 4. */
static double take_coordinate(reader *self, size_t size)
{
    return size == 2 ? (int16_t)take(self, 2) : (int32_t)take(self, 4) / FIXED_ONE;
}

static bsp_doom_vertex take_vertex(reader *self, size_t coordinate_size)
{
    const double x = take_coordinate(self, coordinate_size);
    return (bsp_doom_vertex){x, take_coordinate(self, coordinate_size)};
}

/* For a table that fills the rest of the lump. */
static uint32_t count_records(reader *self, size_t record_size)
{
    if (self->rest.size % record_size != 0)
        fail(self, "its %zu bytes are not whole records of %zu", self->rest.size, record_size);
    return self->failed ? 0 : (uint32_t)(self->rest.size / record_size);
}

/* For a table that starts with its count. */
static uint32_t take_count(reader *self, const char *records, size_t record_size)
{
    const uint32_t count = take(self, 4);
    if (count > self->rest.size / record_size)
        fail(self, "it claims %u %s, but has room for %zu", count, records,
             self->rest.size / record_size);
    return self->failed ? 0 : count;
}

static void take_vertices(reader *self, uint32_t count, size_t coordinate_size)
{
    for (uint32_t i = 0; i < count; i++)
        BSP_PUSH(self->arena, self->tree.vertices, take_vertex(self, coordinate_size));
}

/* With any that a node builder appended to VERTEXES. */
static void read_own_vertices(reader *self)
{
    if (self->level->dialect == BSP_DOOM_UDMF) {
        for (uint32_t i = 0; i < self->level->vertices.count; i++)
            BSP_PUSH(self->arena, self->tree.vertices, self->level->vertices.items[i]);
    } else {
        open_lump(self, "VERTEXES");
        take_vertices(self, count_records(self, 4), 2);
    }
}

static void check_index(reader *self, const char *record, uint32_t number, const char *target,
                        uint32_t wanted, uint32_t count)
{
    if (wanted >= count)
        fail(self, "%s %u names %s %u, which is not there", record, number, target, wanted);
}

static void add_seg(reader *self, bsp_doom_seg seg, uint32_t seg_count)
{
    bsp_doom_nodes *const tree = &self->tree;
    const uint32_t number = tree->segs.count;
    for (int end = 0; end < 2; end++)
        check_index(self, "seg", number, "vertex", seg.vertices[end], tree->vertices.count);
    if (seg.line != BSP_NONE || !tree->is_gl) {
        check_index(self, "seg", number, "line", seg.line, self->level->lines.count);
        check_index(self, "seg", number, "side", seg.side, 2);
    }
    if (seg.partner != BSP_NONE)
        check_index(self, "seg", number, "partner", seg.partner, seg_count);
    BSP_PUSH(self->arena, tree->segs, seg);
}

/* Subsectors that shared segs would let a small lump stand for a vast tree. */
static void check_subsectors(reader *self)
{
    const bsp_doom_nodes *const tree = &self->tree;
    bool *const is_used = BSP_NEW_ZEROED(self->arena, bool, tree->segs.count);
    if (tree->subsectors.count == 0)
        fail(self, "there are no subsectors");
    for (uint32_t i = 0; i < tree->subsectors.count && !self->failed; i++) {
        const bsp_range segs = tree->subsectors.items[i];
        if ((uint64_t)segs.first + segs.count > tree->segs.count)
            fail(self, "subsector %u has %u segs from number %u, but there are only %u", i,
                 segs.count, segs.first, tree->segs.count);
        for (uint32_t seg = segs.first; !self->failed && seg < bsp_range_end(segs); seg++) {
            if (is_used[seg])
                fail(self, "subsector %u shares seg %u with another", i, seg);
            is_used[seg] = true;
        }
    }
}

static void read_subsectors(reader *self, size_t index_size)
{
    for (uint32_t left = count_records(self, 2 * index_size); left > 0; left--) {
        const uint32_t count = take(self, index_size);
        BSP_PUSH(self->arena, self->tree.subsectors, (bsp_range){take(self, index_size), count});
    }
    check_subsectors(self);
}

/* If the root has no parent and nothing has two, then what the root reaches is a tree. */
static void check_parents(reader *self)
{
    const bsp_doom_nodes *const tree = &self->tree;
    bool *const has_parent =
        BSP_NEW_ZEROED(self->arena, bool, (size_t)tree->nodes.count + tree->subsectors.count);
    for (uint32_t i = 0; i < 2 * tree->nodes.count && !self->failed; i++) {
        const bsp_child child = tree->nodes.items[i / 2].children[i % 2];
        const bool is_leaf = bsp_is_leaf(child);
        const uint32_t number = is_leaf ? bsp_leaf_index(child) : child;
        const char *const kind = is_leaf ? "subsector" : "node";
        check_index(self, "node", i / 2, kind, number,
                    is_leaf ? tree->subsectors.count : tree->nodes.count);
        if (self->failed)
            return;
        bool *const seen = &has_parent[is_leaf ? tree->nodes.count + number : number];
        if (*seen || child == bsp_doom_root(tree))
            fail(self, "node %u names %s %u, which is already in the tree", i / 2, kind, number);
        *seen = true;
    }
}

static size_t node_size(size_t coordinate_size, size_t child_size)
{
    return 4 * coordinate_size + 16 + 2 * child_size;
}

static void take_nodes(reader *self, uint32_t count, size_t coordinate_size, size_t child_size)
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
            const uint32_t child = take(self, child_size);
            node->children[side] = child & leaf_bit ? (child ^ leaf_bit) | BSP_LEAF_BIT : child;
        }
    }
    check_parents(self);
}

static void read_vanilla(reader *self)
{
    self->tree = (bsp_doom_nodes){"vanilla", .is_rounded = true};
    read_own_vertices(self);
    open_lump(self, "SEGS");
    for (uint32_t count = count_records(self, 12); self->tree.segs.count < count;) {
        bsp_doom_seg seg = {.partner = BSP_NONE};
        seg.vertices[0] = take(self, 2);
        seg.vertices[1] = take(self, 2);
        seg.angle = (uint16_t)take(self, 2);
        seg.line = take(self, 2);
        seg.side = take(self, 2);
        seg.offset = (int16_t)take(self, 2);
        add_seg(self, seg, count);
    }
    open_lump(self, "SSECTORS");
    read_subsectors(self, 2);
    open_lump(self, "NODES");
    take_nodes(self, count_records(self, node_size(2, 2)), 2, 2);
}

/* The lump does not state its full size. No tree needs as much as the limit here. */
static void inflate_rest(reader *self)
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
            fail(self, "it inflates to over %zu bytes, too much for its level", limit);
        else if (outcome != Z_OK)
            fail(self, "its compressed data is damaged");
        self->rest = (bsp_bytes){body, size};
        return;
    }
}

/* A GL seg stores its partner in place of its end, which is the start of the next in its loop. */
static void take_extended_segs(reader *self, size_t line_size)
{
    bsp_doom_nodes *const tree = &self->tree;
    for (uint32_t count = take_count(self, "segs", 9 + line_size); tree->segs.count < count;) {
        bsp_doom_seg seg = {.partner = BSP_NONE};
        seg.vertices[0] = seg.vertices[1] = take(self, 4);
        *(tree->is_gl ? &seg.partner : &seg.vertices[1]) = take(self, 4);
        seg.line = take_optional(self, line_size);
        seg.side = take(self, 1);
        add_seg(self, seg, count);
    }
    check_subsectors(self);
    for (uint32_t i = 0; tree->is_gl && !self->failed && i < tree->subsectors.count; i++) {
        const bsp_range loop = tree->subsectors.items[i];
        for (uint32_t j = 0; j < loop.count; j++)
            tree->segs.items[loop.first + j].vertices[1] =
                tree->segs.items[loop.first + bsp_ring_next(j, loop.count)].vertices[0];
    }
}

static void read_extended(reader *self, const char *lump)
{
    bsp_doom_nodes *const tree = &self->tree;
    *tree = (bsp_doom_nodes){0};
    read_own_vertices(self);
    open_lump(self, lump);
    for (int i = 0; i < 4; i++)
        tree->format[i] = (char)take(self, 1);
    tree->is_gl = tree->format[1] == 'G';
    if (tree->format[0] == 'Z')
        inflate_rest(self);

    const uint32_t own_count = take(self, 4);
    if (own_count > tree->vertices.count)
        fail(self, "it was built for a level of %u vertices, and this one has %u", own_count,
             tree->vertices.count);
    tree->vertices.count = BSP_MIN(own_count, tree->vertices.count);
    take_vertices(self, take_count(self, "vertices", 8), 4);
    for (uint32_t left = take_count(self, "subsectors", 4), first = 0; left > 0; left--) {
        BSP_PUSH(self->arena, tree->subsectors, (bsp_range){first, take(self, 4)});
        first = bsp_range_end(BSP_LAST(tree->subsectors));
    }
    const char version = tree->format[3];
    take_extended_segs(self, version == '2' || version == '3' ? 4 : 2);
    const size_t coordinate_size = version == '3' ? 4 : 2;
    take_nodes(self, take_count(self, "nodes", node_size(coordinate_size, 4)), coordinate_size, 4);
}

/* A vertex number with `gl_bit` counts from the first of GL_VERT. */
static void take_glbsp_segs(reader *self, size_t index_size, uint32_t gl_bit, uint32_t own_count)
{
    for (uint32_t count = count_records(self, 3 * index_size + 4); self->tree.segs.count < count;) {
        bsp_doom_seg seg = {0};
        for (int end = 0; end < 2; end++) {
            const uint32_t vertex = take(self, index_size);
            if (!(vertex & gl_bit))
                check_index(self, "seg", self->tree.segs.count, "vertex", vertex, own_count);
            seg.vertices[end] = vertex & gl_bit ? own_count + (vertex ^ gl_bit) : vertex;
        }
        seg.line = take_optional(self, 2);
        seg.side = take(self, 2);
        seg.partner = take_optional(self, index_size);
        add_seg(self, seg, count);
    }
}

/* Version 2 has fixed-point vertices, 3 also has 32-bit segs and subsectors, and 5 nodes too. */
static void read_glbsp(reader *self)
{
    self->tree = (bsp_doom_nodes){.is_gl = true};
    read_own_vertices(self);
    const uint32_t own_count = self->tree.vertices.count;
    open_lump(self, "GL_VERT");
    if (accept_signature(self, "gNd4"))
        fail(self, "version 4 of GL nodes is not supported");
    int version = accept_signature(self, "gNd5") ? 5 : accept_signature(self, "gNd2") ? 2 : 1;
    const size_t coordinate_size = version == 1 ? 2 : 4;
    take_vertices(self, count_records(self, 2 * coordinate_size), coordinate_size);

    open_lump(self, "GL_SEGS");
    if (version == 2 && accept_signature(self, "gNd3"))
        version = 3;
    const size_t index_size = version >= 3 ? 4 : 2;
    const unsigned gl_bit = version == 5 ? 31 : version == 3 ? 30 : 15;
    take_glbsp_segs(self, index_size, UINT32_C(1) << gl_bit, own_count);
    open_lump(self, "GL_SSECT");
    if (version == 3)
        accept_signature(self, "gNd3");
    read_subsectors(self, index_size);
    open_lump(self, "GL_NODES");
    const size_t child_size = version == 5 ? 4 : 2;
    take_nodes(self, count_records(self, node_size(2, child_size)), 2, child_size);

    self->tree.is_rounded = version == 1;
    (void)snprintf(self->tree.format, sizeof self->tree.format, "glBSP %d", version);
}

bool bsp_doom_is_extended_signature(const uint8_t bytes[4])
{
    static const char kinds[][4] = {"NOD", "GLN", "GL2", "GL3"};
    for (size_t i = 0; i < BSP_COUNT_OF(kinds); i++)
        if ((bytes[0] == 'X' || bytes[0] == 'Z') && memcmp(bytes + 1, kinds[i], 3) == 0)
            return true;
    return false;
}

static bool has_contents(reader *self, const char *lump)
{
    open_lump(self, lump);
    return self->rest.size > 0;
}

static bool is_extended(reader *self, const char *lump)
{
    open_lump(self, lump);
    return self->rest.size >= 4 && bsp_doom_is_extended_signature(self->rest.data);
}

bsp_status bsp_doom_trees_read(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t index,
                               const bsp_doom_level *level, bsp_doom_trees *trees, bsp_error *err)
{
    static const char *const extended_lumps[] = {"NODES", "SSECTORS", "ZNODES"};
    reader self = {arena, wad, index, level, .err = err};
    *trees = (bsp_doom_trees){0};
    if (has_contents(&self, "NODES") && accept_signature(&self, "xNd4"))
        fail(&self, "DeePBSP's nodes are not supported");
    if (has_contents(&self, "ZNODES") && !is_extended(&self, "ZNODES"))
        fail(&self, "it does not start with a known signature");
    if (!is_extended(&self, "NODES") && !is_extended(&self, "SSECTORS") &&
        (has_contents(&self, "SSECTORS") || has_contents(&self, "NODES"))) {
        read_vanilla(&self);
        BSP_PUSH(arena, *trees, self.tree);
    }
    for (size_t i = 0; i < BSP_COUNT_OF(extended_lumps); i++) {
        if (is_extended(&self, extended_lumps[i])) {
            read_extended(&self, extended_lumps[i]);
            BSP_PUSH(arena, *trees, self.tree);
        }
    }
    if (has_contents(&self, "GL_SSECT")) {
        read_glbsp(&self);
        BSP_PUSH(arena, *trees, self.tree);
    }
    return self.failed ? BSP_BAD_INPUT : BSP_OK;
}

uint32_t bsp_doom_subsector_at(const bsp_doom_nodes *tree, bsp_doom_vertex at)
{
    bsp_child child = bsp_doom_root(tree);
    while (!bsp_is_leaf(child)) {
        const bsp_doom_node *const node = &tree->nodes.items[child];
        child = node->children[(at.y - node->start.y) * node->step.x >=
                               (at.x - node->start.x) * node->step.y];
    }
    return bsp_leaf_index(child);
}

uint32_t bsp_doom_subsector_sector(const bsp_doom_level *level, const bsp_doom_nodes *tree,
                                   uint32_t subsector)
{
    const bsp_range segs = tree->subsectors.items[subsector];
    uint32_t sector = BSP_NONE;
    for (uint32_t i = segs.first; i < bsp_range_end(segs) && sector == BSP_NONE; i++)
        if (tree->segs.items[i].line != BSP_NONE)
            sector =
                bsp_doom_sector_beside(level, tree->segs.items[i].line, tree->segs.items[i].side);
    return sector;
}
