#include "inspect/explorer/texture_tables.h"

#include <string.h>

#include "common/base/bytes.h"
#include "common/base/sort.h"
#include "formats/bsp/faces.h"
#include "formats/bsp/textures.h"
#include "formats/textures/palette.h"

enum {
    MOST_TEXELS = 256 * 256, /* A larger texture goes in at a smaller mip level. */
    ATLAS_WIDTH = 2048,
    MOST_ATLAS_ROWS = 8192,
    RGB = 3,
    NORMAL_LIGHT = 128
};

/* The atlas starts with two luxels for faces that have no lightmap. */
enum { DARK_LUXEL, FULLBRIGHT_LUXEL, SHARED_LUXELS };

/* A face's lightmaps, and their place in the atlas. */
typedef struct tile {
    uint32_t size[2], corner[2];
    double rows[2][4]; /* From a point to luxels. */
    const uint8_t *luxels;
    uint32_t channels, styles;
} tile;

static const bsp_quake_face *stored_face(const bsp_inspected *file, uint32_t face)
{
    return &file->quake->faces.items[file->numbers.faces.items[face]];
}

static json_t *add_texture(bsp_arena *arena, const bsp_miptex *texture, bsp_buffer *texels)
{
    int mip = 0;
    while (mip + 1 < BSP_MIPTEX_LEVELS && bsp_miptex_level_size(texture, mip) > MOST_TEXELS &&
           bsp_miptex_level_size(texture, mip + 1) > 0)
        mip++;
    const uint32_t first = texels->count;
    const uint8_t *const palette = texture->palette ? texture->palette : bsp_quake_palette;
    for (size_t i = 0; i < BSP_MIPTEX_COLOURS; i++) {
        const bool is_clear = i == BSP_TRANSPARENT_INDEX && texture->name[0] == '{';
        bsp_buffer_append(arena, texels, palette + RGB * i, RGB);
        BSP_PUSH(arena, *texels, is_clear ? 0 : UINT8_MAX);
    }
    bsp_buffer_append(arena, texels, texture->levels[mip], bsp_miptex_level_size(texture, mip));
    return json_pack("{sI sI sI}", "width", (json_int_t)(texture->width >> mip), "height",
                     (json_int_t)(texture->height >> mip), "first", (json_int_t)first);
}

static void add_textures(bsp_payload *payload, const bsp_inspected *file)
{
    bsp_arena *const arena = payload->arena;
    const bsp_level *const level = &file->level;
    const bsp_miptex **const used =
        BSP_NEW_ZEROED(arena, const bsp_miptex *, level->scene.materials.count);
    for (uint32_t i = 0; i < level->faces.count; i++)
        used[level->scene.surfaces.items[level->faces.items[i].surface].material] =
            bsp_quake_texinfo_texture(file->quake, stored_face(file, i)->texinfo);

    json_t *const textures = bsp_json_own(arena, json_array());
    bsp_buffer texels = {0};
    for (uint32_t i = 0; i < level->scene.materials.count; i++)
        bsp_json_append(arena, textures,
                        used[i] && used[i]->levels[0] && bsp_miptex_level_size(used[i], 0) > 0
                            ? add_texture(arena, used[i], &texels)
                            : json_null());
    if (texels.count > 0)
        bsp_payload_set(payload, "textures", json_incref(textures));
    bsp_payload_add_table(payload, "texels", &texels);
}

static double load_float(const uint8_t *bytes)
{
    const uint32_t bits = bsp_load32(bytes);
    float value;
    memcpy(&value, &bits, sizeof value);
    return (double)value;
}

/* Sets the tile's size and mapping, and returns where its luxels start in the lighting. The BSPX
 * lump DECOUPLED_LM gives each face all three; else they follow from the face's texture. */
static uint32_t measure_tile(const bsp_quake_file *bsp, uint32_t number, tile *out)
{
    enum { RECORD_SIZE = 40, OFFSET_AT = 4, ROWS_AT = 8 };
    const bsp_quake_bspx_lump *const decoupled = bsp_quake_find_bspx(bsp, "DECOUPLED_LM");
    if (decoupled && decoupled->contents.size / RECORD_SIZE > number) {
        const uint8_t *const record = decoupled->contents.data + (size_t)number * RECORD_SIZE;
        out->size[0] = bsp_load16(record);
        out->size[1] = bsp_load16(record + 2);
        for (size_t i = 0; i < 8; i++)
            out->rows[i / 4][i % 4] = load_float(record + ROWS_AT + sizeof(float) * i);
        return bsp_load32(record + OFFSET_AT);
    }
    const bsp_quake_face *const face = &bsp->faces.items[number];
    const bsp_quake_extents extents = bsp_quake_face_extents(bsp, face);
    for (int axis = 0; axis < 2; axis++) {
        out->size[axis] = extents.size[axis];
        for (int i = 0; i < 4; i++)
            out->rows[axis][i] = (double)bsp->texinfos.items[face->texinfo].rows[axis][i] /
                                 BSP_QUAKE_TEXELS_PER_LUXEL;
        out->rows[axis][3] -= extents.first[axis];
    }
    return face->lightmap;
}

