/* Leaves named objects and materials out of a scene. */
#ifndef BSP_FORMATS_EXCLUDE_H
#define BSP_FORMATS_EXCLUDE_H

#include "common/scene/scene.h"

typedef BSP_ARRAY(const char *) bsp_patterns;

/* For a map or a mesh that is not yet finished. Drops the polygons and brushes of each object that
 * matches a shell pattern and of all below it, and those with a side whose material matches. The
 * objects and materials keep their numbers. Warns of a pattern that matches nothing, and fails if
 * nothing is left. */
bsp_status bsp_exclude(bsp_scene *scene, const bsp_patterns *patterns, const bsp_warnings *warnings,
                       bsp_error *err);

#endif
