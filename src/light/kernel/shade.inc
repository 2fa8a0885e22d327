/* Part of the lighting kernel: the formulas that give each kind of source's light at a sample. */

/* As a cosine, how far behind a plane still counts as in it. */
#define GRAZING 0.01f

/* One source's light on its way into a receiver's maps. */
typedef struct deposit {
    light_gather *gather;
    const light_receiver *receiver;
    light_map *map;
    light_vectors *samples; /* In the map. */
    quad colour;
    bool is_negative;
    const light_lamp *projecting; /* A lamp that projects a texture, or NULL. */
    lanes total;                  /* Of what has gone in, by the luxels' weights. */
} deposit;

static light_vectors *samples_of(const deposit *self, light_map *map)
{
    const light_receiver *const receiver = self->receiver;
    if (!self->is_negative && receiver->layers == 1)
        return map->coarse + receiver->first;
    light_vectors **const samples = self->is_negative ? &map->negative : &map->fine;
    if (!*samples)
        *samples = BSP_NEW_ZEROED(self->gather->scratch, light_vectors,
                                  (size_t)self->gather->packets * receiver->layers);
    return *samples + (size_t)receiver->first * receiver->layers;
}

KERNEL_INLINE deposit start_deposit(light_gather *gather, const light_receiver *receiver,
                                    uint32_t style, quad colour, bool is_negative)
{
    deposit self = {gather, receiver, light_map_of(gather, style), .colour = colour,
                    .is_negative = is_negative};
    self.samples = samples_of(&self, self.map);
    return self;
}

/* Twice the texture's colour, so that mid grey leaves the lamp as it is. */
static quad projected_colour(const light_lamp *lamp, quad point)
{
    const light_projector *const projector = lamp->projector;
    const bsp_image *const image = projector->image;
    const float depth = light_dot(projector->forward, point - lamp->at);
    const float across = light_dot(projector->right, point - lamp->at);
    const float down = light_dot(projector->down, point - lamp->at);
    quad colour = {0};
    if (!(fabsf(across) < depth && fabsf(down) < depth))
        return colour;
    const float x = (across / depth + 1) / 2 * (float)(image->width - 1);
    const float y = (down / depth + 1) / 2 * (float)(image->height - 1);
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t column = (uint32_t)x + i % 2;
        const uint32_t row = (uint32_t)y + i / 2;
        const uint8_t *const texel =
            image->rgba +
            4 * ((size_t)(row % image->height) * image->width + column % image->width);
        colour += (quad){texel[0], texel[1], texel[2]} *
                  ((1 - fabsf(x - (float)column)) * (1 - fabsf(y - (float)row)));
    }
    return colour * (2.0f / UINT8_MAX);
}

/* For light whose colour or style differs from sample to sample. */
static void deposit_singly(const deposit *self, uint32_t packet, uint32_t layer,
                           const lanes *values)
{
    const light_receiver *const receiver = self->receiver;
    const light_shadows *const shadows = &self->gather->shadows;
    const size_t slot = (size_t)packet * receiver->layers + layer;
    FOR_EACH_BIT (lane, shadows->lit[slot]) {
        quad colour = self->colour * (*values)[lane];
        light_map *map = self->map;
        if (self->projecting)
            colour *= projected_colour(
                self->projecting,
                light_lane(&receiver->points[packet * receiver->stride + layer], lane));
        if (shadows->is_filtered) {
            colour *= shadows->tints[slot * LANES + lane];
            if (map->style == 0)
                map = light_map_of(self->gather, shadows->styles[slot * LANES + lane]);
        }
        light_vectors *const samples = samples_of(self, map) + slot;
        light_set_lane(samples, lane, light_lane(samples, lane) + colour);
        if (!self->is_negative)
            map->reflected += colour * (receiver->weights[packet][lane] / (float)receiver->layers);
    }
}

/* `toward` need not be a unit vector, so long as `scale` makes it one. */
KERNEL_INLINE void deposit_values(deposit *self, uint32_t packet, uint32_t layer, lanes values,
                                  light_vectors toward, lanes scale)
{
    const light_receiver *const receiver = self->receiver;
    const size_t slot = (size_t)packet * receiver->layers + layer;
    values = masked(values, mask_of(self->gather->shadows.lit[slot]));
    if (self->map->directions) {
        light_vectors *const sum = &self->map->directions[receiver->first + packet];
        *sum = plus(*sum, times(toward, values * scale / (float)receiver->layers));
    }
    if (self->projecting || self->gather->shadows.is_filtered) {
        const lanes copy = values;
        deposit_singly(self, packet, layer, &copy);
        return;
    }
    self->samples[slot] = plus(self->samples[slot], times(spread(self->colour), values));
    self->total += values * receiver->weights[packet];
}

