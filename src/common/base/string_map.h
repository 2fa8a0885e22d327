/* A hash map from strings to 32-bit numbers. */
#ifndef BSP_BASE_STRING_MAP_H
#define BSP_BASE_STRING_MAP_H

#include "common/base/array.h"
#include "common/base/hash.h"

typedef struct bsp_string_map_entry {
    const char *name;
    uint32_t number;
} bsp_string_map_entry;

/* Zeroed, it is empty. */
typedef struct bsp_string_map {
    BSP_ARRAY(bsp_string_map_entry) entries;
    bsp_hash_index index;
} bsp_string_map;

/* BSP_NONE if the name is not there, or is NULL. */
uint32_t bsp_string_map_find(const bsp_string_map *directory, const char *name);

/* Borrows the name. One that is already there keeps its number. Returns the number it has. */
uint32_t bsp_string_map_add(bsp_arena *arena, bsp_string_map *directory, const char *name,
                            uint32_t number);

#endif
