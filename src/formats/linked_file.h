/* Loads the files that a mesh names: buffers, images and material libraries. */
#ifndef BSP_FORMATS_LINKED_FILE_H
#define BSP_FORMATS_LINKED_FILE_H

#include "formats/reader.h"

/* Loads into the reading's scratch arena, and records the path in its source. `name` is taken from
 * the main input's folder, and must not lead out of it: a downloaded model must not be able to
 * copy other files of the user's into an output. The message of a failure includes the name. */
bsp_status bsp_load_linked_file(const bsp_reading *reading, const char *name, bsp_bytes *bytes,
                                bsp_error *err);

#endif
