/* For each model: a version, its number, and its counts of brushes and of planes. Then for each
 * brush: its bounds, contents and count of planes, and those planes. An engine takes the axial ones
 * from the bounds. */
#include "targets/quake/brush_list.h"

#include "common/base/bytes.h"
#include "common/base/sort.h"
#include "targets/quake/expand.h"
#include "targets/quake/upright.h"

enum { VERSION = 1, CONTENTS_CLIP = -8 };

typedef struct list_writer {
    bsp_arena *arena;
    const bsp_scene *scene;
    bsp_hull_brushes brushes;
    bsp_buffer lump;
} list_writer;

static void put_floats(list_writer *self, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bsp_buffer_put_float(self->arena, &self->lump, (float)values[i] + 0.0F);
}

/* Returns false, and writes nothing, for an axial plane. */
static bool put_plane(list_writer *self, const bsp_equation *equation)
{
    const int64_t *const terms = equation->normal;
    if ((terms[0] != 0) + (terms[1] != 0) + (terms[2] != 0) < 2)
        return false;
    const bsp_vec3 normal = bsp_vec3_of((double)terms[0], (double)terms[1], (double)terms[2]);
    const double distance =
        (double)equation->distance / bsp_vec3_length(normal) * self->brushes.step;
    const bsp_vec3 unit = bsp_quake_upright(self->scene, bsp_vec3_unit(normal));
    put_floats(self, unit.v, 3);
    put_floats(self, &distance, 1);
    return true;
}

/* Returns its number of planes. */
static uint32_t put_brush(list_writer *self, const bsp_hull_brush *brush)
{
    const bsp_box box = bsp_quake_upright_box(self->scene, &brush->box);
    put_floats(self, box.min.v, 3);
    put_floats(self, box.max.v, 3);
    const int32_t contents = brush->type == BSP_BRUSH_TYPE_CLIP
                                 ? CONTENTS_CLIP
                                 : bsp_quake_contents_of(bsp_brush_type_contents(brush->type));
    bsp_buffer_put16(self->arena, &self->lump, (uint16_t)contents);
    const uint32_t count_at = self->lump.count;
    bsp_buffer_put16(self->arena, &self->lump, 0);
    uint16_t count = 0;
    for (uint32_t i = brush->sides.first; i < bsp_range_end(brush->sides) && count < UINT16_MAX;
         i++)
        count += put_plane(self, &self->brushes.sides.items[i].equation);
    bsp_store16(self->lump.items + count_at, count);
    return count;
}

static void put_model(list_writer *self, const bsp_keyed *brushes, uint32_t count)
{
    bsp_buffer_put32(self->arena, &self->lump, VERSION);
    bsp_buffer_put32(self->arena, &self->lump, (uint32_t)brushes[0].key);
    bsp_buffer_put32(self->arena, &self->lump, count);
    const uint32_t planes_at = self->lump.count;
    bsp_buffer_put32(self->arena, &self->lump, 0);
    uint32_t planes = 0;
    for (uint32_t i = 0; i < count; i++)
        planes += put_brush(self, &self->brushes.list.items[brushes[i].item]);
    bsp_store32(self->lump.items + planes_at, planes);
}

void bsp_quake_add_brush_list(bsp_quake_tables *tables)
{
    bsp_arena *const scratch = bsp_arena_child(tables->arena);
    list_writer self = {tables->arena, &tables->level->scene,
                        .brushes = bsp_all_bevelled_brushes(scratch, tables->level)};
    const uint32_t count = self.brushes.list.count;
    bsp_keyed *const by_model = BSP_NEW(scratch, bsp_keyed, count);
    for (uint32_t i = 0; i < count; i++)
        by_model[i] = (bsp_keyed){self.brushes.list.items[i].model, i};
    bsp_sort(scratch, by_model, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_model[end].key == by_model[first].key)
            end++;
        put_model(&self, by_model + first, end - first);
    }
    bsp_quake_set_bspx(tables->arena, &tables->file, "BRUSHLIST", bsp_buffer_bytes(&self.lump));
    bsp_arena_free(scratch);
}
