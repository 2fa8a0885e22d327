#include "targets/doom/lumps.h"

#include <zlib.h>

#include "common/base/bytes.h"
#include "common/geometry/angle.h"
#include "formats/doom/nodes.h"

#define FIXED_ONE 65536.0

enum { VANILLA_LEAF_BIT = 0x8000 };

typedef struct writer {
    bsp_arena *arena;
    const bsp_doom_tree *tree;
    bsp_buffer *out;
    bool wide_children, fixed_lines;
    uint32_t *point_vertices;
    bsp_indices new_points;
} writer;

static void put16(const writer *self, uint32_t value)
{
    bsp_buffer_put16(self->arena, self->out, (uint16_t)value);
}

static void put32(const writer *self, uint32_t value)
{
    bsp_buffer_put32(self->arena, self->out, value);
}

static void put_whole(const writer *self, double value)
{
    put16(self, (uint32_t)lround(fmax(INT16_MIN, fmin(value, INT16_MAX))));
}

static void put_fixed(const writer *self, double value)
{
    put32(self, (uint32_t)llround(fmax(INT32_MIN, fmin(value * FIXED_ONE, INT32_MAX))));
}

/* A point that is no vertex of the level is appended to them. */
static void number_vertices(writer *self)
{
    const bsp_doom_tree *const tree = self->tree;
    const uint32_t own_count = tree->level->vertices.count;
    self->point_vertices = bsp_alloc_nones(self->arena, tree->points.points.count);
    for (uint32_t i = own_count; i-- > 0;)
        self->point_vertices[tree->vertex_points[i]] = i;
    for (uint32_t i = 0; i < 2 * tree->segs.count; i++) {
        const uint32_t point = tree->segs.items[i / 2].points[i % 2];
        if (self->point_vertices[point] == BSP_NONE) {
            self->point_vertices[point] = own_count + self->new_points.count;
            BSP_PUSH(self->arena, self->new_points, point);
        }
    }
}

static bool is_whole(bsp_doom_vertex vertex)
{
    return vertex.x == floor(vertex.x) && vertex.y == floor(vertex.y);
}

/* A node's line as a start and a step. Engines lose precision on short steps, so the step is the
 * whole line unless that overflows. Then it is a whole fraction of it if one fits, or else half. */
static void partition_line(const bsp_doom_tree *tree, uint32_t node, bsp_doom_vertex line[2])
{
    const bsp_doom_level *const level = tree->level;
    const uint32_t *const ends = level->lines.items[tree->node_lines.items[node]].vertices;
    const bsp_doom_vertex to = level->vertices.items[ends[1]];
    line[0] = level->vertices.items[ends[0]];
    line[1] = (bsp_doom_vertex){to.x - line[0].x, to.y - line[0].y};
    if (fmax(fabs(line[1].x), fabs(line[1].y)) <= INT16_MAX)
        return;
    const uint64_t parts = bsp_common_factor((uint64_t)fabs(line[1].x), (uint64_t)fabs(line[1].y));
    const uint64_t taken = parts / 2;
    const bool divides = is_whole(line[1]) && taken > 0;
    line[1].x = divides ? line[1].x / (double)parts * (double)taken : line[1].x / 2;
    line[1].y = divides ? line[1].y / (double)parts * (double)taken : line[1].y / 2;
}

static bool has_fractional_lines(const bsp_doom_tree *tree)
{
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        bsp_doom_vertex line[2];
        partition_line(tree, i, line);
        if (!is_whole(line[0]) || !is_whole(line[1]))
            return true;
    }
    return false;
}

const char *bsp_doom_why_not_extended(const bsp_doom_tree *tree)
{
    if (tree->level->lines.count > UINT16_MAX)
        return "it has more than 65535 lines";
    return has_fractional_lines(tree) ? "a splitting line does not fit 16 bits" : NULL;
}

const char *bsp_doom_why_not_vanilla(const bsp_doom_tree *tree)
{
    const uint32_t new_points = tree->points.points.count;
    uint32_t own_points = 0;
    for (uint32_t i = 0; i < tree->level->vertices.count; i++)
        own_points = BSP_MAX(own_points, tree->vertex_points[i] + 1);
    if (tree->segs.count > INT16_MAX)
        return "it has more than 32767 segs";
    if (tree->level->vertices.count + new_points - own_points > INT16_MAX)
        return "it has more than 32767 vertices";
    return tree->level->lines.count > INT16_MAX ? "it has more than 32767 lines"
                                                : bsp_doom_why_not_extended(tree);
}

