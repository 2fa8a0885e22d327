#include "common/geometry/box_tree.h"

#include <float.h>
#include <string.h>

#include "common/base/random.h"
#include "common/base/simd.h"

/* Items are ordered so that neighbours in the list are neighbours in space, and gathered into
 * branches of eight, and those into branches in turn. A branch keeps its boxes by column, to test
 * several at once.
 */
enum { WIDTH = 8, DEEPEST = 12 };

#define ITEM_FLAG (UINT32_C(1) << 31)

struct bsp_box_branch {
    float min[3][WIDTH], max[3][WIDTH];
    uint32_t members[WIDTH]; /* A branch's number, or an item's with ITEM_FLAG. */
};

typedef struct entry {
    float centre[3];
    uint32_t item;
} entry;

/* Its last number is not a coordinate. */
static quad as_quad(const entry *whole)
{
    quad all;
    memcpy(&all, whole, sizeof all);
    return all;
}

static int widest_axis(const entry *entries, uint32_t count)
{
    quad low = as_quad(entries);
    quad high = low;
    for (uint32_t i = 1; i < count; i++) {
        low = quad_min(low, as_quad(&entries[i]));
        high = quad_max(high, as_quad(&entries[i]));
    }
    const int axis = high[1] - low[1] > high[0] - low[0];
    return high[2] - low[2] > high[axis] - low[axis] ? 2 : axis;
}

/* Moves the entries below the limit to the start, without branching, and counts them. */
static uint32_t move_below(entry *entries, uint32_t count, int axis, float limit)
{
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        const entry moved = entries[i];
        entries[i] = entries[below];
        entries[below] = moved;
        below += moved.centre[axis] < limit;
    }
    return below;
}

/* Quickselect: brings the `wanted` entries that lie lowest along the axis to the start. */
static void select_lowest(entry *entries, uint32_t count, int axis, uint32_t wanted,
                          bsp_random *random)
{
    while (wanted > 0 && wanted < count) {
        const float pivot = entries[bsp_random_below(random, count)].centre[axis];
        uint32_t below = move_below(entries, count, axis, pivot);
        if (below >= wanted) {
            count = below;
            continue;
        }
        if (below == 0)
            below = move_below(entries, count, axis, nextafterf(pivot, HUGE_VALF));
        if (below == 0 || below >= wanted)
            return;
        entries += below;
        count -= below;
        wanted -= below;
    }
}

/* Halves space as a k-d tree does, at powers of two, so that no branch straddles a division. */
static void order_by_place(entry *entries, uint32_t count)
{
    bsp_random random = {0};
    for (uint32_t half = UINT32_C(1) << 30; half >= WIDTH; half /= 2) {
        for (uint32_t first = 0; first + half < count; first += 2 * half) {
            const uint32_t size = BSP_MIN(2 * half, count - first);
            select_lowest(entries + first, size, widest_axis(entries + first, size), half, &random);
        }
    }
}

static void set_member(bsp_box_branch *branches, uint32_t position, uint32_t member,
                       const bsp_bounds *bounds)
{
    bsp_box_branch *const branch = &branches[position / WIDTH];
    branch->members[position % WIDTH] = member;
    for (int axis = 0; axis < 3; axis++) {
        branch->min[axis][position % WIDTH] = bounds->min[axis];
        branch->max[axis][position % WIDTH] = bounds->max[axis];
    }
}

static const bsp_bounds empty_bounds = {{HUGE_VALF, HUGE_VALF, HUGE_VALF},
                                        {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF}};

static bsp_bounds branch_bounds(const bsp_box_branch *branch)
{
    bsp_bounds bounds = empty_bounds;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < WIDTH; i++) {
            bounds.min[axis] = BSP_MIN(bounds.min[axis], branch->min[axis][i]);
            bounds.max[axis] = BSP_MAX(bounds.max[axis], branch->max[axis][i]);
        }
    }
    return bounds;
}

