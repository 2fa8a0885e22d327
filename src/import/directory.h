/* Numbers filed under names. */
#ifndef BSP_DIRECTORY_H
#define BSP_DIRECTORY_H

#include "common/base/array.h"
#include "common/base/hash.h"

typedef struct bsp_directory_entry {
    const char *name;
    uint32_t number;
} bsp_directory_entry;

/* Zeroed, it is empty. */
typedef struct bsp_directory {
    BSP_ARRAY(bsp_directory_entry) entries;
    bsp_hash_index index;
} bsp_directory;

/* BSP_NONE if the name is not there, or is NULL. */
uint32_t bsp_directory_find(const bsp_directory *directory, const char *name);

/* Borrows the name. One that is already there keeps its number. Returns the number it has. */
uint32_t bsp_directory_add(bsp_arena *arena, bsp_directory *directory, const char *name,
                           uint32_t number);

#endif
