/* Checks a .bsp against its map: the map's brushes in doubles, and the stages that use them. */
#ifndef BSP_VERIFY_BSP_SOURCE_H
#define BSP_VERIFY_BSP_SOURCE_H

#include "verify/bsp/solids.h"

/* A side of a brush, or a polygon of a patch. */
typedef struct verify_source_side {
    verify_polygon polygon; /* Empty if it counts for nothing. */
    verify_plane plane;
} verify_source_side;

typedef struct verify_map {
    const verify_file *subject;
    const bsp_scene *scene;
    uint32_t *models;          /* By model of the scene: that of the file. */
    verify_source_side *sides; /* By surface. */
    verify_solids solids;      /* By brush, and then one for each surface of no brush. */
} verify_map;

void verify_file_against_source(const verify_file *self, const bsp_scene *scene);

/* For Quake 2: replaces the scene by a copy that has what its textures' .wal files gave it. */
void verify_apply_wal_files(verify_map *map);

/* Sets `models`, or returns false if those of the map and the file do not pair. */
bool verify_pair_models(verify_map *map);

/* Each is in the file of its name. */
void verify_map_models(const verify_map *map);
void verify_map_contents(const verify_map *map);
void verify_map_surfaces(const verify_map *map);

static inline uint32_t verify_map_model_of(const verify_map *map, uint32_t object)
{
    return map->models[map->scene->objects.items[object].model];
}

#endif
