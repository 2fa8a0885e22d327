#include "targets/doom/polyobjects.h"

#include <math.h>

/* Thing types, in Hexen's numbering and in ZDoom's: the anchor's, which those of the start spots
 * follow. In Doom's own numbering, Hexen's types are monsters. */
static const struct numbering {
    uint32_t anchor, spot_count;
} numberings[] = {{3000, 2}, {9300, 3}};

static bool has_thing(const bsp_doom_level *level, uint32_t type)
{
    for (uint32_t i = 0; i < level->things.count; i++)
        if (level->things.items[i].type == type)
            return true;
    return false;
}

/* The sector on the near side of the first line to the east. */
static uint32_t sector_at(const bsp_doom_level *level, bsp_doom_vertex at)
{
    uint32_t sector = BSP_NONE;
    double nearest = HUGE_VAL;
    for (uint32_t i = 0; i < level->lines.count; i++) {
        const bsp_doom_vertex a = level->vertices.items[level->lines.items[i].vertices[0]];
        const bsp_doom_vertex b = level->vertices.items[level->lines.items[i].vertices[1]];
        if ((a.y > at.y) == (b.y > at.y))
            continue;
        const double x = a.x + (b.x - a.x) * (at.y - a.y) / (b.y - a.y);
        if (x >= at.x && x < nearest) {
            nearest = x;
            sector = bsp_doom_sector_beside(level, i, b.y > a.y);
        }
    }
    return sector;
}

const uint32_t *bsp_doom_find_polyobject_sectors(bsp_arena *arena, const bsp_doom_level *level)
{
    bool *const has_polyobject = BSP_NEW_ZEROED(arena, bool, level->sectors.count);
    bool any = false;
    for (const struct numbering *numbering = numberings;
         numbering < numberings + BSP_COUNT_OF(numberings); numbering++) {
        if (level->dialect == BSP_DOOM_BINARY || !has_thing(level, numbering->anchor))
            continue;
        for (uint32_t i = 0; i < level->things.count; i++) {
            const bsp_doom_thing *const thing = &level->things.items[i];
            const bool is_spot = thing->type - (numbering->anchor + 1) < numbering->spot_count;
            const uint32_t sector = is_spot ? sector_at(level, thing->at) : BSP_NONE;
            if (sector != BSP_NONE)
                any = has_polyobject[sector] = true;
        }
    }
    if (!any)
        return NULL;

    uint32_t *const line_sectors = bsp_alloc_nones(arena, level->lines.count);
    for (uint32_t line = 0; line < level->lines.count; line++) {
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t sector = bsp_doom_sector_beside(level, line, side);
            if (sector != BSP_NONE && has_polyobject[sector])
                line_sectors[line] = sector;
        }
    }
    return line_sectors;
}
