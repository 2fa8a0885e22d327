/* The start of a program, and its signals, on Linux, macOS and the BSDs. */
#ifndef _WIN32

/* madvise is not in POSIX, and a strict setting would hide it. */
#undef _XOPEN_SOURCE
#define _GNU_SOURCE      /* NOLINT: the C library chose the name. */
#define _DARWIN_C_SOURCE /* NOLINT */

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

#include "common/base/os.h"

uint32_t bsp_os_process_id(void)
{
    return (uint32_t)getpid();
}

/* Page faults took a seventh of a build. So the heap keeps what one stage frees for the next to
 * use, and its start is made of large pages. */
static void tune_heap(void)
{
#if defined __GLIBC__ && defined MADV_HUGEPAGE
    enum { KEPT_BYTES = 32 << 20, START_BYTES = KEPT_BYTES - (1 << 20) };
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    char *const start = malloc(START_BYTES);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    if (start)
        madvise(start + -(uintptr_t)start % page, START_BYTES - page, MADV_HUGEPAGE);
    free(start);
#endif
}

/* NOLINTNEXTLINE(readability-non-const-parameter): on Windows it sets the count. */
char **bsp_os_start_program(int *argc, char **argv)
{
    tune_heap();
    (void)argc;
    return argv;
}

bool bsp_os_is_terminal(int descriptor)
{
    return isatty(descriptor);
}

void bsp_os_catch_interrupts(void (*handler)(int interrupt))
{
    static const int interrupts[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < BSP_COUNT_OF(interrupts); i++) {
        struct sigaction action;
        /* One that is ignored, as under nohup, stays so. */
        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = handler;
            action.sa_flags = SA_RESTART;
            sigaction(interrupts[i], &action, NULL);
        }
    }
    signal(SIGXFSZ, SIG_IGN);
}

void bsp_os_die_of(int interrupt)
{
    signal(interrupt, SIG_DFL);
    kill(getpid(), interrupt);
}

#else
typedef int bsp_os_is_not_posix; /* C allows no empty file. */
#endif
