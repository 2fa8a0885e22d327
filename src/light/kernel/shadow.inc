/* Part of the lighting kernel: the shadows of occluders on samples.
 *
 * No rays are cast. The shadow of a convex occluder is a convex volume, with one plane for each of
 * its edges and one for itself. A box is tested against all those planes at once, which settles
 * most occluders for a whole face. Samples are tested only against the planes that cut the box. */

/* In units: a sample or a lamp that is this near an occluder's plane is not behind it. */
#define SHADOW_BIAS 0.005f

typedef struct shadow_search {
    const light_job *job;
    bsp_arena *scratch;
    const light_receiver *receiver;
    light_shadows *shadows;
    light_box box; /* Around the packets that were open at the start. */
    quad source;   /* A point, or the direction toward a sun. */
    bool is_sun;
    uint32_t channels;
    uint32_t skipped_plane; /* The receiver's own, if the source is in front of it too. */
    const char *sky_texture;
} shadow_search;

typedef struct shadow_volume {
    light_occluder planes; /* The shadow is in front of them all. */
    float source_height;   /* Over the occluder's plane, without its sign. */
    uint32_t cutting;      /* The planes that part of the box lies behind. */
    uint32_t occluder;
} shadow_volume;

/* Returns false if the box lies wholly behind some plane. */
KERNEL_INLINE bool find_cutting(const light_occluder *planes, const light_box *box,
                                uint32_t *cutting)
{
    const lanes middle = dot(planes->normals, spread(box->centre)) + planes->offsets;
    const lanes reach = dot(magnitudes(planes->normals), spread(box->half));
    *cutting = negatives(middle - reach);
    return !negatives(middle + reach);
}

/* Returns false if the shadow misses the search's box. It has no branch, so that the casts of a
 * batch overlap in the processor. */
KERNEL_INLINE bool cast_shadow(const shadow_search *self, uint32_t occluder, shadow_volume *volume)
{
    const light_occluder *const shape = &self->job->occluders.shapes[occluder];
    lanes heights = dot(shape->normals, spread(self->source));
    if (!self->is_sun)
        heights += shape->offsets;
    const lane_ints own = LANE_NUMBERS * 0 + LIGHT_OWN_PLANE;
    const lanes height = lanes_pick(heights, own);
    const lane_ints is_own = {0, 0, 0, 0, 0, 0, 0, -1};

    /* The plane through an edge and the source is the blend of the edge's plane and the occluder's
     * own that is zero at the source. */
    const lanes of_edge = masked(lanes_abs(height), ~is_own);
    const lanes of_own = (lanes)((lane_ints)lanes_select(is_own, lanes_of(1), heights) ^
                                 ((lane_ints)height & INT32_MIN));
    const light_occluder planes = {
        minus(times(shape->normals, of_edge),
              times(spread_lane(&shape->normals, LIGHT_OWN_PLANE), of_own)),
        shape->offsets * of_edge - shape->offsets[LIGHT_OWN_PLANE] * of_own -
            masked(lanes_of(SHADOW_BIAS), is_own)};
    const bool meets = find_cutting(&planes, &self->box, &volume->cutting);
    const light_occluder_info *const info = &self->job->occluders.infos[occluder];
    volume->planes = planes;
    volume->source_height = fabsf(height[0]);
    volume->cutting &= 1 << LIGHT_OWN_PLANE | ((1U << info->edges) - 1);
    volume->occluder = occluder;
    return meets & (info->plane != self->skipped_plane) &
           (volume->source_height > (self->is_sun ? 1e-6f : SHADOW_BIAS));
}

KERNEL_INLINE uint32_t samples_within(const shadow_volume *volume, uint32_t cutting,
                                      const light_vectors *points)
{
    lane_ints outside = {0};
    FOR_EACH_BIT (plane, cutting)
        outside |= (lane_ints)heights_over(&volume->planes, plane, *points);
    return ~lanes_signs(outside);
}

/* How far a sun's rays go from the points to the occluder. */
KERNEL_INLINE lanes sun_depths(const shadow_volume *volume, const light_vectors *points)
{
    return (heights_over(&volume->planes, LIGHT_OWN_PLANE, *points) + SHADOW_BIAS) /
           volume->source_height;
}

