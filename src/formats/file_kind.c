#include "formats/file_kind.h"

#include <string.h>

#include "common/base/bytes.h"
#include "common/base/file.h"
#include "common/base/text.h"

_Static_assert(BSP_FILE_KIND_COUNT <= 32, "each kind needs a bit of bsp_file_kinds");

enum { MOST_EXTENSIONS = 12, BINARY_PROBE_SIZE = 512 };

static const struct {
    const char *description;
    const char *extensions[MOST_EXTENSIONS];
} kinds[BSP_FILE_KIND_COUNT] = {
    [BSP_FILE_UNKNOWN] = {"a file of an unknown kind", {""}},
    [BSP_FILE_MAP] = {"a map source", {".map"}},
    [BSP_FILE_OBJ] = {"an OBJ mesh", {".obj"}},
    [BSP_FILE_GLTF] = {"a glTF scene", {".gltf"}},
    [BSP_FILE_GLB] = {"a binary glTF scene", {".glb"}},
    [BSP_FILE_PLAN] = {"a floor plan", {".json"}},
    [BSP_FILE_WAD] = {"a WAD of Doom levels", {".wad"}},
    [BSP_FILE_BSPZ] = {"a .bspz level", {".bspz"}},
    [BSP_FILE_BSP] = {"a .bsp level", {".bsp"}},
    [BSP_FILE_TEXTURE_WAD] = {"a texture WAD", {".wad"}},
    [BSP_FILE_MTL] = {"a material library", {".mtl"}},
    [BSP_FILE_PRT] = {"a portal file", {".prt"}},
    [BSP_FILE_POINTFILE] = {"a leak's point file", {".pts", ".lin"}},
    [BSP_FILE_LIT] = {"a file of lightmaps", {".lit", ".lux"}},
    [BSP_FILE_LIGHT_FLAGS] = {"a file of flags for light", {".json"}},
    [BSP_FILE_OLD_LIGHT_FLAGS] = {"a file of flags for light", {".texinfo"}},
    [BSP_FILE_LOG] = {"a compiler's log", {".log"}},
    [BSP_FILE_DEPFILE] = {"a depfile", {".d", ".txt"}},
    [BSP_FILE_TEXT] = {"text", {".txt", ".log"}},
    [BSP_FILE_JSON] = {"JSON", {".json", ".txt"}},
    [BSP_FILE_DOT] = {"a Graphviz graph", {".dot", ".gv"}},
    [BSP_FILE_SVG] = {"an SVG picture", {".svg"}},
    [BSP_FILE_HTML] = {"an HTML page", {".html", ".htm"}},
    [BSP_FILE_PNG] = {"a PNG picture", {".png"}},
    [BSP_FILE_PBM] = {"a PBM picture", {".pbm", ".pnm"}},
    [BSP_FILE_OTHER] = {"a format that these tools do not write",
                        {".blend", ".bmp", ".fbx", ".jpeg", ".jpg", ".pak", ".pdf", ".pk3", ".rmf",
                         ".tga", ".zip"}},
};

const char *bsp_file_kind_description(bsp_file_kind kind)
{
    return kinds[kind].description;
}

const char *bsp_file_kind_extension(bsp_file_kind kind)
{
    return kinds[kind].extensions[0];
}

static bool has_extension_of(const char *path, bsp_file_kind kind)
{
    for (int i = 0; i < MOST_EXTENSIONS && kinds[kind].extensions[i]; i++)
        if (bsp_path_has_extension(path, kinds[kind].extensions[i]))
            return true;
    return false;
}

bsp_file_kind bsp_file_kind_by_name(const char *path)
{
    if (bsp_path_has_extension(path, ".json"))
        return BSP_FILE_JSON;
    if (bsp_path_has_extension(path, ".txt"))
        return BSP_FILE_TEXT;
    for (bsp_file_kind kind = 0; kind < BSP_FILE_KIND_COUNT; kind++)
        if (has_extension_of(path, kind))
            return kind;
    return BSP_FILE_UNKNOWN;
}

bool bsp_name_suits_kind(const char *path, bsp_file_kind kind)
{
    return has_extension_of(path, kind) || bsp_file_kind_by_name(path) == BSP_FILE_UNKNOWN;
}

static bsp_bytes after(bsp_bytes bytes, size_t count)
{
    return (bsp_bytes){bytes.data + count, bytes.size - count};
}

static bool starts_with(bsp_bytes bytes, const char *prefix)
{
    const size_t length = strlen(prefix);
    return bytes.size >= length && memcmp(bytes.data, prefix, length) == 0;
}

static bool contains(bsp_bytes bytes, const char *word)
{
    for (const uint8_t *at; (at = memchr(bytes.data, word[0], bytes.size));) {
        bytes = after(bytes, (size_t)(at - bytes.data));
        if (starts_with(bytes, word))
            return true;
        bytes = after(bytes, 1);
    }
    return false;
}

