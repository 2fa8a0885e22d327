/* The portals of a stored hull: the polygons in which its leaves touch. */
#ifndef BSP_VERIFY_BSP_PORTALS_H
#define BSP_VERIFY_BSP_PORTALS_H

#include "verify/bsp/hull.h"

/* Its front is the side with the weaker contents. */
typedef struct verify_portal {
    verify_polygon polygon;
    verify_plane plane;
    int32_t node;
    int32_t leaves[2]; /* As children. */
    bsp_contents contents[2];
} verify_portal;

typedef BSP_ARRAY(verify_portal) verify_portal_list;

/* Lists those within the box whose sides differ in contents, and with `open_too` also those between
 * two open leaves. Returns false if the hull has far more cells than it has nodes, as can happen
 * where clipnodes are shared. */
bool verify_find_portals(bsp_arena *arena, bsp_arena *scratch, const verify_hull *hull,
                         const bsp_box *box, bool open_too, verify_portal_list *portals);

#endif
