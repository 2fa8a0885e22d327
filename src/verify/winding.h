/* Winding numbers of a layer's closed polygons. */
#ifndef BSP_VERIFY_WINDING_H
#define BSP_VERIFY_WINDING_H

#include "verify/proof.h"

/* Checks that the polygons leave no edge open, without which the numbers would mean nothing. */
void verify_shells_are_closed(const verify_task *task, uint32_t layer);

typedef struct verify_winding {
    int64_t all;
    int64_t structure;
} verify_winding;

/* Sets the numbers just in front of a patch and just behind it. No closed polygon may cross the
 * patch or end within it. */
void verify_winding_beside(const verify_task *task, uint32_t layer, const bsp_polygon *patch,
                           verify_winding sides[2]);

#endif
