/* Migration of a level that was stored in version 1 of the format. */
#ifndef BSP_LEVEL_VERSION_1_H
#define BSP_LEVEL_VERSION_1_H

#include "common/level/level.h"

/* The records that have changed since. */
typedef struct bsp_version_1_head {
    double step, weld, crack;
    uint32_t up, outside, tree, is_plan;
} bsp_version_1_head;

typedef struct bsp_version_1_brush {
    bsp_range sides;
    uint32_t object, type, flags, line;
} bsp_version_1_brush;

/* Completes a level that holds the file's other chunks. It has yet to be validated. */
void bsp_migrate_version_1(bsp_level *level, const bsp_version_1_head *head,
                           const bsp_version_1_brush *brushes, uint32_t brush_count);

#endif
