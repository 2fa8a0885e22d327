#include "tests/quake/engine.h"

#include <string.h>

#include "common/base/bytes.h"

#define STANDOFF 0.03125 /* How far short of a plane a move stops. */

typedef struct fields {
    const uint8_t *at;
    bool wide;
} fields;

static fields fields_of(const engine *self, bsp_quake_lump lump, uint32_t record)
{
    return (fields){bsp_quake_record(&self->file, lump, record),
                    self->file.dialect == BSP_QUAKE_BSP2};
}

static uint32_t take32(fields *record)
{
    record->at += 4;
    return bsp_load32(record->at - 4);
}

static uint32_t take_index(fields *record)
{
    if (record->wide)
        return take32(record);
    record->at += 2;
    return bsp_load16(record->at - 2);
}

static double take_float(fields *record)
{
    const uint32_t bits = take32(record);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return (double)value;
}

int32_t engine_int(const engine *self, bsp_quake_lump lump, uint32_t record, size_t i)
{
    return (int32_t)bsp_load32(bsp_quake_record(&self->file, lump, record) + 4 * i);
}

bsp_vec3 engine_vector(const engine *self, bsp_quake_lump lump, uint32_t record, size_t i)
{
    fields from = {bsp_quake_record(&self->file, lump, record) + 4 * i, true};
    bsp_vec3 vector;
    for (int axis = 0; axis < 3; axis++)
        vector.v[axis] = take_float(&from);
    return vector;
}

engine_leaf engine_leaf_of(const engine *self, uint32_t leaf)
{
    fields from = fields_of(self, BSP_QUAKE_LEAVES, leaf);
    engine_leaf out = {.contents = (int32_t)take32(&from)};
    out.visibility = (int32_t)take32(&from);
    for (int i = 0; i < 6; i++)
        (i < 3 ? &out.box.min : &out.box.max)->v[i % 3] =
            from.wide ? take_float(&from) : (int16_t)take_index(&from);
    out.marks.first = take_index(&from);
    out.marks.count = take_index(&from);
    return out;
}

bsp_quake_face engine_face(const engine *self, uint32_t face)
{
    fields from = fields_of(self, BSP_QUAKE_FACES, face);
    bsp_quake_face out = {.plane = take_index(&from)};
    out.side = take_index(&from);
    out.surfedges.first = take32(&from);
    out.surfedges.count = take_index(&from);
    out.texinfo = take_index(&from);
    return out;
}

bsp_quake_edge engine_surfedge(const engine *self, uint32_t surfedge)
{
    const int32_t edge = engine_int(self, BSP_QUAKE_SURFEDGES, surfedge, 0);
    fields from = fields_of(self, BSP_QUAKE_EDGES, (uint32_t)(edge < 0 ? -edge : edge));
    bsp_quake_edge out;
    out.vertices[edge < 0] = take_index(&from);
    out.vertices[edge >= 0] = take_index(&from);
    return out;
}

int32_t engine_head(const engine *self, uint32_t model, int hull)
{
    enum { MODEL_FIELDS = 16, FIRST_HEAD = 9 };
    return engine_int(self, BSP_QUAKE_MODELS, 0,
                      (size_t)model * MODEL_FIELDS + FIRST_HEAD + (size_t)hull);
}

typedef struct fork_in_hull {
    bsp_vec3 normal;
    double distance;
    int32_t children[2];
} fork_in_hull;

static fork_in_hull fork_at(const engine *self, int hull, int32_t node)
{
    const bsp_quake_lump lump = hull == 0 ? BSP_QUAKE_NODES : BSP_QUAKE_CLIPNODES;
    fields from = fields_of(self, lump, (uint32_t)node);
    const uint32_t plane = take32(&from);
    fork_in_hull out = {.normal = engine_vector(self, BSP_QUAKE_PLANES, plane, 0),
                        .distance = engine_vector(self, BSP_QUAKE_PLANES, plane, 1).z};
    for (int side = 0; side < 2; side++) {
        const uint32_t child = take_index(&from);
        const bool wraps = !from.wide && child >= bsp_quake_count(&self->file, lump);
        out.children[side] = (int32_t)child - (wraps ? 0x10000 : 0);
    }
    return out;
}

static double rounded(double value)
{
    return (double)(float)value;
}

static double height_over(const fork_in_hull *fork, bsp_vec3 point)
{
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum = rounded(sum + rounded(fork->normal.v[axis] * rounded(point.v[axis])));
    return rounded(sum - fork->distance);
}

int32_t engine_descend(const engine *self, int hull, int32_t node, bsp_vec3 point)
{
    while (node >= 0) {
        const fork_in_hull fork = fork_at(self, hull, node);
        node = fork.children[height_over(&fork, point) < 0];
    }
    return node;
}

bool engine_is_solid(const engine *self, int hull, int32_t node, bsp_vec3 point)
{
    const int32_t end = engine_descend(self, hull, node, point);
    return hull == 0 ? bsp_quake_leaf_is_solid(&self->file, (uint32_t)(-1 - end))
                     : end == BSP_QUAKE_SOLID;
}

/* The rest of a move, beyond a plane that it crosses. */
typedef struct crossing {
    fork_in_hull fork;
    int near_side;
    bsp_vec3 from, to;
} crossing;

engine_trace engine_move(const engine *self, int hull, int32_t head, bsp_vec3 from, bsp_vec3 to)
{
    const bsp_arena_mark mark = bsp_arena_here(self->arena);
    BSP_ARRAY(crossing) pending = {0};
    engine_trace trace = {.end = to};
    for (int32_t node = head; !trace.hit;) {
        while (node >= 0) {
            const fork_in_hull fork = fork_at(self, hull, node);
            const double start = height_over(&fork, from);
            const double end = height_over(&fork, to);
            node = fork.children[start < 0];
            if ((start < 0) == (end < 0))
                continue;
            const double fraction = (start + (start < 0 ? STANDOFF : -STANDOFF)) / (start - end);
            const bsp_vec3 middle = bsp_vec3_lerp(from, to, fmax(0, fmin(fraction, 1)));
            BSP_PUSH(self->arena, pending, (crossing){fork, start < 0, middle, to});
            to = middle;
        }
        trace.in_solid |= engine_is_solid(self, hull, node, from);
        if (pending.count == 0)
            break;
        const crossing next = BSP_POP(pending);
        node = next.fork.children[!next.near_side];
        from = next.from;
        to = next.to;
        if (engine_is_solid(self, hull, node, from)) {
            const double sign = next.near_side ? -1 : 1;
            trace =
                (engine_trace){true, trace.in_solid, from, bsp_vec3_scale(next.fork.normal, sign),
                               sign * next.fork.distance};
        }
    }
    bsp_arena_rewind(self->arena, mark);
    return trace;
}

bool engine_leaf_sees(const engine *self, uint32_t viewer, uint32_t leaf)
{
    const int32_t offset = engine_leaf_of(self, viewer).visibility;
    if (offset < 0)
        return true;
    const uint8_t *code = self->file.lumps[BSP_QUAKE_VISIBILITY].data + offset;
    for (uint32_t skip = (leaf - 1) / 8;; code += code[0] ? 1 : 2) {
        const uint32_t run = code[0] ? 1 : code[1];
        if (skip < run)
            return code[0] >> (leaf - 1) % 8 & 1;
        skip -= run;
    }
}
