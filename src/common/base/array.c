#include "common/base/array.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

void *bsp_array_grow(bsp_arena *arena, void *items, uint32_t *capacity, size_t needed,
                     size_t item_size)
{
    if (!items && needed <= FIRST_CAPACITY) { /* Most arrays are short, and never grow again. */
        *capacity = FIRST_CAPACITY;
        return bsp_alloc(arena, FIRST_CAPACITY, item_size);
    }
    const size_t limit = BSP_NONE - 1;
    const size_t doubled = *capacity > limit / 2 ? limit : 2 * (size_t)*capacity;
    const size_t wanted = BSP_MAX(needed, (size_t)FIRST_CAPACITY);
    const size_t grown = BSP_MAX(wanted, doubled);
    size_t size = 0;
    if (needed > limit || __builtin_mul_overflow(grown, item_size, &size))
        bsp_arena_exhausted(arena);
    void *const moved = bsp_alloc_grow(arena, items, *capacity * item_size, size);
    *capacity = (uint32_t)grown;
    return moved;
}

void bsp_buffer_append(bsp_arena *arena, bsp_buffer *buffer, const void *data, size_t size)
{
    if (size)
        BSP_APPEND(arena, *buffer, data, size);
}

void bsp_buffer_printf(bsp_arena *arena, bsp_buffer *buffer, const char *format, ...)
{
    for (size_t needed = 1;;) {
        BSP_RESERVE(arena, *buffer, needed);
        const size_t room = buffer->capacity - buffer->count;
        va_list arguments;
        va_start(arguments, format);
        const int length =
            vsnprintf((char *)buffer->items + buffer->count, room, format, arguments);
        va_end(arguments);
        if (length < 0)
            bsp_arena_exhausted(arena);
        needed = (size_t)length + 1;
        if (needed <= room) {
            buffer->count += (uint32_t)length;
            return;
        }
    }
}
