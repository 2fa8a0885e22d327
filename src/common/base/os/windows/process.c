/* The start of a program, its console and its interrupts, on Windows. */
#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include "common/base/os.h"
#include "common/base/os/windows/unicode.h"

uint32_t bsp_os_process_id(void)
{
    return GetCurrentProcessId();
}

/* The C library's own parser of the command line, which no public header declares. */
typedef struct startup_info {
    int new_mode;
} startup_info;
/* NOLINTNEXTLINE: the C library chose the name. */
int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***environment, int expand,
                   startup_info *info);

static UINT console_code_page; /* As it was before the program started. */

static void restore_console(void)
{
    (void)fflush(stdout);
    SetConsoleOutputCP(console_code_page);
}

static void *allocate_or_exit(size_t size)
{
    void *const memory = calloc(1, size);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(BSP_SYSTEM_FAILURE);
    }
    return memory;
}

char **bsp_os_start_program(int *argc, char **argv)
{
    for (int descriptor = BSP_STDIN; descriptor <= BSP_STDERR; descriptor++)
        if (!bsp_os_is_terminal(descriptor))
            _setmode(descriptor, _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    if (console_code_page != 0 && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);

    wchar_t **wide = NULL;
    wchar_t **environment = NULL;
    if (__wgetmainargs(argc, &wide, &environment, TRUE, &(startup_info){0}) != 0)
        return argv;
    char **const arguments = allocate_or_exit(((size_t)*argc + 1) * sizeof *arguments);
    for (int i = 0; i < *argc; i++)
        arguments[i] = bsp_narrow_into(allocate_or_exit(bsp_narrow_size(wide[i])), wide[i]);
    return arguments;
}

/* _isatty would also say yes of NUL. */
bool bsp_os_is_terminal(int descriptor)
{
    HANDLE handle = (HANDLE)_get_osfhandle(descriptor); /* NOLINT(performance-no-int-to-ptr) */
    DWORD mode = 0;
    return GetConsoleMode(handle, &mode);
}

static void (*interrupt_handler)(int interrupt); /* Windows passes no context to its handlers. */

/* When the console is closed, the program ends as soon as this returns. So it waits for the
 * handler's work to be ended from another thread. */
static BOOL WINAPI on_console_event(DWORD event)
{
    interrupt_handler((int)event + 1);
    Sleep(INFINITE);
    return TRUE;
}

void bsp_os_catch_interrupts(void (*handler)(int interrupt))
{
    interrupt_handler = handler;
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

/* ExitProcess would stop the other threads wherever they are, and then run the libraries' clean-up,
 * which may wait for a lock that one of them held. */
void bsp_os_die_of(int interrupt)
{
    (void)interrupt;
    if (console_code_page != 0)
        SetConsoleOutputCP(console_code_page);
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

#else
typedef int bsp_os_is_not_windows; /* C allows no empty file. */
#endif
