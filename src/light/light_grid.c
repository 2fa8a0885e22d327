#include "light/light_grid.h"

#include <string.h>

#include "common/base/bytes.h"
#include "formats/bsp/faces.h"
#include "light/probes.h"

#define LEAF_BIT (UINT32_C(1) << 31)
#define BURIED_BIT (UINT32_C(1) << 30)

enum {
    BLOCK = 4,
    BLOCK_POINTS = BLOCK * BLOCK * BLOCK,
    MOST_POINTS = 1 << 28,
    BURIED_POINT = 0xff
};

/* A box of grid points. It is a leaf once it is no more than a block, the unit of the work. */
typedef struct cell {
    uint32_t first[3], size[3];
    uint32_t children; /* The first of its eight cells, or 0. */
    uint32_t number;   /* As its parent lists it. */
    bsp_bytes samples; /* Of a leaf, unless all its points are buried. */
    uint8_t most_styles;
} cell;

typedef struct grid {
    const light_job *job;
    quad origin, spacing;
    BSP_ARRAY(cell) cells;
} grid;

/* Entities with "_lightgrid_hint" mark the corners. Otherwise it covers the world's faces. */
static bsp_box bounds_of(const light_job *job)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < job->entities.count; i++) {
        const char *const hint = bsp_quake_value(&job->entities.items[i], "_lightgrid_hint");
        const char *const origin = bsp_quake_value(&job->entities.items[i], "origin");
        bsp_vec3 at = {0};
        if (hint && strcmp(hint, "0") != 0 && origin && light_read_numbers(origin, at.v, 3) == 3)
            bsp_box_add(&box, at);
    }
    if (box.min.x < box.max.x && box.min.y < box.max.y && box.min.z < box.max.z)
        return box;
    box = bsp_box_empty();
    for (uint32_t i = 0; i < job->file->faces.count; i++) {
        const bsp_box own = bsp_quake_face_box(job->file, &job->file->faces.items[i]);
        if (job->faces[i].model == 0)
            bsp_box_add_box(&box, &own);
    }
    return bsp_box_is_empty(&box) ? (bsp_box){0} : box;
}

static quad point_at(const grid *self, uint32_t x, uint32_t y, uint32_t z)
{
    return self->origin + self->spacing * (quad){(float)x, (float)y, (float)z};
}

static bool is_buried(const grid *self, const cell *box)
{
    if (box->size[0] == 0 || box->size[1] == 0 || box->size[2] == 0)
        return true;
    const quad min = point_at(self, box->first[0], box->first[1], box->first[2]);
    const quad max =
        min +
        self->spacing * ((quad){(float)box->size[0], (float)box->size[1], (float)box->size[2]} - 1);
    const light_box around = light_box_between(min - 2, max + 2);
    bsp_arena *const arena = self->job->arena;
    const bsp_arena_mark mark = bsp_arena_here(arena);
    const uint32_t open =
        light_solids_near(arena, self->job, &around, 0, LIGHT_USUAL_CHANNEL).leaves.count;
    bsp_arena_rewind(arena, mark);
    return open == 0;
}

/* The cells are their own queue. Bits 2, 1 and 0 of a child's number are for x, y and z. */
static void divide(grid *self)
{
    for (uint32_t i = 0; i < self->cells.count; i++) {
        const cell whole = self->cells.items[i];
        if (is_buried(self, &whole)) {
            self->cells.items[i].number = BURIED_BIT;
            continue;
        }
        if (whole.size[0] <= BLOCK && whole.size[1] <= BLOCK && whole.size[2] <= BLOCK)
            continue;
        self->cells.items[i].children = self->cells.count;
        for (uint32_t child = 0; child < 8; child++) {
            cell part = {0};
            for (uint32_t axis = 0; axis < 3; axis++) {
                const uint32_t blocks = (whole.size[axis] + BLOCK - 1) / BLOCK;
                const uint32_t lower = blocks / 2 * BLOCK;
                const bool is_upper = child >> (2 - axis) & 1;
                part.first[axis] = whole.first[axis] + (is_upper ? lower : 0);
                part.size[axis] = is_upper ? whole.size[axis] - lower : lower;
            }
            BSP_PUSH(self->job->arena, self->cells, part);
        }
    }
}

