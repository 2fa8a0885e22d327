/* Part of the lighting kernel: which samples a lamp, an emitter or a sun reaches. */

KERNEL_INLINE light_box box_of_open(const light_receiver *receiver, const light_shadows *shadows)
{
    if (shadows->open_count == receiver->packets)
        return receiver->box;
    quad min = light_grey(HUGE_VALF);
    quad max = -min;
    for (uint32_t i = 0; i < shadows->open_count; i++) {
        const light_box *const box = &receiver->boxes[shadows->open[i]];
        min = quad_min(min, box->centre - box->half);
        max = quad_max(max, box->centre + box->half);
    }
    return light_box_between(min, max);
}

/* A sun's rays are `length` long at most. */
static void find_shadows(shadow_search *self, float length)
{
    light_shadows *const shadows = self->shadows;
    const bsp_bvh *const trees[2] = {&self->job->occluders.others, &self->job->occluders.sky};
    self->box = box_of_open(self->receiver, shadows);
    const light_box end =
        self->is_sun ? (light_box){self->box.centre + self->source * length, self->box.half}
                     : (light_box){.centre = self->source};
    shaft_search search;
    aim_shaft(&search.shaft, &self->box, &end);
    for (int i = 0; i < (self->is_sun ? 1 : 2); i++) {
        start_in(&search, trees[i]);
        while (shadows->open_count > 0 && find_batch(&search))
            try_occluders(self, search.found, search.found_count);
    }
}

KERNEL_INLINE shadow_search start_search(light_gather *gather, const light_receiver *receiver,
                                         quad source, bool is_sun)
{
    const light_face *const face = receiver->face;
    const bool is_in_front =
        receiver->plane != BSP_NONE &&
        (is_sun ? light_dot(face->normal, source) : light_face_height(face, source)) > 0;
    gather->shadows.open_count = 0;
    gather->shadows.is_filtered = false;
    return (shadow_search){.job = gather->job,
                           .scratch = gather->scratch,
                           .receiver = receiver,
                           .shadows = &gather->shadows,
                           .box = receiver->box,
                           .source = source,
                           .is_sun = is_sun,
                           .channels = LIGHT_USUAL_CHANNEL,
                           .skipped_plane = is_in_front ? receiver->plane : BSP_NONE - 1};
}

/* Leaves open the packets within reach that the point lights. Returns whether there are any. */
KERNEL_INLINE bool trace_to_point(light_gather *gather, const light_receiver *receiver, quad source,
                                  float reach, uint32_t channels)
{
    shadow_search search = start_search(gather, receiver, source, false);
    search.channels = channels;
    light_shadows *const shadows = search.shadows;
    uint32_t count = 0;
    for (uint32_t packet = 0; packet < receiver->packets; packet++) {
        if (!receiver->live[packet] ||
            light_box_gap(&receiver->boxes[packet], source) > reach * reach)
            continue;
        shadows->open[count++] = packet;
        __builtin_memset(shadows->lit + (size_t)packet * receiver->layers, receiver->live[packet],
                         LIGHT_MOST_LAYERS);
    }
    shadows->open_count = count;
    if (count > 0)
        find_shadows(&search, 0);
    return shadows->open_count > 0;
}

/* Lights the samples whose nearest sky so far is this one. */
static inline void try_sky(void *context, uint32_t occluder)
{
    const shadow_search *const self = context;
    const light_receiver *const receiver = self->receiver;
    light_shadows *const shadows = self->shadows;
    shadow_volume volume;
    if (!cast_shadow(self, occluder, &volume))
        return;
    const size_t slots = (size_t)receiver->packets * receiver->layers;
    for (size_t slot = 0; slot < slots && shadows->open_count == 0; slot++) {
        shadows->lit[slot] = 0;
        shadows->depths[slot] = lanes_of(HUGE_VALF);
    }
    shadows->open_count = receiver->packets;
    const bool shines = !self->sky_texture ||
                        light_face_has_texture(self->job, self->job->occluders.infos[occluder].face,
                                               self->sky_texture);
    for (uint32_t packet = 0; packet < receiver->packets; packet++) {
        for (uint32_t layer = 0; layer < receiver->layers && receiver->live[packet]; layer++) {
            const light_vectors *const points =
                &receiver->points[packet * receiver->stride + layer];
            const size_t slot = (size_t)packet * receiver->layers + layer;
            uint32_t within =
                receiver->live[packet] & samples_within(&volume, volume.cutting, points);
            if (!within)
                continue;
            const lanes depths = sun_depths(&volume, points);
            within &= lanes_above(shadows->depths[slot], depths);
            shadows->depths[slot] = lanes_select(mask_of(within), depths, shadows->depths[slot]);
            shadows->lit[slot] =
                (uint8_t)(shines ? shadows->lit[slot] | within : shadows->lit[slot] & ~within);
        }
    }
}

/* A sun lights the samples from which the first thing in its direction is sky. */
KERNEL_INLINE bool trace_to_sun(light_gather *gather, const light_receiver *receiver,
                                const light_sun *sun)
{
    shadow_search search = start_search(gather, receiver, sun->toward, true);
    search.sky_texture = sun->texture;
    light_shadows *const shadows = search.shadows;
    const light_occluders *const occluders = &gather->job->occluders;
    const light_box *const box = &receiver->box;
    search_shaft(&occluders->sky, box,
                 &(light_box){box->centre + sun->toward * occluders->diameter, box->half}, try_sky,
                 &search);
    if (shadows->open_count == 0)
        return false;
    lanes longest = {0};
    shadows->open_count = 0;
    for (uint32_t packet = 0, slot = 0; packet < receiver->packets; packet++) {
        uint32_t lit = 0;
        for (uint32_t layer = 0; layer < receiver->layers; layer++, slot++) {
            lit |= shadows->lit[slot];
            longest =
                lanes_max(longest, masked(shadows->depths[slot], mask_of(shadows->lit[slot])));
        }
        shadows->open[shadows->open_count] = packet;
        shadows->open_count += lit != 0;
    }
    if (shadows->open_count > 0)
        find_shadows(&search, -least_lane(-longest));
    return shadows->open_count > 0;
}
