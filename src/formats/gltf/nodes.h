/* The glTF 2.0 reader: each node of the default scene, and each GPU instance, is an object. */
#ifndef BSP_FORMATS_GLTF_NODES_H
#define BSP_FORMATS_GLTF_NODES_H

#include "formats/gltf/primitives.h"

typedef BSP_ARRAY(gltf_placement) gltf_placements;

/* Adds the objects and outlines to the reading's scene. The placements live in its scratch arena,
 * and those of one node are consecutive. */
gltf_placements gltf_read_scene(gltf_document *document);

#endif
