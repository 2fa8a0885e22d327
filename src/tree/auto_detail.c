#include "tree/auto_detail.h"

#include "tree/classify_sides.h"
#include "tree/csg.h"
#include "tree/flood.h"

/* In map units. A brush with no side wider than this hides little more than a player does. */
#define WIDEST_DETAIL 48.0

static bool is_narrow(const bsp_job *job, const bsp_scene_polygons *source, bsp_range sides)
{
    for (uint32_t i = sides.first; i < bsp_range_end(sides); i++)
        if (source->polygons[i] && bsp_polygon_width(job->planes, source->polygons[i]) >
                                       WIDEST_DETAIL / job->scene->precision.step)
            return false;
    return true;
}

/* The brushes that border on the outside. The map stays sealed if they stay structure. */
static bool *find_sealing(const bsp_flood *flood, bsp_arena *arena, bsp_pieces pieces)
{
    const bsp_scene *const scene = flood->job->scene;
    bool *const seals = BSP_NEW_ZEROED(arena, bool, scene->brushes.count);
    int32_t *const inside = BSP_NEW(arena, int32_t, flood->tree.leaves.count);
    for (uint32_t i = 0; i < flood->tree.leaves.count; i++)
        inside[i] = flood->inside[i];

    const bsp_arena_mark mark = bsp_arena_here(arena);
    for (const bsp_piece *piece = pieces.first; piece; piece = piece->next) {
        if (!(piece->roles & BSP_ROLE_STRUCTURE_BORDER))
            continue;
        const bsp_classified_parts parts =
            bsp_classify_sides(arena, &flood->tree, inside, piece->polygon, false);
        for (uint32_t i = 0; i < parts.count; i++)
            seals[scene->surfaces.items[piece->surface].brush] |= !parts.items[i].values[BSP_FRONT];
        bsp_arena_rewind(arena, mark);
    }
    return seals;
}

void bsp_mark_auto_detail(bsp_scene *scene, const bool *candidates, uint32_t workers)
{
    bsp_arena *const arena = bsp_arena_child(scene->arena);
    const bsp_job job = {
        .scene = scene, .planes = scene->planes.list.items, .workers = bsp_worker_count(workers)};
    const bsp_frame frame = BSP_GRID_FRAME;
    const bsp_scene_polygons source =
        bsp_scene_polygons_of(arena, scene, job.workers, &(bsp_warnings){0});
    const bsp_pieces pieces = bsp_csg_scene(&job, arena, &source)[0];
    bsp_flood flood = bsp_flood_prepare(&job, arena, pieces, &frame);
    if (bsp_flood_run(&flood, arena, 0) ||
        bsp_flood_run(&flood, arena, scene->precision.crack / scene->precision.step)) {
        const bool *const seals = find_sealing(&flood, arena, pieces);
        for (uint32_t i = 0; i < scene->brushes.count; i++) {
            bsp_brush *const brush = &scene->brushes.items[i];
            if (candidates[i] && !seals[i] && is_narrow(&job, &source, brush->sides))
                brush->type = BSP_BRUSH_TYPE_DETAIL;
        }
    }
    bsp_arena_free(arena);
}
