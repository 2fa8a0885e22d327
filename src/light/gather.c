#include "light/gather.h"

/* An emitter that may add more than this to a sample casts a shadow worth supersampling. */
#define SHARP 32.0f

/* Of the emitters that add less than this to any sample, only a share are used, and those are made
 * as much brighter. */
#define FAINT 1.0f
#define FAINT_AT_HIGHER_QUALITY 0.25f

light_gather light_start_gather(const light_job *job, const bsp_worker *worker,
                                const light_receiver *receiver, light_map **maps)
{
    const size_t slots = (size_t)receiver->packets * receiver->layers;
    return (light_gather){job,
                          worker->keep,
                          worker->scratch,
                          maps,
                          {.capacity = slots,
                           .lit = BSP_NEW(worker->scratch, uint8_t, slots + LIGHT_MOST_LAYERS),
                           .open = BSP_NEW(worker->scratch, uint32_t, receiver->packets + 1),
                           .depths = BSP_NEW(worker->scratch, lanes, job->suns.count ? slots : 0)}};
}

light_map *light_map_of(const light_gather *gather, const light_receiver *receiver, uint32_t style)
{
    light_map **link = gather->maps;
    for (; *link; link = &(*link)->next)
        if ((*link)->style == style)
            return *link;
    light_map *const map = *link = BSP_NEW(gather->keep, light_map, 1);
    *map = (light_map){.style = style,
                       .coarse = BSP_NEW_ZEROED(gather->keep, light_vectors, receiver->packets)};
    if (light_wants_directions(gather->job))
        map->directions = BSP_NEW_ZEROED(gather->keep, light_vectors, receiver->packets);
    return map;
}

/* Whether light from behind the face's plane can count. */
static bool faces_one_way(const light_receiver *receiver)
{
    return receiver->face && !receiver->is_two_sided && !receiver->normals;
}

/* Tests the sphere around the box. */
static bool is_in_cone(const light_lamp *lamp, const light_box *box)
{
    if (lamp->outer <= 0)
        return true;
    const quad offset = box->centre - lamp->at;
    const float along = light_dot(offset, lamp->aim);
    const float aside = light_length(offset - lamp->aim * along);
    return aside * lamp->outer - along * sqrtf(1 - lamp->outer * lamp->outer) <=
           light_length(box->half) + 1;
}

static bool may_light(const light_lamp *lamp, const light_receiver *receiver)
{
    if (light_box_gap(&receiver->box, lamp->at) > lamp->reach * lamp->reach ||
        !(lamp->channels & receiver->channels))
        return false;
    if (lamp->formula == LIGHT_LOCAL_MINIMUM)
        return receiver->face && receiver->face->keys->no_minlight <= 0;
    return (lamp->bleeds || !faces_one_way(receiver) ||
            light_face_height(receiver->face, lamp->at) >= 0) &&
           is_in_cone(lamp, &receiver->box);
}

/* Returns whether it passed over a lamp of the other kind. */
static bool gather_lamps(light_gather *gather, const light_receiver *samples, light_ranges runs,
                         bool minima)
{
    const light_job *const job = gather->job;
    bool has_others = false;
    for (const bsp_range *run = runs.items; run < runs.items + runs.count; run++) {
        for (uint32_t i = run->first; i < bsp_range_end(*run); i++) {
            const light_lamp *const lamp = &job->lamps.items[i];
            if (!may_light(lamp, samples))
                continue;
            if ((lamp->formula == LIGHT_LOCAL_MINIMUM) == minima)
                job->kernel->add_lamp(gather, samples, lamp);
            else
                has_others = true;
        }
    }
    return has_others;
}

/* Each of the many suns of a dome or a penumbra is tested on one layer only, and they take turns.
 * Their sum is then the mean over the luxel, at the cost of one sample. */
static void gather_suns(light_gather *gather, const light_receiver *samples)
{
    const light_job *const job = gather->job;
    for (uint32_t i = 0; i < job->suns.count; i++) {
        const light_sun *const sun = &job->suns.items[i];
        /* A sun that is just behind a Phong shaded face still lights it, if nothing is in the way.
         */
        if (faces_one_way(samples) && samples->face->phong_angle == 0 &&
            light_dot(samples->face->normal, sun->toward) < -0.01f)
            continue;
        light_receiver view = *samples;
        if (sun->is_diffuse && sun->brightness > 0) {
            const uint32_t layer = (5 * i + i / LIGHT_MOST_LAYERS) % samples->layers;
            view.layers = 1;
            view.points += layer;
            view.normals = view.normals ? view.normals + layer : NULL;
        }
        job->kernel->add_sun(gather, &view, sun);
    }
}

void light_gather_emitters(light_gather *gather, const light_receiver *samples,
                           const light_receiver *centres, const uint64_t *row,
                           const light_emitters *emitters)
{
    const light_job *const job = gather->job;
    if (emitters->count == 0 || !(samples->channels & LIGHT_USUAL_CHANNEL))
        return;
    const light_ranges runs =
        light_find_sources(gather->scratch, job, &emitters->index, row, &samples->box);
    size_t room = 0;
    for (uint32_t i = 0; i < runs.count; i++)
        room += runs.items[i].count;
    light_weighed *const found = BSP_NEW(gather->scratch, light_weighed, room);
    const uint32_t count = job->kernel->weigh_emitters(emitters, runs, centres, found);

    /* Neighbours in the list are neighbours in space, so choosing at even steps of brightness
     * spreads the choice evenly over the level. */
    float due = 0.5f;
    const float faint =
        job->options->emitter_quality == BSP_EMITTERS_LOW ? FAINT : FAINT_AT_HIGHER_QUALITY;
    for (const light_weighed *each = found; each < found + count; each++) {
        const light_emitter *const emitter = &emitters->items[each->emitter];

        const float share = BSP_MIN(each->most / faint, 1);
        due += share;
        if (due < 1)
            continue;
        due -= 1;
        job->kernel->add_emitter(gather, each->most > SHARP ? samples : centres, emitter,
                                 emitters->gate, 1 / share);
    }
}

void light_gather_direct(light_gather *gather, const light_receiver *samples,
                         const light_receiver *centres, const uint64_t *row)
{
    const light_job *const job = gather->job;
    const light_ranges runs =
        light_find_sources(gather->scratch, job, &job->lamp_index, row, &samples->box);
    const bool has_minima = gather_lamps(gather, samples, runs, false);
    if ((samples->channels & LIGHT_USUAL_CHANNEL) && job->suns.count > 0 &&
        light_row_sees_sky(job, row))
        gather_suns(gather, samples);
    light_gather_emitters(gather, samples, centres, row, &job->surface_lights);
    if (has_minima)
        gather_lamps(gather, samples, runs, true);
}