bsp_box_tree bsp_box_tree_build(bsp_arena *arena, const bsp_bounds *bounds, uint32_t count)
{
    bsp_box_branch *const branches = BSP_NEW(arena, bsp_box_branch, count / (WIDTH - 1) + DEEPEST);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    entry *const entries = BSP_NEW(arena, entry, count);
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++)
            entries[used].centre[axis] = bounds[i].min[axis] / 2 + bounds[i].max[axis] / 2;
        entries[used].item = i;
        used += bounds[i].min[0] <= bounds[i].max[0];
    }
    order_by_place(entries, used);
    for (uint32_t i = 0; i < used; i++)
        set_member(branches, i, entries[i].item | ITEM_FLAG, &bounds[entries[i].item]);
    bsp_arena_rewind(arena, mark);

    for (uint32_t gathered = 0;;) {
        while (used % WIDTH != 0)
            set_member(branches, used++, BSP_NONE, &empty_bounds);
        const uint32_t level_end = used / WIDTH;
        if (level_end - gathered <= 1)
            return (bsp_box_tree){branches, level_end};
        for (; gathered < level_end; gathered++) {
            const bsp_bounds around = branch_bounds(&branches[gathered]);
            set_member(branches, used++, gathered, &around);
        }
    }
}

/* Sets each of touches to 0 or 1. */
typedef void branch_test(const void *shape, const bsp_box_branch *branch, uint32_t touches[WIDTH]);

__attribute__((always_inline)) static inline void search(bsp_arena *arena, const bsp_box_tree *tree,
                                                         branch_test *test, const void *shape,
                                                         bsp_indices *found)
{
    uint32_t pending[DEEPEST * WIDTH] = {tree->count - 1};
    for (uint32_t depth = tree->count ? 1 : 0; depth > 0;) {
        const bsp_box_branch *const branch = &tree->branches[pending[--depth]];
        uint32_t touches[WIDTH];
        test(shape, branch, touches);
        if (branch->members[0] & ITEM_FLAG) {
            BSP_RESERVE(arena, *found, WIDTH);
            uint32_t count = found->count;
            for (int i = 0; i < WIDTH; count += touches[i++])
                found->items[count] = branch->members[i] & ~ITEM_FLAG;
            found->count = count;
        } else {
            for (int i = 0; i < WIDTH; depth += touches[i++])
                pending[depth] = branch->members[i];
        }
    }
}

static inline void test_bounds(const void *shape, const bsp_box_branch *branch,
                               uint32_t touches[WIDTH])
{
    const float *const min = ((const bsp_bounds *)shape)->min;
    const float *const max = ((const bsp_bounds *)shape)->max;
    for (int i = 0; i < WIDTH; i += 4) {
        quad_ints hits = {1, 1, 1, 1};
        for (int axis = 0; axis < 3; axis++)
            hits &= (quad_at(&branch->min[axis][i]) <= max[axis]) &
                    (quad_at(&branch->max[axis][i]) >= min[axis]);
        memcpy(&touches[i], &hits, sizeof hits);
    }
}

void bsp_box_tree_find(bsp_arena *arena, const bsp_box_tree *tree, const bsp_box *box,
                       bsp_indices *found)
{
    /* Rounding to the nearest float keeps order, so it loses no item. Staying finite keeps the
     * empty places of a branch from matching. */
    bsp_bounds rounded;
    for (int axis = 0; axis < 3; axis++) {
        rounded.min[axis] = BSP_MAX((float)box->min.v[axis], -FLT_MAX);
        rounded.max[axis] = BSP_MIN((float)box->max.v[axis], FLT_MAX);
    }
    search(arena, tree, test_bounds, &rounded, found);
}

typedef struct segment {
    bsp_vec3 from;
    bsp_vec3 inverse; /* The reciprocal of its run along each axis. */
    double margin;
} segment;

static inline void test_segment(const void *shape, const bsp_box_branch *branch,
                                uint32_t touches[WIDTH])
{
    const segment *const line = shape;
    for (int i = 0; i < WIDTH; i++) {
        double enter = 0;
        double leave = 1;
        for (int axis = 0; axis < 3; axis++) {
            const double inverse = line->inverse.v[axis];
            const double low = (double)branch->min[axis][i] - line->margin - line->from.v[axis];
            const double high = (double)branch->max[axis][i] + line->margin - line->from.v[axis];
            const double first = (inverse > 0 ? low : high) * inverse;
            const double last = (inverse > 0 ? high : low) * inverse;
            enter = BSP_MAX(enter, first);
            leave = BSP_MIN(leave, last);
        }
        touches[i] = enter <= leave;
    }
}

void bsp_box_tree_find_along(bsp_arena *arena, const bsp_box_tree *tree, bsp_vec3 from, bsp_vec3 to,
                             double margin, bsp_indices *found)
{
    segment line = {.from = from, .margin = margin};
    for (int axis = 0; axis < 3; axis++) {
        const double run = to.v[axis] - from.v[axis];
        line.inverse.v[axis] = fabs(run) > DBL_MIN ? 1 / run : DBL_MAX;
    }
    search(arena, tree, test_segment, &line, found);
}
