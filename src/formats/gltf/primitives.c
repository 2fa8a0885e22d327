#include "formats/gltf/primitives.h"

#include <string.h>

#include "common/geometry/angle.h"
#include "common/scene/shells.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/triangles.h"
#include "formats/limits.h"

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
    gltf_triangles triangles;
    gltf_accessor texcoords;
} primitive;

bool gltf_count_items(gltf_document *document, gltf_value at, uint32_t count)
{
    if (document->is_ours)
        return document->status == BSP_OK;
    if (count > BSP_MOST_TRIANGLES - document->item_count)
        gltf_fail(document, at, "the scene has more than %d triangles and instances",
                  BSP_MOST_TRIANGLES);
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

static void read_material(primitive *self)
{
    gltf_document *const document = self->document;
    const gltf_value material = gltf_material_of(document, self->source);
    const char *name = gltf_string(document, gltf_member(document, &material, "name"));
    if (material.json && !*name)
        name = bsp_alloc_printf(document->reading->scratch, "material%u", material.index);
    self->prototype.material = bsp_scene_material(document->reading->scene, name, strlen(name));
    self->uv_transform = uv_transform_of(document, &material);
    if (!(self->prototype.flags & BSP_SURFACE_DRAWN))
        return;

    /* A back that only some variants draw must be kept, yet cannot be counted on to hide. */
    const gltf_material_traits traits = gltf_material_traits_of(document, self->source);
    const bool occludes = !traits.see_through && traits.double_sided != traits.single_sided;
    self->prototype.flags |=
        (occludes ? BSP_SURFACE_OCCLUDES : BSP_SURFACE_DETAIL) |
        (traits.double_sided ? BSP_SURFACE_TWO_SIDED | BSP_OUTLINE_MAY_BE_SOLID : 0);
}

static void open_texcoords(primitive *self)
{
    gltf_document *const document = self->document;
    const gltf_value attributes = gltf_member(document, self->source, "attributes");
    const char *const key =
        bsp_alloc_printf(document->reading->scratch, "TEXCOORD_%u", self->uv_transform.set);
    const gltf_value texcoords = gltf_member(document, &attributes, key);
    self->texcoords = gltf_accessor_of(document, texcoords, 2);
    if (texcoords.json && self->texcoords.count < self->triangles.positions.count)
        gltf_fail(document, texcoords, "it has %u elements, for %u positions",
                  self->texcoords.count, self->triangles.positions.count);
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

static bsp_outline_corner corner_at(const primitive *self, uint32_t vertex)
{
    bsp_outline_corner corner = {0};
    gltf_accessor_get(&self->triangles.positions, vertex, corner.at.v);
    if (self->texcoords.count > 0)
        read_texcoords(self, vertex, &corner);

    const bsp_scene *const scene = self->document->reading->scene;
    if (!is_in_range(corner.at) || !is_in_range(bsp_vec3_of(corner.s, corner.t, 0)) ||
        !is_in_range(bsp_scene_point_in_steps(scene, self->prototype.object, corner.at)))
        gltf_fail(self->document, *self->source,
                  "vertex %u has a coordinate that is no number, or is larger than %g", vertex,
                  BSP_LARGEST_MESH_COORDINATE);
    return corner;
}

static bool same_position(const bsp_outline_corner *a, const bsp_outline_corner *b)
{
    return a->at.x == b->at.x && a->at.y == b->at.y && a->at.z == b->at.z;
}

static void add_triangle(const primitive *self, uint32_t number, bool mirrored)
{
    uint32_t vertices[3];
    gltf_triangle_vertices(self->document, &self->triangles, number, vertices);
    bsp_outline_corner corners[3];
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = corner_at(self, vertices[mirrored ? (3 - i) % 3 : i]);

    /* Strips are joined by triangles with no area, so these deserve no warning. */
    for (uint32_t i = 0; i < 3; i++)
        if (same_position(&corners[i], &corners[bsp_ring_next(i, 3)]))
            return;
    bsp_scene *const scene = self->document->reading->scene;
    BSP_PUSH(scene->arena, scene->outlines, self->prototype);
    BSP_LAST(scene->outlines).corners = (bsp_range){scene->outline_corners.count, 3};
    BSP_APPEND(scene->arena, scene->outline_corners, corners, 3);
}

static void add_primitive(primitive *self)
{
    gltf_document *const document = self->document;
    self->triangles = gltf_triangles_of(document, self->source);
    if (self->triangles.mode < GLTF_TRIANGLES) {
        if (document->status == BSP_OK)
            bsp_warn(document->reading->warnings, BSP_NOWHERE,
                     "meshes[%u].primitives[%u]: ignoring lines and points",
                     self->source->parent->index, self->source->index);
        return;
    }
    read_material(self);
    open_texcoords(self);
    const bool mirrored =
        bsp_object_mirrors(&document->reading->scene->objects.items[self->prototype.object]);
    gltf_count_items(document, *self->source, self->triangles.count);
    for (uint32_t i = 0; i < self->triangles.count && document->status == BSP_OK; i++)
        add_triangle(self, i, mirrored);
}

void gltf_add_mesh(gltf_document *document, const gltf_placement *placement)
{
    if (placement->role == GLTF_ROLE_ABSENT)
        return;
    const gltf_value mesh = gltf_item(document, "meshes", placement->mesh);
    const gltf_value primitives = gltf_member(document, &mesh, "primitives");
    const bool is_drawn = placement->role == GLTF_ROLE_DRAWN;
    for (uint32_t i = 0;
         i < gltf_length(document, primitives) && gltf_count_items(document, mesh, 1); i++) {
        const gltf_value source = gltf_element(primitives, i);
        const bool morphs = gltf_member(document, &source, "targets").json;
        const uint32_t flags =
            BSP_SURFACE_COLLIDES | BSP_SURFACE_REPEATS | (is_drawn ? BSP_SURFACE_DRAWN : 0) |
            (placement->animated || morphs || !is_drawn ? BSP_SURFACE_DETAIL : 0);
        add_primitive(&(primitive){document, &source,
                                   .prototype = {.flags = flags, .object = placement->object}});
    }
}
