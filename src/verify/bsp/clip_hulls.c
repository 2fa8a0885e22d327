/* Checks that each clip hull agrees with the solids, expanded by its box.
 *
 * An expanded solid is connected, so it lies wholly in the hull's solid if its centre does and no
 * wall of the hull passes through it. Conversely, the hull has no solid to spare that a box could
 * touch if each of its walls lies on some expanded solid. */
#include "formats/bsp/layout.h"
#include "verify/bsp/solids.h"

static const bsp_box *box_of(const verify_hull *hull)
{
    return &bsp_game_of(bsp_quake_game(hull->file->dialect))->hulls[hull->number];
}

static void report_opening(const verify_job *job, bsp_severity severity, const verify_hull *hull,
                           const verify_solid *solid, bsp_vec3 at)
{
    const bool is_described = verify_would_describe(job, severity, BSP_CHECK_HULLS);
    verify_report(job, severity, BSP_CHECK_HULLS, (verify_position){true, at, solid->place},
                  "hull %u of model %u is open where its box would be in %s", hull->number,
                  hull->model,
                  is_described ? verify_solid_name(job->scratch, job->context, solid) : "");
}

static void check_wall(const verify_job *job, const verify_hull *hull, const verify_portal *wall)
{
    const verify_solids *const solids = job->context;
    const bsp_box *const box = box_of(hull);
    const bsp_box extent = verify_polygon_box(wall->polygon);
    const bsp_indices near = verify_find_solids(
        job->scratch, solids, hull->model,
        (bsp_box){bsp_vec3_add(extent.min, box->min), bsp_vec3_add(extent.max, box->max)});
    verify_shapes allowed = {0};
    for (uint32_t i = 0; i < near.count; i++) {
        const verify_solid *const solid = &solids->items[near.items[i]];
        if (!(solid->allowed_hulls >> hull->number & 1))
            continue;
        const verify_shape expanded = verify_shape_expanded(job->scratch, &solid->shape, box);
        BSP_PUSH(job->scratch, allowed, expanded);
        if (!(solid->required_hulls >> hull->number & 1))
            continue;
        /* A box cannot get into an open sliver, which rounding leaves between like planes. */
        const verify_excess opening = verify_excess_inside(job->scratch, wall->polygon, &expanded);
        const bsp_vec3 before = verify_moved(opening.at, wall->plane.normal, VERIFY_TOLERANCE);
        if (opening.found && verify_hull_contents_at(hull, before) == BSP_CONTENTS_EMPTY)
            report_opening(job, verify_severity_of(opening), hull, solid, before);
    }
    if (!solids->scene)
        return;
    const verify_excess spare = verify_excess_outside(job->scratch, wall->polygon, &allowed);
    if (spare.found)
        verify_report(
            job, verify_severity_of(spare), BSP_CHECK_HULLS, verify_at(spare.at),
            "clipnode %d makes a wall in hull %u of model %u where its box would touch no "
            "brush",
            wall->node, hull->number, hull->model);
}

static void check_centre(const verify_job *job, uint32_t index)
{
    const verify_solids *const solids = job->context;
    const verify_solid *const solid = &solids->items[index];
    for (uint32_t number = 1; number < solids->subject->hull_count; number++) {
        if (!(solid->required_hulls >> number & 1))
            continue;
        const verify_hull hull = verify_hull_of(solids->subject->file, solid->model, number);
        const bsp_vec3 at =
            bsp_vec3_sub(solid->centre, bsp_vec3_lerp(box_of(&hull)->min, box_of(&hull)->max, 0.5));
        if (verify_hull_contents_at(&hull, at) == BSP_CONTENTS_EMPTY)
            report_opening(job, BSP_FAULT, &hull, solid, at);
    }
}

/* Without a wall in any of them, they were left out, as -noclip does. */
static bool has_clip_hulls(const verify_file *self)
{
    for (uint32_t model = 0; model < self->file->models.count; model++)
        for (uint32_t hull = 1; hull < self->hull_count; hull++)
            if (verify_portals_of(self, model, hull)->count > 0)
                return true;
    return false;
}

void verify_clip_hulls(const verify_solids *solids)
{
    const verify_file *const self = solids->subject;
    if (self->hull_count == 1)
        return;
    if (!has_clip_hulls(self)) {
        bsp_verdict_add(self->run.verdict_arena, self->run.verdict, BSP_NOTE,
                        (bsp_finding){BSP_CHECK_HULLS,
                                      .message = "there are no clip hulls, so nothing collides"});
        return;
    }
    verify_tally(&self->run, BSP_CHECK_HULLS,
                 solids->scene ? "walls of clip hulls that lie on the expanded brushes"
                               : "walls of clip hulls that keep boxes out of the solid",
                 verify_each_portal(self, 1, self->hull_count, check_wall, solids));
    verify_for_each(&self->run, solids->count, check_centre, solids);
}

/* These keys take an entity's brushes out of some hulls. */
static bool may_omit_hulls(const verify_file *self, uint32_t model)
{
    const uint32_t index = self->model_entities[model];
    const bsp_quake_entity *const entity = index == BSP_NONE ? NULL : &self->entities.items[index];
    return entity && (bsp_quake_value(entity, "_hulls") || bsp_quake_value(entity, "zhlt_noclip"));
}

void verify_file_walls(const verify_file *self)
{
    BSP_ARRAY(verify_solid) walls = {0};
    for (uint32_t model = 0; model < self->file->models.count && self->hull_count > 1; model++) {
        const verify_portal_list *const portals = verify_portals_of(self, model, 0);
        const uint32_t count = may_omit_hulls(self, model) ? 0 : portals->count;
        for (uint32_t i = 0; i < count; i++) {
            const verify_portal *const portal = &portals->items[i];
            if (portal->contents[BSP_BACK] != BSP_CONTENTS_SOLID ||
                verify_polygon_thickness(portal->polygon) < VERIFY_NOTICEABLE)
                continue;
            verify_solid wall =
                verify_solid_of_polygon(self->run.arena, portal->polygon, portal->plane);
            wall.model = model;
            wall.required_hulls = wall.allowed_hulls = UINT32_MAX;
            BSP_PUSH(self->run.arena, walls, wall);
        }
    }
    verify_solids solids = {self, NULL, walls.items, .count = walls.count};
    verify_solids_build_bvh(&solids);
    verify_clip_hulls(&solids);
}
