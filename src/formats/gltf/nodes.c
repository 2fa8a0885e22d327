#include "formats/gltf/nodes.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "formats/gltf/accessor.h"

typedef struct trs {
    double translation[3];
    double rotation[4]; /* A quaternion: x, y, z, w. */
    double scale[3];
} trs;

#define IDENTITY_TRS ((trs){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

typedef struct affine {
    double rows[3][4];
} affine;

#define IDENTITY_AFFINE ((affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

/* A node that is yet to be added, with what it inherits. */
typedef struct pending_node {
    uint32_t node;
    uint32_t parent; /* An object, or BSP_NONE. */
    affine parent_to_world;
    bool animated, hidden;
} pending_node;

typedef struct node_reader {
    gltf_document *document;
    gltf_value nodes;
    bool *reached;  /* By node. */
    bool *animated; /* By node. */
    BSP_ARRAY(pending_node) pending;
    gltf_placements placements;
} node_reader;

/* Dividing by the squared length keeps a quarter turn exact, however it was rounded. */
static affine affine_of(const trs *given)
{
    const double *const q = given->rotation;
    const double square = (q[0] * q[0] + q[1] * q[1]) + (q[2] * q[2] + q[3] * q[3]);
    affine made = {{{0}}};
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        made.rows[i][i] = (1 - 2 * (q[j] * q[j] + q[k] * q[k]) / square) * given->scale[i];
        made.rows[i][j] = 2 * (q[i] * q[j] - q[k] * q[3]) / square * given->scale[j];
        made.rows[i][k] = 2 * (q[i] * q[k] + q[j] * q[3]) / square * given->scale[k];
        made.rows[i][3] = given->translation[i];
    }
    return made;
}

static affine local_transform(gltf_document *document, const gltf_value *node)
{
    trs given = IDENTITY_TRS;
    gltf_numbers(document, gltf_member(document, node, "translation"), given.translation, 3);
    gltf_numbers(document, gltf_member(document, node, "rotation"), given.rotation, 4);
    gltf_numbers(document, gltf_member(document, node, "scale"), given.scale, 3);
    affine local = affine_of(&given);

    const gltf_value matrix = gltf_member(document, node, "matrix");
    double columns[16] = {0};
    gltf_numbers(document, matrix, columns, BSP_COUNT_OF(columns));
    for (int i = 0; matrix.json && i < 12; i++)
        local.rows[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
    return local;
}

static affine compose(gltf_document *document, gltf_value at, const affine *outer, affine inner)
{
    affine product;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            double sum = column == 3 ? outer->rows[row][3] : 0;
            for (int i = 0; i < 3; i++)
                sum += outer->rows[row][i] * inner.rows[i][column];
            product.rows[row][column] = sum;
            if (!(fabs(sum) <= BSP_LARGEST_MESH_COORDINATE))
                gltf_fail(document, at, "its transform is too large, or its rotation is zero");
        }
    }
    return product;
}

static uint32_t add_object(bsp_scene *scene, uint32_t parent, affine to_world)
{
    const uint32_t number = bsp_scene_add_object(scene, 0);
    scene->objects.items[number].parent = parent;
    memcpy(scene->objects.items[number].transform, to_world.rows, sizeof to_world.rows);
    return number;
}

static void place(node_reader *self, gltf_placement placement)
{
    BSP_PUSH(self->document->reading->scratch, self->placements, placement);
    gltf_add_mesh(self->document, &placement);
}

/* EXT_mesh_gpu_instancing. */
static void add_instances(node_reader *self, const gltf_value *attributes, gltf_placement placement,
                          const affine *to_world)
{
    gltf_document *const document = self->document;
    const uint32_t parent = placement.object;
    const gltf_accessor accessors[] = {
        gltf_accessor_of(document, gltf_member(document, attributes, "TRANSLATION"), 3),
        gltf_accessor_of(document, gltf_member(document, attributes, "ROTATION"), 4),
        gltf_accessor_of(document, gltf_member(document, attributes, "SCALE"), 3),
    };
    const uint32_t count =
        BSP_MAX(accessors[0].count, BSP_MAX(accessors[1].count, accessors[2].count));
    for (size_t i = 0; i < BSP_COUNT_OF(accessors); i++)
        if (accessors[i].count != 0 && accessors[i].count != count)
            gltf_fail(document, *attributes, "its accessors differ in count");
    gltf_count_items(document, *attributes, count);

    for (uint32_t instance = 0; instance < count && document->status == BSP_OK; instance++) {
        trs given = IDENTITY_TRS;
        double *const numbers[] = {given.translation, given.rotation, given.scale};
        for (size_t i = 0; i < BSP_COUNT_OF(accessors); i++)
            if (accessors[i].count > 0)
                gltf_accessor_get(&accessors[i], instance, numbers[i]);
        placement.object = add_object(document->reading->scene, parent,
                                      compose(document, *attributes, to_world, affine_of(&given)));
        place(self, placement);
    }
}

