#include "formats/gltf/document.h"

#include <string.h>

#include "common/base/bytes.h"
#include "common/base/text.h"

static const char *path_of(bsp_arena *arena, const gltf_value *value)
{
    const char *path = "";
    for (; value && value->key; value = value->parent) {
        const char *const index =
            value->index == BSP_NONE ? "" : bsp_alloc_printf(arena, "[%u]", value->index);
        path = bsp_alloc_printf(arena, ".%s%s%s", value->key, index, path);
    }
    return path;
}

void gltf_fail(gltf_document *self, gltf_value at, const char *format, ...)
{
    if (self->status != BSP_OK)
        return;
    bsp_error cause;
    va_list arguments;
    va_start(arguments, format);
    bsp_vfail(&cause, BSP_BAD_INPUT, BSP_NOWHERE, format, arguments);
    va_end(arguments);
    const char *const path = path_of(self->reading->scratch, &at);
    self->status = bsp_fail(self->reading->err, BSP_BAD_INPUT, BSP_NOWHERE, "%s%s%s",
                            *path ? path + 1 : "", *path ? ": " : "", cause.message);
}

static void expected(gltf_document *self, gltf_value value, const char *what)
{
    gltf_fail(self, value, value.json ? "expected %s" : "missing; expected %s", what);
}

gltf_value gltf_member(gltf_document *self, const gltf_value *object, const char *key)
{
    if (object->json && !json_is_object(object->json))
        expected(self, *object, "an object");
    return (gltf_value){json_object_get(object->json, key), object->key ? object : NULL, key,
                        BSP_NONE};
}

uint32_t gltf_length(gltf_document *self, gltf_value array)
{
    if (array.json && !json_is_array(array.json))
        expected(self, array, "an array");
    return (uint32_t)json_array_size(array.json);
}

gltf_value gltf_element(gltf_value array, uint32_t index)
{
    return (gltf_value){json_array_get(array.json, index), array.parent, array.key, index};
}

gltf_value gltf_item(gltf_document *self, const char *array, uint32_t index)
{
    return gltf_element(gltf_member(self, &self->root, array), index);
}

gltf_value gltf_resolve(gltf_document *self, gltf_value reference, const char *array)
{
    const gltf_value all = gltf_member(self, &self->root, array);
    const uint32_t index = gltf_uint(self, reference, GLTF_REQUIRED);
    const uint32_t count = gltf_length(self, all);
    if (index >= count)
        gltf_fail(self, reference, "there is no %s[%u]: the file has %u", array, index, count);
    return gltf_element(all, index);
}

uint32_t gltf_uint(gltf_document *self, gltf_value value, uint32_t otherwise)
{
    if (!value.json && otherwise != GLTF_REQUIRED)
        return otherwise;
    const double number = json_real_value(value.json);
    if (json_is_real(value.json) && number >= 0 && number <= INT32_MAX && number == floor(number))
        return (uint32_t)number;
    expected(self, value, "a whole number from 0 to 2147483647");
    return 0;
}

bool gltf_bool(gltf_document *self, gltf_value value)
{
    if (value.json && !json_is_boolean(value.json))
        expected(self, value, "true or false");
    return json_is_true(value.json);
}

const char *gltf_string(gltf_document *self, gltf_value value)
{
    if (json_is_string(value.json))
        return json_string_value(value.json);
    if (value.json)
        expected(self, value, "a string");
    return "";
}

void gltf_number(gltf_document *self, gltf_value value, double *number)
{
    if (json_is_real(value.json) &&
        fabs(json_real_value(value.json)) <= BSP_LARGEST_MESH_COORDINATE)
        *number = json_real_value(value.json);
    else if (value.json)
        gltf_fail(self, value, "expected a number no larger than %g", BSP_LARGEST_MESH_COORDINATE);
}

void gltf_numbers(gltf_document *self, gltf_value array, double *numbers, uint32_t count)
{
    if (array.json && gltf_length(self, array) != count)
        gltf_fail(self, array, "expected %u numbers", count);
    for (uint32_t i = 0; i < count; i++)
        gltf_number(self, gltf_element(array, i), &numbers[i]);
}

static bool starts_with(bsp_bytes bytes, const char *prefix, size_t length)
{
    return bytes.size >= length && memcmp(bytes.data, prefix, length) == 0;
}

