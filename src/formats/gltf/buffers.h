/* The bytes of a glTF file's buffers: its own, or those of files in or below its folder. */
#ifndef BSP_FORMATS_GLTF_BUFFERS_H
#define BSP_FORMATS_GLTF_BUFFERS_H

#include "formats/gltf/document.h"

/* The bytes of an element of "bufferViews"; none after an error. */
bsp_bytes gltf_view_bytes(gltf_document *document, const gltf_value *view);

#endif