static void measure_leaf(void *context, uint32_t index, const bsp_worker *worker)
{
    const grid *const self = context;
    cell *const leaf = &self->cells.items[index];
    if (leaf->children || leaf->number == BURIED_BIT)
        return;
    quad points[BLOCK_POINTS] = {{0}};
    uint32_t count = 0;
    for (uint32_t z = 0; z < leaf->size[2]; z++)
        for (uint32_t y = 0; y < leaf->size[1]; y++)
            for (uint32_t x = 0; x < leaf->size[0]; x++)
                points[count++] =
                    point_at(self, leaf->first[0] + x, leaf->first[1] + y, leaf->first[2] + z);
    light_probe probes[BLOCK_POINTS];
    light_measure_probes(self->job, worker, points, count, probes);
    bsp_buffer samples = {0};
    for (const light_probe *probe = probes; probe < probes + count; probe++) {
        BSP_PUSH(worker->scratch, samples, probe->is_buried ? BURIED_POINT : probe->count);
        for (uint32_t i = 0; i < probe->count; i++) {
            BSP_PUSH(worker->scratch, samples, probe->styles[i]);
            bsp_buffer_append(worker->scratch, &samples, probe->colours[i], 3);
        }
        leaf->most_styles = BSP_MAX(leaf->most_styles, probe->count);
    }
    BSP_DETACH(worker->keep, samples);
    leaf->samples = bsp_buffer_bytes(&samples);
}

static void put_three(bsp_arena *arena, bsp_buffer *lump, const void *numbers)
{
    uint32_t bits[3];
    memcpy(bits, numbers, sizeof bits);
    for (int i = 0; i < 3; i++)
        bsp_buffer_put32(arena, lump, bits[i]);
}

static bsp_bytes encode(const grid *self)
{
    bsp_arena *const arena = self->job->arena;
    cell *const cells = self->cells.items;
    uint32_t nodes = 0;
    uint32_t leaves = 0;
    uint8_t most_styles = 0;
    for (cell *each = cells; each < cells + self->cells.count; each++) {
        if (each->number != BURIED_BIT)
            each->number = each->children ? nodes++ : LEAF_BIT | leaves++;
        most_styles = BSP_MAX(most_styles, each->most_styles);
    }
    bsp_buffer lump = {0};
    put_three(arena, &lump, &self->spacing);
    put_three(arena, &lump, cells[0].size);
    put_three(arena, &lump, &self->origin);
    BSP_PUSH(arena, lump, most_styles);
    bsp_buffer_put32(arena, &lump, cells[0].number);
    bsp_buffer_put32(arena, &lump, nodes);
    for (const cell *each = cells; each < cells + self->cells.count; each++) {
        if (!each->children)
            continue;
        put_three(arena, &lump, cells[each->children + 7].first);
        for (uint32_t i = 0; i < 8; i++)
            bsp_buffer_put32(arena, &lump, cells[each->children + i].number);
    }
    bsp_buffer_put32(arena, &lump, leaves);
    for (const cell *each = cells; each < cells + self->cells.count; each++) {
        if (!(each->number & LEAF_BIT))
            continue;
        put_three(arena, &lump, each->first);
        put_three(arena, &lump, each->size);
        bsp_buffer_append(arena, &lump, each->samples.data, each->samples.size);
    }
    return bsp_buffer_bytes(&lump);
}

bsp_status light_make_grid(const light_job *job, bsp_error *err)
{
    const bsp_box box = bounds_of(job);
    const bsp_vec3 spacing = job->options->grid_spacing;
    grid self = {job, light_quad(box.min), light_quad(spacing), {0}};
    cell whole = {0};
    double points = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double size = fmax(ceil((box.max.v[axis] - box.min.v[axis]) / spacing.v[axis]), 1);
        points *= size;
        if (!(points <= MOST_POINTS))
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "the light grid would have over %d points; raise -lightgrid_dist",
                            MOST_POINTS);
        whole.size[axis] = (uint32_t)size;
    }
    BSP_PUSH(job->arena, self.cells, whole);
    divide(&self);
    bsp_parallel_for(job->arena, job->options->workers, self.cells.count, measure_leaf, &self);
    bsp_quake_set_bspx(job->arena, job->file, "LIGHTGRID_OCTREE", encode(&self));
    return BSP_OK;
}
