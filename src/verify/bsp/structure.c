/* Checks what needs no geometry: indices, the shapes of the trees, planes and entities. */
#include <string.h>

#include "formats/bsp/layout.h"
#include "formats/bsp/validate.h"
#include "verify/bsp/checks.h"
#include "verify/groups.h"

static void add_fault(const verify_file *self, bsp_check check, const char *message)
{
    bsp_verdict_add(self->run.verdict_arena, self->run.verdict, BSP_FAULT,
                    (bsp_finding){check, .message = message});
}

static void check_indices(const verify_file *self)
{
    enum { MOST_COUNTED = 10000 };
    bsp_arena *const arena = self->run.arena;
    const bsp_quake_damages damages = bsp_quake_find_damage(arena, self->file, MOST_COUNTED);
    for (const bsp_quake_damage *damage = damages.items;
         damages.count > 0 && damage < damages.items + damages.count; damage++)
        add_fault(self, BSP_CHECK_STRUCTURE,
                  bsp_alloc_printf(arena, "the lump of %s, record %u: %s",
                                   bsp_quake_lump_name(damage->lump), damage->record,
                                   damage->cause));
    uint64_t records = 0;
    for (bsp_quake_lump lump = 0; lump < BSP_QUAKE_LUMPS; lump++)
        if (bsp_quake_record_size(self->file->dialect, lump) > 1)
            records += bsp_quake_record_count(self->file, lump);
    verify_tally(&self->run, BSP_CHECK_STRUCTURE, "records with every index in range", records);
}

typedef struct plane_check {
    const bsp_quake_file *file;
    const bool *is_used;
} plane_check;

static void check_plane(const verify_job *job, uint32_t index)
{
    const double tolerance = 1e-3;
    const plane_check *const self = job->context;
    const bsp_quake_plane *const plane = &self->file->planes.items[index];
    const bsp_vec3 normal = bsp_quake_point(plane->normal);
    const verify_position position = verify_at(bsp_vec3_scale(normal, (double)plane->distance));
    if (!self->is_used[index])
        return;
    if (fabs(bsp_vec3_length(normal) - 1) > tolerance)
        verify_report(job, BSP_FAULT, BSP_CHECK_PLANES, position,
                      "the normal of plane %u has a length of %g", index, bsp_vec3_length(normal));
    else if (plane->type < 3 && normal.v[plane->type] < 1 - tolerance)
        verify_report(job, BSP_FAULT, BSP_CHECK_PLANES, position,
                      "plane %u has type %u, which tells engines that its normal is +%c, but it is "
                      "(%g %g %g)",
                      index, plane->type, "XYZ"[plane->type], normal.x, normal.y, normal.z);
}

static void check_planes(const verify_file *self)
{
    const bsp_quake_file *const file = self->file;
    bool *const is_used = BSP_NEW_ZEROED(self->run.arena, bool, file->planes.count);
    for (uint32_t i = 0; i < file->nodes.count; i++)
        is_used[file->nodes.items[i].plane] = true;
    for (uint32_t i = 0; i < file->clipnodes.count; i++)
        is_used[file->clipnodes.items[i].plane] = true;
    for (uint32_t i = 0; i < file->faces.count; i++)
        is_used[file->faces.items[i].plane] = true;
    verify_for_each(&self->run, file->planes.count, check_plane, &(plane_check){file, is_used});
}

/* Engines stop with "bad node number" on reaching a clipnode below the head of its hull. */
static void check_clipnode_order(const verify_file *self)
{
    const bsp_quake_file *const file = self->file;
    bsp_arena *const arena = self->run.arena;
    verify_members links = {0};
    for (uint32_t i = 0; i < 2 * file->clipnodes.count; i++)
        if (file->clipnodes.items[i / 2].children[i % 2] >= 0)
            BSP_PUSH(arena, links,
                     (bsp_keyed){(uint32_t)file->clipnodes.items[i / 2].children[i % 2], i / 2});
    const verify_groups parents = verify_group(arena, &links, file->clipnodes.count);

    /* Spreading each number upward in rising order gives every clipnode the lowest below it. */
    uint32_t *const lowest = bsp_alloc_nones(arena, file->clipnodes.count);
    bsp_indices pending = {0};
    for (uint32_t number = 0; number < file->clipnodes.count; number++) {
        BSP_PUSH(arena, pending, number);
        while (pending.count > 0) {
            const uint32_t node = BSP_POP(pending);
            if (lowest[node] != BSP_NONE)
                continue;
            lowest[node] = number;
            const bsp_range above = verify_group_range(&parents, node);
            for (uint32_t i = above.first; i < bsp_range_end(above); i++)
                BSP_PUSH(arena, pending, parents.items[i]);
        }
    }
    for (uint32_t i = 0; i < file->models.count * self->hull_count; i++) {
        const verify_hull hull = verify_hull_of(file, i / self->hull_count, i % self->hull_count);
        if (hull.number > 0 && hull.root >= 0 && lowest[hull.root] < (uint32_t)hull.root)
            add_fault(self, BSP_CHECK_HULLS,
                      bsp_alloc_printf(arena,
                                       "hull %u of model %u starts at clipnode %d but leads to "
                                       "number %u, and engines stop at a number below the head",
                                       hull.number, hull.model, hull.root, lowest[hull.root]));
    }
}

static void check_entities(verify_file *self)
{
    bsp_arena *const arena = self->run.arena;
    const uint32_t model_count = self->file->models.count;
    self->model_entities = bsp_alloc_nones(arena, model_count);
    bsp_error err;
    if (bsp_quake_parse_entities(arena, self->file->entity_text, &self->entities, &err) != BSP_OK) {
        self->entities.count = 0;
        add_fault(self, BSP_CHECK_ENTITIES, err.message);
        return;
    }
    const char *const first =
        self->entities.count > 0 ? bsp_quake_value(&self->entities.items[0], "classname") : NULL;
    if (!first || strcmp(first, "worldspawn") != 0)
        add_fault(self, BSP_CHECK_ENTITIES, "the first entity is not worldspawn");
    for (uint32_t i = 0; i < self->entities.count; i++) {
        const uint32_t model = i == 0 ? 0 : bsp_quake_entity_model(&self->entities.items[i]);
        if (model < model_count && self->model_entities[model] == BSP_NONE)
            self->model_entities[model] = i;
        else if (model >= model_count && model != BSP_NONE)
            add_fault(self, BSP_CHECK_ENTITIES,
                      bsp_alloc_printf(arena, "entity %u names model %u, but there are only %u", i,
                                       model, model_count));
    }
    verify_tally(&self->run, BSP_CHECK_ENTITIES, "entities that name no missing model",
                 self->entities.count);
}

bool verify_file_structure(verify_file *self)
{
    check_indices(self);
    if (self->run.verdict->total > 0)
        return false;
    check_planes(self);
    if (self->run.verdict->total > 0)
        return false;
    check_clipnode_order(self);
    check_entities(self);
    return true;
}
