#define _GNU_SOURCE /* NOLINT: the C library chose the name. */
#include "common/base/thread.h"

#include <sched.h>

#ifdef __GLIBC__
/* Linux often queues a new thread behind its creator, for longer than most of our loops last. So
 * it starts on any other core, and is then free to move. */
static bool start_elsewhere(pthread_t *thread, void *(*run)(void *context), void *context)
{
    const int here = sched_getcpu();
    cpu_set_t allowed;
    pthread_attr_t attributes;
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        CPU_COUNT(&allowed) < 2 || pthread_attr_init(&attributes) != 0)
        return false;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)here, &others);
    const bool started = pthread_attr_setaffinity_np(&attributes, sizeof others, &others) == 0 &&
                         pthread_create(thread, &attributes, run, context) == 0;
    pthread_attr_destroy(&attributes);
    if (started)
        pthread_setaffinity_np(*thread, sizeof allowed, &allowed);
    return started;
}
#endif

bool bsp_thread_start(pthread_t *thread, void *(*run)(void *context), void *context)
{
#ifdef __GLIBC__
    if (start_elsewhere(thread, run, context))
        return true;
#endif
    return pthread_create(thread, NULL, run, context) == 0;
}
