/* A level written out for people and for other programs. */
#ifndef BSP_INSPECT_DUMP_H
#define BSP_INSPECT_DUMP_H

#include "inspect/descent.h"
#include "inspect/open.h"

typedef enum bsp_dump_format {
    BSP_DUMP_TEXT,
    BSP_DUMP_JSON,
    BSP_DUMP_DOT,
    BSP_DUMP_SVG,
    BSP_DUMP_ENTITIES,
    BSP_DUMP_META
} bsp_dump_format;

typedef struct bsp_dump_options {
    bsp_dump_format format;
    uint32_t model;      /* The model to show, or BSP_NONE for all. */
    uint32_t node;       /* The subtree to show, by its number in the file, or BSP_NONE for all. */
    uint32_t depth;      /* How far below its root. */
    double height;       /* Of a plan, in the source's units; NaN for where it meets most wall. */
    const bsp_vec3 *eye; /* If not NULL, a plan shades what this point cannot see. */
    const uint8_t *eye_row; /* Its row of the PVS. */
} bsp_dump_options;

static inline bsp_dump_options bsp_dump_defaults(void)
{
    return (bsp_dump_options){.format = BSP_DUMP_TEXT,
                              .model = BSP_NONE,
                              .node = BSP_NONE,
                              .depth = BSP_ANY_DEPTH,
                              .height = (double)NAN};
}

/* Fails with BSP_BAD_CALL if the level has no such model, node or height. The text is in the
 * arena. */
bsp_status bsp_dump(bsp_arena *arena, const bsp_inspected *file, const bsp_dump_options *options,
                    bsp_bytes *text, bsp_error *err);

#endif
