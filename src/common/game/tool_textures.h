/* Tool textures: the names that are instructions to the compiler, and are not drawn. */
#ifndef BSP_GAME_TOOL_TEXTURES_H
#define BSP_GAME_TOOL_TEXTURES_H

#include "common/game/game.h"
#include "common/scene/contents.h"

/* What a texture asks of the brush that it is on. */
typedef enum bsp_texture_role {
    BSP_TEXTURE_CONTENTS,   /* To be of its type, if it is the first side to ask. */
    BSP_TEXTURE_OVERRIDE,   /* To be of its type, whatever the other sides ask. */
    BSP_TEXTURE_FILLER,     /* To be of its type only if no other side asks for one. */
    BSP_TEXTURE_TRIGGER,    /* To be nothing in the world, but a volume in an entity. */
    BSP_TEXTURE_HINT,       /* To be empty, and to split space along this side. */
    BSP_TEXTURE_ORIGIN,     /* To mark its entity's pivot. */
    BSP_TEXTURE_UNSUPPORTED /* For something that only another compiler does. */
} bsp_texture_role;

/* A hint brush with no hint sides has no effect at all. */
#define BSP_BRUSH_TYPE_NOTHING BSP_BRUSH_TYPE_HINT

#define BSP_ALL_CLIP_HULLS ((UINT32_C(1) << BSP_MOST_HULLS) - 2)

typedef struct bsp_texture_meaning {
    bsp_texture_role role;
    bsp_brush_type type;
    uint32_t clips;         /* For a clip brush, bsp_clips. */
    uint32_t omitted_hulls; /* As in bsp_brush. */
    bool no_expand;
    bool translucent; /* It turns a solid brush into a fence. */
    bool two_sided;   /* Its brush is seen from within, as a liquid always is. */
    bool drawn;
} bsp_texture_meaning;

/* NULL if the name is no tool texture in that game. Case does not count. */
const bsp_texture_meaning *bsp_tool_texture(bsp_game_id game, const char *name);

#endif
