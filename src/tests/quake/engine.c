#include "tests/quake/engine.h"

#define STANDOFF 0.03125 /* How far short of a plane a move stops. */

bsp_quake_edge engine_surfedge(const engine *self, uint32_t surfedge)
{
    const int32_t edge = self->file.surfedges.items[surfedge];
    const uint32_t *const ends = self->file.edges.items[edge < 0 ? -edge : edge].vertices;
    return (bsp_quake_edge){{ends[edge < 0], ends[edge >= 0]}};
}

int32_t engine_head(const engine *self, uint32_t model, int hull)
{
    return self->file.models.items[model].heads[hull];
}

typedef struct hull_node {
    bsp_vec3 normal;
    double distance;
    int32_t children[2];
} hull_node;

static hull_node hull_node_at(const engine *self, int hull, int32_t node)
{
    const bsp_quake_file *const file = &self->file;
    const bsp_quake_plane *const plane =
        &file->planes
             .items[hull == 0 ? file->nodes.items[node].plane : file->clipnodes.items[node].plane];
    const int32_t *const children =
        hull == 0 ? file->nodes.items[node].children : file->clipnodes.items[node].children;
    return (hull_node){
        bsp_quake_point(plane->normal), (double)plane->distance, {children[0], children[1]}};
}

static double rounded(double value)
{
    return (double)(float)value;
}

static double height_over(const hull_node *split, bsp_vec3 point)
{
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum = rounded(sum + rounded(split->normal.v[axis] * rounded(point.v[axis])));
    return rounded(sum - split->distance);
}

int32_t engine_descend(const engine *self, int hull, int32_t node, bsp_vec3 point)
{
    while (node >= 0) {
        const hull_node split = hull_node_at(self, hull, node);
        node = split.children[height_over(&split, point) < 0];
    }
    return node;
}

bool engine_is_solid(const engine *self, int hull, int32_t node, bsp_vec3 point)
{
    const int32_t end = engine_descend(self, hull, node, point);
    const int32_t contents = hull == 0 ? self->file.leaves.items[-1 - end].contents : end;
    return contents == BSP_QUAKE_SOLID || contents == BSP_QUAKE_SKY;
}

/* The rest of a move, beyond a plane that it crosses. */
typedef struct crossing {
    hull_node split;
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
            const hull_node split = hull_node_at(self, hull, node);
            const double start = height_over(&split, from);
            const double end = height_over(&split, to);
            node = split.children[start < 0];
            if ((start < 0) == (end < 0))
                continue;
            const double fraction = (start + (start < 0 ? STANDOFF : -STANDOFF)) / (start - end);
            const bsp_vec3 middle = bsp_vec3_lerp(from, to, fmax(0, fmin(fraction, 1)));
            BSP_PUSH(self->arena, pending, (crossing){split, start < 0, middle, to});
            to = middle;
        }
        trace.in_solid |= engine_is_solid(self, hull, node, from);
        if (pending.count == 0)
            break;
        const crossing next = BSP_POP(pending);
        node = next.split.children[!next.near_side];
        from = next.from;
        to = next.to;
        if (engine_is_solid(self, hull, node, from)) {
            const double sign = next.near_side ? -1 : 1;
            trace =
                (engine_trace){true, trace.in_solid, from, bsp_vec3_scale(next.split.normal, sign),
                               sign * next.split.distance};
        }
    }
    bsp_arena_rewind(self->arena, mark);
    return trace;
}

bool engine_leaf_sees(const engine *self, uint32_t viewer, uint32_t leaf)
{
    const uint32_t offset = self->file.leaves.items[viewer].visibility;
    if (offset == BSP_NONE)
        return true;
    const uint8_t *code = self->file.visibility.data + offset;
    for (uint32_t skip = (leaf - 1) / 8;; code += code[0] ? 1 : 2) {
        const uint32_t run = code[0] ? 1 : code[1];
        if (skip < run)
            return code[0] >> (leaf - 1) % 8 & 1;
        skip -= run;
    }
}
