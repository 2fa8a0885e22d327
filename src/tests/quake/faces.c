/* Faces must suit an engine, cover what the level's do, and meet wherever the level's meet. */
#include <stdio.h>

#include "tests/quake/trial.h"

/* Edges that no face has the other way round are the rim of the surface. A crack lengthens it. */
typedef struct surface {
    BSP_ARRAY(bsp_box) edges; /* The two ends, in a fixed order. */
    BSP_ARRAY(int) balances;
    bsp_hash_index index;
    double area;
} surface;

/* Returns twice the area of the triangle from the apex, as a vector. */
static bsp_vec3 add_edge(bsp_arena *arena, surface *all, bsp_vec3 apex, bsp_vec3 from, bsp_vec3 to)
{
    int order = 0;
    for (int axis = 0; axis < 3 && order == 0; axis++)
        order = BSP_COMPARE(from.v[axis], to.v[axis]);
    const bsp_box ends = order < 0 ? (bsp_box){from, to} : (bsp_box){to, from};
    const uint32_t edge = BSP_INTERN(arena, all->edges, &all->index, &ends);
    if (edge == all->balances.count)
        BSP_PUSH(arena, all->balances, 0);
    all->balances.items[edge] += order;
    return bsp_vec3_cross(bsp_vec3_sub(from, apex), bsp_vec3_sub(to, apex));
}

static double rim_of(const surface *all)
{
    double length = 0;
    for (uint32_t i = 0; i < all->balances.count; i++)
        length += fabs((double)all->balances.items[i]) *
                  bsp_vec3_length(bsp_vec3_sub(all->edges.items[i].max, all->edges.items[i].min));
    return length;
}

static bsp_vec3 float_point(const bsp_level *level, const bsp_face *face, uint32_t corner)
{
    bsp_vec3 point = bsp_face_point(level, face, corner % face->corners.count);
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = (double)(float)point.v[axis] + 0;
    return point;
}

static surface surface_of_level(bsp_arena *arena, const bsp_level *level)
{
    surface all = {0};
    for (uint32_t i = 0; i < level->faces.count; i++) {
        const bsp_face *const face = &level->faces.items[i];
        const bsp_vec3 normal = bsp_plane_normal(bsp_level_planes(level), face->plane);
        for (uint32_t j = 0; bsp_face_is_drawn(face) && j < face->corners.count; j++)
            all.area += bsp_vec3_dot(normal, add_edge(arena, &all, float_point(level, face, 0),
                                                      float_point(level, face, j),
                                                      float_point(level, face, j + 1))) /
                        2;
    }
    return all;
}

static bsp_vec3 corner_at(const engine *game, uint32_t surfedge, int end)
{
    return bsp_quake_point(
        game->file.vertices.items[engine_surfedge(game, surfedge).vertices[end]].at);
}

static bool fits_lightmap(const engine *game, const bsp_quake_face *face)
{
    enum { MOST_TEXELS = 240 };
    const bsp_quake_texinfo *const texinfo = &game->file.texinfos.items[face->texinfo];
    bool fits = true;
    for (size_t row = 0; row < 2; row++) {
        const bsp_vec3 axis = bsp_quake_point(texinfo->rows[row]);
        double least = HUGE_VAL;
        double most = -HUGE_VAL;
        for (uint32_t i = face->surfedges.first; i < bsp_range_end(face->surfedges); i++) {
            least = fmin(least, bsp_vec3_dot(axis, corner_at(game, i, 0)));
            most = fmax(most, bsp_vec3_dot(axis, corner_at(game, i, 0)));
        }
        fits &= most - least <= MOST_TEXELS;
    }
    return fits || texinfo->flags == BSP_QUAKE_TEXINFO_SPECIAL;
}

