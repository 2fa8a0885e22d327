/* Files and folders on Linux, macOS and the BSDs. */
#ifndef _WIN32

/* flock is not in POSIX, and a strict setting would hide it. */
#undef _XOPEN_SOURCE
#define _GNU_SOURCE      /* NOLINT: the C library chose the name. */
#define _DARWIN_C_SOURCE /* NOLINT */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/base/os.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

/* macOS refuses to read or write 2 GiB in one call. */
#define LARGEST_TRANSFER ((size_t)1 << 30)

bsp_file_stamp bsp_file_stamp_of(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return (bsp_file_stamp){.type = BSP_FILE_ABSENT};
    const bsp_file_type special = S_ISDIR(info.st_mode) ? BSP_FILE_FOLDER : BSP_FILE_DEVICE;
    return (bsp_file_stamp){S_ISREG(info.st_mode) ? BSP_FILE_REGULAR : special,
                            (uint64_t)info.st_dev, (uint64_t)info.st_ino, (uint64_t)info.st_size,
                            (double)info.st_mtim.tv_sec * 1e6 + (double)info.st_mtim.tv_nsec / 1e3};
}

int bsp_os_open(const char *path, bsp_open_mode mode)
{
    static const int flags[] = {[BSP_OPEN_READ] = O_RDONLY,
                                [BSP_OPEN_WRITE] = O_WRONLY,
                                [BSP_OPEN_CREATE] = O_WRONLY | O_CREAT | O_EXCL};
    const int descriptor = open(path, flags[mode] | O_CLOEXEC, 0666);
    if (descriptor >= 0 && mode == BSP_OPEN_CREATE)
        flock(descriptor, LOCK_EX | LOCK_NB);
    return descriptor;
}

void bsp_os_close(int descriptor)
{
    const int cause = errno;
    close(descriptor);
    errno = cause;
}

ptrdiff_t bsp_os_read(int descriptor, void *buffer, size_t size)
{
    for (;;) {
        const ssize_t count = read(descriptor, buffer, BSP_MIN(size, LARGEST_TRANSFER));
        if (count >= 0 || errno != EINTR)
            return count;
    }
}

bool bsp_os_write(int descriptor, bsp_bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t written =
            write(descriptor, bytes.data + done, BSP_MIN(bytes.size - done, LARGEST_TRANSFER));
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool bsp_os_flush(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP || errno == ENOSYS;
}

/* Only root may give a file away, and some file systems have no owners or modes to keep. */
void bsp_os_copy_attributes(const char *path, int descriptor)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return;
    const bool has_group = fchown(descriptor, info.st_uid, info.st_gid) == 0 ||
                           fchown(descriptor, (uid_t)-1, info.st_gid) == 0;
    (void)has_group;
    fchmod(descriptor, info.st_mode & 0777);
}

bool bsp_os_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool bsp_os_remove(const char *path)
{
    return unlink(path) == 0;
}

bool bsp_os_link(const char *existing, const char *new_name)
{
    return linkat(AT_FDCWD, existing, AT_FDCWD, new_name, 0) == 0;
}

bool bsp_os_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

const char *bsp_os_read_link(bsp_arena *arena, const char *path)
{
    char text[PATH_MAX];
    const ssize_t length = readlink(path, text, sizeof text);
    return length < 0 ? NULL : bsp_alloc_printf(arena, "%.*s", (int)length, text);
}

const char *bsp_os_real_path(bsp_arena *arena, const char *path)
{
    char text[PATH_MAX];
    return realpath(path, text) ? bsp_alloc_printf(arena, "%s", text) : NULL;
}

static void close_listing(void *listing)
{
    closedir(listing);
}

void bsp_os_list(bsp_arena *scratch, const char *folder, const char *prefix,
                 bsp_name_visitor *visit, void *context)
{
    bsp_arena *const owner = bsp_arena_child(scratch);
    DIR *const listing = opendir(folder);
    if (listing)
        bsp_arena_defer(owner, close_listing, listing);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0)
            visit(context, entry->d_name);
    bsp_arena_free(owner);
}

/* A process number means nothing on another machine, so the file's lock must be free too. And a
 * number may be in use again, so an old file is taken for abandoned whatever its number. */
bool bsp_os_is_abandoned(const char *path, uint32_t process)
{
    enum { LONGEST_LIFE_SECONDS = 600 };
    const int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat info;
    const bool abandoned = fstat(descriptor, &info) == 0 &&
                           ((kill((pid_t)process, 0) != 0 && errno == ESRCH) ||
                            time(NULL) - info.st_ctime > LONGEST_LIFE_SECONDS) &&
                           (flock(descriptor, LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK);
    close(descriptor);
    return abandoned;
}

intptr_t bsp_os_lock_folder(const char *folder, double seconds)
{
    const double pause = 0.001;
    const double deadline = bsp_os_clock() + seconds;
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           bsp_os_clock() < deadline)
        bsp_os_sleep(pause);
    return descriptor;
}

void bsp_os_unlock(intptr_t lock)
{
    if (lock >= 0)
        close((int)lock);
}

/* With _GNU_SOURCE, glibc's strerror_r returns the text and need not fill the buffer. */
void bsp_os_describe_error(int number, char *text, size_t size)
{
#ifdef __GLIBC__
    char buffer[128];
    snprintf(text, size, "%s", strerror_r(number, buffer, sizeof buffer));
#else
    strerror_r(number, text, size);
#endif
}

#else
typedef int bsp_os_is_not_posix; /* C allows no empty file. */
#endif
