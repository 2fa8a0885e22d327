/* An OBJ file's material libraries: each material's colour, opacity and diffuse texture. */
#ifndef BSP_FORMATS_MTL_H
#define BSP_FORMATS_MTL_H

#include "common/base/string_map.h"
#include "formats/reader.h"

typedef struct bsp_mtl_material {
    bsp_vec3 diffuse, emissive; /* Each from 0 to 1. */
    double opacity;
    const char *texture; /* Its path from the main input's folder, or NULL. */
} bsp_mtl_material;

#define BSP_MTL_DEFAULT ((bsp_mtl_material){.diffuse.v = {0.8, 0.8, 0.8}, .opacity = 1})

/* Zeroed, it is empty. It lives in the reading's scratch arena. */
typedef struct bsp_mtl_library {
    BSP_ARRAY(bsp_mtl_material) materials;
    bsp_string_map by_name;
} bsp_mtl_library;

/* Adds the materials of the files that one "mtllib" statement names. The geometry is sound without
 * them, so a file that cannot be read, and what is passed over in one, only get warnings. */
void bsp_read_mtl(const bsp_reading *reading, const char *names, bsp_mtl_library *library);

#endif
