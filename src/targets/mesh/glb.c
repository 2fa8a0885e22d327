/* The .glb writer: a node and a mesh for each group, and a primitive for each material. */
#include <string.h>

#include "common/base/bytes.h"
#include "targets/mesh/culling.h"
#include "targets/mesh/mesh.h"
#include "targets/mesh/soup.h"

enum { GLB_VERSION = 2, HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, ALIGNMENT = 4 };
enum { UNSIGNED_INT = 5125, FLOAT = 5126, ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };
enum { VERTEX_VIEW, INDEX_VIEW, VIEW_COUNT };

typedef struct writer {
    bsp_arena *arena, *scratch;
    const mesh_soup *soup;
    bsp_up_axis up;
    uint32_t vertex_width; /* In floats: a position, then perhaps texture coordinates. */
    bsp_buffer views[VIEW_COUNT];
    json_t *accessors;
} writer;

typedef struct ring_corner {
    bsp_vec3 at;
    uint32_t vertex;
} ring_corner;

static double doubled_area(bsp_vec3 a, bsp_vec3 b, bsp_vec3 c)
{
    return bsp_vec3_length(bsp_vec3_cross(bsp_vec3_sub(b, a), bsp_vec3_sub(c, a)));
}

/* A fan would turn collinear corners into triangles with no area, and so bring the T-junctions
 * back. This is the corner whose ear, and what remains without it, are farthest from slivers. */
static uint32_t best_ear(const ring_corner *ring, uint32_t count)
{
    double whole = 0;
    for (uint32_t i = 2; i < count; i++)
        whole += doubled_area(ring[0].at, ring[i - 1].at, ring[i].at);
    uint32_t best = 0;
    double best_height = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bsp_vec3 before = ring[bsp_ring_previous(i, count)].at;
        const bsp_vec3 after = ring[bsp_ring_next(i, count)].at;
        const bsp_vec3 cut = bsp_vec3_sub(after, before);
        const double ear = doubled_area(before, ring[i].at, after);
        const double height = fmin(ear, whole - ear) / bsp_vec3_dot(cut, cut);
        if (height > best_height) {
            best_height = height;
            best = i;
        }
    }
    return best;
}

static void add_triangles(writer *self, const soup_polygon *polygon, soup_table *vertices)
{
    ring_corner *const ring = BSP_NEW(self->scratch, ring_corner, polygon->corners.count);
    for (uint32_t i = 0; i < polygon->corners.count; i++) {
        const soup_corner *const corner = &self->soup->corners.items[polygon->corners.first + i];
        const float *const point = soup_table_row(&self->soup->points, corner->point);
        const bsp_vec3 at =
            glb_axes(self->up, bsp_vec3_of((double)point[0], (double)point[1], (double)point[2]));
        const float vertex[] = {(float)at.x, (float)at.y, (float)at.z, corner->s, 1 - corner->t};
        ring[i] = (ring_corner){at, soup_table_add(self->scratch, vertices, vertex)};
    }
    for (uint32_t count = polygon->corners.count; count >= 3; count--) {
        const uint32_t ear = best_ear(ring, count);
        const uint32_t corners[] = {bsp_ring_previous(ear, count), ear, bsp_ring_next(ear, count)};
        for (int i = 0; i < 3; i++)
            bsp_buffer_put32(self->arena, &self->views[INDEX_VIEW], ring[corners[i]].vertex);
        memmove(ring + ear, ring + ear + 1, (count - ear - 1) * sizeof *ring);
    }
}

/* Returns its number, as a new reference. */
static json_t *add_accessor(const writer *self, int view, size_t offset, uint32_t count,
                            const char *type)
{
    bsp_json_append(self->arena, self->accessors,
                    json_pack("{si sI si sI ss}", "bufferView", view, "byteOffset",
                              (json_int_t)offset, "componentType",
                              view == INDEX_VIEW ? UNSIGNED_INT : FLOAT, "count", (json_int_t)count,
                              "type", type));
    return json_integer((json_int_t)json_array_size(self->accessors) - 1);
}

