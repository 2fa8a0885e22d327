#include "targets/doom/splitter.h"

enum { MOST_CANDIDATES = 20 };

#define NEARNESS 0.03F /* In map units, more than a float's error in a height. */

typedef struct span_set {
    const bsp_splitter_search *chooser;
    const bsp_span *spans;
    uint32_t count;
} span_set;

/* Whether anything would go behind the span's line. */
static bool divides(const span_set *set, const bsp_span *span)
{
    const bsp_plane_ref plane = span->seg.plane;
    for (const bsp_span *other = set->spans; other < set->spans + set->count; other++) {
        if (bsp_plane_same(other->seg.plane, plane)
                ? other->sides == 2 || other->seg.plane != plane
                : bsp_seg_side(set->chooser->tree, &other->seg, plane) & BSP_SIDE_BACK)
            return true;
    }
    return false;
}

static const bsp_span *choose_first(const span_set *set)
{
    for (const bsp_span *span = set->spans; span < set->spans + set->count; span++)
        if (divides(set, span))
            return span;
    return NULL;
}

/* The spans are in the order of their lines, so the first of equals is the earlier wall. */
static const bsp_span *choose_by_weights(const span_set *set)
{
    const bsp_span *chosen = NULL;
    uint64_t least = UINT64_MAX;
    for (const bsp_span *span = set->spans; span < set->spans + set->count; span++) {
        uint32_t walls[4] = {0};
        for (const bsp_span *other = set->spans; other < set->spans + set->count; other++)
            walls[bsp_seg_side(set->chooser->tree, &other->seg, span->seg.plane)] += other->sides;
        const uint32_t front = walls[BSP_SIDE_FRONT];
        const uint32_t back = walls[BSP_SIDE_BACK];
        const uint64_t weight =
            (uint64_t)(BSP_MAX(front, back) - BSP_MIN(front, back)) << 32 | walls[BSP_SIDE_ACROSS];
        if (weight < least && divides(set, span)) {
            least = weight;
            chosen = span;
        }
    }
    return chosen;
}

/* The spans by column, so that the compiler tests several against a line at once. */
typedef struct columns {
    float *x[2], *y[2];
    uint32_t *sides;
    uint32_t *places; /* A bsp_side for each, from the latest estimate. */
    bsp_indices berthed;
} columns;

static columns gather(const span_set *set, bsp_arena *scratch)
{
    columns table = {.sides = BSP_NEW(scratch, uint32_t, set->count),
                     .places = BSP_NEW(scratch, uint32_t, set->count)};
    for (int end = 0; end < 2; end++) {
        table.x[end] = BSP_NEW(scratch, float, set->count);
        table.y[end] = BSP_NEW(scratch, float, set->count);
    }
    const uint32_t *const berths = set->chooser->line_berths;
    for (uint32_t i = 0; i < set->count; i++) {
        const bsp_span *const span = &set->spans[i];
        for (int end = 0; end < 2; end++) {
            const bsp_doom_vertex at = bsp_doom_point(set->chooser->tree, span->seg.points[end]);
            table.x[end][i] = (float)at.x;
            table.y[end][i] = (float)at.y;
        }
        table.sides[i] = span->sides;
        if (berths && berths[span->seg.line] != BSP_NONE)
            BSP_PUSH(scratch, table.berthed, i);
    }
    return table;
}

typedef struct estimate {
    uint32_t front, back, across; /* In segs. Those across count on both sides as well. */
} estimate;

static estimate estimate_split(const span_set *set, const columns *table, bsp_plane_ref plane)
{
    const bsp_plane *const planes = set->chooser->tree->planes.list.items;
    const float a = (float)bsp_plane_normal(planes, plane).x;
    const float b = (float)bsp_plane_normal(planes, plane).y;
    const float offset = (float)(bsp_plane_offset(planes, plane) / BSP_DOOM_STEPS);
    uint32_t *restrict const places = table->places;
    const uint32_t count = set->count;
    estimate sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const float from = a * table->x[0][i] + b * table->y[0][i] - offset;
        const float to = a * table->x[1][i] + b * table->y[1][i] - offset;
        const uint32_t front = -(uint32_t)((from > NEARNESS) | (to > NEARNESS));
        const uint32_t back = -(uint32_t)((from < -NEARNESS) | (to < -NEARNESS));
        places[i] = (front & BSP_SIDE_FRONT) | (back & BSP_SIDE_BACK);
        sum.front += front & table->sides[i];
        sum.back += back & table->sides[i];
        sum.across += front & back & table->sides[i];
    }
    return sum;
}

