/* Opens a level of a WAD for inspection, as a plan. Its subsectors are the leaves, and the segs of
 * its one-sided lines are their walls, which reach from the lowest floor to the highest ceiling. */
#include "common/level/bounds.h"
#include "inspect/open/builder.h"

#define FRAME_MARGIN 64 /* In units. */

static bsp_status choose_level(const bsp_open_options *options, bsp_inspected *file, bsp_error *err)
{
    const bsp_doom_wad *const wad = &file->doom.wad;
    if (options->level)
        return bsp_doom_wad_find_level(wad, options->level, &file->doom.index, err);
    if (wad->levels.count == 1)
        return BSP_OK;
    return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "it has %u levels; name one, as in --level=%s",
                    wad->levels.count, wad->lumps.items[wad->levels.items[0].first].name);
}

static bsp_status read_level(bsp_arena *arena, const bsp_open_options *options, bsp_inspected *file,
                             bsp_error *err)
{
    bsp_doom_trees trees = {0};
    bsp_status status = bsp_doom_wad_open(arena, file->bytes, &file->doom.wad, err);
    if (status == BSP_OK)
        status = choose_level(options, file, err);
    if (status == BSP_OK)
        status =
            bsp_doom_level_read(arena, &file->doom.wad, file->doom.index, &file->doom.level, err);
    if (status == BSP_OK)
        status = bsp_doom_trees_read(arena, &file->doom.wad, file->doom.index, &file->doom.level,
                                     &trees, err);
    if (status != BSP_OK)
        return status;
    for (uint32_t i = 0; i < trees.count; i++)
        if (trees.items[i].is_gl || !options->gl_nodes) {
            file->doom.nodes = trees.items[i];
            return BSP_OK;
        }
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s has no %snodes; bsp-build makes them",
                    file->doom.level.name, options->gl_nodes ? "GL " : "");
}

static bsp_vec3 raised(bsp_doom_vertex vertex, double height)
{
    return bsp_vec3_of(vertex.x, vertex.y, height);
}

static bsp_box box_of(const bsp_doom_level *level)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < level->vertices.count; i++)
        bsp_box_add(&box, raised(level->vertices.items[i], 0));
    if (bsp_box_is_empty(&box))
        box = (bsp_box){0};
    for (uint32_t i = 0; i < level->sectors.count; i++) {
        const bsp_doom_sector sector = level->sectors.items[i];
        box.min.z = i == 0 ? sector.floor : fmin(box.min.z, sector.floor);
        box.max.z = i == 0 ? sector.ceiling : fmax(box.max.z, sector.ceiling);
    }
    box.max.z = fmax(box.max.z, box.min.z + 1);
    return box;
}

/* It faces to the right of the step. */
static bsp_plane_ref plane_along(bsp_level *level, bsp_vec3 start, bsp_vec3 step)
{
    const bsp_vec3 normal = bsp_vec3_of(step.y, -step.x, 0);
    return bsp_builder_plane(level, normal, bsp_vec3_dot(normal, start));
}

static int32_t stored_child(bsp_child child)
{
    return bsp_is_leaf(child) ? -1 - (int32_t)bsp_leaf_index(child) : (int32_t)child;
}

static bsp_status add_tree(bsp_arena *arena, bsp_inspected *file, const bsp_box *box,
                           bsp_error *err)
{
    const bsp_doom_nodes *const tree = &file->doom.nodes;
    bsp_stored_node *const stored = BSP_NEW(arena, bsp_stored_node, tree->nodes.count);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const bsp_doom_node *const node = &tree->nodes.items[i];
        stored[i] = (bsp_stored_node){
            plane_along(&file->level, raised(node->start, 0), raised(node->step, 0)),
            .children = {stored_child(node->children[0]), stored_child(node->children[1])}};
    }
    bsp_box frame = bsp_box_grown(*box, FRAME_MARGIN);
    frame.min.z = box->min.z;
    frame.max.z = box->max.z;
    return bsp_builder_model(file, stored, tree->nodes.count, stored_child(bsp_doom_root(tree)),
                             &frame, err);
}

/* Counter-clockwise from the right of the way between the ends. */
static void raise_wall(const bsp_vec3 ends[2], const bsp_box *box, bsp_vec3 corners[4])
{
    for (int i = 0; i < 4; i++) {
        corners[i] = ends[i == 1 || i == 2];
        corners[i].z = i < 2 ? box->min.z : box->max.z;
    }
}

