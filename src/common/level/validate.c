#include "common/level/validate.h"

#include <string.h>

#include "common/base/json.h"

/* Far past any real value, and small enough that products of a few stay finite. */
#define LARGEST_NUMBER 1e30

static bool within(bsp_range range, uint32_t count)
{
    return range.first <= count && range.count <= count - range.first;
}

static bool in_range(uint32_t index, bsp_range range)
{
    return index - range.first < range.count;
}

static bool index_or_none(uint32_t index, uint32_t count)
{
    return index == BSP_NONE || index < count;
}

static bool are_finite(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabs(values[i]) <= LARGEST_NUMBER))
            return false;
    return true;
}

static bool is_plane(const bsp_level *level, bsp_plane_ref ref)
{
    return bsp_plane_index(ref) < level->scene.planes.list.count;
}

static bool is_string(const bsp_level *level, bsp_string start)
{
    return start < level->scene.text.count;
}

static bool is_ring(const bsp_level *level, const bsp_ring *polygon)
{
    return is_plane(level, polygon->plane) && within(polygon->edges, level->edges.count) &&
           polygon->edges.count >= 3;
}

static bool are_bounds(const bsp_bounds *box)
{
    for (int axis = 0; axis < 3; axis++)
        if (isnan(box->min[axis]) || isnan(box->max[axis]))
            return false;
    return true;
}

static bool valid_pair(const bsp_level *level, uint32_t i)
{
    const bsp_pair *const pair = &level->scene.pairs.items[i];
    return is_string(level, pair->key) && is_string(level, pair->value);
}

static bool valid_entity(const bsp_level *level, uint32_t i)
{
    const bsp_entity *const entity = &level->scene.entities.items[i];
    return are_finite(entity->origin.v, 3) && within(entity->pairs, level->scene.pairs.count) &&
           index_or_none(entity->model, level->models.count) && entity->flags <= BSP_ENTITY_FLAGS &&
           is_string(level, entity->file);
}

static bool valid_object(const bsp_level *level, uint32_t i)
{
    const bsp_object *const object = &level->scene.objects.items[i];
    return are_finite(object->transform[0], 4) && are_finite(object->transform[1], 4) &&
           are_finite(object->transform[2], 4) && is_string(level, object->name) &&
           is_string(level, object->file) &&
           index_or_none(object->parent, level->scene.objects.count) &&
           index_or_none(object->entity, level->scene.entities.count) &&
           object->model < level->models.count;
}

static bool valid_material(const bsp_level *level, uint32_t i)
{
    return is_string(level, level->scene.materials.items[i]);
}

static bool valid_mapping(const bsp_level *level, uint32_t i)
{
    const bsp_mapping *const mapping = &level->scene.mappings.items[i];
    return are_finite(mapping->rows[0], 4) && are_finite(mapping->rows[1], 4);
}

static bool valid_brush(const bsp_level *level, uint32_t i)
{
    const bsp_scene *const scene = &level->scene;
    const bsp_brush *const brush = &scene->brushes.items[i];
    if (!within(brush->sides, scene->surfaces.count) || brush->sides.count > BSP_MOST_BRUSH_SIDES)
        return false;
    for (uint32_t side = brush->sides.first; side < bsp_range_end(brush->sides); side++)
        if (scene->surfaces.items[side].brush != i)
            return false;
    return brush->object < scene->objects.count && brush->type < BSP_BRUSH_TYPE_COUNT &&
           brush->flags <= BSP_BRUSH_FLAGS && brush->clips <= BSP_CLIPS &&
           brush->texture_contents < BSP_CONTENTS_COUNT;
}

static bool valid_surface(const bsp_level *level, uint32_t i)
{
    const bsp_scene *const scene = &level->scene;
    const bsp_surface *const surface = &scene->surfaces.items[i];
    if (!is_plane(level, surface->plane) || surface->material >= scene->materials.count ||
        surface->mapping >= scene->mappings.count || surface->flags > BSP_SURFACE_FLAGS ||
        surface->object >= scene->objects.count || !within(surface->points, scene->points.count) ||
        surface->points.count < 3)
        return false;
    if (surface->brush == BSP_NONE)
        return within((bsp_range){surface->first_edge, surface->points.count}, scene->edges.count);
    return surface->brush < scene->brushes.count && surface->numbers <= scene->side_numbers.count &&
           in_range(i, scene->brushes.items[surface->brush].sides) &&
           surface->object == scene->brushes.items[surface->brush].object;
}

