/* Part of the lighting kernel: moves samples out of solid, and finds each luxel's centre. */

/* A set of samples has a byte for each shift that is tried, and in it a bit for each lane. */
typedef struct solid_visit {
    int32_t child;
    uint64_t samples;
} solid_visit;

/* Tries the points under each of the first `count` shifts. The stack has room for each node and
 * each root. */
KERNEL_INLINE uint64_t find_buried_under(const light_solids *solids, solid_visit *stack,
                                         light_vectors points, light_vectors shifts, uint32_t count,
                                         uint64_t wanted)
{
    uint64_t buried = 0;
    uint32_t depth = 0;
    for (; depth < solids->roots.count; depth++)
        stack[depth] = (solid_visit){solids->roots.items[depth], wanted};
    while (depth > 0) {
        const solid_visit visit = stack[--depth];
        if (visit.child == LIGHT_SOLID)
            return wanted; /* Only a root can be. */
        const light_solid_node *const node = &solids->nodes.items[visit.child];
        const lanes heights = dot(points, spread(node->normal)) - node->distance;
        const lanes rises = dot(shifts, spread(node->normal));
        uint64_t sides[2] = {0, 0};
#pragma GCC unroll 8
        for (uint32_t i = 0; i < count; i++) {
            const lanes shifted = count > 1 ? heights + rises[i] : heights;
            sides[0] |= (uint64_t)lanes_above(shifted, lanes_of(-LIGHT_SOLID_MARGIN)) << LANES * i;
            sides[1] |= (uint64_t)lanes_above(lanes_of(LIGHT_SOLID_MARGIN), shifted) << LANES * i;
        }
#pragma GCC unroll 2
        for (int side = 0; side < 2; side++) {
            const solid_visit next = {node->children[side], visit.samples & sides[side]};
            buried |= next.samples & -(uint64_t)(next.child == LIGHT_SOLID);
            stack[depth] = next;
            depth += (next.samples != 0) & (next.child >= 0);
        }
    }
    return buried;
}

KERNEL_INLINE uint32_t find_buried(const light_solids *solids, solid_visit *stack,
                                   light_vectors points, uint32_t wanted)
{
    return (uint32_t)find_buried_under(solids, stack, points, (light_vectors){0}, 1, wanted);
}

/* Moves each buried point to the first free corner of a small cube around it. Returns those that
 * have none. */
KERNEL_INLINE uint32_t free_points(const light_solids *solids, solid_visit *stack,
                                   light_vectors *points, uint32_t wanted)
{
    uint32_t buried = find_buried(solids, stack, *points, wanted);
    if (!buried)
        return 0;
    const light_vectors corners = times((light_vectors){{-1, -1, -1, -1, 1, 1, 1, 1},
                                                        {-1, -1, 1, 1, -1, -1, 1, 1},
                                                        {-1, 1, -1, 1, -1, 1, -1, 1}},
                                        lanes_of(LIGHT_SETTLING));
    uint64_t still = find_buried_under(solids, stack, *points, corners, LANES,
                                       buried * (UINT64_MAX / ALL_LANES));
    light_vectors moves = {0};
#pragma GCC unroll 8
    for (uint32_t corner = 0; corner < LANES; corner++, still >>= LANES) {
        moves = choose(mask_of(buried & ~(uint32_t)still), spread_lane(&corners, corner), moves);
        buried &= (uint32_t)still;
    }
    *points = plus(*points, moves);
    return buried;
}

/* Gives each invalid sample the place of a valid one in its luxel: in its row if there is one. */
static void fill_layers(light_vectors *samples, uint32_t layers, const uint8_t *valid)
{
    const uint32_t side = layers == 4 ? 2 : 4;
    uint32_t filled[LIGHT_MOST_LAYERS];
    for (uint32_t layer = 0; layer < layers; layer++)
        filled[layer] = valid[layer];
    for (uint32_t sweep = 0; sweep < 4; sweep++) {
        const uint32_t step = sweep < 2 ? 1 : side;
        const uint32_t flip = sweep % 2 ? layers - 1 : 0;
        for (uint32_t i = step; i < layers; i++) {
            const uint32_t to = i ^ flip;
            const uint32_t from = (i - step) ^ flip;
            const uint32_t gained = filled[from] & ~filled[to];
            if (gained && (step > 1 || (i & (side - 1)) != 0)) {
                samples[to] = choose(mask_of(gained), samples[from], samples[to]);
                filled[to] |= gained;
            }
        }
    }
}

/* Dead lanes copy a live one, so that they do not widen the packet's box. */
KERNEL_INLINE void fill_packet(light_vectors *samples, uint32_t layers, const uint8_t *valid,
                               uint32_t live, uint32_t whole)
{
    if (live != whole)
        fill_layers(samples, layers, valid);
    for (uint32_t layer = 0; layer < layers && live != ALL_LANES; layer++)
        samples[layer] = choose(mask_of(live), samples[layer],
                                spread_lane(&samples[layer], (uint32_t)__builtin_ctz(live)));
}

KERNEL_INLINE light_vectors mean_of(const light_vectors *samples, uint32_t layers)
{
    light_vectors sum = samples[0];
    for (uint32_t layer = 1; layer < layers; layer++)
        sum = plus(sum, samples[layer]);
    return times(sum, lanes_of(1 / (float)layers));
}

static void settle(bsp_arena *scratch, const light_solids *solids, light_receiver *receiver,
                   uint8_t *valid, light_receiver *centres)
{
    solid_visit *const stack =
        BSP_NEW(scratch, solid_visit, solids->nodes.count + solids->roots.count + 2);
    const uint32_t layers = receiver->layers;
    quad min = light_grey(HUGE_VALF);
    quad max = -min;
    for (uint32_t packet = 0; packet < receiver->packets; packet++, valid += layers) {
        light_vectors *const points = receiver->points + (size_t)packet * layers;
        light_vectors *const normals =
            receiver->normals ? receiver->normals + (size_t)packet * layers : NULL;
        uint32_t live = 0;
        uint32_t whole = ALL_LANES;
        lanes lost = {0};
        for (uint32_t layer = 0; layer < layers; layer++) {
            const uint32_t buried = free_points(solids, stack, &points[layer], valid[layer]);
            lost += masked(lanes_of(1), mask_of(buried));
            valid[layer] &= (uint8_t)~buried;
            live |= valid[layer];
            whole &= valid[layer];
        }
        receiver->weights[packet] *= 1 - lost / (float)layers;
        receiver->live[packet] = (uint8_t)live;
        if (!live)
            continue;
        fill_packet(points, layers, valid, live, whole);
        if (normals)
            fill_packet(normals, layers, valid, live, whole);
        const light_box box = receiver->boxes[packet] = box_around(points, layers);
        min = quad_min(min, box.centre - box.half);
        max = quad_max(max, box.centre + box.half);

        light_vectors centre = mean_of(points, layers);
        if (layers > 1)
            centre = choose(mask_of(find_buried(solids, stack, centre, ALL_LANES)),
                            points[layers / 3], centre);
        centres->points[receiver->first + packet] = centre;
        if (normals)
            centres->normals[receiver->first + packet] = mean_of(normals, layers);
    }
    if (min[0] <= max[0])
        receiver->box = light_box_between(min, max);
}
