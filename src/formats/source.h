/* Reads a source file of any format into a scene. */
#ifndef BSP_FORMATS_SOURCE_H
#define BSP_FORMATS_SOURCE_H

#include "common/scene/finish.h"
#include "formats/overrides.h"

/* Fetches the files that an input names, as bsp_file_read does. */
typedef struct bsp_loader {
    bsp_status (*load)(void *context, bsp_arena *arena, const char *path, bsp_bytes *out,
                       bsp_error *err);
    void *context;
} bsp_loader;

/* How to read a .map file. */
typedef struct bsp_map_options {
    uint32_t game;  /* A bsp_game_id; BSP_GAME_UNKNOWN to guess it from the file. */
    bool no_detail; /* All detail is structure. */
    /* The brushes of these classes are left out. omit_detail stands for all four. */
    bool omit_detail, omit_detail_wall, omit_detail_fence, omit_detail_illusionary;
    bool bmodel_contents;    /* Brush entities keep their textures' contents in any game. */
    bool no_skip;            /* Skip textures are drawn. */
    bool no_trigger_models;  /* A trigger gets the keys "mins" and "maxs" in place of a model. */
    const char *added;       /* Another map to append, or NULL. */
    const char *given_flags; /* As in bsp_settings. Worldspawn's keys can set the switches above. */
} bsp_map_options;

typedef struct bsp_import_options {
    bsp_up_axis up;    /* For formats that do not say. */
    const char *level; /* Which level of a WAD; NULL if none is named. */
    bsp_loader loader; /* By default it reads regular files, and no devices or pipes. */
    bsp_map_options map;
    bsp_overrides overrides;
    bsp_finish_options finish;
} bsp_import_options;

bsp_import_options bsp_import_defaults(void);

/* A file that an input names, such as a prefab. */
typedef struct bsp_named_file {
    const char *name; /* From the main input's folder, unless it was named by a whole path. */
    uint64_t size;
    uint32_t crc32;
} bsp_named_file;

/* What was read to make a scene. */
typedef struct bsp_source {
    const char *format; /* "map", "obj" */
    uint64_t size;      /* Of the main input. */
    uint32_t crc32;
    BSP_ARRAY(const char *) paths; /* Each file once, as it was opened; the main input first. */
    BSP_ARRAY(bsp_named_file) named;
} bsp_source;

/* Reads the format that the extension names, and finishes the scene, which lives in the arena. */
bsp_status bsp_import(bsp_arena *arena, const char *path, const bsp_import_options *options,
                      bsp_scene *scene, bsp_source *source, bsp_error *err);

/* The same for bytes that are already in memory, with a NUL after them. `path` gives the format,
 * and the folder in which to look for other files. */
bsp_status bsp_import_bytes(bsp_arena *arena, const char *path, bsp_bytes contents,
                            const bsp_import_options *options, bsp_scene *scene, bsp_source *source,
                            bsp_error *err);

#endif
