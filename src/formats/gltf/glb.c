#include "formats/gltf/glb.h"

#include <string.h>

#include "common/base/bytes.h"
#include "formats/gltf/buffers.h"

enum { ALIGNMENT = 4 };

static size_t padding_for(size_t size)
{
    return -size % ALIGNMENT;
}

/* Returns where the bytes start. */
static size_t append_aligned(gltf_glb *self, bsp_bytes bytes)
{
    const size_t offset = self->binary.count;
    bsp_buffer_append(self->arena, &self->binary, bytes.data, bytes.size);
    bsp_buffer_append(self->arena, &self->binary, "\0\0\0", padding_for(bytes.size));
    return offset;
}

gltf_glb gltf_glb_new(bsp_arena *arena)
{
    json_t *const root =
        json_pack("{s{ss ss}}", "asset", "version", "2.0", "generator", PACKAGE_STRING);
    return (gltf_glb){arena, .root = bsp_json_edit_from(arena, root)};
}

uint32_t gltf_glb_add_view(gltf_glb *glb, bsp_bytes bytes, uint32_t target)
{
    bsp_json_edit *const view = bsp_json_edit_from(glb->arena, json_pack("{si}", "buffer", 0));
    bsp_json_edit_set_uint(view, "byteOffset", append_aligned(glb, bytes));
    bsp_json_edit_set_uint(view, "byteLength", bytes.size);
    if (target != 0)
        bsp_json_edit_set_uint(view, "target", target);
    return bsp_json_edit_append(glb->root, "bufferViews", view);
}

uint32_t gltf_glb_add_accessor(gltf_glb *glb, uint32_t view, size_t offset, uint32_t component_type,
                               const char *shape, uint32_t count)
{
    json_t *const accessor = json_pack(
        "{sI sI sI ss sI}", "bufferView", (json_int_t)view, "byteOffset", (json_int_t)offset,
        "componentType", (json_int_t)component_type, "type", shape, "count", (json_int_t)count);
    return bsp_json_edit_append(glb->root, "accessors", bsp_json_edit_from(glb->arena, accessor));
}

/* `range` has the members buffer and byteOffset. */
static void move_to_joined_buffer(const gltf_glb *self, gltf_document *document,
                                  const gltf_value *range, bsp_json_edit *edit)
{
    const uint32_t buffer =
        gltf_resolve(document, gltf_member(document, range, "buffer"), "buffers").index;
    const uint32_t offset = gltf_uint(document, gltf_member(document, range, "byteOffset"), 0);
    if (document->status != BSP_OK || buffer == 0)
        return;
    bsp_json_edit_set_uint(edit, "buffer", 0);
    bsp_json_edit_set_uint(edit, "byteOffset", self->buffer_offsets[buffer] + offset);
}

static void join_buffers(gltf_glb *self, gltf_document *document)
{
    const gltf_value buffers = gltf_member(document, &document->root, "buffers");
    const uint32_t count = gltf_length(document, buffers);
    size_t *const offsets = BSP_NEW(self->arena, size_t, count);
    self->buffer_offsets = offsets;
    for (uint32_t i = 0; i < count; i++) {
        const gltf_value buffer = gltf_element(buffers, i);
        offsets[i] = append_aligned(self, gltf_buffer_bytes(document, &buffer));
    }

    const gltf_value views = gltf_member(document, &document->root, "bufferViews");
    for (uint32_t i = 0; i < gltf_length(document, views); i++) {
        const gltf_value view = gltf_element(views, i);
        bsp_json_edit *const edit = bsp_json_edit_element(self->root, "bufferViews", i);
        move_to_joined_buffer(self, document, &view, edit);

        static const char *const compressions[] = {"EXT_meshopt_compression",
                                                   "KHR_meshopt_compression"};
        const gltf_value extensions = gltf_member(document, &view, "extensions");
        for (size_t j = 0; j < BSP_COUNT_OF(compressions); j++) {
            const gltf_value packed = gltf_member(document, &extensions, compressions[j]);
            if (packed.json)
                move_to_joined_buffer(
                    self, document, &packed,
                    bsp_json_edit_member(bsp_json_edit_member(edit, "extensions"), packed.key));
        }
    }
}

