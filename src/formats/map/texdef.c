#include "formats/map/texdef.h"

#include <string.h>

static bsp_vec3 face_normal(const bsp_map_face *face)
{
    return bsp_vec3_cross(bsp_vec3_sub(face->points[0], face->points[1]),
                          bsp_vec3_sub(face->points[2], face->points[1]));
}

/* In a tie Z wins, then X. */
static uint32_t nearest_axis(bsp_vec3 normal)
{
    const uint32_t level = fabs(normal.y) > fabs(normal.x);
    return fabs(normal.z) >= fabs(normal.v[level]) ? 2 : level;
}

/* For rows whose first two columns count along two directions in space. */
static bsp_mapping on_basis(const bsp_map_texdef *texdef, bsp_vec3 first, bsp_vec3 second)
{
    bsp_mapping mapping;
    for (int row = 0; row < 2; row++) {
        const double *const given = texdef->rows[row];
        for (int axis = 0; axis < 3; axis++)
            mapping.rows[row][axis] = given[0] * first.v[axis] + given[1] * second.v[axis];
        mapping.rows[row][3] = given[3];
    }
    return mapping;
}

static bsp_mapping along_axis(const bsp_map_texdef *texdef, uint32_t axis)
{
    return on_basis(texdef, bsp_vec3_of(axis != 0, axis == 0, 0),
                    bsp_vec3_of(0, axis == 2, axis != 2));
}

/* The first direction is level, and the second runs down the slope. */
static bsp_mapping in_own_plane(const bsp_map_face *face)
{
    const double least_slope = 1e-6; /* Below this, editors take a face to be level. */
    const bsp_vec3 normal = bsp_vec3_unit(face_normal(face));
    const bool level = fabs(normal.x) < least_slope && fabs(normal.y) < least_slope;
    const bsp_vec3 across =
        level ? bsp_vec3_of(0, 1, 0) : bsp_vec3_unit(bsp_vec3_of(-normal.y, normal.x, 0));
    return on_basis(face->texdef, across, bsp_vec3_cross(across, normal));
}

static bsp_mapping by_points(const bsp_map_face *face, int along_s, int along_t)
{
    const double texels = 128;
    return bsp_mapping_through((const bsp_outline_corner[]){{face->points[0], 0, 0},
                                                            {face->points[along_s], texels, 0},
                                                            {face->points[along_t], 0, -texels}});
}

static bsp_mapping mapping_of(const bsp_map_face *face, uint32_t axis)
{
    bsp_mapping mapping;
    switch (face->texdef->projection) {
    case BSP_MAP_PARAXIAL:
        return along_axis(face->texdef, axis);
    case BSP_MAP_TX1:
        return by_points(face, 2, 1);
    case BSP_MAP_TX2:
        return by_points(face, 1, 2);
    case BSP_MAP_MATRIX:
        return in_own_plane(face);
    case BSP_MAP_AXES:
    default:
        memcpy(mapping.rows, face->texdef->rows, sizeof mapping.rows);
        return mapping;
    }
}

/* Whether Valve 220 axes would smear one line of the texture over the face, which could then have
 * no lightmap. The limit is that of ericw-tools. */
static bool is_edge_on(const bsp_map_face *face)
{
    const double least_cosine = 1e-4;
    const double *const s = face->texdef->rows[0];
    const double *const t = face->texdef->rows[1];
    const bsp_vec3 across =
        bsp_vec3_cross(bsp_vec3_of(s[0], s[1], s[2]), bsp_vec3_of(t[0], t[1], t[2]));
    const bsp_vec3 normal = face_normal(face);
    const double along = bsp_vec3_dot(across, normal);
    const double normal_square = bsp_vec3_dot(normal, normal);
    return normal_square > 0 && along * along <= least_cosine * least_cosine *
                                                     bsp_vec3_dot(across, across) * normal_square;
}

uint32_t bsp_map_face_mapping(bsp_scene *scene, const bsp_map_face *face, bool *replaced)
{
    static const bsp_map_texdef standard = {.rows = {{1, 0, 0, 0}, {0, -1, 0, 0}}};
    bsp_map_texdef *const texdef = face->texdef;
    const bool paraxial = texdef->projection == BSP_MAP_PARAXIAL;
    const uint32_t axis = paraxial ? nearest_axis(face_normal(face)) : 0;
    const bool edge_on = texdef->projection == BSP_MAP_AXES && is_edge_on(face);
    *replaced = false;
    if (texdef->mappings[axis] != BSP_NONE && !edge_on)
        return texdef->mappings[axis];

    bsp_mapping mapping = mapping_of(face, axis);
    *replaced = edge_on || !bsp_mapping_is_finite(&mapping);
    if (*replaced)
        mapping = along_axis(&standard, nearest_axis(face_normal(face)));
    const uint32_t found = bsp_scene_mapping(scene, &mapping);
    if (!*replaced && (paraxial || texdef->projection == BSP_MAP_AXES))
        texdef->mappings[axis] = found;
    return found;
}
