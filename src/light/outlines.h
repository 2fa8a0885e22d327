/* Joins opaque faces that lie side by side in one plane, so that there are fewer shadows to cast.
 */
#ifndef BSP_LIGHT_OUTLINES_H
#define BSP_LIGHT_OUTLINES_H

#include "light/winding.h"

/* By face: the convex outline of it and of those joined to it. It is empty for those others, and
 * for a face without a model. */
light_winding *light_join_outlines(bsp_arena *arena, const light_job *job);

#endif
