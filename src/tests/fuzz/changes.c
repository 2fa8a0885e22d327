/* Applies lines of changes to a small scene, which must then verify. */
#include <stdlib.h>
#include <string.h>

#include "common/level/validate.h"
#include "dynamic/build.h"
#include "pipeline/edit/editor.h"
#include "tools/edit/commands.h"
#include "verify/verify.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MOST_LINES = 8 };

#define TETRAHEDRON "f -4 -2 -3\nf -4 -3 -1\nf -3 -2 -1\nf -2 -4 -1\n"

static const char source[] = "o floor\nv -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n"
                             "o table\nv 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\n" TETRAHEDRON
                             "o apple\nv 1 1 1\nv 3 1 1\nv 1 3 1\nv 1 1 3\n" TETRAHEDRON;

static bsp_editor *open_scene(bsp_arena *arena, bsp_tree_kind tree)
{
    static const bsp_named_mobility mobilities[] = {{"table", 5, 1}, {"apple", 5, 1}};
    bsp_import_options import = bsp_import_defaults();
    import.overrides = (bsp_overrides){.mobilities = mobilities, .mobility_count = 2};
    bsp_build_options build = bsp_build_defaults();
    build.tree = tree;
    build.workers = import.finish.workers = 1;

    bsp_scene scene;
    bsp_level level;
    bsp_editor *editor = NULL;
    bsp_error err;
    if (bsp_import_bytes(arena, "scene.obj",
                         (bsp_bytes){(const uint8_t *)source, sizeof source - 1}, &import, &scene,
                         &(bsp_source){0}, &err) != BSP_OK ||
        bsp_build(&scene, &build, &level, &err) != BSP_OK ||
        bsp_editor_open(arena, &level, &(bsp_editor_options){.indexed = true, .workers = 1},
                        &editor, &err) != BSP_OK)
        abort();
    return editor;
}

/* A line that adds is passed over, so that no file is opened. */
static void follow_line(bsp_arena *arena, bsp_editor *editor, const char *line, size_t length)
{
    bsp_changes changes;
    bsp_error err;
    if (bsp_read_changes(arena, line, length, &changes, &err) != BSP_OK)
        return;
    for (uint32_t i = 0; i < changes.count; i++)
        if (changes.items[i].kind == BSP_CHANGE_ADD)
            return;
    bsp_edit(editor, changes.items, changes.count, &(bsp_edit_report){0}, &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bsp_arena *const arena = bsp_arena_new();
    bsp_editor *const editor = open_scene(arena, size % 2 ? BSP_TREE_SECTOR : BSP_TREE_SOLID);
    char *line = BSP_NEW_ZEROED(arena, char, size + 1);
    const char *const end = (const char *)memcpy(line, data, size) + size;
    for (int i = 0; i < MOST_LINES && line < end; i++) {
        const char *const newline = memchr(line, '\n', (size_t)(end - line));
        const size_t length = (size_t)((newline ? newline : end) - line);
        line[length] = '\0';
        follow_line(arena, editor, line, length);
        line += length + 1;
    }

    bsp_level level;
    bsp_error err;
    if (bsp_editor_level(editor, arena, &level, &err) != BSP_OK ||
        bsp_level_validate(&level, &err) != BSP_OK || bsp_verify(arena, &level, 1).total > 0)
        abort();
    bsp_arena_free(arena);
    return 0;
}