static bool valid_point(const bsp_level *level, uint32_t i)
{
    return are_finite(level->scene.points.items[i].v, 3);
}

static bool valid_scene_edge(const bsp_level *level, uint32_t i)
{
    return is_plane(level, level->scene.edges.items[i]);
}

static bool valid_frame(const bsp_level *level, const bsp_frame *frame)
{
    const bsp_plane *const planes = bsp_level_planes(level);
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t end = 0; end < 2; end++) {
            const bsp_plane_ref wall = frame->walls[axis][end];
            if (!is_plane(level, wall) || !planes[bsp_plane_index(wall)].axial ||
                planes[bsp_plane_index(wall)].axis != axis || bsp_plane_is_flipped(wall) == end)
                return false;
        }
    }
    return !bsp_frame_is_flat(planes, frame);
}

/* Models take the nodes, leaves and faces in turn, leaving none over. */
static bool valid_model(const bsp_level *level, uint32_t i)
{
    const bsp_model *const model = &level->models.items[i];
    const bsp_model before = i > 0 ? model[-1] : (bsp_model){0};
    if (i + 1 == level->models.count && (bsp_range_end(model->nodes) != level->nodes.count ||
                                         bsp_range_end(model->leaves) != level->leaves.count ||
                                         bsp_range_end(model->faces) != level->faces.count))
        return false;
    return model->nodes.first == bsp_range_end(before.nodes) &&
           model->leaves.first == bsp_range_end(before.leaves) &&
           model->faces.first == bsp_range_end(before.faces) &&
           within(model->nodes, level->nodes.count) && within(model->leaves, level->leaves.count) &&
           within(model->faces, level->faces.count) && model->flags <= BSP_MODEL_FLAGS &&
           valid_frame(level, &model->frame) && are_bounds(&model->bounds);
}

static bool valid_node(const bsp_level *level, uint32_t i)
{
    const bsp_node *const node = &level->nodes.items[i];
    return is_plane(level, node->plane) && !bsp_plane_is_flipped(node->plane) &&
           i < level->node_bounds.count && are_bounds(&level->node_bounds.items[i].children[0]) &&
           are_bounds(&level->node_bounds.items[i].children[1]);
}

static bool valid_leaf(const bsp_level *level, uint32_t i)
{
    const bsp_leaf *const leaf = &level->leaves.items[i];
    return leaf->contents < BSP_CONTENTS_COUNT && leaf->flags <= BSP_LEAF_FLAGS &&
           index_or_none(leaf->cluster, level->clusters.count) &&
           within(leaf->faces, level->leaf_faces.count) && within(leaf->walls, level->walls.count);
}

static bool valid_wall(const bsp_level *level, uint32_t i)
{
    const bsp_wall *const wall = &level->walls.items[i];
    return is_plane(level, wall->plane) && wall->behind < BSP_CONTENTS_COUNT;
}

static bool valid_leaf_face(const bsp_level *level, uint32_t i)
{
    return level->leaf_faces.items[i] < level->faces.count;
}

static bool valid_face(const bsp_level *level, uint32_t i)
{
    const bsp_face *const face = &level->faces.items[i];
    const bool may_lack_surface = !(face->flags & BSP_SURFACE_DRAWN);
    return is_plane(level, face->plane) && face->flags <= BSP_SURFACE_FLAGS &&
           (face->surface == BSP_NONE ? may_lack_surface
                                      : face->surface < level->scene.surfaces.count) &&
           within(face->corners, level->face_corners.count) && face->corners.count >= 3 &&
           within(face->fragments, level->fragments.count) && face->fragments.count >= 1;
}

static bool valid_face_corner(const bsp_level *level, uint32_t i)
{
    return level->face_corners.items[i] < level->vertices.count;
}