static bsp_box box_below(const bsp_doom_tree *tree, const bsp_box *node_boxes, bsp_child child)
{
    if (!bsp_is_leaf(child))
        return node_boxes[child];
    bsp_box box = bsp_box_empty();
    const bsp_range segs = tree->subsectors.items[bsp_leaf_index(child)];
    for (uint32_t i = 2 * segs.first; i < 2 * bsp_range_end(segs); i++) {
        const bsp_doom_vertex at = bsp_doom_point(tree, tree->segs.items[i / 2].points[i % 2]);
        bsp_box_add(&box, bsp_vec3_of(at.x, at.y, 0));
    }
    return box;
}

/* Engines tell extended nodes by the first four bytes of the lump, which in vanilla nodes are the
 * start of a partition line. Starting farther along gives the same line. */
static void avoid_signatures(bsp_doom_vertex line[2])
{
    for (;;) {
        uint8_t bytes[4];
        bsp_store16(bytes, (uint16_t)(int16_t)line[0].x);
        bsp_store16(bytes + 2, (uint16_t)(int16_t)line[0].y);
        if (!bsp_doom_is_extended_signature(bytes))
            return;
        line[0] = (bsp_doom_vertex){line[0].x + line[1].x, line[0].y + line[1].y};
    }
}

static void put_partition_line(const writer *self, uint32_t node)
{
    bsp_doom_vertex line[2];
    partition_line(self->tree, node, line);
    if (self->out->count == 0)
        avoid_signatures(line);
    for (int i = 0; i < 4; i++)
        (self->fixed_lines ? put_fixed : put_whole)(self, i % 2 ? line[i / 2].y : line[i / 2].x);
}

/* Engines want the root last, so the nodes go in reverse. */
static void put_nodes(const writer *self)
{
    const bsp_doom_tree *const tree = self->tree;
    bsp_box *const boxes = BSP_NEW(self->arena, bsp_box, tree->nodes.count);
    for (uint32_t node = tree->nodes.count; node-- > 0;) {
        put_partition_line(self, node);
        const bsp_child *const children = tree->nodes.items[node].children;
        boxes[node] = bsp_box_empty();
        for (int side = 0; side < 2; side++) {
            const bsp_box box = box_below(tree, boxes, children[side]);
            bsp_box_add_box(&boxes[node], &box);
            put_whole(self, ceil(box.max.y));
            put_whole(self, floor(box.min.y));
            put_whole(self, floor(box.min.x));
            put_whole(self, ceil(box.max.x));
        }
        for (int side = 0; side < 2; side++) {
            const bool is_leaf = bsp_is_leaf(children[side]);
            const uint32_t child =
                is_leaf ? children[side] : tree->nodes.count - 1 - children[side];
            if (self->wide_children)
                put32(self, child);
            else
                put16(self, is_leaf ? child | VANILLA_LEAF_BIT : child);
        }
    }
}

static void put_vanilla_seg(const writer *self, const bsp_seg *seg)
{
    /* The angle is the whole line's, which rounding has not touched. */
    const bsp_doom_tree *const tree = self->tree;
    const bsp_vec3 normal = bsp_plane_normal(tree->planes.list.items, seg->plane);
    const uint32_t start = bsp_doom_side_end(tree, seg->line, seg->side, 0);
    put16(self, self->point_vertices[seg->points[0]]);
    put16(self, self->point_vertices[seg->points[1]]);
    put16(self, (uint32_t)lround(bsp_angle_of(-normal.y, normal.x) * FIXED_ONE / 360));
    put16(self, seg->line);
    put16(self, seg->side);
    put16(self, (uint32_t)lround(bsp_doom_distance(tree, start, seg->points[0])));
}

bsp_node_lumps bsp_doom_vanilla_nodes(bsp_arena *arena, const bsp_doom_tree *tree)
{
    bsp_node_lumps lumps = {{0}, {0}, {0}, {0}};
    writer self = {.arena = arena, .tree = tree, .out = &lumps.new_vertices};
    number_vertices(&self);
    for (uint32_t i = 0; i < self.new_points.count; i++) {
        put_whole(&self, bsp_doom_point(tree, self.new_points.items[i]).x);
        put_whole(&self, bsp_doom_point(tree, self.new_points.items[i]).y);
    }
    self.out = &lumps.segs;
    for (uint32_t i = 0; i < tree->segs.count; i++)
        put_vanilla_seg(&self, &tree->segs.items[i]);
    self.out = &lumps.subsectors;
    for (uint32_t i = 0; i < tree->subsectors.count; i++) {
        put16(&self, tree->subsectors.items[i].count);
        put16(&self, tree->subsectors.items[i].first);
    }
    self.out = &lumps.nodes;
    put_nodes(&self);
    return lumps;
}

