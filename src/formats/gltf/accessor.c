#include "formats/gltf/accessor.h"

#include <string.h>

#include "common/base/bytes.h"
#include "formats/gltf/buffers.h"

typedef enum number_kind { UNSIGNED, SIGNED, FLOATING } number_kind;

struct gltf_component {
    uint32_t code;
    uint32_t size;
    number_kind kind;
    double largest; /* What 1 is stored as, where numbers are normalized. */
};

static const gltf_component components[] = {
    {GLTF_BYTE, 1, SIGNED, INT8_MAX},
    {GLTF_UNSIGNED_BYTE, 1, UNSIGNED, UINT8_MAX},
    {GLTF_SHORT, 2, SIGNED, INT16_MAX},
    {GLTF_UNSIGNED_SHORT, 2, UNSIGNED, UINT16_MAX},
    {GLTF_UNSIGNED_INT, 4, UNSIGNED, UINT32_MAX},
    {GLTF_FLOAT, 4, FLOATING, 1},
};

static const gltf_component *component_of(gltf_document *document, const gltf_value *owner)
{
    const gltf_value value = gltf_member(document, owner, "componentType");
    const uint32_t code = gltf_uint(document, value, GLTF_REQUIRED);
    for (size_t i = 0; i < BSP_COUNT_OF(components); i++)
        if (components[i].code == code)
            return &components[i];
    gltf_fail(document, value, "%u is no type of component", code);
    return components;
}

static double number_at(const gltf_array *array, uint32_t index, uint32_t component)
{
    if (!array->data)
        return 0;
    const gltf_component *const type = array->type;
    const uint8_t *const at = array->data + index * array->stride + (size_t)component * type->size;
    const uint32_t bits = type->size == 4 ? bsp_load32(at) : type->size == 2 ? bsp_load16(at) : *at;
    if (type->kind == FLOATING) {
        float number = 0;
        memcpy(&number, &bits, sizeof number);
        return (double)number;
    }
    return type->kind == SIGNED && bits > type->largest ? bits - 2 * (type->largest + 1) : bits;
}

/* `owner` has the members bufferView and byteOffset. */
static gltf_array array_of(gltf_document *document, const gltf_value *owner,
                           const gltf_component *type, uint32_t width, uint32_t count)
{
    const gltf_value view =
        gltf_resolve(document, gltf_member(document, owner, "bufferView"), "bufferViews");
    const bsp_bytes bytes = gltf_view_bytes(document, &view);
    const uint32_t size = width * type->size;
    const gltf_value given_stride = gltf_member(document, &view, "byteStride");
    const uint32_t stride = gltf_uint(document, given_stride, size);
    if (stride < size)
        gltf_fail(document, given_stride, "%u is less than an element's %u bytes", stride, size);

    const uint32_t offset = gltf_uint(document, gltf_member(document, owner, "byteOffset"), 0);
    const uint64_t end = offset + (count > 0 ? (uint64_t)stride * (count - 1) + size : 0);
    if (end > bytes.size)
        gltf_fail(document, *owner, "its %u elements end at byte %ju of a view of %zu", count,
                  (uintmax_t)end, bytes.size);
    return (gltf_array){document->status == BSP_OK ? bytes.data + offset : NULL, stride, type};
}

static void read_sparse(gltf_document *document, const gltf_value *sparse, gltf_accessor *accessor)
{
    const uint32_t count =
        gltf_uint(document, gltf_member(document, sparse, "count"), GLTF_REQUIRED);
    const gltf_value indices = gltf_member(document, sparse, "indices");
    const gltf_value values = gltf_member(document, sparse, "values");
    const gltf_component *const index_type = component_of(document, &indices);
    if (index_type->kind != UNSIGNED)
        gltf_fail(document, indices, "expected unsigned integers");
    accessor->sparse_count = count;
    accessor->sparse_indices = array_of(document, &indices, index_type, 1, count);
    accessor->sparse_values =
        array_of(document, &values, accessor->dense.type, accessor->width, count);

    double last = -1;
    for (uint32_t i = 0; i < count && document->status == BSP_OK; i++) {
        const double index = number_at(&accessor->sparse_indices, i, 0);
        if (index <= last || index >= accessor->count)
            gltf_fail(document, indices, "they must rise and stay below %u, but number %u is %.0f",
                      accessor->count, i, index);
        last = index;
    }
}

gltf_accessor gltf_accessor_of(gltf_document *document, gltf_value reference, uint32_t width)
{
    static const char *const type_names[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4"};
    if (!reference.json)
        return (gltf_accessor){0};
    const gltf_value source = gltf_resolve(document, reference, "accessors");
    const gltf_value type = gltf_member(document, &source, "type");
    if (strcmp(gltf_string(document, type), type_names[width]) != 0)
        gltf_fail(document, type, "expected %s, for %s", type_names[width], reference.key);

    const gltf_value count = gltf_member(document, &source, "count");
    gltf_accessor accessor = {.count = gltf_uint(document, count, GLTF_REQUIRED), .width = width};
    if (accessor.count == 0)
        gltf_fail(document, count, "expected at least 1");
    accessor.normalized = gltf_bool(document, gltf_member(document, &source, "normalized"));
    accessor.dense.type = component_of(document, &source);
    if (gltf_member(document, &source, "bufferView").json)
        accessor.dense = array_of(document, &source, accessor.dense.type, width, accessor.count);
    const gltf_value sparse = gltf_member(document, &source, "sparse");
    if (sparse.json)
        read_sparse(document, &sparse, &accessor);
    return document->status == BSP_OK ? accessor : (gltf_accessor){0};
}

bool gltf_accessor_holds_indices(const gltf_accessor *accessor)
{
    return accessor->dense.type->kind == UNSIGNED && !accessor->normalized;
}

/* Where an element is among the sparse ones, or BSP_NONE. */
static uint32_t find_sparse(const gltf_accessor *accessor, uint32_t index)
{
    for (uint32_t low = 0, high = accessor->sparse_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const double found = number_at(&accessor->sparse_indices, middle, 0);
        if (found == index)
            return middle;
        if (found < index)
            low = middle + 1;
        else
            high = middle;
    }
    return BSP_NONE;
}

void gltf_accessor_get(const gltf_accessor *accessor, uint32_t index, double *numbers)
{
    const uint32_t sparse = find_sparse(accessor, index);
    const gltf_component *const type = accessor->dense.type;
    for (uint32_t i = 0; i < accessor->width; i++) {
        numbers[i] = sparse == BSP_NONE ? number_at(&accessor->dense, index, i)
                                        : number_at(&accessor->sparse_values, sparse, i);
        if (accessor->normalized && type->kind != FLOATING)
            numbers[i] = fmax(numbers[i] / type->largest, -1);
    }
}
