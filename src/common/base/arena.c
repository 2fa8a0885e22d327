#include "common/base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Small allocations are cut from chunks; one of CHUNK_SIZE or more is a block to itself. Under
 * AddressSanitizer that goes for all of them, so that each has its own red zones. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CHUNK_SIZE 0
#endif
#endif
#if !defined(CHUNK_SIZE) && defined(__SANITIZE_ADDRESS__)
#define CHUNK_SIZE 0
#endif
#ifndef CHUNK_SIZE
#define CHUNK_SIZE 32768
#endif

static const size_t chunk_size = CHUNK_SIZE;

struct bsp_arena_block {
    bsp_arena_block *older;
    bsp_arena_block *newer;
    uint64_t serial;
    void (*release)(void *);
    void *resource;
    bool is_chunk;
    alignas(BSP_ARENA_ALIGNMENT) char data[];
};

static bsp_arena_block *block_of(void *data)
{
    return (void *)((char *)data - offsetof(bsp_arena_block, data));
}

static bsp_arena_block *resize_block(bsp_arena_block *block, size_t size)
{
    return size < SIZE_MAX / 2 ? realloc(block, sizeof *block + size) : NULL;
}

static bsp_arena_block *link_block(bsp_arena *arena, bsp_arena_block *block)
{
    if (!block)
        bsp_arena_exhausted(arena);
    *block = (bsp_arena_block){.older = arena->newest, .serial = arena->serial++};
    if (arena->newest)
        arena->newest->newer = block;
    arena->newest = block;
    return block;
}

static void drop_block(bsp_arena *arena, bsp_arena_block *block)
{
    if (block->older)
        block->older->newer = block->newer;
    if (block == arena->newest)
        arena->newest = block->older;
    else
        block->newer->older = block->older;

    if (block->release)
        block->release(block->resource);
    if (block->is_chunk && !arena->spare)
        arena->spare = block;
    else
        free(block);
}

void bsp_arena_rewind(bsp_arena *arena, bsp_arena_mark mark)
{
    while (arena->newest && arena->newest->serial >= mark.serial)
        drop_block(arena, arena->newest);
    arena->cursor = mark.cursor;
    arena->room = mark.room;
}

static void empty_arena(void *resource)
{
    bsp_arena *const arena = resource;
    bsp_arena_rewind(arena, (bsp_arena_mark){0});
    free(arena->spare);
}

bsp_arena *bsp_arena_new(void)
{
    return calloc(1, sizeof(bsp_arena));
}

bsp_arena *bsp_arena_child(bsp_arena *parent)
{
    /* Padded, so that the cursors of two threads never share a cache line. */
    bsp_arena_block *const block = link_block(parent, resize_block(NULL, 2 * sizeof(bsp_arena)));
    bsp_arena *const child = (void *)block->data;
    *child = (bsp_arena){.parent = parent};
    block->release = empty_arena;
    block->resource = child;
    return child;
}

void bsp_arena_free(bsp_arena *arena)
{
    if (arena && arena->parent) {
        drop_block(arena->parent, block_of(arena));
    } else if (arena) {
        empty_arena(arena);
        free(arena);
    }
}

void bsp_arena_defer(bsp_arena *arena, void (*release)(void *), void *resource)
{
    bsp_arena_block *const block = resize_block(NULL, 0);
    if (!block)
        release(resource);
    link_block(arena, block);
    block->release = release;
    block->resource = resource;
}

/* Kept apart from the setjmp, beside which gcc -O0 takes the place for a clobbered variable. */
static bsp_status out_of_memory(bsp_error *err)
{
    return bsp_fail(err, BSP_SYSTEM_FAILURE, BSP_NOWHERE, "out of memory");
}

bsp_status bsp_arena_guard(bsp_arena *arena, bsp_status (*work)(void *context, bsp_error *err),
                           void *context, bsp_error *err)
{
    jmp_buf guard;
    jmp_buf *const outer = arena->guard;
    if (setjmp(guard) != 0) {
        arena->guard = outer;
        return out_of_memory(err);
    }
    arena->guard = &guard;
    const bsp_status status = work(context, err);
    arena->guard = outer;
    return status;
}

void bsp_arena_exhausted(const bsp_arena *arena)
{
    while (arena && !arena->guard)
        arena = arena->parent;
    if (!arena)
        abort(); /* The programmer forgot the guard. */
    longjmp(*arena->guard, 1);
}

void *bsp_alloc_slowly(bsp_arena *arena, size_t size)
{
    if (size >= chunk_size)
        return link_block(arena, resize_block(NULL, size))->data;

    bsp_arena_block *const chunk =
        link_block(arena, arena->spare ? arena->spare : resize_block(NULL, chunk_size));
    chunk->is_chunk = true;
    arena->spare = NULL;
    size = (size + BSP_ARENA_ALIGNMENT - 1) & ~(size_t)(BSP_ARENA_ALIGNMENT - 1);
    arena->cursor = chunk->data + size;
    arena->room = chunk_size - size;
    return chunk->data;
}

void *bsp_alloc_grow(bsp_arena *arena, void *memory, size_t size, size_t new_size)
{
    if (!memory)
        return bsp_alloc(arena, new_size, 1);
    if (size < chunk_size)
        return memcpy(bsp_alloc(arena, new_size, 1), memory, size);

    bsp_arena_block *const block = resize_block(block_of(memory), new_size);
    if (!block)
        bsp_arena_exhausted(arena);
    if (block->older)
        block->older->newer = block;
    *(block->newer ? &block->newer->older : &arena->newest) = block;
    return block->data;
}

void *bsp_alloc_zeroed(bsp_arena *arena, size_t count, size_t element_size)
{
    return memset(bsp_alloc(arena, count, element_size), 0, count * element_size);
}

void *bsp_alloc_lines(bsp_arena *arena, size_t count, size_t element_size)
{
    const size_t spare = (BSP_CACHE_LINE + element_size - 1) / element_size;
    char *const memory = bsp_alloc_zeroed(arena, count + spare, element_size);
    return memory + -(uintptr_t)memory % BSP_CACHE_LINE;
}

void *bsp_alloc_copy(bsp_arena *arena, const void *elements, size_t count, size_t element_size)
{
    void *const copy = bsp_alloc(arena, count, element_size);
    return count ? memcpy(copy, elements, count * element_size) : copy;
}

uint32_t *bsp_alloc_nones(bsp_arena *arena, size_t count)
{
    return memset(BSP_NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

char *bsp_alloc_printf(bsp_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0)
        bsp_arena_exhausted(arena);

    char *const text = BSP_NEW(arena, char, (size_t)length + 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}
