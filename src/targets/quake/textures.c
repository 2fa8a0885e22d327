#include "targets/quake/textures.h"

#include <string.h>

#include "common/base/text.h"
#include "formats/textures/palette.h"

typedef struct gathering {
    bsp_arena *arena;
    const bsp_export_options *options;
    bsp_texture_search search;
    bsp_string_map added;
    bsp_miptexes *list;
} gathering;

static void paint_placeholder(bsp_arena *arena, bsp_miptex *miptex)
{
    enum { SQUARE = 16, DARK_GREY = 4, LIGHT_GREY = 10 };
    for (int level = 0; level < BSP_MIPTEX_LEVELS; level++) {
        uint8_t *pixel = BSP_NEW(arena, uint8_t, bsp_miptex_level_size(miptex, level));
        miptex->levels[level] = pixel;
        for (uint32_t y = 0; y < miptex->height >> level; y++)
            for (uint32_t x = 0; x < miptex->width >> level; x++)
                *pixel++ = (x ^ y) << level & SQUARE ? DARK_GREY : LIGHT_GREY;
    }
}

static bsp_miptex stand_in_for_missing(const gathering *self, bsp_miptex miptex, const char *name)
{
    enum { SIDE = 64, SKY_WIDTH = 256 };
    bsp_warn_of_missing(&self->options->warnings, "texture", name);
    if (!self->options->quake.missing_as_zero_size) {
        const bool is_sky = bsp_text_starts_with(name, "sky");
        miptex.width = is_sky ? SKY_WIDTH : SIDE;
        miptex.height = is_sky ? SKY_WIDTH / 2 : SIDE;
        paint_placeholder(self->arena, &miptex);
    }
    return miptex;
}

/* Without pixels in the .bsp, an engine shows the loose image, so that is the size that counts. */
static bsp_texture find(const gathering *self, const char *name)
{
    if (!self->options->quake.no_pixels)
        return bsp_find_texture(&self->search, name);
    const bsp_texture loose = bsp_find_loose_texture(&self->search, name);
    return loose.kind != BSP_TEXTURE_MISSING ? loose : bsp_find_wad_texture(&self->search, name);
}

static bsp_miptex miptex_for(const gathering *self, const bsp_texture *texture, const char *name)
{
    bsp_miptex miptex = texture->miptex;
    if (texture->kind == BSP_TEXTURE_MISSING)
        return stand_in_for_missing(self, miptex, name);
    if (texture->kind == BSP_TEXTURE_EXTERNAL_WAD || self->options->quake.no_pixels) {
        memset((void *)miptex.levels, 0, sizeof miptex.levels);
    } else if (texture->kind != BSP_TEXTURE_WAD) {
        bsp_warn(&self->options->warnings, BSP_NOWHERE,
                 "no WAD has texture %s, so it gets a placeholder of the size of %s", name,
                 texture->path);
        paint_placeholder(self->arena, &miptex);
    } else if (miptex.palette) {
        return bsp_miptex_in_quake_palette(self->arena, &miptex);
    }
    return miptex;
}

/* `name` is the map's own spelling, which a loose file may share. */
static uint32_t add_texture(gathering *self, const char *name)
{
    bsp_miptex named = {0};
    bsp_miptex_set_name(&named, bsp_texture_base_name(name));
    const char *const key = bsp_alloc_printf(self->arena, "%s", named.name);
    const uint32_t number = bsp_string_map_add(self->arena, &self->added, key, self->list->count);
    if (number == self->list->count) {
        const bsp_texture texture = find(self, name);
        BSP_PUSH(self->arena, *self->list, miptex_for(self, &texture, key));
    }
    return number;
}

/* "+0lamp" to "+9lamp" form an animation, as do "+alamp" to "+jlamp". An engine stops at a gap. */
static void add_frames(gathering *self, bsp_miptex frame)
{
    enum { MOST_FRAMES = 10 };
    for (const char *first = "0a"; *first; first++) {
        bool needed = false;
        for (int i = MOST_FRAMES; i-- > 0;) {
            frame.name[1] = (char)(*first + i);
            needed = needed || bsp_string_map_find(&self->added, frame.name) != BSP_NONE ||
                     find(self, frame.name).kind != BSP_TEXTURE_MISSING;
            if (needed)
                add_texture(self, frame.name);
        }
    }
}

static uint32_t add_for_material(gathering *self, const char *material)
{
    const char *const name = bsp_texture_base_name(material);
    bsp_miptex miptex = {0};
    bsp_miptex_set_name(&miptex, name);
    if (strlen(name) >= sizeof miptex.name)
        bsp_warn(&self->options->warnings, BSP_NOWHERE, "shortening the texture name %s to %s",
                 name, miptex.name);
    const bool is_frame =
        miptex.name[0] == '+' && miptex.name[1] && strchr("0123456789abcdefghij", miptex.name[1]);
    if (miptex.name[0] == '+' && !is_frame)
        bsp_warn(&self->options->warnings, BSP_NOWHERE,
                 "engines will refuse texture %s: after a + must come a digit, or a to j", name);
    const uint32_t number = add_texture(self, *name ? material : "unnamed");
    if (is_frame)
        add_frames(self, miptex);
    return number;
}

bsp_status bsp_quake_find_textures(bsp_arena *arena, const bsp_level *level,
                                   const bsp_export_options *options, bsp_quake_textures *textures,
                                   bsp_error *err)
{
    const bsp_scene *const scene = &level->scene;
    *textures = (bsp_quake_textures){.by_material = bsp_alloc_nones(arena, scene->materials.count)};
    gathering self = {arena, options,
                      .search = {.arena = arena,
                                 .map = options->input,
                                 .paths = options->textures,
                                 .warnings = &options->warnings,
                                 .source = options->source},
                      .list = &textures->list};
    const bsp_status status = bsp_texture_search_load_wads(&self.search, scene, err);
    for (uint32_t i = 0; status == BSP_OK && i < level->faces.count; i++) {
        if (!bsp_face_is_drawn(&level->faces.items[i]))
            continue;
        const uint32_t material = scene->surfaces.items[level->faces.items[i].surface].material;
        if (textures->by_material[material] == BSP_NONE)
            textures->by_material[material] =
                add_for_material(&self, bsp_scene_material_name(scene, material));
    }
    return status;
}
