/* Turns the surfaces of an opened Quake 3 .bsp into triangles. */
#include "inspect/open/builder.h"

enum { PATCH_STEPS = 3 }; /* Across each 3 by 3 control points. */

typedef struct triangulator {
    bsp_inspected *file;
    const bsp_quake3_surface *stored;
    uint32_t number;
    uint32_t surface; /* The level's. */
} triangulator;

static bsp_vec3 vertex_of(const triangulator *self, uint32_t i)
{
    return bsp_quake_point(self->file->quake->vertices.items[self->stored->vertices.first + i].at);
}

/* The corners run clockwise. */
static void add_triangle(const triangulator *self, bsp_vec3 a, bsp_vec3 b, bsp_vec3 c)
{
    const double least_area = 1e-6;
    const bsp_vec3 normal = bsp_vec3_cross(bsp_vec3_sub(c, a), bsp_vec3_sub(b, a));
    if (bsp_vec3_length(normal) > least_area)
        bsp_builder_face(self->file, self->number,
                         bsp_builder_plane(&self->file->level, normal, bsp_vec3_dot(normal, a)),
                         self->surface, (const bsp_vec3[]){a, c, b}, 3);
}

static bsp_vec3 bezier(const bsp_vec3 controls[3], uint32_t step)
{
    const double t = (double)step / PATCH_STEPS;
    return bsp_vec3_lerp(bsp_vec3_lerp(controls[0], controls[1], t),
                         bsp_vec3_lerp(controls[1], controls[2], t), t);
}

/* `corner` is the first of the 3 by 3 control points. */
static bsp_vec3 patch_point(const triangulator *self, uint32_t corner, uint32_t x, uint32_t y)
{
    bsp_vec3 column[3];
    for (uint32_t row = 0; row < 3; row++) {
        const uint32_t first = corner + row * self->stored->patch_size[0];
        column[row] = bezier((const bsp_vec3[]){vertex_of(self, first), vertex_of(self, first + 1),
                                                vertex_of(self, first + 2)},
                             x);
    }
    return bezier(column, y);
}

static void add_patch_part(const triangulator *self, uint32_t corner)
{
    for (uint32_t y = 0; y < PATCH_STEPS; y++)
        for (uint32_t x = 0; x < PATCH_STEPS; x++) {
            const bsp_vec3 right = patch_point(self, corner, x + 1, y);
            const bsp_vec3 below = patch_point(self, corner, x, y + 1);
            add_triangle(self, patch_point(self, corner, x, y), below, right);
            add_triangle(self, right, below, patch_point(self, corner, x + 1, y + 1));
        }
}

static void add_surface(const triangulator *self)
{
    const bsp_quake3_surface *const stored = self->stored;
    if (stored->type == BSP_QUAKE3_PATCH) {
        for (uint32_t y = 0; y + 2 < stored->patch_size[1]; y += 2)
            for (uint32_t x = 0; x + 2 < stored->patch_size[0]; x += 2)
                add_patch_part(self, y * stored->patch_size[0] + x);
        return;
    }
    for (uint32_t i = 0; i + 2 < stored->indices.count; i += 3) {
        const uint32_t *const corners =
            self->file->quake3->indices.items + stored->indices.first + i;
        add_triangle(self, vertex_of(self, corners[0]), vertex_of(self, corners[1]),
                     vertex_of(self, corners[2]));
    }
}

void bsp_add_quake3_faces(bsp_inspected *file, uint32_t first_surface, bsp_range *faces)
{
    const bsp_range surfaces = file->quake->models.items[file->level.models.count - 1].faces;
    for (uint32_t i = surfaces.first; i < bsp_range_end(surfaces); i++) {
        const bsp_quake3_surface *const stored = &file->quake3->surfaces.items[i];
        const uint32_t first = file->level.faces.count;
        add_surface(&(triangulator){file, stored, i, first_surface + stored->shader});
        faces[i] = (bsp_range){first, file->level.faces.count - first};
    }
}
