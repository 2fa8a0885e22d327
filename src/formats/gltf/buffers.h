/* The bytes of a glTF file's buffers: its own, or those of files in or below its folder. */
#ifndef BSP_FORMATS_GLTF_BUFFERS_H
#define BSP_FORMATS_GLTF_BUFFERS_H

#include "formats/gltf/document.h"

/* Decodes a data URI, or loads the file that a relative one names. */
bsp_status gltf_load_uri(const bsp_reading *reading, const char *uri, bsp_bytes *bytes,
                         bsp_error *err);

/* The bytes of an element of "buffers" or of "bufferViews"; none after an error. */
bsp_bytes gltf_buffer_bytes(gltf_document *document, const gltf_value *buffer);
bsp_bytes gltf_view_bytes(gltf_document *document, const gltf_value *view);

#endif
