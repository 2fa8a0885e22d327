/* Quake 2's compilers give a side that states no contents or flags those of its texture's .wal
 * file. The map's reader has no such files and guesses from the name, but the .bsp has a copy of
 * each brush that records what they said. */
#include "formats/bsp/tree.h"
#include "verify/bsp/source.h"

static verify_plane plane_of(const bsp_quake_file *file, uint32_t side)
{
    return verify_file_plane(file, file->brush_sides.items[side].plane);
}

/* Compilers give every brush its six axial planes, as bevels if need be. */
static bsp_box box_of(const bsp_quake_file *file, const bsp_quake_brush *brush)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = brush->sides.first; i < bsp_range_end(brush->sides); i++) {
        const verify_plane plane = plane_of(file, i);
        const uint32_t axis = bsp_vec3_major_axis(plane.normal);
        if (plane.normal.v[axis] == 1)
            box.max.v[axis] = plane.distance;
        else if (plane.normal.v[axis] == -1)
            box.min.v[axis] = -plane.distance;
    }
    return box;
}

/* The side of the stored brush that holds a side of the map's, or BSP_NONE. */
static uint32_t stored_side(const bsp_quake_file *file, const bsp_quake_brush *stored,
                            const verify_source_side *side)
{
    for (uint32_t i = stored->sides.first; i < bsp_range_end(stored->sides); i++)
        if (bsp_vec3_dot(plane_of(file, i).normal, side->plane.normal) > VERIFY_LIKE_NORMALS &&
            verify_polygon_deviation(side->polygon, plane_of(file, i)) <= VERIFY_TOLERANCE)
            return i;
    return BSP_NONE;
}

static bool is_copy_of(const verify_map *map, const bsp_quake_brush *stored, uint32_t brush)
{
    const bsp_quake_file *const file = map->subject->file;
    const bsp_box box = box_of(file, stored);
    if (verify_box_excess(&box, &map->solids.items[brush].shape.box) > VERIFY_NOTICEABLE)
        return false;
    const bsp_range sides = map->scene->brushes.items[brush].sides;
    for (uint32_t i = sides.first; i < bsp_range_end(sides); i++)
        if (map->sides[i].polygon.count > 0 &&
            stored_side(file, stored, &map->sides[i]) == BSP_NONE)
            return false;
    return true;
}

static bsp_brush_type type_of(const bsp_quake_brush *stored)
{
    enum { SOLID = 1, AUX = 4, MIST = 0x40 };
    const uint32_t bits = (uint32_t)stored->contents;
    switch (bsp_contents_of_bits(bits)) {
    case BSP_CONTENTS_SOLID:
        return bits & SOLID ? BSP_BRUSH_TYPE_SOLID : BSP_BRUSH_TYPE_FENCE;
    case BSP_CONTENTS_LAVA:
        return BSP_BRUSH_TYPE_LAVA;
    case BSP_CONTENTS_SLIME:
        return BSP_BRUSH_TYPE_SLIME;
    case BSP_CONTENTS_WATER:
        return BSP_BRUSH_TYPE_WATER;
    default:
        return bits & (AUX | MIST) ? BSP_BRUSH_TYPE_ILLUSIONARY : BSP_BRUSH_TYPE_CLIP;
    }
}

static bool agrees(const bsp_quake_brush *stored, const bsp_brush *brush)
{
    const bsp_brush_type type = type_of(stored);
    if (type == BSP_BRUSH_TYPE_SOLID)
        return bsp_brush_type_is_opaque(brush->type);
    return type == brush->type ||
           (type == BSP_BRUSH_TYPE_CLIP && brush->type == BSP_BRUSH_TYPE_HINT);
}

/* Of several copies in one place, one that agrees with the guess. NULL if there is none. */
static const bsp_quake_brush *find_copy(bsp_arena *arena, const verify_map *map,
                                        const bsp_box_tree *bvh, uint32_t brush)
{
    const bsp_vec3 centre = map->solids.items[brush].centre;
    const bsp_quake_brush *copy = NULL;
    bsp_indices near = {0};
    bsp_box_tree_find(arena, bvh, &(bsp_box){centre, centre}, &near);
    for (uint32_t i = 0; i < near.count; i++) {
        const bsp_quake_brush *const stored = &map->subject->file->brushes.items[near.items[i]];
        if (!is_copy_of(map, stored, brush))
            continue;
        copy = stored;
        if (agrees(stored, &map->scene->brushes.items[brush]))
            break;
    }
    return copy;
}