/* Engines take some names to mean that a mesh is not to be drawn: Godot goes by suffixes, and
 * Unreal by prefixes. Blender adds a number such as .001 to the name of a copy. */
static gltf_role role_by_name(bsp_arena *arena, const char *name)
{
    static const char *const collider_prefixes[] = {"UBX_", "UCP_", "UCX_", "USP_"};
    static const struct {
        const char *suffix;
        gltf_role role;
    } suffixes[] = {
        {"colonly", GLTF_ROLE_COLLIDER}, {"convcolonly", GLTF_ROLE_COLLIDER},
        {"navmesh", GLTF_ROLE_ABSENT},   {"noimp", GLTF_ROLE_ABSENT},
        {"occonly", GLTF_ROLE_ABSENT},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(collider_prefixes); i++)
        if (strncmp(name, collider_prefixes[i], strlen(collider_prefixes[i])) == 0)
            return GLTF_ROLE_COLLIDER;

    size_t end = strlen(name);
    while (end > 0 && strchr("0123456789._ ", name[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && !strchr("-_$", name[start - 1]))
        start--;
    const char *const word = bsp_alloc_printf(arena, "%.*s", (int)(end - start), name + start);
    for (size_t i = 0; start > 0 && i < BSP_COUNT_OF(suffixes); i++)
        if (bsp_text_equal(word, suffixes[i].suffix))
            return suffixes[i].role;
    return GLTF_ROLE_DRAWN;
}

static void add_mesh_of(node_reader *self, const gltf_value *node, gltf_placement placement,
                        const affine *to_world)
{
    gltf_document *const document = self->document;
    const gltf_value reference = gltf_member(document, node, "mesh");
    if (!reference.json)
        return;
    placement.mesh = gltf_resolve(document, reference, "meshes").index;
    const gltf_value extensions = gltf_member(document, node, "extensions");
    const gltf_value instancing = gltf_member(document, &extensions, "EXT_mesh_gpu_instancing");
    const gltf_value attributes = gltf_member(document, &instancing, "attributes");
    if (attributes.json)
        add_instances(self, &attributes, placement, to_world);
    else
        place(self, placement);
}

/* Returns BSP_NONE after any error. */
static uint32_t node_named_by(const node_reader *self, gltf_value reference)
{
    const uint32_t node = gltf_resolve(self->document, reference, "nodes").index;
    return self->document->status == BSP_OK ? node : BSP_NONE;
}

/* Pushed in reverse, so that they come off the stack in the order of the list. */
static void push_nodes(node_reader *self, gltf_value list, pending_node inherited)
{
    for (uint32_t i = gltf_length(self->document, list); i-- > 0;) {
        inherited.node = node_named_by(self, gltf_element(list, i));
        if (inherited.node == BSP_NONE)
            return;
        if (self->reached[inherited.node])
            gltf_fail(self->document, gltf_element(list, i),
                      "nodes[%u] has two parents, or is its own ancestor", inherited.node);
        self->reached[inherited.node] = true;
        BSP_PUSH(self->document->reading->scratch, self->pending, inherited);
    }
}

static bool is_hidden(gltf_document *document, const gltf_value *node)
{
    const gltf_value extensions = gltf_member(document, node, "extensions");
    const gltf_value visibility = gltf_member(document, &extensions, "KHR_node_visibility");
    const gltf_value visible = gltf_member(document, &visibility, "visible");
    return visible.json && !gltf_bool(document, visible);
}

static void add_node(node_reader *self, pending_node at)
{
    gltf_document *const document = self->document;
    bsp_scene *const scene = document->reading->scene;
    const gltf_value node = gltf_element(self->nodes, at.node);
    const affine to_world =
        compose(document, node, &at.parent_to_world, local_transform(document, &node));
    /* Joints alone place a skinned mesh, so its bind pose is already in world space. */
    const bool is_skinned = gltf_member(document, &node, "skin").json;
    const uint32_t number = add_object(scene, at.parent, is_skinned ? IDENTITY_AFFINE : to_world);
    bsp_object *const object = &scene->objects.items[number];
    const char *const name = gltf_string(document, gltf_member(document, &node, "name"));
    object->name = bsp_scene_add_string(scene, name, strlen(name));
    const gltf_value extras = gltf_member(document, &node, "extras");
    if (json_is_object(extras.json))
        object->mobility = gltf_uint(document, gltf_member(document, &extras, "mobility"), 0);

    const pending_node inherited = {.parent = number,
                                    .parent_to_world = to_world,
                                    .animated = at.animated || self->animated[at.node],
                                    .hidden = at.hidden || is_hidden(document, &node)};
    const gltf_placement placement = {.node = at.node,
                                      .object = number,
                                      .role = inherited.hidden
                                                  ? GLTF_ROLE_ABSENT
                                                  : role_by_name(document->reading->scratch, name),
                                      .animated = inherited.animated || is_skinned};
    add_mesh_of(self, &node, placement, &to_world);
    push_nodes(self, gltf_member(document, &node, "children"), inherited);
}

/* The node that a channel animates, by its index or through KHR_animation_pointer; or BSP_NONE. */
static uint32_t target_node(const node_reader *self, const gltf_value *target)
{
    static const char prefix[] = "/nodes/";
    gltf_document *const document = self->document;
    const gltf_value reference = gltf_member(document, target, "node");
    if (reference.json)
        return node_named_by(self, reference);
    const gltf_value extensions = gltf_member(document, target, "extensions");
    const gltf_value extension = gltf_member(document, &extensions, "KHR_animation_pointer");
    const char *const pointer = gltf_string(document, gltf_member(document, &extension, "pointer"));
    if (!bsp_text_starts_with(pointer, prefix))
        return BSP_NONE;
    const unsigned long long node = strtoull(pointer + strlen(prefix), NULL, 10);
    return node < gltf_length(document, self->nodes) ? (uint32_t)node : BSP_NONE;
}

/* Animated nodes become detail, since a door that swings must not hide what is behind it. */
static void find_animated(const node_reader *self)
{
    gltf_document *const document = self->document;
    const gltf_value animations = gltf_member(document, &document->root, "animations");
    for (uint32_t i = 0; i < gltf_length(document, animations); i++) {
        const gltf_value animation = gltf_element(animations, i);
        const gltf_value channels = gltf_member(document, &animation, "channels");
        for (uint32_t j = 0; j < gltf_length(document, channels); j++) {
            const gltf_value channel = gltf_element(channels, j);
            const gltf_value target = gltf_member(document, &channel, "target");
            const uint32_t node = target_node(self, &target);
            if (node != BSP_NONE)
                self->animated[node] = true;
        }
    }
}

static gltf_value default_scene(gltf_document *document)
{
    const gltf_value chosen = gltf_member(document, &document->root, "scene");
    if (chosen.json)
        return gltf_resolve(document, chosen, "scenes");
    const gltf_value scenes = gltf_member(document, &document->root, "scenes");
    if (gltf_length(document, scenes) == 0)
        gltf_fail(document, scenes, "the file has no scene");
    return gltf_element(scenes, 0);
}

gltf_placements gltf_read_scene(gltf_document *document)
{
    const bsp_reading *const reading = document->reading;
    reading->scene->up = BSP_UP_Y;
    const gltf_value nodes = gltf_member(document, &document->root, "nodes");
    const uint32_t count = gltf_length(document, nodes);
    node_reader self = {.document = document,
                        .nodes = nodes,
                        .reached = BSP_NEW_ZEROED(reading->scratch, bool, count),
                        .animated = BSP_NEW_ZEROED(reading->scratch, bool, count)};
    find_animated(&self);

    const gltf_value scene = default_scene(document);
    push_nodes(&self, gltf_member(document, &scene, "nodes"),
               (pending_node){.parent = BSP_NONE, .parent_to_world = IDENTITY_AFFINE});
    while (self.pending.count > 0 && document->status == BSP_OK)
        add_node(&self, BSP_POP(self.pending));
    if (reading->scene->outlines.count == 0)
        gltf_fail(document, scene, "it has no triangles");
    return self.placements;
}

bsp_status bsp_read_gltf(const bsp_reading *reading, bsp_bytes contents)
{
    gltf_document document = gltf_open(reading, contents);
    gltf_read_scene(&document);
    return document.status;
}