/* Returns the JSON chunk of a .glb file, and keeps its binary chunk in the document. */
static bsp_bytes split_glb(gltf_document *self, bsp_bytes file)
{
    bsp_bytes text = {0};
    const size_t size = file.size < GLTF_HEADER_SIZE ? GLTF_HEADER_SIZE : bsp_load32(file.data + 8);
    if (size > file.size)
        gltf_fail(self, self->root, "the file is cut short: it has %zu bytes of %zu", file.size,
                  size);
    else if (bsp_load32(file.data + 4) != GLTF_VERSION)
        gltf_fail(self, self->root, "this is binary glTF %u, and only 2 is supported",
                  bsp_load32(file.data + 4));

    for (size_t at = GLTF_HEADER_SIZE;
         self->status == BSP_OK && at + GLTF_CHUNK_HEADER_SIZE <= size;) {
        const uint8_t *const type = file.data + at + 4;
        const bsp_bytes chunk = {file.data + at + GLTF_CHUNK_HEADER_SIZE,
                                 bsp_load32(file.data + at)};
        if (chunk.size > size - at - GLTF_CHUNK_HEADER_SIZE)
            gltf_fail(self, self->root, "the chunk at byte %zu runs past the end of the file", at);
        else if (at == GLTF_HEADER_SIZE && memcmp(type, "JSON", 4) == 0)
            text = chunk;
        else if (!self->binary.data && memcmp(type, "BIN", 4) == 0)
            self->binary = chunk;
        at += GLTF_CHUNK_HEADER_SIZE + chunk.size;
    }
    if (!text.data)
        gltf_fail(self, self->root, "the file does not start with a JSON chunk");
    return text;
}

static void parse(gltf_document *self, bsp_bytes text)
{
    if (starts_with(text, "\xff\xfe", 2) || starts_with(text, "\xfe\xff", 2)) {
        gltf_fail(self, self->root, "the file is in UTF-16; save it as UTF-8");
        return;
    }
    if (starts_with(text, "\xef\xbb\xbf", 3))
        text = (bsp_bytes){text.data + 3, text.size - 3};
    while (text.size > 0 && text.data[text.size - 1] == '\0')
        text.size--; /* Some exporters pad with these, and not with spaces. */

    self->text = text;
    self->root.json = bsp_json_parse(self->reading->scratch, text, 0, self->reading->err);
    self->status = self->root.json ? BSP_OK : BSP_BAD_INPUT;
}

static bool is_supported(const char *extension)
{
    static const char *const prefixes[] = {
        "KHR_mesh_quantization",
        "EXT_mesh_gpu_instancing",
        "KHR_texture_transform",
        "KHR_node_visibility",
        "KHR_animation_pointer",
        /* These change neither where a surface is nor what it hides. */
        "KHR_materials_",
        "KHR_lights_",
        "EXT_lights_",
        "KHR_texture_basisu",
        "EXT_texture_",
        "MSFT_texture_dds",
        "KHR_xmp",
    };
    for (size_t i = 0; i < BSP_COUNT_OF(prefixes); i++)
        if (bsp_text_starts_with(extension, prefixes[i]))
            return true;
    return false;
}

static void check_version_and_extensions(gltf_document *self)
{
    const gltf_value asset = gltf_member(self, &self->root, "asset");
    const gltf_value version = gltf_member(self, &asset, "version");
    if (!bsp_text_starts_with(gltf_string(self, version), "2."))
        expected(self, version, "version 2 of glTF");

    const gltf_value required = gltf_member(self, &self->root, "extensionsRequired");
    for (uint32_t i = 0; i < gltf_length(self, required); i++) {
        const char *const name = gltf_string(self, gltf_element(required, i));
        if (strcmp(name, "KHR_draco_mesh_compression") == 0 || strstr(name, "_meshopt_compression"))
            gltf_fail(self, gltf_element(required, i),
                      "the extension %s is not supported; export without compression, or "
                      "decompress the file with: npx @gltf-transform/cli copy IN.glb OUT.glb",
                      name);
        else if (!is_supported(name))
            gltf_fail(self, gltf_element(required, i),
                      "the extension %s is not supported; export without it", name);
    }
}

gltf_document gltf_open(const bsp_reading *reading, bsp_bytes contents)
{
    gltf_document self = {.reading = reading, .root.index = BSP_NONE};
    if (starts_with(contents, "glTF", 4))
        contents = split_glb(&self, contents);
    if (self.status == BSP_OK)
        parse(&self, contents);
    check_version_and_extensions(&self);
    self.buffers = BSP_NEW_ZEROED(reading->scratch, bsp_bytes,
                                  gltf_length(&self, gltf_member(&self, &self.root, "buffers")));
    return self;
}
