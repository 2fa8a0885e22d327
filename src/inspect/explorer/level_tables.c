#include "inspect/explorer/level_tables.h"

#include "common/level/meta.h"
#include "formats/bsp/pvs.h"
#include "inspect/costs.h"
#include "inspect/describe.h"
#include "query/locate.h"

static void put_point(bsp_arena *arena, bsp_buffer *table, bsp_vec3 point)
{
    for (int axis = 0; axis < 3; axis++)
        bsp_payload_put_double(arena, table, point.v[axis]);
}

/* The page makes the opposite of each, so plane references keep their meaning. */
static void add_planes(bsp_payload *payload, const bsp_index *index)
{
    bsp_buffer planes = {0};
    for (size_t i = 0; i < index->level->scene.planes.list.count; i++) {
        put_point(payload->arena, &planes, index->planes[2 * i].normal);
        bsp_payload_put_double(payload->arena, &planes, index->planes[2 * i].offset);
    }
    bsp_payload_add_table(payload, "planes", &planes);
}

/* The portals' corners follow those of the faces. */
static void add_polygons(bsp_payload *payload, const bsp_level *level)
{
    bsp_arena *const arena = payload->arena;
    bsp_buffer vertices = {0};
    bsp_buffer corners = {0};
    bsp_buffer portals = {0};
    for (uint32_t i = 0; i < level->vertices.count; i++)
        put_point(arena, &vertices, level->vertices.items[i].at);
    bsp_payload_put_integers(arena, &corners, level->face_corners.items, level->face_corners.count);

    uint32_t added = 0;
    for (uint32_t i = 0; i < level->portals.count; i++) {
        const bsp_trace_face portal = bsp_portal_trace_face(arena, level, i);
        BSP_PAYLOAD_ROW(arena, &portals, level->face_corners.count + added, portal.count);
        for (uint32_t corner = 0; corner < portal.count; corner++, added++) {
            put_point(arena, &vertices, portal.points[corner]);
            BSP_PAYLOAD_ROW(arena, &corners, level->vertices.count + added);
        }
    }
    bsp_payload_add_table(payload, "vertices", &vertices);
    bsp_payload_add_table(payload, "corners", &corners);
    bsp_payload_add_table(payload, "portals", &portals);
}

/* Every face has a row, but nodes and leaves list only those that are drawn. */
static void add_faces(bsp_payload *payload, const bsp_inspected *file)
{
    const bsp_level *const level = &file->level;
    const uint32_t *const numbers = bsp_shown_faces(payload->arena, file);
    const uint32_t *const costs = bsp_nodes_charged(payload->arena, level);
    bsp_buffer faces = {0};
    for (uint32_t i = 0; i < level->faces.count; i++) {
        const bsp_face *const face = &level->faces.items[i];
        const bsp_surface surface =
            bsp_face_is_drawn(face) ? level->scene.surfaces.items[face->surface] : (bsp_surface){0};
        BSP_PAYLOAD_ROW(payload->arena, &faces, numbers[i], face->plane, face->corners.first,
                        face->corners.count, surface.material, surface.object, surface.line,
                        surface.brush, bsp_face_is_drawn(face) ? costs[face->surface] : 0);
    }
    bsp_payload_add_table(payload, "faces", &faces);
}

static void list_face(bsp_arena *arena, const bsp_level *level, bsp_indices *listed, uint32_t face)
{
    if (bsp_face_is_drawn(&level->faces.items[face]))
        BSP_PUSH(arena, *listed, face);
}

