/* What the writers of other programs' formats share. pipeline/export.h chooses among them. */
#ifndef BSP_TARGETS_EXPORT_H
#define BSP_TARGETS_EXPORT_H

#include "common/level/level.h"
#include "formats/textures/search.h"
#include "targets/doom/rebuild.h"
#include "targets/mesh/options.h"
#include "targets/quake/options.h"

typedef struct bsp_export_options {
    const char *input; /* The file that the level came from. Those it names are sought beside it. */
    uint32_t workers;  /* 0 uses every core. Never changes the result. */
    bsp_warnings warnings;
    bsp_source *source; /* Unless NULL, it gains the path of each file that is read. */
    bsp_texture_paths textures;
    bsp_quake_options quake;
    const struct bsp_light_options *light; /* Unless NULL, the pipeline lights a .bsp. */
    bsp_mesh_options mesh;
    bsp_doom_options doom;
} bsp_export_options;

typedef struct bsp_export_file {
    const char *path;
    bsp_bytes contents; /* With NULL for data, a stale file of that name is to be removed. */
} bsp_export_file;

typedef BSP_ARRAY(bsp_export_file) bsp_export_files;

/* Appends the file for `path`, and any that go beside it. They live in the arena; nothing is
 * written to disk. */
typedef bsp_status bsp_export_writer(bsp_arena *arena, const bsp_level *level, const char *path,
                                     const bsp_export_options *options, bsp_export_files *files,
                                     bsp_error *err);

#endif
