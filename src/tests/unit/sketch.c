#include "tests/unit/sketch.h"

#include "dynamic/build.h"
#include "formats/source.h"

sketch sketch_start(bsp_arena *arena)
{
    return (sketch){.arena = arena,
                    .axes = {bsp_vec3_of(1, 0, 0), bsp_vec3_of(0, 1, 0), bsp_vec3_of(0, 0, 1)},
                    .decimals = 6};
}

void sketch_turn(sketch *self, bsp_random *random)
{
    self->axes[0] = bsp_vec3_unit(sketch_random_point(random, 1));
    self->axes[1] = bsp_vec3_unit(bsp_vec3_cross(self->axes[0], sketch_random_point(random, 1)));
    self->axes[2] = bsp_vec3_cross(self->axes[0], self->axes[1]);
    self->shift = sketch_random_point(random, 8);
}

void sketch_write(sketch *self, const char *text)
{
    bsp_buffer_printf(self->arena, &self->text, "%s", text);
}

static void write_point(sketch *self, const char *before, bsp_vec3 point, const char *after)
{
    bsp_vec3 at = self->shift;
    for (int axis = 0; axis < 3; axis++)
        at = bsp_vec3_add(at, bsp_vec3_scale(self->axes[axis], point.v[axis]));
    bsp_buffer_printf(self->arena, &self->text, "%s%.*f %.*f %.*f%s", before, self->decimals, at.x,
                      self->decimals, at.y, self->decimals, at.z, after);
}

static void write_side(sketch *self, bsp_vec3 a, bsp_vec3 b, bsp_vec3 c, const char *texture)
{
    write_point(self, "( ", a, " ) ");
    write_point(self, "( ", b, " ) ");
    write_point(self, "( ", c, " ) ");
    bsp_buffer_printf(self->arena, &self->text, "%s 0 0 0 1 1\n", texture);
}

/* Counter-clockwise from outside. */
static void box_side(bsp_box box, int side, bsp_vec3 corners[4])
{
    const int axis = side / 2;
    const bool high = side % 2;
    const int u = (axis + 2 - high) % 3;
    const int v = (axis + 1 + high) % 3;
    for (int i = 0; i < 4; i++) {
        corners[i].v[axis] = (high ? box.max : box.min).v[axis];
        corners[i].v[u] = (i == 1 || i == 2 ? box.max : box.min).v[u];
        corners[i].v[v] = (i >= 2 ? box.max : box.min).v[v];
    }
}

void sketch_brush(sketch *self, bsp_box box, const bsp_vec3 cut[3], const char *texture)
{
    sketch_write(self, "{\n");
    for (int side = 0; side < 6; side++) {
        bsp_vec3 corners[4];
        box_side(box, side, corners);
        write_side(self, corners[2], corners[1], corners[0], texture);
    }
    if (cut)
        write_side(self, cut[0], cut[1], cut[2], texture);
    sketch_write(self, "}\n");
}

void sketch_room(sketch *self, bsp_box inside, double thickness, const char *ceiling)
{
    for (int side = 0; side < 6; side++) {
        const int axis = side / 2;
        bsp_box wall = bsp_box_grown(inside, thickness);
        if (side % 2)
            wall.min.v[axis] = inside.max.v[axis];
        else
            wall.max.v[axis] = inside.min.v[axis];
        sketch_brush(self, wall, NULL, side == 5 ? ceiling : "wall");
    }
}

void sketch_point_entity(sketch *self, const char *classname, bsp_vec3 origin)
{
    bsp_buffer_printf(self->arena, &self->text, "{\n\"classname\" \"%s\"\n", classname);
    write_point(self, "\"origin\" \"", origin, "\"\n}\n");
}

void sketch_polygon(sketch *self, const bsp_vec3 *corners, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        write_point(self, "v ", corners[i], "\n");
    sketch_write(self, "f");
    for (uint32_t i = 0; i < count; i++)
        bsp_buffer_printf(self->arena, &self->text, " %u", ++self->vertex_count);
    sketch_write(self, "\n");
}

void sketch_shell(sketch *self, bsp_box box, bool inward)
{
    for (int side = 0; side < 6; side++) {
        bsp_vec3 corners[4];
        box_side(box, side, corners);
        const bsp_vec3 reversed[4] = {corners[3], corners[2], corners[1], corners[0]};
        sketch_polygon(self, inward ? reversed : corners, 4);
    }
}

static void expect_success(bsp_status status, const bsp_error *err)
{
    if (status != BSP_OK)
        fail_msg("line %u: %s", err->line, err->message);
}

bsp_scene sketch_import(const sketch *self, const char *name)
{
    const char *const text =
        bsp_alloc_printf(self->arena, "%.*s", (int)self->text.count, self->text.items);
    const bsp_import_options options = bsp_import_defaults();
    bsp_scene scene;
    bsp_source source;
    bsp_error err;
    expect_success(bsp_import_bytes(self->arena, name,
                                    (bsp_bytes){(const uint8_t *)text, self->text.count}, &options,
                                    &scene, &source, &err),
                   &err);
    return scene;
}

bsp_level sketch_build(const sketch *self, const char *name, bsp_tree_kind tree, uint32_t splitter)
{
    const bsp_scene scene = sketch_import(self, name);
    bsp_build_options options = bsp_build_defaults();
    options.tree = tree;
    options.splitter = splitter;
    options.allow_leak = true;
    options.workers = 1;
    bsp_level level;
    bsp_error err;
    expect_success(bsp_build(&scene, &options, &level, &err), &err);
    return level;
}

bsp_buffer sketch_encode(bsp_arena *arena, const bsp_level *level)
{
    bsp_encoded encoded;
    bsp_error err;
    expect_success(bsp_level_encode(arena, level, 1, &encoded, &err), &err);
    return bsp_encoded_join(arena, encoded);
}

bsp_level sketch_decode(bsp_arena *arena, bsp_bytes file)
{
    bsp_level level;
    bsp_error err;
    expect_success(bsp_level_decode(arena, file, 1, &level, &err), &err);
    return level;
}

bool sketch_verifies(bsp_arena *arena, const bsp_level *level)
{
    const bsp_verdict verdict = bsp_verify(arena, level, 1);
    for (uint32_t i = 0; i < verdict.faults.count; i++) {
        const bsp_finding *const fault = &verdict.faults.items[i];
        print_error("# line %u: %s at (%g %g %g)\n", fault->place.line, fault->message, fault->at.x,
                    fault->at.y, fault->at.z);
    }
    return verdict.total == 0;
}
