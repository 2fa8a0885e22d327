/* The entity lump of a .bsp. */
#ifndef BSP_TARGETS_QUAKE_ENTITIES_H
#define BSP_TARGETS_QUAKE_ENTITIES_H

#include "common/scene/scene.h"

/* Leaves out groups, detail and the editor's own keys, and ties each brush entity to its model. */
bsp_bytes bsp_quake_entity_lump(bsp_arena *arena, const bsp_scene *scene,
                                const bsp_warnings *warnings);

#endif
