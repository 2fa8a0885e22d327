#include "common/base/heap.h"

void bsp_heap_push(bsp_arena *arena, bsp_heap *heap, double key, uint32_t item)
{
    BSP_RESERVE(arena, *heap, 1);
    size_t at = heap->count++;
    for (; at > 0 && heap->items[(at - 1) / 2].key > key; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = (bsp_heap_entry){key, item};
}

uint32_t bsp_heap_pop(bsp_heap *heap)
{
    bsp_heap_entry *const entries = heap->items;
    const uint32_t least = entries[0].item;
    const bsp_heap_entry moved = BSP_POP(*heap);
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && entries[child + 1].key < entries[child].key;
        if (entries[child].key >= moved.key)
            break;
        entries[at] = entries[child];
    }
    entries[at] = moved;
    return least;
}
