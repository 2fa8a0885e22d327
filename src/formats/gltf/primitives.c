#include "formats/gltf/primitives.h"

#include <string.h>

#include "common/geometry/angle.h"
#include "formats/gltf/accessor.h"

enum mode { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

#define DEGREES_A_RADIAN 57.29577951308232

/* Which texture coordinates a material uses, and how it moves them. */
typedef struct texturing {
    uint32_t set;
    double offset[2], scale[2];
    bsp_turn turn;
} texturing;

typedef struct primitive {
    gltf_document *document;
    const gltf_value *source;
    bsp_outline model; /* For each of its triangles. */
    texturing texturing;
    gltf_accessor positions, coordinates, indices;
} primitive;

bool gltf_spend(gltf_document *document, gltf_value at, uint32_t parts)
{
    if (parts > GLTF_MOST_PARTS - document->parts)
        gltf_fail(document, at, "the scene has more than %d triangles and instances",
                  GLTF_MOST_PARTS);
    else
        document->parts += parts;
    return document->status == BSP_OK;
}

static texturing texturing_of(gltf_document *document, const gltf_value *material)
{
    const gltf_value shading = gltf_member(document, material, "pbrMetallicRoughness");
    const gltf_value texture = gltf_member(document, &shading, "baseColorTexture");
    const gltf_value extensions = gltf_member(document, &texture, "extensions");
    const gltf_value transform = gltf_member(document, &extensions, "KHR_texture_transform");

    texturing found = {.scale = {1, 1}};
    found.set = gltf_whole(document, gltf_member(document, &texture, "texCoord"), 0);
    found.set = gltf_whole(document, gltf_member(document, &transform, "texCoord"), found.set);
    gltf_numbers(document, gltf_member(document, &transform, "offset"), found.offset, 2);
    gltf_numbers(document, gltf_member(document, &transform, "scale"), found.scale, 2);
    double radians = 0;
    gltf_number(document, gltf_member(document, &transform, "rotation"), &radians);
    found.turn = bsp_turn_of(radians * DEGREES_A_RADIAN);
    return found;
}

static bool is_opaque(gltf_document *document, const gltf_value *material)
{
    const gltf_value alpha = gltf_member(document, material, "alphaMode");
    const char *const mode = alpha.json ? gltf_text(document, alpha) : "OPAQUE";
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
        material = gltf_follow(document, material, "materials");
    const char *name = gltf_text(document, gltf_member(document, &material, "name"));
    if (material.json && !*name)
        name = bsp_alloc_printf(document->reading->scratch, "material%u", material.index);

    self->model.material = bsp_scene_material(document->reading->scene, name, strlen(name));
    self->model.flags |= is_opaque(document, &material) ? BSP_SURFACE_OCCLUDES : BSP_SURFACE_DETAIL;
    if (gltf_flag(document, gltf_member(document, &material, "doubleSided")))
        self->model.flags |= BSP_SURFACE_TWO_SIDED;
    self->texturing = texturing_of(document, &material);
}

static void open_accessors(primitive *self)
{
    gltf_document *const document = self->document;
    const gltf_value attributes = gltf_member(document, self->source, "attributes");
    if (!attributes.json)
        gltf_fail(document, attributes, "missing; expected an object");
    self->positions = gltf_accessor_of(document, gltf_member(document, &attributes, "POSITION"), 3);

    const char *const key =
        bsp_alloc_printf(document->reading->scratch, "TEXCOORD_%u", self->texturing.set);
    const gltf_value coordinates = gltf_member(document, &attributes, key);
    self->coordinates = gltf_accessor_of(document, coordinates, 2);
    if (coordinates.json && self->coordinates.count < self->positions.count)
        gltf_fail(document, coordinates, "it has %u elements, for %u positions",
                  self->coordinates.count, self->positions.count);

    const gltf_value indices = gltf_member(document, self->source, "indices");
    self->indices = gltf_accessor_of(document, indices, 1);
    if (self->indices.count > 0 && !gltf_accessor_counts(&self->indices))
        gltf_fail(document, indices, "expected an accessor of unsigned integers");
}

static bool is_in_range(bsp_vec3 point)
{
    return fabs(point.x) <= BSP_LARGEST_MESH_COORDINATE &&
           fabs(point.y) <= BSP_LARGEST_MESH_COORDINATE &&
           fabs(point.z) <= BSP_LARGEST_MESH_COORDINATE;
}

/* In the scene t runs upward, as in OBJ; in glTF it runs down. */
static void read_coordinates(const primitive *self, uint32_t vertex, bsp_outline_corner *corner)
{
    const texturing *const moved = &self->texturing;
    double given[2];
    gltf_accessor_get(&self->coordinates, vertex, given);
    const double u = given[0] * moved->scale[0];
    const double v = given[1] * moved->scale[1];
    corner->s = moved->offset[0] + (moved->turn.cosine * u + moved->turn.sine * v);
    corner->t = 1 - (moved->offset[1] + (moved->turn.cosine * v - moved->turn.sine * u));
}

static bsp_outline_corner corner_at(const primitive *self, uint32_t place)
{
    bsp_outline_corner corner = {0};
    double vertex = place;
    if (self->indices.count > 0)
        gltf_accessor_get(&self->indices, place, &vertex);
    if (vertex >= self->positions.count) {
        gltf_fail(self->document, gltf_member(self->document, self->source, "indices"),
                  "number %u is %.0f, but there are %u positions", place, vertex,
                  self->positions.count);
        return corner;
    }
    gltf_accessor_get(&self->positions, (uint32_t)vertex, corner.at.v);
    if (self->coordinates.count > 0)
        read_coordinates(self, (uint32_t)vertex, &corner);

    const bsp_scene *const scene = self->document->reading->scene;
    if (!is_in_range(corner.at) || !is_in_range(bsp_vec3_of(corner.s, corner.t, 0)) ||
        !is_in_range(bsp_scene_point_in_steps(scene, self->model.object, corner.at)))
        gltf_fail(self->document, *self->source,
                  "vertex %.0f has a coordinate that is no number, or is larger than %g", vertex,
                  BSP_LARGEST_MESH_COORDINATE);
    return corner;
}

static bool same_place(const bsp_outline_corner *a, const bsp_outline_corner *b)
{
    return a->at.x == b->at.x && a->at.y == b->at.y && a->at.z == b->at.z;
}

static void add_triangle(const primitive *self, uint32_t mode, uint32_t number, bool mirrored)
{
    uint32_t places[3] = {3 * number, 3 * number + 1, 3 * number + 2};
    for (uint32_t i = 0; i < 3 && mode != TRIANGLES; i++)
        places[i] = mode == TRIANGLE_FAN && i == 0 ? 0 : number + i;
    const bool reversed = mirrored != (mode == TRIANGLE_STRIP && number % 2);
    bsp_outline_corner corners[3];
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = corner_at(self, places[reversed ? (3 - i) % 3 : i]);

    /* Strips are joined by triangles with no area, so these deserve no warning. */
    for (uint32_t i = 0; i < 3; i++)
        if (same_place(&corners[i], &corners[bsp_ring_next(i, 3)]))
            return;
    bsp_scene *const scene = self->document->reading->scene;
    BSP_PUSH(scene->arena, scene->outlines, self->model);
    BSP_LAST(scene->outlines).corners = (bsp_range){scene->outline_corners.count, 3};
    memcpy(BSP_EXTEND(scene->arena, scene->outline_corners, 3), corners, sizeof corners);
}

static void add_primitive(primitive *self)
{
    gltf_document *const document = self->document;
    const gltf_value given_mode = gltf_member(document, self->source, "mode");
    const uint32_t mode = gltf_whole(document, given_mode, TRIANGLES);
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

    const uint32_t places = self->indices.count > 0 ? self->indices.count : self->positions.count;
    if (mode == TRIANGLES && places % 3 != 0)
        gltf_fail(document, *self->source, "%u corners make no whole number of triangles", places);
    const uint32_t count = mode == TRIANGLES ? places / 3 : BSP_MAX(places, 2) - 2;
    const bool mirrored =
        bsp_object_mirrors(&document->reading->scene->objects.items[self->model.object]);
    gltf_spend(document, *self->source, count);
    for (uint32_t i = 0; i < count && document->status == BSP_OK; i++)
        add_triangle(self, mode, i, mirrored);
}

void gltf_add_mesh(gltf_document *document, const gltf_value *mesh, uint32_t object, bool moves)
{
    const gltf_value primitives = gltf_member(document, mesh, "primitives");
    for (uint32_t i = 0; i < gltf_length(document, primitives) && gltf_spend(document, *mesh, 1);
         i++) {
        const gltf_value source = gltf_element(primitives, i);
        const bool morphs = gltf_member(document, &source, "targets").json;
        const uint32_t flags = BSP_SURFACE_DRAWN | BSP_SURFACE_COLLIDES | BSP_SURFACE_REPEATS |
                               (moves || morphs ? BSP_SURFACE_DETAIL : 0);
        add_primitive(&(primitive){document, &source, .model = {.flags = flags, .object = object}});
    }
}
