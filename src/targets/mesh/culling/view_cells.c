#include "targets/mesh/culling/view_cells.h"

#include <string.h>

#include "common/base/bytes.h"
#include "common/base/heap.h"
#include "common/base/text.h"
#include "query/locate.h"

enum { FORMAT_VERSION = 2, NODE_SIZE = 24 };

/* Even within the budget, merges may add this share of all triangles to the mean view. */
#define FREE_LOSS 0x1p-9

/* A cluster, or a node whose subtree has become one cell. */
typedef struct cell {
    uint32_t row; /* BSP_NONE for a node that still divides. */
    double weight;
} cell;

typedef struct row_record {
    const uint8_t *bits;
    double triangles;
    uint32_t users; /* Leaves of the tree. */
} row_record;

typedef struct reducer {
    bsp_arena *arena;
    const cull_view_job *job;
    size_t row_size;
    uint8_t *draft; /* A row that is being made. */
    BSP_ARRAY(row_record) rows;
    bsp_hash_index row_index;
    cell *of_cluster, *of_node;
    size_t size; /* Of the nodes and the rows in use. */
    bsp_heap merges;
} reducer;

static double triangles_in_draft(const reducer *self)
{
    double sum = 0;
    for (uint32_t i = 0; i < self->job->column_count; i++)
        sum += bsp_row_sees(self->draft, i) ? self->job->columns[i].triangles : 0;
    return sum;
}

static uint32_t keep_draft(reducer *self)
{
    const uint64_t hash = bsp_hash_bytes(self->draft, self->row_size);
    bsp_hash_probe probe = bsp_hash_find(&self->row_index, hash);
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;)
        if (memcmp(self->rows.items[i].bits, self->draft, self->row_size) == 0)
            return i;
    bsp_hash_add(self->arena, &self->row_index, hash, self->rows.count);
    const uint8_t *const bits = bsp_alloc_copy(self->arena, self->draft, self->row_size, 1);
    BSP_PUSH(self->arena, self->rows, (row_record){bits, triangles_in_draft(self), 0});
    return self->rows.count - 1;
}

static void find_rows_of_clusters(reducer *self)
{
    const cull_view_job *const job = self->job;
    const uint32_t last = job->tree->no_cluster;
    uint64_t *const seen = BSP_NEW(self->arena, uint64_t, last / 64 + 1);
    for (uint32_t cluster = 0; cluster <= last; cluster++) {
        const uint8_t *const row = cluster < last ? bsp_pvs_row(job->level, cluster) : NULL;
        memset(seen, 0, (last / 64 + 1) * sizeof *seen);
        for (size_t i = 0; row && i < bsp_pvs_row_size(last); i++)
            seen[i / 8] |= (uint64_t)row[i] << 8 * (i % 8);
        seen[last / 64] |= UINT64_C(1) << last % 64;

        memset(self->draft, 0, self->row_size);
        for (uint32_t i = 0; i < job->column_count; i++)
            if (!row || cull_set_meets(job->sets, job->columns[i].set, seen))
                self->draft[i / 8] |= (uint8_t)(1 << i % 8);
        self->of_cluster[cluster] = (cell){keep_draft(self), job->weights[cluster]};
    }
}

static cell cell_of(const reducer *self, bsp_child child)
{
    return (bsp_is_leaf(child) ? self->of_cluster : self->of_node)[bsp_leaf_index(child)];
}

static void use_row(reducer *self, uint32_t row)
{
    self->size += self->rows.items[row].users++ == 0 ? self->row_size : 0;
}

/* Sets the cells of a node's children and drafts their union. False if one of them still divides.
 */
static bool draft_union(const reducer *self, uint32_t node, cell halves[2])
{
    for (int side = 0; side < 2; side++)
        halves[side] = cell_of(self, self->job->tree->nodes.items[node].children[side]);
    if (halves[0].row == BSP_NONE || halves[1].row == BSP_NONE)
        return false;
    for (size_t i = 0; i < self->row_size; i++)
        self->draft[i] =
            self->rows.items[halves[0].row].bits[i] | self->rows.items[halves[1].row].bits[i];
    return true;
}

/* Its loss is the triangles that it adds to the mean view. */
static void plan_merge(reducer *self, uint32_t node)
{
    cell halves[2];
    if (node == BSP_NONE || !draft_union(self, node, halves))
        return;
    const double triangles = triangles_in_draft(self);
    double loss = 0;
    for (int side = 0; side < 2; side++)
        loss += halves[side].weight * (triangles - self->rows.items[halves[side].row].triangles);
    bsp_heap_push(self->arena, &self->merges, loss, node);
}

static void merge(reducer *self, uint32_t node)
{
    cell halves[2];
    draft_union(self, node, halves);
    self->of_node[node] = (cell){keep_draft(self), halves[0].weight + halves[1].weight};
    use_row(self, self->of_node[node].row);
    for (int side = 0; side < 2; side++)
        self->size -= --self->rows.items[halves[side].row].users == 0 ? self->row_size : 0;
    self->size -= NODE_SIZE;
}

