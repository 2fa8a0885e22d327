#include "render/textured.h"

#include <string.h>

#include "common/base/text.h"
#include "formats/bsp/textures.h"
#include "formats/textures/palette.h"

#define FULL_LIGHT 128.0 /* The luxel that leaves a texture as it is. */

bsp_status bsp_textured_of(bsp_arena *arena, const bsp_quake_file *file, const uint32_t *faces,
                           bsp_bytes lit, bsp_textured *textured, bsp_error *err)
{
    static const uint8_t header[] = {'Q', 'L', 'I', 'T', 1, 0, 0, 0};
    bsp_quake_extents *const extents = BSP_NEW(arena, bsp_quake_extents, file->faces.count);
    for (uint32_t i = 0; i < file->faces.count; i++)
        extents[i] = bsp_quake_face_extents(file, &file->faces.items[i]);
    *textured = (bsp_textured){file, faces, extents, NULL};
    if (bsp_quake_luxel_size(file->dialect) != 1)
        return BSP_OK;
    const size_t size = 3 * file->lighting.size;
    const bsp_quake_bspx_lump *const lump = bsp_quake_find_bspx(file, "RGBLIGHTING");
    if (lump && lump->contents.size == size)
        textured->colours = lump->contents.data;
    if (lit.size == 0)
        return BSP_OK;
    if (lit.size != sizeof header + size || memcmp(lit.data, header, sizeof header) != 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "ignoring the .lit, which is of another build or version");
    textured->colours = lit.data + sizeof header;
    return BSP_OK;
}

static bsp_vec3 colour_at(const uint8_t *bytes, size_t size)
{
    return size == 3 ? bsp_vec3_of(bytes[0], bytes[1], bytes[2])
                     : bsp_vec3_of(*bytes, *bytes, *bytes);
}

/* Interpolates between luxels, and sums the styles. */
static bsp_vec3 light_at(const bsp_textured *self, uint32_t number, const double texels[2])
{
    const bsp_quake_file *const file = self->file;
    const bsp_quake_face *const face = &file->faces.items[number];
    const bsp_quake_extents *const extents = &self->extents[number];
    const size_t area = (size_t)extents->size[0] * extents->size[1];
    const uint32_t styles = bsp_quake_style_count(face);
    const size_t stored = bsp_quake_luxel_size(file->dialect);
    bsp_vec3 sum = {0};
    if (area == 0 || face->lightmap + stored * styles * area > file->lighting.size)
        return sum;
    const size_t size = self->colours ? 3 : stored;
    const uint8_t *const luxels = self->colours ? self->colours + 3 * (size_t)face->lightmap
                                                : file->lighting.data + face->lightmap;
    for (uint32_t corner = 0; corner < 4; corner++) {
        size_t cell[2];
        double weight = 1;
        for (uint32_t axis = 0; axis < 2; axis++) {
            const double last = extents->size[axis] - 1;
            const double place = fmin(
                fmax(texels[axis] / BSP_QUAKE_TEXELS_PER_LUXEL - extents->first[axis], 0), last);
            const double whole = floor(place) + (corner >> axis & 1);
            cell[axis] = (size_t)fmin(whole, last);
            weight *= 1 - fabs(place - whole);
        }
        for (size_t style = 0; style < styles; style++) {
            const size_t luxel = style * area + cell[1] * extents->size[0] + cell[0];
            sum = bsp_vec3_add(sum, bsp_vec3_scale(colour_at(luxels + size * luxel, size), weight));
        }
    }
    return sum;
}

static size_t wrapped(double texel, uint32_t size)
{
    return fabs(texel) < 0x1p40 ? (size_t)(floor(texel) - floor(floor(texel) / size) * size) : 0;
}

/* A sky's right half is its far layer, which Quake draws on a flattened sphere. */
static uint8_t sky_texel(const bsp_miptex *texture, bsp_vec3 sight)
{
    const uint32_t half = texture->width / 2;
    sight.z *= 3;
    const bsp_vec3 at = bsp_vec3_scale(bsp_vec3_unit(sight), 3.0 * half);
    return texture
        ->levels[0][wrapped(at.y, texture->height) * texture->width + half + wrapped(at.x, half)];
}

/* `width` is a pixel's, in texels. */
static uint8_t texel_at(const bsp_miptex *texture, const double texels[2], double width)
{
    int level = 0;
    while (level + 1 < BSP_MIPTEX_LEVELS && width > (2 << level) * 0.75 &&
           bsp_miptex_level_size(texture, level + 1) > 0)
        level++;
    const uint32_t columns = texture->width >> level;
    return texture
        ->levels[level][wrapped(texels[1] / (1 << level), texture->height >> level) * columns +
                        wrapped(texels[0] / (1 << level), columns)];
}

bsp_vec3 bsp_textured_colour(const bsp_textured *textured, const bsp_seen_point *point,
                             bsp_vec3 plain)
{
    const bsp_quake_file *const file = textured->file;
    const uint32_t number = textured->faces[point->face];
    const bsp_quake_face *const face = &file->faces.items[number];
    const bsp_quake_texinfo *const texinfo = &file->texinfos.items[face->texinfo];
    const bsp_miptex *const texture = bsp_quake_texinfo_texture(file, face->texinfo);
    const double texels[2] = {bsp_quake_texel(texinfo, 0, point->at),
                              bsp_quake_texel(texinfo, 1, point->at)};
    bool is_lit = file->lighting.size > 0 && (bsp_quake_is_quake2(file->dialect)
                                                  ? face->lightmap != BSP_NONE
                                                  : !(texinfo->flags & BSP_QUAKE_TEXINFO_SPECIAL));
    bsp_vec3 colour = plain;
    if (texture && texture->levels[0] && texture->width > 1 && texture->height > 0) {
        const double scale = bsp_vec3_length(bsp_quake_point(texinfo->rows[0]));
        const size_t index = bsp_text_starts_with(texture->name, "sky")
                                 ? sky_texel(texture, point->sight)
                                 : texel_at(texture, texels, point->width * scale);
        colour =
            colour_at((texture->palette ? texture->palette : bsp_quake_palette) + 3 * index, 3);
        is_lit &= texture->palette || index < BSP_FIRST_FULLBRIGHT;
    }
    if (!is_lit)
        return colour;
    const bsp_vec3 light = light_at(textured, number, texels);
    for (int i = 0; i < 3; i++)
        colour.v[i] = fmin(colour.v[i] * fmin(light.v[i], UINT8_MAX) / FULL_LIGHT, UINT8_MAX);
    return colour;
}
