#include "formats/linked_file.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/os.h"

/* An absolute path, one with a scheme or a drive, or one whose ".." leads above the folder. */
static bool leaves_folder(const char *name)
{
    if (*name == '/' || name[strcspn(name, ":/")] == ':')
        return true;
    for (int depth = 0; *name; name += *name == '/') {
        const size_t length = strcspn(name, "/");
        const bool only_dots = length <= 2 && strspn(name, ".") == length;
        depth += only_dots ? -(length == 2) : 1;
        if (depth < 0)
            return true;
        name += length;
    }
    return false;
}

static bool links_out_of_folder(bsp_arena *arena, const char *input, const char *path)
{
    const char *const folder = bsp_os_real_path(arena, bsp_path_beside(arena, input, "."));
    const char *const file = bsp_os_real_path(arena, path);
    if (!folder || !file || !*bsp_path_name(folder))
        return false;
    return strncmp(file, folder, strlen(folder)) != 0 || file[strlen(folder)] != '/';
}

static void record_dependency(const bsp_reading *reading, const char *path)
{
    for (uint32_t i = 0; i < reading->source->paths.count; i++)
        if (strcmp(reading->source->paths.items[i], path) == 0)
            return;
    bsp_arena *const arena = reading->scene->arena;
    BSP_PUSH(arena, reading->source->paths, bsp_alloc_printf(arena, "%s", path));
}

bsp_status bsp_load_linked_file(const bsp_reading *reading, const char *name, bsp_bytes *bytes,
                                bsp_error *err)
{
    const bsp_loader *const loader = &reading->options->loader;
    const char *const input = reading->source->paths.items[0];
    const char *const path = bsp_path_beside(reading->scratch, input, name);
    if (leaves_folder(name) || links_out_of_folder(reading->scratch, input, path))
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "'%s' is outside the folder of this file",
                        name);
    bsp_error cause;
    const bsp_status status = loader->load(loader->context, reading->scratch, path, bytes, &cause);
    if (status != BSP_OK)
        return bsp_fail(err, status, BSP_NOWHERE, "'%s': %s", name, cause.message);
    record_dependency(reading, path);
    return BSP_OK;
}
