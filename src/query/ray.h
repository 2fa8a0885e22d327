/* Tracing a ray through the cells of the tree, which is slower but cannot slip through a seam. It
 * sees contents, not faces, so it passes through sheets. */
#ifndef BSP_QUERY_RAY_H
#define BSP_QUERY_RAY_H

#include "query/contact.h"

typedef struct bsp_ray_entry {
    double fraction;
    bsp_plane_ref plane; /* Facing either way; BSP_NONE if it crossed none there. */
    bsp_contents contents;
} bsp_ray_entry;

/* Finds where the body's centre first enters contents of the mask. Touching is not entering,
 * and a ray that lies in a plane counts as in front of it. */
bool bsp_ray_enters(const bsp_index *index, uint32_t model, const bsp_body *body, bsp_mask mask,
                    bsp_ray_entry *entry);

#endif
