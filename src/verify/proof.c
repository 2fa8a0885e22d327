#include "verify/proof.h"

#include <string.h>

#include "common/base/parallel.h"
#include "common/base/sort.h"

typedef struct logged_fault {
    uint32_t record;
    bsp_fault fault;
} logged_fault;

/* One worker's faults. It takes records in rising order, so the first few of each check that it
 * finds include all of its own that are among the first few overall. */
typedef struct verify_log {
    uint32_t record;
    uint32_t failed_checks; /* A bit for each that this record has failed. */
    uint32_t counts[BSP_CHECK_COUNT];
    BSP_ARRAY(logged_fault) faults;
} verify_log;

typedef struct check_batch {
    const verify_proof *proof;
    void (*check)(const verify_task *, uint32_t);
    const void *context;
    verify_log *logs;
} check_batch;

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
    verify_log *const log = task->log;
    if (log->failed_checks >> check & 1)
        return;
    log->failed_checks |= 1u << check;
    if (log->counts[check]++ >= BSP_MOST_FAULTS_DESCRIBED)
        return;

    bsp_error report;
    va_list arguments;
    va_start(arguments, format);
    bsp_vfail(&report, BSP_BAD_INPUT, BSP_NOWHERE, format, arguments);
    va_end(arguments);

    const bsp_scene *const scene = &task->proof->level->scene;
    const bool of_brush = location.brush != BSP_NONE;
    const char *const message = bsp_alloc_printf(
        task->keep, "%s%s%s",
        of_brush ? bsp_scene_describe_brush(task->scratch, scene, location.brush) : "",
        of_brush ? ": " : "", report.message);
    const bsp_vec3 at = bsp_scene_to_units(scene, location.at);
    BSP_PUSH(task->keep, log->faults,
             (logged_fault){log->record, {check, location.place, location.located, at, message}});
}

static void run_task(void *context, uint32_t record, const bsp_worker *worker)
{
    const check_batch *const batch = context;
    verify_log *const log = &batch->logs[worker->number];
    log->record = record;
    log->failed_checks = 0;
    const verify_task task = {batch->proof, batch->context, worker->scratch, worker->keep, log};
    batch->check(&task, record);
}

static void describe_first_faults(verify_proof *proof, const verify_log *logs)
{
    BSP_ARRAY(bsp_fault) faults = {0};
    BSP_ARRAY(bsp_keyed) order = {0};
    for (const verify_log *log = logs; log < logs + proof->workers; log++) {
        for (uint32_t i = 0; i < log->faults.count; i++) {
            BSP_PUSH(proof->arena, order, (bsp_keyed){log->faults.items[i].record, faults.count});
            BSP_PUSH(proof->arena, faults, log->faults.items[i].fault);
        }
    }
    bsp_sort(proof->arena, order.items, order.count);

    uint64_t counts[BSP_CHECK_COUNT];
    memcpy(counts, proof->verdict.counts, sizeof counts);
    for (uint32_t i = 0; i < order.count; i++) {
        bsp_fault fault = faults.items[order.items[i].item];
        if (counts[fault.check]++ >= BSP_MOST_FAULTS_DESCRIBED)
            continue;
        fault.message = bsp_alloc_printf(proof->verdict_arena, "%s", fault.message);
        BSP_PUSH(proof->verdict_arena, proof->verdict.faults, fault);
    }
}

void verify_each(verify_proof *proof, uint32_t count,
                 void (*check)(const verify_task *task, uint32_t record), const void *context)
{
    verify_log *const logs = BSP_NEW_ZEROED(proof->arena, verify_log, proof->workers);
    check_batch batch = {proof, check, context, logs};
    bsp_parallel_for(proof->arena, proof->workers, count, run_task, &batch);

    describe_first_faults(proof, logs);
    for (const verify_log *log = logs; log < logs + proof->workers; log++) {
        for (int i = 0; i < BSP_CHECK_COUNT; i++) {
            proof->verdict.counts[i] += log->counts[i];
            proof->verdict.total += log->counts[i];
        }
    }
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
