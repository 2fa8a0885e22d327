#include "targets/doom/splitter.h"

enum { MOST_CANDIDATES = 20 };

#define ON_EPSILON 0.03F /* In map units, more than a float's error in a distance. */

typedef struct seg_set {
    const bsp_doom_splitter_search *search;
    const bsp_pending_seg *items;
    uint32_t count;
} seg_set;

/* Whether anything would go behind the seg's line. */
static bool divides(const seg_set *set, const bsp_pending_seg *item)
{
    const bsp_plane_ref plane = item->seg.plane;
    for (const bsp_pending_seg *other = set->items; other < set->items + set->count; other++) {
        if (bsp_plane_same(other->seg.plane, plane)
                ? other->sides == 2 || other->seg.plane != plane
                : bsp_seg_side(set->search->tree, &other->seg, plane) & BSP_SIDE_BACK)
            return true;
    }
    return false;
}

static const bsp_pending_seg *choose_first(const seg_set *set)
{
    for (const bsp_pending_seg *item = set->items; item < set->items + set->count; item++)
        if (divides(set, item))
            return item;
    return NULL;
}

/* The segs are in the order of their lines, so the earlier line wins a tie. */
static const bsp_pending_seg *choose_by_weights(const seg_set *set)
{
    const bsp_pending_seg *chosen = NULL;
    uint64_t least = UINT64_MAX;
    for (const bsp_pending_seg *item = set->items; item < set->items + set->count; item++) {
        uint32_t walls[4] = {0};
        for (const bsp_pending_seg *other = set->items; other < set->items + set->count; other++)
            walls[bsp_seg_side(set->search->tree, &other->seg, item->seg.plane)] += other->sides;
        const uint32_t front = walls[BSP_SIDE_FRONT];
        const uint32_t back = walls[BSP_SIDE_BACK];
        const uint64_t weight =
            (uint64_t)(BSP_MAX(front, back) - BSP_MIN(front, back)) << 32 | walls[BSP_SIDE_ACROSS];
        if (weight < least && divides(set, item)) {
            least = weight;
            chosen = item;
        }
    }
    return chosen;
}

/* The segs by column, so that the compiler tests several against a line at once. */
typedef struct columns {
    float *x[2], *y[2];
    uint32_t *sides;
    uint32_t *classes;           /* A bsp_side for each, from the latest estimate. */
    bsp_indices polyobject_segs; /* Those that bound a polyobject sector. */
} columns;

static columns gather(const seg_set *set, bsp_arena *scratch)
{
    columns table = {.sides = BSP_NEW(scratch, uint32_t, set->count),
                     .classes = BSP_NEW(scratch, uint32_t, set->count)};
    for (int end = 0; end < 2; end++) {
        table.x[end] = BSP_NEW(scratch, float, set->count);
        table.y[end] = BSP_NEW(scratch, float, set->count);
    }
    const uint32_t *const sectors = set->search->polyobject_sectors;
    for (uint32_t i = 0; i < set->count; i++) {
        const bsp_pending_seg *const item = &set->items[i];
        for (int end = 0; end < 2; end++) {
            const bsp_doom_vertex at = bsp_doom_point(set->search->tree, item->seg.points[end]);
            table.x[end][i] = (float)at.x;
            table.y[end][i] = (float)at.y;
        }
        table.sides[i] = item->sides;
        if (sectors && sectors[item->seg.line] != BSP_NONE)
            BSP_PUSH(scratch, table.polyobject_segs, i);
    }
    return table;
}

typedef struct estimate {
    uint32_t front, back, across; /* In segs. Those across count on both sides as well. */
} estimate;

static estimate estimate_split(const seg_set *set, const columns *table, bsp_plane_ref plane)
{
    const bsp_plane *const planes = set->search->tree->planes.list.items;
    const float a = (float)bsp_plane_normal(planes, plane).x;
    const float b = (float)bsp_plane_normal(planes, plane).y;
    const float offset = (float)(bsp_plane_offset(planes, plane) / BSP_DOOM_STEPS);
    uint32_t *restrict const classes = table->classes;
    const uint32_t count = set->count;
    estimate sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const float from = a * table->x[0][i] + b * table->y[0][i] - offset;
        const float to = a * table->x[1][i] + b * table->y[1][i] - offset;
        const uint32_t front = -(uint32_t)((from > ON_EPSILON) | (to > ON_EPSILON));
        const uint32_t back = -(uint32_t)((from < -ON_EPSILON) | (to < -ON_EPSILON));
        classes[i] = (front & BSP_SIDE_FRONT) | (back & BSP_SIDE_BACK);
        sum.front += front & table->sides[i];
        sum.back += back & table->sides[i];
        sum.across += front & back & table->sides[i];
    }
    return sum;
}

