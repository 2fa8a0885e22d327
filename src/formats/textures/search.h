/* Finds a map's textures by name: in its WADs, or as loose PNG and TGA files. */
#ifndef BSP_FORMATS_TEXTURES_SEARCH_H
#define BSP_FORMATS_TEXTURES_SEARCH_H

#include "common/base/string_map.h"
#include "formats/source.h"
#include "formats/textures/image.h"
#include "formats/textures/miptex.h"

/* Each is a list of folders with semicolons between, or NULL. The map's own folder comes last. */
typedef struct bsp_texture_paths {
    const char *wads;
    const char *external_wads; /* For WADs whose pixels are to stay out of a .bsp. */
    const char *games;         /* Loose images are sought in their textures/ folders. */
} bsp_texture_paths;

typedef enum bsp_texture_kind {
    BSP_TEXTURE_MISSING,
    BSP_TEXTURE_WAD,
    BSP_TEXTURE_EXTERNAL_WAD,
    BSP_TEXTURE_PNG,
    BSP_TEXTURE_TGA
} bsp_texture_kind;

typedef struct bsp_texture {
    bsp_texture_kind kind;
    bsp_miptex miptex; /* For a loose image, only the name and the size. */
    const char *path;  /* Of the WAD or the image. */
    bsp_bytes file;    /* Of a loose image. */
} bsp_texture;

/* The caller sets the first five fields, and leaves the rest zero. */
typedef struct bsp_texture_search {
    bsp_arena *arena;
    const char *map; /* Its path. */
    bsp_texture_paths paths;
    const bsp_warnings *warnings;
    bsp_source *source; /* Unless NULL, it gains the path of each file that is read. */

    BSP_ARRAY(bsp_texture) in_wads;
    bsp_string_map wad_index;
} bsp_texture_search;

/* Reads the WADs that the scene's worldspawn names or, if they give no texture, the one named after
 * the map. A missing WAD gets a warning, and a damaged one fails. */
bsp_status bsp_texture_search_load_wads(bsp_texture_search *search, const bsp_scene *scene,
                                        bsp_error *err);

/* Ignores case, any folders in the name, and what a miptex's name has no room for. Of two textures
 * with one name, the later counts. */
bsp_texture bsp_find_wad_texture(const bsp_texture_search *search, const char *name);

/* Tries textures/NAME.png and .tga, with the name as it is and then in lower case with # for *.
 * Reads the file on each call. A damaged one gets a warning, and counts as missing. */
bsp_texture bsp_find_loose_texture(const bsp_texture_search *search, const char *name);

/* From the WADs if they have it, and else loose. */
bsp_texture bsp_find_texture(const bsp_texture_search *search, const char *name);

/* The pixels of a texture that is not missing. `decode_png` is bsp_png_decode; a caller that does
 * not link libpng passes NULL, and then no PNG. */
bsp_status bsp_texture_image(bsp_arena *arena, const bsp_texture *texture,
                             bsp_image_decoder *decode_png, bsp_image *image, bsp_error *err);

/* "unable to find WHAT NAME". Each name is a kind of warning, so none is counted as a repeat. */
void bsp_warn_of_missing(const bsp_warnings *warnings, const char *what, const char *name);

#endif
