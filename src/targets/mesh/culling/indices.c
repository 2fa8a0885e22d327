#include "targets/mesh/culling/indices.h"

#include "common/base/sort.h"

static uint32_t size_of_component(uint32_t type)
{
    return type >= GLTF_UNSIGNED_INT ? 4 : type >= GLTF_SHORT ? 2 : 1;
}

static uint32_t uint_member(gltf_document *document, const gltf_value *object, const char *key)
{
    return gltf_uint(document, gltf_member(document, object, key), 0);
}

/* Bytes of the joined buffer that something reads. */
typedef struct byte_use {
    uint64_t start, end;
    uint32_t accessor; /* BSP_NONE unless they are exactly a tight array of scalars. */
} byte_use;

typedef BSP_ARRAY(byte_use) byte_uses;

/* `owner` is an accessor, or else the indices or values of a sparse one. */
static void add_use(const cull_indexer *self, gltf_value owner, bool is_plain, byte_uses *uses)
{
    gltf_document *const document = self->document;
    const gltf_value reference = gltf_member(document, &owner, "bufferView");
    if (!reference.json)
        return;
    const gltf_value view = gltf_resolve(document, reference, "bufferViews");
    const uint32_t buffer = uint_member(document, &view, "buffer");
    if (document->status != BSP_OK)
        return;
    byte_use use = {self->glb->buffer_offsets[buffer] + uint_member(document, &view, "byteOffset"),
                    .accessor = BSP_NONE};
    use.end = use.start + uint_member(document, &view, "byteLength");
    if (is_plain && !gltf_member(document, &view, "byteStride").json &&
        !gltf_member(document, &view, "extensions").json) {
        use.accessor = owner.index;
        use.start += uint_member(document, &owner, "byteOffset");
        use.end = use.start + (uint64_t)uint_member(document, &owner, "count") *
                                  size_of_component(uint_member(document, &owner, "componentType"));
    }
    if (use.start < self->glb->binary.count)
        BSP_PUSH(self->glb->arena, *uses, use);
}

static void add_uses(const cull_indexer *self, gltf_value accessor, byte_uses *uses)
{
    gltf_document *const document = self->document;
    const gltf_value sparse = gltf_member(document, &accessor, "sparse");
    const char *const type = gltf_string(document, gltf_member(document, &accessor, "type"));
    add_use(self, accessor, !sparse.json && strcmp(type, "SCALAR") == 0, uses);
    add_use(self, gltf_member(document, &sparse, "indices"), false, uses);
    add_use(self, gltf_member(document, &sparse, "values"), false, uses);
}

static void disown_shared_accessors(gltf_document *document, bool *used, uint32_t *own_bytes)
{
    const gltf_value meshes = gltf_member(document, &document->root, "meshes");
    for (uint32_t i = 0; i < gltf_length(document, meshes); i++) {
        const gltf_value mesh = gltf_element(meshes, i);
        const gltf_value primitives = gltf_member(document, &mesh, "primitives");
        for (uint32_t j = 0; j < gltf_length(document, primitives); j++) {
            const gltf_value primitive = gltf_element(primitives, j);
            const gltf_value indices = gltf_member(document, &primitive, "indices");
            const uint32_t accessor =
                indices.json ? gltf_resolve(document, indices, "accessors").index : BSP_NONE;
            if (accessor == BSP_NONE || document->status != BSP_OK)
                continue;
            own_bytes[accessor] = used[accessor] ? BSP_NONE : own_bytes[accessor];
            used[accessor] = true;
        }
    }
}

cull_indexer cull_indexer_of(gltf_document *document, gltf_glb *glb)
{
    bsp_arena *const arena = glb->arena;
    const gltf_value accessors = gltf_member(document, &document->root, "accessors");
    const uint32_t count = gltf_length(document, accessors);
    uint32_t *const own_bytes = bsp_alloc_nones(arena, count);
    const cull_indexer self = {document, glb, own_bytes};
    byte_uses uses = {0};
    for (uint32_t i = 0; i < count; i++)
        add_uses(&self, gltf_element(accessors, i), &uses);

    bsp_keyed *const order = BSP_NEW(arena, bsp_keyed, uses.count);
    for (uint32_t i = 0; i < uses.count; i++)
        order[i] = (bsp_keyed){(uint32_t)uses.items[i].start, i};
    bsp_sort(arena, order, uses.count);
    uint64_t reached = 0;
    for (uint32_t i = 0; i < uses.count; i++) {
        const byte_use use = uses.items[order[i].item];
        const bool overlaps =
            use.start < reached || (i + 1 < uses.count && order[i + 1].key < use.end);
        if (use.accessor != BSP_NONE && !overlaps)
            own_bytes[use.accessor] = (uint32_t)use.start;
        reached = BSP_MAX(reached, use.end);
    }
    disown_shared_accessors(document, BSP_NEW_ZEROED(arena, bool, count), own_bytes);
    return self;
}

