/* The .bspz container: a directory of compressed chunks. It knows nothing of what they hold. */
#ifndef BSP_LEVEL_CONTAINER_H
#define BSP_LEVEL_CONTAINER_H

#include "common/base/array.h"

enum { BSP_FORMAT_VERSION = 2, BSP_MOST_CHUNKS = 1024 };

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

/* Of a file that has been opened: from 1 to BSP_FORMAT_VERSION. */
uint32_t bsp_container_version(bsp_bytes file);

/* The bytes that go before the chunks' own, which follow in order. */
bsp_bytes bsp_container_directory(bsp_arena *arena, uint32_t version, const bsp_chunk *chunks,
                                  uint32_t count);

/* How many fields of each width a record has, the widest first. Knowing this lets records be stored
 * little-endian on any machine. */
typedef struct bsp_layout {
    uint32_t fields64, fields32, fields8;
} bsp_layout;

static inline uint32_t bsp_layout_size(bsp_layout layout)
{
    return 8 * layout.fields64 + 4 * layout.fields32 + layout.fields8;
}

/* An initialiser that fails to compile unless the fields add up to the record, a type or value. */
#define BSP_LAYOUT(record, fields64, fields32, fields8)                                            \
    {                                                                                              \
        fields64, fields32,                                                                        \
            (fields8) +                                                                            \
                0 * sizeof(struct {                                                                \
                    _Static_assert(sizeof(record) == 8 * (fields64) + 4 * (fields32) + (fields8),  \
                                   "the stored layout does not match " #record);                   \
                    _Static_assert(sizeof(record) == 1 || sizeof(record) >= 4,                     \
                                   "too short for columns");                                       \
                    char unused;                                                                   \
                })                                                                                 \
    }

bsp_chunk bsp_chunk_pack(bsp_arena *arena, bsp_arena *scratch, const char tag[4], bsp_layout layout,
                         const void *records, uint32_t count);

/* Fills raw_size bytes of records. Returns false if the stream is damaged. */
bool bsp_chunk_unpack(bsp_arena *scratch, const bsp_chunk *chunk, bsp_layout layout, void *records);

#endif
