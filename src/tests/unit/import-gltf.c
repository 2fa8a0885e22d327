/* The glTF reader: what a file becomes in the scene, and what is refused. */
#include "tests/unit/imported.h"

static const bsp_scene *features(void **state)
{
    return sample(*state, "features.gltf");
}

static uint32_t object_named(const bsp_scene *scene, const char *name)
{
    uint32_t object = 0;
    while (strcmp(bsp_scene_string(scene, scene->objects.items[object].name), name) != 0)
        assert_true(++object < scene->objects.count);
    return object;
}

static const bsp_surface *first_surface(const bsp_scene *scene, const char *name)
{
    uint32_t surface = 0;
    while (scene->surfaces.items[surface].object != object_named(scene, name))
        assert_true(++surface < scene->surfaces.count);
    return &scene->surfaces.items[surface];
}

/* The object's polygons all face one way, fill so much area, and have this box. */
static void assert_sheet(bsp_arena *arena, const bsp_scene *scene, uint32_t object, bsp_vec3 normal,
                         double area, bsp_box box)
{
    const double step = scene->precision.step;
    bsp_box found = bsp_box_empty();
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        if (scene->surfaces.items[i].object != object)
            continue;
        const bsp_polygon *const polygon = bsp_surface_polygon(arena, scene, i);
        const bsp_box own = bsp_polygon_box(polygon);
        bsp_box_add_box(&found, &own);
        area -= bsp_polygon_area(polygon) * step * step;
        assert_near(
            bsp_vec3_dot(bsp_plane_normal(scene->planes.list.items, polygon->plane), normal), 1);
    }
    assert_near(area, 0);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(found.min.v[axis] * step, box.min.v[axis]);
        assert_near(found.max.v[axis] * step, box.max.v[axis]);
    }
}

#define V bsp_vec3_of

static void transforms_nest_and_mirror(void **state)
{
    const bsp_scene *const scene = features(state);
    const uint32_t wall = object_named(scene, "壁");
    const uint32_t mirror = object_named(scene, "mirror");
    assert_int_equal(scene->objects.items[mirror].parent, wall);
    assert_sheet(*state, scene, wall, V(1, 0, 0), 1, (bsp_box){V(10, 0, -1), V(10, 1, 0)});
    assert_sheet(*state, scene, mirror, V(-1, 0, 0), 1, (bsp_box){V(15, 0, -1), V(15, 1, 0)});
}

static void strips_fans_sparse_and_quantized(void **state)
{
    const bsp_scene *const scene = features(state);
    assert_sheet(*state, scene, object_named(scene, "strip"), V(0, 0, 1), 1,
                 (bsp_box){V(0, 0, 7), V(1, 1, 7)});
    assert_sheet(*state, scene, object_named(scene, "fan"), V(0, 0, -1), 1,
                 (bsp_box){V(0, -1, 0), V(1, 0, 0)});
    assert_sheet(*state, scene, object_named(scene, "sparse"), V(0, 0, 1), 2,
                 (bsp_box){V(0, 0, 0), V(2, 2, 0)});
}

static void each_instance_is_an_object(void **state)
{
    const bsp_scene *const scene = features(state);
    const uint32_t crowd = object_named(scene, "crowd");
    assert_sheet(*state, scene, crowd + 1, V(0, 0, 1), 2, (bsp_box){V(2, 0, 9), V(4, 2, 9)});
    assert_sheet(*state, scene, crowd + 2, V(0, 0, 1), 2, (bsp_box){V(0, 2, 9), V(2, 4, 9)});
}

static void materials_and_motion_set_flags(void **state)
{
    const bsp_scene *const scene = features(state);
    const uint32_t telling = BSP_SURFACE_OCCLUDES | BSP_SURFACE_TWO_SIDED | BSP_SURFACE_DETAIL;
    assert_int_equal(first_surface(scene, "壁")->flags & telling, BSP_SURFACE_OCCLUDES);
    assert_int_equal(first_surface(scene, "strip")->flags & telling, BSP_SURFACE_DETAIL);
    assert_int_equal(first_surface(scene, "fan")->flags & telling,
                     BSP_SURFACE_OCCLUDES | BSP_SURFACE_TWO_SIDED);
    assert_true(first_surface(scene, "door")->flags & BSP_SURFACE_DETAIL);
    assert_int_equal(scene->objects.items[object_named(scene, "strip")].mobility, 3);
    assert_string_equal(material_of(scene, 0), "кирпич");
    assert_maps(scene, 0, V(1, 0.25, 0), 2, 0.25);
}

