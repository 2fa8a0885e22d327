/* Changes to a scene's objects. bsp-edit(1) says what each one means. */
#ifndef BSP_PIPELINE_EDIT_CHANGE_H
#define BSP_PIPELINE_EDIT_CHANGE_H

#include "dynamic/source_objects.h"
#include "formats/source.h"
#include "tree/detail.h"

typedef enum bsp_change_kind {
    BSP_CHANGE_MOVE,
    BSP_CHANGE_ROTATE,
    BSP_CHANGE_SCALE,
    BSP_CHANGE_REMOVE,
    BSP_CHANGE_ADD,
    BSP_CHANGE_REPARENT,
    BSP_CHANGE_MOBILITY,
    BSP_CHANGE_KIND_COUNT
} bsp_change_kind;

typedef struct bsp_change {
    bsp_change_kind kind;
    const char *name;   /* Of an object, or of the file to add. */
    const char *parent; /* NULL for none. */
    double numbers[3];
} bsp_change;

typedef BSP_ARRAY(bsp_change) bsp_changes;

/* A file that was added, kept while any object comes from it. */
typedef struct bsp_addition {
    bsp_arena *arena;
    const bsp_scene *scene;
} bsp_addition;

/* The source objects under edit, with their own copy of the tables. A removed object leaves a slot
 * with no geometry, which the next added object takes. */
typedef struct bsp_edit_scene {
    bsp_source_objects sources;
    BSP_ARRAY(bsp_addition) additions;
    bsp_import_options import;
    bsp_decompose_options decompose;
} bsp_edit_scene;

static inline bool bsp_source_objects_is_vacant(const bsp_source_objects *sources, uint32_t object)
{
    return !sources->geometries.items[object].scene;
}

/* Changes the objects alone. After a failure they may be half changed. */
bsp_status bsp_apply_change(bsp_edit_scene *edited, bsp_arena *scratch, const bsp_change *change,
                            bsp_error *err);

#endif
