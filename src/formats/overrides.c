#include "formats/overrides.h"

#include <string.h>

static bool set_mobility(bsp_scene *scene, const bsp_named_mobility *wanted)
{
    bool found = false;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        bsp_object *const object = &scene->objects.items[i];
        const char *const name = bsp_scene_string(scene, object->name);
        if (strncmp(name, wanted->name, wanted->length) == 0 && name[wanted->length] == '\0') {
            object->mobility = wanted->mobility;
            found = true;
        }
    }
    return found;
}

static bool mark_helpers(bsp_scene *scene, const char *material)
{
    bool found = false;
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        bsp_outline *const outline = &scene->outlines.items[i];
        if (strcmp(bsp_scene_material_name(scene, outline->material), material) == 0) {
            outline->flags = BSP_SURFACE_HELPER;
            found = true;
        }
    }
    return found;
}

bsp_status bsp_override(bsp_scene *scene, const bsp_overrides *overrides,
                        const bsp_warnings *warnings, bsp_error *err)
{
    if (bsp_scene_is_plan(scene) && overrides->mobility_count > 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "nothing in a plan or a Doom level can be mobile");
    for (uint32_t i = 0; i < overrides->mobility_count; i++)
        if (!set_mobility(scene, &overrides->mobilities[i]))
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "cannot set the mobility of '%.*s': no object has that name",
                            (int)overrides->mobilities[i].length, overrides->mobilities[i].name);
    if (overrides->helper_material && !mark_helpers(scene, overrides->helper_material))
        bsp_warn(warnings, BSP_NOWHERE, "no polygon has the helper material '%.64s'",
                 overrides->helper_material);
    return bsp_exclude(scene, &overrides->exclusions, warnings, err);
}
