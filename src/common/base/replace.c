#include "common/base/replace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A temporary file's name is this, the number of its process, a dash and a count. */
#define TEMPORARY_PREFIX ".bsp-"

/* A file on its way into place. */
typedef struct staged_file {
    const bsp_replacement *request;
    const char *target;    /* With links followed, so that a link stays a link. */
    bool is_stream;        /* It cannot be renamed over. */
    const char *temporary; /* The new contents; NULL once they are in place. */
    const char *backup;    /* A second name for the old contents, or NULL. */
    bool existed;
    int lock; /* Held on the temporary file, to show that its run is alive; or -1. */
} staged_file;

typedef struct staging {
    bsp_arena *arena;
    staged_file *files;
    uint32_t count;
    uint32_t names_tried;
} staging;

static void clean_up(void *context)
{
    const staging *const self = context;
    for (const staged_file *file = self->files; file < self->files + self->count; file++) {
        if (file->temporary)
            unlink(file->temporary);
        if (file->backup)
            unlink(file->backup);
        if (file->lock >= 0)
            close(file->lock);
    }
}

static bool write_parts(int descriptor, const bsp_replacement *request)
{
    for (const bsp_bytes *part = request->parts; part < request->parts + request->part_count;
         part++) {
        for (size_t done = 0; done < part->size;) {
            const ssize_t written = write(descriptor, part->data + done, part->size - done);
            if (written >= 0)
                done += (size_t)written;
            else if (errno != EINTR)
                return false;
        }
    }
    return true;
}

/* Keeps the errno of the first failure. */
static bool close_after(int descriptor, bool succeeded)
{
    const int cause = errno;
    const bool closed = close(descriptor) == 0;
    if (!succeeded)
        errno = cause;
    return succeeded && closed;
}

/* Some file systems have no way to flush, which is no fault of the file. */
static bool flush(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP || errno == ENOSYS;
}

static const char *next_name(staging *self, const char *target)
{
    const char *const name = bsp_alloc_printf(self->arena, TEMPORARY_PREFIX "%ld-%u",
                                              (long)getpid(), self->names_tried++);
    return bsp_path_beside(self->arena, target, name);
}

/* Only root may give a file away, and some file systems have no owners or modes to keep. */
static void keep_attributes(int descriptor, const struct stat *earlier)
{
    const bool owner_kept = fchown(descriptor, earlier->st_uid, earlier->st_gid) == 0;
    const bool group_kept = owner_kept || fchown(descriptor, (uid_t)-1, earlier->st_gid) == 0;
    (void)group_kept;
    fchmod(descriptor, earlier->st_mode & 0777);
}

/* mkstemp would ignore the umask, and the umask cannot be read safely among threads. */
static bool write_temporary(staging *self, staged_file *file)
{
    int descriptor = -1;
    while (descriptor < 0) {
        const char *const name = next_name(self, file->target);
        descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0)
            file->temporary = name;
        else if (errno != EEXIST)
            return false;
    }
    file->lock = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    flock(descriptor, LOCK_EX | LOCK_NB);
    struct stat earlier;
    if (stat(file->target, &earlier) == 0)
        keep_attributes(descriptor, &earlier);
    else if (errno != ENOENT)
        return close_after(descriptor, false);
    return close_after(descriptor, write_parts(descriptor, file->request) && flush(descriptor));
}

/* Opening /dev/stdout anew would write over what ">>" meant to keep. */
static bool write_stream(const staged_file *file)
{
    const int inherited = bsp_path_descriptor(file->target);
    if (inherited >= 0)
        return write_parts(inherited, file->request);
    const int device = open(file->request->path, O_WRONLY | O_CLOEXEC);
    return device >= 0 && close_after(device, write_parts(device, file->request));
}

/* Our runs hold the lock only while they rename. A longer wait means that another program holds
 * it, such as the flock(1) that started this run, and then the renames go ahead without it. */
static int lock_folder(const char *folder)
{
    enum { MOST_TRIES = 2000, PAUSE_NANOSECONDS = 1000000 };
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int i = 0; descriptor >= 0 && i < MOST_TRIES; i++) {
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        nanosleep(&(struct timespec){0, PAUSE_NANOSECONDS}, NULL);
    }
    return descriptor;
}

/* A file system without hard links gets no backup. */
static void back_up(staging *self, staged_file *file)
{
    const char *name = NULL;
    int failed = 0;
    do {
        name = next_name(self, file->target);
        failed = linkat(AT_FDCWD, file->target, AT_FDCWD, name, 0);
    } while (failed && errno == EEXIST);
    file->backup = failed ? NULL : name;
    file->existed = !failed || errno != ENOENT;
}

