/* Little-endian numbers in byte strings, at any alignment. */
#ifndef BSP_BASE_BYTES_H
#define BSP_BASE_BYTES_H

#include <string.h>

#include "common/base/array.h"

static inline bool bsp_bytes_equal(bsp_bytes a, bsp_bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline uint16_t bsp_load16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline uint32_t bsp_load32(const uint8_t *bytes)
{
    return bsp_load16(bytes) | (uint32_t)bsp_load16(bytes + 2) << 16;
}

static inline void bsp_store16(uint8_t *bytes, uint16_t value)
{
    bytes[0] = (uint8_t)value;
    bytes[1] = (uint8_t)(value >> 8);
}

static inline void bsp_store32(uint8_t *bytes, uint32_t value)
{
    bsp_store16(bytes, (uint16_t)value);
    bsp_store16(bytes + 2, (uint16_t)(value >> 16));
}

static inline void bsp_buffer_put16(bsp_arena *arena, bsp_buffer *buffer, uint16_t value)
{
    bsp_store16(BSP_EXTEND(arena, *buffer, sizeof value), value);
}

static inline void bsp_buffer_put32(bsp_arena *arena, bsp_buffer *buffer, uint32_t value)
{
    bsp_store32(BSP_EXTEND(arena, *buffer, sizeof value), value);
}

static inline void bsp_buffer_put_float(bsp_arena *arena, bsp_buffer *buffer, float value)
{
    const union {
        float value;
        uint32_t bits;
    } both = {value};
    bsp_buffer_put32(arena, buffer, both.bits);
}

#endif
