/* Tessellates Bezier patches into quadrilaterals. */
#ifndef BSP_FORMATS_MAP_PATCH_H
#define BSP_FORMATS_MAP_PATCH_H

#include "formats/map/document.h"

/* Whether its control points make quadratic Bezier curves: an odd number each way, from 3 up. */
bool bsp_map_patch_is_valid(const bsp_map_patch *patch);

/* How many quadrilaterals a valid patch is cut into, those of no area included. */
uint32_t bsp_map_patch_piece_count(const bsp_map_patch *patch);

/* Adds outlines of four corners that are like `model` in all else. */
void bsp_map_tessellate(bsp_scene *scene, bsp_arena *scratch, const bsp_map_patch *patch,
                        bsp_outline model, bool reversed);

#endif
