/* Levels for the tests of the public library. All is closed and removed with the arena. */
#ifndef BSP_TESTS_UNIT_COMPILED_H
#define BSP_TESTS_UNIT_COMPILED_H

#include <stdlib.h>
#include <unistd.h>

#include "include/bspz.h"
#include "tests/unit/unit.h"

static inline void close_level(void *level)
{
    bspz_close(level);
}

static inline void remove_file(void *path)
{
    unlink(path);
}

static inline const char *temporary_file(bsp_arena *arena)
{
    const char *const folder = getenv("TMPDIR");
    char *const path = bsp_alloc_printf(arena, "%s/bspz-XXXXXX", folder ? folder : "/tmp");
    assert_int_equal(close(mkstemp(path)), 0);
    bsp_arena_defer(arena, remove_file, path);
    return path;
}

static inline const char *test_file(bsp_arena *arena, const char *name)
{
    return bsp_alloc_printf(arena, "%s/testdata/%s", getenv("SOURCE_DIR"), name);
}

/* The path of a .bspz, compiled from a file of testdata. */
static inline const char *compiled_file(bsp_arena *arena, const char *name, uint32_t flags)
{
    const char *const path = temporary_file(arena);
    assert_int_equal(bspz_compile(test_file(arena, name), path, flags, NULL), BSPZ_OK);
    return path;
}

static inline bspz_level *open_level(bsp_arena *arena, const char *path)
{
    bspz_level *level = NULL;
    assert_int_equal(bspz_open(path, &level, NULL), BSPZ_OK);
    bsp_arena_defer(arena, close_level, level);
    return level;
}

static inline bspz_level *compiled(bsp_arena *arena, const char *name, uint32_t flags)
{
    return open_level(arena, compiled_file(arena, name, flags));
}

#endif
