#include "targets/mesh/culling/visibility.h"

#include "targets/mesh/culling/static_nodes.h"
#include "targets/mesh/culling/view_cells.h"

#define CHUNK_KEY "bsp_chunk"

/* What is added may take so many bytes, and one more for every so many of the source's. With base64
 * and the chunks' own JSON, that stays under a megabyte and a quarter of the source. */
enum { CELL_BYTES = 448 << 10, CELL_DIVISOR = 12, INDEX_BYTES = 192 << 10, INDEX_DIVISOR = 10 };

/* A draw call must spare the mean view this share of the triangles. */
#define LEAST_GAIN 0x1p-13

/* A node's whole mesh, or a part of one of its primitives. */
typedef struct chunk {
    uint32_t column;
    uint32_t primitive; /* Counted within the mesh; BSP_NONE for all of it. */
    uint32_t part;
} chunk;

typedef struct planner {
    bsp_arena *arena;
    gltf_document *document;
    gltf_glb *glb;
    cull_indexer indexer;
    cull_static_nodes found;
    const cull_signature *signatures;
    double least_gain;

    BSP_ARRAY(chunk) chunks;
    bsp_range *node_chunks; /* By static node. */
    BSP_ARRAY(cull_column) columns;
    bsp_indices set_columns; /* By set, as far as any has one. */
} planner;

/* Culling a node's primitives one by one adds no draw call, but it does change the scene. */
static bool is_worth_taking_apart(const planner *self, const cull_static_node *node)
{
    cull_signature whole = {{0}};
    double triangles = 0;
    double cost = 0;
    for (uint32_t i = node->primitives.first; i < bsp_range_end(node->primitives); i++) {
        const cull_primitive *const primitive = &self->found.primitives.items[i];
        if (primitive->chunk_count > 1)
            return true;
        cull_signature own = {{0}};
        double count = 0;
        for (uint32_t j = primitive->items.first; j < bsp_range_end(primitive->items); j++) {
            cull_signature_add(&own, &self->signatures[self->found.items.items[j].set]);
            count += self->found.items.items[j].triangles;
        }
        cull_signature_add(&whole, &own);
        triangles += count;
        cost += count * cull_signature_share(&own);
    }
    return triangles * cull_signature_share(&whole) - cost > self->least_gain;
}

static void add_chunk(planner *self, bsp_range items, uint32_t primitive, uint32_t part)
{
    double triangles = 0;
    for (uint32_t i = items.first; i < bsp_range_end(items); i++) {
        const cull_item *const item = &self->found.items.items[i];
        if (item->chunk == part) {
            cull_sets_add_set(&self->found.sets, item->set);
            triangles += item->triangles;
        }
    }
    const uint32_t set = cull_sets_finish(&self->found.sets);
    while (self->set_columns.count <= set)
        BSP_PUSH(self->arena, self->set_columns, BSP_NONE);
    uint32_t *const column = &self->set_columns.items[set];
    if (*column == BSP_NONE) {
        *column = self->columns.count;
        BSP_PUSH(self->arena, self->columns, (cull_column){.set = set});
    }
    self->columns.items[*column].triangles += triangles;
    BSP_PUSH(self->arena, self->chunks, (chunk){*column, primitive, part});
}

static bsp_range add_chunks_of(planner *self, const cull_static_node *node)
{
    const uint32_t first = self->chunks.count;
    const cull_primitive *const primitives = self->found.primitives.items + node->primitives.first;
    if (node->may_take_apart && is_worth_taking_apart(self, node)) {
        for (uint32_t i = 0; i < node->primitives.count; i++)
            for (uint32_t part = 0; part < primitives[i].chunk_count; part++)
                add_chunk(self, primitives[i].items, i, part);
    } else if (node->primitives.count > 0) {
        const uint32_t end = bsp_range_end(primitives[node->primitives.count - 1].items);
        add_chunk(self, (bsp_range){primitives->items.first, end - primitives->items.first},
                  BSP_NONE, 0);
    }
    return (bsp_range){first, self->chunks.count - first};
}

static bsp_json_edit *extras_of(bsp_arena *arena, bsp_json_edit *object)
{
    if (!bsp_json_edit_member(object, "extras"))
        bsp_json_edit_set(object, "extras", bsp_json_edit_from(arena, json_object()));
    return bsp_json_edit_member(object, "extras");
}

