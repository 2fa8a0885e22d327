/* The level as one JSON object. Trees are flat lists, so nothing nests deeply, and each record
 * goes through jansson on its own, so the memory needed is little more than the text's. */
#include "common/base/text.h"
#include "common/level/meta.h"
#include "inspect/describe.h"
#include "inspect/dumper.h"
#include "inspect/objects.h"

typedef struct writer {
    bsp_dumper *dumper;
    const bsp_level *level;
    bsp_arena *scratch;
    const uint32_t *face_numbers; /* Among the drawn faces of its model, or BSP_NONE. */
    const bsp_object_counts *object_counts;
} writer;

/* Returns a new reference, or NULL when out of memory. */
typedef json_t *record_maker(const writer *json, uint32_t index);

/* The scratch arena owns it: pack it with O, not o. */
static json_t *new_list(const writer *json)
{
    return bsp_json_own(json->scratch, json_array());
}

static bool is_bspz(const writer *json)
{
    return json->dumper->file->kind == BSP_INSPECTED_BSPZ;
}

static json_int_t number_of(const writer *json, bsp_child child)
{
    return bsp_shown_number(json->dumper->file, child);
}

/* A hull's leaves are no records, so a link to one holds its contents. */
static json_t *link_to(const writer *json, bsp_child child)
{
    if (child == BSP_NONE)
        return json_null();
    if (number_of(json, child) == BSP_NONE)
        return json_pack(
            "{ss}", "contents",
            bsp_contents_name(json->level->leaves.items[bsp_leaf_index(child)].contents));
    return json_pack("{sI}", bsp_is_leaf(child) ? "leaf" : "node", number_of(json, child));
}

static json_t *plane_of(const bsp_level *level, bsp_plane_ref plane)
{
    return json_pack("{so sf}", "normal",
                     bsp_json_point(bsp_plane_normal(bsp_level_planes(level), plane)), "distance",
                     bsp_scene_plane_offset(&level->scene, plane));
}

static void list_face(const writer *json, json_t *list, uint32_t face)
{
    if (json->face_numbers[face] != BSP_NONE)
        bsp_json_append(json->scratch, list, json_integer(json->face_numbers[face]));
}

static json_t *node_record(const writer *json, uint32_t index)
{
    const bsp_node *const node = &json->level->nodes.items[index];
    json_t *const faces = new_list(json);
    for (uint32_t i = 0; i < node->face_counts[0] + node->face_counts[1]; i++)
        list_face(json, faces, node->first_face + i);
    return json_pack("{sI so so so sO}", "node", number_of(json, index), "plane",
                     plane_of(json->level, node->plane), "front",
                     link_to(json, node->children[BSP_FRONT]), "back",
                     link_to(json, node->children[BSP_BACK]), "faces", faces);
}

static json_t *leaf_record(const writer *json, uint32_t index)
{
    const bsp_level *const level = json->level;
    const bsp_leaf *const leaf = &level->leaves.items[index];
    json_t *const faces = new_list(json);
    for (uint32_t i = leaf->faces.first; i < bsp_range_end(leaf->faces); i++)
        list_face(json, faces, level->leaf_faces.items[i]);
    json_t *const walls = new_list(json);
    for (uint32_t i = leaf->walls.first; i < bsp_range_end(leaf->walls); i++)
        bsp_json_append(json->scratch, walls,
                        json_pack("{so ss}", "plane", plane_of(level, level->walls.items[i].plane),
                                  "behind", bsp_contents_name(level->walls.items[i].behind)));
    return json_pack("{sI ss sb so sO sO}", "leaf", number_of(json, index | BSP_LEAF_BIT),
                     "contents", bsp_contents_name(leaf->contents), "filled",
                     (leaf->flags & BSP_LEAF_FILLED) != 0, "cluster", bsp_json_index(leaf->cluster),
                     "faces", faces, "walls", walls);
}