/* Rounding such a split bends the seg or the edge of its subsector, and the floor bleeds through
 * the gap: a slime trail. */
static uint32_t count_fractional_splits(const span_set *set, const columns *table,
                                        bsp_plane_ref plane)
{
    const bsp_doom_tree *const tree = set->chooser->tree;
    uint32_t count = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        if (table->places[i] != BSP_SIDE_ACROSS)
            continue;
        bsp_corner split = {.edge = plane};
        bsp_corner_meet(tree->planes.list.items,
                        (bsp_triple){{tree->ground, set->spans[i].seg.plane, plane}}, &split);
        const bsp_vec3 at = bsp_vec3_scale(split.at, 1 / BSP_DOOM_STEPS);
        count += at.x != floor(at.x) || at.y != floor(at.y);
    }
    return count;
}

static bool cuts_a_berth(const span_set *set, const columns *table, bsp_arena *scratch)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    bsp_hash_index seen[2] = {{0}, {0}}; /* The berths with a wall on each side. */
    bool cuts = false;
    for (uint32_t i = 0; !cuts && i < table->berthed.count; i++) {
        const uint32_t span = table->berthed.items[i];
        const uint32_t berth = set->chooser->line_berths[set->spans[span].seg.line];
        for (uint32_t side = 0; side < 2; side++) {
            if (!(table->places[span] & ((unsigned)BSP_SIDE_FRONT << side)))
                continue;
            bsp_hash_probe opposite = bsp_hash_find(&seen[side ^ 1], berth);
            cuts |= bsp_hash_next(&opposite) != BSP_NONE;
            bsp_hash_add(scratch, &seen[side], berth, span);
        }
    }
    bsp_arena_rewind(scratch, mark);
    return cuts;
}

/* As in the 3D builder, a line costs its splits and its node, for each seg that it parts from the
 * rest. The dear terms are added only while it could still beat `least`. */
static double cost_of(const span_set *set, const columns *table, bsp_arena *scratch,
                      const bsp_span *span, double least)
{
    const double cheapest_node = 0.25;
    const double dearest_node = 12;
    const double head_start = 8;
    const double fractional_split = 1;
    const double cut_berth = 1e6;
    const double balance = set->chooser->options->balance;

    const estimate split = estimate_split(set, table, span->seg.plane);
    const double gain = BSP_MIN(split.front, split.back) - split.across + head_start;
    double price = split.across + cheapest_node + dearest_node * balance * balance;
    if (price < least * gain && split.across > 0 && set->chooser->whole_units)
        price += fractional_split * count_fractional_splits(set, table, span->seg.plane);
    if (price < least * gain && cuts_a_berth(set, table, scratch))
        price += cut_berth;
    return split.back > 0 || span->sides == 2 ? price / gain : HUGE_VAL;
}

static const bsp_span *choose_by_cost(const span_set *set, bsp_arena *scratch)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const columns table = gather(set, scratch);
    const uint32_t tries = BSP_MIN(set->count, (uint32_t)MOST_CANDIDATES);
    const bsp_span *chosen = NULL;
    double least = HUGE_VAL;
    /* A berth's own walls are the likeliest lines to spare it. */
    for (uint32_t i = 0; i < tries + BSP_MIN(table.berthed.count, tries); i++) {
        const bsp_span *const span = &set->spans[i < tries ? (uint64_t)set->count * i / tries
                                                           : table.berthed.items[i - tries]];
        const double cost = cost_of(set, &table, scratch, span, least);
        if (cost < least) {
            least = cost;
            chosen = span;
        }
    }
    bsp_arena_rewind(scratch, mark);
    return chosen;
}

const bsp_span *bsp_choose_line(const bsp_splitter_search *chooser, bsp_arena *scratch,
                                const bsp_span *spans, uint32_t count)
{
    const span_set set = {chooser, spans, count};
    const bsp_span *const first = choose_first(&set);
    if (!first || chooser->options->splitter == BSP_SPLITTER_FIRST)
        return first;
    const bsp_span *const best = chooser->options->splitter == BSP_SPLITTER_WEIGHTS
                                     ? choose_by_weights(&set)
                                     : choose_by_cost(&set, scratch);
    return best ? best : first;
}