/* What an occluder that is not simply opaque does to the light for some receiver. */
typedef enum filter { FILTER_NONE, FILTER_ALL, FILTER_FENCE, FILTER_GLASS, FILTER_SWITCHED } filter;

static filter filter_of(const light_job *job, uint32_t occluder, uint32_t model, uint32_t channels)
{
    const light_occluder_info *const info = &job->occluders.infos[occluder];
    if (info->is_opaque)
        return channels & LIGHT_USUAL_CHANNEL ? FILTER_ALL : FILTER_NONE;
    const light_face *const face = &job->faces[info->face];
    const light_brush_keys *const keys = &job->model_keys[face->model];
    if (!(face->channels & channels))
        return FILTER_NONE;
    if (keys->shadow <= 0 && (keys->shadowself > 0 || keys->shadowworldonly > 0) &&
        !(keys->shadowself > 0 && model == face->model) &&
        !(keys->shadowworldonly > 0 && model == 0))
        return FILTER_NONE;
    if (keys->switchableshadow > 0 &&
        (model == BSP_NONE || job->model_keys[model].switchshadstyle != keys->switchshadstyle))
        return FILTER_SWITCHED;
    return light_face_alpha(job, face) < 1 ? FILTER_GLASS
           : face->is_fence                ? FILTER_FENCE
                                           : FILTER_ALL;
}

static void start_filtering(const shadow_search *self)
{
    light_shadows *const shadows = self->shadows;
    if (!shadows->styles) {
        shadows->styles = BSP_NEW(self->scratch, uint8_t, shadows->capacity * LANES);
        shadows->tints = BSP_NEW(self->scratch, quad, shadows->capacity * LANES);
    }
    for (size_t i = 0; i < (size_t)self->receiver->packets * self->receiver->layers * LANES; i++) {
        shadows->styles[i] = 0;
        shadows->tints[i] = light_grey(1);
    }
    shadows->is_filtered = true;
}

/* Of the samples that are in the occluder's shadow, returns those that it stops. */
static uint32_t apply_filter(const shadow_search *self, uint32_t occluder, filter kind,
                             const light_vectors *points, size_t slot, uint32_t within)
{
    const uint32_t number = self->job->occluders.infos[occluder].face;
    const light_face *const face = &self->job->faces[number];
    if (kind != FILTER_FENCE && !self->shadows->is_filtered)
        start_filtering(self);
    uint32_t stopped = 0;
    FOR_EACH_BIT (lane, within) {
        const quad from = light_lane(points, lane);
        const quad ray = self->is_sun ? self->source : self->source - from;
        const float climb = light_dot(face->normal, ray);
        const uint8_t *const texel =
            light_texel_at(self->job, number, from - ray * (light_face_height(face, from) / climb));
        const bool is_hole = texel ? texel[3] < UINT8_MAX : face->is_fence;
        if (is_hole)
            continue;
        if (kind == FILTER_FENCE) {
            stopped |= 1U << lane;
        } else if (kind == FILTER_SWITCHED) {
            self->shadows->styles[slot * LANES + lane] =
                (uint8_t)self->job->model_keys[face->model].switchshadstyle;
        } else if (texel && climb > 0) { /* A pane has two faces, and tints the light once. */
            const quad colour = (quad){texel[0], texel[1], texel[2]} / UINT8_MAX;
            self->shadows->tints[slot * LANES + lane] *=
                1 + (colour - 1) * light_face_alpha(self->job, face);
        }
    }
    return stopped;
}

/* Returns whether any sample of the packet is still lit. */
KERNEL_INLINE bool shadow_packet(const shadow_search *self, const shadow_volume *volume,
                                 filter kind, uint32_t packet, uint32_t layers)
{
    const light_receiver *const receiver = self->receiver;
    uint32_t cutting = volume->cutting;
    if (layers > 1 && !find_cutting(&volume->planes, &receiver->boxes[packet], &cutting))
        return true;
    cutting &= volume->cutting;
    uint32_t left = 0;
    for (uint32_t layer = 0; layer < layers; layer++) {
        const light_vectors *const points = &receiver->points[packet * receiver->stride + layer];
        const size_t slot = (size_t)packet * layers + layer;
        const uint32_t lit = self->shadows->lit[slot];
        uint32_t within = lit & samples_within(volume, cutting, points);
        if (self->is_sun && within)
            within &= lanes_above(self->shadows->depths[slot], sun_depths(volume, points));
        if (kind != FILTER_ALL && within)
            within = apply_filter(self, volume->occluder, kind, points, slot, within);
        self->shadows->lit[slot] = (uint8_t)(lit & ~within);
        left |= lit & ~within;
    }
    return left != 0;
}

