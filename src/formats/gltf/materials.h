/* What a glTF primitive's material means for visibility. */
#ifndef BSP_FORMATS_GLTF_MATERIALS_H
#define BSP_FORMATS_GLTF_MATERIALS_H

#include "formats/gltf/document.h"

/* Each is set if it holds for the primitive's own material or for one of its variants. */
typedef struct gltf_material_traits {
    bool see_through;  /* Blended, masked or transmissive. */
    bool blended;      /* The order of its triangles shows. */
    bool double_sided; /* Its back may be drawn. */
    bool single_sided; /* Its back may be left undrawn. */
} gltf_material_traits;

/* An absent value if the primitive has the default material. */
gltf_value gltf_material_of(gltf_document *document, const gltf_value *primitive);

gltf_material_traits gltf_material_traits_of(gltf_document *document, const gltf_value *primitive);

#endif
