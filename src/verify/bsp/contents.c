/* Checks that the leaves have the contents that the brushes give them, but for filled space that no
 * entity is in.
 *
 * As for clip hulls, it is enough to look at the portals between different contents and at one
 * point of each brush. A portal must lie on a brush of its stronger side, and pass through no brush
 * that is stronger than its weaker side. */
#include "formats/bsp/layout.h"
#include "verify/bsp/source.h"

/* Quake 2's sky is a texture on solid. */
static bsp_contents contents_of(const verify_map *map, const verify_solid *solid)
{
    if (solid->brush == BSP_NONE)
        return BSP_CONTENTS_EMPTY;
    const bsp_contents contents =
        bsp_brush_type_contents(map->scene->brushes.items[solid->brush].type);
    return contents == BSP_CONTENTS_SKY && bsp_quake_is_quake2(map->subject->file->dialect)
               ? BSP_CONTENTS_SOLID
               : contents;
}

/* The brush that gives a point its contents, or NULL. */
static const verify_solid *strongest_at(bsp_arena *arena, const verify_map *map, uint32_t model,
                                        bsp_vec3 at, double margin)
{
    const bsp_indices near = verify_find_solids(arena, &map->solids, model, (bsp_box){at, at});
    const verify_solid *strongest = NULL;
    int best = -1;
    for (uint32_t i = 0; i < near.count; i++) {
        const verify_solid *const solid = &map->solids.items[near.items[i]];
        if (solid->brush == BSP_NONE || !verify_shape_holds(&solid->shape, at, margin))
            continue;
        const int rank =
            map->scene->precedence.rows[map->scene->brushes.items[solid->brush].type].contents_rank;
        strongest = rank > best ? solid : strongest;
        best = BSP_MAX(best, rank);
    }
    return strongest;
}

static bool is_in_sky_brush(bsp_arena *arena, const verify_map *map, uint32_t model, bsp_vec3 at)
{
    const bsp_indices near = verify_find_solids(arena, &map->solids, model, (bsp_box){at, at});
    for (uint32_t i = 0; i < near.count; i++) {
        const verify_solid *const solid = &map->solids.items[near.items[i]];
        if (contents_of(map, solid) == BSP_CONTENTS_SKY &&
            verify_shape_holds(&solid->shape, at, VERIFY_TOLERANCE))
            return true;
    }
    return false;
}

/* Solid in the file may be filled space. Compilers differ on solid that overlaps sky. */
static void check_point(const verify_job *job, bsp_severity severity, const verify_hull *hull,
                        bsp_vec3 at)
{
    const verify_map *const map = job->context;
    const bsp_contents found = verify_hull_contents_at(hull, at);
    if (found == BSP_CONTENTS_SOLID)
        return;
    const verify_solid *const solid =
        strongest_at(job->scratch, map, hull->model, at, -VERIFY_TOLERANCE / 2);
    const verify_solid *const beside =
        strongest_at(job->scratch, map, hull->model, at, VERIFY_TOLERANCE / 2);
    if (!solid || !beside || contents_of(map, solid) == found || contents_of(map, beside) == found)
        return;
    if (found == BSP_CONTENTS_SKY && is_in_sky_brush(job->scratch, map, hull->model, at))
        return;
    const bool is_described = verify_would_describe(job, severity, BSP_CHECK_CONTENTS);
    verify_report(job, severity, BSP_CHECK_CONTENTS, (verify_position){true, at, solid->place},
                  "leaf %u is %s within %s, which is %s",
                  bsp_quake_leaf_at(hull->file, hull->model, at), bsp_contents_name(found),
                  is_described ? verify_solid_name(job->scratch, &map->solids, solid) : "",
                  bsp_contents_name(contents_of(map, solid)));
}

