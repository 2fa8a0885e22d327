#include "common/geometry/box_tree.h"

#include <float.h>

#include "common/base/sort.h"

/* Items are sorted along a Z-order curve and gathered into fans of eight, and those into fans in
 * turn. A fan keeps its boxes by column, so that the compiler tests all eight at once. */
enum { FAN = 8, DEEPEST = 12, CURVE_BITS = 10 };

#define ITEM_FLAG (UINT32_C(1) << 31)

struct bsp_box_fan {
    float min[3][FAN], max[3][FAN];
    uint32_t members[FAN]; /* A fan's number, or an item's with ITEM_FLAG. */
};

static double centre(const bsp_bounds *bounds, int axis)
{
    return ((double)bounds->min[axis] + (double)bounds->max[axis]) / 2;
}

/* Puts two zeros after each bit. */
static uint32_t spread(uint32_t bits)
{
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

static void sort_along_curve(bsp_arena *scratch, const bsp_bounds *bounds, bsp_keyed *entries,
                             uint32_t count)
{
    bsp_box extent = bsp_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        const bsp_bounds *const item = &bounds[entries[i].item];
        bsp_box_add(&extent, bsp_vec3_of(centre(item, 0), centre(item, 1), centre(item, 2)));
    }
    const bsp_vec3 size = bsp_vec3_sub(extent.max, extent.min);
    const double longest = size.v[bsp_vec3_major_axis(size)];
    const double scale = longest > 0 ? ((1 << CURVE_BITS) - 1) / longest : 0;
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const double along = centre(&bounds[entries[i].item], axis) - extent.min.v[axis];
            entries[i].key |= spread((uint32_t)(along * scale)) << axis;
        }
    }
    bsp_sort(scratch, entries, count);
}

static void set_member(bsp_box_fan *fans, uint32_t position, uint32_t member,
                       const bsp_bounds *bounds)
{
    bsp_box_fan *const fan = &fans[position / FAN];
    fan->members[position % FAN] = member;
    for (int axis = 0; axis < 3; axis++) {
        fan->min[axis][position % FAN] = bounds->min[axis];
        fan->max[axis][position % FAN] = bounds->max[axis];
    }
}

static const bsp_bounds nowhere = {{HUGE_VALF, HUGE_VALF, HUGE_VALF},
                                   {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF}};

static bsp_bounds fan_bounds(const bsp_box_fan *fan)
{
    bsp_bounds bounds = nowhere;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < FAN; i++) {
            bounds.min[axis] = BSP_MIN(bounds.min[axis], fan->min[axis][i]);
            bounds.max[axis] = BSP_MAX(bounds.max[axis], fan->max[axis][i]);
        }
    }
    return bounds;
}

bsp_box_tree bsp_box_tree_build(bsp_arena *arena, const bsp_bounds *bounds, uint32_t count)
{
    bsp_box_fan *const fans = BSP_NEW(arena, bsp_box_fan, count / (FAN - 1) + DEEPEST);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    bsp_keyed *const entries = BSP_NEW(arena, bsp_keyed, count);
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++)
        if (bounds[i].min[0] <= bounds[i].max[0])
            entries[used++] = (bsp_keyed){0, i};
    sort_along_curve(arena, bounds, entries, used);
    for (uint32_t i = 0; i < used; i++)
        set_member(fans, i, entries[i].item | ITEM_FLAG, &bounds[entries[i].item]);
    bsp_arena_rewind(arena, mark);

    for (uint32_t gathered = 0;;) {
        while (used % FAN != 0)
            set_member(fans, used++, BSP_NONE, &nowhere);
        const uint32_t level_end = used / FAN;
        if (level_end - gathered <= 1)
            return (bsp_box_tree){fans, level_end};
        for (; gathered < level_end; gathered++) {
            const bsp_bounds around = fan_bounds(&fans[gathered]);
            set_member(fans, used++, gathered, &around);
        }
    }
}

void bsp_box_tree_find(bsp_arena *arena, const bsp_box_tree *tree, const bsp_box *box,
                       bsp_indices *found)
{
    /* Rounding to the nearest float keeps order, so it loses no item. Staying finite keeps the
     * empty places of a fan from matching. */
    float min[3];
    float max[3];
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = BSP_MAX((float)box->min.v[axis], -FLT_MAX);
        max[axis] = BSP_MIN((float)box->max.v[axis], FLT_MAX);
    }

    uint32_t pending[DEEPEST * FAN] = {tree->count - 1};
    for (uint32_t depth = tree->count ? 1 : 0; depth > 0;) {
        const bsp_box_fan *const fan = &tree->fans[pending[--depth]];
        uint32_t touches[FAN];
        for (int i = 0; i < FAN; i++)
            touches[i] = (uint32_t)((fan->min[0][i] <= max[0]) & (fan->max[0][i] >= min[0]) &
                                    (fan->min[1][i] <= max[1]) & (fan->max[1][i] >= min[1]) &
                                    (fan->min[2][i] <= max[2]) & (fan->max[2][i] >= min[2]));
        if (fan->members[0] & ITEM_FLAG) {
            BSP_RESERVE(arena, *found, FAN);
            uint32_t count = found->count;
            for (int i = 0; i < FAN; count += touches[i++])
                found->items[count] = fan->members[i] & ~ITEM_FLAG;
            found->count = count;
        } else {
            for (int i = 0; i < FAN; depth += touches[i++])
                pending[depth] = fan->members[i];
        }
    }
}