static bsp_bytes without_leading_space(bsp_bytes bytes)
{
    while (bytes.size > 0 && bytes.data[0] <= ' ')
        bytes = after(bytes, 1);
    return bytes;
}

/* Takes the next line that is not blank. It is empty at the end of the text. */
static bsp_bytes take_line(bsp_bytes *text)
{
    *text = without_leading_space(*text);
    bsp_bytes line = {text->data, 0};
    while (line.size < text->size && !strchr("\r\n", line.data[line.size]))
        line.size++;
    *text = after(*text, line.size);
    return line;
}

static bsp_bytes without_comments(bsp_bytes text)
{
    text = without_leading_space(text);
    while (starts_with(text, "//") || starts_with(text, "#") || starts_with(text, ";")) {
        take_line(&text);
        text = without_leading_space(text);
    }
    return text;
}

static bool has_doom_level(bsp_bytes wad)
{
    enum { HEADER_SIZE = 12, DIRECTORY_AT = 8 };
    if (wad.size < HEADER_SIZE || bsp_load32(wad.data + DIRECTORY_AT) > wad.size)
        return true; /* A damaged WAD is more likely to hold levels than textures. */
    const bsp_bytes directory = after(wad, bsp_load32(wad.data + DIRECTORY_AT));
    return contains(directory, "LINEDEFS") || contains(directory, "TEXTMAP");
}

static bsp_file_kind binary_kind(bsp_bytes contents)
{
    static const struct {
        const char *signature;
        bsp_file_kind kind;
    } signatures[] = {{"\211BSPZ", BSP_FILE_BSPZ},    {"\211PNG", BSP_FILE_PNG},
                      {"glTF", BSP_FILE_GLB},         {"BSP2", BSP_FILE_BSP},
                      {"2PSB", BSP_FILE_BSP},         {"IBSP", BSP_FILE_BSP},
                      {"QBSP", BSP_FILE_BSP},         {"WAD2", BSP_FILE_TEXTURE_WAD},
                      {"WAD3", BSP_FILE_TEXTURE_WAD}, {"QLIT", BSP_FILE_LIT}};
    enum { QUAKE_VERSION = 29, HALF_LIFE_VERSION = 30 };
    for (size_t i = 0; i < BSP_COUNT_OF(signatures); i++)
        if (starts_with(contents, signatures[i].signature))
            return signatures[i].kind;
    if (starts_with(contents, "IWAD") || starts_with(contents, "PWAD"))
        return has_doom_level(contents) ? BSP_FILE_WAD : BSP_FILE_TEXTURE_WAD;
    const uint32_t version = contents.size >= 4 ? bsp_load32(contents.data) : 0;
    return version == QUAKE_VERSION || version == HALF_LIFE_VERSION ? BSP_FILE_BSP
                                                                    : BSP_FILE_UNKNOWN;
}

/* A map and a JSON object both start with a brace and a quoted key, but only JSON has a colon. */
static bsp_file_kind braced_kind(bsp_bytes text)
{
    const bsp_bytes inside = without_comments(after(text, 1));
    if (starts_with(inside, "}"))
        return BSP_FILE_LIGHT_FLAGS;
    const uint8_t *const quote =
        starts_with(inside, "\"") ? memchr(inside.data + 1, '"', inside.size - 1) : NULL;
    if (!quote ||
        !starts_with(without_leading_space(after(inside, (size_t)(quote + 1 - inside.data))), ":"))
        return contains(text, ") (") ? BSP_FILE_MAP : BSP_FILE_TEXT; /* Brushes, or keys alone. */
    if (inside.data[1] >= '0' && inside.data[1] <= '9')
        return BSP_FILE_LIGHT_FLAGS;
    if (starts_with(inside, "\"meta\"") || starts_with(inside, "\"tool\""))
        return BSP_FILE_JSON;
    if (contains(text, "\"asset\""))
        return BSP_FILE_GLTF;
    return contains(text, "\"walls\"") && !contains(text, "\"nodes\"") ? BSP_FILE_PLAN
                                                                       : BSP_FILE_JSON;
}

/* The count of numbers on a line that holds nothing else, or 0. */
static uint32_t count_numbers(bsp_bytes line)
{
    uint32_t count = 0;
    for (size_t i = 0; i < line.size; i++) {
        if (!strchr("0123456789+-.eE \t", line.data[i]))
            return 0;
        count += line.data[i] > ' ' && (i == 0 || line.data[i - 1] <= ' ');
    }
    return count;
}

