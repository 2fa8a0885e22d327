#include "common/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/text.h"

static void close_stream(void *stream)
{
    (void)fclose(stream); /* It was only read. */
}

static bsp_status read_stream(bsp_arena *arena, FILE *stream, const char *path, bsp_bytes *out,
                              bsp_error *err)
{
    struct stat info;
    if (fstat(fileno(stream), &info) != 0)
        return bsp_fail_errno(err, path, "read");

    /* A pipe tells no size, so the size is only a first guess. */
    bsp_buffer buffer = {0};
    for (size_t expected = (size_t)info.st_size; !feof(stream); expected = buffer.count) {
        if (expected > BSP_LARGEST_FILE)
            return bsp_fail(err, BSP_BAD_INPUT, (bsp_place){path, 0},
                            "the file is larger than the limit of %zu GiB", BSP_LARGEST_FILE >> 30);
        BSP_RESERVE(arena, buffer, expected - buffer.count + BUFSIZ);
        const size_t room = buffer.capacity - buffer.count - 1;
        buffer.count += (uint32_t)fread(buffer.items + buffer.count, 1, room, stream);
        if (ferror(stream))
            return bsp_fail_errno(err, path, "read");
    }
    BSP_PUSH(arena, buffer, 0);
    *out = (bsp_bytes){buffer.items, buffer.count - 1};
    return BSP_OK;
}

bsp_status bsp_file_read(bsp_arena *arena, const char *path, bsp_bytes *out, bsp_error *err)
{
    bsp_arena *const owner = bsp_arena_child(arena);
    FILE *const stream = fopen(path, "rb");
    bsp_status status = BSP_OK;
    if (stream) {
        bsp_arena_defer(owner, close_stream, stream);
        status = read_stream(arena, stream, path, out, err);
    } else {
        status = bsp_fail_errno(err, path, "open");
    }
    bsp_arena_free(owner);
    return status;
}

static bool write_parts(int descriptor, const bsp_bytes *parts, size_t part_count)
{
    for (size_t i = 0; i < part_count; i++) {
        for (size_t done = 0; done < parts[i].size;) {
            const ssize_t written = write(descriptor, parts[i].data + done, parts[i].size - done);
            if (written >= 0)
                done += (size_t)written;
            else if (errno != EINTR)
                return false;
        }
    }
    return true;
}

/* Closes the descriptor, keeping the errno of the first failure. */
static bool finish(int descriptor, bool succeeded)
{
    const int cause = errno;
    const bool closed = close(descriptor) == 0;
    if (!succeeded)
        errno = cause;
    return succeeded && closed;
}

/* mkstemp would ignore the umask, and the umask cannot be read safely among threads. */
static int create_beside(bsp_arena *scratch, const char *path, const char **temporary)
{
    for (unsigned attempt = 0;; attempt++) {
        const char *const name = bsp_alloc_printf(scratch, ".bsp-%ld-%u", (long)getpid(), attempt);
        *temporary = bsp_path_beside(scratch, path, name);
        const int descriptor = open(*temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

bsp_status bsp_file_replace(bsp_arena *scratch, const char *path, const bsp_bytes *parts,
                            size_t part_count, bsp_error *err)
{
    struct stat earlier;
    const bool exists = stat(path, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) {
        const int device = open(path, O_WRONLY | O_CLOEXEC);
        if (device >= 0 && finish(device, write_parts(device, parts, part_count)))
            return BSP_OK;
        return bsp_fail_errno(err, path, "write");
    }

    /* Replace what a symbolic link points to, not the link. */
    char *const resolved = realpath(path, NULL);
    bsp_arena_defer(scratch, free, resolved);
    const char *const target = resolved ? resolved : path;

    const char *temporary = NULL;
    const int descriptor = create_beside(scratch, target, &temporary);
    if (descriptor < 0)
        return bsp_fail_errno(err, path, "write");
    if (exists)
        fchmod(descriptor, earlier.st_mode & 0777); /* Some file systems have no modes to keep. */
    if (finish(descriptor, write_parts(descriptor, parts, part_count) && fsync(descriptor) == 0) &&
        rename(temporary, target) == 0)
        return BSP_OK;
    const bsp_status status = bsp_fail_errno(err, path, "write");
    unlink(temporary);
    return status;
}

const char *bsp_path_name(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *bsp_path_extension(const char *path)
{
    const char *const name = bsp_path_name(path);
    const char *const dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

bool bsp_path_has_extension(const char *path, const char *extension)
{
    return bsp_text_equal(bsp_path_extension(path), extension);
}

char *bsp_path_with_extension(bsp_arena *arena, const char *path, const char *extension)
{
    return bsp_alloc_printf(arena, "%.*s%s", (int)(bsp_path_extension(path) - path), path,
                            extension);
}

char *bsp_path_beside(bsp_arena *arena, const char *path, const char *relative)
{
    const int folder_length = relative[0] == '/' ? 0 : (int)(bsp_path_name(path) - path);
    return bsp_alloc_printf(arena, "%.*s%s", folder_length, path, relative);
}
