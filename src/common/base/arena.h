/* Arenas: memory with one owner, released whole.
 *
 * Allocation never returns NULL. When memory runs out, control goes back to the nearest
 * bsp_arena_guard on the arena or one of its ancestors, which returns the failure. Nothing leaks
 * on the way as long as the arenas own everything: hand them other resources with
 * bsp_arena_defer. An arena belongs to one thread at a time. */
#ifndef BSP_BASE_ARENA_H
#define BSP_BASE_ARENA_H

#include <setjmp.h>

#include "common/base/error.h"

enum { BSP_ARENA_ALIGNMENT = 16, BSP_CACHE_LINE = 64 };

typedef struct bsp_arena_block bsp_arena_block;
typedef struct bsp_arena bsp_arena;

/* The fields are private; they show so that bsp_alloc can be inlined. */
struct bsp_arena {
    char *cursor;
    size_t room;
    bsp_arena_block *newest;
    bsp_arena_block *spare; /* A chunk kept back by the last rewind. */
    uint64_t serial;        /* Of the next block. */
    bsp_arena *parent;
    jmp_buf *guard;
};

/* Returns NULL when out of memory. */
bsp_arena *bsp_arena_new(void);

/* An arena that is freed with its parent, unless it is freed sooner. */
bsp_arena *bsp_arena_child(bsp_arena *parent);

void bsp_arena_free(bsp_arena *arena); /* Accepts NULL. */

/* Calls release(resource) when the arena is freed or rewound to before this call. */
void bsp_arena_defer(bsp_arena *arena, void (*release)(void *), void *resource);

/* Returns what work returns, or BSP_SYSTEM_FAILURE if memory ran out inside it. */
bsp_status bsp_arena_guard(bsp_arena *arena, bsp_status (*work)(void *context, bsp_error *err),
                           void *context, bsp_error *err);

/* Reports an allocation that failed elsewhere, as if it had been the arena's. */
_Noreturn void bsp_arena_exhausted(const bsp_arena *arena);

void *bsp_alloc_slowly(bsp_arena *arena, size_t size) __attribute__((returns_nonnull));

/* Uninitialised memory for count elements. */
__attribute__((returns_nonnull)) static inline void *bsp_alloc(bsp_arena *arena, size_t count,
                                                               size_t element_size)
{
    size_t size = 0;
    if (__builtin_mul_overflow(count, element_size, &size))
        bsp_arena_exhausted(arena);
    if (size >= arena->room)
        return bsp_alloc_slowly(arena, size);
    size = (size + BSP_ARENA_ALIGNMENT - 1) & ~(size_t)(BSP_ARENA_ALIGNMENT - 1);
    void *const memory = arena->cursor;
    arena->cursor += size;
    arena->room -= size;
    return memory;
}

void *bsp_alloc_zeroed(bsp_arena *arena, size_t count, size_t element_size)
    __attribute__((returns_nonnull));
void *bsp_alloc_copy(bsp_arena *arena, const void *elements, size_t count, size_t element_size)
    __attribute__((returns_nonnull));

/* Zeroed memory that starts at a cache line. */
void *bsp_alloc_lines(bsp_arena *arena, size_t count, size_t element_size)
    __attribute__((returns_nonnull));

/* Moves an allocation of this arena into a larger one, and returns that. */
void *bsp_alloc_grow(bsp_arena *arena, void *memory, size_t size, size_t new_size)
    __attribute__((returns_nonnull));

#define BSP_NEW(arena, type, count) ((type *)bsp_alloc(arena, count, sizeof(type)))
#define BSP_NEW_ZEROED(arena, type, count) ((type *)bsp_alloc_zeroed(arena, count, sizeof(type)))

/* count indices, each BSP_NONE. */
uint32_t *bsp_alloc_nones(bsp_arena *arena, size_t count) __attribute__((returns_nonnull));

char *bsp_alloc_printf(bsp_arena *arena, const char *format, ...) BSP_PRINTF(2, 3);

typedef struct bsp_arena_mark {
    char *cursor;
    size_t room;
    uint64_t serial;
} bsp_arena_mark;

static inline bsp_arena_mark bsp_arena_here(const bsp_arena *arena)
{
    return (bsp_arena_mark){arena->cursor, arena->room, arena->serial};
}

/* Frees all that was allocated since the mark, arrays that grew since then included. */
void bsp_arena_rewind(bsp_arena *arena, bsp_arena_mark mark);

#endif
