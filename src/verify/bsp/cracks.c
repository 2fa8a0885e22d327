/* Checks that the faces join without T-junctions, and cover the walls of the open leaves without
 * cracks. */
#include "formats/bsp/faces.h"
#include "verify/bsp/checks.h"

/* In units: how near an edge a vertex must be to count as on it. */
#define ON_EDGE 0.01

typedef struct junction_check {
    const verify_file *subject;
    uint32_t *models; /* By vertex: the first that uses it. */
    bsp_box_tree vertices;
} junction_check;

static void check_junctions(const verify_job *job, uint32_t index)
{
    const junction_check *const self = job->context;
    const verify_face *const face = &self->subject->faces[index];
    const bsp_box box = bsp_box_grown(face->shape.box, ON_EDGE);
    bsp_indices near = {0};
    if (face->polygon.count > 0)
        bsp_box_tree_find(job->scratch, &self->vertices, &box, &near);
    for (uint32_t i = 0; i < near.count; i++) {
        const bsp_vec3 point =
            bsp_quake_point(self->subject->file->vertices.items[near.items[i]].at);
        if (self->models[near.items[i]] != face->model ||
            fabs(verify_height(face->plane, point)) > ON_EDGE)
            continue;
        bool is_on_edge = false;
        bool is_corner = false;
        for (uint32_t j = 0; j < face->polygon.count && !is_corner; j++) {
            const bsp_vec3 offset = bsp_vec3_sub(point, face->polygon.points[j]);
            is_corner = bsp_vec3_dot(offset, offset) < VERIFY_TOLERANCE * VERIFY_TOLERANCE;
            is_on_edge |= verify_height(face->shape.planes[j], point) > -ON_EDGE &&
                          bsp_vec3_length(face->shape.planes[j].normal) > 0;
        }
        if (!is_corner && is_on_edge && verify_shape_holds(&face->shape, point, ON_EDGE))
            verify_report(job, BSP_NOTE, BSP_CHECK_JUNCTIONS, verify_at(point),
                          "vertex %u lies on an edge of face %u without being one of its corners, "
                          "which may sparkle",
                          near.items[i], index);
    }
}

void verify_file_junctions(const verify_file *self)
{
    const bsp_quake_file *const file = self->file;
    junction_check check = {self, .models = bsp_alloc_nones(self->run.arena, file->vertices.count)};
    for (uint32_t i = file->faces.count; i-- > 0;)
        for (uint32_t j = 0; j < self->faces[i].polygon.count; j++)
            check.models[bsp_quake_face_vertex(file, &file->faces.items[i], j)] =
                self->faces[i].model;
    bsp_bounds *const bounds = BSP_NEW(self->run.arena, bsp_bounds, file->vertices.count);
    for (uint32_t i = 0; i < file->vertices.count; i++) {
        const bsp_vec3 at = bsp_quake_point(file->vertices.items[i].at);
        bounds[i] = bsp_bounds_around(&(bsp_box){at, at});
    }
    check.vertices = bsp_box_tree_build(self->run.arena, bounds, file->vertices.count);
    verify_for_each(&self->run, file->faces.count, check_junctions, &check);
    verify_tally(&self->run, BSP_CHECK_JUNCTIONS, "vertices searched for T-junctions",
                 file->vertices.count);
}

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