static tile tile_of(const bsp_quake_file *bsp, uint32_t number)
{
    const bsp_quake_face *const face = &bsp->faces.items[number];
    tile found = {.channels = bsp_quake_luxel_size(bsp->dialect),
                  .styles = bsp_quake_style_count(face)};
    uint64_t offset = measure_tile(bsp, number, &found);
    bsp_bytes lighting = bsp->lighting;
    const bsp_quake_bspx_lump *const coloured = bsp_quake_find_bspx(bsp, "RGBLIGHTING");
    if (coloured && found.channels == 1) {
        lighting = coloured->contents;
        found.channels = RGB;
        offset *= RGB;
    }
    const uint64_t size = (uint64_t)found.size[0] * found.size[1] * found.channels * found.styles;
    if (found.size[0] <= ATLAS_WIDTH && size > 0 && offset + size <= lighting.size) {
        found.luxels = lighting.data + offset;
        return found;
    }
    /* Sky and liquids say by a flag that they need none. In Quake 2 several flags do. */
    const uint32_t flags = bsp->texinfos.items[face->texinfo].flags;
    return (tile){.corner = {flags != 0 ? FULLBRIGHT_LUXEL : DARK_LUXEL, 0}};
}

/* Lays the tiles in shelves, the tallest first, and returns the height that they take. */
static uint64_t arrange(bsp_arena *arena, tile *tiles, uint32_t count)
{
    bsp_keyed *const order = BSP_NEW(arena, bsp_keyed, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (bsp_keyed){~tiles[i].size[1], i};
    bsp_sort(arena, order, count);

    uint32_t x = SHARED_LUXELS;
    uint64_t y = 0;
    uint64_t height = 1;
    for (uint32_t i = 0; i < count && tiles[order[i].item].luxels; i++) {
        tile *const next = &tiles[order[i].item];
        if (x + next->size[0] > ATLAS_WIDTH) {
            x = 0;
            y = height;
        }
        next->corner[0] = x;
        next->corner[1] = (uint32_t)y;
        x += next->size[0];
        height = BSP_MAX(height, y + next->size[1]);
    }
    return height;
}

/* All light styles count, at their normal strength. */
static void paint_tile(const tile *from, uint8_t *atlas)
{
    const size_t area = (size_t)from->size[0] * from->size[1];
    for (size_t i = 0; i < area * RGB; i++) {
        const size_t luxel = i / RGB;
        unsigned sum = 0;
        for (size_t style = 0; style < from->styles; style++)
            sum += from->luxels[(style * area + luxel) * from->channels + i % from->channels];
        const size_t x = from->corner[0] + luxel % from->size[0];
        const size_t y = from->corner[1] + luxel / from->size[0];
        atlas[(y * ATLAS_WIDTH + x) * RGB + i % RGB] = (uint8_t)BSP_MIN(sum, (unsigned)UINT8_MAX);
    }
}

static void add_atlas(bsp_payload *payload, tile *tiles, uint32_t count)
{
    const uint64_t height = arrange(payload->arena, tiles, count);
    if (height > MOST_ATLAS_ROWS)
        return;
    const uint32_t size = (uint32_t)height * ATLAS_WIDTH * RGB;
    const bsp_buffer atlas = {BSP_NEW_ZEROED(payload->arena, uint8_t, size), size, size};
    memset(atlas.items + (size_t)FULLBRIGHT_LUXEL * RGB, NORMAL_LIGHT, RGB);
    for (uint32_t i = 0; i < count; i++)
        paint_tile(&tiles[i], atlas.items);
    bsp_payload_set(payload, "atlas", json_pack("[ii]", ATLAS_WIDTH, (int)height));
    bsp_payload_add_table(payload, "lightmaps", &atlas);
}

/* For each corner of each face: where it is in its texture, in repeats, and in the atlas. */
static void add_mappings(bsp_payload *payload, const bsp_inspected *file, const tile *tiles)
{
    const bsp_level *const level = &file->level;
    bsp_buffer mappings = {0};
    for (uint32_t i = 0; i < level->faces.count; i++) {
        const uint32_t texinfo = stored_face(file, i)->texinfo;
        const bsp_miptex *const texture = bsp_quake_texinfo_texture(file->quake, texinfo);
        const uint32_t size[2] = {texture ? texture->width : 0, texture ? texture->height : 0};
        for (uint32_t corner = 0; corner < level->faces.items[i].corners.count; corner++) {
            const bsp_vec3 point = bsp_face_point(level, &level->faces.items[i], corner);
            for (int axis = 0; axis < 2; axis++) {
                const double texel =
                    bsp_quake_texel(&file->quake->texinfos.items[texinfo], axis, point);
                bsp_payload_put_float(payload->arena, &mappings, texel / BSP_MAX(size[axis], 1U));
            }
            for (int axis = 0; axis < 2; axis++) {
                const double *const row = tiles[i].rows[axis];
                const double luxel = bsp_vec3_dot(bsp_vec3_of(row[0], row[1], row[2]), point);
                bsp_payload_put_float(payload->arena, &mappings,
                                      luxel + row[3] + tiles[i].corner[axis] + 0.5);
            }
        }
    }
    bsp_payload_add_table(payload, "mappings", &mappings);
}

void bsp_payload_add_textures(bsp_payload *payload, const bsp_inspected *file)
{
    const uint32_t count = file->level.faces.count;
    tile *const tiles = BSP_NEW(payload->arena, tile, count);
    bool is_lit = false;
    for (uint32_t i = 0; i < count; i++) {
        tiles[i] = tile_of(file->quake, file->numbers.faces.items[i]);
        is_lit |= tiles[i].luxels != NULL;
    }
    if (is_lit)
        add_atlas(payload, tiles, count);
    add_textures(payload, file);
    add_mappings(payload, file, tiles);
}
