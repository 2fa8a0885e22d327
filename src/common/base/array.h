/* Growable arrays in an arena. A zeroed array is empty. An array stays with one arena, and
 * growing it moves its items. The macros evaluate `array` more than once. */
#ifndef BSP_BASE_ARRAY_H
#define BSP_BASE_ARRAY_H

#include <string.h>

#include "common/base/arena.h"

#define BSP_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

typedef BSP_ARRAY(uint32_t) bsp_indices;
typedef BSP_ARRAY(uint8_t) bsp_buffer;

void *bsp_array_grow(bsp_arena *arena, void *items, uint32_t *capacity, size_t needed,
                     size_t item_size) __attribute__((returns_nonnull));

static inline void *bsp_array_reserve(bsp_arena *arena, void *items, uint32_t *capacity,
                                      size_t needed, size_t item_size)
{
    return items && needed <= *capacity ? items
                                        : bsp_array_grow(arena, items, capacity, needed, item_size);
}

/* Makes room for `extra` more items. */
#define BSP_RESERVE(arena, array, extra)                                                           \
    ((array).items = bsp_array_reserve(arena, (array).items, &(array).capacity,                    \
                                       (size_t)(array).count + (extra), sizeof *(array).items))

/* Appends one value, which may be a compound literal. */
#define BSP_PUSH(arena, array, ...)                                                                \
    (BSP_RESERVE(arena, array, 1), (array).items[(array).count] = (__VA_ARGS__),                   \
     (void)(array).count++)

/* Appends `extra` uninitialised items and yields the first. */
#define BSP_EXTEND(arena, array, extra)                                                            \
    (BSP_RESERVE(arena, array, extra), (array).count += (uint32_t)(extra),                         \
     (array).items + (array).count - (extra))

/* Appends copies of `extra` items, which are not the array's own. */
#define BSP_APPEND(arena, array, first, extra)                                                     \
    ((void)memcpy(BSP_EXTEND(arena, array, extra), first, (extra) * sizeof *(array).items))

/* These two are for the copy of a struct, whose array would otherwise share the original's items.
 * The first gives it items of its own, and the second leaves it empty. */
#define BSP_DETACH(arena, array)                                                                   \
    ((array).items = bsp_alloc_copy(arena, (array).items, (array).count, sizeof *(array).items),   \
     (void)((array).capacity = (array).count))
#define BSP_FORGET(array) ((array).items = NULL, (void)((array).count = (array).capacity = 0))

#define BSP_POP(array) ((array).items[--(array).count])
#define BSP_LAST(array) ((array).items[(array).count - 1])

void bsp_buffer_append(bsp_arena *arena, bsp_buffer *buffer, const void *data, size_t size);
void bsp_buffer_printf(bsp_arena *arena, bsp_buffer *buffer, const char *format, ...)
    BSP_PRINTF(3, 4);

static inline bsp_bytes bsp_buffer_bytes(const bsp_buffer *buffer)
{
    return (bsp_bytes){buffer->items, buffer->count};
}

#endif
