/* Overrides: mobilities, helper materials and exclusions that the caller gives. */
#ifndef BSP_FORMATS_OVERRIDES_H
#define BSP_FORMATS_OVERRIDES_H

#include "formats/exclude.h"

typedef struct bsp_named_mobility {
    const char *name; /* Of one or more objects. It need not end with a NUL. */
    size_t length;
    uint32_t mobility;
} bsp_named_mobility;

typedef struct bsp_overrides {
    const bsp_named_mobility *mobilities;
    uint32_t mobility_count;
    const char *helper_material; /* Polygons that have it become helpers. May be NULL. */
    bsp_patterns exclusions;
} bsp_overrides;

/* For a scene that is not yet finished. Fails if no object has one of the names. */
bsp_status bsp_override(bsp_scene *scene, const bsp_overrides *overrides,
                        const bsp_warnings *warnings, bsp_error *err);

#endif
