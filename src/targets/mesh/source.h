/* Reads a level's glTF or OBJ source again for an export, and checks that it still matches. */
#ifndef BSP_TARGETS_MESH_SOURCE_H
#define BSP_TARGETS_MESH_SOURCE_H

#include "formats/reader.h"
#include "targets/export.h"

typedef enum mesh_source_kind {
    MESH_SOURCE_NONE,
    MESH_SOURCE_GLTF,
    MESH_SOURCE_OBJ
} mesh_source_kind;

/* A reading, and all that it points to. It must not move in memory. */
typedef struct mesh_reading {
    bsp_reading reading;
    bsp_scene scene;
    bsp_import_options options;
    bsp_source files;
    bsp_warnings warnings; /* None at first: the compile has given those of the reader. */
} mesh_reading;

void mesh_reading_start(mesh_reading *self, bsp_arena *arena, const char *path, bsp_error *err);

/* Sets *path to the mesh that the level was compiled from: options->mesh.source, or else the input.
 * If the level has such a source and neither is it, a warning says what the output will lack. */
mesh_source_kind mesh_find_source(bsp_arena *arena, const bsp_level *level,
                                  const bsp_export_options *options, const char **path);

/* Fails unless the file has the size and the checksum that the level records. */
bsp_status mesh_load_source(bsp_arena *arena, const bsp_level *level, const char *path,
                            bsp_bytes *contents, bsp_error *err);

/* Fails if the level was edited, or if a buffer of the source has changed. `read` is unfinished. */
bsp_status mesh_check_source(bsp_arena *arena, const bsp_level *level, const mesh_reading *read,
                             bsp_error *err);

#endif
