/* No query of the public library allocates. Those that may are bspz_compile, bspz_open,
 * bspz_open_memory, bspz_edit and bspz_save. */
#include <stdatomic.h>
#include <stdlib.h>

#include "api/handle.h"
#include "common/base/random.h"
#include "tests/unit/compiled.h"

enum { ROOM = 4096, PLACES = 200 };

static atomic_uint allocations;

/* The allocator is watched through a sanitizer's hook, or else by standing in for glibc's. With
 * neither, nothing is counted and the tests are skipped. */
#ifdef __has_feature
#define HAS_SANITIZER (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define HAS_SANITIZER 0
#endif
#define EXPORTED __attribute__((visibility("default")))

/* NOLINTBEGIN: the sanitizers and the C library chose these names. */
#if HAS_SANITIZER || defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__

EXPORTED void __sanitizer_malloc_hook(const volatile void *memory, size_t size);

void __sanitizer_malloc_hook(const volatile void *memory, size_t size)
{
    (void)memory, (void)size;
    allocations++;
}

#elif defined __GLIBC__

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

EXPORTED void *malloc(size_t size)
{
    allocations++;
    return __libc_malloc(size);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    allocations++;
    return __libc_calloc(count, size);
}

EXPORTED void *realloc(void *memory, size_t size)
{
    allocations++;
    return __libc_realloc(memory, size);
}

#endif
/* NOLINTEND */

#define OK(call) assert_int_equal(call, BSPZ_OK)

static void read_records(const bspz_level *level, const bspz_info *info)
{
    bspz_entity entity;
    bspz_object object;
    bspz_face_changes changes;
    for (uint32_t i = 0; i < info->entity_count; i++) {
        OK(bspz_get_entity(level, i, &entity));
        assert_non_null(bspz_entity_value(level, i, bspz_entity_key(level, i, 0)));
    }
    for (uint32_t i = 0; i < info->object_count; i++)
        OK(bspz_get_object(level, i, &object));
    for (uint32_t i = 0; i < info->material_count; i++)
        assert_non_null(bspz_material_name(level, i));
    for (uint32_t i = 0; i < info->cluster_count; i++)
        bspz_pvs_row(level, i);
    OK(bspz_get_face_changes(level, &changes));
}

static void read_faces(const bspz_level *level, uint32_t model, uint32_t face_count)
{
    static bspz_vertex vertices[ROOM];
    static uint32_t clusters[ROOM];
    bspz_face face;
    uint32_t count = 0;
    bspz_model_contents(level, model);
    for (uint32_t i = 0; i < face_count; i++) {
        OK(bspz_get_face(level, model, i, &face));
        OK(bspz_get_triangles(level, model, i, 64, 64, vertices, ROOM, &count));
        if (model == BSPZ_WORLD)
            OK(bspz_face_clusters(level, i, clusters, ROOM, &count));
    }
}

static void look(const bspz_level *level, uint32_t model, bspz_vec3 from, bspz_vec3 to)
{
    static uint32_t numbers[ROOM];
    const bspz_vec3 forward = {to.x - from.x, to.y - from.y, to.z - from.z};
    bspz_sector sector;
    bspz_plane planes[4];
    bool visible = false;
    uint32_t count = 0;
    OK(bspz_locate(level, model, from, &sector));
    OK(bspz_visible(level, from, to, &visible));
    OK(bspz_frustum(from, forward, (bspz_vec3){0, 0, 1}, 90, 1, planes));
    for (uint32_t flags = 0; flags < (BSPZ_PARALLEL | BSPZ_USE_PVS); flags++)
        OK(bspz_order(level, model, &(bspz_view){from, forward, flags, planes, 4}, numbers, ROOM,
                      &count));
    OK(bspz_box_clusters(level, from, (bspz_vec3){from.x + 99, from.y + 99, from.z + 99}, numbers,
                         ROOM, &count));
}

static void move(const bspz_level *level, uint32_t model, bspz_vec3 from, bspz_vec3 to,
                 uint32_t mask)
{
    const bspz_vec3 half_size = {16, 16, 28};
    const bspz_obstacle obstacle = {model, {0, 0, 8}};
    bspz_hit hit;
    bool clear = false;
    OK(bspz_line_of_sight(level, model, from, to, mask, &clear));
    OK(bspz_trace(level, model, from, to, 0, mask, &hit));
    OK(bspz_trace(level, model, from, to, 16, mask, &hit));
    OK(bspz_trace_box(level, model, from, to, half_size, mask, &hit));
    OK(bspz_collide(level, model, from, 16, mask, &hit));
    OK(bspz_collide_box(level, model, from, half_size, mask, &hit));

    bspz_body body = {from, half_size, 0, mask, BSPZ_NONE, &obstacle, 1};
    bspz_vec3 velocity = {to.x - from.x, to.y - from.y, to.z - from.z};
    bspz_contact floor;
    bspz_contact wall;
    OK(bspz_sweep(level, &body, velocity, &wall));
    OK(bspz_slide(level, &body, &velocity, 1, 18, &floor, &wall));
}

static bspz_vec3 point_near(bsp_random *random, const bspz_model *model)
{
    const double x = bsp_random_between(random, model->min.x - 32, model->max.x + 32);
    const double y = bsp_random_between(random, model->min.y - 32, model->max.y + 32);
    return (bspz_vec3){x, y, bsp_random_between(random, model->min.z - 32, model->max.z + 32)};
}

static void assert_queries_allocate_nothing(const bspz_level *level)
{
    if (atomic_exchange(&allocations, 0) == 0)
        skip(); /* Opening the level went uncounted. */
    const bsp_arena_mark before = bsp_arena_here(level->arena);
    bsp_random random = {0};
    bspz_info info;
    OK(bspz_get_info(level, &info));
    read_records(level, &info);
    for (uint32_t model = 0; model < info.model_count; model++) {
        bspz_model bounds;
        OK(bspz_get_model(level, model, &bounds));
        read_faces(level, model, bounds.face_count);
        for (int i = 0; i < PLACES; i++) {
            const bspz_vec3 from = point_near(&random, &bounds);
            const bspz_vec3 to = point_near(&random, &bounds);
            look(level, model, from, to);
            move(level, model, from, to, BSPZ_SOLID | BSPZ_WATER);
            move(level, model, from, to, BSPZ_SOLID | BSPZ_PLAYER_CLIP);
        }
    }
    assert_int_equal(allocations, 0);
    assert_int_equal(bsp_arena_here(level->arena).room, before.room);
}

static void queries_allocate_nothing_in_either_tree(void **state)
{
    assert_queries_allocate_nothing(compiled(*state, "sample.map", BSPZ_VIS));
    assert_queries_allocate_nothing(compiled(*state, "sample.map", BSPZ_VIS | BSPZ_SECTOR_TREE));
}

static void queries_allocate_nothing_after_an_edit(void **state)
{
    bspz_level *const level = compiled(*state, "faults/maps/clip-wall.map", BSPZ_VIS);
    assert_queries_allocate_nothing(level);
    OK(bspz_edit(level, &(bspz_change){BSPZ_MOVE, "crate", .numbers = {8, 0, 0}}, 1, NULL, NULL));
    assert_queries_allocate_nothing(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(queries_allocate_nothing_in_either_tree),
        UNIT_TEST(queries_allocate_nothing_after_an_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
