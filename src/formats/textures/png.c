#include "formats/textures/png.h"

#include <string.h>

#include "common/base/bytes.h"

const char *bsp_png_size(bsp_bytes file, bsp_image *image)
{
    /* The signature, then the length and type of the chunk that must come first. */
    static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    enum { WIDTH_AT = sizeof start - 1, HEIGHT_AT = WIDTH_AT + 4 };
    if (file.size < HEIGHT_AT + 4 || memcmp(file.data, start, WIDTH_AT) != 0)
        return "it is not a PNG file";
    *image = (bsp_image){.width = __builtin_bswap32(bsp_load32(file.data + WIDTH_AT)),
                         .height = __builtin_bswap32(bsp_load32(file.data + HEIGHT_AT))};
    return bsp_image_size_fault(image);
}