static void put_new_vertices(const writer *self)
{
    for (uint32_t i = 0; i < self->new_points.count; i++) {
        put_fixed(self, bsp_doom_point(self->tree, self->new_points.items[i]).x);
        put_fixed(self, bsp_doom_point(self->tree, self->new_points.items[i]).y);
    }
}

static bool fits_glbsp_2(const writer *self)
{
    const bsp_doom_tree *const tree = self->tree;
    /* GL_SEGS of version 3 starts with "gNd3", so that of version 2 must not. */
    const bool spells_version_3 =
        self->point_vertices[tree->segs.items[0].points[0]] == bsp_load16((const uint8_t *)"gN");
    return tree->level->vertices.count <= INT16_MAX && self->new_points.count <= INT16_MAX &&
           tree->subsectors.count <= INT16_MAX && tree->segs.count < UINT16_MAX &&
           !spells_version_3;
}

bsp_node_lumps bsp_doom_glbsp_nodes(bsp_arena *arena, const bsp_doom_tree *tree,
                                    const uint32_t *partners)
{
    bsp_node_lumps lumps = {{0}, {0}, {0}, {0}};
    writer self = {.arena = arena, .tree = tree, .out = &lumps.new_vertices};
    number_vertices(&self);
    self.wide_children = !fits_glbsp_2(&self);
    void (*const put_index)(const writer *, uint32_t) = self.wide_children ? put32 : put16;
    const uint32_t gl_bit = UINT32_C(1) << (self.wide_children ? 31 : 15);
    const uint32_t own_count = tree->level->vertices.count;

    bsp_buffer_append(arena, self.out, self.wide_children ? "gNd5" : "gNd2", 4);
    put_new_vertices(&self);
    self.out = &lumps.segs;
    for (uint32_t i = 0; i < tree->segs.count; i++) {
        const bsp_seg *const seg = &tree->segs.items[i];
        for (int end = 0; end < 2; end++) {
            const uint32_t vertex = self.point_vertices[seg->points[end]];
            put_index(&self, vertex < own_count ? vertex : (vertex - own_count) | gl_bit);
        }
        put16(&self, seg->line);
        put16(&self, seg->side);
        put_index(&self, partners[i]);
    }
    self.out = &lumps.subsectors;
    for (uint32_t i = 0; i < tree->subsectors.count; i++) {
        put_index(&self, tree->subsectors.items[i].count);
        put_index(&self, tree->subsectors.items[i].first);
    }
    self.out = &lumps.nodes;
    put_nodes(&self);
    return lumps;
}

static void put_extended(const writer *self, const uint32_t *partners, bool wide_lines)
{
    const bsp_doom_tree *const tree = self->tree;
    put32(self, tree->level->vertices.count);
    put32(self, self->new_points.count);
    put_new_vertices(self);
    put32(self, tree->subsectors.count);
    for (uint32_t i = 0; i < tree->subsectors.count; i++)
        put32(self, tree->subsectors.items[i].count);
    put32(self, tree->segs.count);
    for (uint32_t i = 0; i < tree->segs.count; i++) {
        const bsp_seg *const seg = &tree->segs.items[i];
        put32(self, self->point_vertices[seg->points[0]]);
        put32(self, partners ? partners[i] : self->point_vertices[seg->points[1]]);
        (wide_lines ? put32 : put16)(self, seg->line);
        BSP_PUSH(self->arena, *self->out, (uint8_t)seg->side);
    }
    put32(self, tree->nodes.count);
    put_nodes(self);
}

bsp_bytes bsp_doom_extended_nodes(bsp_arena *arena, const bsp_doom_tree *tree,
                                  const uint32_t *partners, bool compressed)
{
    bsp_buffer body = {0};
    writer self = {arena, tree, &body, .wide_children = true,
                   .fixed_lines = has_fractional_lines(tree)};
    const bool wide_lines = self.fixed_lines || tree->level->lines.count > UINT16_MAX;
    number_vertices(&self);
    put_extended(&self, partners, wide_lines);

    const char *const gl_kind = self.fixed_lines ? "GL3" : wide_lines ? "GL2" : "GLN";
    bsp_buffer lump = {0};
    bsp_buffer_printf(arena, &lump, "%c%s", compressed ? 'Z' : 'X', partners ? gl_kind : "NOD");
    if (compressed) {
        uLongf size = compressBound(body.count);
        BSP_RESERVE(arena, lump, size);
        if (compress(lump.items + lump.count, &size, body.items, body.count) != Z_OK)
            bsp_arena_exhausted(arena);
        lump.count += (uint32_t)size;
    } else {
        bsp_buffer_append(arena, &lump, body.items, body.count);
    }
    return bsp_buffer_bytes(&lump);
}