static void add_trees(bsp_payload *payload, const bsp_inspected *file)
{
    const bsp_level *const level = &file->level;
    bsp_arena *const arena = payload->arena;
    bsp_indices listed = {0};
    bsp_buffer nodes = {0};
    for (uint32_t i = 0; i < level->nodes.count; i++) {
        const bsp_node *const node = &level->nodes.items[i];
        const uint32_t first = listed.count;
        for (uint32_t j = 0; j < node->face_counts[0] + node->face_counts[1]; j++)
            list_face(arena, level, &listed, node->first_face + j);
        BSP_PAYLOAD_ROW(arena, &nodes, bsp_shown_number(file, i), first, listed.count - first,
                        node->plane, node->children[BSP_FRONT], node->children[BSP_BACK], 0);
    }
    bsp_buffer leaves = {0};
    for (uint32_t i = 0; i < level->leaves.count; i++) {
        const bsp_leaf *const leaf = &level->leaves.items[i];
        const uint32_t first = listed.count;
        for (uint32_t j = leaf->faces.first; j < bsp_range_end(leaf->faces); j++)
            list_face(arena, level, &listed, level->leaf_faces.items[j]);
        BSP_PAYLOAD_ROW(arena, &leaves, bsp_shown_number(file, i | BSP_LEAF_BIT), first,
                        listed.count - first, leaf->contents, leaf->cluster, leaf->walls.first,
                        leaf->walls.count);
    }
    bsp_buffer walls = {0};
    for (uint32_t i = 0; i < level->walls.count; i++)
        BSP_PAYLOAD_ROW(arena, &walls, level->walls.items[i].plane, level->walls.items[i].behind);
    bsp_buffer faces = {0};
    bsp_payload_put_integers(arena, &faces, listed.items, listed.count);

    bsp_payload_add_table(payload, "nodes", &nodes);
    bsp_payload_add_table(payload, "leaves", &leaves);
    bsp_payload_add_table(payload, "walls", &walls);
    bsp_payload_add_table(payload, "listedFaces", &faces);
}

static void add_models(bsp_payload *payload, const bsp_index *index)
{
    const bsp_level *const level = index->level;
    const uint32_t *const entities = bsp_model_entities(payload->arena, level);
    json_t *const models = bsp_json_add_array(payload->arena, payload->header, "models");
    for (uint32_t i = 0; i < level->models.count; i++)
        bsp_json_append(payload->arena, models,
                        json_pack("{si so so so}", "root", (int32_t)level->models.items[i].root,
                                  "entity", bsp_json_index(entities[i]), "min",
                                  bsp_json_point(index->models[i].frame.min), "max",
                                  bsp_json_point(index->models[i].frame.max)));
}

/* The rows stay compressed in the page, since all of them together grow with the square. */
static void add_pvs(bsp_payload *payload, const bsp_level *level)
{
    bsp_buffer starts = {0};
    bsp_buffer rows = {0};
    for (uint32_t i = 0; level->pvs.count > 0 && i < level->clusters.count; i++) {
        BSP_PAYLOAD_ROW(payload->arena, &starts, rows.count);
        bsp_quake_compress_row(payload->arena, &rows, bsp_pvs_row(level, i),
                               bsp_pvs_row_size(level->clusters.count));
    }
    bsp_payload_set(payload, "clusters", json_integer(level->clusters.count));
    bsp_payload_add_table(payload, "pvsRows", &starts);
    bsp_payload_add_table(payload, "pvs", &rows);
}

static void add_brushes(bsp_payload *payload, const bsp_scene *scene)
{
    bsp_arena *const arena = payload->arena;
    json_t *const names = bsp_json_add_array(arena, payload->header, "brushNames");
    bsp_buffer brushes = {0};
    bsp_buffer sides = {0};
    uint32_t side_count = 0;
    for (uint32_t i = 0; i < scene->brushes.count; i++) {
        const bsp_brush *const brush = &scene->brushes.items[i];
        uint32_t last_line = brush->line;
        for (uint32_t side = brush->sides.first; side < bsp_range_end(brush->sides); side++) {
            BSP_PAYLOAD_ROW(arena, &sides, scene->surfaces.items[side].plane);
            last_line = BSP_MAX(last_line, scene->surfaces.items[side].line);
        }
        BSP_PAYLOAD_ROW(arena, &brushes, side_count, brush->sides.count,
                        brush->type == BSP_BRUSH_TYPE_CLIP, brush->object, brush->line, last_line);
        side_count += brush->sides.count;
        bsp_json_append(arena, names,
                        bsp_json_name(arena, bsp_scene_describe_brush(arena, scene, i)));
    }
    bsp_payload_add_table(payload, "brushes", &brushes);
    bsp_payload_add_table(payload, "brushSides", &sides);
}

