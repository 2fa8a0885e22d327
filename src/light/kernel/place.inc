/* Part of the kernel: moves samples that lie off a face onto its neighbour or its edge.
 *
 * A face's grid runs on past its edges. A sample out there follows the surface onto the neighbour,
 * so that both faces light the very same point and no seam shows. Where the surface ends, the
 * sample stays on the edge, so that it never passes through a wall. */

enum { MOST_HOPS = 6 };

/* In luxels. A sample that is farther from the surface than the first has no part in the face's
 * mean. Past the second it shows nowhere. */
#define COUNTED_GAP 1.0f
#define WIDEST_GAP 1.5f

/* The nearest point of a face to each of some points in its plane. */
typedef struct nearest {
    light_vectors at;
    lane_ints beyond; /* The neighbour that the point lies toward, or -1. */
} nearest;

KERNEL_INLINE nearest nearest_on(const light_job *job, const light_face *face, light_vectors points,
                                 uint32_t wanted)
{
    nearest best = {points, ~(lane_ints){0}};
    lanes least = lanes_of(HUGE_VALF);
    const light_corner *const corners = job->corners + face->corners.first;
    for (const light_corner *edge = corners; edge < corners + face->corners.count; edge++) {
        const light_vectors offset = minus(points, spread(edge->at));
        const lanes out = dot(offset, spread(edge->outward));
        const lane_ints is_out = lanes_exceed(out, lanes_of(0.002f));
        if (!(lanes_signs(is_out) & wanted))
            continue;
        const lanes along = dot(offset, spread(edge->along));
        const lanes foot = clamped(along, 0, edge->length);
        lanes cost = out * out + (along - foot) * (along - foot);
        /* Past a corner two edges are as near, and the one that leads on wins. */
        if (edge->neighbour == BSP_NONE)
            cost = cost * 1.001f + 0.01f;
        const lane_ints wins = is_out & lanes_exceed(least, cost);
        least = lanes_select(wins, cost, least);
        best.at = choose(wins, plus(spread(edge->at), times(spread(edge->along), foot)), best.at);
        best.beyond = (best.beyond & ~wins) | ((int32_t)edge->neighbour & wins);
    }
    return best;
}

/* Interpolates within a fan of triangles. */
static light_vectors smoothed_normals(const light_job *job, const light_face *face,
                                      const light_vectors *points)
{
    const light_corner *const corners = job->corners + face->corners.first;
    const light_vectors offset = minus(*points, spread(corners[0].at));
    light_vectors normals = spread(face->normal);
    lanes best = lanes_of(-HUGE_VALF);
    for (uint32_t i = 2; i < face->corners.count; i++) {
        const quad u = corners[i - 1].at - corners[0].at;
        const quad v = corners[i].at - corners[0].at;
        const quad u_turned = light_cross(face->normal, u);
        const float area = light_dot(u_turned, v);
        if (fabsf(area) < 0.05f)
            continue;
        const lanes of_u = dot(offset, spread(light_cross(v, face->normal) / area));
        const lanes of_v = dot(offset, spread(u_turned / area));
        const lanes depth = lanes_min(lanes_min(of_u, of_v), 1 - of_u - of_v);
        const light_vectors blend = plus(times(spread(corners[0].normal), 1 - of_u - of_v),
                                         plus(times(spread(corners[i - 1].normal), of_u),
                                              times(spread(corners[i].normal), of_v)));
        normals = choose(lanes_exceed(depth, best), blend, normals);
        best = lanes_max(depth, best);
    }
    return normals;
}

