/* Small definitions that every module uses. */
#ifndef BSP_BASE_BASICS_H
#define BSP_BASE_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BSP_NONE UINT32_MAX /* The index of nothing. */

#define BSP_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define BSP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BSP_MAX(a, b) ((a) > (b) ? (a) : (b))
#define BSP_COMPARE(a, b) (((a) > (b)) - ((a) < (b))) /* -1, 0 or 1 */

#define BSP_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Borrowed bytes. */
typedef struct bsp_bytes {
    const uint8_t *data;
    size_t size;
} bsp_bytes;

/* Consecutive elements of some array. */
typedef struct bsp_range {
    uint32_t first;
    uint32_t count;
} bsp_range;

static inline uint32_t bsp_range_end(bsp_range range)
{
    return range.first + range.count;
}

/* The index that follows i in a ring of count, and the one that precedes it. */
static inline uint32_t bsp_ring_next(uint32_t i, uint32_t count)
{
    return (i + 1) * (i + 1 != count);
}

static inline uint32_t bsp_ring_previous(uint32_t i, uint32_t count)
{
    return (i == 0 ? count : i) - 1;
}

#endif
