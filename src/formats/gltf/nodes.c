/* The glTF 2.0 reader: each node of the default scene, and each GPU instance, is an object. */
#include <string.h>

#include "formats/gltf/accessor.h"
#include "formats/gltf/primitives.h"

typedef struct trs {
    double translation[3];
    double rotation[4]; /* A quaternion: x, y, z, w. */
    double scale[3];
} trs;

#define IDENTITY_TRS ((trs){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

typedef struct affine {
    double rows[3][4];
} affine;

/* A node that is yet to be added. */
typedef struct pending_node {
    uint32_t node;
    uint32_t parent; /* An object, or BSP_NONE. */
    bool animated;
} pending_node;

typedef struct node_reader {
    gltf_document *document;
    gltf_value nodes;
    bool *reached;  /* By node. */
    bool *animated; /* By node. */
    BSP_ARRAY(pending_node) pending;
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

static uint32_t add_object(gltf_document *document, gltf_value at, uint32_t parent, affine local)
{
    bsp_scene *const scene = document->reading->scene;
    const uint32_t number = bsp_scene_add_object(scene, 0);
    bsp_object *const object = &scene->objects.items[number];
    const bsp_object parent_object = scene->objects.items[parent == BSP_NONE ? number : parent];
    object->parent = parent;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            double sum = column == 3 ? parent_object.transform[row][3] : 0;
            for (int i = 0; i < 3; i++)
                sum += parent_object.transform[row][i] * local.rows[i][column];
            object->transform[row][column] = sum;
            if (!(fabs(sum) <= BSP_LARGEST_MESH_COORDINATE))
                gltf_fail(document, at, "its transform is too large, or its rotation is zero");
        }
    }
    return number;
}

/* EXT_mesh_gpu_instancing. */
static void add_instances(gltf_document *document, const gltf_value *attributes,
                          const gltf_value *mesh, pending_node inherited)
{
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
        const uint32_t object =
            add_object(document, *attributes, inherited.parent, affine_of(&given));
        gltf_add_mesh(document, mesh, object, inherited.animated);
    }
}

static void add_mesh_of(gltf_document *document, const gltf_value *node, pending_node inherited)
{
    const gltf_value reference = gltf_member(document, node, "mesh");
    if (!reference.json)
        return;
    const gltf_value mesh = gltf_resolve(document, reference, "meshes");
    const gltf_value extensions = gltf_member(document, node, "extensions");
    const gltf_value instancing = gltf_member(document, &extensions, "EXT_mesh_gpu_instancing");
    const gltf_value attributes = gltf_member(document, &instancing, "attributes");
    inherited.animated |= gltf_member(document, node, "skin").json != NULL;
    if (attributes.json)
        add_instances(document, &attributes, &mesh, inherited);
    else
        gltf_add_mesh(document, &mesh, inherited.parent, inherited.animated);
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

static void add_node(node_reader *self, pending_node at)
{
    gltf_document *const document = self->document;
    bsp_scene *const scene = document->reading->scene;
    const gltf_value node = gltf_element(self->nodes, at.node);
    const uint32_t number = add_object(document, node, at.parent, local_transform(document, &node));
    bsp_object *const object = &scene->objects.items[number];
    const char *const name = gltf_string(document, gltf_member(document, &node, "name"));
    object->name = bsp_scene_add_string(scene, name, strlen(name));
    const gltf_value extras = gltf_member(document, &node, "extras");
    if (json_is_object(extras.json))
        object->mobility = gltf_uint(document, gltf_member(document, &extras, "mobility"), 0);

    const pending_node inherited = {.parent = number,
                                    .animated = at.animated || self->animated[at.node]};
    add_mesh_of(document, &node, inherited);
    push_nodes(self, gltf_member(document, &node, "children"), inherited);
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
            const gltf_value reference = gltf_member(document, &target, "node");
            const uint32_t node = reference.json ? node_named_by(self, reference) : BSP_NONE;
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

bsp_status bsp_read_gltf(const bsp_reading *reading, bsp_bytes contents)
{
    reading->scene->up = BSP_UP_Y;
    gltf_document document = gltf_open(reading, contents);
    const gltf_value nodes = gltf_member(&document, &document.root, "nodes");
    const uint32_t count = gltf_length(&document, nodes);
    node_reader self = {.document = &document,
                        .nodes = nodes,
                        .reached = BSP_NEW_ZEROED(reading->scratch, bool, count),
                        .animated = BSP_NEW_ZEROED(reading->scratch, bool, count)};
    find_animated(&self);

    const gltf_value scene = default_scene(&document);
    push_nodes(&self, gltf_member(&document, &scene, "nodes"), (pending_node){.parent = BSP_NONE});
    while (self.pending.count > 0 && document.status == BSP_OK)
        add_node(&self, BSP_POP(self.pending));
    if (reading->scene->outlines.count == 0)
        gltf_fail(&document, scene, "it has no triangles");
    return document.status;
}
