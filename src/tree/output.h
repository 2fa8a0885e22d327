/* Writes finished trees into the level's arrays. */
#ifndef BSP_TREE_OUTPUT_H
#define BSP_TREE_OUTPUT_H

#include "common/level/bounds.h"
#include "tree/work_tree.h"

/* `tree` holds a tree for each of the level's models, rooted at `roots`, with its contents found.
 * On entry each model's `splits` holds how many face pieces its tree was given. */
void bsp_output_trees(const bsp_job *job, bsp_arena *scratch, const bsp_work_tree *tree,
                      const bsp_branch *roots, bsp_level *level);

#endif
