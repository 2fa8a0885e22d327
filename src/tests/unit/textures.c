/* The pixels of textures: TGA, PNG, and miptexes in their palettes. */
#include "tests/unit/unit.h"

#include <png.h>
#include <string.h>

#include "formats/textures/palette.h"
#include "formats/textures/png.h"
#include "formats/textures/tga.h"

/* Red, red above blue, white. */
static const uint8_t picture[] = {255, 0, 0,   255, 255, 0,   0,   255,
                                  0,   0, 255, 255, 255, 255, 255, 255};

#define BYTES(text) ((bsp_bytes){(const uint8_t *)(text), sizeof(text) - 1})
#define TGA(type, bits, descriptor) "\0\0" type "\0\0\0\0\0\0\0\0\0\2\0\2\0" bits descriptor

static void assert_picture(bsp_arena *arena, bsp_image_decoder *decode, bsp_bytes file)
{
    bsp_image image;
    assert_null(decode(arena, file, &image));
    assert_int_equal(image.width, 2);
    assert_int_equal(image.height, 2);
    assert_memory_equal(image.rgba, picture, sizeof picture);
}

static void every_kind_of_tga_gives_the_same_picture(void **state)
{
    const bsp_bytes files[] = {
        BYTES(TGA("\2", "\30", "\0") "\377\0\0\377\377\377\0\0\377\0\0\377"),
        BYTES(TGA("\2", "\20", "\60") "\0\174\0\174\377\177\37\0"),
        BYTES(TGA("\12", "\40", "\40") "\201\0\0\377\377\1\377\0\0\377\377\377\377\377"),
        BYTES("\1\1\1\5\0\3\0\30\0\0\0\0\2\0\2\0\10\40!\0\0\377\377\0\0\377\377\377\5\5\6\7")};
    for (size_t i = 0; i < BSP_COUNT_OF(files); i++) {
        assert_picture(*state, bsp_tga_decode, files[i]);
        bsp_image image;
        for (size_t size = 0; size < files[i].size; size++)
            assert_non_null(bsp_tga_decode(*state, (bsp_bytes){files[i].data, size}, &image));
    }
}

static void a_png_is_read_and_a_damaged_one_is_refused(void **state)
{
    png_image writer = {
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = PNG_FORMAT_RGBA};
    uint8_t file[256];
    png_alloc_size_t size = sizeof file;
    assert_true(png_image_write_to_memory(&writer, file, &size, 0, picture, 0, NULL));
    assert_picture(*state, bsp_png_decode, (bsp_bytes){file, size});
    bsp_image image;
    assert_non_null(bsp_png_decode(*state, (bsp_bytes){file, size / 2}, &image));
    assert_non_null(bsp_png_size(BYTES("GIF89a, whatever its name says"), &image));
}

static void a_miptex_keeps_its_colours_and_holes_in_quakes_palette(void **state)
{
    const uint8_t palette[3 * BSP_MIPTEX_COLOURS] = {15, 15, 15, 0, 0, 250, 255, 255, 255};
    const uint8_t pixels[] = {0, 1, 2, BSP_TRANSPARENT_INDEX};
    const bsp_miptex own = {"{fence", 2, 2, {pixels, pixels, pixels, pixels}, palette};
    assert_memory_equal(bsp_miptex_image(*state, &own).rgba,
                        "\17\17\17\377\0\0\372\377\377\377\377\377\0\0\0", 16);

    /* White becomes the brightest grey that is not fullbright. */
    const bsp_miptex quake = bsp_miptex_in_quake_palette(*state, &own);
    assert_memory_equal(bsp_miptex_image(*state, &quake).rgba,
                        "\17\17\17\377\0\0\377\377\353\353\353\377\0\0\0", 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(every_kind_of_tga_gives_the_same_picture),
        UNIT_TEST(a_png_is_read_and_a_damaged_one_is_refused),
        UNIT_TEST(a_miptex_keeps_its_colours_and_holes_in_quakes_palette)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
