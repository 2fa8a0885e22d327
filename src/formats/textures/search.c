#include "formats/textures/search.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/text.h"
#include "formats/textures/palette.h"
#include "formats/textures/png.h"
#include "formats/textures/tga.h"
#include "formats/textures/wad.h"

void bsp_warn_of_missing(const bsp_warnings *warnings, const char *what, const char *name)
{
    bsp_error warning;
    bsp_fail(&warning, BSP_OK, BSP_NOWHERE, "unable to find %s %s", what, name);
    if (warnings->receive)
        warnings->receive(warnings->context, name, &warning);
}

static bool is_regular_file(const char *path)
{
    return bsp_file_stamp_of(path).type == BSP_FILE_REGULAR;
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

static const char *find_in(const bsp_texture_search *search, const char *folders, const char *name)
{
    for (const char *folder; folders && *(folder = take_path(search->arena, &folders));) {
        const char *const path = bsp_alloc_printf(search->arena, "%s/%s", folder, name);
        if (is_regular_file(path))
            return path;
    }
    return NULL;
}

static const char *find_in_games(const bsp_texture_search *search, const char *name)
{
    const char *const path = find_in(search, search->paths.games, name);
    const char *const beside = bsp_path_beside(search->arena, search->map, name);
    return path ? path : is_regular_file(beside) ? beside : NULL;
}

static bsp_status read_file(const bsp_texture_search *search, const char *path, bsp_bytes *file,
                            bsp_error *err)
{
    if (search->source)
        BSP_PUSH(search->arena, search->source->paths, path);
    return bsp_file_read(search->arena, path, file, err);
}

static bsp_status read_wad(bsp_texture_search *search, const char *path, bsp_texture_kind kind,
                           bsp_error *err)
{
    bsp_bytes file;
    bsp_miptexes textures = {0};
    bsp_status status = read_file(search, path, &file, err);
    if (status == BSP_OK)
        status = bsp_wad_read(search->arena, file, path, &textures, err);
    for (uint32_t i = 0; i < textures.count; i++)
        BSP_PUSH(search->arena, search->in_wads,
                 (bsp_texture){.kind = kind, .miptex = textures.items[i], .path = path});
    return status;
}

/* A map's paths are often from another machine, so a WAD is also sought by its file name alone. */
static bsp_status load_wad(bsp_texture_search *search, const char *name, bsp_error *err)
{
    const char *const spellings[] = {name, bsp_path_name(name)};
    for (size_t i = 0; i < BSP_COUNT_OF(spellings); i++) {
        const char *path = find_in(search, search->paths.wads, spellings[i]);
        if (!path && (path = find_in(search, search->paths.external_wads, spellings[i])))
            return read_wad(search, path, BSP_TEXTURE_EXTERNAL_WAD, err);
        if (path || (path = find_in_games(search, spellings[i])))
            return read_wad(search, path, BSP_TEXTURE_WAD, err);
    }
    if (is_regular_file(name))
        return read_wad(search, name, BSP_TEXTURE_WAD, err);
    bsp_warn_of_missing(search->warnings, "the WAD", name);
    return BSP_OK;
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

bsp_status bsp_texture_search_load_wads(bsp_texture_search *search, const bsp_scene *scene,
                                        bsp_error *err)
{
    bsp_status status = BSP_OK;
    const char *list = wad_list(scene);
    for (const char *name; status == BSP_OK && *(name = take_path(search->arena, &list));)
        status = load_wad(search, name, err);
    const char *const default_wad = bsp_path_with_extension(search->arena, search->map, ".wad");
    if (status == BSP_OK && search->in_wads.count == 0 && strcmp(default_wad, search->map) != 0 &&
        is_regular_file(default_wad))
        status = read_wad(search, default_wad, BSP_TEXTURE_WAD, err);

    for (uint32_t i = search->in_wads.count; i-- > 0;)
        bsp_string_map_add(search->arena, &search->wad_index, search->in_wads.items[i].miptex.name,
                           i);
    return status;
}

static bsp_texture missing_texture(const char *name)
{
    bsp_texture texture = {.kind = BSP_TEXTURE_MISSING};
    bsp_miptex_set_name(&texture.miptex, bsp_texture_base_name(name));
    return texture;
}

bsp_texture bsp_find_wad_texture(const bsp_texture_search *search, const char *name)
{
    const bsp_texture missing = missing_texture(name);
    const uint32_t found = bsp_string_map_find(&search->wad_index, missing.miptex.name);
    return found == BSP_NONE ? missing : search->in_wads.items[found];
}

/* Engines look for a liquid's image under #, since Windows allows no * in a file's name. */
static const char *as_file_name(bsp_arena *arena, const char *name)
{
    char *const copy = bsp_alloc_printf(arena, "%s", name);
    for (char *letter = copy; *letter; letter++) {
        if (*letter == '*')
            *letter = '#';
        else if (*letter >= 'A' && *letter <= 'Z')
            *letter = (char)(*letter - 'A' + 'a');
    }
    return copy;
}

static bool read_image(const bsp_texture_search *search, bsp_texture *texture)
{
    bsp_error err;
    bsp_image image = {0};
    const char *fault = err.message;
    if (read_file(search, texture->path, &texture->file, &err) == BSP_OK)
        fault =
            (texture->kind == BSP_TEXTURE_PNG ? bsp_png_size : bsp_tga_size)(texture->file, &image);
    if (fault)
        bsp_warn(search->warnings, (bsp_place){texture->path, 0}, "ignoring this image: %s", fault);
    texture->miptex.width = image.width;
    texture->miptex.height = image.height;
    return !fault;
}

bsp_texture bsp_find_loose_texture(const bsp_texture_search *search, const char *name)
{
    const char *const spellings[] = {name, as_file_name(search->arena, name)};
    const size_t count = strcmp(spellings[0], spellings[1]) == 0 ? 1 : 2;
    for (size_t i = 0; i < 2 * count; i++) {
        bsp_texture texture = missing_texture(name);
        texture.kind = i % 2 ? BSP_TEXTURE_TGA : BSP_TEXTURE_PNG;
        texture.path =
            find_in_games(search, bsp_alloc_printf(search->arena, "textures/%s.%s",
                                                   spellings[i / 2], i % 2 ? "tga" : "png"));
        if (texture.path && read_image(search, &texture))
            return texture;
    }
    return missing_texture(name);
}

bsp_texture bsp_find_texture(const bsp_texture_search *search, const char *name)
{
    const bsp_texture texture = bsp_find_wad_texture(search, name);
    return texture.kind == BSP_TEXTURE_MISSING ? bsp_find_loose_texture(search, name) : texture;
}

bsp_status bsp_texture_image(bsp_arena *arena, const bsp_texture *texture,
                             bsp_image_decoder *decode_png, bsp_image *image, bsp_error *err)
{
    if (texture->miptex.levels[0]) {
        *image = bsp_miptex_image(arena, &texture->miptex);
        return BSP_OK;
    }
    const char *const fault = (texture->kind == BSP_TEXTURE_PNG ? decode_png : bsp_tga_decode)(
        arena, texture->file, image);
    return fault ? bsp_fail(err, BSP_BAD_INPUT, (bsp_place){texture->path, 0},
                            "cannot decode this image: %s", fault)
                 : BSP_OK;
}
