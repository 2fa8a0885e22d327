/* What a .bsp or a WAD's level holds: its lumps, its textures, and how near it is to each limit. */
#ifndef BSP_INSPECT_INVENTORY_H
#define BSP_INSPECT_INVENTORY_H

#include "common/base/json.h"
#include "inspect/open.h"

typedef struct bsp_lump_use {
    const char *name;
    uint32_t records; /* BSP_NONE for a lump without records. */
    size_t size;
} bsp_lump_use;

typedef struct bsp_texture_use {
    const char *name;
    uint32_t width, height; /* 0 if the file does not say. */
    bool embedded;
    uint32_t faces; /* Or Doom's sidedefs. */
} bsp_texture_use;

typedef struct bsp_limit_use {
    const char *name;
    uint32_t used;
    uint32_t allowed;  /* By the game's original engine. */
    uint32_t storable; /* In the file's format; BSP_NONE if that sets no practical limit. */
} bsp_limit_use;

typedef struct bsp_inventory {
    BSP_ARRAY(bsp_lump_use) lumps;
    BSP_ARRAY(bsp_texture_use) textures; /* The most used first. */
    BSP_ARRAY(bsp_limit_use) limits;
} bsp_inventory;

/* Empty for a .bspz. */
bsp_inventory bsp_inventory_of(bsp_arena *arena, const bsp_inspected *file);

/* NULL if the file's format has no such limit. */
const bsp_limit_use *bsp_inventory_limit(const bsp_inventory *inventory, const char *name);

/* Sets "lumps", "textures" and "limits", which are null for an empty inventory. */
void bsp_inventory_json(bsp_arena *arena, const bsp_inventory *inventory, json_t *object);

/* Appends the three tables, with up to `most_textures` rows of textures. */
void bsp_inventory_text(bsp_arena *arena, const bsp_inventory *inventory, uint32_t most_textures,
                        bsp_buffer *out);

#endif
