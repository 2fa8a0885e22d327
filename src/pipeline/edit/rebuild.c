#include "pipeline/edit/rebuild.h"

#include <string.h>

#include "common/level/meta.h"
#include "pipeline/edit/addition.h"

bool bsp_is_structure(const bsp_source_geometry *geometry)
{
    const bsp_scene *const scene = geometry->scene;
    for (uint32_t i = 0; i < geometry->count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[geometry->surfaces[i]];
        if (surface->brush == BSP_NONE
                ? bsp_polygon_is_structure(surface->flags)
                : bsp_brush_type_is_structure(scene->brushes.items[surface->brush].type))
            return true;
    }
    return false;
}

static bool same_plane(const bsp_level *const levels[2], bsp_plane_ref first, bsp_plane_ref second)
{
    const bsp_plane *const a = &bsp_level_planes(levels[0])[bsp_plane_index(first)];
    const bsp_plane *const b = &bsp_level_planes(levels[1])[bsp_plane_index(second)];
    return bsp_plane_is_flipped(first) == bsp_plane_is_flipped(second) &&
           a->distance == b->distance && memcmp(a->normal, b->normal, sizeof a->normal) == 0;
}

static bool same_portal(const bsp_level *const levels[2], uint32_t portal)
{
    const bsp_portal *const a = &levels[0]->portals.items[portal];
    const bsp_portal *const b = &levels[1]->portals.items[portal];
    bool same = a->flags == b->flags && a->clusters[0] == b->clusters[0] &&
                a->clusters[1] == b->clusters[1] && a->ring.edges.count == b->ring.edges.count &&
                same_plane(levels, a->ring.plane, b->ring.plane);
    for (uint32_t i = 0; same && i < a->ring.edges.count; i++)
        same = same_plane(levels, levels[0]->edges.items[a->ring.edges.first + i],
                          levels[1]->edges.items[b->ring.edges.first + i]);
    return same;
}

static bool same_portals(const bsp_level *a, const bsp_level *b)
{
    bool same = a->scene.precision.step == b->scene.precision.step &&
                a->clusters.count == b->clusters.count && a->portals.count == b->portals.count;
    for (uint32_t i = 0; same && i < a->portals.count; i++)
        same = same_portal((const bsp_level *const[]){a, b}, i);
    return same;
}

bsp_status bsp_rebuild(bsp_arena *arena, const bsp_source_objects *sources,
                       const bsp_build_options *options, const bsp_level *old,
                       bool structure_changed, bsp_level *level, bsp_error *err)
{
    /* The source's own faults were reported when it was compiled. */
    bsp_build_options quiet = *options;
    quiet.warnings = (bsp_warnings){0};
    const bsp_scene scene = bsp_static_scene_of(arena, sources, options->workers);
    bsp_error cause = {.line = 0};
    if (bsp_build_static(&scene, &quiet, level, &cause) != BSP_OK)
        return bsp_fail_because(err, bsp_level_source_name(arena, old), &cause);
    if (old->models.items[0].flags & ~level->models.items[0].flags & BSP_MODEL_SEALED)
        bsp_warn(&options->warnings, BSP_NOWHERE, "the level is no longer sealed");

    json_t *const meta = bsp_level_meta(arena, old);
    if (!structure_changed && same_portals(old, level)) {
        level->pvs = old->pvs;
        BSP_DETACH(arena, level->pvs);
    } else {
        json_object_del(meta, "vis");
    }
    bsp_level_set_meta(level, meta);
    level->foreign = old->foreign;
    return BSP_OK;
}