/* Moves the points, and returns the square of how far each was from the surface, in luxels. */
KERNEL_INLINE lanes follow_surface(const light_job *job, const light_luxel_grid *grid,
                                   const light_face *start, uint32_t wanted, light_vectors *points,
                                   light_vectors *normals)
{
    /* No lane is in two visits. */
    struct visit {
        const light_face *face;
        uint32_t lanes, hops;
    } pending[LANES];
    pending[0] = (struct visit){start, wanted, 0};
    lanes gaps = lanes_of(HUGE_VALF);
    for (uint32_t count = 1; count > 0;) {
        const struct visit visit = pending[--count];
        const light_vectors normal = spread(visit.face->normal);
        const light_vectors feet =
            minus(*points, times(normal, dot(*points, normal) - visit.face->distance));
        const nearest found = nearest_on(job, visit.face, feet, visit.lanes);
        const uint32_t leaving =
            visit.hops < MOST_HOPS ? visit.lanes & ~lanes_signs(found.beyond) : 0;
        const lane_ints stays = mask_of(visit.lanes & ~leaving);
        *points = choose(mask_of(visit.lanes),
                         plus(choose(stays, found.at, feet), times(normal, lanes_of(LIGHT_LIFT))),
                         *points);
        const light_vectors moved = minus(found.at, feet);
        const lanes s = dot(moved, spread(quad_at(grid->rows[0])));
        const lanes t = dot(moved, spread(quad_at(grid->rows[1])));
        gaps = lanes_select(stays, s * s + t * t, gaps);
        if (normals && visit.lanes != leaving)
            *normals = choose(
                stays, visit.face->is_smoothed ? smoothed_normals(job, visit.face, points) : normal,
                *normals);
        for (uint32_t rest = leaving; rest;) {
            const int32_t next = found.beyond[__builtin_ctz(rest)];
            const uint32_t same = rest & lanes_signs((found.beyond ^ next) - 1);
            pending[count++] = (struct visit){&job->faces[next], same, visit.hops + 1};
            rest &= ~same;
        }
    }
    return gaps;
}

/* On entry, the first layer holds each luxel's x and y, and the weights are the whole luxels'. */
static void place(const light_job *job, const light_luxel_grid *grid, light_receiver *receiver,
                  uint8_t *valid)
{
    const uint32_t side = job->options->supersampling / grid->split;
    const float step = 1 / (float)job->options->supersampling;
    const light_face *const face = receiver->face;
    const float widest = WIDEST_GAP + (float)grid->margin;
    lanes bend = {0};
    quad min = face->centre;
    quad max = face->centre;
    for (uint32_t packet = 0; packet < receiver->packets; packet++) {
        const size_t first = (size_t)packet * receiver->layers;
        const light_vectors luxels = receiver->points[first];
        lanes counted = {0};
        for (uint32_t layer = 0; layer < receiver->layers; layer++) {
            const uint32_t row = layer / side;
            const lanes x = luxels.x + ((float)(layer % side) - (float)(side - 1) / 2) * step;
            const lanes y = luxels.y + ((float)row - (float)(side - 1) / 2) * step;
            light_vectors points =
                plus(spread(grid->first),
                     plus(times(spread(grid->steps[0]), x), times(spread(grid->steps[1]), y)));
            light_vectors normals = spread(face->normal);
            const lanes gaps = follow_surface(job, grid, face, receiver->live[packet], &points,
                                              receiver->normals ? &normals : NULL);
            const lane_ints is_valid = lanes_exceed(lanes_of(widest * widest), gaps);
            valid[first + layer] = (uint8_t)lanes_signs(is_valid);
            counted += masked(lanes_of(1), lanes_exceed(lanes_of(COUNTED_GAP + 1e-4f), gaps));
            receiver->points[first + layer] = choose(is_valid, points, spread(face->centre));
            if (receiver->normals) {
                receiver->normals[first + layer] = normals;
                bend = lanes_max(bend, greatest(magnitudes(minus(normals, spread(face->normal)))));
            }
        }
        receiver->weights[packet] *= counted / (float)receiver->layers;
        const light_box box = box_around(receiver->points + first, receiver->layers);
        min = quad_min(min, box.centre - box.half);
        max = quad_max(max, box.centre + box.half);
    }
    receiver->box = light_box_between(min, max);
    if (!lanes_above(bend, lanes_of(1e-4f)))
        receiver->normals = NULL;
}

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

/* Moves each buried point to the first free corner of a unit cube around it. Returns those that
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
                                        lanes_of(0.5f));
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
        centres->points[packet] = centre;
        if (normals)
            centres->normals[packet] = mean_of(normals, layers);
    }
    if (min[0] <= max[0])
        receiver->box = light_box_between(min, max);
}
