#include "tools/cli/save.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "common/base/file.h"

/* A signal may arrive on any thread while others save. Each side announces itself and then looks
 * for the other, so either the handler sees a save and leaves the dying to it, or the save sees
 * the signal and never starts. */
static atomic_int saves_in_progress;
static atomic_int fatal_signal;

static void die_if_due(void)
{
    const int number = atomic_load(&fatal_signal);
    if (number != 0 && atomic_load(&saves_in_progress) == 0) {
        signal(number, SIG_DFL);
        kill(getpid(), number);
    }
}

static void on_signal(int number)
{
    atomic_store(&fatal_signal, number);
    die_if_due();
}

void tool_catch_signals(void)
{
    static const int interrupts[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < BSP_COUNT_OF(interrupts); i++) {
        struct sigaction action;
        /* One that is ignored, as under nohup, stays so. */
        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = on_signal;
            action.sa_flags = SA_RESTART;
            sigaction(interrupts[i], &action, NULL);
        }
    }
    signal(SIGXFSZ, SIG_IGN); /* Passing a size limit is then a failed write, like a full disk. */
}

typedef struct save {
    bsp_arena *scratch;
    const char *path;
    bsp_encoded file;
} save;

static bsp_status replace_file(void *context, bsp_error *err)
{
    const save *const self = context;
    if (atomic_load(&fatal_signal) != 0)
        return bsp_fail(err, BSP_SYSTEM_FAILURE, (bsp_place){self->path, 0}, "interrupted");
    return bsp_file_replace(self->scratch, self->path, self->file.parts, self->file.count, err);
}

bsp_status tool_save_parts(bsp_arena *scratch, const char *path, bsp_encoded file, bsp_error *err)
{
    atomic_fetch_add(&saves_in_progress, 1);
    const bsp_status status =
        bsp_arena_guard(scratch, replace_file, &(save){scratch, path, file}, err);
    atomic_fetch_sub(&saves_in_progress, 1);
    die_if_due();
    return status;
}

bsp_status tool_save(bsp_arena *scratch, const char *path, bsp_bytes contents, bsp_error *err)
{
    return tool_save_parts(scratch, path, (bsp_encoded){&contents, 1}, err);
}

bsp_status tool_save_level(bsp_arena *scratch, const char *path, const bsp_level *level,
                           uint32_t workers, bsp_error *err)
{
    bsp_encoded file;
    const bsp_status status = bsp_level_encode(scratch, level, workers, &file, err);
    return status == BSP_OK ? tool_save_parts(scratch, path, file, err) : status;
}
