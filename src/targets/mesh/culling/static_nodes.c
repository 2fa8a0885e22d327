#include "targets/mesh/culling/static_nodes.h"

#include "formats/gltf/materials.h"

typedef struct finder {
    bsp_arena *arena, *scratch;
    gltf_document *document;
    const cull_indexer *indexer;
    const cull_tree *tree;
    size_t index_budget;
    const uint32_t *mesh_users; /* By mesh: how many nodes have it. */
    bsp_indices last_items;     /* By set: the latest item that has it. */
    cull_static_nodes found;
} finder;

static const uint32_t *count_mesh_users(bsp_arena *arena, gltf_document *document)
{
    const gltf_value nodes = gltf_member(document, &document->root, "nodes");
    uint32_t *const users = BSP_NEW_ZEROED(
        arena, uint32_t, gltf_length(document, gltf_member(document, &document->root, "meshes")));
    for (uint32_t i = 0; i < gltf_length(document, nodes); i++) {
        const gltf_value node = gltf_element(nodes, i);
        const gltf_value reference = gltf_member(document, &node, "mesh");
        const gltf_value mesh =
            reference.json ? gltf_resolve(document, reference, "meshes") : reference;
        if (mesh.json)
            users[mesh.index]++;
    }
    return users;
}

/* Whether an object has extensions besides the one that is named, which may be NULL. */
static bool has_other_extensions(const gltf_value *object, const char *harmless)
{
    const json_t *const extensions = json_object_get(object->json, "extensions");
    return json_object_size(extensions) > (harmless && json_object_get(extensions, harmless));
}

/* Ends the set that is being gathered, as that of one more triangle of the last primitive. */
static void add_triangle(finder *self)
{
    cull_static_nodes *const found = &self->found;
    const uint32_t set = cull_sets_finish(&found->sets);
    BSP_PUSH(self->arena, found->triangle_sets, set);
    if (set == self->last_items.count)
        BSP_PUSH(self->arena, self->last_items, BSP_NONE);
    uint32_t *const item = &self->last_items.items[set];
    bsp_range *const items = &BSP_LAST(found->primitives).items;
    if (*item == BSP_NONE || *item < items->first) {
        *item = items->first + items->count++;
        BSP_PUSH(self->arena, found->items, (cull_item){.set = set});
    }
    found->items.items[*item].triangles++;
}

static void add_triangles(finder *self, const gltf_triangles *triangles, uint32_t object,
                          bool double_sided)
{
    const bsp_scene *const scene = self->document->reading->scene;
    const bool mirrored = bsp_object_mirrors(&scene->objects.items[object]);
    for (uint32_t i = 0; i < triangles->count; i++) {
        uint32_t vertices[3];
        gltf_triangle_vertices(self->document, triangles, i, vertices);
        bsp_vec3 sides[2][3];
        for (int corner = 0; corner < 3; corner++) {
            bsp_vec3 given;
            gltf_accessor_get(&triangles->positions, vertices[corner], given.v);
            /* The scene is not finished, so a step is still a unit. */
            sides[0][corner] = sides[1][2 - corner] =
                bsp_scene_point_in_steps(scene, object, given);
        }
        cull_tree_gather(self->scratch, self->tree, sides[mirrored], &self->found.sets);
        if (double_sided)
            cull_tree_gather(self->scratch, self->tree, sides[!mirrored], &self->found.sets);
        add_triangle(self);
    }
}

static void add_primitive(finder *self, const gltf_value *source, const gltf_placement *placements,
                          uint32_t count, bool may_split)
{
    cull_static_nodes *const found = &self->found;
    BSP_PUSH(self->arena, found->primitives, (cull_primitive){.items.first = found->items.count});
    BSP_PUSH(self->arena, found->first_triangles, found->triangle_sets.count);
    const gltf_triangles triangles = gltf_triangles_of(self->document, source);
    if (triangles.count == 0) { /* Lines and points are always drawn. */
        cull_sets_add_cluster(&found->sets, self->tree->no_cluster);
        add_triangle(self);
        return;
    }
    const gltf_material_traits traits = gltf_material_traits_of(self->document, source);
    for (uint32_t i = 0; i < count; i++)
        add_triangles(self, &triangles, placements[i].object, traits.double_sided);

    cull_primitive *const primitive = &BSP_LAST(found->primitives);
    const size_t size = cull_split_size(self->indexer, &triangles);
    primitive->may_split = may_split && primitive->items.count > 1 && !traits.blended &&
                           !has_other_extensions(source, "KHR_materials_variants") &&
                           size <= self->index_budget;
    self->index_budget -= primitive->may_split ? size : 0;
}

static bool has_morph_targets(gltf_document *document, gltf_value primitives)
{
    for (uint32_t i = 0; i < gltf_length(document, primitives); i++)
        if (json_object_get(gltf_element(primitives, i).json, "targets"))
            return true;
    return false;
}

/* The placements are all of one node. Its mesh cannot leave it if an extension may depend on that,
 * and an extension may add more that hiding the node would hide, such as a light. */
static void add_node(finder *self, const gltf_placement *placements, uint32_t count)
{
    gltf_document *const document = self->document;
    const gltf_value node = gltf_item(document, "nodes", placements->node);
    const gltf_value mesh = gltf_item(document, "meshes", placements->mesh);
    const gltf_value primitives = gltf_member(document, &mesh, "primitives");
    const gltf_value extras = gltf_member(document, &node, "extras");
    const bool is_plain = !has_other_extensions(&node, NULL);
    const cull_static_node found = {
        .node = node.index,
        .mesh = mesh.index,
        .primitives = {self->found.primitives.count, gltf_length(document, primitives)},
        .may_be_chunk = gltf_length(document, gltf_member(document, &node, "children")) == 0 &&
                        !gltf_member(document, &node, "camera").json &&
                        (!extras.json || json_is_object(extras.json)) &&
                        !has_other_extensions(&node, "EXT_mesh_gpu_instancing"),
        .may_take_apart =
            is_plain && self->mesh_users[mesh.index] == 1 && !has_other_extensions(&mesh, NULL)};
    if (!(is_plain || found.may_be_chunk) || has_morph_targets(document, primitives))
        return;
    BSP_PUSH(self->arena, self->found.nodes, found);
    for (uint32_t i = 0; i < found.primitives.count; i++) {
        const gltf_value source = gltf_element(primitives, i);
        add_primitive(self, &source, placements, count, found.may_take_apart);
    }
}

cull_static_nodes cull_find_static_nodes(bsp_arena *arena, const cull_indexer *indexer,
                                         const gltf_placements *placements, const bool *moves,
                                         const cull_tree *tree, size_t index_budget)
{
    finder self = {.arena = arena,
                   .scratch = bsp_arena_child(arena),
                   .document = indexer->document,
                   .indexer = indexer,
                   .tree = tree,
                   .index_budget = index_budget,
                   .mesh_users = count_mesh_users(arena, indexer->document),
                   .found.sets = cull_sets_new(arena, tree->no_cluster)};
    for (uint32_t first = 0, end = 0; first < placements->count; first = end) {
        const gltf_placement *const placement = &placements->items[first];
        while (end < placements->count && placements->items[end].node == placement->node)
            end++;
        if (placement->role == GLTF_ROLE_DRAWN && !placement->animated && !moves[placement->node])
            add_node(&self, placement, end - first);
    }
    bsp_arena_free(self.scratch);
    return self.found;
}
