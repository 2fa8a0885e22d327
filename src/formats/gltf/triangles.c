#include "formats/gltf/triangles.h"

gltf_triangles gltf_triangles_of(gltf_document *document, const gltf_value *primitive)
{
    const gltf_value mode = gltf_member(document, primitive, "mode");
    gltf_triangles self = {primitive, .mode = gltf_uint(document, mode, GLTF_TRIANGLES)};
    if (self.mode > GLTF_TRIANGLE_FAN)
        gltf_fail(document, mode, "%u is no kind of primitive", self.mode);
    if (self.mode < GLTF_TRIANGLES)
        return self;

    const gltf_value attributes = gltf_member(document, primitive, "attributes");
    if (!attributes.json)
        gltf_fail(document, attributes, "missing; expected an object");
    self.positions = gltf_accessor_of(document, gltf_member(document, &attributes, "POSITION"), 3);
    const gltf_value indices = gltf_member(document, primitive, "indices");
    self.indices = gltf_accessor_of(document, indices, 1);
    if (self.indices.count > 0 && !gltf_accessor_holds_indices(&self.indices))
        gltf_fail(document, indices, "expected an accessor of unsigned integers");
    if (self.positions.count == 0)
        return self;

    const uint32_t corners = self.indices.count > 0 ? self.indices.count : self.positions.count;
    if (self.mode == GLTF_TRIANGLES && corners % 3 != 0)
        gltf_fail(document, *primitive, "%u corners make no whole number of triangles", corners);
    if (document->status == BSP_OK)
        self.count = self.mode == GLTF_TRIANGLES ? corners / 3 : BSP_MAX(corners, 2) - 2;
    return self;
}

static uint32_t vertex_at(gltf_document *document, const gltf_triangles *self, uint32_t element)
{
    double vertex = element;
    if (self->indices.count > 0)
        gltf_accessor_get(&self->indices, element, &vertex);
    if (vertex < self->positions.count)
        return (uint32_t)vertex;
    gltf_fail(document, gltf_member(document, self->primitive, "indices"),
              "number %u is %.0f, but there are %u positions", element, vertex,
              self->positions.count);
    return 0;
}

void gltf_triangle_vertices(gltf_document *document, const gltf_triangles *triangles,
                            uint32_t triangle, uint32_t vertices[3])
{
    const bool reversed = triangles->mode == GLTF_TRIANGLE_STRIP && triangle % 2;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = reversed ? (3 - i) % 3 : i;
        uint32_t element = (triangles->mode == GLTF_TRIANGLES ? 3 * triangle : triangle) + corner;
        if (triangles->mode == GLTF_TRIANGLE_FAN && corner == 0)
            element = 0;
        vertices[i] = vertex_at(document, triangles, element);
    }
}