const char *gltf_image_type(bsp_bytes file)
{
    static const struct {
        size_t offset;
        const char *magic, *type;
    } formats[] = {
        {0, "\x89PNG", "image/png"},     {0, "\xff\xd8\xff", "image/jpeg"},
        {8, "WEBP", "image/webp"},       {4, "ftypavi", "image/avif"},
        {0, "\xabKTX 20", "image/ktx2"}, {0, "DDS ", "image/vnd-ms.dds"},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(formats); i++) {
        const size_t length = strlen(formats[i].magic);
        if (file.size >= formats[i].offset + length &&
            memcmp(file.data + formats[i].offset, formats[i].magic, length) == 0)
            return formats[i].type;
    }
    return NULL;
}

static void embed_image(gltf_glb *self, gltf_document *document, const gltf_value *image)
{
    const gltf_value uri = gltf_member(document, image, "uri");
    if (!uri.json)
        return;
    bsp_bytes file = {0};
    bsp_error cause;
    bsp_status status = gltf_load_uri(document->reading, gltf_string(document, uri), &file, &cause);
    const char *const type = status == BSP_OK ? gltf_image_type(file) : NULL;
    if (status == BSP_OK && !type)
        status = bsp_fail(&cause, BSP_BAD_INPUT, BSP_NOWHERE, "glTF has no such image format");
    if (status != BSP_OK) {
        bsp_warn(document->reading->warnings, BSP_NOWHERE, "images[%u] stays a link: %s",
                 image->index, cause.message);
        return;
    }
    bsp_json_edit *const edit = bsp_json_edit_element(self->root, "images", image->index);
    bsp_json_edit_set(edit, "uri", NULL);
    bsp_json_edit_set_uint(edit, "bufferView", gltf_glb_add_view(self, file, 0));
    bsp_json_edit_set(edit, "mimeType", bsp_json_edit_from(self->arena, json_string(type)));
}

gltf_glb gltf_glb_of(bsp_arena *arena, gltf_document *document)
{
    gltf_glb self = {arena, .root = bsp_json_edit_of(arena, document->text)};
    join_buffers(&self, document);
    const gltf_value images = gltf_member(document, &document->root, "images");
    for (uint32_t i = 0; i < gltf_length(document, images) && document->status == BSP_OK; i++) {
        const gltf_value image = gltf_element(images, i);
        embed_image(&self, document, &image);
    }
    if (json_array_size(json_object_get(document->root.json, "buffers")) == 0)
        bsp_json_edit_set(self.root, "buffers", NULL);
    return self;
}

/* It keeps the name and the extras of the source's first buffer. */
static void describe_buffer(gltf_glb *self)
{
    bsp_json_edit *const buffer = bsp_json_edit_member(self->root, "buffers")
                                      ? bsp_json_edit_element(self->root, "buffers", 0)
                                      : bsp_json_edit_from(self->arena, json_object());
    bsp_json_edit_set(buffer, "uri", NULL);
    bsp_json_edit_set_uint(buffer, "byteLength", self->binary.count);
    bsp_json_edit_set(self->root, "buffers", bsp_json_edit_from(self->arena, json_array()));
    bsp_json_edit_append(self->root, "buffers", buffer);
}

bsp_status gltf_glb_encode(gltf_glb *glb, bsp_bytes *file, bsp_error *err)
{
    bsp_arena *const arena = glb->arena;
    const uint32_t binary_size = glb->binary.count;
    if (binary_size > 0)
        describe_buffer(glb);
    const bsp_bytes text = bsp_json_edit_text(glb->root);
    const size_t text_size = text.size + padding_for(text.size);
    const uint64_t size = GLTF_HEADER_SIZE + GLTF_CHUNK_HEADER_SIZE + (uint64_t)text_size +
                          (binary_size > 0 ? GLTF_CHUNK_HEADER_SIZE + (uint64_t)binary_size : 0);
    if (size > UINT32_MAX)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "a .glb file cannot hold over 4 GiB");

    bsp_buffer out = {0};
    BSP_RESERVE(arena, out, size);
    bsp_buffer_append(arena, &out, "glTF", 4);
    bsp_buffer_put32(arena, &out, GLTF_VERSION);
    bsp_buffer_put32(arena, &out, (uint32_t)size);
    bsp_buffer_put32(arena, &out, (uint32_t)text_size);
    bsp_buffer_append(arena, &out, "JSON", 4);
    bsp_buffer_append(arena, &out, text.data, text.size);
    bsp_buffer_append(arena, &out, "   ", padding_for(text.size));
    if (binary_size > 0) {
        bsp_buffer_put32(arena, &out, binary_size);
        bsp_buffer_append(arena, &out, "BIN", 4);
        bsp_buffer_append(arena, &out, glb->binary.items, binary_size);
    }
    *file = bsp_buffer_bytes(&out);
    return BSP_OK;
}
