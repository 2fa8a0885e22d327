/* Checks that the faces cover the walls of the open leaves without cracks. */
#include "verify/bsp/checks.h"

/* Only a narrow gap with faces on both sides is surely a crack. Any other hole may be what a skip
 * texture leaves. */
static void check_wall(const verify_job *job, const verify_hull *hull, const verify_portal *portal)
{
    const verify_file *const self = job->context;
    if (bsp_contents_is_open(portal->contents[BSP_BACK]))
        return;
    verify_shapes faces = {0};
    verify_find_faces(job->scratch, self, hull->model, portal->polygon, portal->plane, &faces);
    const verify_excess hole = verify_excess_outside(job->scratch, portal->polygon, &faces);
    const bsp_vec3 before = verify_moved(hole.at, portal->plane.normal, VERIFY_TOLERANCE);
    const bsp_vec3 behind = verify_moved(hole.at, portal->plane.normal, -VERIFY_TOLERANCE);
    if (!hole.found || !bsp_contents_is_open(verify_hull_contents_at(hull, before)) ||
        bsp_contents_is_open(verify_hull_contents_at(hull, behind)))
        return;

    const uint32_t leaf = bsp_quake_child_leaf(portal->leaves[BSP_FRONT]);
    const verify_shape wall =
        verify_shape_over(job->scratch, portal->polygon, portal->plane.normal);
    if (!hole.is_noticeable && verify_shape_holds(&wall, hole.at, -VERIFY_NOTICEABLE))
        verify_report(job, BSP_FAULT, BSP_CHECK_CRACKS, verify_at(hole.at),
                      "the faces on a wall of leaf %u leave a crack between them", leaf);
    else if (!self->has_source)
        verify_report(job, BSP_NOTE, BSP_CHECK_CRACKS, verify_at(hole.at),
                      "a wall of leaf %u has no face; --source tells whether a skip texture is why",
                      leaf);
}

void verify_file_cracks(const verify_file *self)
{
    verify_tally(&self->run, BSP_CHECK_CRACKS, "portals between leaves searched for cracks",
                 verify_each_portal(self, 0, 1, check_wall, self));
}
