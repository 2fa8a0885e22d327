/* A fast zlib encoder that uses only run lengths and prefix codes.
 *
 * zlib's own encoder took a sixth of a whole build. This one finds runs eight bytes at a time, and
 * makes its prefix codes without building a tree. */
#ifndef BSP_LEVEL_RUN_DEFLATE_H
#define BSP_LEVEL_RUN_DEFLATE_H

#include "common/base/array.h"

typedef struct bsp_run_deflater {
    bsp_arena *arena;
    bsp_buffer out;
    uint64_t bits; /* Not yet in `out`, the earliest lowest. */
    uint32_t bit_count;
    uint32_t checksum;
    uint16_t *tokens; /* Of the block to come. */
    uint32_t token_count;
} bsp_run_deflater;

void bsp_run_deflater_start(bsp_run_deflater *self, bsp_arena *arena);

/* Both take a column that is not empty. The second is for one that is all one byte. */
void bsp_run_deflater_add(bsp_run_deflater *self, const uint8_t *column, uint32_t count);
void bsp_run_deflater_repeat(bsp_run_deflater *self, uint8_t byte, uint32_t count);

/* The stream, in the arena. */
bsp_bytes bsp_run_deflater_finish(bsp_run_deflater *self);

#endif
