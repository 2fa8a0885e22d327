/* The faces of finished trees, and the lists of them that nodes and leaves hold. */
#ifndef BSP_FACES_H
#define BSP_FACES_H

#include "build/draft.h"

/* The level already has the draft's models, nodes and leaves. */
void bsp_add_faces(const bsp_job *job, bsp_arena *scratch, const bsp_draft *draft,
                   bsp_level *level);

#endif