/* The primitive's index accessor if it can be reordered in place, or BSP_NONE. */
static uint32_t reusable_accessor(const cull_indexer *self, const gltf_triangles *triangles)
{
    if (triangles->mode != GLTF_TRIANGLES || triangles->indices.count == 0)
        return BSP_NONE;
    const uint32_t accessor = uint_member(self->document, triangles->primitive, "indices");
    return self->own_bytes[accessor] == BSP_NONE ? BSP_NONE : accessor;
}

size_t cull_split_size(const cull_indexer *self, const gltf_triangles *triangles)
{
    if (reusable_accessor(self, triangles) != BSP_NONE)
        return 0;
    return (size_t)3 * triangles->count *
           size_of_component(gltf_index_type(triangles->positions.count));
}

/* `starts` gives each chunk's first index. */
static void put_indices(const cull_indexer *self, const gltf_triangles *triangles,
                        const uint32_t *chunks, uint32_t *starts, uint32_t size, uint8_t *out)
{
    for (uint32_t i = 0; i < triangles->count; i++) {
        uint32_t vertices[3];
        gltf_triangle_vertices(self->document, triangles, i, vertices);
        for (int corner = 0; corner < 3; corner++) {
            uint8_t *const at = out + (size_t)size * starts[chunks[i]]++;
            for (uint32_t byte = 0; byte < size; byte++)
                at[byte] = (uint8_t)(vertices[corner] >> 8 * byte);
        }
    }
}

const uint32_t *cull_split_indices(const cull_indexer *self, const gltf_triangles *triangles,
                                   const uint32_t *chunks, uint32_t chunk_count)
{
    gltf_document *const document = self->document;
    gltf_glb *const glb = self->glb;
    uint32_t *const bounds = BSP_NEW_ZEROED(glb->arena, uint32_t, (size_t)chunk_count + 1);
    for (uint32_t i = 0; i < triangles->count; i++)
        bounds[chunks[i] + 1] += 3;
    for (uint32_t i = 0; i < chunk_count; i++)
        bounds[i + 1] += bounds[i];

    const uint32_t reused = reusable_accessor(self, triangles);
    const gltf_value source = gltf_item(document, "accessors", reused);
    const uint32_t type = reused == BSP_NONE ? gltf_index_type(triangles->positions.count)
                                             : uint_member(document, &source, "componentType");
    const uint32_t size = size_of_component(type);
    const size_t added = cull_split_size(self, triangles);
    uint8_t *const bytes = reused == BSP_NONE ? BSP_NEW(glb->arena, uint8_t, added)
                                              : glb->binary.items + self->own_bytes[reused];
    put_indices(self, triangles, chunks,
                bsp_alloc_copy(glb->arena, bounds, chunk_count, sizeof *bounds), size, bytes);
    const uint32_t view = reused == BSP_NONE ? gltf_glb_add_view(glb, (bsp_bytes){bytes, added},
                                                                 GLTF_ELEMENT_ARRAY_BUFFER)
                                             : uint_member(document, &source, "bufferView");

    uint32_t *const accessors = BSP_NEW(glb->arena, uint32_t, chunk_count);
    for (uint32_t i = 0; i < chunk_count; i++) {
        const size_t offset =
            uint_member(document, &source, "byteOffset") + (size_t)size * bounds[i];
        accessors[i] = i == 0 && reused != BSP_NONE
                           ? reused
                           : gltf_glb_add_accessor(glb, view, offset, type, "SCALAR", 0);
        bsp_json_edit *const edit = bsp_json_edit_element(glb->root, "accessors", accessors[i]);
        bsp_json_edit_set_uint(edit, "count", bounds[i + 1] - bounds[i]);
        bsp_json_edit_set(edit, "min", NULL);
        bsp_json_edit_set(edit, "max", NULL);
    }
    return accessors;
}
