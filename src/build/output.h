/* Finished trees into the level's arrays. */
#ifndef BSP_OUTPUT_H
#define BSP_OUTPUT_H

#include "build/draft.h"

/* The draft has a tree for each of the level's models, rooted at `roots`, with its contents found.
 * On entry each model's `splits` holds how many face pieces its tree was given. */
void bsp_output_trees(const bsp_job *job, bsp_arena *scratch, const bsp_draft *draft,
                      const bsp_branch *roots, bsp_level *level);

#endif
