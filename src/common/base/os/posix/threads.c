/* Threads and time on Linux, macOS and the BSDs. */
#ifndef _WIN32

/* The count of cores is not in POSIX, and a strict setting would hide it. */
#undef _XOPEN_SOURCE
#define _GNU_SOURCE      /* NOLINT: the C library chose the name. */
#define _DARWIN_C_SOURCE /* NOLINT */

#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

#include "common/base/os.h"

struct bsp_thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
};

static void *run_thread(void *thread)
{
    const bsp_thread *const self = thread;
    self->run(self->context);
    return NULL;
}

/* Linux often queues a new thread behind its creator, for longer than most of our loops last. So
 * it starts on any other core. Returns false if it is to start as usual. */
#ifdef __GLIBC__
static bool start_elsewhere(bsp_thread *self, pthread_attr_t *attributes)
{
    const int here = sched_getcpu();
    cpu_set_t allowed;
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2)
        return false;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)here, &others);
    if (pthread_attr_setaffinity_np(attributes, sizeof others, &others) != 0 ||
        pthread_create(&self->handle, attributes, run_thread, self) != 0)
        return false;
    pthread_setaffinity_np(self->handle, sizeof allowed, &allowed); /* It is now free to move. */
    return true;
}
#endif

bsp_thread *bsp_os_new_thread(bsp_arena *arena, void (*run)(void *context), void *context)
{
    bsp_thread *const self = BSP_NEW(arena, bsp_thread, 1);
    *self = (bsp_thread){.run = run, .context = context};
    return self;
}

bool bsp_os_start_thread(bsp_thread *thread)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
#ifdef __GLIBC__
    const bool started = start_elsewhere(thread, &attributes) ||
                         pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
#else
    /* musl and macOS give a thread far less stack than a program. */
    pthread_attr_setstacksize(&attributes, BSP_THREAD_STACK_SIZE);
    const bool started = pthread_create(&thread->handle, &attributes, run_thread, thread) == 0;
#endif
    pthread_attr_destroy(&attributes);
    return started;
}

void bsp_os_join_thread(bsp_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

uint32_t bsp_os_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? (uint32_t)cores : 1;
}

double bsp_os_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void bsp_os_sleep(double seconds)
{
    const time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

#else
typedef int bsp_os_is_not_posix; /* C allows no empty file. */
#endif
