/* Finds the portals of every hull of every model, and runs checks over them. */
#include "common/base/sort.h"
#include "verify/bsp/checks.h"

static void find_portals(const verify_job *job, uint32_t index)
{
    const verify_file *const self = job->context;
    const verify_hull hull =
        verify_hull_of(self->file, index / self->hull_count, index % self->hull_count);
    const bool needs_sight = index == 0 && self->file->visibility.size > 0;
    if (verify_find_portals(job->keep, job->scratch, &hull, &self->box, needs_sight,
                            &self->portals[index]))
        return;
    self->portals[index].count = 0;
    verify_report(job, BSP_FAULT, BSP_CHECK_HULLS, VERIFY_UNLOCATED,
                  "hull %u of model %u shares its clipnodes among far too many cells", hull.number,
                  hull.model);
}

/* Clip brushes have no faces, but count in the bounds of their models. */
static bsp_box box_around_all(const verify_file *self)
{
    const double margin = 1024;
    const double farthest = 0x1p24;
    bsp_box box = {0};
    for (uint32_t i = 0; i < self->file->vertices.count; i++)
        bsp_box_add(&box, bsp_quake_point(self->file->vertices.items[i].at));
    for (uint32_t i = 0; i < self->file->models.count; i++) {
        const bsp_box bounds = bsp_box_of_bounds(&self->file->models.items[i].bounds);
        if (bsp_vec3_length(bsp_vec3_sub(bounds.max, bounds.min)) < farthest)
            bsp_box_add_box(&box, &bounds);
    }
    return bsp_box_grown(box, margin);
}

void verify_file_portals(verify_file *self)
{
    const uint32_t count = self->file->models.count * self->hull_count;
    self->box = box_around_all(self);
    self->portals = BSP_NEW_ZEROED(self->run.arena, verify_portal_list, count);
    verify_for_each(&self->run, count, find_portals, self);
}

typedef struct portal_batch {
    const verify_file *subject;
    verify_portal_check *check;
    const void *context;
    BSP_ARRAY(bsp_keyed) portals; /* A list, and a place in it. */
} portal_batch;

static void check_portal(const verify_job *job, uint32_t index)
{
    const portal_batch *const batch = job->context;
    const verify_file *const self = batch->subject;
    const bsp_keyed portal = batch->portals.items[index];
    const verify_hull hull =
        verify_hull_of(self->file, portal.key / self->hull_count, portal.key % self->hull_count);
    verify_job inner = *job;
    inner.context = batch->context;
    batch->check(&inner, &hull, &self->portals[portal.key].items[portal.item]);
}

uint32_t verify_each_portal(const verify_file *self, uint32_t first_hull, uint32_t end_hull,
                            verify_portal_check *check, const void *context)
{
    portal_batch batch = {self, check, .context = context};
    for (uint32_t list = 0; list < self->file->models.count * self->hull_count; list++) {
        const uint32_t hull = list % self->hull_count;
        for (uint32_t i = 0; hull >= first_hull && hull < end_hull && i < self->portals[list].count;
             i++) {
            const bsp_contents *const contents = self->portals[list].items[i].contents;
            if (contents[BSP_FRONT] != contents[BSP_BACK])
                BSP_PUSH(self->run.arena, batch.portals, (bsp_keyed){list, i});
        }
    }
    verify_for_each(&self->run, batch.portals.count, check_portal, &batch);
    return batch.portals.count;
}
