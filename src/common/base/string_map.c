#include "common/base/string_map.h"

#include <string.h>

static uint32_t find(const bsp_string_map *directory, const char *name, uint64_t hash)
{
    bsp_hash_probe probe = bsp_hash_find(&directory->index, hash);
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;)
        if (strcmp(directory->entries.items[i].name, name) == 0)
            return directory->entries.items[i].number;
    return BSP_NONE;
}

uint32_t bsp_string_map_find(const bsp_string_map *directory, const char *name)
{
    return name ? find(directory, name, bsp_hash_bytes(name, strlen(name))) : BSP_NONE;
}

uint32_t bsp_string_map_add(bsp_arena *arena, bsp_string_map *directory, const char *name,
                            uint32_t number)
{
    const uint64_t hash = bsp_hash_bytes(name, strlen(name));
    const uint32_t earlier = find(directory, name, hash);
    if (earlier != BSP_NONE)
        return earlier;
    bsp_hash_add(arena, &directory->index, hash, directory->entries.count);
    BSP_PUSH(arena, directory->entries, (bsp_string_map_entry){name, number});
    return number;
}
