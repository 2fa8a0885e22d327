#include "tree/piece.h"

enum { BATCH_SIZE = 256 };

typedef struct batch_work {
    BSP_ARRAY(bsp_pieces) batches;
    bsp_piece_mapper *map;
    const void *context;
} batch_work;

static void map_batch(void *context, uint32_t index, const bsp_worker *worker)
{
    const batch_work *const self = context;
    const bsp_arena_mark empty = bsp_arena_here(worker->scratch);
    bsp_pieces batch = self->batches.items[index];
    bsp_pieces out = {0};
    for (bsp_piece *piece; (piece = bsp_pieces_take(&batch));) {
        if (batch.first) {
            __builtin_prefetch(batch.first->next);
            bsp_polygon_prefetch(batch.first->polygon);
        }
        self->map(self->context, piece, worker, &out);
        bsp_arena_rewind(worker->scratch, empty);
    }
    self->batches.items[index] = out;
}

bsp_pieces bsp_pieces_map(const bsp_job *job, bsp_arena *arena, bsp_pieces pieces,
                          bsp_piece_mapper *map, const void *context)
{
    batch_work self = {.map = map, .context = context};
    if (job->workers == 1) { /* Walking the list to divide it would only cost cache misses. */
        BSP_PUSH(arena, self.batches, pieces);
        pieces = (bsp_pieces){0};
    }
    while (pieces.first) {
        bsp_pieces batch = {0};
        for (int i = 0; i < BATCH_SIZE && pieces.first; i++)
            bsp_pieces_add(&batch, bsp_pieces_take(&pieces));
        BSP_PUSH(arena, self.batches, batch);
    }
    bsp_parallel_for(arena, job->workers, self.batches.count, map_batch, &self);
    for (uint32_t i = 0; i < self.batches.count; i++)
        bsp_pieces_join(&pieces, self.batches.items[i]);
    return pieces;
}

uint32_t bsp_pieces_count(bsp_pieces pieces, unsigned roles)
{
    uint32_t count = 0;
    for (const bsp_piece *piece = pieces.first; piece; piece = piece->next)
        count += (piece->roles & roles) != 0;
    return count;
}
