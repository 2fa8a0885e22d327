#include "common/base/replace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A temporary file's name is this, the number of its process, a dash and a count. */
#define TEMPORARY_PREFIX ".bsp-"

/* Our runs hold a folder's lock only while they rename. A longer wait means that another program
 * holds it, such as the flock(1) that started this run. The renames then go ahead without it. */
#define LONGEST_WAIT_SECONDS 2.0

/* A file on its way into place. */
typedef struct staged_file {
    const bsp_replacement *request;
    const char *target;    /* With links followed, so that a link stays a link. */
    bool is_stream;        /* It cannot be renamed over. */
    const char *temporary; /* The new contents; NULL once they are in place. */
    const char *backup;    /* A second name for the old contents, or NULL. */
    bool existed;
    int descriptor; /* Kept open, to show that the temporary file is in use; or -1. */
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
        if (file->descriptor >= 0)
            bsp_os_close(file->descriptor);
        if (file->temporary)
            bsp_os_remove(file->temporary);
        if (file->backup)
            bsp_os_remove(file->backup);
    }
}

static bool write_parts(int descriptor, const bsp_replacement *request)
{
    for (size_t i = 0; i < request->part_count; i++)
        if (!bsp_os_write(descriptor, request->parts[i]))
            return false;
    return true;
}

static const char *next_name(staging *self, const char *target)
{
    const char *const name = bsp_alloc_printf(self->arena, TEMPORARY_PREFIX "%u-%u",
                                              bsp_os_process_id(), self->names_tried++);
    return bsp_path_beside(self->arena, target, name);
}

/* mkstemp would ignore the umask, and the umask cannot be read safely among threads. */
static bool write_temporary(staging *self, staged_file *file)
{
    /* A loop of links, for one, must not be replaced as if nothing were there. */
    if (bsp_file_stamp_of(file->target).type == BSP_FILE_ABSENT && errno != ENOENT)
        return false;
    while (file->descriptor < 0) {
        const char *const name = next_name(self, file->target);
        file->descriptor = bsp_os_open(name, BSP_OPEN_CREATE);
        if (file->descriptor >= 0)
            file->temporary = name;
        else if (errno != EEXIST)
            return false;
    }
    bsp_os_copy_attributes(file->target, file->descriptor);
    return write_parts(file->descriptor, file->request) && bsp_os_flush(file->descriptor);
}

/* Opening /dev/stdout anew would write over what ">>" meant to keep. */
static bool write_stream(staged_file *file)
{
    const int inherited = bsp_path_descriptor(file->target);
    if (inherited >= 0)
        return write_parts(inherited, file->request);
    file->descriptor = bsp_os_open(file->request->path, BSP_OPEN_WRITE);
    return file->descriptor >= 0 && write_parts(file->descriptor, file->request);
}

/* A file system without hard links gets no backup. */
static void back_up(staging *self, staged_file *file)
{
    const char *name = NULL;
    bool linked = false;
    do {
        name = next_name(self, file->target);
        linked = bsp_os_link(file->target, name);
    } while (!linked && errno == EEXIST);
    file->backup = linked ? name : NULL;
    file->existed = bsp_file_stamp_of(file->target).type != BSP_FILE_ABSENT;
}

static bool put_in_place(staged_file *file)
{
    if (!file->request->parts)
        return bsp_os_remove(file->target) || errno == ENOENT;
    bsp_os_close(file->descriptor);
    file->descriptor = -1;
    if (!bsp_os_rename(file->temporary, file->target))
        return false;
    file->temporary = NULL;
    return true;
}

/* Forgets the backup even if it cannot go back, since it is then the only copy. */
static void take_back(staged_file *file)
{
    if (file->backup)
        bsp_os_rename(file->backup, file->target);
    else if (!file->existed)
        bsp_os_remove(file->target);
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
    for (staged_file *file = self->files; file < end; file++)
        if (file->is_stream && !write_stream(file))
            return bsp_fail_errno(err, file->request->path, "write");
    if (!folder)
        return BSP_OK;

    /* The last file needs no backup, since nothing can fail after it. */
    for (staged_file *file = self->files; file < end - 1; file++)
        if (!file->is_stream)
            back_up(self, file);
    const intptr_t lock = bsp_os_lock_folder(folder, LONGEST_WAIT_SECONDS);
    const bsp_status status = put_all_in_place(self, err);
    bsp_os_unlock(lock);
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
        *file = (staged_file){.request = &files[i], .target = files[i].path, .descriptor = -1};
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

typedef struct sweep {
    bsp_arena *scratch;
    const char *neighbour; /* A path in the folder. */
} sweep;

static void remove_if_abandoned(void *context, const char *name)
{
    const sweep *const self = context;
    char *end = NULL;
    const long process = strtol(name + strlen(TEMPORARY_PREFIX), &end, 10);
    if (process <= 0 || *end != '-' || !end[1] || end[1 + strspn(end + 1, "0123456789")])
        return;
    const char *const path = bsp_path_beside(self->scratch, self->neighbour, name);
    if (bsp_os_is_abandoned(path, (uint32_t)process))
        bsp_os_remove(path);
}

void bsp_remove_abandoned_files(bsp_arena *scratch, const char *path)
{
    sweep self = {scratch, bsp_path_resolve(scratch, path)};
    bsp_os_list(scratch, bsp_path_beside(scratch, self.neighbour, "."), TEMPORARY_PREFIX,
                remove_if_abandoned, &self);
}
