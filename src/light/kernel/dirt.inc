/* Part of the lighting kernel: dirt, or ambient occlusion. It goes by the mean length of 48 short
 * rays.
 *
 * The lanes hold the rays of one luxel. On a flat face all luxels have the same directions, so how
 * those meet an occluder's planes is worked out once, and a luxel then costs a few products. */

/* The rays' frame is not quite square on a slanting face, so they may be this much longer. */
#define LONGEST_RAY 1.25f

typedef struct dirt_frame {
    quad axes[3];
} dirt_frame;

/* Of a ray that starts at a height h over an occluder: its length is h * `lengths`, and on the way
 * its height over each edge's plane grows by h * `drifts`. */
typedef struct dirt_slopes {
    lanes lengths[LIGHT_DIRT_PACKETS];
    lanes drifts[LIGHT_MOST_EDGES][LIGHT_DIRT_PACKETS];
} dirt_slopes;

typedef struct dirt_search {
    const light_job *job;
    const light_receiver *receiver;
    bool shares_frame;
    dirt_frame *frames; /* One for all, or else by luxel. */
    lanes *lengths;     /* By luxel and packet of rays. */
    float reach;
} dirt_search;

static dirt_frame frame_around(quad normal)
{
    const uint32_t axis = bsp_vec3_major_axis(light_vec3(normal));
    dirt_frame frame = {.axes[2] = normal};
    for (uint32_t i = 0; i < 2; i++) {
        quad other = {0};
        other[(axis + 1 + i) % 3] = 1;
        const quad tangent = light_cross(normal, other);
        const float length = light_length(tangent);
        frame.axes[i] = length > 0 ? tangent / length : other;
    }
    return frame;
}

/* With "_dirtmode" 1 the rays turn about the normal by an angle that is noise in space, which
 * trades bands for grain. */
static dirt_frame frame_of_luxel(const light_job *job, const light_receiver *centres,
                                 uint32_t luxel)
{
    const uint32_t packet = luxel / LANES;
    const uint32_t lane = luxel % LANES;
    const dirt_frame frame = frame_around(
        centres->normals ? light_lane(&centres->normals[packet], lane) : centres->face->normal);
    if (job->world.dirtmode <= 0)
        return frame;
    const bsp_turn turn =
        bsp_turn_of(360 * (double)light_noise(light_lane(&centres->points[packet], lane)));
    const float cosine = (float)turn.cosine;
    const float sine = (float)turn.sine;
    return (dirt_frame){{frame.axes[0] * cosine + frame.axes[1] * sine,
                         frame.axes[1] * cosine - frame.axes[0] * sine, frame.axes[2]}};
}

/* Returns false if no ray closes on the occluder's front. */
KERNEL_INLINE bool find_slopes(const light_job *job, const light_occluder *shape, uint32_t edges,
                               const dirt_frame *frame, dirt_slopes *slopes)
{
    const light_vectors local = {dot(shape->normals, spread(frame->axes[0])),
                                 dot(shape->normals, spread(frame->axes[1])),
                                 dot(shape->normals, spread(frame->axes[2]))};
    lane_ints any = {0};
    for (uint32_t i = 0; i < LIGHT_DIRT_PACKETS; i++) {
        const lanes closing = -dot(spread_lane(&local, LIGHT_OWN_PLANE), job->dirt_rays[i]);
        const lane_ints closes = lanes_exceed(closing, lanes_of(1e-6f));
        slopes->lengths[i] = lanes_select(closes, 1 / closing, lanes_of(1e20f));
        any |= closes;
    }
    if (!lanes_signs(any))
        return false;
    for (uint32_t edge = 0; edge < edges; edge++) {
        const light_vectors normal = spread_lane(&local, edge);
#pragma GCC unroll 6
        for (uint32_t i = 0; i < LIGHT_DIRT_PACKETS; i++)
            slopes->drifts[edge][i] = dot(normal, job->dirt_rays[i]) * slopes->lengths[i];
    }
    return true;
}