static void check_portal(const verify_job *job, const verify_hull *hull,
                         const verify_portal *portal)
{
    const verify_map *const map = job->context;
    const bsp_contents weaker = portal->contents[BSP_FRONT];
    const bsp_contents stronger = portal->contents[BSP_BACK];
    const bsp_indices near = verify_find_solids(job->scratch, &map->solids, hull->model,
                                                verify_polygon_box(portal->polygon));
    verify_shapes covers = {0};
    for (uint32_t i = 0; i < near.count; i++) {
        const verify_solid *const solid = &map->solids.items[near.items[i]];
        const bsp_contents contents = contents_of(map, solid);
        if (contents == stronger || (stronger == BSP_CONTENTS_SOLID && solid->may_be_solid))
            BSP_PUSH(job->scratch, covers, solid->shape);
        if (bsp_stronger_contents(contents, weaker) == weaker)
            continue;
        const verify_excess excess =
            verify_excess_inside(job->scratch, portal->polygon, &solid->shape);
        if (excess.found)
            check_point(job, verify_severity_of(excess), hull,
                        verify_moved(excess.at, portal->plane.normal, VERIFY_TOLERANCE / 4));
    }
    const verify_excess spare = verify_excess_outside(job->scratch, portal->polygon, &covers);
    if (spare.found)
        verify_report(job, verify_severity_of(spare), BSP_CHECK_CONTENTS, verify_at(spare.at),
                      "node %d of model %u has %s on one side, where no brush is %s", portal->node,
                      hull->model, bsp_contents_name(stronger), bsp_contents_name(stronger));
}

static void check_centre(const verify_job *job, uint32_t index)
{
    const verify_map *const map = job->context;
    const verify_solid *const solid = &map->solids.items[index];
    if (solid->model == BSP_NONE || contents_of(map, solid) == BSP_CONTENTS_EMPTY ||
        !verify_shape_holds(&solid->shape, solid->centre, -VERIFY_TOLERANCE))
        return;
    const verify_hull hull = verify_hull_of(map->subject->file, solid->model, 0);
    const bool is_thick = verify_shape_holds(&solid->shape, solid->centre, -VERIFY_NOTICEABLE / 2);
    check_point(job, is_thick ? BSP_FAULT : BSP_NOTE, &hull, solid->centre);
}

static bool is_clear(bsp_arena *arena, const verify_map *map, uint32_t hull, bsp_vec3 at)
{
    const bsp_box *const box =
        &bsp_game_of(bsp_quake_game(map->subject->file->dialect))->hulls[hull];
    const bsp_indices near = verify_find_solids(
        arena, &map->solids, 0, (bsp_box){bsp_vec3_add(at, box->min), bsp_vec3_add(at, box->max)});
    for (uint32_t i = 0; i < near.count; i++) {
        const verify_solid *const solid = &map->solids.items[near.items[i]];
        const verify_shape expanded = verify_shape_expanded(arena, &solid->shape, box);
        const bool blocks = hull == 0 ? !bsp_contents_is_open(contents_of(map, solid))
                                      : solid->allowed_hulls >> hull & 1;
        if (blocks && verify_shape_holds(&expanded, at, VERIFY_TOLERANCE))
            return false;
    }
    return true;
}

/* A room that was wrongly filled has no portals to check, so only its entities can tell. */
static void check_entity(const verify_job *job, uint32_t index)
{
    const verify_map *const map = job->context;
    const bsp_entity *const entity = &map->scene->entities.items[index];
    const bool is_player = entity->flags & BSP_ENTITY_PLAYER;
    const uint32_t hull_count = is_player ? BSP_MIN(map->subject->hull_count, 2) : 1;
    for (uint32_t number = 0; number < hull_count && entity->flags & BSP_ENTITY_SEED; number++) {
        const verify_hull hull = verify_hull_of(map->subject->file, 0, number);
        if (verify_hull_contents_at(&hull, entity->origin) == BSP_CONTENTS_SOLID &&
            is_clear(job->scratch, map, number, entity->origin))
            verify_report(
                job, is_player ? BSP_FAULT : BSP_NOTE, BSP_CHECK_FILL,
                (verify_position){true, entity->origin, bsp_scene_entity_place(map->scene, index)},
                "entity %u is in the open, but hull %u is solid there", index, number);
    }
}

void verify_map_contents(const verify_map *map)
{
    const verify_run *const run = &map->subject->run;
    verify_each_portal(map->subject, 0, 1, check_portal, map);
    verify_for_each(run, map->scene->brushes.count, check_centre, map);
    verify_for_each(run, map->scene->entities.count, check_entity, map);
    verify_tally(run, BSP_CHECK_CONTENTS, "brushes whose contents the leaves have",
                 map->scene->brushes.count);
}
