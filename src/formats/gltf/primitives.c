#include "formats/gltf/primitives.h"

#include <string.h>

#include "common/geometry/angle.h"
#include "formats/gltf/accessor.h"

enum mode { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

#define DEGREES_PER_RADIAN 57.29577951308232

/* Which set of texture coordinates a material uses, and its KHR_texture_transform. */
typedef struct uv_transform {
    uint32_t set;
    double offset[2], scale[2];
    bsp_turn turn;
} uv_transform;

typedef struct primitive {
    gltf_document *document;
    const gltf_value *source;
    bsp_outline prototype; /* What all its triangles share. */
    uv_transform uv_transform;
    gltf_accessor positions, texcoords, indices;
} primitive;

bool gltf_count_items(gltf_document *document, gltf_value at, uint32_t count)
{
    if (count > GLTF_MAX_ITEMS - document->item_count)
        gltf_fail(document, at, "the scene has more than %d triangles and instances",
                  GLTF_MAX_ITEMS);
    else
        document->item_count += count;
    return document->status == BSP_OK;
}

static uv_transform uv_transform_of(gltf_document *document, const gltf_value *material)
{
    const gltf_value pbr = gltf_member(document, material, "pbrMetallicRoughness");
    const gltf_value texture = gltf_member(document, &pbr, "baseColorTexture");
    const gltf_value extensions = gltf_member(document, &texture, "extensions");
    const gltf_value transform = gltf_member(document, &extensions, "KHR_texture_transform");

    uv_transform found = {.scale = {1, 1}};
    found.set = gltf_uint(document, gltf_member(document, &texture, "texCoord"), 0);
    found.set = gltf_uint(document, gltf_member(document, &transform, "texCoord"), found.set);
    gltf_numbers(document, gltf_member(document, &transform, "offset"), found.offset, 2);
    gltf_numbers(document, gltf_member(document, &transform, "scale"), found.scale, 2);
    double radians = 0;
    gltf_number(document, gltf_member(document, &transform, "rotation"), &radians);
    found.turn = bsp_turn_of(radians * DEGREES_PER_RADIAN);
    return found;
}

static bool is_opaque(gltf_document *document, const gltf_value *material)
{
    const gltf_value alpha = gltf_member(document, material, "alphaMode");
    const char *const mode = alpha.json ? gltf_string(document, alpha) : "OPAQUE";
    if (strcmp(mode, "BLEND") == 0 || strcmp(mode, "MASK") == 0)
        return false;
    if (strcmp(mode, "OPAQUE") != 0)
        gltf_fail(document, alpha, "expected OPAQUE, MASK or BLEND");

    const gltf_value extensions = gltf_member(document, material, "extensions");
    const gltf_value glass = gltf_member(document, &extensions, "KHR_materials_transmission");
    double transmission = 0;
    gltf_number(document, gltf_member(document, &glass, "transmissionFactor"), &transmission);
    return transmission == 0;
}

static void read_material(primitive *self)
{
    gltf_document *const document = self->document;
    gltf_value material = gltf_member(document, self->source, "material");
    if (material.json)
        material = gltf_resolve(document, material, "materials");
    const char *name = gltf_string(document, gltf_member(document, &material, "name"));
    if (material.json && !*name)
        name = bsp_alloc_printf(document->reading->scratch, "material%u", material.index);

    self->prototype.material = bsp_scene_material(document->reading->scene, name, strlen(name));
    self->prototype.flags |=
        is_opaque(document, &material) ? BSP_SURFACE_OCCLUDES : BSP_SURFACE_DETAIL;
    if (gltf_bool(document, gltf_member(document, &material, "doubleSided")))
        self->prototype.flags |= BSP_SURFACE_TWO_SIDED;
    self->uv_transform = uv_transform_of(document, &material);
}

static void open_accessors(primitive *self)
{
    gltf_document *const document = self->document;
    const gltf_value attributes = gltf_member(document, self->source, "attributes");
    if (!attributes.json)
        gltf_fail(document, attributes, "missing; expected an object");
    self->positions = gltf_accessor_of(document, gltf_member(document, &attributes, "POSITION"), 3);

    const char *const key =
        bsp_alloc_printf(document->reading->scratch, "TEXCOORD_%u", self->uv_transform.set);
    const gltf_value texcoords = gltf_member(document, &attributes, key);
    self->texcoords = gltf_accessor_of(document, texcoords, 2);
    if (texcoords.json && self->texcoords.count < self->positions.count)
        gltf_fail(document, texcoords, "it has %u elements, for %u positions",
                  self->texcoords.count, self->positions.count);

    const gltf_value indices = gltf_member(document, self->source, "indices");
    self->indices = gltf_accessor_of(document, indices, 1);
    if (self->indices.count > 0 && !gltf_accessor_holds_indices(&self->indices))
        gltf_fail(document, indices, "expected an accessor of unsigned integers");
}

static bool is_in_range(bsp_vec3 point)
{
    return fabs(point.x) <= BSP_LARGEST_MESH_COORDINATE &&
           fabs(point.y) <= BSP_LARGEST_MESH_COORDINATE &&
           fabs(point.z) <= BSP_LARGEST_MESH_COORDINATE;
}

/* In the scene t runs upward, as in OBJ; in glTF it runs down. */
static void read_texcoords(const primitive *self, uint32_t vertex, bsp_outline_corner *corner)
{
    const uv_transform *const transform = &self->uv_transform;
    double given[2];
    gltf_accessor_get(&self->texcoords, vertex, given);
    const double u = given[0] * transform->scale[0];
    const double v = given[1] * transform->scale[1];
    corner->s = transform->offset[0] + (transform->turn.cosine * u + transform->turn.sine * v);
    corner->t =
        1 - (transform->offset[1] + (transform->turn.cosine * v - transform->turn.sine * u));
}

static bsp_outline_corner corner_at(const primitive *self, uint32_t element)
{
    bsp_outline_corner corner = {0};
    double vertex = element;
    if (self->indices.count > 0)
        gltf_accessor_get(&self->indices, element, &vertex);
    if (vertex >= self->positions.count) {
        gltf_fail(self->document, gltf_member(self->document, self->source, "indices"),
                  "number %u is %.0f, but there are %u positions", element, vertex,
                  self->positions.count);
        return corner;
    }
    gltf_accessor_get(&self->positions, (uint32_t)vertex, corner.at.v);
    if (self->texcoords.count > 0)
        read_texcoords(self, (uint32_t)vertex, &corner);

    const bsp_scene *const scene = self->document->reading->scene;
    if (!is_in_range(corner.at) || !is_in_range(bsp_vec3_of(corner.s, corner.t, 0)) ||
        !is_in_range(bsp_scene_point_in_steps(scene, self->prototype.object, corner.at)))
        gltf_fail(self->document, *self->source,
                  "vertex %.0f has a coordinate that is no number, or is larger than %g", vertex,
                  BSP_LARGEST_MESH_COORDINATE);
    return corner;
}

static bool same_position(const bsp_outline_corner *a, const bsp_outline_corner *b)
{
    return a->at.x == b->at.x && a->at.y == b->at.y && a->at.z == b->at.z;
}

static void add_triangle(const primitive *self, uint32_t mode, uint32_t number, bool mirrored)
{
    uint32_t elements[3] = {3 * number, 3 * number + 1, 3 * number + 2};
    for (uint32_t i = 0; i < 3 && mode != TRIANGLES; i++)
        elements[i] = mode == TRIANGLE_FAN && i == 0 ? 0 : number + i;
    const bool reversed = mirrored != (mode == TRIANGLE_STRIP && number % 2);
    bsp_outline_corner corners[3];
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = corner_at(self, elements[reversed ? (3 - i) % 3 : i]);

    /* Strips are joined by triangles with no area, so these deserve no warning. */
    for (uint32_t i = 0; i < 3; i++)
        if (same_position(&corners[i], &corners[bsp_ring_next(i, 3)]))
            return;
    bsp_scene *const scene = self->document->reading->scene;
    BSP_PUSH(scene->arena, scene->outlines, self->prototype);
    BSP_LAST(scene->outlines).corners = (bsp_range){scene->outline_corners.count, 3};
    memcpy(BSP_EXTEND(scene->arena, scene->outline_corners, 3), corners, sizeof corners);
}

static void add_primitive(primitive *self)
{
    gltf_document *const document = self->document;
    const gltf_value given_mode = gltf_member(document, self->source, "mode");
    const uint32_t mode = gltf_uint(document, given_mode, TRIANGLES);
    if (mode > TRIANGLE_FAN)
        gltf_fail(document, given_mode, "%u is no kind of primitive", mode);
    if (mode < TRIANGLES) {
        if (document->status == BSP_OK)
            bsp_warn(document->reading->warnings, BSP_NOWHERE,
                     "meshes[%u].primitives[%u]: ignoring lines and points",
                     self->source->parent->index, self->source->index);
        return;
    }
    read_material(self);
    open_accessors(self);
    if (self->positions.count == 0)
        return;

    const uint32_t elements = self->indices.count > 0 ? self->indices.count : self->positions.count;
    if (mode == TRIANGLES && elements % 3 != 0)
        gltf_fail(document, *self->source, "%u corners make no whole number of triangles",
                  elements);
    const uint32_t count = mode == TRIANGLES ? elements / 3 : BSP_MAX(elements, 2) - 2;
    const bool mirrored =
        bsp_object_mirrors(&document->reading->scene->objects.items[self->prototype.object]);
    gltf_count_items(document, *self->source, count);
    for (uint32_t i = 0; i < count && document->status == BSP_OK; i++)
        add_triangle(self, mode, i, mirrored);
}

void gltf_add_mesh(gltf_document *document, const gltf_value *mesh, uint32_t object, bool animated)
{
    const gltf_value primitives = gltf_member(document, mesh, "primitives");
    for (uint32_t i = 0;
         i < gltf_length(document, primitives) && gltf_count_items(document, *mesh, 1); i++) {
        const gltf_value source = gltf_element(primitives, i);
        const bool morphs = gltf_member(document, &source, "targets").json;
        const uint32_t flags = BSP_SURFACE_DRAWN | BSP_SURFACE_COLLIDES | BSP_SURFACE_REPEATS |
                               (animated || morphs ? BSP_SURFACE_DETAIL : 0);
        add_primitive(
            &(primitive){document, &source, .prototype = {.flags = flags, .object = object}});
    }
}
