#include "formats/gltf/materials.h"

#include <string.h>

gltf_value gltf_material_of(gltf_document *document, const gltf_value *primitive)
{
    const gltf_value reference = gltf_member(document, primitive, "material");
    return reference.json ? gltf_resolve(document, reference, "materials") : reference;
}

static void add_traits(gltf_document *document, gltf_value material, gltf_material_traits *traits)
{
    const gltf_value alpha = gltf_member(document, &material, "alphaMode");
    const char *const mode = alpha.json ? gltf_string(document, alpha) : "OPAQUE";
    const bool blended = strcmp(mode, "BLEND") == 0;
    const bool masked = strcmp(mode, "MASK") == 0;
    if (!blended && !masked && strcmp(mode, "OPAQUE") != 0)
        gltf_fail(document, alpha, "expected OPAQUE, MASK or BLEND");

    const gltf_value extensions = gltf_member(document, &material, "extensions");
    const gltf_value glass = gltf_member(document, &extensions, "KHR_materials_transmission");
    double transmission = 0;
    gltf_number(document, gltf_member(document, &glass, "transmissionFactor"), &transmission);

    const bool double_sided = gltf_bool(document, gltf_member(document, &material, "doubleSided"));
    traits->see_through |= blended || masked || transmission != 0;
    traits->blended |= blended;
    traits->double_sided |= double_sided;
    traits->single_sided |= !double_sided;
}

gltf_material_traits gltf_material_traits_of(gltf_document *document, const gltf_value *primitive)
{
    gltf_material_traits traits = {0};
    add_traits(document, gltf_material_of(document, primitive), &traits);

    const gltf_value extensions = gltf_member(document, primitive, "extensions");
    const gltf_value variants = gltf_member(document, &extensions, "KHR_materials_variants");
    const gltf_value mappings = gltf_member(document, &variants, "mappings");
    for (uint32_t i = 0; i < gltf_length(document, mappings); i++) {
        const gltf_value mapping = gltf_element(mappings, i);
        add_traits(document, gltf_material_of(document, &mapping), &traits);
    }
    return traits;
}