static bool put_in_place(staged_file *file)
{
    if (!file->request->parts)
        return unlink(file->target) == 0 || errno == ENOENT;
    if (rename(file->temporary, file->target) != 0)
        return false;
    file->temporary = NULL;
    return true;
}

/* Forgets the backup even if it cannot go back, since it is then the only copy. */
static void take_back(staged_file *file)
{
    if (file->backup)
        (void)rename(file->backup, file->target);
    else if (!file->existed)
        unlink(file->target);
    file->backup = NULL;
}

static bsp_status put_all_in_place(staging *self, bsp_error *err)
{
    for (const staged_file *file = self->files; file < self->files + self->count; file++) {
        const bsp_replacement *const request = file->request;
        if (request->expected.type != BSP_FILE_ABSENT &&
            !bsp_is_same_version(request->expected, bsp_file_stamp_of(file->target)))
            return bsp_fail(
                err, BSP_SYSTEM_FAILURE, (bsp_place){request->path, 0},
                "the file changed after it was read, so it was not replaced; run again");
    }
    for (uint32_t i = 0; i < self->count; i++) {
        staged_file *const file = &self->files[i];
        if (file->is_stream || put_in_place(file))
            continue;
        const bsp_status status =
            bsp_fail_errno(err, file->request->path, file->request->parts ? "write" : "remove");
        while (i-- > 0)
            if (!self->files[i].is_stream)
                take_back(&self->files[i]);
        return status;
    }
    return BSP_OK;
}

static bsp_status replace(staging *self, bsp_error *err)
{
    staged_file *const end = self->files + self->count;
    const char *folder = NULL;
    for (staged_file *file = self->files; file < end; file++) {
        if (file->is_stream)
            continue;
        folder = folder ? folder : bsp_path_beside(self->arena, file->target, ".");
        if (file->request->parts && !write_temporary(self, file))
            return bsp_fail_errno(err, file->request->path, "write");
    }
    for (const staged_file *file = self->files; file < end; file++)
        if (file->is_stream && !write_stream(file))
            return bsp_fail_errno(err, file->request->path, "write");
    if (!folder)
        return BSP_OK;

    /* The last file needs no backup, since nothing can fail after it. */
    for (staged_file *file = self->files; file < end - 1; file++)
        if (!file->is_stream)
            back_up(self, file);
    const int lock = lock_folder(folder);
    const bsp_status status = put_all_in_place(self, err);
    if (lock >= 0)
        close(lock);
    return status;
}

bsp_status bsp_replace_files(bsp_arena *scratch, const bsp_replacement *files, uint32_t count,
                             bsp_error *err)
{
    bsp_arena *const arena = bsp_arena_child(scratch);
    staging *const self = BSP_NEW(arena, staging, 1);
    *self = (staging){arena, BSP_NEW(arena, staged_file, count), count, 0};
    for (uint32_t i = 0; i < count; i++) {
        staged_file *const file = &self->files[i];
        *file = (staged_file){.request = &files[i], .target = files[i].path, .lock = -1};
        if (!files[i].parts)
            continue; /* It is the link that is removed, not what it leads to. */
        const bsp_file_type type = bsp_file_stamp_of(files[i].path).type;
        file->target = bsp_path_resolve(arena, files[i].path);
        file->is_stream = type == BSP_FILE_DEVICE || type == BSP_FILE_FOLDER ||
                          bsp_path_descriptor(file->target) >= 0;
    }
    bsp_arena_defer(arena, clean_up, self);
    const bsp_status status = replace(self, err);
    bsp_arena_free(arena);
    return status;
}

/* The number of the process that made a temporary file, or 0 for any other name. */
static long maker_of(const char *name)
{
    const size_t prefix = strlen(TEMPORARY_PREFIX);
    if (strncmp(name, TEMPORARY_PREFIX, prefix) != 0)
        return 0;
    char *end = NULL;
    const long process = strtol(name + prefix, &end, 10);
    return *end == '-' && end[1] && !end[1 + strspn(end + 1, "0123456789")] ? process : 0;
}

/* A process number means nothing on another machine, so the lock must be free too. And a number
 * may be in use again, so an old file is taken for abandoned whatever its number. */
static bool is_abandoned(int folder, const char *name, long process)
{
    enum { LONGEST_LIFE_SECONDS = 600 };
    const int descriptor = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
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

void bsp_remove_abandoned_files(bsp_arena *scratch, const char *path)
{
    DIR *const folder = opendir(bsp_path_beside(scratch, bsp_path_resolve(scratch, path), "."));
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const long process = maker_of(entry->d_name);
        if (process > 0 && is_abandoned(dirfd(folder), entry->d_name, process))
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
    closedir(folder);
}