/* Rounding such a split bends the seg or the edge of its subsector, and the floor bleeds through
 * the gap: a slime trail. */
static uint32_t count_fractional_splits(const seg_set *set, const columns *table,
                                        bsp_plane_ref plane)
{
    const bsp_doom_tree *const tree = set->search->tree;
    uint32_t count = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        if (table->classes[i] != BSP_SIDE_ACROSS)
            continue;
        bsp_corner split = {.edge = plane};
        bsp_corner_meet(tree->planes.list.items,
                        (bsp_triple){{tree->floor_plane, set->items[i].seg.plane, plane}}, &split);
        const bsp_vec3 at = bsp_vec3_scale(split.at, 1 / BSP_DOOM_STEPS);
        count += at.x != floor(at.x) || at.y != floor(at.y);
    }
    return count;
}

static bool cuts_polyobject_sector(const seg_set *set, const columns *table, bsp_arena *scratch)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    bsp_hash_index seen[2] = {{0}, {0}}; /* Those with a line on each side. */
    bool cuts = false;
    for (uint32_t i = 0; !cuts && i < table->polyobject_segs.count; i++) {
        const uint32_t item = table->polyobject_segs.items[i];
        const uint32_t sector = set->search->polyobject_sectors[set->items[item].seg.line];
        for (uint32_t side = 0; side < 2; side++) {
            if (!(table->classes[item] & ((unsigned)BSP_SIDE_FRONT << side)))
                continue;
            bsp_hash_probe opposite = bsp_hash_find(&seen[side ^ 1], sector);
            cuts |= bsp_hash_next(&opposite) != BSP_NONE;
            bsp_hash_add(scratch, &seen[side], sector, item);
        }
    }
    bsp_arena_rewind(scratch, mark);
    return cuts;
}

/* As in the 3D builder, the cost of a line is its splits plus a price for the node, divided by the
 * segs on its smaller side. The slow terms are added only while it could still beat `least`. */
static double cost_of(const seg_set *set, const columns *table, bsp_arena *scratch,
                      const bsp_pending_seg *item, double least)
{
    const double cheapest_node = 0.25;
    const double costliest_node = 12;
    const double gain_offset = 8;
    const double fractional_split = 1;
    const double cut_polyobject_sector = 1e6;
    const double balance = set->search->options->balance;

    const estimate split = estimate_split(set, table, item->seg.plane);
    const double gain = BSP_MIN(split.front, split.back) - split.across + gain_offset;
    double price = split.across + cheapest_node + costliest_node * balance * balance;
    if (price < least * gain && split.across > 0 && set->search->whole_units)
        price += fractional_split * count_fractional_splits(set, table, item->seg.plane);
    if (price < least * gain && cuts_polyobject_sector(set, table, scratch))
        price += cut_polyobject_sector;
    return split.back > 0 || item->sides == 2 ? price / gain : HUGE_VAL;
}

static const bsp_pending_seg *choose_by_cost(const seg_set *set, bsp_arena *scratch)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const columns table = gather(set, scratch);
    const uint32_t tries = BSP_MIN(set->count, (uint32_t)MOST_CANDIDATES);
    const bsp_pending_seg *chosen = NULL;
    double least = HUGE_VAL;
    /* A polyobject sector's own lines are the likeliest to leave it whole. */
    for (uint32_t i = 0; i < tries + BSP_MIN(table.polyobject_segs.count, tries); i++) {
        const bsp_pending_seg *const item =
            &set->items[i < tries ? (uint64_t)set->count * i / tries
                                  : table.polyobject_segs.items[i - tries]];
        const double cost = cost_of(set, &table, scratch, item, least);
        if (cost < least) {
            least = cost;
            chosen = item;
        }
    }
    bsp_arena_rewind(scratch, mark);
    return chosen;
}

const bsp_pending_seg *bsp_doom_choose_splitter(const bsp_doom_splitter_search *search,
                                                bsp_arena *scratch, const bsp_pending_seg *items,
                                                uint32_t count)
{
    const seg_set set = {search, items, count};
    const bsp_pending_seg *const first = choose_first(&set);
    if (!first || search->options->splitter == BSP_SPLITTER_FIRST)
        return first;
    const bsp_pending_seg *const best = search->options->splitter == BSP_SPLITTER_WEIGHTS
                                            ? choose_by_weights(&set)
                                            : choose_by_cost(&set, scratch);
    return best ? best : first;
}
