/* The faces of finished trees, and the lists of them that nodes and leaves hold. */
#ifndef BSP_TREE_FACES_H
#define BSP_TREE_FACES_H

#include "tree/merge.h"
#include "tree/work_tree.h"

/* The level already has the tree's models, nodes and leaves. */
void bsp_add_faces(const bsp_job *job, bsp_arena *scratch, const bsp_work_tree *tree,
                   bsp_level *level);

/* Merges the pieces that are fragments and look alike, using the list up. Faces that point the
 * same way as their planes come first. They live in the worker's `keep` arena. */
bsp_merged *bsp_merge_pieces(const bsp_job *job, const bsp_worker *worker, bsp_pieces pieces,
                             uint32_t *face_count);

/* Appends a face and its fragments, as yet without corners. */
void bsp_add_face(const bsp_merged *merged, bsp_level *level);

#endif
