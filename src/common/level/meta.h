/* The level's metadata, a JSON object. */
#ifndef BSP_LEVEL_META_H
#define BSP_LEVEL_META_H

#include "common/base/json.h"
#include "common/level/level.h"

/* The arena owns the result, which the caller may change. */
json_t *bsp_level_meta(bsp_arena *arena, const bsp_level *level);

void bsp_level_set_meta(bsp_level *level, const json_t *meta);

/* The name of the file that the level was compiled from, without its folder. */
const char *bsp_level_source_name(bsp_arena *arena, const bsp_level *level);

#endif
