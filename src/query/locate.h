/* Where a point is, and what the PVS lets it see. */
#ifndef BSP_QUERY_LOCATE_H
#define BSP_QUERY_LOCATE_H

#include "query/index.h"

typedef struct bsp_location {
    uint32_t leaf;
    uint32_t cluster; /* Or BSP_NONE. */
    bsp_contents contents;
} bsp_location;

/* A point on a node's plane or on a wall counts as in front of it. */
bsp_location bsp_locate(const bsp_index *index, uint32_t model, bsp_vec3 point);

bsp_mask bsp_contents_at(const bsp_index *index, uint32_t model, const bsp_vec3 *point);

/* NULL, which sees everything, for BSP_NONE or a level with no PVS. */
const uint8_t *bsp_pvs_row(const bsp_level *level, uint32_t cluster);

/* The row for an eye. It is NULL in any model but the world, and within solid detail, whence the
 * eye looks through the gap that the detail has made in the faces around it. */
const uint8_t *bsp_pvs_row_at(const bsp_index *index, uint32_t model, bsp_vec3 eye);

/* Every row sees BSP_NONE. */
static inline bool bsp_row_sees(const uint8_t *row, uint32_t cluster)
{
    return !row || cluster == BSP_NONE || (row[cluster / 8] >> (cluster % 8) & 1);
}

/* False only if the PVS hides the one point of the world from the other. */
bool bsp_may_see(const bsp_index *index, bsp_vec3 from, bsp_vec3 to);

#endif
