#include "common/level/container.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "common/base/bytes.h"
#include "common/level/run_deflate.h"

/* As in PNG, the odd bytes show up a transfer that changed line ends or dropped the high bit. */
static const uint8_t magic[8] = {0x89, 'B', 'S', 'P', 'Z', '\r', '\n', 0x1a};

enum {
    VERSION_AT = sizeof magic,
    COUNT_AT = VERSION_AT + 4,
    HEADER_SIZE = COUNT_AT + 4,
    ENTRY_SIZE = 20,
    CHECKSUM_SIZE = 4,
    DEFLATE_BEST_RATIO = 1032
};

static uint32_t checksum(const uint8_t *data, size_t size)
{
    return (uint32_t)crc32_z(0, data, size);
}

static bsp_status damaged(bsp_error *err, const char *how)
{
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the file is damaged: %s", how);
}

static bsp_status read_entry(const uint8_t *entry, bsp_bytes rest, bsp_chunk *chunk, bsp_error *err)
{
    *chunk = (bsp_chunk){.stride = bsp_load32(entry + 4),
                         .raw_size = bsp_load32(entry + 8),
                         .stored = {rest.data, bsp_load32(entry + 12)}};
    memcpy(chunk->tag, entry, sizeof chunk->tag);

    const char *fault = NULL;
    if (chunk->stored.size > rest.size)
        fault = "is cut short";
    else if (chunk->raw_size > BSP_LARGEST_CHUNK)
        fault = "claims to inflate past the limit of 1 GiB";
    else if (chunk->raw_size / DEFLATE_BEST_RATIO > chunk->stored.size)
        fault = "claims to inflate further than zlib can";
    else if (chunk->stride == 0 || chunk->raw_size % chunk->stride != 0)
        fault = "is not made of whole records";
    else if (checksum(chunk->stored.data, chunk->stored.size) != bsp_load32(entry + 16))
        fault = "fails its checksum";
    else
        return BSP_OK;
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the file is damaged: chunk %.4s %s",
                    chunk->tag, fault);
}

uint32_t bsp_container_version(bsp_bytes file)
{
    return bsp_load32(file.data + VERSION_AT);
}

bsp_status bsp_container_open(bsp_arena *arena, bsp_bytes file, bsp_chunks *chunks, bsp_error *err)
{
    if (file.size < sizeof magic || memcmp(file.data, magic, sizeof magic) != 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "not a .bspz file");
    if (file.size < HEADER_SIZE)
        return damaged(err, "its header is cut short");
    const uint32_t count = bsp_load32(file.data + COUNT_AT);
    if (count > BSP_MOST_CHUNKS)
        return damaged(err, "it claims more chunks than the limit of 1024");
    const size_t directory_size = HEADER_SIZE + (size_t)count * ENTRY_SIZE;
    if (file.size < directory_size + CHECKSUM_SIZE)
        return damaged(err, "its directory is cut short");
    if (checksum(file.data, directory_size) != bsp_load32(file.data + directory_size))
        return damaged(err, "its directory fails its checksum");
    const uint32_t version = bsp_container_version(file);
    if (version < 1 || version > BSP_FORMAT_VERSION)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the file has format version %u, and this release reads versions 1 to %d",
                        version, BSP_FORMAT_VERSION);

    *chunks = (bsp_chunks){0};
    size_t position = directory_size + CHECKSUM_SIZE;
    for (size_t i = 0; i < count; i++) {
        bsp_chunk *const chunk = BSP_EXTEND(arena, *chunks, 1);
        const bsp_bytes rest = {file.data + position, file.size - position};
        const bsp_status status =
            read_entry(file.data + HEADER_SIZE + i * ENTRY_SIZE, rest, chunk, err);
        if (status != BSP_OK)
            return status;
        position += chunk->stored.size;
    }
    return position == file.size ? BSP_OK : damaged(err, "bytes follow its last chunk");
}

bsp_bytes bsp_container_directory(bsp_arena *arena, uint32_t version, const bsp_chunk *chunks,
                                  uint32_t count)
{
    bsp_buffer out = {0};
    bsp_buffer_append(arena, &out, magic, sizeof magic);
    bsp_buffer_put32(arena, &out, version);
    bsp_buffer_put32(arena, &out, count);
    for (const bsp_chunk *chunk = chunks; chunk < chunks + count; chunk++) {
        bsp_buffer_append(arena, &out, chunk->tag, sizeof chunk->tag);
        bsp_buffer_put32(arena, &out, chunk->stride);
        bsp_buffer_put32(arena, &out, chunk->raw_size);
        bsp_buffer_put32(arena, &out, (uint32_t)chunk->stored.size);
        bsp_buffer_put32(arena, &out, checksum(chunk->stored.data, chunk->stored.size));
    }
    bsp_buffer_put32(arena, &out, checksum(out.items, out.count));
    return bsp_buffer_bytes(&out);
}

/* Records are stored by column: the first byte of each, then the second byte of each, and so on.
 * Most columns are then long runs, which compress quickly and well. This gives the
 * byte of a record in memory that a column holds. */
