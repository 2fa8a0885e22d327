/* Adds an entity's brushes and patches to the scene. */
#ifndef BSP_FORMATS_MAP_GEOMETRY_H
#define BSP_FORMATS_MAP_GEOMETRY_H

#include "formats/map/contents.h"

/* What is gathered for one entity of the scene, from its own brushes and from prefabs. */
typedef struct bsp_map_body {
    bsp_map_class class;
    bool has_pivot;
    bsp_vec3 pivot; /* In the world. */
} bsp_map_body;

/* Adds them to an object. Its transform must lead to world space: a pivot is subtracted later. */
bsp_status bsp_map_add_geometry(const bsp_reading *reading, const bsp_map_document *document,
                                const bsp_map_entity *entity, uint32_t object, bsp_map_body *body);

/* The box around the brushes of a finished scene, in units. It allocates in the scene's arena. */
bsp_box bsp_map_bounds_of_brushes(const bsp_scene *scene);

#endif
