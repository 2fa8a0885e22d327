/* Builds a small level again, to record each node's candidate splitters for the explorer. */
#ifndef BSP_PIPELINE_SPLIT_CHOICES_H
#define BSP_PIPELINE_SPLIT_CHOICES_H

#include "common/base/json.h"
#include "common/level/level.h"

/* The `choices` of the explorer's payload, which the arena owns. NULL if the scene is too large or
 * does not build. A node is left out unless the new build made the same choices down to it. */
json_t *bsp_split_choices(bsp_arena *arena, const bsp_level *level);

#endif
