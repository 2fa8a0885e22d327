/* The checks that make a decoded .bsp safe to walk. A file that passes them has:
 *
 * - a world model;
 * - every index and range within its lump, save where decoded.h says otherwise (an empty range may
 *   start anywhere, and a texinfo's texture counts only if the file has textures);
 * - finite planes and vertices;
 * - a tree of nodes below each model's head, though leaves may be shared;
 * - no cycle of clipnodes. They may be shared, so a walk of every path can be exponential;
 * - ranges that together are not far longer than their lump, so that a loop over all is linear.
 *
 * The geometry may still be wrong in any way; a face may even have fewer than three corners. */
#ifndef BSP_FORMATS_BSP_VALIDATE_H
#define BSP_FORMATS_BSP_VALIDATE_H

#include "formats/bsp/decoded.h"

typedef struct bsp_quake_damage {
    bsp_quake_lump lump;
    uint32_t record;
    const char *cause; /* Such as "plane 900 is out of range: there are 40". */
} bsp_quake_damage;

typedef BSP_ARRAY(bsp_quake_damage) bsp_quake_damages;

/* Lists what fails the checks, up to `most` items. */
bsp_quake_damages bsp_quake_find_damage(bsp_arena *arena, const bsp_quake_file *file,
                                        uint32_t most);

/* Fails with the first of those. */
bsp_status bsp_quake_validate(bsp_arena *arena, const bsp_quake_file *file, bsp_error *err);

#endif
