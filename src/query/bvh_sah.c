/* From the top down by the surface area heuristic, with bins, after Wald (2007). */
#include "query/bvh_sah.h"

#include <float.h>

#include "common/base/simd.h"

enum { BINS = 16 };

/* From this depth on, parts are halved by count. */
enum { FREE_DEPTH = BSP_BVH_MOST_DEPTH - 32 };

typedef struct quad_box {
    quad min, max;
} quad_box;

typedef struct item {
    quad_box box;
    uint32_t face;
} item;

typedef struct bin {
    quad_box box;
    uint32_t count;
} bin;

/* Sorts items into bins by their centres, along each axis. */
typedef struct binning {
    quad origin, scale;
    int bins;
} binning;

typedef struct split {
    double cost;
    int axis;
    int last_bin; /* Of the first half. */
} split;

static const quad_box empty_box = {{HUGE_VALF, HUGE_VALF, HUGE_VALF, HUGE_VALF},
                                   {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF}};

static quad_box joined(quad_box a, quad_box b)
{
    return (quad_box){quad_min(a.min, b.min), quad_max(a.max, b.max)};
}

static bsp_bounds bounds_of(quad_box box)
{
    return (bsp_bounds){{box.min[0], box.min[1], box.min[2]}, {box.max[0], box.max[1], box.max[2]}};
}

static binning binning_for(const item *items, uint32_t count)
{
    quad_box centres = empty_box;
    for (uint32_t i = 0; i < count; i++) {
        const quad doubled = items[i].box.min + items[i].box.max;
        centres = joined(centres, (quad_box){doubled, doubled});
    }
    const int bins = (int)BSP_MIN(count, BINS);
    return (binning){centres.min,
                     ((float)bins - 0.5f) / (centres.max - centres.min + BINS * FLT_MIN), bins};
}

static quad_ints bins_of(const binning *scheme, const quad_box *box)
{
    return __builtin_convertvector((box->min + box->max - scheme->origin) * scheme->scale,
                                   quad_ints);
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

static void try_splits(const bin *bins, int count, int axis, split *best)
{
    double costs_after[BINS];
    bin rest = {empty_box, 0};
    for (int i = count - 1; i > 0; i--) {
        rest = (bin){joined(rest.box, bins[i].box), rest.count + bins[i].count};
        costs_after[i - 1] = cost_of(&rest);
    }
    bin part = {empty_box, 0};
    for (int i = 0; i < count - 1; i++) {
        part = (bin){joined(part.box, bins[i].box), part.count + bins[i].count};
        const double cost = cost_of(&part) + costs_after[i];
        if (cost < best->cost)
            *best = (split){cost, axis, i};
    }
}

static split best_split(const item *items, uint32_t count, const binning *scheme)
{
    bin bins[3][BINS];
    for (int i = 0; i < scheme->bins; i++)
        bins[0][i] = bins[1][i] = bins[2][i] = (bin){empty_box, 0};
    for (uint32_t i = 0; i < count; i++) {
        const quad_ints numbers = bins_of(scheme, &items[i].box);
        for (int axis = 0; axis < 3; axis++) {
            bin *const target = &bins[axis][numbers[axis]];
            *target = (bin){joined(target->box, items[i].box), target->count + 1};
        }
    }
    split best = {HUGE_VAL, 0, -1};
    for (int axis = 0; axis < 3; axis++)
        try_splits(bins[axis], scheme->bins, axis, &best);
    return best;
}

/* Moves the items of the first half to the start, and counts them. */
static uint32_t partition(item *items, uint32_t count)
{
    const binning scheme = binning_for(items, count);
    const split best = best_split(items, count, &scheme);
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        const item moved = items[i];
        items[i] = items[first];
        items[first] = moved;
        first += bins_of(&scheme, &moved.box)[best.axis] <= best.last_bin;
    }
    return first > 0 ? first : count / 2;
}

/* Until it is split, a part's `first` is that of its items. */
static bsp_bvh_part part_of(const item *items, uint32_t first, uint32_t count)
{
    quad_box box = empty_box;
    for (uint32_t i = first; i < first + count; i++)
        box = joined(box, items[i].box);
    return (bsp_bvh_part){bounds_of(box), count, first};
}

const bsp_bvh_part *bsp_bvh_sah_build(bsp_arena *arena, const bsp_bounds *bounds, bsp_indices faces)
{
    bsp_bvh_part *const parts = BSP_NEW(arena, bsp_bvh_part, (size_t)2 * faces.count - 1);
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
            const bsp_bvh_part whole = parts[next];
            parts[next].first = whole.count == 1 ? items[whole.first].face : made;
            if (whole.count == 1)
                continue;
            const uint32_t half = depth < FREE_DEPTH && whole.count > 2
                                      ? partition(items + whole.first, whole.count)
                                      : whole.count / 2;
            parts[made++] = part_of(items, whole.first, half);
            parts[made++] = part_of(items, whole.first + half, whole.count - half);
        }
    }
    bsp_arena_rewind(arena, mark);
    return parts;
}
