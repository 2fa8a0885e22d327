#include "formats/doom/level.h"

#include "common/base/bytes.h"
#include "formats/doom/udmf.h"
#include "formats/limits.h"

enum { MOST_TEXTMAP_MIB = 256 };

static double signed_at(const uint8_t *bytes)
{
    return (int16_t)bsp_load16(bytes);
}

static uint32_t side_at(const uint8_t *bytes)
{
    return bsp_load16(bytes) == UINT16_MAX ? BSP_NONE : bsp_load16(bytes);
}

static const char *name_at(bsp_arena *arena, const uint8_t *bytes)
{
    char *const name = BSP_NEW(arena, char, BSP_LUMP_NAME_SIZE + 1);
    for (int i = 0; i < BSP_LUMP_NAME_SIZE; i++)
        name[i] = (char)bytes[i];
    name[BSP_LUMP_NAME_SIZE] = '\0';
    return name;
}

/* Hexen's things start with an id and have a height; its lines have five arguments. */

static void read_thing(bsp_arena *arena, const uint8_t *record, bsp_doom_level *level)
{
    const bool hexen = level->dialect == BSP_DOOM_HEXEN;
    const uint8_t *const position = record + (hexen ? 2 : 0);
    const uint8_t *const angle = record + (hexen ? 8 : 4);
    BSP_PUSH(arena, level->things,
             (bsp_doom_thing){{signed_at(position), signed_at(position + 2)},
                              signed_at(angle),
                              bsp_load16(angle + 2)});
}

static void read_line(bsp_arena *arena, const uint8_t *record, bsp_doom_level *level)
{
    enum { BLOCKS_ALL = 1, BLOCKS_MONSTERS = 2, TWO_SIDED = 4 };
    const bool hexen = level->dialect == BSP_DOOM_HEXEN;
    const uint8_t *const sides = record + (hexen ? 12 : 10);
    const uint32_t special = hexen ? record[6] : bsp_load16(record + 6);
    BSP_PUSH(arena, level->lines,
             (bsp_doom_line){{bsp_load16(record), bsp_load16(record + 2)},
                             {side_at(sides), side_at(sides + 2)},
                             special == 0 && !(record[4] & (BLOCKS_ALL | BLOCKS_MONSTERS)),
                             (record[4] & TWO_SIDED) != 0});
}

static void read_side(bsp_arena *arena, const uint8_t *record, bsp_doom_level *level)
{
    const bsp_doom_side side = {bsp_load16(record + 28), name_at(arena, record + 4),
                                name_at(arena, record + 12), name_at(arena, record + 20)};
    BSP_PUSH(arena, level->sides, side);
}

static void read_vertex(bsp_arena *arena, const uint8_t *record, bsp_doom_level *level)
{
    BSP_PUSH(arena, level->vertices, (bsp_doom_vertex){signed_at(record), signed_at(record + 2)});
}

static void read_sector(bsp_arena *arena, const uint8_t *record, bsp_doom_level *level)
{
    BSP_PUSH(arena, level->sectors, (bsp_doom_sector){signed_at(record), signed_at(record + 2)});
}

static bsp_status read_binary(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t index,
                              bsp_doom_level *level, bsp_error *err)
{
    static const struct {
        const char *name;
        size_t record_sizes[2]; /* By dialect. */
        void (*read)(bsp_arena *, const uint8_t *, bsp_doom_level *);
    } kinds[] = {{"THINGS", {10, 20}, read_thing},
                 {"LINEDEFS", {14, 16}, read_line},
                 {"SIDEDEFS", {30, 30}, read_side},
                 {"VERTEXES", {4, 4}, read_vertex},
                 {"SECTORS", {26, 26}, read_sector}};

    const bool hexen = bsp_doom_wad_lump(wad, index, "BEHAVIOR") != NULL;
    const bsp_lump *const lines = bsp_doom_wad_lump(wad, index, "LINEDEFS");
    const bool has_lines = lines && lines->contents.size > 0;
    level->dialect = hexen ? BSP_DOOM_HEXEN : BSP_DOOM_BINARY;
    for (size_t i = 0; i < BSP_COUNT_OF(kinds); i++) {
        const bsp_lump *const lump = bsp_doom_wad_lump(wad, index, kinds[i].name);
        const size_t size = kinds[i].record_sizes[hexen];
        if (!lump && !has_lines)
            continue;
        if (!lump)
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s: %s: the lump is missing",
                            level->name, kinds[i].name);
        if (lump->contents.size % size != 0)
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "%s: %s: its %zu bytes are not whole records of %zu", level->name,
                            kinds[i].name, lump->contents.size, size);
        for (size_t at = 0; at < lump->contents.size; at += size)
            kinds[i].read(arena, lump->contents.data + at, level);
    }
    return BSP_OK;
}

static bsp_status bad_index(const bsp_doom_level *level, const char *lump, const char *record,
                            uint32_t number, const char *target, uint32_t wanted, bsp_error *err)
{
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                    "%s: %s: %s %u names %s %d, which is not there", level->name,
                    level->dialect == BSP_DOOM_UDMF ? "TEXTMAP" : lump, record, number, target,
                    (int)wanted);
}

static bsp_status check_indices(bsp_doom_level *level, bsp_error *err)
{
    uint32_t vertices_used = 0;
    for (uint32_t i = 0; i < level->lines.count; i++) {
        for (uint32_t end = 0; end < 2; end++) {
            const uint32_t vertex = level->lines.items[i].vertices[end];
            const uint32_t side = level->lines.items[i].sides[end];
            if (vertex >= level->vertices.count)
                return bad_index(level, "LINEDEFS", "line", i, "vertex", vertex, err);
            if (side != BSP_NONE && side >= level->sides.count)
                return bad_index(level, "LINEDEFS", "line", i, "side", side, err);
            if (side != BSP_NONE && level->sides.items[side].sector >= level->sectors.count)
                return bad_index(level, "SIDEDEFS", "side", side, "sector",
                                 level->sides.items[side].sector, err);
            vertices_used = BSP_MAX(vertices_used, vertex + 1);
        }
    }
    if (level->dialect != BSP_DOOM_UDMF)
        level->vertices.count = vertices_used;
    return BSP_OK;
}

bsp_status bsp_doom_level_read(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t index,
                               bsp_doom_level *level, bsp_error *err)
{
    *level = (bsp_doom_level){.name = wad->lumps.items[wad->levels.items[index].first].name};
    const bsp_lump *const text = bsp_doom_wad_lump(wad, index, "TEXTMAP");
    if (text && text->contents.size > (size_t)MOST_TEXTMAP_MIB << 20)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "%s: TEXTMAP: the lump is larger than the limit of %d MiB", level->name,
                        MOST_TEXTMAP_MIB);
    const bsp_status status = text ? bsp_read_udmf(arena, text->contents, level, err)
                                   : read_binary(arena, wad, index, level, err);
    if (status == BSP_OK && level->lines.count > BSP_MOST_WALLS)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "%s: the level has more than the limit of %d lines", level->name,
                        BSP_MOST_WALLS);
    return status == BSP_OK ? check_indices(level, err) : status;
}
