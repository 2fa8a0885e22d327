/* The geometry of one Doom, Hexen or UDMF level. */
#ifndef BSP_FORMATS_DOOM_LEVEL_H
#define BSP_FORMATS_DOOM_LEVEL_H

#include "formats/doom/wad.h"

typedef enum bsp_doom_dialect { BSP_DOOM_BINARY, BSP_DOOM_HEXEN, BSP_DOOM_UDMF } bsp_doom_dialect;

/* Coordinates run from -32768 up to, but not including, this. Only UDMF has fractions. */
#define BSP_DOOM_COORDINATE_LIMIT 32768.0

typedef struct bsp_doom_vertex {
    double x, y;
} bsp_doom_vertex;

typedef struct bsp_doom_line {
    uint32_t vertices[2];
    uint32_t sides[2]; /* On its right, which is its front, and on its left; or BSP_NONE. */
    bool is_passive;   /* It is known to have no special, and no flag that blocks things. */
    bool is_two_sided; /* By its flag, without which a line blocks sight whatever its sides. */
} bsp_doom_line;

typedef struct bsp_doom_side {
    uint32_t sector;
    const char *upper, *lower, *middle; /* Textures; "-" is none. */
} bsp_doom_side;

typedef struct bsp_doom_sector {
    double floor, ceiling;
} bsp_doom_sector;

typedef struct bsp_doom_thing {
    bsp_doom_vertex at;
    double angle;
    uint32_t type;
} bsp_doom_thing;

/* The indices in its lines, and in the sides that they use, are in range. */
typedef struct bsp_doom_level {
    const char *name;
    bsp_doom_dialect dialect;
    BSP_ARRAY(bsp_doom_vertex) vertices; /* Without those that an earlier node builder appended. */
    BSP_ARRAY(bsp_doom_line) lines;
    BSP_ARRAY(bsp_doom_side) sides;
    BSP_ARRAY(bsp_doom_sector) sectors;
    BSP_ARRAY(bsp_doom_thing) things;
} bsp_doom_level;

/* Reads wad->levels[index]. The result borrows the WAD. An error names the level and the lump. */
bsp_status bsp_doom_level_read(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t index,
                               bsp_doom_level *level, bsp_error *err);

/* The sector on one side of a line, or BSP_NONE. */
static inline uint32_t bsp_doom_sector_beside(const bsp_doom_level *level, uint32_t line,
                                              uint32_t side)
{
    const uint32_t sidedef = level->lines.items[line].sides[side];
    return sidedef == BSP_NONE ? BSP_NONE : level->sides.items[sidedef].sector;
}

#endif
