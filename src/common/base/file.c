#include "common/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/array.h"
#include "common/base/bytes.h"
#include "common/base/text.h"

static void close_descriptor(void *descriptor)
{
    bsp_os_close(*(const int *)descriptor);
}

static bsp_status read_all(bsp_arena *arena, int descriptor, const char *path, bsp_bytes *out,
                           bsp_error *err)
{
    /* A pipe tells no size, so the size is only a first guess. */
    bsp_buffer buffer = {0};
    for (uint64_t expected = bsp_file_stamp_of(path).size;;) {
        expected = BSP_MAX(expected, buffer.count);
        if (expected > BSP_LARGEST_FILE)
            return bsp_fail(err, BSP_BAD_INPUT, (bsp_place){path, 0},
                            "the file is larger than the limit of %zu GiB", BSP_LARGEST_FILE >> 30);
        BSP_RESERVE(arena, buffer, expected - buffer.count + BUFSIZ);
        const ptrdiff_t count =
            bsp_os_read(descriptor, buffer.items + buffer.count, buffer.capacity - buffer.count);
        if (count < 0)
            return bsp_fail_errno(err, path, "read");
        if (count == 0)
            break;
        buffer.count += (uint32_t)count;
    }
    BSP_PUSH(arena, buffer, 0);
    *out = (bsp_bytes){buffer.items, buffer.count - 1};
    return BSP_OK;
}

bsp_status bsp_file_read(bsp_arena *arena, const char *path, bsp_bytes *out, bsp_error *err)
{
    bsp_arena *const owner = bsp_arena_child(arena);
    int *const descriptor = BSP_NEW(owner, int, 1);
    *descriptor = bsp_os_open(path, BSP_OPEN_READ);
    bsp_status status = BSP_OK;
    if (*descriptor >= 0) {
        bsp_arena_defer(owner, close_descriptor, descriptor);
        status = read_all(arena, *descriptor, path, out, err);
    } else {
        status = bsp_fail_errno(err, path, "open");
    }
    bsp_arena_free(owner);
    return status;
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
        end += strcspn(path + end, BSP_OS_SEPARATORS);
        end += strspn(path + end, BSP_OS_SEPARATORS);
        const char *const folder = bsp_alloc_printf(scratch, "%.*s", (int)end, path);
        /* Only the last has to succeed: a network share cannot be made, and need not be. */
        if (bsp_file_stamp_of(folder).type != BSP_FILE_FOLDER && !bsp_os_make_folder(folder) &&
            errno != EEXIST && !path[end])
            return bsp_fail_errno(err, path, "make the folder");
    }
    return BSP_OK;
}

int bsp_path_descriptor(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    if (strcmp(path, "/dev/stdout") == 0)
        return BSP_STDOUT;
    if (strcmp(path, "/dev/stderr") == 0)
        return BSP_STDERR;
    for (size_t i = 0; i < BSP_COUNT_OF(folders); i++)
        if (strncmp(path, folders[i], strlen(folders[i])) == 0)
            return (int)strtol(path + strlen(folders[i]), NULL, 10);
    return -1;
}

const char *bsp_path_resolve(bsp_arena *arena, const char *path)
{
    enum { MOST_LINKS = 40 };
    for (int i = 0; i < MOST_LINKS && bsp_path_descriptor(path) < 0; i++) {
        const char *const target = bsp_os_read_link(arena, path);
        if (!target)
            break;
        path = bsp_path_beside(arena, path, target);
    }
    const char *const folder = bsp_path_descriptor(path) < 0
                                   ? bsp_os_real_path(arena, bsp_path_beside(arena, path, "."))
                                   : NULL;
    return folder ? bsp_alloc_printf(arena, "%s%s%s", folder, *bsp_path_name(folder) ? "/" : "",
                                     bsp_path_name(path))
                  : path;
}

const char *bsp_path_key(bsp_arena *arena, const char *path)
{
    char *const key = bsp_alloc_printf(arena, "%s", bsp_path_resolve(arena, path));
    for (char *at = key; *at; at++)
        if (BSP_OS_IGNORES_CASE && *at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    return key;
}

const char *bsp_path_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, BSP_OS_SEPARATORS));)
        path = separator + 1;
    return path;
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
    /* Where a colon is a separator, it ends the letter of a drive. */
    const size_t first = strcspn(relative, BSP_OS_SEPARATORS);
    const bool is_absolute = relative[first] == ':' || (first == 0 && relative[0]);
    const int folder_length = is_absolute ? 0 : (int)(bsp_path_name(path) - path);
    return bsp_alloc_printf(arena, "%.*s%s", folder_length, path, relative);
}

bool bsp_is_stream(bsp_arena *scratch, const char *path)
{
    return bsp_file_stamp_of(path).type == BSP_FILE_DEVICE ||
           bsp_path_descriptor(bsp_path_resolve(scratch, path)) >= 0;
}
