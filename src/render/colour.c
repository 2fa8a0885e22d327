#include "render/colour.h"

#include <string.h>

#include "query/locate.h"

/* A portal's outline lies on the walls, and shows if it is behind them by less than this share of
 * their depth. */
#define OUTLINE_LIFT 0.02
#define EDGE_SHADE 0.55

static const bsp_colour background = {24, 26, 32};
static const bsp_colour portal_colour = {255, 240, 60};

typedef struct painter {
    const bsp_index *index;
    const bsp_shot *shot;
    const bsp_pixel *pixels;
    bsp_colour *colours;
} painter;

static bsp_colour shaded(bsp_colour colour, double light)
{
    return (bsp_colour){(uint8_t)(colour.red * light), (uint8_t)(colour.green * light),
                        (uint8_t)(colour.blue * light)};
}

/* Each channel lies between `darkest` and white. */
static bsp_colour hashed_colour(uint64_t hash, unsigned darkest)
{
    const unsigned range = UINT8_MAX + 1 - darkest;
    return (bsp_colour){(uint8_t)(darkest + (uint16_t)hash % range),
                        (uint8_t)(darkest + (uint16_t)(hash >> 16) % range),
                        (uint8_t)(darkest + (uint16_t)(hash >> 32) % range)};
}

/* A lamp above and off every axis, so that walls which meet differ. */
static double light_on(const bsp_level *level, const bsp_trace_face *trace_face)
{
    const bsp_vec3 lamp =
        level->scene.up == BSP_UP_Z ? bsp_vec3_of(0.3, 0.55, 0.75) : bsp_vec3_of(0.3, 0.75, 0.55);
    return 0.7 + 0.3 * bsp_vec3_dot(lamp, trace_face->plane.normal);
}

static bsp_colour material_colour(const bsp_index *index, const bsp_trace_face *trace_face)
{
    switch (trace_face->contents) {
    case BSP_MASK_OF(BSP_CONTENTS_SKY):
        return (bsp_colour){160, 200, 245};
    case BSP_MASK_OF(BSP_CONTENTS_WATER):
        return (bsp_colour){60, 130, 210};
    case BSP_MASK_OF(BSP_CONTENTS_SLIME):
        return (bsp_colour){100, 180, 50};
    case BSP_MASK_OF(BSP_CONTENTS_LAVA):
        return (bsp_colour){240, 100, 30};
    default:
        break;
    }
    const bsp_level *const level = index->level;
    const bsp_surface *const surface = bsp_drawn_surface(index, trace_face);
    const char *const name = bsp_scene_material_name(&level->scene, surface->material);
    return shaded(hashed_colour(bsp_hash_bytes(name, strlen(name)), 170),
                  light_on(level, trace_face));
}

/* 0 where no face shows. */
static double nearness_at(const painter *self, uint32_t column, uint32_t row)
{
    const bsp_shot *const shot = self->shot;
    const uint32_t face = self->pixels[(size_t)row * shot->width + column].face;
    if (face == BSP_NONE)
        return 0;
    const bsp_halfspace plane =
        bsp_plane_seen(&shot->camera, &bsp_drawn_trace_face(self->index, shot->model, face)->plane);
    return bsp_nearness(&plane, bsp_pixel_centre(column, shot->width),
                        bsp_pixel_centre(row, shot->height));
}

/* The sight line through a pixel, as far as the face that shows there. */
static bsp_vec3 sight_at(const painter *self, uint32_t column, uint32_t row)
{
    const bsp_shot *const shot = self->shot;
    const bsp_vec3 sight = bsp_camera_sight(&shot->camera, bsp_pixel_centre(column, shot->width),
                                            -bsp_pixel_centre(row, shot->height));
    return bsp_vec3_scale(sight, 1 / nearness_at(self, column, row));
}

static bsp_colour texture_colour(const painter *self, const bsp_textured *textured,
                                 const bsp_trace_face *trace_face, uint32_t column, uint32_t row)
{
    const bsp_camera *const camera = &self->shot->camera;
    const bsp_vec3 sight = sight_at(self, column, row);
    const double slant =
        fmax(fabs(bsp_vec3_dot(bsp_vec3_unit(sight), trace_face->plane.normal)), 0.01);
    const double width =
        2 * camera->half_width * bsp_vec3_dot(sight, camera->forward) / self->shot->width;
    const bsp_seen_point point = {(uint32_t)(trace_face - self->index->trace_faces),
                                  bsp_vec3_add(camera->eye, sight), sight, width / sqrt(slant)};
    const bsp_colour plain = material_colour(self->index, trace_face);
    const bsp_vec3 colour =
        bsp_textured_colour(textured, &point, bsp_vec3_of(plain.red, plain.green, plain.blue));
    return (bsp_colour){(uint8_t)(colour.x + 0.5), (uint8_t)(colour.y + 0.5),
                        (uint8_t)(colour.z + 0.5)};
}

