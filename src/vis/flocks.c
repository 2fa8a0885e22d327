#include "vis/flocks.h"

/* Dividing by size keeps a few great clusters from swelling the boxes of many small ones. */
enum { BY_SIZE = 3, KEY_COUNT };

static double key_of(const bsp_box *box, int key)
{
    return key == BY_SIZE ? bsp_box_girth(box) : box->min.v[key] + box->max.v[key];
}

static bsp_flock flock_of(const bsp_box *boxes, const uint32_t *order, bsp_range members)
{
    bsp_flock flock = {bsp_box_empty(), members, 0};
    for (uint32_t i = members.first; i < bsp_range_end(members); i++)
        bsp_box_add_box(&flock.box, &boxes[order[i]]);
    return flock;
}

/* Parts the members at the mean of a key, or else evenly, and returns what the halves cost. */
static double divide(const bsp_box *boxes, uint32_t *order, bsp_range members, int key,
                     bsp_flock halves[2])
{
    uint32_t *const own = order + members.first;
    double sum = 0;
    for (uint32_t i = 0; i < members.count; i++)
        sum += key_of(&boxes[own[i]], key);
    uint32_t low = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        const uint32_t cluster = own[i];
        if (key_of(&boxes[cluster], key) * members.count < sum) {
            own[i] = own[low];
            own[low++] = cluster;
        }
    }
    low = low == 0 || low == members.count ? members.count / 2 : low;
    halves[0] = flock_of(boxes, order, (bsp_range){members.first, low});
    halves[1] = flock_of(boxes, order, (bsp_range){members.first + low, members.count - low});
    return bsp_box_girth(&halves[0].box) * low +
           bsp_box_girth(&halves[1].box) * (members.count - low);
}

bsp_flocks bsp_flocks_of(bsp_arena *arena, const bsp_box *boxes, uint32_t count)
{
    bsp_flocks self = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!bsp_box_is_empty(&boxes[i]))
            BSP_PUSH(arena, self.order, i);
    if (self.order.count > 0)
        BSP_PUSH(arena, self.list,
                 flock_of(boxes, self.order.items, (bsp_range){0, self.order.count}));

    for (uint32_t i = 0; i < self.list.count; i++) {
        const bsp_range members = self.list.items[i].members;
        if (members.count == 1)
            continue;
        self.list.items[i].halves = self.list.count;
        bsp_flock *const halves = BSP_EXTEND(arena, self.list, 2);
        int best = 0;
        double least = HUGE_VAL;
        for (int key = 0; key < KEY_COUNT; key++) {
            const double cost = divide(boxes, self.order.items, members, key, halves);
            best = cost < least ? key : best;
            least = fmin(least, cost);
        }
        divide(boxes, self.order.items, members, best, halves);
    }
    return self;
}
