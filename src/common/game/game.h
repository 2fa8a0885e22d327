/* The table of games: what differs between the games whose maps we read. */
#ifndef BSP_GAME_GAME_H
#define BSP_GAME_GAME_H

#include "common/geometry/vec3.h"

/* These numbers are stored in a .bspz. */
typedef enum bsp_game_id {
    BSP_GAME_UNKNOWN, /* As an option: guess it. In a scene: it is no map, or was not recorded. */
    BSP_GAME_QUAKE,
    BSP_GAME_HEXEN2,
    BSP_GAME_HALF_LIFE,
    BSP_GAME_QUAKE2,
    BSP_GAME_QUAKE3,
    BSP_GAME_COUNT
} bsp_game_id;

/* As --game spells them. The first is "auto". */
extern const char *const bsp_game_names[BSP_GAME_COUNT];

#define BSP_CONTENTS_BIT_DETAIL UINT32_C(0x8000000) /* In Quake 2 and Quake 3 alike. */

enum { BSP_MOST_HULLS = 6 };

/* The most that the game's original engine loads; 0 where its format has no such records. */
typedef struct bsp_game_limits {
    uint32_t models, leaves, nodes, clipnodes, faces, marksurfaces, vertices;
} bsp_game_limits;

typedef struct bsp_game {
    /* Hull 0 is for points. Games that collide with the brushes themselves have no other. */
    uint32_t hull_count;
    bsp_box hulls[BSP_MOST_HULLS]; /* The box that each is for, around an entity's origin. */
    bsp_game_limits limits;
    uint32_t contents_bits; /* Those of a side's written contents that its compiler reads. */
    bool reads_surface_flags;
    bool has_contented_models; /* Else all of a brush entity is solid, whatever its textures. */
} bsp_game;

/* An unknown game counts as Quake. */
const bsp_game *bsp_game_of(bsp_game_id id);

#endif
