/* From the top down by the surface area heuristic, with bins, after Wald (2007). */
#include "query/bvh_sah.h"

#include <float.h>

#include "query/lanes.h"

enum { BINS = 16 };

/* From this depth on, parts are halved by count. */
enum { FREE_DEPTH = BSP_MOST_BISECTIONS - 32 };

typedef struct hull {
    quad min, max;
} hull;

typedef struct item {
    hull box;
    uint32_t face;
} item;

typedef struct bin {
    hull box;
    uint32_t count;
} bin;

/* Sorts items into bins by their centres, along each axis. */
typedef struct ruler {
    quad origin, scale;
    int bins;
} ruler;

typedef struct cut {
    double cost;
    int axis;
    int last_bin; /* Of the first half. */
} cut;

static const hull nowhere = {{HUGE_VALF, HUGE_VALF, HUGE_VALF, HUGE_VALF},
                             {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF}};

static hull joined(hull a, hull b)
{
    return (hull){quad_min(a.min, b.min), quad_max(a.max, b.max)};
}

static bsp_bounds bounds_of(hull box)
{
    return (bsp_bounds){{box.min[0], box.min[1], box.min[2]}, {box.max[0], box.max[1], box.max[2]}};
}

static ruler ruler_for(const item *items, uint32_t count)
{
    hull centres = nowhere;
    for (uint32_t i = 0; i < count; i++) {
        const quad doubled = items[i].box.min + items[i].box.max;
        centres = joined(centres, (hull){doubled, doubled});
    }
    const int bins = (int)BSP_MIN(count, BINS);
    return (ruler){centres.min, ((float)bins - 0.5f) / (centres.max - centres.min + BINS * FLT_MIN),
                   bins};
}

static quad_ints bins_of(const ruler *rule, const hull *box)
{
    return __builtin_convertvector((box->min + box->max - rule->origin) * rule->scale, quad_ints);
}

/* A search visits ever fewer of a part's faces as it has more, so the count goes to the power 3/4.
 */
static double cost_of(const bin *part)
{
    if (part->count == 0)
        return HUGE_VAL;
    const bsp_bounds bounds = bounds_of(part->box);
    const float root = sqrtf((float)part->count);
    return bsp_bounds_half_area(&bounds) * (double)(root * sqrtf(root));
}

static void try_cuts(const bin *bins, int count, int axis, cut *best)
{
    double costs_after[BINS];
    bin rest = {nowhere, 0};
    for (int i = count - 1; i > 0; i--) {
        rest = (bin){joined(rest.box, bins[i].box), rest.count + bins[i].count};
        costs_after[i - 1] = cost_of(&rest);
    }
    bin part = {nowhere, 0};
    for (int i = 0; i < count - 1; i++) {
        part = (bin){joined(part.box, bins[i].box), part.count + bins[i].count};
        const double cost = cost_of(&part) + costs_after[i];
        if (cost < best->cost)
            *best = (cut){cost, axis, i};
    }
}

static cut best_cut(const item *items, uint32_t count, const ruler *rule)
{
    bin bins[3][BINS];
    for (int i = 0; i < rule->bins; i++)
        bins[0][i] = bins[1][i] = bins[2][i] = (bin){nowhere, 0};
    for (uint32_t i = 0; i < count; i++) {
        const quad_ints places = bins_of(rule, &items[i].box);
        for (int axis = 0; axis < 3; axis++) {
            bin *const place = &bins[axis][places[axis]];
            *place = (bin){joined(place->box, items[i].box), place->count + 1};
        }
    }
    cut best = {HUGE_VAL, 0, -1};
    for (int axis = 0; axis < 3; axis++)
        try_cuts(bins[axis], rule->bins, axis, &best);
    return best;
}

/* Moves the items of the first half to the start, and counts them. */
static uint32_t sort_out(item *items, uint32_t count)
{
    const ruler rule = ruler_for(items, count);
    const cut best = best_cut(items, count, &rule);
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        const item moved = items[i];
        items[i] = items[first];
        items[first] = moved;
        first += bins_of(&rule, &moved.box)[best.axis] <= best.last_bin;
    }
    return first > 0 ? first : count / 2;
}

/* Until its turn comes, a part's `first` is that of its items. */
static bsp_part part_of(const item *items, uint32_t first, uint32_t count)
{
    hull box = nowhere;
    for (uint32_t i = first; i < first + count; i++)
        box = joined(box, items[i].box);
    return (bsp_part){bounds_of(box), count, first};
}

const bsp_part *bsp_bisect(bsp_arena *arena, const bsp_bounds *bounds, bsp_indices faces)
{
    bsp_part *const parts = BSP_NEW(arena, bsp_part, (size_t)2 * faces.count - 1);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    item *const items = BSP_NEW(arena, item, faces.count);
    for (uint32_t i = 0; i < faces.count; i++) {
        const float *const min = bounds[faces.items[i]].min;
        const float *const max = bounds[faces.items[i]].max;
        items[i] = (item){{{min[0], min[1], min[2]}, {max[0], max[1], max[2]}}, faces.items[i]};
    }

    /* The parts are their own queue. */
    parts[0] = part_of(items, 0, faces.count);
    for (uint32_t next = 0, made = 1, depth = 0; next < made; depth++) {
        for (const uint32_t end = made; next < end; next++) {
            const bsp_part whole = parts[next];
            parts[next].first = whole.count == 1 ? items[whole.first].face : made;
            if (whole.count == 1)
                continue;
            const uint32_t half = depth < FREE_DEPTH && whole.count > 2
                                      ? sort_out(items + whole.first, whole.count)
                                      : whole.count / 2;
            parts[made++] = part_of(items, whole.first, half);
            parts[made++] = part_of(items, whole.first + half, whole.count - half);
        }
    }
    bsp_arena_rewind(arena, mark);
    return parts;
}
