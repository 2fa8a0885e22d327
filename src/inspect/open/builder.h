/* The steps of copying a stored tree into a bsp_level, which all kinds of file share. */
#ifndef BSP_INSPECT_OPEN_BUILDER_H
#define BSP_INSPECT_OPEN_BUILDER_H

#include "inspect/open.h"

/* A negative child c is leaf -1 - c. */
typedef struct bsp_stored_node {
    bsp_plane_ref plane;
    int32_t children[2];
    uint32_t copied_for; /* Zero at first; then 1 + the last model that has a copy. */
} bsp_stored_node;

/* Starts an empty level whose grid has room around the box. Fails if that is absurdly large.
 *
 * A face takes its contents from its surface's brush, so brush c and surface c are made to stand
 * for contents c. The brushes have no sides. */
bsp_status bsp_builder_start(bsp_arena *arena, bsp_inspected *file, bsp_source_kind kind,
                             const bsp_box *box, bsp_error *err);

/* The points where normal . p = distance. One that misses the grid is moved to its edge. */
bsp_plane_ref bsp_builder_plane(bsp_level *level, bsp_vec3 normal, double distance);

uint32_t bsp_builder_surface(bsp_level *level, const char *material, bsp_contents contents,
                             const bsp_mapping *mapping);

/* Adds a model with a copy of the tree, and empty leaves. A node that has several parents is copied
 * for each, though a later copy leaves out the planes that miss its cell. Fails if the level then
 * has far more than the `count` that are stored. */
bsp_status bsp_builder_model(bsp_inspected *file, bsp_stored_node *nodes, uint32_t count,
                             int32_t root, const bsp_box *frame, bsp_error *err);

/* Adds a drawn face to the last model. Its corners run counter-clockwise. */
void bsp_builder_face(bsp_inspected *file, uint32_t number, bsp_plane_ref plane, uint32_t surface,
                      const bsp_vec3 *corners, uint32_t count);

/* Adds an entity, and then its keys, which must be distinct. */
void bsp_builder_entity(bsp_level *level, const char *classname, const bsp_vec3 *origin,
                        uint32_t model);
void bsp_builder_pair(bsp_level *level, const char *key, const char *value);

/* These fill in a bsp_inspected that has its kind, its bytes and its hull. */
bsp_status bsp_open_quake(bsp_arena *arena, bsp_inspected *file, bsp_error *err);
bsp_status bsp_open_doom(bsp_arena *arena, const bsp_open_options *options, bsp_inspected *file,
                         bsp_error *err);

/* Parts of bsp_open_quake. The first adds the last model's surfaces as triangles, and sets the
 * level's faces for each. */
void bsp_add_quake3_faces(bsp_inspected *file, uint32_t first_surface, bsp_range *faces);
bsp_status bsp_add_quake_pvs(bsp_inspected *file, bsp_error *err);

#endif