/* A .bsp's face with under three corners is null, so that the others keep their places. */
static json_t *face_record(const writer *json, uint32_t index)
{
    if (index == BSP_NONE)
        return json_null();
    const bsp_level *const level = json->level;
    const bsp_face *const face = &level->faces.items[index];
    const bsp_surface *const surface = &level->scene.surfaces.items[face->surface];
    json_t *const points = new_list(json);
    for (uint32_t i = 0; i < face->corners.count; i++)
        bsp_json_append(json->scratch, points, bsp_json_point(bsp_face_point(level, face, i)));
    json_t *const fragments = new_list(json);
    for (uint32_t i = face->fragments.first; i < bsp_range_end(face->fragments); i++)
        bsp_json_append(json->scratch, fragments,
                        bsp_json_index(level->fragments.items[i].surface));
    const char *const material =
        bsp_text_utf8(json->scratch, bsp_scene_material_name(&level->scene, surface->material));
    if (!is_bspz(json))
        return json_pack("{sO ss so so}", "points", points, "material", material, "plane",
                         plane_of(level, face->plane), "record",
                         bsp_json_index(json->dumper->file->numbers.faces.items[index]));
    return json_pack("{sO ss so sI sI sO}", "points", points, "material", material, "plane",
                     plane_of(level, face->plane), "object", (json_int_t)surface->object, "line",
                     (json_int_t)surface->line, "fragments", fragments);
}

static json_t *cluster_record(const writer *json, uint32_t index)
{
    const bsp_cluster *const cluster = &json->level->clusters.items[index];
    return json_pack("{so ss}", "root", link_to(json, cluster->root), "contents",
                     bsp_contents_name(cluster->contents));
}

static json_t *portal_record(const writer *json, uint32_t index)
{
    const bsp_portal *const portal = &json->level->portals.items[index];
    const bsp_polygon *const polygon = bsp_ring_polygon(json->scratch, json->level, &portal->ring);
    json_t *const points = new_list(json);
    for (uint32_t i = 0; polygon && i < polygon->count; i++) {
        const bsp_vec3 point = bsp_scene_to_units(&json->level->scene, polygon->corners[i].at);
        bsp_json_append(json->scratch, points, bsp_json_point(point));
    }
    return json_pack("{sO sI sI sb sb}", "points", points, "front",
                     (json_int_t)portal->clusters[BSP_FRONT], "back",
                     (json_int_t)portal->clusters[BSP_BACK], "open_from_front",
                     (portal->flags & BSP_PORTAL_OPEN_FROM_FRONT) != 0, "open_from_back",
                     (portal->flags & BSP_PORTAL_OPEN_FROM_BACK) != 0);
}

static json_t *entity_record(const writer *json, uint32_t index)
{
    const bsp_scene *const scene = &json->level->scene;
    const bsp_range pairs = scene->entities.items[index].pairs;
    json_t *const keys = bsp_json_own(json->scratch, json_object());
    for (uint32_t i = pairs.first; i < bsp_range_end(pairs); i++) {
        const bsp_pair pair = scene->pairs.items[i];
        const char *const key = bsp_text_utf8(json->scratch, bsp_scene_string(scene, pair.key));
        bsp_json_set(json->scratch, keys, key,
                     bsp_json_name(json->scratch, bsp_scene_string(scene, pair.value)));
    }
    return json_incref(keys);
}

static json_t *object_record(const writer *json, uint32_t index)
{
    return bsp_object_json(json->scratch, &json->level->scene, json->object_counts, index);
}

static json_t *leak_record(const writer *json, uint32_t index)
{
    return bsp_json_point(json->level->leak.items[index]);
}

/* Takes the reference. */
static void write_value(const writer *json, const char *before, json_t *value)
{
    BSP_DUMP_PRINT(json->dumper, "%s%s", before,
                   bsp_json_text(json->scratch, bsp_json_own(json->scratch, value)));
}

/* `chosen` lists the records to write, or is NULL for the first `count`. */
static void write_list(const writer *json, const char *key, record_maker *make,
                       const uint32_t *chosen, uint32_t count)
{
    const bsp_arena_mark mark = bsp_arena_here(json->scratch);
    BSP_DUMP_PRINT(json->dumper, ",\n\"%s\": [", key);
    for (uint32_t i = 0; i < count; i++) {
        write_value(json, i > 0 ? ",\n  " : "\n  ", make(json, chosen ? chosen[i] : i));
        bsp_arena_rewind(json->scratch, mark);
    }
    BSP_DUMP_PRINT(json->dumper, "]");
}

