/* The contents of space, and the types of brush that give it contents. */
#ifndef BSP_SCENE_CONTENTS_H
#define BSP_SCENE_CONTENTS_H

#include "common/base/basics.h"

/* What fills a place, as a user of the tree sees it. */
typedef enum bsp_contents {
    BSP_CONTENTS_EMPTY,
    BSP_CONTENTS_SOLID,
    BSP_CONTENTS_SKY,
    BSP_CONTENTS_WATER,
    BSP_CONTENTS_SLIME,
    BSP_CONTENTS_LAVA,
    BSP_CONTENTS_COUNT
} bsp_contents;

const char *bsp_contents_name(bsp_contents contents);

static inline bool bsp_contents_is_open(bsp_contents contents)
{
    return contents != BSP_CONTENTS_SOLID && contents != BSP_CONTENTS_SKY;
}

/* Which contents win where a mobile object overlaps another, or open space of the static scene. */
static inline bsp_contents bsp_stronger_contents(bsp_contents a, bsp_contents b)
{
    if (bsp_contents_is_open(a) != bsp_contents_is_open(b))
        return bsp_contents_is_open(a) ? b : a;
    return bsp_contents_is_open(a) ? BSP_MAX(a, b) : BSP_MIN(a, b);
}

/* What a brush is made of. These numbers are stored; precedence.h says which type wins. */
typedef enum bsp_brush_type {
    BSP_BRUSH_TYPE_CLIP,        /* Only for collision hulls; no part of the tree. */
    BSP_BRUSH_TYPE_HINT,        /* Empty; its helper faces force splits. */
    BSP_BRUSH_TYPE_ILLUSIONARY, /* Empty, but drawn. */
    BSP_BRUSH_TYPE_VISBLOCKER,  /* Empty, but its faces block sight. */
    BSP_BRUSH_TYPE_WATER,
    BSP_BRUSH_TYPE_SLIME,
    BSP_BRUSH_TYPE_LAVA,
    BSP_BRUSH_TYPE_FENCE,       /* Solid detail that is seen through. */
    BSP_BRUSH_TYPE_DETAIL_WALL, /* Solid detail that does not cut the faces behind it. */
    BSP_BRUSH_TYPE_DETAIL,
    BSP_BRUSH_TYPE_SKY,
    BSP_BRUSH_TYPE_SOLID,
    BSP_BRUSH_TYPE_COUNT
} bsp_brush_type;

bsp_contents bsp_brush_type_contents(bsp_brush_type type);

static inline bool bsp_brush_type_is_liquid(bsp_brush_type type)
{
    return type >= BSP_BRUSH_TYPE_WATER && type <= BSP_BRUSH_TYPE_LAVA;
}

static inline bool bsp_brush_type_is_opaque(bsp_brush_type type)
{
    return type >= BSP_BRUSH_TYPE_DETAIL_WALL;
}

static inline bool bsp_brush_type_seals(bsp_brush_type type)
{
    return type >= BSP_BRUSH_TYPE_SKY;
}

/* Whether such brushes are structural, so that their planes bound the clusters. */
static inline bool bsp_brush_type_is_structure(bsp_brush_type type)
{
    return bsp_brush_type_seals(type) || bsp_brush_type_is_liquid(type) ||
           type == BSP_BRUSH_TYPE_HINT || type == BSP_BRUSH_TYPE_VISBLOCKER;
}

/* What a clip brush stops. */
enum bsp_clips {
    BSP_CLIP_PLAYERS = 1 << 0,
    BSP_CLIP_MONSTERS = 1 << 1,
    BSP_CLIP_PROJECTILES = 1 << 2,
    BSP_CLIP_BOTS = 1 << 3, /* Only their route finding. */
    BSP_CLIPS = (1 << 4) - 1,

    BSP_CLIP_WALKERS = BSP_CLIP_PLAYERS | BSP_CLIP_MONSTERS /* Quake's only kind. */
};

#endif
