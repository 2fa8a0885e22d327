#include "tree/fill.h"

#include "tree/csg.h"
#include "tree/drop_outside.h"
#include "tree/flood.h"
#include "tree/leak.h"

static const char *class_of(const bsp_scene *scene, uint32_t entity)
{
    const char *const classname = bsp_scene_value(scene, entity, "classname");
    return classname ? classname : "an entity";
}

static void warn_of_starts_in_solid(const bsp_flood *flood, const bsp_warnings *warnings)
{
    const bsp_scene *const scene = flood->job->scene;
    uint32_t next_seed = 0;
    for (uint32_t i = 0; i < scene->entities.count; i++) {
        const bsp_entity *const entity = &scene->entities.items[i];
        if (next_seed < flood->seeds.count && flood->seeds.items[next_seed].entity == i)
            next_seed++;
        else if (entity->flags & BSP_ENTITY_PLAYER)
            bsp_warn(warnings, bsp_scene_entity_place(scene, i),
                     "entity %u (%s) at (%g %g %g) is in solid", i, class_of(scene, i),
                     entity->origin.x, entity->origin.y, entity->origin.z);
    }
    if (flood->seeds.count == 0)
        bsp_warn(warnings, BSP_NOWHERE,
                 "no entity stands in open space, so the outside is not filled");
}

static const char *describe_cause(bsp_arena *arena, bsp_leak_cause cause, bsp_vec3 gap)
{
    if (cause == BSP_LEAK_STRAY_ENTITY)
        return "stands out in the void; move it into the level, or delete it";
    return bsp_alloc_printf(
        arena, "%s near (%.1f %.1f %.1f)",
        cause == BSP_LEAK_GAP
            ? "reaches the outside through a gap"
            : "is outside the sealed level: in the void, or in a room of its own with a portal",
        gap.x, gap.y, gap.z);
}

static bsp_status report_leak(const bsp_flood *flood, bsp_arena *scratch,
                              const bsp_build_options *options, bsp_level *level, bsp_error *err)
{
    const bsp_scene *const scene = &level->scene;
    const bsp_leak leak = bsp_trace_leak(flood, scratch);
    for (uint32_t i = 0; i < leak.path.count; i++)
        BSP_PUSH(scene->arena, level->leak, bsp_scene_to_units(scene, leak.path.items[i]));

    const bsp_vec3 origin = scene->entities.items[leak.entity].origin;
    const bsp_vec3 gap = bsp_scene_to_units(scene, leak.gap);
    const bsp_place place = bsp_scene_entity_place(scene, leak.entity);
    level->leak_at = leak.cause == BSP_LEAK_GAP ? gap : origin;
    bsp_fail(err, BSP_BAD_INPUT, place, "leak: entity %u (%s) at (%g %g %g) %s", leak.entity,
             class_of(scene, leak.entity), origin.x, origin.y, origin.z,
             describe_cause(scratch, leak.cause, gap));
    if (!options->allow_leak)
        return BSP_BAD_INPUT;
    bsp_warn(&options->warnings, place, "%s", err->message);
    return BSP_OK;
}

static bool has_only_narrow_portals(const bsp_flood *flood, uint32_t leaf)
{
    for (uint32_t i = flood->graph.starts[leaf]; i < flood->graph.starts[leaf + 1]; i++)
        if (!flood->narrow[flood->graph.links[i] / 2])
            return false;
    return true;
}

/* Planes that nearly meet cut sliver leaves out of open rooms, which a flood that avoids narrow
 * portals cannot enter. Left out, they would turn solid. */
static void flood_slivers(bsp_flood *flood, bsp_arena *scratch)
{
    bsp_indices pending = {0};
    for (uint32_t leaf = 0; leaf < flood->tree.leaves.count; leaf++)
        if (flood->inside[leaf])
            BSP_PUSH(scratch, pending, leaf);
    while (pending.count > 0) {
        const uint32_t leaf = BSP_POP(pending);
        for (uint32_t i = flood->graph.starts[leaf]; i < flood->graph.starts[leaf + 1]; i++) {
            const uint32_t next = bsp_leaf_across(&flood->graph, flood->graph.links[i]);
            if (!flood->inside[next] && !flood->outer[next] &&
                has_only_narrow_portals(flood, next)) {
                flood->inside[next] = true;
                BSP_PUSH(scratch, pending, next);
            }
        }
    }
}

static bsp_polygons find_plugs(const bsp_flood *flood, bsp_arena *scratch)
{
    bsp_polygons plugs = {0};
    for (uint32_t i = 0; i < flood->portals.count; i++) {
        const bsp_leaf_portal *const portal = &flood->portals.items[i];
        const bool faces_inward = flood->inside[portal->leaves[BSP_FRONT]];
        if (faces_inward != flood->inside[portal->leaves[BSP_BACK]])
            BSP_PUSH(scratch, plugs,
                     faces_inward ? portal->polygon : bsp_polygon_flip(scratch, portal->polygon));
    }
    return plugs;
}

static void record_plugs(const bsp_polygons *plugs, bsp_level *level, const bsp_warnings *warnings)
{
    const bsp_scene *const scene = &level->scene;
    for (uint32_t i = 0; i < plugs->count; i++) {
        const bsp_polygon *const plug = plugs->items[i];
        BSP_PUSH(scene->arena, level->plugs, bsp_level_add_ring(level, plug));
        const bsp_vec3 at = bsp_scene_to_units(scene, bsp_polygon_centre(plug));
        bsp_warn(warnings, BSP_NOWHERE, "closed a hairline crack, %.2g wide, at (%.1f %.1f %.1f)",
                 bsp_polygon_width(bsp_level_planes(level), plug) * scene->precision.step, at.x,
                 at.y, at.z);
    }
}

/* Floods exactly, and only if that leaks, again without passing hairline cracks. */
static bool seal(bsp_flood *flood, bsp_arena *scratch)
{
    const bsp_precision *const precision = &flood->job->scene->precision;
    if (bsp_flood_run(flood, scratch, 0))
        return true;
    if (!bsp_flood_run(flood, scratch, precision->crack / precision->step))
        return false;
    flood_slivers(flood, scratch);
    return true;
}

bsp_status bsp_fill(const bsp_job *job, bsp_arena *arena, const bsp_build_options *options,
                    const bsp_scene_polygons *source, bsp_pieces *pieces, bsp_level *level,
                    bsp_error *err)
{
    if (options->no_fill)
        return BSP_OK;
    bsp_model *const world = &level->models.items[0];
    bsp_arena *const scratch = bsp_arena_child(arena);
    bsp_flood flood = bsp_flood_prepare(job, scratch, *pieces, &world->frame);
    warn_of_starts_in_solid(&flood, &options->warnings);

    bsp_status status = BSP_OK;
    if (!seal(&flood, scratch)) {
        status = report_leak(&flood, scratch, options, level, err);
    } else if (flood.seeds.count > 0) {
        const bsp_polygons plugs = find_plugs(&flood, scratch);
        *pieces = bsp_drop_outside(&flood, arena, *pieces, plugs.count > 0);
        bsp_pieces_join(pieces, bsp_csg_plugs(job, arena, source, &plugs));
        record_plugs(&plugs, level, &options->warnings);
        for (uint32_t i = 0; i < flood.seeds.count; i++)
            BSP_PUSH(level->scene.arena, level->seeds, flood.seeds.items[i]);
        world->flags = BSP_MODEL_SEALED | BSP_MODEL_FILLED;
    }
    bsp_arena_free(scratch);
    return status;
}
