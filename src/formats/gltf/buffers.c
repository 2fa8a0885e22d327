#include "formats/gltf/buffers.h"

#include <string.h>

#include "common/base/text.h"
#include "formats/linked_file.h"

/* The position of a character in an alphabet, or -1. */
static int digit_in(const char *alphabet, char character)
{
    const char *const found = character ? strchr(alphabet, character) : NULL;
    return found ? (int)(found - alphabet) : -1;
}

static bsp_status decode_data_uri(bsp_arena *arena, const char *text, bsp_bytes *out,
                                  bsp_error *err)
{
    static const char marker[] = ";base64,";
    enum { DIGIT_BITS = 6 };
    const char *at = strstr(text, marker);
    if (!at)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the data is not in base64");
    at += strlen(marker);
    uint8_t *const bytes = BSP_NEW(arena, uint8_t, strlen(at) + 1);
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
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "character %td is no base64",
                        at - text + 1);
    *out = (bsp_bytes){bytes, size};
    return BSP_OK;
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

bsp_status gltf_load_uri(const bsp_reading *reading, const char *uri, bsp_bytes *bytes,
                         bsp_error *err)
{
    if (bsp_text_starts_with(uri, "data:"))
        return decode_data_uri(reading->scratch, uri, bytes, err);
    return bsp_load_linked_file(reading, percent_decode(reading->scratch, uri), bytes, err);
}

static bsp_bytes load(gltf_document *document, const gltf_value *buffer)
{
    const gltf_value uri = gltf_member(document, buffer, "uri");
    const gltf_value length = gltf_member(document, buffer, "byteLength");
    const char *const text = gltf_string(document, uri);
    const uint32_t size = gltf_uint(document, length, GLTF_REQUIRED);
    bsp_bytes bytes = document->binary;
    if (*text && document->status == BSP_OK) {
        bsp_error cause;
        const bsp_status status = gltf_load_uri(document->reading, text, &bytes, &cause);
        if (status != BSP_OK) {
            gltf_fail(document, uri, "%s", cause.message);
            document->status = status;
        }
    } else if (buffer->index > 0 || !bytes.data) {
        gltf_fail(document, uri, "missing, and no binary chunk stands for it");
    }
    if (bytes.size < size)
        gltf_fail(document, length, "%u, but there are only %zu bytes", size, bytes.size);
    return (bsp_bytes){bytes.data, size};
}

bsp_bytes gltf_buffer_bytes(gltf_document *document, const gltf_value *buffer)
{
    if (document->status == BSP_OK && !document->buffers[buffer->index].data)
        document->buffers[buffer->index] = load(document, buffer);
    return document->status == BSP_OK ? document->buffers[buffer->index] : (bsp_bytes){0};
}

bsp_bytes gltf_view_bytes(gltf_document *document, const gltf_value *view)
{
    const gltf_value buffer =
        gltf_resolve(document, gltf_member(document, view, "buffer"), "buffers");
    const size_t offset = gltf_uint(document, gltf_member(document, view, "byteOffset"), 0);
    const size_t size =
        gltf_uint(document, gltf_member(document, view, "byteLength"), GLTF_REQUIRED);
    const bsp_bytes whole = gltf_buffer_bytes(document, &buffer);
    if (offset + size > whole.size)
        gltf_fail(document, *view, "it ends at byte %zu of a buffer of %zu", offset + size,
                  whole.size);
    return document->status == BSP_OK ? (bsp_bytes){whole.data + offset, size} : (bsp_bytes){0};
}