KERNEL_INLINE void finish_deposit(const deposit *self, float bouncescale)
{
    if (!self->is_negative)
        self->map->reflected +=
            self->colour * (bouncescale * lanes_sum(self->total) / (float)self->receiver->layers);
}

/* The dot product with each sample's normal. A point in the open faces along the nearest axis. */
KERNEL_INLINE lanes facing(const light_receiver *receiver, size_t sample, light_vectors toward)
{
    if (!receiver->face)
        return greatest(magnitudes(toward));
    return dot(toward,
               receiver->normals ? receiver->normals[sample] : spread(receiver->face->normal));
}

KERNEL_INLINE lanes attenuated(const light_lamp *lamp, lanes distances)
{
    const float unit = LIGHT_UNIT_DISTANCE;
    const lanes faded = distances * lamp->fade;
    switch (lamp->formula) {
    case LIGHT_LINEAR:
        return lanes_max(fabsf(lamp->brightness) - faded, lanes_of(0)) *
               (lamp->brightness < 0 ? -1.0f : 1.0f);
    case LIGHT_INVERSE:
        return lamp->brightness * unit / faded;
    case LIGHT_INVERSE_SQUARE:
        return lamp->brightness * unit * unit / (faded * faded);
    case LIGHT_SHIFTED_INVERSE_SQUARE:
        return lamp->brightness * unit * unit / ((faded + unit) * (faded + unit));
    case LIGHT_CAPPED_INVERSE_SQUARE:
        return lamp->brightness / lanes_max(faded * faded, lanes_of(unit * unit));
    default:
        return lanes_of(lamp->brightness);
    }
}

KERNEL_INLINE lanes lamp_dimming(const light_job *job, const light_receiver *receiver,
                                 const light_lamp *lamp, uint32_t packet)
{
    if (!receiver->dimming || !lamp->takes_dirt)
        return lanes_of(1);
    if (lamp->dirt_gain == (float)job->world.dirtgain &&
        lamp->dirt_scale == (float)job->world.dirtscale)
        return receiver->dimming[packet];
    return dimming_of(receiver->occlusion[packet], lamp->dirt_gain, lamp->dirt_scale);
}

/* It raises what it can see to its own level, and none of that bounces. */
static void add_local_minimum(const deposit *self, const light_lamp *lamp)
{
    const light_job *const job = self->gather->job;
    const light_receiver *const receiver = self->receiver;
    const light_shadows *const shadows = &self->gather->shadows;
    for (uint32_t i = 0; i < shadows->open_count; i++) {
        const uint32_t packet = shadows->open[i];
        const light_vectors level = times(
            spread(lamp->colour), lamp->brightness * lamp_dimming(job, receiver, lamp, packet));
        const light_vectors wanted = receiver->layers > 1
                                         ? minus(level, self->map->coarse[receiver->first + packet])
                                         : level;
        for (uint32_t layer = 0; layer < receiver->layers; layer++) {
            const size_t slot = (size_t)packet * receiver->layers + layer;
            const light_vectors was = self->samples[slot];
            const light_vectors raised = {lanes_max(was.x, wanted.x), lanes_max(was.y, wanted.y),
                                          lanes_max(was.z, wanted.z)};
            self->samples[slot] = choose(mask_of(shadows->lit[slot]),
                                         job->world.addmin > 0 ? plus(was, level) : raised, was);
        }
    }
}

static void add_lamp(light_gather *gather, const light_receiver *receiver, const light_lamp *lamp,
                     float scale)
{
    if (!trace_to_point(gather, receiver, lamp->at, lamp->reach, lamp->shadow_channels))
        return;
    const bool is_minimum = lamp->formula == LIGHT_LOCAL_MINIMUM;
    deposit into = start_deposit(gather, receiver, lamp->style, lamp->colour * scale,
                                 lamp->brightness < 0 && !is_minimum);
    if (is_minimum) {
        add_local_minimum(&into, lamp);
        return;
    }
    into.projecting = lamp->projector ? lamp : NULL;
    const float least_cosine = receiver->is_two_sided || lamp->bleeds ? -HUGE_VALF : -1e-6f;
    const lanes gate = lanes_of((float)gather->job->options->gate);
    for (uint32_t i = 0; i < gather->shadows.open_count; i++) {
        const uint32_t packet = gather->shadows.open[i];
        const lanes dimming = lamp_dimming(gather->job, receiver, lamp, packet);
        for (uint32_t layer = 0; layer < receiver->layers; layer++) {
            const size_t sample = (size_t)packet * receiver->stride + layer;
            const light_vectors toward = minus(spread(lamp->at), receiver->points[sample]);
            const lanes distances = lanes_max(lanes_sqrt(dot(toward, toward)), lanes_of(0.1f));
            const lanes inverse = 1 / distances;
            const lanes cosines = facing(receiver, sample, toward) * inverse;
            lanes values = attenuated(lamp, distances) *
                           (1 - lamp->anglescale + lamp->anglescale * lanes_abs(cosines));
            if (lamp->outer > -1)
                values *= clamped((-dot(toward, spread(lamp->aim)) * inverse - lamp->outer) *
                                      (1 / (lamp->inner - lamp->outer + 1e-9f)),
                                  0, 1);
            if (lamp->dirt_on_radius > 0)
                values *=
                    1 - (1 - dimming) *
                            clamped((distances - lamp->dirt_off_radius) /
                                        (lamp->dirt_on_radius - lamp->dirt_off_radius + 1e-6f),
                                    0, 1);
            else
                values *= dimming;
            values = masked(values, lanes_exceed(cosines, lanes_of(least_cosine)) &
                                        lanes_exceed(lanes_abs(values), gate));
            deposit_values(&into, packet, layer, values, toward, inverse);
        }
    }
    finish_deposit(&into, lamp->bouncescale);
}