static json_t *name_of(bsp_arena *arena, const bsp_scene *scene, bsp_string string)
{
    return bsp_json_name(arena, bsp_scene_string(scene, string));
}

static json_t *entity_record(bsp_arena *arena, const bsp_scene *scene, uint32_t index)
{
    const bsp_entity *const entity = &scene->entities.items[index];
    json_t *const keys = bsp_json_own(arena, json_array());
    for (uint32_t i = entity->pairs.first; i < bsp_range_end(entity->pairs); i++)
        bsp_json_append(arena, keys,
                        json_pack("[oo]", name_of(arena, scene, scene->pairs.items[i].key),
                                  name_of(arena, scene, scene->pairs.items[i].value)));
    const bool is_point = entity->model == BSP_NONE && bsp_scene_value(scene, index, "origin");
    return json_pack("{sO so sb so sI}", "keys", keys, "origin",
                     is_point ? bsp_json_point(entity->origin) : json_null(), "isPlayer",
                     (entity->flags & BSP_ENTITY_PLAYER) != 0, "file",
                     name_of(arena, scene, entity->file), "line", (json_int_t)entity->line);
}

static void add_names(bsp_payload *payload, const bsp_scene *scene)
{
    bsp_arena *const arena = payload->arena;
    json_t *const contents = bsp_json_add_array(arena, payload->header, "contents");
    for (bsp_contents i = 0; i < BSP_CONTENTS_COUNT; i++)
        bsp_json_append(arena, contents, json_string(bsp_contents_name(i)));
    json_t *const materials = bsp_json_add_array(arena, payload->header, "materials");
    for (uint32_t i = 0; i < scene->materials.count; i++)
        bsp_json_append(arena, materials, name_of(arena, scene, scene->materials.items[i]));
    json_t *const objects = bsp_json_add_array(arena, payload->header, "objects");
    for (uint32_t i = 0; i < scene->objects.count; i++)
        bsp_json_append(arena, objects,
                        json_pack("{so so}", "name",
                                  name_of(arena, scene, scene->objects.items[i].name), "file",
                                  name_of(arena, scene, scene->objects.items[i].file)));
    json_t *const entities = bsp_json_add_array(arena, payload->header, "entities");
    for (uint32_t i = 0; i < scene->entities.count; i++)
        bsp_json_append(arena, entities, entity_record(arena, scene, i));
}

void bsp_payload_add_level(bsp_payload *payload, const bsp_inspected *file)
{
    const bsp_level *const level = &file->level;
    bsp_arena *const arena = payload->arena;
    const bsp_scene *const scene = &level->scene;
    const bsp_index index = bsp_index_of(arena, level);
    const bool is_hollow = bsp_scene_is_map(scene) || scene->outside == BSP_CONTENTS_SOLID;
    bsp_payload_set(payload, "source", bsp_json_name(arena, bsp_level_source_name(arena, level)));
    bsp_payload_set(payload, "format", json_string(file->format));
    bsp_payload_set(payload, "tree", json_string(bsp_tree_kind_names[level->tree]));
    bsp_payload_set(payload, "up", json_integer(scene->up));
    bsp_payload_set(payload, "isPlan", json_boolean(bsp_scene_is_plan(scene)));
    bsp_payload_set(payload, "isHollow", json_boolean(is_hollow && level->leak.count == 0));
    bsp_payload_set(payload, "rounding", json_real(index.rounding));
    json_t *const leak = bsp_json_add_array(arena, payload->header, "leak");
    for (uint32_t i = 0; i < level->leak.count; i++)
        bsp_json_append(arena, leak, bsp_json_point(level->leak.items[i]));

    add_names(payload, scene);
    add_models(payload, &index);
    add_planes(payload, &index);
    add_polygons(payload, level);
    add_faces(payload, file);
    add_trees(payload, file);
    if (file->kind == BSP_INSPECTED_BSPZ)
        add_brushes(payload, scene);
    add_pvs(payload, level);
}
