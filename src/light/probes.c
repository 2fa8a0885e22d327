#include "light/probes.h"

#include "light/finish.h"

#define PROBE_NUDGE 2.0f

static light_receiver receiver_for(bsp_arena *arena, const light_job *job, const quad *points,
                                   uint32_t count, light_probe *probes)
{
    const uint32_t packets = (count + LANES - 1) / LANES;
    light_receiver receiver = {.packets = packets,
                               .layers = 1,
                               .stride = 1,
                               .points = BSP_NEW_ZEROED(arena, light_vectors, packets),
                               .live = BSP_NEW_ZEROED(arena, uint8_t, packets),
                               .boxes = BSP_NEW(arena, light_box, packets),
                               .weights = BSP_NEW_ZEROED(arena, lanes, packets),
                               .box = {.centre = points[0]},
                               .model = BSP_NONE,
                               .channels = LIGHT_USUAL_CHANNEL,
                               .plane = BSP_NONE};
    bool is_first = true;
    for (uint32_t i = 0; i < count; i++) {
        quad at = points[i];
        probes[i] = (light_probe){.is_buried = !light_nudge(arena, job, &at, PROBE_NUDGE)};
        if (probes[i].is_buried)
            continue;
        light_box *const box = &receiver.boxes[i / LANES];
        *box = receiver.live[i / LANES] ? light_box_with(box, at) : (light_box){.centre = at};
        receiver.box = is_first ? *box : light_box_with(&receiver.box, at);
        is_first = false;
        receiver.live[i / LANES] |= (uint8_t)(1 << i % LANES);
        light_set_lane(&receiver.points[i / LANES], i % LANES, at);
    }
    receiver.packets = is_first ? 0 : packets;
    return receiver;
}

static int sum_of(const uint8_t colour[3])
{
    return colour[0] + colour[1] + colour[2];
}

static void offer(light_probe *probe, uint32_t style, quad light)
{
    uint8_t colour[3];
    for (int i = 0; i < 3; i++)
        colour[i] = (uint8_t)(light[i] < UINT8_MAX ? light[i] + 0.5f : UINT8_MAX);
    uint32_t place = probe->count;
    if (place == BSP_QUAKE_FACE_STYLES) {
        place = 0;
        for (uint32_t i = 1; i < probe->count; i++)
            place = sum_of(probe->colours[i]) < sum_of(probe->colours[place]) ? i : place;
    }
    if (sum_of(colour) <= sum_of(probe->colours[place]))
        return;
    probe->count = (uint8_t)BSP_MAX(probe->count, place + 1);
    probe->styles[place] = (uint8_t)style;
    for (int i = 0; i < 3; i++)
        probe->colours[place][i] = colour[i];
}

void light_measure_probes(const light_job *job, const bsp_worker *worker, const quad *points,
                          uint32_t count, light_probe *probes)
{
    bsp_arena *const scratch = worker->scratch;
    const light_receiver receiver = receiver_for(scratch, job, points, count, probes);
    if (receiver.packets == 0)
        return;
    const bsp_indices leaves =
        light_solids_near(scratch, job, &receiver.box, 0, LIGHT_USUAL_CHANNEL).leaves;
    const light_row row = light_row_from(scratch, job, leaves);
    light_map *maps = NULL;
    light_gather gather = light_start_gather(
        job, &(bsp_worker){.keep = scratch, .scratch = scratch}, &receiver, &maps);
    light_gather_direct(&gather, &receiver, &receiver, &row);
    for (uint32_t i = 0; i < job->bounces.count; i++)
        light_gather_emitters(&gather, &receiver, &receiver, &row, &job->bounces.items[i]);

    const light_tone tone = light_tone_of(job, NULL);
    for (const light_map *map = maps; map; map = map->next) {
        for (uint32_t i = 0; i < count; i++) {
            quad light = light_lane(&map->coarse[i / LANES], i % LANES);
            if (map->negative)
                light += light_lane(&map->negative[i / LANES], i % LANES);
            offer(&probes[i], map->style, light_toned(&tone, light));
        }
    }
}
