/* A priority queue of indices. Zeroed, it is empty. */
#ifndef BSP_BASE_HEAP_H
#define BSP_BASE_HEAP_H

#include "common/base/array.h"

typedef struct bsp_heap_entry {
    double key;
    uint32_t item;
} bsp_heap_entry;

typedef BSP_ARRAY(bsp_heap_entry) bsp_heap;

void bsp_heap_push(bsp_arena *arena, bsp_heap *heap, double key, uint32_t item);

/* Removes an item with the least key from a heap that is not empty. */
uint32_t bsp_heap_pop(bsp_heap *heap);

#endif
