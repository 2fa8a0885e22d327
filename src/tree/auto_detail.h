/* Finding the steps, beams and pillars of a map whose author marked no detail. */
#ifndef BSP_TREE_AUTO_DETAIL_H
#define BSP_TREE_AUTO_DETAIL_H

#include "common/scene/scene.h"

/* Makes detail of each candidate, a solid brush of the world, that is narrow and plays no part in
 * sealing the map. A map that leaks is left alone. */
void bsp_mark_auto_detail(bsp_scene *scene, const bool *candidates, uint32_t workers);

#endif
