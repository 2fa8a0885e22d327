#include "light/textures.h"

#include "common/base/text.h"
#include "formats/bsp/faces.h"
#include "formats/bsp/textures.h"
#include "formats/textures/palette.h"

void light_prepare_textures(light_job *job)
{
    const bsp_quake_file *const file = job->file;
    job->images = BSP_NEW_ZEROED(job->arena, bsp_image, file->textures.count);
    job->texture_colours = BSP_NEW(job->arena, quad, file->textures.count);
    for (uint32_t i = 0; i < file->textures.count; i++)
        job->texture_colours[i] = light_grey(-1);
}

bool light_face_has_texture(const light_job *job, uint32_t face, const char *name)
{
    return bsp_text_equal(bsp_quake_texture_name(job->file, job->file->faces.items[face].texinfo),
                          name);
}

const bsp_image *light_load_image(const light_job *job, uint32_t texture)
{
    if (texture >= job->file->textures.count)
        return NULL;
    const bsp_miptex *const miptex = &job->file->textures.items[texture];
    if (!job->images[texture].rgba && miptex->levels[0] && miptex->width && miptex->height)
        job->images[texture] = bsp_miptex_image(job->arena, miptex);
    return job->images[texture].rgba ? &job->images[texture] : NULL;
}

/* Of the opaque texels, rounded down. A texture without any is mid grey. */
static quad mean_colour(const bsp_miptex *miptex)
{
    uint64_t counts[BSP_MIPTEX_COLOURS] = {0};
    for (size_t i = 0; miptex->levels[0] && i < bsp_miptex_level_size(miptex, 0); i++)
        counts[miptex->levels[0][i]]++;
    if (miptex->name[0] == '{')
        counts[BSP_TRANSPARENT_INDEX] = 0;
    const uint8_t *const palette = miptex->palette ? miptex->palette : bsp_quake_palette;
    quad mean = light_grey(127);
    for (int part = 0; part < 3; part++) {
        uint64_t sum = 0;
        uint64_t total = 0;
        for (int i = 0; i < BSP_MIPTEX_COLOURS; i++) {
            sum += counts[i] * palette[3 * i + part];
            total += counts[i];
        }
        const uint64_t rounded = total > 0 ? sum / total : 127;
        mean[part] = (float)rounded;
    }
    return mean;
}

quad light_face_colour(const light_job *job, uint32_t face)
{
    const bsp_quake_file *const file = job->file;
    if (!isnan(job->faces[face].keys->surflight_color.x))
        return light_quad(job->faces[face].keys->surflight_color);
    const uint32_t texture = file->texinfos.items[file->faces.items[face].texinfo].texture;
    if (texture >= file->textures.count)
        return light_grey(127);
    if (job->texture_colours[texture][0] < 0)
        job->texture_colours[texture] = mean_colour(&file->textures.items[texture]);
    return job->texture_colours[texture];
}

static uint32_t wrapped(double texel, uint32_t size)
{
    const int64_t whole = fabs(texel) < 0x1p40 ? (int64_t)floor(texel) % size : 0;
    return (uint32_t)(whole < 0 ? whole + size : whole);
}

const uint8_t *light_texel_at(const light_job *job, uint32_t face, quad point)
{
    const bsp_quake_file *const file = job->file;
    const bsp_quake_texinfo *const texinfo = &file->texinfos.items[file->faces.items[face].texinfo];
    if (texinfo->texture >= file->textures.count || !job->images[texinfo->texture].rgba)
        return NULL;
    const bsp_image *const image = &job->images[texinfo->texture];
    const bsp_vec3 at =
        bsp_vec3_sub(light_vec3(point), light_model_origin(job, job->faces[face].model));
    const size_t row = wrapped(bsp_quake_texel(texinfo, 1, at), image->height);
    return image->rgba +
           4 * (row * image->width + wrapped(bsp_quake_texel(texinfo, 0, at), image->width));
}
