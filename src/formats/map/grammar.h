/* The grammar of every .map dialect. A chunk of the text becomes a flat list of items, so that
 * chunks can be read side by side. */
#ifndef BSP_FORMATS_MAP_GRAMMAR_H
#define BSP_FORMATS_MAP_GRAMMAR_H

#include "formats/cursor.h"
#include "formats/map/document.h"

enum { BSP_MAP_MOST_ITEMS = 1 << 22 }; /* In a file. The ends of entities do not count. */

typedef enum bsp_map_item_kind {
    BSP_MAP_ENTITY_START,
    BSP_MAP_ENTITY_END,
    BSP_MAP_PAIR,
    BSP_MAP_BRUSH,
    BSP_MAP_PATCH
} bsp_map_item_kind;

typedef struct bsp_map_item {
    bsp_map_item_kind kind;
    union {
        uint32_t line; /* Of an entity's start. */
        bsp_map_pair pair;
        bsp_map_brush brush;
        const bsp_map_patch *patch;
    };
} bsp_map_item;

typedef struct bsp_map_chunk {
    bsp_cursor cursor;
    const char *stop; /* Where the next chunk starts; NULL for the last. */
    bool in_entity;
    bool in_brush;
    BSP_ARRAY(const bsp_map_texdef *) texdefs; /* Each once. */
    BSP_ARRAY(bsp_map_item) items;
    uint32_t counted_items; /* Against BSP_MAP_MOST_ITEMS. */
} bsp_map_chunk;

/* Reads until it fails, the text ends, an item of an entity starts just at the stop, or it has more
 * items than a file may. */
void bsp_map_parse(bsp_arena *arena, bsp_arena *scratch, bsp_map_chunk *chunk);

#endif
