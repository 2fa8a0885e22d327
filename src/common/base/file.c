#include "common/base/file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/bytes.h"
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

bsp_file_stamp bsp_file_stamp_of(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return (bsp_file_stamp){.type = BSP_FILE_ABSENT};
    const bsp_file_type special = S_ISDIR(info.st_mode) ? BSP_FILE_FOLDER : BSP_FILE_DEVICE;
    return (bsp_file_stamp){S_ISREG(info.st_mode) ? BSP_FILE_REGULAR : special, info.st_dev,
                            info.st_ino, (uint64_t)info.st_size,
                            (double)info.st_mtim.tv_sec * 1e6 + (double)info.st_mtim.tv_nsec / 1e3};
}

bool bsp_file_holds(bsp_arena *scratch, const char *path, bsp_bytes contents)
{
    const bsp_file_stamp stamp = bsp_file_stamp_of(path);
    bsp_bytes file = {0};
    bsp_error ignored;
    return stamp.type == BSP_FILE_REGULAR && stamp.size == contents.size &&
           bsp_file_read(scratch, path, &file, &ignored) == BSP_OK &&
           bsp_bytes_equal(file, contents);
}

bsp_status bsp_make_folders(bsp_arena *scratch, const char *path, bsp_error *err)
{
    for (size_t end = 0; path[end];) {
        end += strspn(path + end, "/");
        end += strcspn(path + end, "/");
        const char *const folder = bsp_alloc_printf(scratch, "%.*s", (int)end, path);
        if (mkdir(folder, 0777) != 0 && bsp_file_stamp_of(folder).type != BSP_FILE_FOLDER)
            return bsp_fail_errno(err, folder, "make the folder");
    }
    return BSP_OK;
}

int bsp_path_descriptor(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    if (strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    for (size_t i = 0; i < BSP_COUNT_OF(folders); i++)
        if (strncmp(path, folders[i], strlen(folders[i])) == 0)
            return (int)strtol(path + strlen(folders[i]), NULL, 10);
    return -1;
}

const char *bsp_path_resolve(bsp_arena *arena, const char *path)
{
    enum { MOST_LINKS = 40 };
    char text[PATH_MAX];
    for (int i = 0; i < MOST_LINKS && bsp_path_descriptor(path) < 0; i++) {
        const ssize_t length = readlink(path, text, sizeof text - 1);
        if (length < 0)
            break;
        text[length] = '\0';
        path = bsp_path_beside(arena, path, text);
    }
    if (bsp_path_descriptor(path) >= 0 || !realpath(bsp_path_beside(arena, path, "."), text))
        return path;
    return bsp_alloc_printf(arena, "%s/%s", text, bsp_path_name(path));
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
