/* Everything that depends on the operating system. os/posix and os/windows each implement it.
 *
 * Paths are UTF-8. A file is open as a descriptor of the C library. A function that returns false
 * or -1 for a failure leaves the cause in errno. */
#ifndef BSP_BASE_OS_H
#define BSP_BASE_OS_H

#include "common/base/arena.h"

/* Files */

#ifdef _WIN32
#define BSP_OS_SEPARATORS "/\\:" /* The colon is a drive's. */
#else
#define BSP_OS_SEPARATORS "/"
#endif

/* As its file systems usually do. */
#if defined _WIN32 || defined __APPLE__
#define BSP_OS_IGNORES_CASE true
#else
#define BSP_OS_IGNORES_CASE false
#endif

enum { BSP_STDIN, BSP_STDOUT, BSP_STDERR };

typedef enum bsp_file_type {
    BSP_FILE_ABSENT,
    BSP_FILE_REGULAR,
    BSP_FILE_FOLDER,
    BSP_FILE_DEVICE /* Or a pipe. */
} bsp_file_type;

/* Which file a path leads to, and which version of it. */
typedef struct bsp_file_stamp {
    bsp_file_type type;
    uint64_t device, inode;
    uint64_t size;
    double modified; /* In microseconds. */
} bsp_file_stamp;

/* For an absent file, errno says why. */
bsp_file_stamp bsp_file_stamp_of(const char *path);

typedef enum bsp_open_mode {
    BSP_OPEN_READ,
    BSP_OPEN_WRITE, /* A device or a pipe. */
    BSP_OPEN_CREATE /* A file that must not exist. It counts as in use until it is closed. */
} bsp_open_mode;

int bsp_os_open(const char *path, bsp_open_mode mode);
void bsp_os_close(int descriptor); /* Keeps errno. */

/* Returns how many bytes it read, 0 at the end, or -1. */
ptrdiff_t bsp_os_read(int descriptor, void *buffer, size_t size);
bool bsp_os_write(int descriptor, bsp_bytes bytes);

/* Waits until the bytes are on the disk. A file system that has no way to is no failure. */
bool bsp_os_flush(int descriptor);

/* Gives an open file the mode, owner and group of the one at `path`, as far as is allowed. */
void bsp_os_copy_attributes(const char *path, int descriptor);

/* These two fail with EBUSY if another program keeps the file from being replaced or removed. */
bool bsp_os_rename(const char *from, const char *to);
bool bsp_os_remove(const char *path);

bool bsp_os_link(const char *existing, const char *new_name); /* A hard link. */
bool bsp_os_make_folder(const char *path);

/* What a symbolic link holds, or NULL for anything else. */
const char *bsp_os_read_link(bsp_arena *arena, const char *path);

/* The absolute path of something that exists, with no links and with slashes; or NULL. */
const char *bsp_os_real_path(bsp_arena *arena, const char *path);

typedef void bsp_name_visitor(void *context, const char *name);

/* Visits the names in a folder that start with the prefix. */
void bsp_os_list(bsp_arena *scratch, const char *folder, const char *prefix,
                 bsp_name_visitor *visit, void *context);

/* Whether the process that created a file with BSP_OPEN_CREATE has gone. */
bool bsp_os_is_abandoned(const char *path, uint32_t process);

/* Keeps our other runs from renaming in a folder, but waits for them no longer than `seconds`.
 * The result is for bsp_os_unlock, whether or not the lock was had. */
intptr_t bsp_os_lock_folder(const char *folder, double seconds);
void bsp_os_unlock(intptr_t lock);

void bsp_os_describe_error(int number, char *text, size_t size);

/* Threads and time */

enum { BSP_THREAD_STACK_SIZE = 8 << 20 }; /* As Linux gives by default. */

typedef struct bsp_thread bsp_thread;

/* Making a thread is apart from starting it, so that memory cannot run out while others run. */
bsp_thread *bsp_os_new_thread(bsp_arena *arena, void (*run)(void *context), void *context);
bool bsp_os_start_thread(bsp_thread *thread);
void bsp_os_join_thread(bsp_thread *thread);

/* Those that this process may use; at least 1. */
uint32_t bsp_os_core_count(void);

/* Seconds on a clock that only goes forward. */
double bsp_os_clock(void);
void bsp_os_sleep(double seconds);

/* The process. Only a program may call those that change it, and never the library. */

uint32_t bsp_os_process_id(void);

/* Makes the standard streams binary and the console UTF-8, and returns the arguments in UTF-8 with
 * their wildcards expanded. They last as long as the program. */
char **bsp_os_start_program(int *argc, char **argv);

bool bsp_os_is_terminal(int descriptor);

/* Calls the handler, on any thread, when the user or the system asks the program to stop. Passing a
 * limit on file size becomes a failed write, like a full disk. */
void bsp_os_catch_interrupts(void (*handler)(int interrupt));

/* Ends the program as that interrupt would have. A handler may call it. */
void bsp_os_die_of(int interrupt);

#endif
