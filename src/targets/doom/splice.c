#include "targets/doom/splice.h"

#include "common/base/text.h"

static uint32_t index_of(const bsp_lumps *lumps, const char *name)
{
    for (uint32_t i = 0; i < lumps->count; i++)
        if (bsp_text_equal(lumps->items[i].name, name))
            return i;
    return BSP_NONE;
}

/* What a node builder computes from a level's lines, and so is wrong once they have changed. */
static bool is_computed(const char *name)
{
    static const char *const names[] = {"ZNODES", "SEGS",     "SSECTORS",
                                        "NODES",  "BLOCKMAP", "REJECT"};
    for (size_t i = 0; i < BSP_COUNT_OF(names); i++)
        if (bsp_text_equal(name, names[i]))
            return true;
    return bsp_text_starts_with(name, "GL_");
}

/* The new lumps go just before ENDMAP. */
static void list_text_level(bsp_arena *arena, const bsp_lump *old, uint32_t count,
                            const bsp_lumps *made, bsp_lumps *list)
{
    for (uint32_t i = 1; i + 1 < count; i++)
        if (!is_computed(old[i].name))
            BSP_PUSH(arena, *list, old[i]);
    for (uint32_t i = 0; i < made->count; i++)
        BSP_PUSH(arena, *list, made->items[i]);
    BSP_PUSH(arena, *list, old[count - 1]);
}

static void list_binary_level(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t level,
                              const bsp_lumps *made, bsp_lumps *list)
{
    for (size_t i = 0; i < BSP_COUNT_OF(bsp_doom_level_lumps); i++) {
        const char *const name = bsp_doom_level_lumps[i];
        const uint32_t index = index_of(made, name);
        const bsp_lump *const lump =
            index != BSP_NONE ? &made->items[index] : bsp_doom_wad_lump(wad, level, name);
        if (lump)
            BSP_PUSH(arena, *list, *lump);
    }
    for (uint32_t i = 0; i < made->count; i++)
        if (bsp_text_starts_with(made->items[i].name, "GL_"))
            BSP_PUSH(arena, *list, made->items[i]);
}

/* Leaves out the GL lumps of levels that were rebuilt. */
static void copy_lumps(bsp_arena *arena, const bsp_doom_wad *wad, const bsp_lumps *made,
                       uint32_t first, uint32_t end, bsp_lumps *list)
{
    for (uint32_t i = first; i < end; i++)
        if (wad->gl_owners[i] == BSP_NONE || made[wad->gl_owners[i]].count == 0)
            BSP_PUSH(arena, *list, wad->lumps.items[i]);
}

static bsp_lumps list_lumps(bsp_arena *arena, const bsp_doom_wad *wad, const bsp_lumps *made)
{
    bsp_lumps list = {0};
    uint32_t next = 0;
    for (uint32_t i = 0; i < wad->levels.count; i++) {
        const bsp_range old = wad->levels.items[i];
        if (made[i].count == 0)
            continue;
        copy_lumps(arena, wad, made, next, old.first + 1, &list);
        if (bsp_doom_wad_lump(wad, i, "TEXTMAP"))
            list_text_level(arena, wad->lumps.items + old.first, old.count, &made[i], &list);
        else
            list_binary_level(arena, wad, i, &made[i], &list);
        next = bsp_range_end(old);
    }
    copy_lumps(arena, wad, made, next, wad->lumps.count, &list);
    return list;
}

bsp_status bsp_doom_splice(bsp_arena *arena, const bsp_doom_wad *wad, const bsp_lumps *made,
                           bsp_encoded *file, bsp_error *err)
{
    const bsp_lumps lumps = list_lumps(arena, wad, made);
    return bsp_doom_wad_write(arena, wad->is_iwad, lumps.items, lumps.count, file, err);
}
