/* Starting a thread that gets to work at once. */
#ifndef BSP_BASE_THREAD_H
#define BSP_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* Returns false if the system has no thread to give. */
bool bsp_thread_start(pthread_t *thread, void *(*run)(void *context), void *context);

#endif
