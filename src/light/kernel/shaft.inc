/* Part of the lighting kernel: finding the occluders in a shaft, which is the volume that a box
 * sweeps out as it moves, and perhaps shrinks to a point. One search serves all the rays within the
 * shaft. */

/* In units, more than floats can misplace a shaft by in a level of any usual size. */
#define SHAFT_SLACK 0.05f

/* Along one axis, each side of the moving box reaches one side of a node's box at some fraction of
 * the move. One of the two ends the overlap. The other starts it, unless the sides move apart. */
typedef struct shaft_axis {
    lanes near_start, near_rate, far_start, far_rate;
    lanes cap;        /* Infinite: positive if the near side starts the overlap, else negative. */
    size_t near, far; /* Offsets into a node's sides. */
} shaft_axis;

typedef struct shaft {
    shaft_axis axes[3];
} shaft;

KERNEL_INLINE void aim_shaft(shaft *self, const light_box *from, const light_box *to)
{
    const quad slack = SHAFT_SLACK + 0x1p-20f * (light_abs(from->centre) + light_abs(to->centre));
    const quad low = from->centre - from->half - slack;
    const quad high = from->centre + from->half + slack;
    const quad move = to->centre - from->centre;
    const quad shrink = from->half - to->half;
    const quad nudge = {1e-6f, 1e-6f, 1e-6f, 1e-6f};
    const quad low_move = move + shrink;
    const quad high_move = move - shrink;
    const quad low_rate =
        1 / (low_move + (quad)((quad_ints)nudge | ((quad_ints)low_move & INT32_MIN)));
    const quad high_rate =
        1 / (high_move + (quad)((quad_ints)nudge | ((quad_ints)high_move & INT32_MIN)));
    const quad_ints falls = low_rate < 0;
    const quad_ints enters = falls | (high_rate > 0);
    const quad_ints start_swap = ((quad_ints)low ^ (quad_ints)high) & falls;
    const quad_ints rate_swap = ((quad_ints)low_rate ^ (quad_ints)high_rate) & falls;
    const quad near_start = (quad)((quad_ints)high ^ start_swap);
    const quad near_rate = (quad)((quad_ints)high_rate ^ rate_swap);
    const quad far_start = (quad)((quad_ints)low ^ start_swap);
    const quad far_rate = (quad)((quad_ints)low_rate ^ rate_swap);
    const quad cap = (quad)((quad_ints)light_grey(HUGE_VALF) | (~enters & INT32_MIN));
    for (uint32_t axis = 0; axis < 3; axis++) {
        const size_t near = (size_t)BSP_BVH_WIDTH * (2 * axis + (uint32_t)(falls[axis] & 1));
        self->axes[axis] = (shaft_axis){lanes_of(near_start[axis]), lanes_of(near_rate[axis]),
                                        lanes_of(far_start[axis]),  lanes_of(far_rate[axis]),
                                        lanes_of(cap[axis]),        near,
                                        near ^ BSP_BVH_WIDTH};
    }
}

KERNEL_INLINE uint32_t boxes_in_shaft(const shaft *self, const bsp_bvh_node *node)
{
    uint32_t misses = 0;
#pragma GCC unroll 2
    for (int i = 0; i < BSP_BVH_WIDTH; i += LANES) {
        const float *const sides = (const float *)node + i;
        lanes entry = lanes_of(0);
        lanes exit = lanes_of(1);
#pragma GCC unroll 3
        for (const shaft_axis *axis = self->axes; axis < self->axes + 3; axis++) {
            const lanes near = (lanes_at(sides + axis->near) - axis->near_start) * axis->near_rate;
            const lanes far = (lanes_at(sides + axis->far) - axis->far_start) * axis->far_rate;
            entry = lanes_max(entry, lanes_min(near, axis->cap));
            exit = lanes_min(exit, lanes_min(far, lanes_max(near, axis->cap)));
        }
        misses |= lanes_above(entry, exit) << i;
    }
    return misses ^ ((1 << BSP_BVH_WIDTH) - 1);
}

KERNEL_INLINE uint32_t leaf_slots(const bsp_bvh_node *node)
{
    uint32_t slots = 0;
    for (int i = 0; i < BSP_BVH_WIDTH; i += LANES)
        slots |= negatives(lanes_at((const float *)(node->children + i))) << i;
    return slots;
}

/* A search yields its occluders in batches, whose members the processor can work on at once. */
enum { LEAST_BATCH = 10, MOST_BATCH = LEAST_BATCH + BSP_BVH_WIDTH };

typedef struct shaft_search {
    shaft shaft;
    const bsp_bvh_node *nodes;
    uint32_t pending_count, found_count;
    uint32_t found[MOST_BATCH];
    uint32_t pending[BSP_BVH_MOST_DEPTH * BSP_BVH_WIDTH];
} shaft_search;

KERNEL_INLINE void start_in(shaft_search *self, const bsp_bvh *bvh)
{
    self->nodes = bvh->nodes;
    self->pending[0] = 0;
    self->pending_count = 1;
}

/* Returns false if no occluder is left. */
KERNEL_INLINE bool find_batch(shaft_search *self)
{
    uint32_t pending = self->pending_count;
    uint32_t found = 0;
    while ((pending > 0) & (found < LEAST_BATCH)) {
        const bsp_bvh_node *const node = &self->nodes[self->pending[--pending]];
        const uint32_t slots = boxes_in_shaft(&self->shaft, node);
        const uint32_t leaves = leaf_slots(node);
        FOR_EACH_BIT (slot, slots & ~leaves)
            self->pending[pending++] = node->children[slot];
        FOR_EACH_BIT (slot, slots & leaves)
            self->found[found++] = bsp_leaf_index(node->children[slot]);
    }
    self->pending_count = pending;
    self->found_count = found;
    return found > 0;
}

KERNEL_INLINE void search_shaft(const bsp_bvh *bvh, const light_box *from, const light_box *to,
                                void (*visit)(void *context, uint32_t occluder), void *context)
{
    shaft_search self;
    aim_shaft(&self.shaft, from, to);
    start_in(&self, bvh);
    while (find_batch(&self))
        for (uint32_t i = 0; i < self.found_count; i++)
            visit(context, self.found[i]);
}
