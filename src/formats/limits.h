/* How much geometry a source may hold. A few bytes of patches, prefabs or instances can stand for
 * any amount, so the size of the file is no bound. Each limit is about what one thread compiles in
 * a minute and 8 GiB. */
#ifndef BSP_FORMATS_LIMITS_H
#define BSP_FORMATS_LIMITS_H

enum {
    BSP_MOST_MAP_SIDES = 1 << 21,
    BSP_SIDES_A_PATCH_PIECE = 4, /* What a piece counts as: it costs that much more to compile. */
    BSP_MOST_TRIANGLES = 1 << 21,
    BSP_MOST_WALLS = 1 << 20
};

#endif
