/* Triggers without a model, for game code that takes their bounds from keys instead. */
#ifndef BSP_FORMATS_MAP_TRIGGERS_H
#define BSP_FORMATS_MAP_TRIGGERS_H

#include "formats/map/document.h"

/* The bounds of the entity's brushes, if the texture of its first face ends in "trigger". Else, or
 * if the brushes have no volume, an empty box. */
bsp_box bsp_map_trigger_bounds(bsp_arena *scratch, const bsp_map_document *document,
                               const bsp_map_entity *entity);

#endif