static bsp_file_kind numeric_kind(bsp_bytes text)
{
    enum { OLD_FLAGS_COLUMNS = 2, POINT_COLUMNS = 3 };
    const bool has_corners = contains(text, "(");
    const uint32_t columns = count_numbers(take_line(&text));
    if (has_corners)
        return columns <= 2 ? BSP_FILE_PRT : BSP_FILE_TEXT; /* Half-Life's has no heading. */
    for (bsp_bytes line; (line = take_line(&text)).size > 0;)
        if (count_numbers(line) != columns)
            return BSP_FILE_TEXT;
    if (columns == POINT_COLUMNS)
        return BSP_FILE_POINTFILE;
    return columns == OLD_FLAGS_COLUMNS ? BSP_FILE_OLD_LIGHT_FLAGS : BSP_FILE_TEXT;
}

/* A depfile holds only rules, where a makefile also has recipes or variables. */
static bool is_depfile(bsp_bytes text)
{
    if (contains(text, "\t") || contains(text, "="))
        return false;
    for (bsp_bytes line; (line = take_line(&text)).size > 0;)
        if (!contains(line, ": ") && line.data[line.size - 1] != ':')
            return false;
    return true;
}

static bsp_file_kind text_kind(bsp_bytes whole)
{
    static const struct {
        const char *start;
        bsp_file_kind kind;
    } starts[] = {{"PRT", BSP_FILE_PRT},
                  {"Version ", BSP_FILE_MAP},
                  {"mtllib ", BSP_FILE_OBJ},
                  {"v ", BSP_FILE_OBJ},
                  {"o ", BSP_FILE_OBJ},
                  {"g ", BSP_FILE_OBJ},
                  {"newmtl ", BSP_FILE_MTL},
                  {"digraph", BSP_FILE_DOT},
                  {"<svg", BSP_FILE_SVG},
                  {"<?xml", BSP_FILE_SVG},
                  {"<!DOCTYPE html", BSP_FILE_HTML},
                  {"<!doctype html", BSP_FILE_HTML},
                  {"---- ", BSP_FILE_LOG}};
    bsp_bytes text = without_comments(whole);
    if (starts_with(text, "{"))
        return braced_kind(text);
    /* A .content.json is a list of lists, and the first is that of the solid leaf. */
    if (starts_with(text, "[") && starts_with(without_leading_space(after(text, 1)), "[") &&
        contains(text, "\"SOLID\""))
        return BSP_FILE_LIGHT_FLAGS;
    if (text.size > 0 && is_depfile(text)) /* It starts with a name, which may be anything. */
        return BSP_FILE_DEPFILE;
    for (size_t i = 0; i < BSP_COUNT_OF(starts); i++)
        if (starts_with(text, starts[i].start))
            return starts[i].kind;
    return contains(text, "\n---- ") ? BSP_FILE_LOG : numeric_kind(text);
}

bsp_file_kind bsp_file_kind_by_contents(bsp_bytes contents)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (contents.size == 0)
        return BSP_FILE_UNKNOWN;
    if (starts_with(contents, "P4\n"))
        return BSP_FILE_PBM;
    if (memchr(contents.data, 0, BSP_MIN(contents.size, BINARY_PROBE_SIZE)))
        return binary_kind(contents);
    return text_kind(starts_with(contents, byte_order_mark) ? after(contents, 3) : contents);
}

/* Our materials have no textures and are all one grey, so an edit shows. */
static bool has_only_plain_materials(bsp_bytes text)
{
    for (bsp_bytes line; (line = take_line(&text)).size > 0;)
        if (!starts_with(line, "newmtl ") && !starts_with(line, "Kd 0.8 0.8 0.8") &&
            !starts_with(line, "d "))
            return false;
    return true;
}

/* What bsp-render writes. Other programs add chunks of their own, or use another pixel format. */
static bool is_bare_png(bsp_bytes png)
{
    enum { COLOUR_TYPE_AT = 25, RGB = 2, SECOND_CHUNK_AT = 37, THIRD_CHUNK_AT = 50 };
    return png.size > THIRD_CHUNK_AT && png.data[COLOUR_TYPE_AT] == RGB &&
           starts_with(after(png, SECOND_CHUNK_AT), "sRGB") &&
           starts_with(after(png, THIRD_CHUNK_AT), "IDAT");
}

bool bsp_file_is_generated(bsp_file_kind kind, bsp_bytes contents)
{
    switch (kind) {
    case BSP_FILE_OBJ:
        return starts_with(contents, "# " PACKAGE_NAME " ");
    case BSP_FILE_MTL:
        return has_only_plain_materials(contents);
    case BSP_FILE_PNG:
        return is_bare_png(contents);
    case BSP_FILE_GLB:
    case BSP_FILE_GLTF:
        return contains(contents, "\"" PACKAGE_NAME " ");
    default:
        return true;
    }
}
