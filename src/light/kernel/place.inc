/* Part of the lighting kernel: moves samples that lie off a face onto its neighbour or its edge.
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
        const light_box box = receiver->boxes[packet] =
            box_around(receiver->points + first, receiver->layers);
        min = quad_min(min, box.centre - box.half);
        max = quad_max(max, box.centre + box.half);
    }
    receiver->box = light_box_between(min, max);
    if (!lanes_above(bend, lanes_of(1e-4f)))
        receiver->normals = NULL;
}
