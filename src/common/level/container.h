/* The .bspz container: a directory of compressed chunks. It knows nothing of what they hold. */
#ifndef BSP_LEVEL_CONTAINER_H
#define BSP_LEVEL_CONTAINER_H

#include "common/base/array.h"

enum { BSP_FORMAT_VERSION = 1, BSP_MOST_CHUNKS = 1024 };

#define BSP_LARGEST_CHUNK (UINT32_C(1) << 30) /* Once inflated. */

typedef struct bsp_chunk {
    char tag[4];       /* A reader may skip a chunk whose tag starts with a small letter. */
    uint32_t stride;   /* The size of one record. */
    uint32_t raw_size; /* A multiple of the stride. */
    bsp_bytes stored;
} bsp_chunk;

typedef BSP_ARRAY(bsp_chunk) bsp_chunks;

static inline bool bsp_chunk_is_optional(const bsp_chunk *chunk)
{
    return chunk->tag[0] >= 'a' && chunk->tag[0] <= 'z';
}

/* Checks the directory and every checksum. The chunks point into the file. */
bsp_status bsp_container_open(bsp_arena *arena, bsp_bytes file, bsp_chunks *chunks, bsp_error *err);

/* The bytes that go before the chunks' own, which follow in order. */
bsp_bytes bsp_container_directory(bsp_arena *arena, const bsp_chunk *chunks, uint32_t count);

/* A layout gives the size of each field of a record as a digit: "448" is two 32-bit numbers and a
 * double. It is what lets the bytes be stored little-endian on any machine. */
uint32_t bsp_layout_size(const char *layout);

bsp_chunk bsp_chunk_pack(bsp_arena *arena, bsp_arena *scratch, const char tag[4],
                         const char *layout, const void *records, uint32_t count);

/* Fills raw_size bytes of records. Returns false if the stream is damaged. */
bool bsp_chunk_unpack(bsp_arena *scratch, const bsp_chunk *chunk, const char *layout,
                      void *records);

#endif
