/* A whole scene to a tree: its static part first, then its mobile objects. */
#ifndef BSP_DYNAMIC_BUILD_H
#define BSP_DYNAMIC_BUILD_H

#include "tree/build.h"

/* As bsp_build_static, for a scene that may have mobile objects. */
bsp_status bsp_build(const bsp_scene *scene, const bsp_build_options *options, bsp_level *level,
                     bsp_error *err);

#endif
