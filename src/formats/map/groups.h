/* TrenchBroom's groups and layers. */
#ifndef BSP_FORMATS_MAP_GROUPS_H
#define BSP_FORMATS_MAP_GROUPS_H

#include "formats/map/document.h"

/* Sets each entity's parent, and whether it is omitted. Links never run in a circle. */
void bsp_map_link_groups(const bsp_reading *reading, bsp_map_document *document);

bool bsp_map_is_group_or_layer(const bsp_map_document *document, const bsp_map_entity *entity);

#endif
