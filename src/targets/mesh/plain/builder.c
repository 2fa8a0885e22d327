#include "targets/mesh/plain/builder.h"

#include <string.h>

#include "common/base/bytes.h"
#include "targets/mesh/soup.h"

enum { MOST_FLOATS_A_VERTEX = 11 };

static bsp_json_edit *new_object(const plain_builder *self, const char *name)
{
    return bsp_json_edit_from(self->arena,
                              *name ? json_pack("{so}", "name", bsp_json_name(self->arena, name))
                                    : json_object());
}

static bsp_json_edit *new_array(const plain_builder *self, const double *numbers, uint32_t count)
{
    json_t *const array = bsp_json_own(self->arena, json_array());
    for (uint32_t i = 0; i < count; i++)
        bsp_json_append(self->arena, array, json_real(numbers[i] + 0.0));
    return bsp_json_edit_from(self->arena, json_incref(array));
}

plain_builder plain_builder_new(bsp_arena *arena)
{
    plain_builder self = {.arena = arena, .glb = gltf_glb_new(arena)};
    self.scene = new_object(&self, "");
    bsp_json_edit_set_uint(self.glb.root, "scene",
                           bsp_json_edit_append(self.glb.root, "scenes", self.scene));
    return self;
}

uint32_t plain_add_texture(plain_builder *self, const char *name, bsp_bytes file)
{
    bsp_json_edit *const image = new_object(self, name);
    bsp_json_edit_set_uint(image, "bufferView", gltf_glb_add_view(&self->glb, file, 0));
    bsp_json_edit_set(image, "mimeType",
                      bsp_json_edit_from(self->arena, json_string(gltf_image_type(file))));
    bsp_json_edit *const texture = new_object(self, "");
    bsp_json_edit_set_uint(texture, "source",
                           bsp_json_edit_append(self->glb.root, "images", image));
    return bsp_json_edit_append(self->glb.root, "textures", texture);
}

uint32_t plain_add_material(plain_builder *self, const plain_material *material)
{
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    const bsp_vec3 colour = material->colour;
    bsp_json_edit *const pbr = bsp_json_edit_from(
        self->arena, json_pack("{s[ffff] si}", "baseColorFactor", colour.x, colour.y, colour.z,
                               material->opacity, "metallicFactor", 0));
    if (material->texture != BSP_NONE) {
        bsp_json_edit *const reference = new_object(self, "");
        bsp_json_edit_set_uint(reference, "index", material->texture);
        bsp_json_edit_set(pbr, "baseColorTexture", reference);
    }
    bsp_json_edit *const edit = new_object(self, material->name);
    bsp_json_edit_set(edit, "alphaMode",
                      bsp_json_edit_from(self->arena, json_string(modes[material->alpha])));
    bsp_json_edit_set(edit, "pbrMetallicRoughness", pbr);
    if (bsp_vec3_length(material->emissive) > 0)
        bsp_json_edit_set(edit, "emissiveFactor", new_array(self, material->emissive.v, 3));
    return bsp_json_edit_append(self->glb.root, "materials", edit);
}

static bsp_json_edit *node_at(const plain_builder *self, uint32_t node)
{
    return bsp_json_edit_element(self->glb.root, "nodes", node);
}

uint32_t plain_add_node(plain_builder *self, const char *name, uint32_t parent, bool moves,
                        json_t *extras)
{
    bsp_json_edit *const extras_edit = extras ? bsp_json_edit_from(self->arena, extras) : NULL;
    bsp_json_edit *const edit = new_object(self, name);
    bsp_json_edit_set(edit, "extras", extras_edit);
    const uint32_t node = bsp_json_edit_append(self->glb.root, "nodes", edit);
    bsp_json_edit_append(parent == BSP_NONE ? self->scene : node_at(self, parent),
                         parent == BSP_NONE ? "nodes" : "children",
                         bsp_json_edit_uint(self->arena, node));
    BSP_PUSH(self->arena, self->moves, moves);
    return node;
}

void plain_place_node(plain_builder *self, uint32_t node, const char *key, const double *numbers,
                      uint32_t count)
{
    if (numbers[0] != 0 || numbers[1] != 0 || numbers[2] != 0)
        bsp_json_edit_set(node_at(self, node), key, new_array(self, numbers, count));
}

/* The attributes of a vertex, in the order that they are interleaved. */
static const struct attribute {
    unsigned flag; /* 0 for the position, which is always there. */
    const char *name, *shape;
    uint32_t width;
} layout[] = {
    {0, "POSITION", "VEC3", 3},
    {PLAIN_NORMALS, "NORMAL", "VEC3", 3},
    {PLAIN_TEXCOORDS, "TEXCOORD_0", "VEC2", 2},
    {PLAIN_COLOURS, "COLOR_0", "VEC3", 3},
};

