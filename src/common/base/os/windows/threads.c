/* Threads and time on Windows. */
#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

#include "common/base/os.h"

struct bsp_thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
};

static unsigned __stdcall run_thread(void *thread)
{
    const bsp_thread *const self = thread;
    self->run(self->context);
    return 0;
}

bsp_thread *bsp_os_new_thread(bsp_arena *arena, void (*run)(void *context), void *context)
{
    bsp_thread *const self = BSP_NEW(arena, bsp_thread, 1);
    *self = (bsp_thread){.run = run, .context = context};
    return self;
}

bool bsp_os_start_thread(bsp_thread *thread)
{
    const uintptr_t handle = _beginthreadex(NULL, BSP_THREAD_STACK_SIZE, run_thread, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    thread->handle = (HANDLE)handle; /* NOLINT(performance-no-int-to-ptr) */
    return handle != 0;
}

void bsp_os_join_thread(bsp_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

uint32_t bsp_os_core_count(void)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    return allowed ? (uint32_t)__builtin_popcountll(allowed) : 1;
}

double bsp_os_clock(void)
{
    LARGE_INTEGER now;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

void bsp_os_sleep(double seconds)
{
    Sleep((DWORD)(seconds * 1000));
}

#else
typedef int bsp_os_is_not_windows; /* C allows no empty file. */
#endif
