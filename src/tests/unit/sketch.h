/* Small sources, written as text and compiled, for tests. */
#ifndef BSP_TESTS_UNIT_SKETCH_H
#define BSP_TESTS_UNIT_SKETCH_H

#include "tests/unit/unit.h"

#include "common/base/random.h"
#include "common/level/storage.h"
#include "verify/verify.h"

typedef struct sketch {
    bsp_arena *arena;
    bsp_buffer text;
    bsp_vec3 axes[3]; /* Where the axes of what is drawn next end up. */
    bsp_vec3 shift;
    int decimals;
    uint32_t vertex_count; /* Of an OBJ. */
} sketch;

sketch sketch_start(bsp_arena *arena);

/* Turns what is drawn next by a random angle about a random axis, and moves it off the grid. */
void sketch_turn(sketch *self, bsp_random *random);

/* Adds text as it is. */
void sketch_write(sketch *self, const char *text);

/* A brush. `cut`, unless NULL, is three points for one more side. */
void sketch_brush(sketch *self, bsp_box box, const bsp_vec3 cut[3], const char *texture);

/* Six brushes of the given thickness around a box. */
void sketch_room(sketch *self, bsp_box inside, double thickness, const char *ceiling);

void sketch_point_entity(sketch *self, const char *classname, bsp_vec3 origin);

/* OBJ faces: a polygon, and a closed box that faces outward or inward. */
void sketch_polygon(sketch *self, const bsp_vec3 *corners, uint32_t count);
void sketch_shell(sketch *self, bsp_box box, bool inward);

/* The name gives the format. */
bsp_scene sketch_import(const sketch *self, const char *name);

/* Builds with leaks allowed. The splitter is a bsp_splitter_rule. */
bsp_level sketch_build(const sketch *self, const char *name, bsp_tree_kind tree, uint32_t splitter);

/* The bytes of a level's file, and the level that a sound file holds. */
bsp_buffer sketch_encode(bsp_arena *arena, const bsp_level *level);
bsp_level sketch_decode(bsp_arena *arena, bsp_bytes file);

/* Prints the faults, if there are any. */
bool sketch_verifies(bsp_arena *arena, const bsp_level *level);

static inline bsp_box sketch_box(double x0, double y0, double z0, double x1, double y1, double z1)
{
    return (bsp_box){bsp_vec3_of(x0, y0, z0), bsp_vec3_of(x1, y1, z1)};
}

static inline bsp_vec3 sketch_random_point(bsp_random *random, double reach)
{
    bsp_vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = bsp_random_between(random, -reach, reach);
    return point;
}

#endif
