/* Converts each dialect's texture definition to a mapping. */
#ifndef BSP_FORMATS_MAP_TEXDEF_H
#define BSP_FORMATS_MAP_TEXDEF_H

#include "formats/map/document.h"

/* Finds or adds the face's mapping. One that is not finite, or is edge-on to the face, is replaced
 * by the unscaled standard one, and *replaced says so. */
uint32_t bsp_map_face_mapping(bsp_scene *scene, const bsp_map_face *face, bool *replaced);

#endif
