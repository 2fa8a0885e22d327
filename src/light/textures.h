/* The names, colours and texels of the faces' textures. */
#ifndef BSP_LIGHT_TEXTURES_H
#define BSP_LIGHT_TEXTURES_H

#include "light/job.h"

/* Textures are decoded, and their mean colours found, only when first asked for. */
void light_prepare_textures(light_job *job);

bool light_face_has_texture(const light_job *job, uint32_t face, const char *name);

/* Decodes a texture if that is still to do. NULL if it has no pixels. */
const bsp_image *light_load_image(const light_job *job, uint32_t texture);

/* The mean of a face's texture, or its "_surflight_color"; from 0 to 255. */
quad light_face_colour(const light_job *job, uint32_t face);

/* The RGBA of a fence or of glass at a point. NULL if its texture has no pixels. */
const uint8_t *light_texel_at(const light_job *job, uint32_t face, quad point);

#endif