KERNEL_INLINE void shadow_packets(const shadow_search *self, const shadow_volume *volume,
                                  filter kind, uint32_t layers)
{
    uint32_t *const open = self->shadows->open;
    const uint32_t count = self->shadows->open_count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        open[kept] = open[i];
        kept += shadow_packet(self, volume, kind, open[kept], layers);
    }
    self->shadows->open_count = kept;
}

enum { FEW_PLANES = 4 };

/* The usual case, which has no branch in its loop: an opaque occluder, one layer, and few planes
 * to test. The occluder's own plane fills the spare places, so for a sun it always comes last. */
KERNEL_INLINE void shadow_simply(const shadow_search *self, const shadow_volume *volume,
                                 uint32_t cutting, bool is_sun)
{
    light_vectors normals[FEW_PLANES];
    lanes offsets[FEW_PLANES];
#pragma GCC unroll 4
    for (uint32_t i = 0; i < FEW_PLANES; i++, cutting &= cutting - 1) {
        const uint32_t plane = (uint32_t)__builtin_ctz(cutting | 1 << LIGHT_OWN_PLANE);
        normals[i] = spread_lane(&volume->planes.normals, plane);
        offsets[i] = lanes_of(volume->planes.offsets[plane]);
    }
    const light_vectors *const points = self->receiver->points;
    const size_t stride = self->receiver->stride;
    const light_shadows shadows = *self->shadows;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < shadows.open_count; i++) {
        const uint32_t packet = shadows.open[i];
        lane_ints outside = {0};
        lanes heights;
#pragma GCC unroll 4
        for (uint32_t plane = 0; plane < FEW_PLANES; plane++) {
            heights = dot(normals[plane], points[packet * stride]) + offsets[plane];
            outside |= (lane_ints)heights;
        }
        if (is_sun)
            outside |= ~lanes_exceed(shadows.depths[packet],
                                     (heights + SHADOW_BIAS) / volume->source_height);
        const uint32_t left = shadows.lit[packet] & lanes_signs(outside);
        shadows.lit[packet] = (uint8_t)left;
        shadows.open[kept] = packet;
        kept += left != 0;
    }
    self->shadows->open_count = kept;
}

KERNEL_INLINE void apply_shadow(shadow_search *self, const shadow_volume *volume)
{
    const uint32_t occluder = volume->occluder;
    const light_occluder_info *const info = &self->job->occluders.infos[occluder];
    const uint32_t layers = self->receiver->layers;
    const filter kind = info->is_opaque && self->channels == LIGHT_USUAL_CHANNEL
                            ? FILTER_ALL
                            : filter_of(self->job, occluder, self->receiver->model, self->channels);
    if (kind == FILTER_NONE)
        return;
    const uint32_t needed = volume->cutting | (uint32_t)self->is_sun << LIGHT_OWN_PLANE;
    const bool is_simple =
        kind == FILTER_ALL && layers == 1 && __builtin_popcount(needed) <= FEW_PLANES;
    if (kind == FILTER_ALL && volume->cutting == 0 && !self->is_sun)
        self->shadows->open_count = 0;
    else if (is_simple && self->is_sun)
        shadow_simply(self, volume, needed, true);
    else if (is_simple)
        shadow_simply(self, volume, needed, false);
    else if (kind == FILTER_ALL && layers == 1)
        shadow_packets(self, volume, FILTER_ALL, 1);
    else
        shadow_packets(self, volume, kind, layers);
}

static void try_occluders(shadow_search *self, const uint32_t *occluders, uint32_t count)
{
    shadow_volume volumes[MOST_BATCH];
    uint32_t cast = 0;
    for (uint32_t i = 0; i < count; i++)
        cast += cast_shadow(self, occluders[i], &volumes[cast]);
    for (uint32_t i = 0; (i < cast) & (self->shadows->open_count > 0); i++)
        apply_shadow(self, &volumes[i]);
}