static void add_sun(light_gather *gather, const light_receiver *receiver, const light_sun *sun)
{
    if (!trace_to_sun(gather, receiver, sun))
        return;
    deposit into = start_deposit(gather, receiver, sun->style, sun->colour, sun->brightness < 0);
    const light_vectors toward = spread(sun->toward);
    for (uint32_t i = 0; i < gather->shadows.open_count; i++) {
        const uint32_t packet = gather->shadows.open[i];
        const lanes brightness =
            sun->brightness *
            (receiver->dimming && sun->takes_dirt ? receiver->dimming[packet] : lanes_of(1));
        for (uint32_t layer = 0; layer < receiver->layers; layer++) {
            lanes cosines = facing(receiver, (size_t)packet * receiver->stride + layer, toward);
            cosines = lanes_max(cosines, receiver->is_two_sided ? -cosines : lanes_of(0));
            deposit_values(&into, packet, layer,
                           brightness * (1 - sun->anglescale + sun->anglescale * cosines), toward,
                           lanes_of(1));
        }
    }
    finish_deposit(&into, 1);
}

/* The gate applies before the scale. */
static void add_emitter(light_gather *gather, const light_receiver *receiver,
                        const light_emitter *emitter, float gate, float scale)
{
    if (!trace_to_point(gather, receiver, emitter->at, sqrtf(emitter->power / gate),
                        LIGHT_USUAL_CHANNEL))
        return;
    deposit into = start_deposit(gather, receiver, emitter->style, emitter->colour, false);
    const float beyond =
        emitter->is_omnidirectional ? (float)gather->job->world.surflightskydist : 0;
    for (uint32_t i = 0; i < gather->shadows.open_count; i++) {
        const uint32_t packet = gather->shadows.open[i];
        const lanes dimming =
            receiver->dimming ? scale * receiver->dimming[packet] : lanes_of(scale);
        for (uint32_t layer = 0; layer < receiver->layers; layer++) {
            const size_t sample = (size_t)packet * receiver->stride + layer;
            const light_vectors toward = minus(spread(emitter->at), receiver->points[sample]);
            const lanes distances = lanes_max(lanes_sqrt(dot(toward, toward)), lanes_of(0.01f));
            const lanes inverse = 1 / distances;
            const lanes leaving = -dot(toward, spread(emitter->normal)) * inverse;
            const lanes arriving =
                receiver->is_two_sided ? lanes_of(1) : facing(receiver, sample, toward) * inverse;
            lanes cosines = lanes_max(leaving, lanes_of(0)) * arriving;
            if (emitter->is_omnidirectional)
                cosines = arriving / 2;
            else if (emitter->is_wide)
                cosines = masked((1 + leaving) * (1 + arriving) / 4,
                                 lanes_exceed(lanes_min(leaving, arriving), lanes_of(-GRAZING)));
            const lanes far = lanes_max(distances + beyond, lanes_of(emitter->near));
            const lanes values = emitter->power * cosines / (far * far);
            deposit_values(&into, packet, layer,
                           masked(values * dimming, lanes_exceed(values, lanes_of(gate))), toward,
                           inverse);
        }
    }
    finish_deposit(&into, 1);
}

static void merge_layers(const light_receiver *receiver, const light_map *map, float cap)
{
    const light_vectors *sample = map->fine;
    for (uint32_t packet = 0; packet < receiver->packets; packet++) {
        light_vectors sum = {0};
        for (uint32_t layer = 0; layer < receiver->layers; layer++, sample++)
            sum = plus(sum, times(*sample, cap / lanes_max(greatest(*sample), lanes_of(cap))));
        map->coarse[packet] =
            plus(map->coarse[packet], times(sum, lanes_of(1 / (float)receiver->layers)));
    }
}
