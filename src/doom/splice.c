#include "doom/splice.h"

#include "common/base/bytes.h"
#include "common/base/text.h"

static const bsp_lump *lump_named(const bsp_lumps *lumps, const char *name)
{
    for (uint32_t i = 0; i < lumps->count; i++)
        if (bsp_text_equal(lumps->items[i].name, name))
            return &lumps->items[i];
    return NULL;
}

/* The new lumps go just before ENDMAP. */
static void list_text_level(bsp_arena *arena, const bsp_lump *old, uint32_t count,
                            const bsp_lumps *made, bsp_lumps *list)
{
    for (uint32_t i = 1; i + 1 < count; i++)
        if (!lump_named(made, old[i].name))
            BSP_PUSH(arena, *list, old[i]);
    for (uint32_t i = 0; i < made->count; i++)
        BSP_PUSH(arena, *list, made->items[i]);
    BSP_PUSH(arena, *list, old[count - 1]);
}

static void list_binary_level(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t level,
                              const bsp_lumps *made, bsp_lumps *list)
{
    for (size_t i = 0; i < BSP_COUNT_OF(bsp_doom_level_lumps); i++) {
        const bsp_lump *lump = lump_named(made, bsp_doom_level_lumps[i]);
        lump = lump ? lump : bsp_doom_wad_lump(wad, level, bsp_doom_level_lumps[i]);
        if (lump)
            BSP_PUSH(arena, *list, *lump);
    }
}

static bsp_lumps list_lumps(bsp_arena *arena, const bsp_doom_wad *wad, const bsp_lumps *made)
{
    bsp_lumps list = {0};
    uint32_t next = 0;
    for (uint32_t i = 0; i < wad->levels.count; i++) {
        const bsp_range old = wad->levels.items[i];
        if (made[i].count == 0)
            continue;
        for (; next <= old.first; next++)
            BSP_PUSH(arena, list, wad->lumps.items[next]);
        if (bsp_doom_wad_lump(wad, i, "TEXTMAP"))
            list_text_level(arena, wad->lumps.items + old.first, old.count, &made[i], &list);
        else
            list_binary_level(arena, wad, i, &made[i], &list);
        next = bsp_range_end(old);
    }
    for (; next < wad->lumps.count; next++)
        BSP_PUSH(arena, list, wad->lumps.items[next]);
    return list;
}

typedef BSP_ARRAY(bsp_bytes) part_list;

/* Old lumps mostly follow one another in the file, and can then be written at one go. */
static void add_part(bsp_arena *arena, part_list *parts, bsp_bytes part)
{
    if (parts->count > 1 && BSP_LAST(*parts).data + BSP_LAST(*parts).size == part.data)
        BSP_LAST(*parts).size += part.size;
    else if (part.size > 0)
        BSP_PUSH(arena, *parts, part);
}

bsp_status bsp_doom_splice(bsp_arena *arena, const bsp_doom_wad *wad, const bsp_lumps *made,
                           bsp_encoded *file, bsp_error *err)
{
    const bsp_lumps lumps = list_lumps(arena, wad, made);
    part_list parts = {0};
    BSP_PUSH(arena, parts, (bsp_bytes){NULL, 0}); /* For the header. */
    bsp_buffer directory = {0};
    uint64_t position = BSP_WAD_HEADER_SIZE;
    for (const bsp_lump *lump = lumps.items; lump < lumps.items + lumps.count; lump++) {
        bsp_buffer_put32(arena, &directory, (uint32_t)position);
        bsp_buffer_put32(arena, &directory, (uint32_t)lump->contents.size);
        bsp_buffer_append(arena, &directory, lump->name, BSP_LUMP_NAME_SIZE);
        add_part(arena, &parts, lump->contents);
        position += lump->contents.size;
    }
    if (position + directory.count > INT32_MAX)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the WAD would pass the limit of 2 GiB");
    BSP_PUSH(arena, parts, bsp_buffer_bytes(&directory));

    bsp_buffer header = {0};
    bsp_buffer_append(arena, &header, wad->is_iwad ? "IWAD" : "PWAD", 4);
    bsp_buffer_put32(arena, &header, lumps.count);
    bsp_buffer_put32(arena, &header, (uint32_t)position);
    parts.items[0] = bsp_buffer_bytes(&header);
    *file = (bsp_encoded){parts.items, parts.count};
    return BSP_OK;
}