static bool valid_vertex(const bsp_level *level, uint32_t i)
{
    const bsp_vertex *const vertex = &level->vertices.items[i];
    const bsp_plane_ref *const planes = vertex->exact.planes;
    return are_finite(vertex->at.v, 3) && is_plane(level, planes[0]) &&
           is_plane(level, planes[1]) && is_plane(level, planes[2]);
}

static bool valid_fragment(const bsp_level *level, uint32_t i)
{
    const bsp_fragment *const fragment = &level->fragments.items[i];
    return is_ring(level, &fragment->ring) &&
           index_or_none(fragment->surface, level->scene.surfaces.count);
}

static bool valid_edge(const bsp_level *level, uint32_t i)
{
    return is_plane(level, level->edges.items[i]);
}

static bool in_world(const bsp_level *level, bsp_child child)
{
    const bsp_model *const world = &level->models.items[0];
    return in_range(bsp_leaf_index(child), bsp_is_leaf(child) ? world->leaves : world->nodes);
}

static bool valid_cluster(const bsp_level *level, uint32_t i)
{
    const bsp_cluster *const cluster = &level->clusters.items[i];
    return in_world(level, cluster->root) && cluster->contents < BSP_CONTENTS_COUNT &&
           within(cluster->walls, level->walls.count);
}

static bool valid_graft(const bsp_level *level, uint32_t i)
{
    const bsp_graft *const graft = &level->grafts.items[i];
    return in_world(level, graft->root) && graft->contents < BSP_CONTENTS_COUNT &&
           index_or_none(graft->cluster, level->clusters.count) &&
           within(graft->walls, level->walls.count);
}

static bool valid_portal(const bsp_level *level, uint32_t i)
{
    const bsp_portal *const portal = &level->portals.items[i];
    return is_ring(level, &portal->ring) && portal->clusters[0] < level->clusters.count &&
           portal->clusters[1] < level->clusters.count &&
           portal->clusters[0] != portal->clusters[1] && portal->flags <= BSP_PORTAL_FLAGS;
}

static bool valid_seed(const bsp_level *level, uint32_t i)
{
    const bsp_seed *const seed = &level->seeds.items[i];
    for (int axis = 0; axis < 3; axis++)
        if (seed->at.v[axis] <= -BSP_GRID_LIMIT || seed->at.v[axis] >= BSP_GRID_LIMIT)
            return false;
    return seed->entity < level->scene.entities.count || seed->entity == BSP_NONE;
}

static bool valid_plug(const bsp_level *level, uint32_t i)
{
    return is_ring(level, &level->plugs.items[i]);
}

static bool valid_leak_point(const bsp_level *level, uint32_t i)
{
    return are_finite(level->leak.items[i].v, 3);
}

static bsp_status damaged(bsp_error *err, const char *how)
{
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the file is damaged: %s", how);
}

static bsp_status check_records(const bsp_level *level, bsp_error *err)
{
    const bsp_scene *const scene = &level->scene;
    const struct {
        const char *name;
        uint32_t count;
        bool (*is_valid)(const bsp_level *, uint32_t);
    } arrays[] = {
        {"key", scene->pairs.count, valid_pair},
        {"entity", scene->entities.count, valid_entity},
        {"object", scene->objects.count, valid_object},
        {"material", scene->materials.count, valid_material},
        {"mapping", scene->mappings.count, valid_mapping},
        {"brush", scene->brushes.count, valid_brush},
        {"surface", scene->surfaces.count, valid_surface},
        {"source point", scene->points.count, valid_point},
        {"source edge", scene->edges.count, valid_scene_edge},
        {"model", level->models.count, valid_model},
        {"node", level->nodes.count, valid_node},
        {"leaf", level->leaves.count, valid_leaf},
        {"wall", level->walls.count, valid_wall},
        {"leaf face", level->leaf_faces.count, valid_leaf_face},
        {"face", level->faces.count, valid_face},
        {"face corner", level->face_corners.count, valid_face_corner},
        {"vertex", level->vertices.count, valid_vertex},
        {"fragment", level->fragments.count, valid_fragment},
        {"edge", level->edges.count, valid_edge},
        {"cluster", level->clusters.count, valid_cluster},
        {"graft", level->grafts.count, valid_graft},
        {"portal", level->portals.count, valid_portal},
        {"seed", level->seeds.count, valid_seed},
        {"plug", level->plugs.count, valid_plug},
        {"leak point", level->leak.count, valid_leak_point},
    };
    for (size_t array = 0; array < BSP_COUNT_OF(arrays); array++)
        for (uint32_t i = 0; i < arrays[array].count; i++)
            if (!arrays[array].is_valid(level, i))
                return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                                "the file is damaged: %s %u holds an index or value out of range",
                                arrays[array].name, i);
    return BSP_OK;
}