/* Returns the mask of the rays that pass through a fence's holes. */
static lane_ints find_holes(const dirt_search *self, uint32_t face, quad from,
                            const dirt_frame *frame, const light_vectors *rays, lanes lengths,
                            uint32_t hits)
{
    uint32_t holes = 0;
    FOR_EACH_BIT (lane, hits) {
        const quad ray = frame->axes[0] * rays->x[lane] + frame->axes[1] * rays->y[lane] +
                         frame->axes[2] * rays->z[lane];
        const uint8_t *const texel = light_texel_at(self->job, face, from + ray * lengths[lane]);
        holes |= (uint32_t)(!texel || texel[3] < UINT8_MAX) << lane;
    }
    return mask_of(holes);
}

/* `heights` are those of the luxel's packet over each plane. `fence` is a face, or BSP_NONE. */
KERNEL_INLINE void shorten_rays(const dirt_search *self, const dirt_slopes *slopes,
                                const lanes heights[LANES], uint32_t edges, uint32_t luxel,
                                const dirt_frame *frame, uint32_t fence)
{
    const uint32_t lane = luxel % LANES;
    const lanes height = lanes_of(heights[LIGHT_OWN_PLANE][lane]);
    lane_ints outside[LIGHT_DIRT_PACKETS] = {{0}};
    for (uint32_t edge = 0; edge < edges; edge++) {
        const lanes start = lanes_of(heights[edge][lane]);
#pragma GCC unroll 6
        for (uint32_t i = 0; i < LIGHT_DIRT_PACKETS; i++)
            outside[i] |= (lane_ints)(start + height * slopes->drifts[edge][i]);
    }
    lanes *const shortest = self->lengths + (size_t)luxel * LIGHT_DIRT_PACKETS;
#pragma GCC unroll 6
    for (uint32_t i = 0; i < LIGHT_DIRT_PACKETS; i++) {
        const lanes lengths = height * slopes->lengths[i];
        lane_ints misses = outside[i] >> 31;
        if (fence != BSP_NONE)
            misses |=
                find_holes(self, fence, light_lane(&self->receiver->points[luxel / LANES], lane),
                           frame, &self->job->dirt_rays[i], lengths,
                           lanes_above(shortest[i], lengths) & ~lanes_signs(misses));
        /* A miss is not a number, and then the minimum is the second. */
        shortest[i] = lanes_min((lanes)((lane_ints)lengths | misses), shortest[i]);
    }
}

static inline void try_dirt_occluder(void *context, uint32_t occluder)
{
    const dirt_search *const self = context;
    const light_job *const job = self->job;
    const light_receiver *const receiver = self->receiver;
    const light_occluder *const shape = &job->occluders.shapes[occluder];
    const light_occluder_info *const info = &job->occluders.infos[occluder];
    const quad normal = light_lane(&shape->normals, LIGHT_OWN_PLANE);
    if (light_dot(normal, receiver->box.centre) +
            light_dot(light_abs(normal), receiver->box.half) <=
        -shape->offsets[LIGHT_OWN_PLANE])
        return;
    const filter kind = filter_of(job, occluder, receiver->model, receiver->channels);
    if (kind != FILTER_ALL && kind != FILTER_FENCE)
        return;
    dirt_slopes slopes;
    bool has_slopes = false;
    for (uint32_t packet = 0; packet < receiver->packets; packet++) {
        if (!receiver->live[packet])
            continue;
        lanes heights[LANES];
        lanes aside = {0};
        const lanes height = heights[LIGHT_OWN_PLANE] =
            heights_over(shape, LIGHT_OWN_PLANE, receiver->points[packet]);
        for (uint32_t edge = 0; edge < info->edges; edge++)
            aside = lanes_min(aside,
                              heights[edge] = heights_over(shape, edge, receiver->points[packet]));
        const uint32_t near =
            receiver->live[packet] & lanes_above(height, lanes_of(0)) &
            lanes_above(lanes_of(self->reach * self->reach), height * height + aside * aside);
        FOR_EACH_BIT (lane, near) {
            const uint32_t luxel = packet * LANES + lane;
            const dirt_frame *const frame = &self->frames[self->shares_frame ? 0 : luxel];
            if (!has_slopes && !find_slopes(job, shape, info->edges, frame, &slopes)) {
                if (self->shares_frame)
                    return;
                continue;
            }
            has_slopes = self->shares_frame;
            if (kind == FILTER_ALL)
                shorten_rays(self, &slopes, heights, info->edges, luxel, frame, BSP_NONE);
            else
                shorten_rays(self, &slopes, heights, info->edges, luxel, frame, info->face);
        }
    }
}