static void faults_name_their_path_and_cause(void **state)
{
    static const char *const cases[][3] = {
        {"\"2.0\"", "\"1.0\"", "asset.version: expected version 2"},
        {"KHR_mesh_quantization", "KHR_draco_mesh_compression",
         "extensionsRequired[0]: the extension KHR_draco_mesh_compression is not"},
        {"\"children\": [1]", "\"children\": [0]",
         "nodes[0].children[0]: nodes[0] has two parents"},
        {"\"mesh\": 2", "\"mesh\": 9", "nodes[3].mesh: there is no meshes[9]"},
        {"[1, 1, -2]", "[1, \"1\", -2]", "nodes[1].scale[1]: expected a number"},
        {"0.70710678", "0", "nodes[0]: its transform is too large, or its rotation is zero"},
        {"\"mobility\": 3", "\"mobility\": -1", "nodes[2].extras.mobility: expected a whole"},
        {"\"count\": 6", "\"count\": 9",
         "accessors[1]: its 9 elements end at byte 9 of a view of 6"},
        {"\"count\": 6", "\"count\": 5", "meshes[0].primitives[0]: 5 corners make no whole"},
        {"\"count\": 3", "\"count\": 2", "accessors[4].sparse.indices: they must rise and stay"},
        {"\"count\": 3", "\"count\": 300000000", "the scene has more than"},
        {"\"POSITION\": 0, ", "\"POSITION\": 5, ", "primitives[0].indices: number 2 is 2, but"},
        {"\"byteStride\": 8", "\"byteStride\": 4", "bufferViews[2].byteStride: 4 is less than"},
        {"\"byteLength\": 24", "\"byteLength\": 99", "bufferViews[5]: it ends at byte"},
        {"MASK", "mask", "materials[1].alphaMode: expected OPAQUE"},
        {"base64,", "base64,!", "buffers[0].uri: character 38 is no base64"},
        {"\"uri\"", "\"url\"", "buffers[0].uri: missing"},
        {"\"uri\"", "\"uri\": \"a/../../b.bin\", \"x\"", "is outside the folder"},
        {"\"uri\"", "\"uri\": \"%2e%2E/b.bin\", \"x\"", "is outside the folder"},
        {"\"uri\"", "\"uri\": \"/b.bin\", \"x\"", "is outside the folder"},
        {"\"uri\"", "\"uri\": \"file:b.bin\", \"x\"", "is outside the folder"},
    };
    const char *const text = sample_text(*state, "features.gltf");
    for (size_t i = 0; i < BSP_COUNT_OF(cases); i++)
        assert_refused(
            import_text(*state, "a.gltf", replaced(*state, text, cases[i][0], cases[i][1])), 0,
            cases[i][2]);
    assert_refused(import_text(*state, "a.gltf", "{\n\n\"asset\" 1}"), 3, "bad JSON");
    assert_refused(import_text(*state, "a.glb", "glTF"), 0, "cut short");
}

static void a_mark_and_returns_change_nothing(void **state)
{
    const char *const text = replaced(*state, sample_text(*state, "features.gltf"), "\n", "\r\n");
    const char *const marked = bsp_alloc_printf(*state, "\xef\xbb\xbf%s", text);
    assert_same_scene(features(state), scene_of(*state, "A.GLTF", marked));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(transforms_nest_and_mirror),       UNIT_TEST(strips_fans_sparse_and_quantized),
        UNIT_TEST(each_instance_is_an_object),       UNIT_TEST(materials_and_motion_set_flags),
        UNIT_TEST(faults_name_their_path_and_cause), UNIT_TEST(a_mark_and_returns_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
