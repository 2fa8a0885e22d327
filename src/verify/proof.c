#include "verify/proof.h"

verify_location verify_location_of(const verify_proof *proof, uint32_t surface,
                                   const bsp_polygon *polygon)
{
    const bsp_scene *const scene = &proof->level->scene;
    verify_location location = VERIFY_NOWHERE;
    if (surface != BSP_NONE) {
        const bsp_surface *const source = &scene->surfaces.items[surface];
        location.place = bsp_scene_place(scene, source->object, source->line);
        location.brush = source->brush;
    }
    if (polygon) {
        location.located = true;
        location.at = bsp_polygon_centre(polygon);
    }
    return location;
}

void verify_fail(const verify_task *task, bsp_check check, verify_location location,
                 const char *format, ...)
{
    bsp_error report;
    va_list arguments;
    va_start(arguments, format);
    bsp_vfail(&report, BSP_BAD_INPUT, BSP_NOWHERE, format, arguments);
    va_end(arguments);

    const bsp_scene *const scene = &task->proof->level->scene;
    const bool of_brush =
        location.brush != BSP_NONE && verify_would_describe(task->job, BSP_FAULT, check);
    const verify_position position = {location.located, bsp_scene_to_units(scene, location.at),
                                      location.place};
    verify_report(task->job, BSP_FAULT, check, position, "%s%s%s",
                  of_brush ? bsp_scene_describe_brush(task->scratch, scene, location.brush) : "",
                  of_brush ? ": " : "", report.message);
}

typedef struct task_batch {
    const verify_proof *proof;
    void (*check)(const verify_task *, uint32_t);
    const void *context;
} task_batch;

static void run_task(const verify_job *job, uint32_t record)
{
    const task_batch *const batch = job->context;
    batch->check(&(verify_task){batch->proof, batch->context, job->scratch, job->keep, job},
                 record);
}

void verify_each(verify_proof *proof, uint32_t count,
                 void (*check)(const verify_task *task, uint32_t record), const void *context)
{
    verify_for_each(&proof->run, count, run_task, &(task_batch){proof, check, context});
}

verify_bvh *verify_layer_bvhs(const verify_proof *proof, const verify_members *records,
                              bsp_bounds (*bounds_of)(const verify_proof *, uint32_t record))
{
    const uint32_t layer_count = bsp_scene_layer_limit(&proof->level->scene);
    const verify_groups groups = verify_group(proof->arena, records, layer_count);
    bsp_bounds *const bounds = BSP_NEW(proof->arena, bsp_bounds, records->count);
    for (uint32_t i = 0; i < records->count; i++)
        bounds[i] = bounds_of(proof, groups.items[i]);

    verify_bvh *const bvhs = BSP_NEW_ZEROED(proof->arena, verify_bvh, layer_count);
    for (uint32_t layer = 0; layer < layer_count; layer++) {
        const bsp_range own = verify_group_range(&groups, layer);
        if (own.count > 0)
            bvhs[layer] =
                (verify_bvh){bsp_box_tree_build(proof->arena, bounds + own.first, own.count),
                             groups.items + own.first, own.count};
    }
    return bvhs;
}
