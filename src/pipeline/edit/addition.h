/* Bringing the objects of another source file into a scene. */
#ifndef BSP_PIPELINE_EDIT_ADDITION_H
#define BSP_PIPELINE_EDIT_ADDITION_H

#include "pipeline/edit/change.h"

bsp_status bsp_add_file(bsp_inventory *inventory, bsp_arena *scratch, const char *path,
                        bsp_error *err);

/* Frees the files from which no object comes any more. */
void bsp_drop_spent_additions(bsp_inventory *inventory);

/* Whether the builder can take these as part of the still scene. It fills a map and winds a mesh,
 * and does not mix the two. */
bool bsp_may_be_static(const bsp_scene *scene, const bsp_source_geometry *original);

/* Fails with the reason that an inner failure gave, and its place. */
bsp_status bsp_fail_because(bsp_error *err, const char *file, const bsp_error *cause);

#endif
