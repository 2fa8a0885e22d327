#include "light/store.h"

#include <string.h>

#include "common/base/bytes.h"
#include "formats/bsp/faces.h"

/* A .lit or a .lux starts with its magic and version 1. Three bytes a luxel follow. */
static const uint8_t lit_header[] = {'Q', 'L', 'I', 'T', 1, 0, 0, 0};

typedef struct packer {
    const light_job *job;
    uint8_t *grey, *lit, *lux; /* The last may be NULL. */
    size_t used;
} packer;

static size_t area_of(const light_luxel_grid *grid)
{
    return (size_t)grid->width * grid->height;
}

static uint8_t *new_lit(bsp_arena *arena, size_t luxels)
{
    uint8_t *const file = BSP_NEW_ZEROED(arena, uint8_t, sizeof lit_header + 3 * luxels);
    memcpy(file, lit_header, sizeof lit_header);
    return file + sizeof lit_header;
}

/* Some engines expect the grey to be the greatest of the three colours. */
static uint32_t append(packer *self, const light_lightmaps *maps, size_t area)
{
    const size_t offset = self->used;
    for (uint32_t i = 0; i < maps->count; i++, self->used += area) {
        const uint8_t *colour = memcpy(self->lit + 3 * self->used, maps->colours[i], 3 * area);
        if (self->lux)
            memcpy(self->lux + 3 * self->used, maps->directions[i], 3 * area);
        for (uint8_t *grey = self->grey + self->used; grey < self->grey + self->used + area;
             grey++) {
            const uint8_t greater = BSP_MAX(colour[0], colour[1]);
            *grey = BSP_MAX(greater, colour[2]);
            colour += 3;
        }
    }
    return maps->count > 0 ? (uint32_t)offset : BSP_NONE;
}

static uint8_t *resampled(bsp_arena *arena, const uint8_t *pixels, const light_luxel_grid *from,
                          const light_luxel_grid *to)
{
    uint8_t *const result = bsp_alloc(arena, area_of(to), 3);
    uint8_t *next = result;
    for (uint32_t row = 0; row < to->height; row++) {
        for (uint32_t column = 0; column < to->width; column++) {
            const quad offset =
                to->first + to->steps[0] * (float)column + to->steps[1] * (float)row - from->first;
            const float x =
                fminf(fmaxf(light_dot(quad_at(from->rows[0]), offset), 0), (float)from->width - 1);
            const float y =
                fminf(fmaxf(light_dot(quad_at(from->rows[1]), offset), 0), (float)from->height - 1);
            quad sum = {0};
            for (uint32_t i = 0; i < 4; i++) {
                const uint32_t s = (uint32_t)x + i % 2;
                const uint32_t t = (uint32_t)y + i / 2;
                const uint8_t *const pixel =
                    pixels + 3 * ((size_t)BSP_MIN(t, from->height - 1) * from->width +
                                  BSP_MIN(s, from->width - 1));
                sum += (quad){pixel[0], pixel[1], pixel[2]} *
                       ((1 - fabsf(x - (float)s)) * (1 - fabsf(y - (float)t)));
            }
            for (int i = 0; i < 3; i++)
                *next++ = (uint8_t)(sum[i] + 0.49f);
        }
    }
    return result;
}

/* The same light on the texture's grid, for engines that know no other. */
static uint32_t append_vanilla(packer *self, uint32_t face, const light_luxel_grid *from,
                               light_lightmaps maps)
{
    bsp_arena *const arena = self->job->arena;
    const light_luxel_grid to = light_texture_grid(self->job, face);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    for (uint32_t i = 0; i < maps.count; i++) {
        maps.colours[i] = resampled(arena, maps.colours[i], from, &to);
        if (self->lux)
            maps.directions[i] = resampled(arena, maps.directions[i], from, &to);
    }
    const uint32_t offset = append(self, &maps, area_of(&to));
    bsp_arena_rewind(arena, mark);
    return area_of(&to) > 0 ? offset : BSP_NONE;
}

/* A record of the DECOUPLED_LM lump. */
static void describe_grid(bsp_arena *arena, bsp_buffer *lump, const light_luxel_grid *grid,
                          uint32_t offset)
{
    bsp_buffer_put16(arena, lump, (uint16_t)grid->width);
    bsp_buffer_put16(arena, lump, (uint16_t)grid->height);
    bsp_buffer_put32(arena, lump, offset);
    uint32_t bits[8];
    memcpy(bits, grid->rows, sizeof bits);
    for (size_t i = 0; i < BSP_COUNT_OF(bits); i++)
        bsp_buffer_put32(arena, lump, bits[i]);
}

static bool needs_vanilla_copy(const bsp_light_options *options)
{
    return options->units_per_luxel > 0 && !(options->outputs & BSP_LIGHT_NO_VANILLA);
}

