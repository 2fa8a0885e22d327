#include "common/level/meta.h"

#include <string.h>

const char *const bsp_tree_kind_names[2] = {"solid", "sector"};

json_t *bsp_level_meta(bsp_arena *arena, const bsp_level *level)
{
    return bsp_json_own(arena, json_loadb(level->meta.items, level->meta.count, 0, NULL));
}

void bsp_level_set_meta(bsp_level *level, const json_t *meta)
{
    bsp_arena *const arena = level->scene.arena;
    const char *const text = bsp_json_text(arena, meta);
    const size_t length = strlen(text);
    level->meta.count = 0;
    BSP_APPEND(arena, level->meta, text, length);
}

const char *bsp_level_source_name(bsp_arena *arena, const bsp_level *level)
{
    const json_t *const source = json_object_get(bsp_level_meta(arena, level), "source");
    const char *const name = json_string_value(json_object_get(source, "name"));
    return name ? name : "";
}
