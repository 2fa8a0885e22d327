/* Opening and closing a level, and the guard that turns failures into a bspz_error. */
#include <stdio.h>

#include "api/handle.h"
#include "common/level/storage.h"

bspz_status bsp_api_run(bsp_arena *arena, bsp_status (*work)(void *context, bsp_error *err),
                        void *context, const char *file, bspz_error *error)
{
    bsp_error err = {.line = 0};
    const bsp_status status =
        arena ? bsp_arena_guard(arena, work, context, &err)
              : bsp_fail(&err, BSP_SYSTEM_FAILURE, BSP_NOWHERE, "out of memory");
    if (error && status != BSP_OK) {
        snprintf(error->file, sizeof error->file, "%s", err.file[0] || !file ? err.file : file);
        error->line = err.line;
        snprintf(error->message, sizeof error->message, "%s", err.message);
    }
    return (bspz_status)status;
}

typedef struct opening {
    const char *path; /* NULL to use the bytes. */
    bsp_bytes bytes;
    bspz_level **result;
    bsp_arena *arena;
} opening;

static bsp_status load(void *context, bsp_error *err)
{
    const opening *const self = context;
    if (!self->result || (!self->path && !self->bytes.data))
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "an argument is NULL");
    bsp_arena *const arena = self->arena;
    bspz_level *const level = BSP_NEW_ZEROED(arena, bspz_level, 1);
    bsp_level *const stored = &level->stored;
    level->origin = BSP_NEW_ZEROED(arena, bsp_level_origin, 1);
    if (self->path) {
        level->origin->path = bsp_path_resolve(arena, self->path);
        level->origin->stamp = bsp_file_stamp_of(self->path);
    }
    const bsp_status status = self->path ? bsp_level_load(arena, self->path, 1, stored, err)
                                         : bsp_level_decode(arena, self->bytes, 1, stored, err);
    if (status != BSP_OK)
        return status;
    level->arena = arena;
    level->index = bsp_index_of(arena, stored);
    level->sectors = bsp_sector_lists_of(arena, &level->index);
    level->metadata = bsp_alloc_printf(arena, "%.*s", (int)stored->meta.count, stored->meta.items);
    level->clips[0] = bsp_clip_brushes_of(arena, &stored->scene, true);
    level->models = bsp_summarize_models(arena, &stored->scene, &level->clips[0]);
    *self->result = level;
    return BSP_OK;
}

static bspz_status open_level(opening self, bspz_error *error)
{
    if (self.result)
        *self.result = NULL;
    self.arena = bsp_arena_new();
    const bspz_status status = bsp_api_run(self.arena, load, &self, self.path, error);
    if (status != BSPZ_OK)
        bsp_arena_free(self.arena);
    return status;
}

bspz_status bspz_open(const char *path, bspz_level **level, bspz_error *error)
{
    return open_level((opening){.path = path, .result = level}, error);
}

bspz_status bspz_open_memory(const void *data, size_t size, bspz_level **level, bspz_error *error)
{
    return open_level((opening){.bytes = {data, size}, .result = level}, error);
}

void bspz_close(bspz_level *level)
{
    if (level)
        bsp_arena_free(level->arena);
}