/* By the leaf just in front of the face: one face may look into several. */
static bsp_colour sector_colour(const painter *self, const bsp_trace_face *trace_face,
                                uint32_t column, uint32_t row)
{
    const bsp_shot *const shot = self->shot;
    const bsp_vec3 point = bsp_vec3_add(shot->camera.eye, sight_at(self, column, row));
    const bsp_vec3 lift = bsp_vec3_scale(trace_face->plane.normal, self->index->skin);
    const uint32_t leaf = bsp_locate(self->index, shot->model, bsp_vec3_add(point, lift)).leaf;
    return shaded(hashed_colour(bsp_hash_mix(1, bsp_hash_mix(0, leaf)), 80),
                  light_on(self->index->level, trace_face));
}

static bsp_colour overdraw_colour(uint32_t layers)
{
    static const bsp_colour heat[] = {{40, 60, 160},  {40, 140, 200}, {50, 180, 120},
                                      {150, 205, 60}, {245, 220, 50}, {245, 145, 40},
                                      {220, 50, 40},  {255, 255, 255}};
    return heat[BSP_MIN(layers, BSP_COUNT_OF(heat)) - 1];
}

static bsp_colour pixel_colour(const painter *self, const bsp_style *style, uint32_t column,
                               uint32_t row)
{
    const uint32_t width = self->shot->width;
    const bsp_pixel *const pixel = &self->pixels[(size_t)row * width + column];
    if (pixel->face == BSP_NONE)
        return background;
    const bsp_trace_face *const trace_face =
        bsp_drawn_trace_face(self->index, self->shot->model, pixel->face);
    const bsp_colour colour =
        style->colouring == BSP_BY_MATERIAL ? material_colour(self->index, trace_face)
        : style->colouring == BSP_BY_SECTOR ? sector_colour(self, trace_face, column, row)
        : style->colouring == BSP_BY_TEXTURE
            ? texture_colour(self, style->textured, trace_face, column, row)
            : overdraw_colour(pixel->layers);
    const bool on_edge = (column + 1 < width && pixel[1].face != pixel->face) ||
                         (row + 1 < self->shot->height && pixel[width].face != pixel->face);
    return style->edges && on_edge ? shaded(colour, EDGE_SHADE) : colour;
}

/* Between two projected points. */
static void draw_line(const painter *self, bsp_vec3 from, bsp_vec3 to)
{
    const uint32_t width = self->shot->width;
    const uint32_t height = self->shot->height;
    const uint32_t steps = 1 + BSP_MAX(bsp_pixel_from(fabs(to.x - from.x) - 1, width),
                                       bsp_pixel_from(fabs(to.y - from.y) - 1, height));
    for (uint32_t i = 0; i <= steps; i++) {
        const bsp_vec3 at = bsp_vec3_lerp(from, to, (double)i / steps);
        const uint32_t column = bsp_pixel_from(at.x, width);
        const uint32_t row = bsp_pixel_from(at.y, height);
        /* What runs along the border is where the outline was clipped. */
        if (column > 0 && column < width && row > 0 && row < height &&
            at.z * (1 + OUTLINE_LIFT) >= nearness_at(self, column, row))
            self->colours[(size_t)row * width + column] = portal_colour;
    }
}

static void draw_portals(bsp_arena *arena, const painter *self)
{
    const bsp_level *const level = self->index->level;
    const bsp_arena_mark mark = bsp_arena_here(arena);
    for (uint32_t i = 0; i < level->portals.count; i++) {
        const bsp_trace_face portal = bsp_portal_trace_face(arena, level, i);
        const bsp_view_polygon polygon =
            bsp_view_polygon_of(arena, &self->shot->camera, &portal, self->index->skin);
        for (uint32_t j = 0; j < polygon.count; j++)
            draw_line(self, bsp_project(polygon.points[j]),
                      bsp_project(polygon.points[bsp_ring_next(j, polygon.count)]));
        bsp_arena_rewind(arena, mark);
    }
}

bsp_colour *bsp_colour_picture(bsp_arena *arena, const bsp_index *index, const bsp_shot *shot,
                               const bsp_picture *picture, const bsp_style *style)
{
    const painter self = {index, shot, picture->pixels,
                          BSP_NEW(arena, bsp_colour, (size_t)shot->width * shot->height)};
    bsp_colour *next = self.colours;
    for (uint32_t row = 0; row < shot->height; row++)
        for (uint32_t column = 0; column < shot->width; column++)
            *next++ = pixel_colour(&self, style, column, row);
    if (style->portals && shot->model == 0)
        draw_portals(arena, &self);
    return self.colours;
}
