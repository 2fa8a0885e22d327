/* bspz_compile: a source file to a .bspz. */
#include "pipeline/compile.h"
#include "api/handle.h"
#include "common/base/file.h"
#include "common/level/storage.h"
#include "vis/level.h"

typedef struct compilation {
    const char *input, *output;
    uint32_t flags;
    bsp_arena *arena;
} compilation;

static bsp_status add_pvs(bsp_arena *arena, bsp_level *level, bsp_error *err)
{
    bsp_portal_graph graph;
    const bsp_status status = bsp_vis_graph_of(arena, level, false, &graph, err);
    if (status != BSP_OK)
        return status;
    level->pvs = bsp_vis_solve(arena, &graph, &(bsp_vis_options){0});
    bsp_vis_note(arena, level, false, false);
    return BSP_OK;
}

static bsp_status compile(void *context, bsp_error *err)
{
    const compilation *const self = context;
    if (!self->input || !self->output ||
        self->flags > (BSPZ_SECTOR_TREE | BSPZ_ALLOW_LEAK | BSPZ_VIS))
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "a path is NULL or a flag is unknown");
    bsp_compile_options options = bsp_compile_defaults();
    options.build.tree = self->flags & BSPZ_SECTOR_TREE ? BSP_TREE_SECTOR : BSP_TREE_SOLID;
    options.build.allow_leak = self->flags & BSPZ_ALLOW_LEAK;

    bsp_level level;
    bsp_source source;
    bsp_encoded file;
    bsp_status status = bsp_compile(self->arena, self->input, &options, &level, &source, err);
    if (status == BSP_OK && (self->flags & BSPZ_VIS))
        status = add_pvs(self->arena, &level, err);
    if (status == BSP_OK)
        status = bsp_level_encode(self->arena, &level, 0, &file, err);
    return status == BSP_OK
               ? bsp_file_replace(self->arena, self->output, file.parts, file.count, err)
               : status;
}

bspz_status bspz_compile(const char *input, const char *output, uint32_t flags, bspz_error *error)
{
    compilation self = {input, output, flags, bsp_arena_new()};
    const bspz_status status = bsp_api_run(self.arena, compile, &self, input, error);
    bsp_arena_free(self.arena);
    return status;
}
