/* Any bytes as a portal file. Small graphs that are read go on to the solver, on both its paths. */
#include <stdlib.h>
#include <string.h>

#include "formats/prt.h"
#include "vis/vis.h"

enum { MOST_SOLVED = 64 }; /* Clusters, and portals. */

typedef struct trial {
    bsp_arena *arena;
    bsp_bytes input;
} trial;

static bsp_buffer solve(bsp_arena *arena, const bsp_portal_graph *graph, bool portable)
{
    bsp_vis *const vis =
        bsp_vis_start(arena, graph, &(bsp_vis_options){.portable = portable, .workers = 1});
    while (bsp_vis_step(vis))
        continue;
    return bsp_vis_rows(arena, vis);
}

static bsp_status read_and_solve(void *context, bsp_error *err)
{
    const trial *const self = context;
    uint8_t *const text = bsp_alloc_zeroed(self->arena, self->input.size + 1, 1);
    memcpy(text, self->input.data, self->input.size);
    bsp_prt prt;
    const bsp_status status =
        bsp_prt_read(self->arena, (bsp_bytes){text, self->input.size}, &prt, err);
    if (status != BSP_OK || BSP_MAX(prt.graph.cluster_count, prt.graph.portals.count) > MOST_SOLVED)
        return status;
    const bsp_buffer rows = solve(self->arena, &prt.graph, false);
    if (memcmp(rows.items, solve(self->arena, &prt.graph, true).items, rows.count) != 0)
        abort();
    return BSP_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    trial self = {bsp_arena_new(), {data, size}};
    bsp_error err;
    if (self.arena)
        bsp_arena_guard(self.arena, read_and_solve, &self, &err);
    bsp_arena_free(self.arena);
    return 0;
}