static json_t *add_attributes(writer *self, const soup_table *vertices)
{
    bsp_arena *const arena = self->arena;
    const uint32_t count = vertices->index.count;
    const size_t offset = self->views[VERTEX_VIEW].count;
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        const float *const vertex = soup_table_row(vertices, i);
        bsp_box_add(&box, bsp_vec3_of((double)vertex[0], (double)vertex[1], (double)vertex[2]));
        for (uint32_t j = 0; j < vertices->width; j++) {
            uint32_t bits = 0;
            memcpy(&bits, &vertex[j], sizeof bits);
            bsp_buffer_put32(arena, &self->views[VERTEX_VIEW], bits);
        }
    }

    json_t *const attributes = bsp_json_own(arena, json_object());
    bsp_json_set(arena, attributes, "POSITION",
                 add_accessor(self, VERTEX_VIEW, offset, count, "VEC3"));
    json_t *const positions = json_array_get(self->accessors, json_array_size(self->accessors) - 1);
    bsp_json_set(arena, positions, "min", glb_numbers(arena, box.min.v, 3));
    bsp_json_set(arena, positions, "max", glb_numbers(arena, box.max.v, 3));
    if (self->soup->is_textured)
        bsp_json_set(arena, attributes, "TEXCOORD_0",
                     add_accessor(self, VERTEX_VIEW, offset + 3 * sizeof(float), count, "VEC2"));
    return attributes;
}

static json_t *add_primitive(writer *self, const soup_polygon *first, const soup_polygon *end)
{
    const bsp_arena_mark mark = bsp_arena_here(self->scratch);
    const size_t offset = self->views[INDEX_VIEW].count;
    soup_table vertices = {.width = self->vertex_width};
    for (const soup_polygon *polygon = first; polygon < end; polygon++)
        add_triangles(self, polygon, &vertices);
    json_t *const attributes = add_attributes(self, &vertices);
    bsp_arena_rewind(self->scratch, mark);

    const uint32_t count = (uint32_t)((self->views[INDEX_VIEW].count - offset) / sizeof(uint32_t));
    return json_pack("{sO so sI}", "attributes", attributes, "indices",
                     add_accessor(self, INDEX_VIEW, offset, count, "SCALAR"), "material",
                     (json_int_t)first->material);
}

static json_t *add_mesh(writer *self, const soup_group *group)
{
    json_t *const primitives = bsp_json_own(self->arena, json_array());
    const soup_polygon *first = self->soup->polygons.items + group->polygons.first;
    const soup_polygon *const last = first + group->polygons.count;
    for (const soup_polygon *end = first; first < last; first = end) {
        while (end < last && end->material == first->material)
            end++;
        bsp_json_append(self->arena, primitives, add_primitive(self, first, end));
    }
    return json_pack("{ss sO}", "name", group->name, "primitives", primitives);
}

static json_t *node_of(bsp_arena *arena, const soup_group *group, uint32_t mesh)
{
    json_t *const clusters = bsp_json_own(arena, json_array());
    for (uint32_t i = 0; i < group->clusters.count; i++)
        bsp_json_append(arena, clusters, json_integer(group->clusters.items[i]));
    return json_pack("{ss sI s{sO}}", "name", group->name, "mesh", (json_int_t)mesh, "extras",
                     "clusters", clusters);
}

static json_t *material_of(bsp_arena *arena, const soup_material *material)
{
    const double grey = 0.8;
    return json_pack("{so ss s{s[ffff] sf}}", "name", bsp_json_name(arena, material->name),
                     "alphaMode", material->see_through ? "BLEND" : "OPAQUE",
                     "pbrMetallicRoughness", "baseColorFactor", grey, grey, grey,
                     material->see_through ? 0.5 : 1.0, "metallicFactor", 0.0);
}

