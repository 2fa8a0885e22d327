/* misc_external_map: another file's brushes, turned, scaled and moved into place. */
#ifndef BSP_FORMATS_MAP_PREFAB_H
#define BSP_FORMATS_MAP_PREFAB_H

#include "common/base/string_map.h"
#include "formats/map/geometry.h"

typedef struct bsp_map_prefab bsp_map_prefab;

/* The files read so far. Zeroed, there are none. */
typedef struct bsp_map_prefabs {
    BSP_ARRAY(bsp_map_prefab *) files;
    bsp_string_map by_name;
    uint64_t placed; /* Entities, brushes and patches, as often as they were placed. */
} bsp_map_prefabs;

bool bsp_map_is_prefab(const bsp_map_document *document, const bsp_map_entity *entity);

/* Adds a child of `object` for the file that an entity of the main input names, and so on for the
 * files that this one names. */
bsp_status bsp_map_place_prefab(const bsp_reading *reading, bsp_map_prefabs *prefabs,
                                const bsp_map_document *document, const bsp_map_entity *entity,
                                uint32_t object, bsp_map_body *body);

#endif