static void mark_as_chunk(const planner *self, bsp_json_edit *node, uint32_t column)
{
    if (self->columns.items[column].is_ever_culled)
        bsp_json_edit_set_uint(extras_of(self->arena, node), CHUNK_KEY, column);
}

/* "Walls.chunk3", from a node or a mesh called Walls. */
static bsp_json_edit *chunk_name(const planner *self, gltf_value owner, uint32_t number)
{
    const char *const name =
        gltf_string(self->document, gltf_member(self->document, &owner, "name"));
    const char *const text =
        bsp_alloc_printf(self->arena, "%s%schunk%u", name, *name ? "." : "", number);
    return bsp_json_edit_from(self->arena, json_string(text));
}

static void add_child(const planner *self, const cull_static_node *parent, uint32_t number,
                      uint32_t mesh, uint32_t column)
{
    bsp_json_edit *const child = bsp_json_edit_from(self->arena, json_object());
    bsp_json_edit_set(child, "name",
                      chunk_name(self, gltf_item(self->document, "nodes", parent->node), number));
    bsp_json_edit_set_uint(child, "mesh", mesh);
    mark_as_chunk(self, child, column);
    const uint32_t index = bsp_json_edit_append(self->glb->root, "nodes", child);

    bsp_json_edit *const edit = bsp_json_edit_element(self->glb->root, "nodes", parent->node);
    bsp_json_edit_set(edit, "mesh", NULL);
    bsp_json_edit_append(edit, "children", bsp_json_edit_uint(self->arena, index));
}

/* The index accessor of each part. `parts_of_sets` is room to work in. */
static const uint32_t *split_primitive(const planner *self, const cull_static_node *node,
                                       uint32_t number, uint32_t *parts_of_sets)
{
    const cull_static_nodes *const found = &self->found;
    const cull_primitive *const primitive =
        &found->primitives.items[node->primitives.first + number];
    if (primitive->chunk_count == 1)
        return NULL;
    for (uint32_t i = primitive->items.first; i < bsp_range_end(primitive->items); i++)
        parts_of_sets[found->items.items[i].set] = found->items.items[i].chunk;

    const gltf_value mesh = gltf_item(self->document, "meshes", node->mesh);
    const gltf_value source =
        gltf_element(gltf_member(self->document, &mesh, "primitives"), number);
    const gltf_triangles triangles = gltf_triangles_of(self->document, &source);
    const uint32_t *const sets =
        found->triangle_sets.items + found->first_triangles.items[node->primitives.first + number];
    uint32_t *const parts = BSP_NEW(self->arena, uint32_t, triangles.count);
    for (uint32_t i = 0; i < triangles.count; i++)
        parts[i] = parts_of_sets[sets[i]];
    return cull_split_indices(&self->indexer, &triangles, parts, primitive->chunk_count);
}

/* Each chunk becomes a child with a mesh of one primitive. The first takes over the source's mesh,
 * with its name and extras. */
static void take_apart(const planner *self, const cull_static_node *node, bsp_range chunks,
                       uint32_t *parts_of_sets)
{
    bsp_json_edit *const root = self->glb->root;
    bsp_json_edit *const first = bsp_json_edit_element(root, "meshes", node->mesh);
    bsp_json_edit *const source = bsp_json_edit_copy(first);
    bsp_json_edit_set(first, "primitives", NULL);
    const uint32_t *accessors = NULL;
    for (uint32_t i = 0; i < chunks.count; i++) {
        const chunk *const at = &self->chunks.items[chunks.first + i];
        if (at->part == 0)
            accessors = split_primitive(self, node, at->primitive, parts_of_sets);
        bsp_json_edit *const primitive =
            bsp_json_edit_copy(bsp_json_edit_element(source, "primitives", at->primitive));
        if (accessors) {
            bsp_json_edit_set_uint(primitive, "indices", accessors[at->part]);
            bsp_json_edit_set(primitive, "mode", NULL);
        }
        bsp_json_edit *const mesh = i == 0 ? first : bsp_json_edit_from(self->arena, json_object());
        if (i > 0)
            bsp_json_edit_set(mesh, "name",
                              chunk_name(self, gltf_item(self->document, "meshes", node->mesh), i));
        bsp_json_edit_append(mesh, "primitives", primitive);
        add_child(self, node, i, i == 0 ? node->mesh : bsp_json_edit_append(root, "meshes", mesh),
                  at->column);
    }
}

