#include "render/render.h"

#include "query/locate.h"
#include "query/order.h"

/* Each kind of culling is added in turn, to count what it removes. */
static uint32_t faces_from_tree(const bsp_index *index, const bsp_shot *shot, uint32_t *faces,
                                bsp_render_counts *counts)
{
    bsp_view view = {.eye = shot->camera.eye};
    const uint32_t facing = bsp_order(index, shot->model, &view, faces, counts->faces);
    counts->back_facing = counts->faces - facing;
    if (!shot->cull)
        return facing;

    bsp_halfspace planes[BSP_FRUSTUM_PLANES];
    bsp_camera_frustum(&shot->camera, planes);
    view.forward = shot->camera.forward;
    view.planes = planes;
    view.plane_count = BSP_FRUSTUM_PLANES;
    const uint32_t framed = bsp_order(index, shot->model, &view, faces, counts->faces);
    counts->outside_frustum = facing - framed;

    view.pvs_row = bsp_pvs_row_at(index, shot->model, view.eye);
    const uint32_t visible = bsp_order(index, shot->model, &view, faces, counts->faces);
    counts->outside_pvs = framed - visible;
    return visible;
}

static uint32_t faces_without_tree(const bsp_index *index, const bsp_shot *shot, uint32_t *faces,
                                   bsp_render_counts *counts)
{
    uint32_t facing = 0;
    for (uint32_t i = 0; i < counts->faces; i++)
        if (bsp_height(&bsp_drawn_facet(index, shot->model, i)->plane, shot->camera.eye) >
            index->rounding)
            faces[facing++] = i;
    counts->back_facing = counts->faces - facing;
    return facing;
}

bsp_figures bsp_render_list(bsp_arena *arena, const bsp_index *index, const bsp_shot *shot,
                            bsp_render_counts *counts)
{
    *counts = (bsp_render_counts){.faces = index->models[shot->model].drawn.count};
    uint32_t *const faces = BSP_NEW(arena, uint32_t, counts->faces);
    const uint32_t count = shot->method == BSP_METHOD_TREE
                               ? faces_from_tree(index, shot, faces, counts)
                               : faces_without_tree(index, shot, faces, counts);
    bsp_figures figures = {0};
    for (uint32_t i = 0; i < count; i++) {
        const bsp_figure figure = bsp_figure_of(
            arena, &shot->camera, bsp_drawn_facet(index, shot->model, faces[i]), index->skin);
        if (figure.count > 0)
            BSP_PUSH(arena, figures, figure);
    }
    counts->clipped = count - figures.count;
    counts->painted = figures.count;
    return shot->method == BSP_METHOD_PRIORITY
               ? bsp_priority_order(arena, figures, index->skin, &counts->priority)
               : figures;
}

typedef struct canvas {
    uint32_t width, height;
    bsp_pixel *pixels;
    double *nearness;     /* The depth buffer, or NULL. */
    double *left, *right; /* By row, the ends of the figure in hand. */
} canvas;

/* Sets the ends of the figure in each row, and returns the rows that it spans. An edge is always
 * followed downward, so two figures that share it share no pixel and leave none out. */
static bsp_range scan(const canvas *self, const bsp_figure *figure)
{
    uint32_t top = self->height;
    uint32_t bottom = 0;
    for (uint32_t i = 0, before = figure->count - 1; i < figure->count; before = i++) {
        const bsp_vec3 a = bsp_project(figure->points[before]);
        const bsp_vec3 b = bsp_project(figure->points[i]);
        const bsp_vec3 upper = a.y < b.y ? a : b;
        const bsp_vec3 lower = a.y < b.y ? b : a;
        const uint32_t first = bsp_pixel_from(upper.y, self->height);
        const uint32_t end = bsp_pixel_from(lower.y, self->height);
        for (uint32_t row = first; row < end; row++) {
            const double down = bsp_pixel_centre(row, self->height) - upper.y;
            const double x = bsp_vec3_lerp(upper, lower, down / (lower.y - upper.y)).x;
            self->left[row] = BSP_MIN(self->left[row], x);
            self->right[row] = BSP_MAX(self->right[row], x);
        }
        top = BSP_MIN(top, first);
        bottom = BSP_MAX(bottom, end);
    }
    return (bsp_range){top, bottom - top};
}

static void forget_row(const canvas *self, uint32_t row)
{
    self->left[row] = HUGE_VAL;
    self->right[row] = -HUGE_VAL;
}

static void paint(const canvas *self, const bsp_figure *figure)
{
    const bsp_range rows = scan(self, figure);
    for (uint32_t row = rows.first; row < bsp_range_end(rows); row++) {
        const uint32_t end = bsp_pixel_from(self->right[row], self->width);
        for (uint32_t column = bsp_pixel_from(self->left[row], self->width); column < end;
             column++) {
            const size_t at = (size_t)row * self->width + column;
            self->pixels[at].layers++;
            if (self->nearness) {
                const double nearness =
                    bsp_nearness(&figure->plane, bsp_pixel_centre(column, self->width),
                                 bsp_pixel_centre(row, self->height));
                if (nearness < self->nearness[at])
                    continue;
                self->nearness[at] = nearness;
            }
            self->pixels[at].face = figure->face;
        }
        forget_row(self, row);
    }
}

bsp_picture bsp_render(bsp_arena *arena, const bsp_index *index, const bsp_shot *shot)
{
    const size_t area = (size_t)shot->width * shot->height;
    bsp_picture picture = {.pixels = BSP_NEW(arena, bsp_pixel, area)};
    for (size_t i = 0; i < area; i++)
        picture.pixels[i] = (bsp_pixel){BSP_NONE, 0};

    const bsp_arena_mark mark = bsp_arena_here(arena);
    const canvas self = {shot->width,
                         shot->height,
                         picture.pixels,
                         shot->method == BSP_METHOD_DEPTH ? BSP_NEW_ZEROED(arena, double, area)
                                                          : NULL,
                         BSP_NEW(arena, double, shot->height),
                         BSP_NEW(arena, double, shot->height)};
    for (uint32_t row = 0; row < shot->height; row++)
        forget_row(&self, row);
    const bsp_figures figures = bsp_render_list(arena, index, shot, &picture.counts);
    for (uint32_t i = 0; i < figures.count; i++)
        paint(&self, &figures.items[i]);
    bsp_arena_rewind(arena, mark);
    return picture;
}
