#include "light/gather.h"

#include "light/source_tree.h"

/* A source that may add more than this to a sample casts a shadow worth supersampling. The shadows
 * of emitters are softer, because so many overlap. */
#define SHARP_LAMP 8.0f
#define SHARP_EMITTER 32.0f

light_gather light_start_gather(const light_job *job, const bsp_worker *worker,
                                const light_receiver *receiver, light_map **maps)
{
    const uint32_t packets = BSP_MIN(receiver->packets, LIGHT_TILE_PACKETS);
    const size_t slots = (size_t)packets * receiver->layers;
    return (light_gather){job,
                          worker->keep,
                          worker->scratch,
                          maps,
                          receiver->packets,
                          {.capacity = slots,
                           .lit = BSP_NEW(worker->scratch, uint8_t, slots + LIGHT_MOST_LAYERS),
                           .open = BSP_NEW(worker->scratch, uint32_t, packets + 1),
                           .depths = BSP_NEW(worker->scratch, lanes, job->suns.count ? slots : 0)}};
}

light_map *light_map_of(const light_gather *gather, uint32_t style)
{
    light_map **link = gather->maps;
    for (; *link; link = &(*link)->next)
        if ((*link)->style == style)
            return *link;
    light_map *const map = *link = BSP_NEW(gather->keep, light_map, 1);
    *map = (light_map){.style = style,
                       .coarse = BSP_NEW_ZEROED(gather->keep, light_vectors, gather->packets)};
    if (light_wants_directions(gather->job))
        map->directions = BSP_NEW_ZEROED(gather->keep, light_vectors, gather->packets);
    return map;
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
    if (!(lamp->channels & receiver->channels))
        return false;
    if (lamp->formula == LIGHT_LOCAL_MINIMUM)
        return receiver->face && receiver->face->keys->no_minlight <= 0;
    return (lamp->bleeds || !light_faces_one_way(receiver) ||
            light_face_height(receiver->face, lamp->at) >= 0) &&
           is_in_cone(lamp, &receiver->box);
}

/* Either the lamps that are local minima, or the others. */
static void gather_lamps(light_gather *gather, const light_receiver *samples,
                         const light_receiver *centres, light_picks picks, bool minima)
{
    const light_job *const job = gather->job;
    for (const light_pick *pick = picks.items; pick < picks.items + picks.count; pick++) {
        const light_lamp *const lamp = &job->lamps.items[pick->source];
        if ((lamp->formula == LIGHT_LOCAL_MINIMUM) == minima && may_light(lamp, samples))
            job->kernel->add_lamp(gather, pick->most > SHARP_LAMP ? samples : centres, lamp,
                                  pick->scale);
    }
}

/* Each of the many suns of a dome or a penumbra is tested on one layer only, and they take turns.
 * Their sum is then the mean over the luxel, at the cost of one sample. */
static void gather_suns(light_gather *gather, const light_receiver *samples)
{
    const light_job *const job = gather->job;
    for (uint32_t i = 0; i < job->suns.count; i++) {
        const light_sun *const sun = &job->suns.items[i];
        /* A sun that is just behind a smoothed face may still light it. */
        if (light_faces_one_way(samples) && samples->face->phong_angle == 0 &&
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
                           const light_receiver *centres, const light_row *row,
                           const light_emitters *emitters)
{
    const light_job *const job = gather->job;
    if (!(samples->channels & LIGHT_USUAL_CHANNEL))
        return;
    const light_picks picks =
        light_pick_sources(gather->scratch, job, emitters->tree, centres, row);
    for (const light_pick *pick = picks.items; pick < picks.items + picks.count; pick++)
        job->kernel->add_emitter(gather, pick->most > SHARP_EMITTER ? samples : centres,
                                 &emitters->items[pick->source], emitters->gate, pick->scale);
}

void light_gather_direct(light_gather *gather, const light_receiver *samples,
                         const light_receiver *centres, const light_row *row)
{
    const light_job *const job = gather->job;
    const light_picks lamps =
        light_pick_sources(gather->scratch, job, job->lamp_tree, samples, row);
    gather_lamps(gather, samples, centres, lamps, false);
    if ((samples->channels & LIGHT_USUAL_CHANNEL) && job->suns.count > 0 &&
        light_row_sees_sky(job, row))
        gather_suns(gather, samples);
    light_gather_emitters(gather, samples, centres, row, &job->surface_lights);
    gather_lamps(gather, samples, centres, lamps, true);
}
