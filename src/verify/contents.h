/* Compares the contents that the tree has beside a polygon with those that the scene has there. */
#ifndef BSP_VERIFY_CONTENTS_H
#define BSP_VERIFY_CONTENTS_H

#include "verify/classify.h"

/* Checks the leaves and clusters on one side of a sample, and yields its parts cluster by cluster.
 * Outside the world there is one part, in no cluster. */
typedef struct verify_comparison {
    const verify_task *task;
    verify_subject subject;
    verify_side space;
    uint32_t side;
    bsp_tree_filter filter;
} verify_comparison;

verify_comparison verify_comparison_start(const verify_task *task, verify_subject subject,
                                          const verify_sample *sample, uint32_t side);

bool verify_comparison_next(verify_comparison *comparison, const bsp_polygon **part,
                            uint32_t *cluster);

#endif