static void add_wall(bsp_inspected *file, uint32_t number, const bsp_box *box)
{
    const bsp_doom_level *const map = &file->doom.level;
    const bsp_doom_seg *const seg = &file->doom.nodes.segs.items[number];
    const bsp_doom_line *const line = seg->line != BSP_NONE ? &map->lines.items[seg->line] : NULL;
    if (!line || line->sides[seg->side] == BSP_NONE || line->sides[!seg->side] != BSP_NONE)
        return;
    const bsp_vec3 start = raised(map->vertices.items[line->vertices[seg->side]], 0);
    const bsp_vec3 step =
        bsp_vec3_sub(raised(map->vertices.items[line->vertices[!seg->side]], 0), start);
    if (bsp_vec3_length(step) == 0)
        return;
    /* A seg's ends may have been rounded off its line. */
    double along[2];
    bsp_vec3 ends[2];
    for (int i = 0; i < 2; i++) {
        const bsp_vec3 end = raised(file->doom.nodes.vertices.items[seg->vertices[i]], 0);
        along[i] = bsp_vec3_dot(bsp_vec3_sub(end, start), step) / bsp_vec3_dot(step, step);
        ends[i] = bsp_vec3_add(start, bsp_vec3_scale(step, along[i]));
    }
    if (!(along[0] < along[1]))
        return;
    bsp_level *const level = &file->level;
    const bsp_plane_ref plane = plane_along(level, start, step);
    bsp_vec3 corners[4];
    raise_wall(ends, box, corners);
    BSP_PUSH(level->scene.arena, level->walls, (bsp_wall){plane, BSP_CONTENTS_SOLID});
    BSP_PUSH(level->scene.arena, level->leaf_faces, level->faces.count);
    const char *const texture = map->sides.items[line->sides[seg->side]].middle;
    bsp_builder_face(file, number, plane,
                     bsp_builder_surface(level, texture, BSP_CONTENTS_SOLID, NULL), corners, 4);
}

static void add_walls(bsp_inspected *file, const bsp_box *box)
{
    bsp_level *const level = &file->level;
    for (uint32_t i = 0; i < level->leaves.count; i++) {
        const bsp_range segs = file->doom.nodes.subsectors.items[file->numbers.leaves.items[i]];
        const uint32_t first = level->faces.count;
        for (uint32_t seg = segs.first; seg < bsp_range_end(segs); seg++)
            add_wall(file, seg, box);
        level->leaves.items[i].faces = level->leaves.items[i].walls =
            (bsp_range){first, level->faces.count - first};
    }
}

/* As in a compiled plan, a two-sided line is a helper surface. */
static void add_two_sided_lines(bsp_inspected *file, const bsp_box *box)
{
    const bsp_doom_level *const map = &file->doom.level;
    bsp_scene *const scene = &file->level.scene;
    for (uint32_t i = 0; i < map->lines.count; i++) {
        const bsp_doom_line *const line = &map->lines.items[i];
        if (line->sides[0] == BSP_NONE || line->sides[1] == BSP_NONE)
            continue;
        BSP_PUSH(scene->arena, scene->surfaces,
                 (bsp_surface){.flags = BSP_SURFACE_HELPER,
                               .brush = BSP_CONTENTS_EMPTY,
                               .points = {scene->points.count, 4}});
        raise_wall((const bsp_vec3[]){raised(map->vertices.items[line->vertices[0]], 0),
                                      raised(map->vertices.items[line->vertices[1]], 0)},
                   box, BSP_EXTEND(scene->arena, scene->points, 4));
    }
}

static void add_things(bsp_arena *arena, bsp_inspected *file, double height)
{
    enum { FIRST_PLAYER = 1 };
    bsp_level *const level = &file->level;
    bsp_builder_entity(level, "worldspawn", NULL, 0);
    bsp_builder_pair(level, "classname", "worldspawn");
    bsp_builder_pair(level, "message", file->doom.level.name);
    for (uint32_t i = 0; i < file->doom.level.things.count; i++) {
        const bsp_doom_thing *const thing = &file->doom.level.things.items[i];
        const char *const classname = thing->type == FIRST_PLAYER ? "info_player_start" : "thing";
        const bsp_vec3 at = raised(thing->at, height);
        bsp_builder_entity(level, classname, &at, BSP_NONE);
        bsp_builder_pair(level, "classname", classname);
        bsp_builder_pair(level, "type", bsp_alloc_printf(arena, "%u", thing->type));
        bsp_builder_pair(level, "origin",
                         bsp_alloc_printf(arena, "%.0f %.0f %.0f", at.x, at.y, at.z));
        bsp_builder_pair(level, "angle", bsp_alloc_printf(arena, "%.0f", thing->angle));
    }
}

bsp_status bsp_open_doom(bsp_arena *arena, const bsp_open_options *options, bsp_inspected *file,
                         bsp_error *err)
{
    static const char *const formats[] = {
        [BSP_DOOM_BINARY] = "doom", [BSP_DOOM_HEXEN] = "hexen", [BSP_DOOM_UDMF] = "udmf"};
    bsp_status status = read_level(arena, options, file, err);
    if (status != BSP_OK)
        return status;
    file->format = formats[file->doom.level.dialect];
    file->level.tree = BSP_TREE_SECTOR;
    const bsp_box box = box_of(&file->doom.level);
    status = bsp_builder_start(arena, file, BSP_SOURCE_PLAN, &box, err);
    if (status == BSP_OK)
        status = add_tree(arena, file, &box, err);
    if (status != BSP_OK)
        return status;
    add_walls(file, &box);
    add_two_sided_lines(file, &box);
    add_things(arena, file, (box.min.z + box.max.z) / 2);
    bsp_add_bounds(&file->level);
    return BSP_OK;
}
