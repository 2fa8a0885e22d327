#include "render/render.h"

#include "query/locate.h"
#include "query/order.h"

/* Faces by the level's own indices. */
typedef struct selection {
    const bsp_index *index;
    const bsp_shot *shot;
    bsp_indices faces;
    uint32_t drawn; /* How many of them are. */
} selection;

/* Returns how many drawn faces the selection has lost since this was last called. */
static uint32_t recount(selection *self)
{
    const uint32_t before = self->drawn;
    self->drawn = 0;
    for (uint32_t i = 0; i < self->faces.count; i++)
        self->drawn += self->index->trace_faces[self->faces.items[i]].number != BSP_NONE;
    return before - self->drawn;
}

static uint32_t select_view(selection *self, const bsp_view *view)
{
    self->faces.count =
        bsp_order(self->index, self->shot->model, view, self->faces.items, self->faces.capacity);
    return recount(self);
}

/* Each kind of culling is added in turn, to count what it removes. */
static void select_by_tree(selection *self, bsp_render_counts *counts)
{
    const bsp_camera *const camera = &self->shot->camera;
    bsp_view view = {.eye = camera->eye, .raw = true};
    counts->back_facing = select_view(self, &view);
    if (!self->shot->cull)
        return;

    bsp_halfspace planes[BSP_FRUSTUM_PLANES];
    bsp_camera_frustum(camera, planes);
    view.forward = camera->forward;
    view.planes = planes;
    view.plane_count = BSP_FRUSTUM_PLANES;
    counts->outside_frustum = select_view(self, &view);

    view.pvs_row = bsp_pvs_row_at(self->index, self->shot->model, view.eye);
    counts->outside_pvs = select_view(self, &view);
}

static void select_without_tree(selection *self, bsp_range faces, bsp_render_counts *counts)
{
    for (uint32_t i = faces.first; i < bsp_range_end(faces); i++) {
        const bsp_trace_face *const trace_face = &self->index->trace_faces[i];
        if ((trace_face->number != BSP_NONE || trace_face->hides) &&
            bsp_height(&trace_face->plane, self->shot->camera.eye) > self->index->rounding)
            self->faces.items[self->faces.count++] = i;
    }
    counts->back_facing = recount(self);
}

bsp_view_polygons bsp_render_list(bsp_arena *arena, const bsp_index *index, const bsp_shot *shot,
                                  bsp_render_counts *counts)
{
    const bsp_range faces = index->level->models.items[shot->model].faces;
    *counts = (bsp_render_counts){.faces = index->models[shot->model].drawn.count};
    selection chosen = {index, shot, {0}, counts->faces};
    BSP_RESERVE(arena, chosen.faces, faces.count);
    if (shot->method == BSP_METHOD_TREE)
        select_by_tree(&chosen, counts);
    else
        select_without_tree(&chosen, faces, counts);

    bsp_view_polygons polygons = {0};
    for (uint32_t i = 0; i < chosen.faces.count; i++) {
        const bsp_trace_face *const trace_face = &index->trace_faces[chosen.faces.items[i]];
        const bsp_view_polygon polygon =
            bsp_view_polygon_of(arena, &shot->camera, trace_face, index->skin);
        if (polygon.count > 0) {
            BSP_PUSH(arena, polygons, polygon);
            counts->painted += trace_face->number != BSP_NONE;
        }
    }
    counts->clipped = chosen.drawn - counts->painted;
    return shot->method == BSP_METHOD_PRIORITY
               ? bsp_priority_order(arena, polygons, index->skin, &counts->priority)
               : polygons;
}

typedef struct canvas {
    uint32_t width, height;
    bsp_pixel *pixels;
    double *nearness;     /* The depth buffer, or NULL. */
    double *left, *right; /* By row, the ends of the polygon in hand. */
} canvas;

/* Sets the ends of the polygon in each row, and returns the rows that it spans. An edge is always
 * followed downward, so two polygons that share it share no pixel and leave none out. */
static bsp_range scan(const canvas *self, const bsp_view_polygon *polygon)
{
    uint32_t top = self->height;
    uint32_t bottom = 0;
    for (uint32_t i = 0, before = polygon->count - 1; i < polygon->count; before = i++) {
        const bsp_vec3 a = bsp_project(polygon->points[before]);
        const bsp_vec3 b = bsp_project(polygon->points[i]);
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

static void paint(const canvas *self, const bsp_view_polygon *polygon)
{
    const bsp_range rows = scan(self, polygon);
    for (uint32_t row = rows.first; row < bsp_range_end(rows); row++) {
        const uint32_t end = bsp_pixel_from(self->right[row], self->width);
        for (uint32_t column = bsp_pixel_from(self->left[row], self->width); column < end;
             column++) {
            const size_t at = (size_t)row * self->width + column;
            self->pixels[at].layers++;
            if (self->nearness) {
                const double nearness =
                    bsp_nearness(&polygon->plane, bsp_pixel_centre(column, self->width),
                                 bsp_pixel_centre(row, self->height));
                if (nearness < self->nearness[at])
                    continue;
                self->nearness[at] = nearness;
            }
            self->pixels[at].face = polygon->trace_face->number;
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
    const bsp_view_polygons polygons = bsp_render_list(arena, index, shot, &picture.counts);
    for (uint32_t i = 0; i < polygons.count; i++)
        paint(&self, &polygons.items[i]);
    bsp_arena_rewind(arena, mark);
    return picture;
}