/* The level's faces in the order of their numbers. A model that was not chosen has none. */
static bsp_indices faces_by_number(const writer *json, const bsp_model *model)
{
    const uint32_t chosen = json->dumper->options->model;
    bsp_indices faces = {0};
    if (chosen != BSP_NONE && model != &json->level->models.items[chosen])
        return faces;
    for (uint32_t i = model->faces.first; i < bsp_range_end(model->faces); i++) {
        const uint32_t number = json->face_numbers[i];
        if (number == BSP_NONE)
            continue;
        while (faces.count <= number)
            BSP_PUSH(json->dumper->arena, faces, BSP_NONE);
        faces.items[number] = i;
    }
    return faces;
}

static void write_model(const writer *json, const bsp_model *model)
{
    bsp_arena *const arena = json->dumper->arena;
    bsp_indices nodes = {0};
    bsp_indices leaves = {0};
    /* A record of the file that the tree reaches by several ways is listed once. */
    bsp_indices listed = {0};
    bsp_hash_index index = {0};
    bsp_descent descent = bsp_dumper_descent(json->dumper, model);
    for (bsp_visit visit; bsp_descent_next(&descent, &visit);) {
        bsp_indices *const list = bsp_is_leaf(visit.child) ? &leaves : &nodes;
        const uint32_t record =
            (uint32_t)number_of(json, visit.child) | (visit.child & BSP_LEAF_BIT);
        const uint32_t before = listed.count;
        if (record != BSP_NONE && BSP_INTERN(arena, listed, &index, &record) == before)
            BSP_PUSH(arena, *list, bsp_leaf_index(visit.child));
    }
    const bsp_indices faces = faces_by_number(json, model);
    const bsp_child root = bsp_dumper_root(json->dumper, model);
    write_value(json, ",\n\"root\": ", link_to(json, root));
    write_list(json, "nodes", node_record, nodes.items, nodes.count);
    write_list(json, "leaves", leaf_record, leaves.items, leaves.count);
    write_list(json, "faces", face_record, faces.items, faces.count);
}

static void write_other_models(const writer *json)
{
    const uint32_t *const entities = bsp_model_entities(json->dumper->arena, json->level);
    BSP_DUMP_PRINT(json->dumper, ",\n\"models\": [");
    const uint32_t chosen = json->dumper->options->model;
    for (uint32_t i = 1; i < json->level->models.count; i++) {
        if (chosen != BSP_NONE && chosen != i)
            continue;
        BSP_DUMP_PRINT(json->dumper, "%s\n{\"model\": %u", i > 1 && chosen != i ? "," : "", i);
        write_value(json, ", \"entity\": ", bsp_json_index(entities[i]));
        write_model(json, &json->level->models.items[i]);
        BSP_DUMP_PRINT(json->dumper, "}");
    }
    BSP_DUMP_PRINT(json->dumper, "]");
}

void bsp_dump_json(bsp_dumper *dumper)
{
    const bsp_level *const level = dumper->level;
    const writer json = {dumper, level, dumper->scratch,
                         bsp_shown_faces(dumper->arena, dumper->file),
                         bsp_count_objects(dumper->arena, level)};
    BSP_DUMP_PRINT(dumper, "{\"meta\": %s,\n\"tree\": \"%s\", \"up\": \"%c\"",
                   bsp_json_text(json.scratch, bsp_level_meta(json.scratch, level)),
                   bsp_tree_kind_names[level->tree], bsp_axis_letter(level->scene.up));
    write_model(&json, &level->models.items[0]);
    write_list(&json, "clusters", cluster_record, NULL, level->clusters.count);
    write_list(&json, "portals", portal_record, NULL, level->portals.count);
    write_list(&json, "leak", leak_record, NULL, level->leak.count);
    write_list(&json, "entities", entity_record, NULL, level->scene.entities.count);
    write_list(&json, "objects", object_record, NULL,
               is_bspz(&json) ? level->scene.objects.count : 0);
    write_other_models(&json);
    BSP_DUMP_PRINT(dumper, "}\n");
}
