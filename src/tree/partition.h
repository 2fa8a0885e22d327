/* Recursive partition: divides sets of pieces by splitters, into subtrees. */
#ifndef BSP_TREE_PARTITION_H
#define BSP_TREE_PARTITION_H

#include "tree/splitter.h"
#include "tree/work_tree.h"

/* Divides the pieces that each leaf holds, until all lie on nodes or, in a sector tree, until
 * they are the walls of sectors. New branches and pieces come from the arena. */
void bsp_partition(const bsp_job *job, bsp_arena *arena, const bsp_policy *policy,
                   bsp_branch *const *leaves, uint32_t count);

/* A solid tree of copies of the pieces that `wanted` accepts, built for speed alone. */
bsp_work_tree bsp_temp_tree(const bsp_job *job, bsp_arena *arena, bsp_pieces pieces,
                            bool (*wanted)(const bsp_scene *scene, const bsp_piece *piece));

#endif
