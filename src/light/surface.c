#include "light/surface.h"

#include <string.h>

#include "light/finish.h"

static light_receiver receiver_for(const light_job *job, const bsp_worker *worker, uint32_t number,
                                   const light_luxel_grid *grid)
{
    const light_face *const face = &job->faces[number];
    const uint32_t luxels = light_full_width(grid) * light_full_height(grid);
    const uint32_t packets = (luxels + LANES - 1) / LANES;
    const uint32_t side = job->options->supersampling / grid->split;
    const uint32_t layers = side * side;
    const size_t slots = (size_t)packets * layers;
    const bool may_bend = face->phong_angle > 0 && job->world.phong > 0;
    const light_receiver receiver = {
        .packets = packets,
        .layers = layers,
        .stride = layers,
        .points = BSP_NEW(worker->scratch, light_vectors, slots),
        .normals = may_bend ? BSP_NEW(worker->scratch, light_vectors, slots) : NULL,
        .live = BSP_NEW(worker->keep, uint8_t, packets),
        .boxes = BSP_NEW(worker->keep, light_box, packets),
        .weights = BSP_NEW_ZEROED(worker->keep, lanes, packets),
        .face = face,
        .model = face->model,
        .channels = face->channels,
        .is_two_sided = light_given_or(face->keys->light_twosided, face->is_liquid) > 0 ||
                        job->model_keys[face->model].alpha < 1};

    memset(receiver.live, ALL_LANES, packets);
    receiver.live[packets - 1] >>= packets * LANES - luxels;
    receiver.points[slots - layers] = (light_vectors){0};
    const float weight = 1 / (float)(grid->width * grid->height * grid->split * grid->split);
    const uint32_t margin = grid->margin * grid->split;
    for (uint32_t y = 0; y < light_full_height(grid); y++) {
        const float row = light_stored_place(grid, y);
        const float row_weight = y - margin < grid->height * grid->split ? weight : 0;
        for (uint32_t x = 0; x < light_full_width(grid); x++) {
            const uint32_t slot = light_luxel_slot(grid, x, y);
            light_vectors *const first = &receiver.points[(size_t)slot / LANES * layers];
            first->x[slot % LANES] = light_stored_place(grid, x);
            first->y[slot % LANES] = row;
            receiver.weights[slot / LANES][slot % LANES] =
                x - margin < grid->width * grid->split ? row_weight : 0;
        }
    }
    return receiver;
}

static bool takes_dirt(const light_job *job, const light_face *face)
{
    const double own = job->model_keys[face->model].dirt;
    return job->has_dirt && !face->is_liquid && (isnan(own) ? face->keys->no_dirt <= 0 : own >= 0);
}

static light_receiver tile_of(const light_receiver *whole, uint32_t first)
{
    light_receiver tile = *whole;
    if (whole->packets <= LIGHT_TILE_PACKETS)
        return tile;
    tile.first = first;
    tile.packets = BSP_MIN(whole->packets - first, LIGHT_TILE_PACKETS);
    tile.points += (size_t)first * tile.stride;
    tile.normals = tile.normals ? tile.normals + (size_t)first * tile.stride : NULL;
    tile.live += first;
    tile.boxes += first;
    tile.weights += first;
    tile.occlusion = tile.occlusion ? tile.occlusion + first : NULL;
    tile.dimming = tile.dimming ? tile.dimming + first : NULL;
    quad min = light_grey(HUGE_VALF);
    quad max = -min;
    for (uint32_t packet = 0; packet < tile.packets; packet++) {
        if (tile.live[packet]) {
            min = quad_min(min, tile.boxes[packet].centre - tile.boxes[packet].half);
            max = quad_max(max, tile.boxes[packet].centre + tile.boxes[packet].half);
        }
    }
    tile.box = min[0] <= max[0] ? light_box_between(min, max) : (light_box){0};
    return tile;
}

static light_solids solids_around(bsp_arena *arena, const light_job *job,
                                  const light_receiver *samples)
{
    const light_box around = {samples->box.centre, samples->box.half + light_grey(LIGHT_SETTLING)};
    return light_solids_near(arena, job, &around, samples->model, samples->channels);
}

