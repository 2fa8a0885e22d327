/* Chooses the polygons of a mesh that hide enough to be structure. */
#ifndef BSP_TREE_OCCLUDERS_CHOOSE_H
#define BSP_TREE_OCCLUDERS_CHOOSE_H

#include "common/scene/scene.h"

/* `chosen` marks the candidates by surface, and afterwards only those that are chosen. They make up
 * at most `budget` regions; 0 leaves the number to how much of the scene can be seen at once. */
void bsp_choose_occluders(const bsp_scene *scene, uint32_t budget, uint32_t workers, bool *chosen);

#endif
