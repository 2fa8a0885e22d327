/* Tells the kind of a file, by its name or by its contents. */
#ifndef BSP_FORMATS_FILE_KIND_H
#define BSP_FORMATS_FILE_KIND_H

#include "common/base/basics.h"

typedef enum bsp_file_kind {
    BSP_FILE_UNKNOWN,

    /* Sources and levels. */
    BSP_FILE_MAP,
    BSP_FILE_OBJ,
    BSP_FILE_GLTF,
    BSP_FILE_GLB,
    BSP_FILE_PLAN,
    BSP_FILE_WAD, /* With Doom levels. */
    BSP_FILE_BSPZ,
    BSP_FILE_BSP,

    /* What goes with them. */
    BSP_FILE_TEXTURE_WAD, /* Quake's, Half-Life's, or Doom's without a level. */
    BSP_FILE_MTL,
    BSP_FILE_PRT,
    BSP_FILE_POINTFILE,
    BSP_FILE_LIT,         /* Also .lux. */
    BSP_FILE_LIGHT_FLAGS, /* The .texinfo.json and .content.json that light tools read. */
    BSP_FILE_OLD_LIGHT_FLAGS,
    BSP_FILE_LOG,
    BSP_FILE_DEPFILE,

    /* Dumps and pictures. */
    BSP_FILE_TEXT,
    BSP_FILE_JSON,
    BSP_FILE_DOT,
    BSP_FILE_SVG,
    BSP_FILE_HTML,
    BSP_FILE_PNG,
    BSP_FILE_PBM,

    BSP_FILE_OTHER, /* Named as something that no tool writes, such as a .tga or a .pak. */
    BSP_FILE_KIND_COUNT
} bsp_file_kind;

typedef uint32_t bsp_file_kinds;

#define BSP_KIND_BIT(kind) ((bsp_file_kinds)1 << (kind))

/* "a portal file", for messages. */
const char *bsp_file_kind_description(bsp_file_kind kind);

/* The usual one, with its dot. */
const char *bsp_file_kind_extension(bsp_file_kind kind);

/* The commonest kind with the path's extension. */
bsp_file_kind bsp_file_kind_by_name(const char *path);

/* Whether the extension is one of that kind's, or says nothing. */
bool bsp_name_suits_kind(const char *path, bsp_file_kind kind);

/* BSP_FILE_TEXT for any text of no other kind. It does not say that the file is sound. */
bsp_file_kind bsp_file_kind_by_contents(bsp_bytes contents);

/* For the kinds that people also make by hand or with a modeller: whether the contents bear the
 * marks of our writer. True for all other kinds. */
bool bsp_file_is_generated(bsp_file_kind kind, bsp_bytes contents);

#endif
