/* Seeded levels and places for the tests of queries. */
#ifndef BSP_TESTS_UNIT_QUERY_SCENES_H
#define BSP_TESTS_UNIT_QUERY_SCENES_H

#include "common/base/random.h"
#include "query/index.h"

/* A brush as its maker meant it: the space behind its planes. */
typedef struct test_brush {
    bsp_halfspace sides[6];
    bsp_contents contents;
} test_brush;

typedef struct test_scene {
    const char *name; /* With the extension of its format. */
    bsp_buffer text;
    BSP_ARRAY(test_brush) brushes;
    bool sealed;         /* A room with a player in it, which the builder fills around. */
    bool in_given_order; /* Of the splitters. */
} test_scene;

enum { TEST_ROOM = 256, TEST_DETAIL_BRUSHES = 5 };

/* Boxes and skewed blocks of solid, sky and liquids that overlap at random, then some detail, and a
 * door that is not among the brushes. A sealed one is in a room that reaches TEST_ROOM each way. */
test_scene scene_of_brushes(bsp_arena *arena, bsp_random *random, bool sealed);

/* Open triangles that pierce one another. */
test_scene scene_of_sheets(bsp_arena *arena, bsp_random *random);

/* A row of thin plates. Split in the given order, it is deeper than any walk has room for. */
test_scene scene_of_plates(bsp_arena *arena);

test_scene scene_of_text(bsp_arena *arena, const char *name, const char *text);

/* With a PVS, unless splitters in the given order have made that slow. */
const bsp_index *scene_compile(bsp_arena *arena, const test_scene *scene, bsp_tree_kind tree);

/* Calls check on each model of scenes of every sort, in both kinds of tree, or else on the world of
 * the file that $TEST_LEVEL names. */
typedef void level_check(bsp_arena *arena, const bsp_index *index, uint32_t model,
                         bsp_random *random);
void check_levels(bsp_arena *arena, level_check *check);

bsp_vec3 random_direction(bsp_random *random);
bsp_vec3 random_point(bsp_random *random, const bsp_box *box);

/* Not in solid or sky. */
bsp_vec3 random_open_point(bsp_random *random, const bsp_index *index, uint32_t model);

/* The diagonal of its frame. */
double model_size(const bsp_index *index, uint32_t model);

#endif