static void write_chunks(const planner *self)
{
    uint32_t *const parts_of_sets = BSP_NEW(self->arena, uint32_t, self->found.sets.sets.count);
    for (uint32_t i = 0; i < self->found.nodes.count; i++) {
        const cull_static_node *const node = &self->found.nodes.items[i];
        const bsp_range chunks = self->node_chunks[i];
        if (chunks.count == 0)
            continue;
        const uint32_t column = self->chunks.items[chunks.first].column;
        if (chunks.count > 1)
            take_apart(self, node, chunks, parts_of_sets);
        else if (node->may_be_chunk)
            mark_as_chunk(self, bsp_json_edit_element(self->glb->root, "nodes", node->node),
                          column);
        else if (self->columns.items[column].is_ever_culled)
            add_child(self, node, 0, node->mesh, column);
    }
}

/* The source may be an earlier output. */
static void remove_old_marks(const planner *self)
{
    const gltf_value nodes = gltf_member(self->document, &self->document->root, "nodes");
    for (uint32_t i = 0; i < gltf_length(self->document, nodes); i++)
        if (json_object_get(json_object_get(gltf_element(nodes, i).json, "extras"), CHUNK_KEY))
            bsp_json_edit_set(
                extras_of(self->arena, bsp_json_edit_element(self->glb->root, "nodes", i)),
                CHUNK_KEY, NULL);
}

static void plan_chunks(planner *self, const cull_job *job, cull_view_job *view, size_t source_size)
{
    self->indexer = cull_indexer_of(self->document, self->glb);
    self->found = cull_find_static_nodes(self->arena, &self->indexer, &job->placements, job->moves,
                                         view->tree, INDEX_BYTES + source_size / INDEX_DIVISOR);
    cull_static_nodes *const found = &self->found;
    view->weights = cull_viewer_weights(self->arena, job->level, view->tree);
    self->signatures = cull_signatures(self->arena, job->level, view->weights, &found->sets);
    self->least_gain = fmax(LEAST_GAIN * found->triangle_sets.count, 1);
    cull_choose_chunks(self->arena,
                       &(cull_chunk_job){self->signatures, found->items.items,
                                         found->primitives.items, found->primitives.count,
                                         job->extra_draw_calls, self->least_gain});

    self->node_chunks = BSP_NEW(self->arena, bsp_range, found->nodes.count);
    for (uint32_t i = 0; i < found->nodes.count; i++)
        self->node_chunks[i] = add_chunks_of(self, &found->nodes.items[i]);
    view->sets = &found->sets;
    view->columns = self->columns.items;
    view->column_count = self->columns.count;
}

static void set_root_extra(const planner *self, bsp_json_edit *view_cells)
{
    bsp_json_edit *const root = self->glb->root;
    bsp_json_edit *const old = extras_of(self->arena, root);
    if (!bsp_json_edit_is_object(old)) {
        bsp_warn(self->document->reading->warnings, BSP_NOWHERE,
                 "the file's extras are no object, so they move to extras.source");
        bsp_json_edit_set(root, "extras", NULL);
        bsp_json_edit_set(extras_of(self->arena, root), "source", old);
    }
    bsp_json_edit_set(extras_of(self->arena, root), "bsp", view_cells);
}

void cull_add_visibility(const cull_job *job, gltf_glb *glb)
{
    planner self = {.arena = glb->arena, .document = job->document, .glb = glb};
    const cull_tree tree = cull_tree_of(self.arena, job->level);
    const size_t source_size = glb->binary.count;
    cull_view_job view = {job->level, &tree, .budget = CELL_BYTES + source_size / CELL_DIVISOR};
    if (job->level->pvs.count > 0)
        plan_chunks(&self, job, &view, source_size);
    if (job->document->status != BSP_OK)
        return;
    set_root_extra(&self, bsp_json_edit_from(self.arena, cull_view_cells(self.arena, &view)));
    remove_old_marks(&self);
    write_chunks(&self);
}
