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

/* A file that was added, while any object still comes from it. */
typedef struct bsp_addition {
    bsp_arena *arena;
    const bsp_scene *scene;
} bsp_addition;

/* A stock whose tables are its own. The place of a removed object has no original, and is given to
 * the next that is added. */
typedef struct bsp_inventory {
    bsp_source_objects stock;
    BSP_ARRAY(bsp_addition) additions;
    bsp_import_options import;
    bsp_decompose_options decompose;
} bsp_inventory;

static inline bool bsp_source_objects_is_vacant(const bsp_source_objects *stock, uint32_t object)
{
    return !stock->originals.items[object].scene;
}

/* Changes the objects alone. After a failure they may be half changed. */
bsp_status bsp_apply_change(bsp_inventory *inventory, bsp_arena *scratch, const bsp_change *change,
                            bsp_error *err);

#endif