/* Whether a face that is no sliver has a triangle with no area, when drawn as a fan. */
static bool sparkles(const engine *game, const bsp_quake_face *face)
{
    const double sliver_area = 16;
    const bsp_vec3 apex = corner_at(game, face->surfedges.first, 0);
    double least = HUGE_VAL;
    double most = 0;
    for (uint32_t i = face->surfedges.first + 1; i + 1 < bsp_range_end(face->surfedges); i++) {
        const double area = bsp_vec3_length(bsp_vec3_cross(
            bsp_vec3_sub(corner_at(game, i, 0), apex), bsp_vec3_sub(corner_at(game, i, 1), apex)));
        least = fmin(least, area);
        most = fmax(most, area);
    }
    return least == 0 && most > sliver_area;
}

static void check_face(trial *self, uint32_t number, surface *all, bool *used)
{
    enum { MOST_CORNERS = 60 };
    const engine *const game = &self->game;
    const bsp_quake_face face = game->file.faces.items[number];
    const bsp_vec3 apex = corner_at(game, face.surfedges.first, 0);
    const bsp_vec3 normal = bsp_quake_point(game->file.planes.items[face.plane].normal);
    if (face.surfedges.count < 3 || face.surfedges.count > MOST_CORNERS)
        trial_fault(self, "a face has too few or too many edges", apex);
    if (sparkles(game, &face))
        trial_fault(self, "a face has a triangle with no area", apex);
    if (!fits_lightmap(game, &face))
        trial_fault(self, "a face is too large for a lightmap", apex);
    for (uint32_t i = face.surfedges.first; i < bsp_range_end(face.surfedges); i++) {
        const int32_t edge = game->file.surfedges.items[i];
        bool *const use = &used[edge < 0 ? -2 * edge + 1 : 2 * edge];
        if (edge == 0 || *use)
            trial_fault(self, "an edge is used twice the same way", apex);
        *use = true;
        /* Clockwise faces, taken backward, must give the level's area. */
        const bsp_vec3 swept =
            add_edge(self->arena, all, apex, corner_at(game, i, 1), corner_at(game, i, 0));
        all->area += bsp_vec3_dot(normal, swept) / (face.side ? -2 : 2);
    }
}

/* An engine draws a face of the world only for an open leaf that marks it and is in view. */
static void check_marks(trial *self)
{
    const engine *const game = &self->game;
    bool *const drawn = BSP_NEW_ZEROED(self->arena, bool, game->file.faces.count);
    for (uint32_t i = 1; i < game->file.leaves.count; i++) {
        const bsp_quake_leaf leaf = game->file.leaves.items[i];
        for (uint32_t mark = leaf.marksurfaces.first; mark < bsp_range_end(leaf.marksurfaces);
             mark++)
            drawn[game->file.marksurfaces.items[mark]] |= leaf.contents != BSP_QUAKE_SOLID;
    }
    for (uint32_t i = 0; i < game->file.models.items[0].faces.count; i++)
        if (!drawn[i])
            trial_fault(self, "no open leaf marks a face",
                        corner_at(game, game->file.faces.items[i].surfedges.first, 0));
}

void trial_check_faces(trial *self)
{
    const double tolerance = 1e-6;
    const bsp_quake_file *const file = &self->game.file;
    const surface wanted = surface_of_level(self->arena, self->level);
    surface found = {0};
    bool *const used = BSP_NEW_ZEROED(self->arena, bool, 2 * (size_t)file->edges.count);
    for (uint32_t i = 0; i < file->faces.count; i++)
        check_face(self, i, &found, used);
    if (fabs(found.area - wanted.area) > tolerance * wanted.area)
        trial_fault(self, "the faces do not have the level's area", bsp_vec3_of(0, 0, 0));
    if (rim_of(&found) > (1 + tolerance) * rim_of(&wanted))
        trial_fault(self, "there are cracks between the faces", bsp_vec3_of(0, 0, 0));
    check_marks(self);
    printf("faces: %u, with a rim of %.0f\n", file->faces.count, rim_of(&found));
}
