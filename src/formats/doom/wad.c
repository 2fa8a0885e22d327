#include "formats/doom/wad.h"

#include <string.h>

#include "common/base/bytes.h"
#include "common/base/hash.h"
#include "common/base/text.h"

const char *const bsp_doom_level_lumps[12] = {"THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES",
                                              "SEGS",   "SSECTORS", "NODES",    "SECTORS",
                                              "REJECT", "BLOCKMAP", "BEHAVIOR", "SCRIPTS"};

static bsp_status read_directory(bsp_arena *arena, bsp_bytes file, bsp_doom_wad *wad,
                                 bsp_error *err)
{
    const uint32_t count = bsp_load32(file.data + 4);
    const uint32_t start = bsp_load32(file.data + 8);
    if (start > file.size || count > (file.size - start) / BSP_WAD_ENTRY_SIZE)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the WAD is cut short: its directory lies past the end");
    for (size_t i = 0; i < count; i++) {
        const uint8_t *const entry = file.data + start + i * BSP_WAD_ENTRY_SIZE;
        const uint32_t size = bsp_load32(entry + 4);
        const uint32_t position = size ? bsp_load32(entry) : 0;
        bsp_lump lump = {"", {NULL, size}};
        memcpy(lump.name, entry + 8, BSP_LUMP_NAME_SIZE);
        if (position > file.size || size > file.size - position)
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "the WAD is damaged: lump %zu (%s) lies past the end", i, lump.name);
        lump.contents.data = file.data + position;
        BSP_PUSH(arena, wad->lumps, lump);
    }
    return BSP_OK;
}

static bool is_named(const bsp_doom_wad *wad, uint32_t lump, const char *name)
{
    return lump < wad->lumps.count && bsp_text_equal(wad->lumps.items[lump].name, name);
}

static bool belongs_to_binary_level(const bsp_doom_wad *wad, uint32_t lump)
{
    for (size_t i = 0; i < BSP_COUNT_OF(bsp_doom_level_lumps); i++)
        if (is_named(wad, lump, bsp_doom_level_lumps[i]))
            return true;
    return false;
}

static bsp_status find_levels(bsp_arena *arena, bsp_doom_wad *wad, bsp_error *err)
{
    for (uint32_t marker = 0, end = 1; marker < wad->lumps.count; marker = end++) {
        if (is_named(wad, end, "TEXTMAP")) {
            while (end < wad->lumps.count && !is_named(wad, end, "ENDMAP"))
                end++;
            if (end++ == wad->lumps.count)
                return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s: ENDMAP: the lump is missing",
                                wad->lumps.items[marker].name);
        } else if (is_named(wad, end, "THINGS")) {
            while (belongs_to_binary_level(wad, end))
                end++;
        }
        if (end > marker + 1)
            BSP_PUSH(arena, wad->levels, (bsp_range){marker, end - marker});
    }
    return wad->levels.count > 0
               ? BSP_OK
               : bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the WAD holds no level");
}

/* A GL marker has room for five letters of its level's name. */
static uint64_t gl_key(const char *name)
{
    uint64_t key = 0;
    for (int i = 0; i < 5 && name[i]; i++)
        key =
            key << 8 | (uint8_t)(name[i] >= 'a' && name[i] <= 'z' ? name[i] - 'a' + 'A' : name[i]);
    return key;
}

static bool is_gl_lump(const bsp_doom_wad *wad, uint32_t lump)
{
    static const char *const names[] = {"GL_VERT", "GL_SEGS", "GL_SSECT", "GL_NODES", "GL_PVS"};
    for (size_t i = 0; i < BSP_COUNT_OF(names); i++)
        if (is_named(wad, lump, names[i]))
            return true;
    return false;
}

/* GL lumps belong to the level before them if their marker names it, as GL_LEVEL always does.
 * Otherwise they belong to the last level of that name, as some engines search the whole WAD. */
