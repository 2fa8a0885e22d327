/* Builds a whole scene's trees: the static part first, then the mobile objects below it. */
#ifndef BSP_DYNAMIC_BUILD_H
#define BSP_DYNAMIC_BUILD_H

#include "tree/build.h"

/* As bsp_build_static, for a scene that may have mobile objects. */
bsp_status bsp_build(const bsp_scene *scene, const bsp_build_options *options, bsp_level *level,
                     bsp_error *err);

#endif