static void reduce(reducer *self)
{
    const cull_tree *const tree = self->job->tree;
    uint32_t *const parents = bsp_alloc_nones(self->arena, tree->nodes.count);
    self->size = (size_t)NODE_SIZE * tree->nodes.count;
    for (uint32_t node = 0; node < tree->nodes.count; node++) {
        self->of_node[node] = (cell){.row = BSP_NONE};
        for (int side = 0; side < 2; side++) {
            const bsp_child child = tree->nodes.items[node].children[side];
            if (bsp_is_leaf(child))
                use_row(self, cell_of(self, child).row);
            else
                parents[child] = node;
        }
        plan_merge(self, node);
    }
    double allowance =
        FREE_LOSS * self->rows.items[self->of_cluster[tree->no_cluster].row].triangles;
    while (self->merges.count > 0) {
        const double loss = self->merges.items[0].key;
        if (loss > 0 && loss > allowance && self->size <= self->job->budget)
            break;
        allowance -= loss;
        const uint32_t node = bsp_heap_pop(&self->merges);
        merge(self, node);
        plan_merge(self, parents[node]);
    }
}

typedef struct encoder {
    const reducer *reduced;
    uint32_t *node_numbers, *row_numbers;
    uint32_t row_count;
    bsp_buffer nodes, rows;
} encoder;

/* A node's number, or -1 less a row's. A row is written when it is first needed. */
static int32_t code_of(encoder *self, bsp_child child)
{
    const reducer *const reduced = self->reduced;
    const uint32_t row = cell_of(reduced, child).row;
    if (row == BSP_NONE)
        return (int32_t)self->node_numbers[child];
    if (self->row_numbers[row] == BSP_NONE) {
        self->row_numbers[row] = self->row_count++;
        const uint8_t *const bits = reduced->rows.items[row].bits;
        bsp_buffer_append(reduced->arena, &self->rows, bits, reduced->row_size);
        for (uint32_t i = 0; i < reduced->job->column_count; i++)
            reduced->job->columns[i].is_ever_culled |= !bsp_row_sees(bits, i);
    }
    return -1 - (int32_t)self->row_numbers[row];
}

/* Planes are taken from the frame's corner, so that floats suffice however far away the level is.
 */
static void put_node(encoder *self, uint32_t number)
{
    bsp_arena *const arena = self->reduced->arena;
    const cull_tree *const tree = self->reduced->job->tree;
    const cull_node *const node = &tree->nodes.items[number];
    self->node_numbers[number] = self->nodes.count / NODE_SIZE;
    for (int i = 0; i < 4; i++) {
        const float term =
            (float)(i < 3 ? node->plane.normal.v[i] : -bsp_height(&node->plane, tree->frame.min));
        uint32_t bits = 0;
        memcpy(&bits, &term, sizeof bits);
        bsp_buffer_put32(arena, &self->nodes, bits);
    }
    for (int side = 0; side < 2; side++)
        bsp_buffer_put32(arena, &self->nodes, (uint32_t)code_of(self, node->children[side]));
}

json_t *cull_view_cells(bsp_arena *arena, const cull_view_job *job)
{
    const cull_tree *const tree = job->tree;
    const size_t row_size = bsp_pvs_row_size(job->column_count);
    reducer reduced = {.arena = arena,
                       .job = job,
                       .row_size = row_size,
                       .draft = BSP_NEW(arena, uint8_t, row_size),
                       .of_cluster = BSP_NEW(arena, cell, (size_t)tree->no_cluster + 1),
                       .of_node = BSP_NEW(arena, cell, tree->nodes.count)};
    encoder out = {.reduced = &reduced};
    int32_t root = -1;
    if (job->column_count > 0) {
        find_rows_of_clusters(&reduced);
        reduce(&reduced);
        out.node_numbers = BSP_NEW(arena, uint32_t, tree->nodes.count);
        out.row_numbers = bsp_alloc_nones(arena, reduced.rows.count);
        for (uint32_t node = 0; node < tree->nodes.count; node++)
            if (reduced.of_node[node].row == BSP_NONE)
                put_node(&out, node);
        root = code_of(&out, tree->root);
    }
    const bsp_box *const frame = &tree->frame;
    return json_pack("{si ss ss ss sI s[fff] s[fff] si ss ss}", "version", FORMAT_VERSION,
                     "generator", PACKAGE_STRING, "axes", "gltf", "source_up",
                     job->level->scene.up == BSP_UP_Z ? "z" : "y", "chunks",
                     (json_int_t)job->column_count, "min", frame->min.x, frame->min.y, frame->min.z,
                     "max", frame->max.x, frame->max.y, frame->max.z, "root", root, "tree",
                     bsp_text_base64(arena, bsp_buffer_bytes(&out.nodes)), "pvs",
                     bsp_text_base64(arena, bsp_buffer_bytes(&out.rows)));
}