static bool states_contents(const bsp_scene *scene, const bsp_brush *brush)
{
    for (uint32_t i = brush->sides.first; i < bsp_range_end(brush->sides); i++) {
        const bsp_side_numbers *const numbers =
            bsp_surface_numbers(scene, &scene->surfaces.items[i]);
        if (numbers && numbers->contents & ~(uint32_t)BSP_CONTENTS_BIT_DETAIL)
            return true;
    }
    return false;
}

static bool is_drawn(const bsp_quake_file *file, uint32_t side)
{
    enum { NO_DRAW = 0x80, HINT = 0x100, SKIP = 0x200 };
    const uint32_t texinfo = file->brush_sides.items[side].texinfo;
    return texinfo != BSP_NONE && !(file->texinfos.items[texinfo].flags & (NO_DRAW | HINT | SKIP));
}

typedef struct amendment {
    const verify_map *map;
    bsp_box_tree bvh; /* Of the stored brushes. */
} amendment;

static void amend_brush(const verify_job *job, uint32_t index)
{
    const amendment *const self = job->context;
    const verify_map *const map = self->map;
    const bsp_quake_file *const file = map->subject->file;
    const verify_solid *const solid = &map->solids.items[index];
    const bsp_quake_brush *const stored =
        solid->model == BSP_NONE ? NULL : find_copy(job->scratch, map, &self->bvh, index);
    if (!stored)
        return;

    bsp_brush *const brush = &map->scene->brushes.items[index];
    const bool is_retyped = !agrees(stored, brush) && !states_contents(map->scene, brush);
    if (is_retyped)
        brush->type = type_of(stored);
    if (is_retyped && brush->type == BSP_BRUSH_TYPE_SOLID)
        verify_report(job, BSP_NOTE, BSP_CHECK_CONTENTS,
                      (verify_position){true, solid->centre, solid->place},
                      "%s is solid, though its texture's name suggests otherwise; the compiler may "
                      "have lacked the .wal file",
                      verify_solid_name(job->scratch, &map->solids, solid));
    for (uint32_t i = brush->sides.first; i < bsp_range_end(brush->sides); i++) {
        uint32_t *const flags = &map->scene->surfaces.items[i].flags;
        if (map->sides[i].polygon.count > 0 &&
            !is_drawn(file, stored_side(file, stored, &map->sides[i])))
            *flags &= ~(uint32_t)BSP_SURFACE_DRAWN;
        if (is_retyped)
            *flags = brush->type >= BSP_BRUSH_TYPE_FENCE ? *flags & ~(uint32_t)BSP_SURFACE_TWO_SIDED
                                                         : *flags | BSP_SURFACE_TWO_SIDED;
    }
}

void verify_apply_wal_files(verify_map *map)
{
    const verify_run *const run = &map->subject->run;
    const bsp_quake_file *const file = map->subject->file;
    bsp_scene *const scene = bsp_alloc_copy(run->arena, map->scene, 1, sizeof *scene);
    scene->brushes.items =
        bsp_alloc_copy(run->arena, scene->brushes.items, scene->brushes.count, sizeof(bsp_brush));
    scene->surfaces.items = bsp_alloc_copy(run->arena, scene->surfaces.items, scene->surfaces.count,
                                           sizeof(bsp_surface));
    map->scene = map->solids.scene = scene;

    bsp_bounds *const bounds = BSP_NEW(run->arena, bsp_bounds, file->brushes.count);
    for (uint32_t i = 0; i < file->brushes.count; i++) {
        const bsp_box box = box_of(file, &file->brushes.items[i]);
        bounds[i] = bsp_bounds_around(&box);
    }
    const amendment work = {map, bsp_box_tree_build(run->arena, bounds, file->brushes.count)};
    verify_for_each(run, scene->brushes.count, amend_brush, &work);
}
