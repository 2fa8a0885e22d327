#include "targets/quake/textures.h"

#include <string.h>
#include <sys/stat.h>

#include "common/base/file.h"
#include "common/base/string_map.h"
#include "common/base/text.h"

typedef struct search {
    bsp_arena *arena;
    const bsp_scene *scene;
    const bsp_export_options *options;
    bsp_miptexes in_wads; /* All that the WADs hold. */
    bsp_string_map wad_index;
    bsp_string_map added;
    bsp_miptexes *list;
} search;

/* Each name makes a kind of warning of its own, so that none is held back as a repeat. */
static void warn_of_missing(const search *self, const char *what, const char *name)
{
    const bsp_warnings *const warnings = &self->options->warnings;
    bsp_error warning;
    bsp_fail(&warning, BSP_OK, BSP_NOWHERE, "unable to find %s %s", what, name);
    if (warnings->receive)
        warnings->receive(warnings->context, name, &warning);
}

static bool is_regular_file(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

/* Takes the next path off a list with semicolons, and gives it forward slashes. */
static char *take_path(bsp_arena *arena, const char **list)
{
    *list += strspn(*list, "; ");
    size_t length = strcspn(*list, ";");
    char *const name = bsp_alloc_printf(arena, "%.*s", (int)length, *list);
    *list += length;
    while (length > 0 && name[length - 1] == ' ')
        name[--length] = '\0';
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return name;
}

/* A map's paths are often from another machine, so a WAD is also sought by its file name alone. */
static const char *locate_wad(const search *self, const char *name)
{
    const char *const spellings[] = {name, bsp_path_name(name)};
    for (size_t i = 0; i < BSP_COUNT_OF(spellings); i++) {
        const char *folders = self->options->quake.wad_folders;
        for (const char *folder; folders && *(folder = take_path(self->arena, &folders));) {
            const char *const path = bsp_alloc_printf(self->arena, "%s/%s", folder, spellings[i]);
            if (is_regular_file(path))
                return path;
        }
        const char *const beside = bsp_path_beside(self->arena, self->options->input, spellings[i]);
        if (is_regular_file(beside))
            return beside;
    }
    return is_regular_file(name) ? name : NULL;
}

static bsp_status load_wad(search *self, const char *path, bsp_error *err)
{
    if (self->options->source)
        BSP_PUSH(self->arena, self->options->source->paths, path);
    bsp_bytes file;
    const bsp_status status = bsp_file_read(self->arena, path, &file, err);
    return status == BSP_OK ? bsp_wad_read(self->arena, file, path, &self->in_wads, err) : status;
}

static const char *wad_list(const bsp_scene *scene)
{
    if (scene->entities.count == 0)
        return "";
    const char *list = bsp_scene_value(scene, 0, "_wad");
    if (!list || !*list)
        list = bsp_scene_value(scene, 0, "wad");
    return list ? list : "";
}

static bsp_status load_wads(search *self, bsp_error *err)
{
    bsp_status status = BSP_OK;
    const char *list = wad_list(self->scene);
    for (const char *name; status == BSP_OK && *(name = take_path(self->arena, &list));) {
        const char *const path = locate_wad(self, name);
        if (path)
            status = load_wad(self, path, err);
        else
            warn_of_missing(self, "the WAD", name);
    }
    const char *const default_wad =
        bsp_path_with_extension(self->arena, self->options->input, ".wad");
    if (status == BSP_OK && self->in_wads.count == 0 &&
        strcmp(default_wad, self->options->input) != 0 && is_regular_file(default_wad))
        status = load_wad(self, default_wad, err);

    /* Of two with one name, the later counts. */
    for (uint32_t i = self->in_wads.count; i-- > 0;)
        bsp_string_map_add(self->arena, &self->wad_index, self->in_wads.items[i].name, i);
    return status;
}

static void make_placeholder(bsp_arena *arena, bsp_miptex *miptex)
{
    enum { SIDE = 64, SKY_WIDTH = 256, SQUARE = 16, DARK_GREY = 4, LIGHT_GREY = 10 };
    const bool is_sky = bsp_text_starts_with(miptex->name, "sky");
    miptex->width = is_sky ? SKY_WIDTH : SIDE;
    miptex->height = is_sky ? SKY_WIDTH / 2 : SIDE;
    for (int level = 0; level < BSP_MIPTEX_LEVELS; level++) {
        uint8_t *pixel = BSP_NEW(arena, uint8_t, bsp_miptex_level_size(miptex, level));
        miptex->levels[level] = pixel;
        for (uint32_t y = 0; y < miptex->height; y += 1U << level)
            for (uint32_t x = 0; x < miptex->width; x += 1U << level)
                *pixel++ = (x ^ y) & SQUARE ? DARK_GREY : LIGHT_GREY;
    }
}

static uint32_t add_texture(search *self, bsp_miptex miptex)
{
    uint32_t number = bsp_string_map_find(&self->added, miptex.name);
    if (number != BSP_NONE)
        return number;
    const char *const name = bsp_alloc_printf(self->arena, "%s", miptex.name);
    number = bsp_string_map_add(self->arena, &self->added, name, self->list->count);
    const uint32_t wad_index = bsp_string_map_find(&self->wad_index, name);
    if (wad_index == BSP_NONE) {
        warn_of_missing(self, "texture", name);
        make_placeholder(self->arena, &miptex);
    }
    BSP_PUSH(self->arena, *self->list,
             wad_index == BSP_NONE ? miptex : self->in_wads.items[wad_index]);
    return number;
}

/* "+0lamp" to "+9lamp" form an animation, as do "+alamp" to "+jlamp". An engine stops at a gap. */
static void add_frames(search *self, bsp_miptex frame)
{
    enum { MOST_FRAMES = 10 };
    for (const char *first = "0a"; *first; first++) {
        bool needed = false;
        for (int i = MOST_FRAMES; i-- > 0;) {
            frame.name[1] = (char)(*first + i);
            needed |= bsp_string_map_find(&self->wad_index, frame.name) != BSP_NONE ||
                      bsp_string_map_find(&self->added, frame.name) != BSP_NONE;
            if (needed)
                add_texture(self, frame);
        }
    }
}

static uint32_t add_for_material(search *self, uint32_t material)
{
    const char *const name = bsp_path_name(bsp_scene_material_name(self->scene, material));
    bsp_miptex miptex = {0};
    bsp_miptex_set_name(&miptex, *name ? name : "unnamed");
    if (strlen(name) >= sizeof miptex.name)
        bsp_warn(&self->options->warnings, BSP_NOWHERE, "shortening the texture name %s to %s",
                 name, miptex.name);
    const bool is_frame =
        miptex.name[0] == '+' && miptex.name[1] && strchr("0123456789abcdefghij", miptex.name[1]);
    if (miptex.name[0] == '+' && !is_frame)
        bsp_warn(&self->options->warnings, BSP_NOWHERE,
                 "engines will refuse texture %s: after a + must come a digit, or a to j", name);
    const uint32_t number = add_texture(self, miptex);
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
    search self = {arena, scene, options, .list = &textures->list};
    const bsp_status status = load_wads(&self, err);
    for (uint32_t i = 0; status == BSP_OK && i < level->faces.count; i++) {
        if (!bsp_face_is_drawn(&level->faces.items[i]))
            continue;
        const uint32_t material = scene->surfaces.items[level->faces.items[i].surface].material;
        if (textures->by_material[material] == BSP_NONE)
            textures->by_material[material] = add_for_material(&self, material);
    }
    return status;
}
