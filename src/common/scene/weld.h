/* Gives brush sides exact planes, and welds those that nearly coincide.
 *
 * A side whose points lie on the grid gets the plane through them, which never moves. Any other
 * gets a rounded plane, and then adopts an earlier plane that it nearly lies in, so that brushes
 * which were flush before they were turned are flush again. */
#ifndef BSP_SCENE_WELD_H
#define BSP_SCENE_WELD_H

#include "common/scene/scene.h"

/* Afterwards every corner of every side lies within the weld distance of the plane through that
 * side's points. A side whose points are in line is dropped with a warning. */
void bsp_weld_brushes(bsp_scene *scene, uint32_t workers, const bsp_warnings *warnings);

#endif
