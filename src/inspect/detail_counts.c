#include "inspect/detail_counts.h"

#include "common/base/text.h"
#include "common/scene/mobility.h"

enum { MOST_NAMES_SHOWN = 8 };

typedef struct tally {
    const char *name;
    uint32_t structure, detail;
} tally;

typedef struct detail_counts {
    tally total;
    tally *objects, *materials;
} detail_counts;

static void count_in(tally *counts, bool is_structure)
{
    counts->structure += is_structure;
    counts->detail += !is_structure;
}

/* Of the static parts of the world. A brush goes under the material of its first side. */
static detail_counts count_parts(bsp_arena *arena, const bsp_scene *scene)
{
    detail_counts self = {.objects = BSP_NEW(arena, tally, scene->objects.count),
                          .materials = BSP_NEW(arena, tally, scene->materials.count)};
    for (uint32_t i = 0; i < scene->objects.count; i++)
        self.objects[i] = (tally){.name = bsp_scene_string(scene, scene->objects.items[i].name)};
    for (uint32_t i = 0; i < scene->materials.count; i++)
        self.materials[i] = (tally){.name = bsp_scene_material_name(scene, i)};

    const uint32_t *const layers = bsp_scene_layers(arena, scene);
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[i];
        const bsp_brush *const brush =
            surface->brush == BSP_NONE ? NULL : &scene->brushes.items[surface->brush];
        if (layers[surface->object] != 0 ||
            (brush && (brush->sides.first != i || brush->type == BSP_BRUSH_TYPE_CLIP)))
            continue;
        const bool is_structure = brush ? bsp_brush_type_is_structure(brush->type)
                                        : bsp_polygon_is_structure(surface->flags);
        count_in(&self.total, is_structure);
        count_in(&self.objects[surface->object], is_structure);
        count_in(&self.materials[surface->material], is_structure);
    }
    return self;
}

static json_t *list_of(bsp_arena *arena, const tally *tallies, uint32_t count)
{
    json_t *const list = bsp_json_own(arena, json_array());
    for (const tally *one = tallies; one < tallies + count; one++)
        if (*one->name && one->structure + one->detail > 0)
            bsp_json_append(arena, list,
                            json_pack("{so sI sI}", "name", bsp_json_name(arena, one->name),
                                      "structure", (json_int_t)one->structure, "detail",
                                      (json_int_t)one->detail));
    return list;
}

json_t *bsp_detail_counts_json(bsp_arena *arena, const bsp_scene *scene)
{
    const detail_counts self = count_parts(arena, scene);
    return json_pack("{sI sI sO sO}", "structure", (json_int_t)self.total.structure, "detail",
                     (json_int_t)self.total.detail, "objects",
                     list_of(arena, self.objects, scene->objects.count), "materials",
                     list_of(arena, self.materials, scene->materials.count));
}

void bsp_detail_counts_text(bsp_arena *arena, const bsp_scene *scene, bsp_buffer *out)
{
    const detail_counts self = count_parts(arena, scene);
    bsp_buffer_printf(arena, out, "  parts     structure %u, detail %u\n", self.total.structure,
                      self.total.detail);
    uint32_t named = 0;
    for (const tally *one = self.objects; one < self.objects + scene->objects.count; one++)
        if (*one->name && one->detail > 0 && named++ < MOST_NAMES_SHOWN)
            bsp_buffer_printf(arena, out, "            detail %u of %u in %s\n", one->detail,
                              one->detail + one->structure, bsp_text_printable(arena, one->name));
    if (named > MOST_NAMES_SHOWN)
        bsp_buffer_printf(arena, out, "            and some in %u more objects; see --json\n",
                          named - MOST_NAMES_SHOWN);
}
