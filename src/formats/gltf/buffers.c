#include "formats/gltf/buffers.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/text.h"

/* The position of a character in an alphabet, or -1. */
static int digit_in(const char *alphabet, char character)
{
    const char *const found = character ? strchr(alphabet, character) : NULL;
    return found ? (int)(found - alphabet) : -1;
}

static bsp_bytes decode_data_uri(gltf_document *document, gltf_value uri, const char *text)
{
    static const char marker[] = ";base64,";
    enum { DIGIT_BITS = 6 };
    const char *at = strstr(text, marker);
    if (!at) {
        gltf_fail(document, uri, "the data is not in base64");
        return (bsp_bytes){0};
    }
    at += strlen(marker);
    uint8_t *const bytes = BSP_NEW(document->reading->scratch, uint8_t, strlen(at) + 1);
    size_t size = 0;
    uint32_t bits = 0;
    for (int digit, held = 0; (digit = digit_in(BSP_BASE64_ALPHABET, *at)) >= 0; at++) {
        bits = bits << DIGIT_BITS | (uint32_t)digit;
        held += DIGIT_BITS;
        if (held >= 8) {
            held -= 8;
            bytes[size++] = (uint8_t)(bits >> held);
        }
    }
    if (at[strspn(at, "=")] != '\0')
        gltf_fail(document, uri, "character %td is no base64", at - text + 1);
    return (bsp_bytes){bytes, size};
}

static int hex_digit(char character)
{
    return BSP_MAX(digit_in("0123456789abcdef", character),
                   digit_in("0123456789ABCDEF", character));
}

/* Exporters do not all escape, so a percent sign that starts no escape stands for itself. */
static const char *percent_decode(bsp_arena *arena, const char *text)
{
    char *const name = BSP_NEW(arena, char, strlen(text) + 1);
    char *end = name;
    for (; *text; text++, end++) {
        const int high = *text == '%' ? hex_digit(text[1]) : -1;
        const int low = high >= 0 ? hex_digit(text[2]) : -1;
        *end = *text;
        if (low >= 0 && high + low > 0) {
            *end = (char)(high * 16 + low);
            text += 2;
        }
        if (*end == '\\')
            *end = '/';
    }
    *end = '\0';
    return name;
}

/* An absolute path, one with a scheme or a drive, or one whose ".." leads above the folder. */
static bool leaves_folder(const char *name)
{
    if (*name == '/' || name[strcspn(name, ":/")] == ':')
        return true;
    for (int depth = 0; *name; name += *name == '/') {
        const size_t length = strcspn(name, "/");
        const bool only_dots = length <= 2 && strspn(name, ".") == length;
        depth += only_dots ? -(length == 2) : 1;
        if (depth < 0)
            return true;
        name += length;
    }
    return false;
}

/* NULL if nothing is there. */
static const char *resolve_links(bsp_arena *arena, const char *path)
{
    char *const real = realpath(path, NULL);
    if (real)
        bsp_arena_defer(arena, free, real);
    return real;
}

static bool links_out_of_folder(bsp_arena *arena, const char *input, const char *path)
{
    const char *const folder = resolve_links(arena, bsp_path_beside(arena, input, "."));
    const char *const file = resolve_links(arena, path);
    if (!folder || !file || strcmp(folder, "/") == 0)
        return false;
    return strncmp(file, folder, strlen(folder)) != 0 || file[strlen(folder)] != '/';
}

static void record_dependency(const bsp_reading *reading, const char *path)
{
    for (uint32_t i = 0; i < reading->source->paths.count; i++)
        if (strcmp(reading->source->paths.items[i], path) == 0)
            return;
    bsp_arena *const arena = reading->scene->arena;
    BSP_PUSH(arena, reading->source->paths, bsp_alloc_printf(arena, "%s", path));
}

static bsp_bytes load_file(gltf_document *document, gltf_value uri, const char *text)
{
    const bsp_reading *const reading = document->reading;
    const bsp_loader *const loader = &reading->options->loader;
    const char *const input = reading->source->paths.items[0];
    const char *const name = percent_decode(reading->scratch, text);
    const char *const path = bsp_path_beside(reading->scratch, input, name);
    bsp_bytes bytes = {0};
    if (leaves_folder(name) || links_out_of_folder(reading->scratch, input, path)) {
        gltf_fail(document, uri, "'%s' is outside the folder of this file", name);
        return bytes;
    }
    bsp_error cause;
    const bsp_status status = loader->load(loader->context, reading->scratch, path, &bytes, &cause);
    if (status == BSP_OK) {
        record_dependency(reading, path);
    } else {
        gltf_fail(document, uri, "'%s': %s", name, cause.message);
        document->status = status;
    }
    return bytes;
}

static bsp_bytes load(gltf_document *document, const gltf_value *buffer)
{
    const gltf_value uri = gltf_member(document, buffer, "uri");
    const gltf_value length = gltf_member(document, buffer, "byteLength");
    const char *const text = gltf_string(document, uri);
    const uint32_t size = gltf_uint(document, length, GLTF_REQUIRED);
    bsp_bytes bytes = document->binary;
    if (bsp_text_starts_with(text, "data:"))
        bytes = decode_data_uri(document, uri, text);
    else if (*text && document->status == BSP_OK)
        bytes = load_file(document, uri, text);
    else if (buffer->index > 0 || !bytes.data)
        gltf_fail(document, uri, "missing, and no binary chunk stands for it");
    if (bytes.size < size)
        gltf_fail(document, length, "%u, but there are only %zu bytes", size, bytes.size);
    return (bsp_bytes){bytes.data, size};
}

bsp_bytes gltf_view_bytes(gltf_document *document, const gltf_value *view)
{
    const gltf_value buffer =
        gltf_resolve(document, gltf_member(document, view, "buffer"), "buffers");
    const size_t offset = gltf_uint(document, gltf_member(document, view, "byteOffset"), 0);
    const size_t size =
        gltf_uint(document, gltf_member(document, view, "byteLength"), GLTF_REQUIRED);
    if (document->status != BSP_OK)
        return (bsp_bytes){0};

    bsp_bytes *const whole = &document->buffers[buffer.index];
    if (!whole->data)
        *whole = load(document, &buffer);
    if (offset + size > whole->size)
        gltf_fail(document, *view, "it ends at byte %zu of a buffer of %zu", offset + size,
                  whole->size);
    return document->status == BSP_OK ? (bsp_bytes){whole->data + offset, size} : (bsp_bytes){0};
}
