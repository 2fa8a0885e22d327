#include "common/game/game.h"

const char *const bsp_game_names[BSP_GAME_COUNT] = {"auto",     "quake",  "hexen2",
                                                    "halflife", "quake2", "quake3"};

/* A box that is square from above. */
#define HULL(radius, bottom, top)                                                                  \
    {                                                                                              \
        {.v = {-(radius), -(radius), bottom}}, {.v = {radius, radius, top}},                       \
    }

static const bsp_game games[BSP_GAME_COUNT] = {
    [BSP_GAME_QUAKE] = {.hull_count = 3,
                        .hulls = {HULL(0, 0, 0), HULL(16, -24, 32), HULL(32, -24, 64)},
                        .limits = {256, 8192, 32767, 32767, 32767, 32767, 65535}},
    [BSP_GAME_HEXEN2] = {.hull_count = 6,
                         .hulls = {HULL(0, 0, 0), HULL(16, -24, 32), HULL(24, -20, 20),
                                   HULL(16, -12, 16), HULL(8, -8, 8), HULL(28, -40, 40)},
                         .limits = {512, 8192, 32767, 32767, 32767, 32767, 65535}},
    [BSP_GAME_HALF_LIFE] = {.hull_count = 4,
                            .hulls = {HULL(0, 0, 0), HULL(16, -36, 36), HULL(32, -32, 32),
                                      HULL(16, -18, 18)},
                            .limits = {512, 8192, 32767, 32767, 65535, 65535, 65535},
                            .has_contented_models = true},
    [BSP_GAME_QUAKE2] = {.hull_count = 1,
                         .limits = {256, 65536, 65536, 0, 65536, 65536, 65536},
                         .contents_bits = UINT32_MAX,
                         .reads_surface_flags = true,
                         .has_contented_models = true},
    [BSP_GAME_QUAKE3] = {.hull_count = 1,
                         .limits = {256, 131072, 131072, 0, 131072, 131072, 524288},
                         .contents_bits = BSP_CONTENTS_BIT_DETAIL,
                         .has_contented_models = true},
};

const bsp_game *bsp_game_of(bsp_game_id id)
{
    return &games[id == BSP_GAME_UNKNOWN ? BSP_GAME_QUAKE : id];
}
