/* Wavefront OBJ: vertices, faces, and the names of objects and materials. A file with lines and no
 * faces is a plan. Normals, colours and material libraries are read only for writers that keep
 * them. */
#ifndef BSP_FORMATS_OBJ_H
#define BSP_FORMATS_OBJ_H

#include "formats/reader.h"

typedef struct bsp_obj_corner {
    bsp_vec3 normal; /* Zero if it has none that is usable. */
    bsp_vec3 colour; /* White if it has none. */
    bool has_colour, has_texcoords;
} bsp_obj_corner;

/* It starts zeroed, and lives in the reading's scratch arena. */
typedef struct bsp_obj_attributes {
    BSP_ARRAY(bsp_obj_corner) corners; /* By outline corner. */
    BSP_ARRAY(const char *) libraries; /* The names after mtllib. */
} bsp_obj_attributes;

/* bsp_read_obj, which also fills in the attributes unless they are NULL. */
bsp_status bsp_read_obj_attributes(const bsp_reading *reading, bsp_bytes contents,
                                   bsp_obj_attributes *attributes);

#endif
