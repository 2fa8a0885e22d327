/* The interface of a source reader, and the reader of each format. */
#ifndef BSP_FORMATS_READER_H
#define BSP_FORMATS_READER_H

#include "formats/source.h"

typedef struct bsp_reading {
    bsp_scene *scene;   /* Empty at first. The reader does not finish it. */
    bsp_arena *scratch; /* Freed when the reader returns. */
    const bsp_import_options *options;
    const bsp_warnings *warnings;
    bsp_source *source;
    bsp_error *err;
} bsp_reading;

bsp_status bsp_read_gltf(const bsp_reading *reading, bsp_bytes contents); /* Or .glb. */
bsp_status bsp_read_map(const bsp_reading *reading, bsp_bytes contents);
bsp_status bsp_read_json_plan(const bsp_reading *reading, bsp_bytes contents);
bsp_status bsp_read_obj(const bsp_reading *reading, bsp_bytes contents);
bsp_status bsp_read_wad(const bsp_reading *reading, bsp_bytes contents);

#endif
