/* bspz_compile: a source file to a .bspz. */
#include "pipeline/compile.h"
#include "api/handle.h"
#include "pipeline/transaction.h"

typedef struct compilation {
    const char *input, *output;
    uint32_t flags;
    bsp_arena *arena;
} compilation;

static bsp_status compile(void *context, bsp_error *err)
{
    const compilation *const self = context;
    if (!self->input || !self->output ||
        self->flags > (BSPZ_SECTOR_TREE | BSPZ_ALLOW_LEAK | BSPZ_VIS | BSPZ_FORCE))
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "a path is NULL or a flag is unknown");
    bsp_compile_options options = bsp_compile_defaults();
    options.build.tree = self->flags & BSPZ_SECTOR_TREE ? BSP_TREE_SECTOR : BSP_TREE_SOLID;
    options.build.allow_leak = self->flags & BSPZ_ALLOW_LEAK;
    options.pvs.wanted = self->flags & BSPZ_VIS;

    const bsp_output output = {self->output, BSP_FILE_BSPZ, BSP_OUTPUT_NAMED};
    bsp_transaction transaction = {.arena = self->arena, .force = self->flags & BSPZ_FORCE};
    bsp_level level;
    bsp_source source;
    bsp_transaction_reads(&transaction, self->input);
    bsp_status status = bsp_transaction_check(&transaction, &output, err);
    if (status == BSP_OK)
        status = bsp_compile(self->arena, self->input, &options, &level, &source, err);
    if (status != BSP_OK)
        return status;
    bsp_transaction_reads_source(&transaction, &source);
    status = bsp_transaction_add_level(&transaction, &output, &level, 0, err);
    return status == BSP_OK ? bsp_transaction_commit(&transaction, err) : status;
}

bspz_status bspz_compile(const char *input, const char *output, uint32_t flags, bspz_error *error)
{
    compilation self = {input, output, flags, bsp_arena_new()};
    const bspz_status status = bsp_api_run(self.arena, compile, &self, input, error);
    bsp_arena_free(self.arena);
    return status;
}
