/* Builds a plain glTF scene, with no visibility, from triangles, materials and nodes. */
#ifndef BSP_TARGETS_MESH_PLAIN_BUILDER_H
#define BSP_TARGETS_MESH_PLAIN_BUILDER_H

#include "common/geometry/vec3.h"
#include "formats/gltf/glb.h"

enum plain_attributes { PLAIN_NORMALS = 1 << 0, PLAIN_TEXCOORDS = 1 << 1, PLAIN_COLOURS = 1 << 2 };

/* In glTF's axes, with v running down. */
typedef struct plain_vertex {
    bsp_vec3 position, normal, colour;
    double u, v;
} plain_vertex;

typedef enum plain_alpha { PLAIN_OPAQUE, PLAIN_MASK, PLAIN_BLEND } plain_alpha;

#define PLAIN_GREY bsp_vec3_of(0.8, 0.8, 0.8) /* For a surface whose looks are unknown. */

typedef struct plain_material {
    const char *name;
    bsp_vec3 colour, emissive;
    double opacity;
    plain_alpha alpha;
    uint32_t texture; /* From plain_add_texture, or BSP_NONE. */
} plain_material;

typedef struct plain_builder {
    bsp_arena *arena;
    gltf_glb glb;
    bsp_json_edit *scene, *mesh;
    BSP_ARRAY(bool) moves; /* By node: whether the game may move it. */

    /* The primitive that is being gathered, three corners to a triangle. */
    BSP_ARRAY(plain_vertex) corners;
} plain_builder;

plain_builder plain_builder_new(bsp_arena *arena);

/* These return indices. The file is a PNG or a JPEG. */
uint32_t plain_add_texture(plain_builder *self, const char *name, bsp_bytes file);
uint32_t plain_add_material(plain_builder *self, const plain_material *material);

/* `parent` may be BSP_NONE. `extras` is a new reference, or NULL. */
uint32_t plain_add_node(plain_builder *self, const char *name, uint32_t parent, bool moves,
                        json_t *extras);

/* Sets a node's "translation" or "rotation", unless the first three numbers are zero. */
void plain_place_node(plain_builder *self, uint32_t node, const char *key, const double *numbers,
                      uint32_t count);

/* Adds the gathered corners, if there are any, to the mesh of a node as one primitive. Finish one
 * node before starting on another. */
void plain_end_primitive(plain_builder *self, uint32_t node, unsigned attributes,
                         uint32_t material);

#endif