static void find_gl_lumps(bsp_arena *arena, bsp_doom_wad *wad)
{
    BSP_ARRAY(uint64_t) keys = {0};
    bsp_hash_index index = {0};
    uint32_t *const last_levels = BSP_NEW(arena, uint32_t, wad->levels.count);
    for (uint32_t i = 0; i < wad->levels.count; i++) {
        const uint64_t key = gl_key(wad->lumps.items[wad->levels.items[i].first].name);
        last_levels[BSP_INTERN(arena, keys, &index, &key)] = i;
    }

    wad->gl_lumps = BSP_NEW_ZEROED(arena, bsp_range, wad->levels.count);
    wad->gl_owners = bsp_alloc_nones(arena, wad->lumps.count);
    for (uint32_t marker = 0, passed = 0; marker < wad->lumps.count; marker++) {
        if (passed < wad->levels.count && marker == wad->levels.items[passed].first) {
            marker = bsp_range_end(wad->levels.items[passed++]) - 1;
            continue;
        }
        const char *const name = wad->lumps.items[marker].name;
        if (!bsp_text_starts_with(name, "GL_") || is_gl_lump(wad, marker))
            continue;
        const uint64_t key = gl_key(name + strlen("GL_"));
        const uint32_t known = bsp_hash_find_record(&index, keys.items, &key, sizeof key);
        uint32_t owner = known == BSP_NONE ? BSP_NONE : last_levels[known];
        if (passed > 0 &&
            (is_named(wad, marker, "GL_LEVEL") ||
             key == gl_key(wad->lumps.items[wad->levels.items[passed - 1].first].name)))
            owner = passed - 1;
        const uint32_t limit =
            passed < wad->levels.count ? wad->levels.items[passed].first : wad->lumps.count;
        uint32_t end = marker + 1;
        while (end < limit && is_gl_lump(wad, end))
            end++;
        if (owner == BSP_NONE || end == marker + 1)
            continue;
        wad->gl_lumps[owner] = (bsp_range){marker, end - marker};
        for (uint32_t i = marker; i < end; i++)
            wad->gl_owners[i] = owner;
    }
}

bsp_status bsp_doom_wad_open(bsp_arena *arena, bsp_bytes file, bsp_doom_wad *wad, bsp_error *err)
{
    if (file.size < BSP_WAD_HEADER_SIZE ||
        (memcmp(file.data, "IWAD", 4) != 0 && memcmp(file.data, "PWAD", 4) != 0))
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "not a Doom WAD: it does not start with IWAD or PWAD");
    *wad = (bsp_doom_wad){.is_iwad = file.data[0] == 'I'};
    if (read_directory(arena, file, wad, err) != BSP_OK || find_levels(arena, wad, err) != BSP_OK)
        return BSP_BAD_INPUT;
    find_gl_lumps(arena, wad);
    return BSP_OK;
}

bsp_status bsp_doom_wad_find_level(const bsp_doom_wad *wad, const char *name, uint32_t *level,
                                   bsp_error *err)
{
    for (*level = wad->levels.count; (*level)-- > 0;)
        if (is_named(wad, wad->levels.items[*level].first, name))
            return BSP_OK;
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the WAD has no level %s; its first is %s",
                    name, wad->lumps.items[wad->levels.items[0].first].name);
}

const bsp_lump *bsp_doom_wad_lump(const bsp_doom_wad *wad, uint32_t level, const char *name)
{
    const bsp_range lumps =
        bsp_text_starts_with(name, "GL_") ? wad->gl_lumps[level] : wad->levels.items[level];
    for (uint32_t i = lumps.first + 1; i < bsp_range_end(lumps); i++)
        if (is_named(wad, i, name))
            return &wad->lumps.items[i];
    return NULL;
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

bsp_status bsp_doom_wad_write(bsp_arena *arena, bool is_iwad, const bsp_lump *lumps, uint32_t count,
                              bsp_encoded *file, bsp_error *err)
{
    part_list parts = {0};
    BSP_PUSH(arena, parts, (bsp_bytes){NULL, 0}); /* For the header. */
    bsp_buffer directory = {0};
    uint64_t position = BSP_WAD_HEADER_SIZE;
    for (const bsp_lump *lump = lumps; lump < lumps + count; lump++) {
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
    bsp_buffer_append(arena, &header, is_iwad ? "IWAD" : "PWAD", 4);
    bsp_buffer_put32(arena, &header, count);
    bsp_buffer_put32(arena, &header, (uint32_t)position);
    parts.items[0] = bsp_buffer_bytes(&header);
    *file = (bsp_encoded){parts.items, parts.count};
    return BSP_OK;
}