/* Returns the samples, and sets the surface's centres and leaves. */
static light_receiver place_samples(const light_job *job, const bsp_worker *worker, uint32_t face,
                                    light_surface *surface)
{
    light_receiver samples = receiver_for(job, worker, face, surface->grid);
    uint8_t *const valid =
        BSP_NEW(worker->scratch, uint8_t, (size_t)samples.packets * samples.layers);
    job->kernel->place(job, surface->grid, &samples, valid);
    const light_solids solids = solids_around(worker->scratch, job, &samples);
    light_receiver centres = {
        .points = BSP_NEW(worker->keep, light_vectors, samples.packets),
        .normals = samples.normals ? BSP_NEW(worker->keep, light_vectors, samples.packets) : NULL};
    if (samples.packets <= LIGHT_TILE_PACKETS) {
        job->kernel->settle(worker->scratch, &solids, &samples, valid, &centres);
    } else {
        for (uint32_t first = 0; first < samples.packets; first += LIGHT_TILE_PACKETS) {
            light_receiver tile = tile_of(&samples, first);
            const light_solids near = solids_around(worker->scratch, job, &tile);
            job->kernel->settle(worker->scratch, &near, &tile,
                                valid + (size_t)first * samples.layers, &centres);
        }
    }
    samples.plane =
        samples.model == 0 && !samples.normals ? job->file->faces.items[face].plane : BSP_NONE;
    if (takes_dirt(job, samples.face)) {
        samples.occlusion = BSP_NEW(worker->scratch, lanes, samples.packets);
        samples.dimming = BSP_NEW(worker->keep, lanes, samples.packets);
    }
    surface->centres = samples;
    surface->centres.layers = surface->centres.stride = 1;
    surface->centres.points = centres.points;
    surface->centres.normals = centres.normals;
    surface->leaves = solids.leaves;
    BSP_DETACH(worker->keep, surface->leaves);
    return samples;
}

static bool is_lit(const light_job *job, const light_receiver *receiver)
{
    uint32_t live = 0;
    for (uint32_t packet = 0; packet < receiver->packets; packet++)
        live |= receiver->live[packet];
    return live && job->model_keys[receiver->model].lightignore <= 0 &&
           receiver->face->keys->lightignore <= 0;
}

/* Stores the dirt or the normals as if they were light. */
static void show_view(light_gather *gather, const light_receiver *centres)
{
    light_vectors *const shown = light_map_of(gather, 0)->coarse;
    for (uint32_t luxel = 0; luxel < centres->packets * LANES; luxel++) {
        const uint32_t packet = luxel / LANES;
        const uint32_t lane = luxel % LANES;
        quad value = light_grey(centres->dimming ? centres->dimming[packet][lane] : 1);
        if (gather->job->options->view == BSP_VIEW_NORMALS)
            value = light_abs(centres->normals && centres->live[packet]
                                  ? light_lane(&centres->normals[packet], lane)
                                  : centres->face->normal);
        light_set_lane(&shown[packet], lane, value * UINT8_MAX);
    }
}

static void keep_maps(const light_job *job, const bsp_worker *worker, const light_receiver *samples,
                      light_surface *surface)
{
    const size_t slots = (size_t)samples->packets * samples->layers;
    surface->keeps_layers = !light_finish_is_linear(job, samples->face);
    for (const light_map *map = surface->maps; map; map = map->next)
        surface->keeps_layers |= map->negative != NULL;
    for (light_map *map = surface->maps; map; map = map->next) {
        if (job->options->view == BSP_VIEW_BOUNCE) {
            memset(map->coarse, 0, samples->packets * sizeof *map->coarse);
            map->fine = map->negative = NULL;
        }
        if (map->fine && !surface->keeps_layers) {
            job->kernel->merge_layers(samples, map, light_brightest_sample(job));
            map->fine = NULL;
        }
        if (map->fine)
            map->fine = bsp_alloc_copy(worker->keep, map->fine, slots, sizeof *map->fine);
        if (map->negative)
            map->negative = bsp_alloc_copy(worker->keep, map->negative, slots, sizeof *map->fine);
    }
}

light_surface light_surface_directly(const light_job *job, const bsp_worker *worker, uint32_t face,
                                     const light_luxel_grid *grid)
{
    light_surface surface = {.grid = grid};
    const light_receiver samples = place_samples(job, worker, face, &surface);
    const light_row row = light_row_from(worker->scratch, job, surface.leaves);
    light_gather gather = light_start_gather(job, worker, &samples, &surface.maps);
    const bool shows_view =
        job->options->view == BSP_VIEW_DIRT || job->options->view == BSP_VIEW_NORMALS;
    for (uint32_t first = 0; first < samples.packets; first += LIGHT_TILE_PACKETS) {
        const light_receiver tile = tile_of(&samples, first);
        const light_receiver centres = tile_of(&surface.centres, first);
        if (centres.dimming)
            job->kernel->measure_dirt(worker->scratch, job, &centres);
        if (!shows_view && is_lit(job, &tile))
            light_gather_direct(&gather, &tile, &centres, &row);
    }
    if (shows_view)
        show_view(&gather, &surface.centres);
    keep_maps(job, worker, &samples, &surface);
    surface.centres.occlusion = NULL;
    return surface;
}

void light_surface_by_bounce(const light_job *job, const bsp_worker *worker, light_surface *surface,
                             const light_emitters *emitters)
{
    const light_receiver *const centres = &surface->centres;
    light_gather gather = light_start_gather(job, worker, centres, &surface->maps);
    const light_row row = light_row_from(worker->scratch, job, surface->leaves);
    for (uint32_t first = 0; first < centres->packets; first += LIGHT_TILE_PACKETS) {
        const light_receiver tile = tile_of(centres, first);
        if (is_lit(job, &tile))
            light_gather_emitters(&gather, &tile, &tile, &row, emitters);
    }
}