/* The lists of one kind that records keep in an array. */
typedef struct lists {
    const char *name;
    uint32_t room;       /* In the array. */
    const void *records; /* That each have a list. */
    uint32_t count;
    size_t stride;
    size_t range_at;
} lists;

#define LISTS(name, elements, owners, type, field)                                                 \
    {                                                                                              \
        name, (elements).count, (owners).items, (owners).count, sizeof(type),                      \
            offsetof(type, field)                                                                  \
    }

static bool overflows(const lists *all)
{
    uint64_t total = 0;
    for (size_t i = 0; i < all->count; i++) {
        bsp_range list;
        memcpy(&list, (const char *)all->records + i * all->stride + all->range_at, sizeof list);
        total += list.count;
    }
    return total > all->room;
}

/* Each record has its list to itself. A small file could otherwise describe a vast level. */
static bsp_status check_lists(const bsp_level *level, bsp_error *err)
{
    const bsp_scene *const scene = &level->scene;
    const lists kinds[] = {
        LISTS("surfaces' points", scene->points, scene->surfaces, bsp_surface, points),
        LISTS("leaves' faces", level->leaf_faces, level->leaves, bsp_leaf, faces),
        LISTS("leaves' walls", level->walls, level->leaves, bsp_leaf, walls),
        LISTS("clusters' walls", level->walls, level->clusters, bsp_cluster, walls),
        LISTS("faces' corners", level->face_corners, level->faces, bsp_face, corners),
        LISTS("faces' fragments", level->fragments, level->faces, bsp_face, fragments),
        LISTS("fragments' edges", level->edges, level->fragments, bsp_fragment, ring.edges),
        LISTS("portals' edges", level->edges, level->portals, bsp_portal, ring.edges),
        LISTS("plugs' edges", level->edges, level->plugs, bsp_ring, edges),
    };
    for (size_t i = 0; i < BSP_COUNT_OF(kinds); i++)
        if (overflows(&kinds[i]))
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "the file is damaged: the lists of %s overlap", kinds[i].name);
    return BSP_OK;
}

static bool lists_own_faces(const bsp_level *level, const bsp_model *model, const bsp_leaf *leaf)
{
    for (uint32_t i = leaf->faces.first; i < bsp_range_end(leaf->faces); i++)
        if (!in_range(level->leaf_faces.items[i], model->faces))
            return false;
    return true;
}

/* A walk must meet the nodes, the leaves and the nodes' faces in the order of their numbers. That
 * rules out cycles and sharing too. */
static bool is_tree(bsp_arena *scratch, const bsp_level *level, const bsp_model *model)
{
    uint32_t next_node = model->nodes.first;
    uint32_t next_leaf = model->leaves.first;
    uint64_t next_face = model->faces.first;
    bsp_indices pending = {0};
    BSP_PUSH(scratch, pending, model->root);
    while (pending.count > 0) {
        const bsp_child child = BSP_POP(pending);
        if (bsp_is_leaf(child)) {
            if (bsp_leaf_index(child) != next_leaf || !in_range(next_leaf, model->leaves) ||
                !lists_own_faces(level, model, &level->leaves.items[next_leaf++]))
                return false;
            continue;
        }
        if (child != next_node++ || !in_range(child, model->nodes))
            return false;
        const bsp_node *const node = &level->nodes.items[child];
        if (node->first_face != next_face)
            return false;
        next_face += (uint64_t)node->face_counts[0] + node->face_counts[1];
        BSP_PUSH(scratch, pending, node->children[BSP_BACK]);
        BSP_PUSH(scratch, pending, node->children[BSP_FRONT]);
    }
    const bool nodes_hold_faces = level->tree == BSP_TREE_SOLID;
    return next_node == bsp_range_end(model->nodes) && next_leaf == bsp_range_end(model->leaves) &&
           next_face == (nodes_hold_faces ? bsp_range_end(model->faces) : model->faces.first);
}

