/* Finding the steps, beams and pillars of a map whose author marked no detail. */
#ifndef BSP_TRIM_H
#define BSP_TRIM_H

#include "common/scene/scene.h"

/* Makes detail of each candidate, a solid brush of the world, that is narrow and plays no part in
 * sealing the map. A map that leaks is left alone. */
void bsp_make_trim_detail(bsp_scene *scene, const bool *candidates, uint32_t workers);

#endif
