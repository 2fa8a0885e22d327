#include "common/base/parallel.h"

#include <stdatomic.h>

#include "common/base/os.h"

/* Workers claim iterations in batches: enough of them to even out the load, and no more. */
enum { BATCHES_PER_WORKER = 128 };

typedef struct loop {
    bsp_task *task;
    void *context;
    uint32_t count;
    uint32_t batch;
    atomic_uint_fast64_t next;
    atomic_bool out_of_memory;
} loop;

typedef struct runner {
    loop *loop;
    bsp_worker worker;
    bsp_arena_mark unused;
    bsp_thread *thread;
} runner;

uint32_t bsp_worker_count(uint32_t workers)
{
    if (workers == 0)
        workers = bsp_os_core_count();
    return BSP_MIN(workers, (uint32_t)BSP_MOST_WORKERS);
}

static bsp_status run_batches(void *context, bsp_error *err)
{
    (void)err;
    const runner *const self = context;
    loop *const work = self->loop;
    const bsp_arena_mark empty = bsp_arena_here(self->worker.scratch);
    while (!atomic_load(&work->out_of_memory)) {
        const uint64_t first = atomic_fetch_add(&work->next, work->batch);
        if (first >= work->count)
            break;
        const uint64_t end = BSP_MIN(first + work->batch, work->count);
        for (uint32_t index = (uint32_t)first; index < end; index++) {
            work->task(work->context, index, &self->worker);
            bsp_arena_rewind(self->worker.scratch, empty);
        }
    }
    return BSP_OK;
}

static void run_guarded(void *context)
{
    runner *const self = context;
    bsp_error err;
    if (bsp_arena_guard(self->worker.keep, run_batches, self, &err) != BSP_OK)
        atomic_store(&self->loop->out_of_memory, true);
}

void bsp_parallel_for(bsp_arena *arena, uint32_t workers, uint32_t count, bsp_task *task,
                      void *context)
{
    if (count == 0)
        return;
    workers = bsp_worker_count(workers);
    workers = BSP_MIN(workers, count);
    loop work = {task, context, count, 1 + count / (workers * BATCHES_PER_WORKER), 0, false};

    bsp_arena *const temporary = bsp_arena_child(arena);
    runner *const runners = BSP_NEW(temporary, runner, workers);
    for (uint32_t i = 0; i < workers; i++) {
        bsp_arena *const keep = bsp_arena_child(arena);
        runners[i] = (runner){.loop = &work, .worker = {i, keep, bsp_arena_child(keep)}};
        runners[i].thread = bsp_os_new_thread(temporary, run_guarded, &runners[i]);
        runners[i].unused = bsp_arena_here(keep);
    }

    /* A thread that cannot start is no failure: the others take its share. */
    uint32_t started = 1;
    while (started < workers && bsp_os_start_thread(runners[started].thread))
        started++;
    run_guarded(&runners[0]);
    for (uint32_t i = 1; i < started; i++)
        bsp_os_join_thread(runners[i].thread);

    for (uint32_t i = 0; i < workers; i++) {
        const bsp_worker *const worker = &runners[i].worker;
        const bool kept_some = bsp_arena_here(worker->keep).serial != runners[i].unused.serial;
        bsp_arena_free(kept_some ? worker->scratch : worker->keep);
    }
    bsp_arena_free(temporary);
    if (atomic_load(&work.out_of_memory))
        bsp_arena_exhausted(arena);
}