static void pack_faces(packer *self, const light_luxel_grid *grids,
                       const light_lightmaps *lightmaps)
{
    const light_job *const job = self->job;
    bsp_quake_file *const file = job->file;
    bsp_buffer lump = {0};
    for (uint32_t i = 0; i < file->faces.count; i++) {
        bsp_quake_face *const face = &file->faces.items[i];
        memset(face->styles, BSP_QUAKE_NO_STYLE, sizeof face->styles);
        memcpy(face->styles, lightmaps[i].styles, lightmaps[i].count);
        face->lightmap = append(self, &lightmaps[i], area_of(&grids[i]));
        if (job->options->units_per_luxel == 0)
            continue;
        describe_grid(job->arena, &lump, &grids[i], face->lightmap);
        face->lightmap = needs_vanilla_copy(job->options) && lightmaps[i].count > 0
                             ? append_vanilla(self, i, &grids[i], lightmaps[i])
                             : BSP_NONE;
    }
    bsp_quake_set_bspx(job->arena, file, "DECOUPLED_LM", bsp_buffer_bytes(&lump));
}

/* Leaves the .bsp as it is. */
static void pack_in_place(packer *self, const light_luxel_grid *grids,
                          const light_lightmaps *lightmaps)
{
    const bsp_quake_file *const file = self->job->file;
    for (uint32_t i = 0; i < file->faces.count; i++) {
        self->used = file->faces.items[i].lightmap;
        if (bsp_quake_face_lightmaps(file, &file->faces.items[i]).size > 0)
            append(self, &lightmaps[i], area_of(&grids[i]));
    }
}

static void set_lumps(const light_job *job, const packer *packed, uint32_t outputs, size_t size)
{
    static const char *const stale[] = {"LMSHIFT",         "LMOFFSET",   "LMSTYLE",
                                        "LMSTYLE16",       "LIGHTGRIDS", "LIGHTING_E5BGR9",
                                        "LIGHTGRID_OCTREE"};
    bsp_quake_file *const file = job->file;
    if (bsp_quake_find_bspx(file, "LMSHIFT"))
        bsp_warn(job->warnings, BSP_NOWHERE,
                 "dropping the LMSHIFT lump, which is not supported; use -world_units_per_luxel");
    for (size_t i = 0; i < BSP_COUNT_OF(stale); i++)
        bsp_quake_set_bspx(job->arena, file, stale[i], (bsp_bytes){0});
    bsp_quake_set_bspx(job->arena, file, "RGBLIGHTING",
                       (bsp_bytes){outputs & BSP_LIGHT_BSPX_LIT ? packed->lit : NULL, 3 * size});
    bsp_quake_set_bspx(job->arena, file, "LIGHTINGDIR",
                       (bsp_bytes){outputs & BSP_LIGHT_BSPX_LUX ? packed->lux : NULL, 3 * size});
    const bool is_grey_wanted =
        !(outputs & BSP_LIGHT_NO_VANILLA) || !(outputs & BSP_LIGHT_BSPX_LIT);
    file->lighting = (bsp_bytes){packed->grey, is_grey_wanted ? size : 0};
}

bsp_status light_store(const light_job *job, const light_luxel_grid *grids,
                       const light_lightmaps *lightmaps, bsp_light_result *result, bsp_error *err)
{
    const bsp_light_options *const options = job->options;
    size_t size = 0;
    bool has_colour = false;
    for (uint32_t i = 0; i < job->file->faces.count; i++) {
        size += lightmaps[i].count * area_of(&grids[i]);
        if (lightmaps[i].count > 0 && needs_vanilla_copy(options)) {
            const light_luxel_grid grid = light_texture_grid(job, i);
            size += lightmaps[i].count * area_of(&grid);
        }
        has_colour |= lightmaps[i].has_colour;
        result->lit_faces += lightmaps[i].count > 0;
    }
    if (size > INT32_MAX / 8)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%zu luxels are more than a .bsp can hold",
                        size);
    /* Engines draw a level without any lighting at full brightness. */
    size = options->only_lit ? job->file->lighting.size : BSP_MAX(size, 1);
    result->luxels = size;

    uint32_t outputs = options->outputs | (options->only_lit ? BSP_LIGHT_LIT : 0);
    if (has_colour && !(outputs & (BSP_LIGHT_LIT | BSP_LIGHT_BSPX_LIT)))
        outputs |= outputs & BSP_LIGHT_NO_VANILLA ? BSP_LIGHT_BSPX_LIT : BSP_LIGHT_LIT;
    packer self = {job, BSP_NEW_ZEROED(job->arena, uint8_t, size), new_lit(job->arena, size),
                   light_wants_directions(job) ? new_lit(job->arena, size) : NULL, 0};
    if (options->only_lit) {
        pack_in_place(&self, grids, lightmaps);
    } else {
        pack_faces(&self, grids, lightmaps);
        set_lumps(job, &self, outputs, size);
    }
    if (outputs & BSP_LIGHT_LIT)
        result->lit = (bsp_bytes){self.lit - sizeof lit_header, sizeof lit_header + 3 * size};
    if (outputs & BSP_LIGHT_LUX)
        result->lux = (bsp_bytes){self.lux - sizeof lit_header, sizeof lit_header + 3 * size};
    return BSP_OK;
}
