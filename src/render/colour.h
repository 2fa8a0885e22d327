/* Colours a rendered picture: by texture, material, sector or overdraw, with outlines. */
#ifndef BSP_RENDER_COLOUR_H
#define BSP_RENDER_COLOUR_H

#include "render/render.h"
#include "render/textured.h"

typedef struct bsp_colour {
    uint8_t red, green, blue;
} bsp_colour;

typedef enum bsp_colouring {
    BSP_BY_MATERIAL,
    BSP_BY_SECTOR,
    BSP_BY_OVERDRAW,
    BSP_BY_TEXTURE
} bsp_colouring;

typedef struct bsp_style {
    bsp_colouring colouring;
    bool edges, portals;
    const bsp_textured *textured; /* For BSP_BY_TEXTURE. */
} bsp_style;

bsp_colour *bsp_colour_picture(bsp_arena *arena, const bsp_index *index, const bsp_shot *shot,
                               const bsp_picture *picture, const bsp_style *style);

#endif