static size_t byte_of_column(bsp_layout layout, size_t column)
{
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        return column;
    const size_t end_of_64 = 8 * (size_t)layout.fields64;
    if (column < end_of_64)
        return column ^ 7;
    return column < end_of_64 + 4 * (size_t)layout.fields32 ? column ^ 3 : column;
}

static void *allocate_for_zlib(void *arena, uInt count, uInt size)
{
    return bsp_alloc(arena, count, size);
}

static void leave_to_arena(void *arena, void *memory)
{
    (void)arena;
    (void)memory;
}

static z_stream stream_in(bsp_arena *scratch)
{
    return (z_stream){.zalloc = allocate_for_zlib, .zfree = leave_to_arena, .opaque = scratch};
}

/* Text and bit rows repeat themselves from afar, so they need zlib's search for matches. */
static bsp_bytes deflate_bytes(bsp_arena *scratch, const void *bytes, uint32_t count)
{
    z_stream stream = stream_in(scratch);
    if (deflateInit(&stream, Z_BEST_SPEED) != Z_OK)
        bsp_arena_exhausted(scratch);
    stream.avail_out = (uInt)deflateBound(&stream, count);
    uint8_t *const stored = stream.next_out = BSP_NEW(scratch, uint8_t, stream.avail_out);
    stream.next_in = bytes;
    stream.avail_in = count;
    deflate(&stream, Z_FINISH);
    return (bsp_bytes){stored, stream.total_out};
}

/* Copies a word from each record, and returns the bits in which they differ. */
static uint32_t gather_words(const uint8_t *first, size_t stride, uint32_t count,
                             uint32_t *restrict words)
{
    uint32_t varying = 0;
#pragma GCC unroll 4
    for (size_t record = 0; record < count; record++)
        words[record] = bsp_load32(first + record * stride);
    for (size_t record = 0; record < count; record++)
        varying |= words[record] ^ words[0];
    return varying;
}

/* Fetching four columns at once, and parting them afterwards, is several times as fast. */
static bsp_bytes deflate_columns(bsp_arena *scratch, bsp_layout layout, const uint8_t *records,
                                 uint32_t count)
{
    const uint32_t stride = bsp_layout_size(layout);
    uint32_t *restrict const words = BSP_NEW(scratch, uint32_t, count);
    uint8_t *restrict const column = BSP_NEW(scratch, uint8_t, count);
    bsp_run_deflater deflater;
    bsp_run_deflater_start(&deflater, scratch);
    uint32_t varying = 0;
    for (size_t i = 0; count > 0 && i < stride; i++) {
        const size_t byte = byte_of_column(layout, i);
        const size_t word = BSP_MIN(byte / 4 * 4, stride - 4);
        const size_t shift = 8 * (byte - word);
        if (i % 4 == 0)
            varying = gather_words(records + word, stride, count, words);
        if ((uint8_t)(varying >> shift) == 0) {
            bsp_run_deflater_repeat(&deflater, (uint8_t)(words[0] >> shift), count);
            continue;
        }
        for (size_t record = 0; record < count; record++)
            column[record] = (uint8_t)(words[record] >> shift);
        bsp_run_deflater_add(&deflater, column, count);
    }
    return bsp_run_deflater_finish(&deflater);
}

bsp_chunk bsp_chunk_pack(bsp_arena *arena, bsp_arena *scratch, const char tag[4], bsp_layout layout,
                         const void *records, uint32_t count)
{
    const uint32_t stride = bsp_layout_size(layout);
    const bsp_bytes stored = stride > 1 ? deflate_columns(scratch, layout, records, count)
                                        : deflate_bytes(scratch, records, count);
    bsp_chunk chunk = {.stride = stride,
                       .raw_size = count * stride,
                       .stored = {bsp_alloc_copy(arena, stored.data, stored.size, 1), stored.size}};
    memcpy(chunk.tag, tag, sizeof chunk.tag);
    return chunk;
}

bool bsp_chunk_unpack(bsp_arena *scratch, const bsp_chunk *chunk, bsp_layout layout, void *records)
{
    z_stream stream = stream_in(scratch);
    if (inflateInit(&stream) != Z_OK)
        bsp_arena_exhausted(scratch);
    stream.next_in = chunk->stored.data;
    stream.avail_in = (uInt)chunk->stored.size;

    const size_t stride = chunk->stride;
    const uint32_t count = chunk->raw_size / chunk->stride;
    uint8_t *const column = BSP_NEW(scratch, uint8_t, count);
    for (size_t i = 0; count > 0 && i < stride; i++) {
        stream.next_out = column;
        stream.avail_out = count;
        if (inflate(&stream, Z_NO_FLUSH) < 0 || stream.avail_out != 0)
            return false;
        uint8_t *const bytes = (uint8_t *)records + byte_of_column(layout, i);
        for (size_t record = 0; record < count; record++)
            bytes[record * stride] = column[record];
    }
    stream.next_out = column;
    return inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_in == 0;
}
