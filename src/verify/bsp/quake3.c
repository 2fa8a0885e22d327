/* Quake 3's surfaces, which lie on no node: each is listed by a cluster wherever it can be seen. */
#include "formats/bsp/pvs.h"
#include "verify/bsp/checks.h"
#include "verify/groups.h"

typedef struct surface_check {
    const bsp_quake3_file *file;
    verify_hull world;
    verify_groups clusters; /* By surface: those of the leaves that list it. */
} surface_check;

static void get_triangle(const bsp_quake3_file *file, const bsp_quake3_surface *surface,
                         uint32_t triangle, bsp_vec3 corners[3])
{
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t index = file->indices.items[surface->indices.first + 3 * triangle + i];
        corners[i] = bsp_quake_point(file->tree.vertices.items[surface->vertices.first + index].at);
    }
}

/* Its length is twice the area. */
static bsp_vec3 normal_of(const bsp_vec3 corners[3])
{
    return bsp_vec3_cross(bsp_vec3_sub(corners[2], corners[0]),
                          bsp_vec3_sub(corners[1], corners[0]));
}

static double bend_from(verify_polygon corners, bsp_vec3 normal)
{
    const bsp_vec3 unit = bsp_vec3_unit(normal);
    return verify_polygon_deviation(
        corners, (verify_plane){unit, bsp_vec3_dot(unit, verify_polygon_centre(corners))});
}

/* A shader may ask for a bent one, as terrain does. Returns the normal of the whole. */
static bsp_vec3 check_flat(const verify_job *job, uint32_t index)
{
    const bsp_quake3_file *const file = ((const surface_check *)job->context)->file;
    const bsp_quake3_surface *const surface = &file->surfaces.items[index];
    const uint32_t count = surface->indices.count / 3;
    bsp_vec3 *const corners = BSP_NEW(job->scratch, bsp_vec3, 3 * (size_t)count);
    bsp_vec3 sum = {0};
    bsp_vec3 largest = {0};
    for (uint32_t i = 0; i < count; i++) {
        get_triangle(file, surface, i, corners + 3 * (size_t)i);
        const bsp_vec3 normal = normal_of(corners + 3 * (size_t)i);
        sum = bsp_vec3_add(sum, normal);
        largest = bsp_vec3_length(normal) > bsp_vec3_length(largest) ? normal : largest;
    }
    const verify_polygon all = {corners, 3 * count};
    /* One slightly raised corner can tilt either normal enough to matter far from it. */
    const double deviation = fmin(bend_from(all, sum), bend_from(all, largest));
    if (deviation > VERIFY_NOTICEABLE)
        verify_report(job, BSP_NOTE, BSP_CHECK_FACES, verify_at(verify_polygon_centre(all)),
                      "face %u is planar by its type, but bends by %.3g units", index, deviation);
    return bsp_vec3_unit(sum);
}

static bool is_listed(const surface_check *self, uint32_t surface, uint32_t cluster)
{
    const bsp_range own = verify_group_range(&self->clusters, surface);
    for (uint32_t i = own.first; i < bsp_range_end(own); i++)
        if (self->clusters.items[i] == cluster)
            return true;
    return false;
}

/* Any leaf in the PVS that lists a surface gets it drawn, so a missing one is only a note. */
static void check_listed(const verify_job *job, uint32_t index, bsp_vec3 normal)
{
    const surface_check *const self = job->context;
    const bsp_quake3_surface *const surface = &self->file->surfaces.items[index];
    const bool is_lost = verify_group_range(&self->clusters, index).count == 0;
    for (uint32_t i = 0; i < surface->indices.count / 3; i++) {
        bsp_vec3 corners[3];
        get_triangle(self->file, surface, i, corners);
        const verify_polygon lifted = verify_polygon_moved(
            job->scratch, (verify_polygon){corners, 3}, normal, VERIFY_TOLERANCE);
        verify_filter filter = verify_filter_start(
            job->scratch, &self->world, (verify_piece){lifted, self->world.root}, normal);
        for (verify_piece piece; verify_filter_next(&filter, &piece);) {
            const uint32_t leaf = bsp_quake_child_leaf(piece.child);
            const uint32_t cluster = bsp_quake_cluster_of(&self->file->tree, leaf);
            if (cluster != BSP_NONE && !is_listed(self, index, cluster) &&
                verify_polygon_thickness(piece.polygon) > VERIFY_NOTICEABLE)
                verify_report(job, is_lost ? BSP_FAULT : BSP_NOTE, BSP_CHECK_LEAF_FACES,
                              verify_at(verify_polygon_centre(piece.polygon)),
                              "face %u looks into leaf %u, %s", index, leaf,
                              is_lost ? "but no leaf lists it" : "which does not list it");
        }
    }
}

static void check_surface(const verify_job *job, uint32_t index)
{
    const bsp_quake3_file *const file = ((const surface_check *)job->context)->file;
    if (file->surfaces.items[index].type != BSP_QUAKE3_PLANAR)
        return;
    const bsp_vec3 normal = check_flat(job, index);
    const bsp_range world = file->tree.models.items[0].faces;
    if (index - world.first < world.count)
        check_listed(job, index, normal);
}

void verify_quake3_surfaces(const verify_file *self, const bsp_quake3_file *file)
{
    const bsp_quake_file *const tree = &file->tree;
    verify_members listings = {0};
    for (uint32_t leaf = 0; leaf < tree->leaves.count; leaf++) {
        const bsp_range marks = tree->leaves.items[leaf].marksurfaces;
        for (uint32_t i = 0; i < marks.count; i++)
            BSP_PUSH(self->run.arena, listings,
                     (bsp_keyed){tree->marksurfaces.items[marks.first + i],
                                 tree->leaves.items[leaf].cluster});
    }
    const surface_check check = {file, verify_hull_of(tree, 0, 0),
                                 verify_group(self->run.arena, &listings, file->surfaces.count)};
    verify_for_each(&self->run, file->surfaces.count, check_surface, &check);
    uint32_t planar = 0;
    for (uint32_t i = 0; i < file->surfaces.count; i++)
        planar += file->surfaces.items[i].type == BSP_QUAKE3_PLANAR;
    verify_tally(&self->run, BSP_CHECK_FACES, "planar faces searched for bends", planar);
    verify_tally(&self->run, BSP_CHECK_LEAF_FACES, "planar faces that are drawn where they show",
                 planar);
}