static bool has_parent_cycle(bsp_arena *scratch, const bsp_scene *scene)
{
    uint32_t *const reached_from = bsp_alloc_nones(scratch, scene->objects.count);
    for (uint32_t start = 0; start < scene->objects.count; start++) {
        uint32_t i = start;
        for (; i != BSP_NONE && reached_from[i] == BSP_NONE; i = scene->objects.items[i].parent)
            reached_from[i] = start;
        if (i != BSP_NONE && reached_from[i] == start)
            return true;
    }
    return false;
}

static bsp_status check_structure(bsp_arena *scratch, const bsp_level *level, bsp_error *err)
{
    if (has_parent_cycle(scratch, &level->scene))
        return damaged(err, "an object is its own ancestor");
    for (uint32_t i = 0; i < level->models.count; i++)
        if (!is_tree(scratch, level, &level->models.items[i]))
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "the file is damaged: the nodes of model %u do not form a tree", i);
    return BSP_OK;
}

static bool valid_head(const bsp_level *level)
{
    const bsp_scene *const scene = &level->scene;
    const bsp_precision *const precision = &scene->precision;
    int exponent = 0;
    return frexp(precision->step, &exponent) == 0.5 && exponent > -96 && exponent < 64 &&
           are_finite(&precision->weld, 1) && precision->weld >= 0 &&
           are_finite(&precision->crack, 1) && precision->crack >= 0 &&
           (scene->up == BSP_UP_Y || scene->up == BSP_UP_Z) &&
           scene->outside <= BSP_CONTENTS_SOLID && level->tree <= BSP_TREE_SECTOR &&
           scene->kind < BSP_SOURCE_KIND_COUNT && scene->game < BSP_GAME_COUNT &&
           are_finite(precision->origin.v, 3) &&
           bsp_vec3_length(precision->origin) <= precision->step * 0x1p45 &&
           (!bsp_scene_is_map(scene) || bsp_vec3_length(precision->origin) == 0);
}

static bool is_json_object(const char *text, size_t size)
{
    if (!bsp_json_fits((bsp_bytes){(const uint8_t *)text, size}))
        return false;
    json_t *const value = json_loadb(text, size, 0, NULL);
    const bool is_object = json_is_object(value);
    json_decref(value);
    return is_object;
}

bsp_status bsp_level_validate(const bsp_level *level, bsp_error *err)
{
    const bsp_scene *const scene = &level->scene;
    const uint64_t pvs_size =
        (uint64_t)level->clusters.count * bsp_pvs_row_size(level->clusters.count);
    if (!valid_head(level))
        return damaged(err, "chunk HEAD holds a value out of range");
    if (!bsp_precedence_is_valid(&scene->precedence))
        return damaged(err, "chunk PREC holds a value out of range");
    if (!is_json_object(level->meta.items, level->meta.count))
        return damaged(err, "its metadata is no JSON object");
    if (scene->text.count == 0 || scene->text.items[0] != '\0' || BSP_LAST(scene->text) != '\0')
        return damaged(err, "its text does not start and end with a NUL");
    if (level->models.count == 0)
        return damaged(err, "it has no world");
    if (level->pvs.count != 0 && level->pvs.count != pvs_size)
        return damaged(err, "its PVS does not match its clusters");

    bsp_status status = check_records(level, err);
    if (status == BSP_OK)
        status = check_lists(level, err);
    if (status == BSP_OK) {
        bsp_arena *const scratch = bsp_arena_child(scene->arena);
        status = check_structure(scratch, level, err);
        bsp_arena_free(scratch);
    }
    return status;
}
