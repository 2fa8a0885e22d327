/* The pixels of a PNG, through libpng. */
#include <png.h>

#include "formats/textures/png.h"

static void release(void *reader)
{
    png_image_free(reader);
}

const char *bsp_png_decode(bsp_arena *arena, bsp_bytes file, bsp_image *image)
{
    const char *const fault = bsp_png_size(file, image);
    if (fault)
        return fault;
    png_image *const reader = BSP_NEW_ZEROED(arena, png_image, 1);
    reader->version = PNG_IMAGE_VERSION;
    bsp_arena_defer(arena, release, reader);
    if (!png_image_begin_read_from_memory(reader, file.data, file.size))
        return reader->message;
    reader->format = PNG_FORMAT_RGBA;
    reader->flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* libpng would take 16 bits to be linear. */
    uint8_t *const rgba = bsp_alloc(arena, (size_t)reader->width * reader->height, 4);
    image->rgba = rgba;
    return png_image_finish_read(reader, NULL, rgba, 0, NULL) ? NULL : reader->message;
}
