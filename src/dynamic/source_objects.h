/* Source objects: the objects with their untransformed geometry, from which new scenes are made.
 * Each scene starts from the same points and one transform, so rounding never adds up. */
#ifndef BSP_DYNAMIC_SOURCE_OBJECTS_H
#define BSP_DYNAMIC_SOURCE_OBJECTS_H

#include "common/scene/scene.h"

/* An object's surfaces, in rising order. Their planes are not used. */
typedef struct bsp_source_geometry {
    const bsp_scene *scene;
    const uint32_t *surfaces;
    uint32_t count;
} bsp_source_geometry;

typedef struct bsp_source_objects {
    bsp_scene tables;                          /* All of a scene but its geometry. */
    BSP_ARRAY(bsp_source_geometry) geometries; /* By object. */
} bsp_source_objects;

/* Borrows the scene, which must not move in memory. */
bsp_source_objects bsp_source_objects_of(bsp_arena *arena, const bsp_scene *scene);

/* Points a scene at the sources' present objects, names, materials and mappings. */
void bsp_share_source_tables(const bsp_source_objects *sources, bsp_scene *scene);

/* The largest coordinate of an object's points under its transform, in the source's units. */
double bsp_object_reach(const bsp_source_objects *sources, uint32_t object);

bool bsp_object_fits_grid(const bsp_source_objects *sources, uint32_t object);

bool bsp_same_transform(const bsp_object *a, const bsp_object *b);

/* These make finished scenes that borrow from the sources. What is in them must fit the grid. */

/* All the objects, of which only those that are not mobile have their geometry. */
bsp_scene bsp_static_scene_of(bsp_arena *arena, const bsp_source_objects *sources,
                              uint32_t workers);

/* One object, as the first of a world of its own. */
bsp_scene bsp_isolated_scene_of(bsp_arena *arena, const bsp_source_objects *sources,
                                uint32_t object);

/* Appends a surface with its points and edges, and with its brush if it is the first side. Plane
 * references stay as they are. */
void bsp_copy_surface(bsp_scene *to, const bsp_scene *from, uint32_t surface, uint32_t object);

/* A scene that shares all but the geometry with another, and has no planes. */
bsp_scene bsp_scene_like(bsp_arena *arena, const bsp_scene *scene);

#endif