static json_t *describe(writer *self)
{
    bsp_arena *const arena = self->arena;
    json_t *const root =
        bsp_json_own(arena, json_pack("{s{ss ss} si s[{}]}", "asset", "version", "2.0", "generator",
                                      PACKAGE_STRING, "scene", 0, "scenes"));
    json_t *const shown =
        bsp_json_add_array(arena, json_array_get(json_object_get(root, "scenes"), 0), "nodes");
    json_t *const nodes = bsp_json_add_array(arena, root, "nodes");
    json_t *const meshes = bsp_json_add_array(arena, root, "meshes");
    json_t *const materials = bsp_json_add_array(arena, root, "materials");
    self->accessors = bsp_json_add_array(arena, root, "accessors");
    for (uint32_t i = 0; i < self->soup->groups.count; i++) {
        bsp_json_append(arena, shown, json_integer(i));
        bsp_json_append(arena, nodes, node_of(arena, &self->soup->groups.items[i], i));
        bsp_json_append(arena, meshes, add_mesh(self, &self->soup->groups.items[i]));
    }
    for (uint32_t i = 0; i < self->soup->materials.count; i++)
        bsp_json_append(arena, materials, material_of(arena, &self->soup->materials.items[i]));

    const json_int_t vertex_bytes = self->views[VERTEX_VIEW].count;
    const json_int_t index_bytes = self->views[INDEX_VIEW].count;
    bsp_json_set(arena, root, "bufferViews",
                 json_pack("[{si sI sI si} {si sI sI si}]", "buffer", 0, "byteLength", vertex_bytes,
                           "byteStride", (json_int_t)sizeof(float) * self->vertex_width, "target",
                           ARRAY_BUFFER, "buffer", 0, "byteOffset", vertex_bytes, "byteLength",
                           index_bytes, "target", ELEMENT_ARRAY_BUFFER));
    bsp_json_set(arena, root, "buffers",
                 json_pack("[{sI}]", "byteLength", vertex_bytes + index_bytes));
    return root;
}

static bsp_bytes pack(const writer *self, const char *text)
{
    bsp_arena *const arena = self->arena;
    const int padding = (int)(-strlen(text) % ALIGNMENT);
    const uint32_t text_size = (uint32_t)strlen(text) + (uint32_t)padding;
    const uint32_t binary_size = self->views[VERTEX_VIEW].count + self->views[INDEX_VIEW].count;
    bsp_buffer file = {0};
    bsp_buffer_append(arena, &file, "glTF", 4);
    bsp_buffer_put32(arena, &file, GLB_VERSION);
    bsp_buffer_put32(arena, &file, HEADER_SIZE + 2 * CHUNK_HEADER_SIZE + text_size + binary_size);
    bsp_buffer_put32(arena, &file, text_size);
    bsp_buffer_printf(arena, &file, "JSON%s%*s", text, padding, "");
    bsp_buffer_put32(arena, &file, binary_size);
    bsp_buffer_append(arena, &file, "BIN", 4);
    for (int view = 0; view < VIEW_COUNT; view++)
        bsp_buffer_append(arena, &file, self->views[view].items, self->views[view].count);
    return bsp_buffer_bytes(&file);
}

bsp_status bsp_export_glb(bsp_arena *arena, const bsp_level *level, const char *path,
                          const bsp_export_options *options, bsp_export_files *files,
                          bsp_error *err)
{
    mesh_soup soup;
    const bsp_status status = soup_of_level(arena, level, &options->mesh, &soup, err);
    if (status != BSP_OK)
        return status;
    writer self = {.arena = arena,
                   .scratch = bsp_arena_child(arena),
                   .soup = &soup,
                   .up = level->scene.up,
                   .vertex_width = soup.is_textured ? 5 : 3};
    json_t *const root = describe(&self);
    if (options->mesh.model == 0)
        bsp_json_set(arena, root, "extras", json_pack("{so}", "bsp", glb_culling(arena, level)));
    BSP_PUSH(arena, *files, (bsp_export_file){path, pack(&self, bsp_json_text(arena, root))});
    bsp_arena_free(self.scratch);
    return BSP_OK;
}
