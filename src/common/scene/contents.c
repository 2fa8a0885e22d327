#include "common/scene/contents.h"

const char *bsp_contents_name(bsp_contents contents)
{
    static const char *const names[BSP_CONTENTS_COUNT] = {"empty", "solid", "sky",
                                                          "water", "slime", "lava"};
    return names[contents];
}

bsp_contents bsp_brush_type_contents(bsp_brush_type type)
{
    static const bsp_contents contents[BSP_BRUSH_TYPE_COUNT] = {
        [BSP_BRUSH_TYPE_WATER] = BSP_CONTENTS_WATER,
        [BSP_BRUSH_TYPE_SLIME] = BSP_CONTENTS_SLIME,
        [BSP_BRUSH_TYPE_LAVA] = BSP_CONTENTS_LAVA,
        [BSP_BRUSH_TYPE_FENCE] = BSP_CONTENTS_SOLID,
        [BSP_BRUSH_TYPE_DETAIL_WALL] = BSP_CONTENTS_SOLID,
        [BSP_BRUSH_TYPE_DETAIL] = BSP_CONTENTS_SOLID,
        [BSP_BRUSH_TYPE_SKY] = BSP_CONTENTS_SKY,
        [BSP_BRUSH_TYPE_SOLID] = BSP_CONTENTS_SOLID,
    };
    return contents[type];
}