/* The share of the light that is left. */
KERNEL_INLINE lanes dimming_of(lanes occlusion, float gain, float scale)
{
    if (gain != 1)
        occlusion = JOIN_HALVES(light_power(LOW_HALF(occlusion), gain),
                                light_power(HIGH_HALF(occlusion), gain));
    return 1 - clamped(occlusion * scale, 0, 1);
}

static light_box box_of_rays(const dirt_search *self, float depth)
{
    const light_box *const box = &self->receiver->box;
    if (!self->shares_frame)
        return (light_box){box->centre, box->half + light_grey(self->reach)};
    light_vectors ends[LIGHT_DIRT_PACKETS + 1] = {0};
    for (uint32_t i = 0; i < LIGHT_DIRT_PACKETS; i++) {
        const light_vectors rays = times(self->job->dirt_rays[i], lanes_of(depth));
        const quad *const axes = self->frames->axes;
        ends[i] = plus(plus(times(spread(axes[0]), rays.x), times(spread(axes[1]), rays.y)),
                       times(spread(axes[2]), rays.z));
    }
    const light_box fan = box_around(ends, LIGHT_DIRT_PACKETS + 1);
    return (light_box){box->centre + fan.centre, box->half + fan.half};
}

static void measure_dirt(bsp_arena *scratch, const light_job *job, const light_receiver *centres)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const uint32_t luxels = centres->packets * LANES;
    const float depth = (float)job->world.dirtdepth;
    const bool is_square =
        !centres->normals && light_greatest(light_abs(centres->face->normal)) == 1;
    const bool shares_frame = !centres->normals && job->world.dirtmode <= 0;
    dirt_search self = {job,
                        centres,
                        shares_frame,
                        BSP_NEW(scratch, dirt_frame, shares_frame ? 1 : luxels),
                        BSP_NEW(scratch, lanes, (size_t)luxels * LIGHT_DIRT_PACKETS),
                        is_square ? depth : LONGEST_RAY * depth};
    self.frames[0] = frame_around(centres->face->normal);
    for (uint32_t i = 0; i < luxels && !shares_frame; i++)
        if (centres->live[i / LANES])
            self.frames[i] = frame_of_luxel(job, centres, i);
    for (size_t i = 0; i < (size_t)luxels * LIGHT_DIRT_PACKETS; i++)
        self.lengths[i] = lanes_of(depth);

    const light_box box = box_of_rays(&self, depth);
    search_shaft(&job->occluders.others, &box, &box, try_dirt_occluder, &self);
    const lanes *lengths = self.lengths;
    for (uint32_t packet = 0; packet < centres->packets; packet++) {
        lanes lacks = {0};
        for (uint32_t lane = 0; lane < LANES; lane++) {
            lanes sum = {0};
            for (uint32_t i = 0; i < LIGHT_DIRT_PACKETS; i++)
                sum += depth - *lengths++;
            lacks[lane] = lanes_sum(sum);
        }
        centres->occlusion[packet] = lacks / (LIGHT_DIRT_RAYS * depth);
        centres->dimming[packet] = dimming_of(
            centres->occlusion[packet], (float)job->world.dirtgain, (float)job->world.dirtscale);
    }
    bsp_arena_rewind(scratch, mark);
}