/* Returns how many floats that makes. */
static uint32_t interleave(const plain_vertex *vertex, unsigned attributes, float *row)
{
    const double texcoords[] = {vertex->u, vertex->v};
    const double *const values[] = {vertex->position.v, vertex->normal.v, texcoords,
                                    vertex->colour.v};
    uint32_t width = 0;
    for (size_t i = 0; i < BSP_COUNT_OF(layout); i++)
        for (uint32_t j = 0; (i == 0 || attributes & layout[i].flag) && j < layout[i].width; j++)
            row[width++] = soup_float(values[i][j]);
    return width;
}

static void set_bounds(const plain_builder *self, const soup_table *vertices, uint32_t accessor)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < vertices->index.count; i++) {
        const float *const row = soup_table_row(vertices, i);
        bsp_box_add(&box, bsp_vec3_of((double)row[0], (double)row[1], (double)row[2]));
    }
    bsp_json_edit *const edit = bsp_json_edit_element(self->glb.root, "accessors", accessor);
    bsp_json_edit_set(edit, "min", new_array(self, box.min.v, 3));
    bsp_json_edit_set(edit, "max", new_array(self, box.max.v, 3));
}

static bsp_json_edit *add_attributes(plain_builder *self, bsp_arena *scratch,
                                     const soup_table *vertices, unsigned attributes)
{
    bsp_buffer bytes = {0};
    for (uint32_t i = 0; i < vertices->numbers.count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &vertices->numbers.items[i], sizeof bits);
        bsp_buffer_put32(scratch, &bytes, bits);
    }
    const uint32_t view =
        gltf_glb_add_view(&self->glb, bsp_buffer_bytes(&bytes), GLTF_ARRAY_BUFFER);
    bsp_json_edit_set_uint(bsp_json_edit_element(self->glb.root, "bufferViews", view), "byteStride",
                           vertices->width * sizeof(float));

    bsp_json_edit *const accessors = new_object(self, "");
    size_t offset = 0;
    for (size_t i = 0; i < BSP_COUNT_OF(layout); i++) {
        if (i > 0 && !(attributes & layout[i].flag))
            continue;
        const uint32_t accessor = gltf_glb_add_accessor(&self->glb, view, offset, GLTF_FLOAT,
                                                        layout[i].shape, vertices->index.count);
        bsp_json_edit_set_uint(accessors, layout[i].name, accessor);
        offset += layout[i].width * sizeof(float);
        if (i == 0)
            set_bounds(self, vertices, accessor);
    }
    return accessors;
}

static uint32_t add_indices(plain_builder *self, bsp_arena *scratch, const uint32_t *indices,
                            uint32_t vertex_count)
{
    const uint32_t type = gltf_index_type(vertex_count);
    bsp_buffer bytes = {0};
    for (uint32_t i = 0; i < self->corners.count; i++) {
        if (type == GLTF_UNSIGNED_SHORT)
            bsp_buffer_put16(scratch, &bytes, (uint16_t)indices[i]);
        else
            bsp_buffer_put32(scratch, &bytes, indices[i]);
    }
    const uint32_t view =
        gltf_glb_add_view(&self->glb, bsp_buffer_bytes(&bytes), GLTF_ELEMENT_ARRAY_BUFFER);
    return gltf_glb_add_accessor(&self->glb, view, 0, type, "SCALAR", self->corners.count);
}

/* A node's primitives are consecutive, so its mesh is the latest if it has one. */
static bsp_json_edit *mesh_of(plain_builder *self, uint32_t node)
{
    bsp_json_edit *const edit = node_at(self, node);
    if (!bsp_json_edit_member(edit, "mesh")) {
        self->mesh = new_object(self, "");
        bsp_json_edit_set(self->mesh, "name", bsp_json_edit_member(edit, "name"));
        bsp_json_edit_set_uint(edit, "mesh",
                               bsp_json_edit_append(self->glb.root, "meshes", self->mesh));
    }
    return self->mesh;
}

void plain_end_primitive(plain_builder *self, uint32_t node, unsigned attributes, uint32_t material)
{
    if (self->corners.count == 0)
        return;
    bsp_arena *const scratch = bsp_arena_child(self->arena);
    soup_table vertices = {0};
    uint32_t *const indices = BSP_NEW(scratch, uint32_t, self->corners.count);
    for (uint32_t i = 0; i < self->corners.count; i++) {
        float row[MOST_FLOATS_A_VERTEX];
        vertices.width = interleave(&self->corners.items[i], attributes, row);
        indices[i] = soup_table_add(scratch, &vertices, row);
    }
    bsp_json_edit *const primitive = new_object(self, "");
    bsp_json_edit_set(primitive, "attributes",
                      add_attributes(self, scratch, &vertices, attributes));
    bsp_json_edit_set_uint(primitive, "indices",
                           add_indices(self, scratch, indices, vertices.index.count));
    bsp_json_edit_set_uint(primitive, "material", material);
    bsp_json_edit_append(mesh_of(self, node), "primitives", primitive);
    self->corners.count = 0;
    bsp_arena_free(scratch);
}
