/* Bringing the objects of another source file into a scene. */
#ifndef BSP_PIPELINE_EDIT_ADDITION_H
#define BSP_PIPELINE_EDIT_ADDITION_H

#include "pipeline/edit/change.h"

bsp_status bsp_add_file(bsp_edit_scene *edited, bsp_arena *scratch, const char *path,
                        bsp_error *err);

/* Frees the files from which no object comes any more. */
void bsp_free_unused_additions(bsp_edit_scene *edited);

/* Whether the builder can take these as part of the static scene. It finds a map's inside by a
 * flood fill and a mesh's by winding numbers, and cannot mix the two. */
bool bsp_may_be_static(const bsp_scene *scene, const bsp_source_geometry *geometry);

/* Fails with the reason that an inner failure gave, and its place. */
bsp_status bsp_fail_because(bsp_error *err, const char *file, const bsp_error *cause);

#endif
