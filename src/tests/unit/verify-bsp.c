/* Plants one fault at a time in a .bsp from another compiler, and sees it found and located. */
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

#include "formats/bsp/faces.h"
#include "formats/bsp/pvs.h"
#include "formats/bsp/textures.h"
#include "formats/bsp/tree.h"
#include "formats/source.h"
#include "tests/unit/findings.h"
#include "verify/bsp/verify.h"

typedef struct fixture {
    bsp_arena *arena;
    bsp_quake_file file;
    bsp_scene scene;
} fixture;

enum { ALONE, WITH_SOURCE };

static const char *path_of(bsp_arena *arena, const char *name)
{
    return bsp_alloc_printf(arena, "%s/testdata/bsp/%s", getenv("SOURCE_DIR"), name);
}

static fixture load(bsp_arena *arena)
{
    fixture self = {.arena = arena};
    bsp_error err;
    bsp_source source;
    const bsp_import_options options = bsp_import_defaults();
    assert_int_equal(bsp_quake_load(arena, path_of(arena, "bsp29.bsp"), &self.file, &err), BSP_OK);
    assert_int_equal(
        bsp_import(arena, path_of(arena, "rooms.map"), &options, &self.scene, &source, &err),
        BSP_OK);
    return self;
}

static bsp_verdict verify(const fixture *self, bool with_source)
{
    return bsp_verify_quake(self->arena, &self->file, with_source ? &self->scene : NULL,
                            &(bsp_verify_options){1, 2000});
}

static bsp_finding expect(const fixture *self, bool with_source, bsp_check check, const char *words)
{
    const bsp_verdict verdict = verify(self, with_source);
    return unit_find(&verdict.faults, check, words);
}

static const bsp_vec3 start = {.v = {-100, -100, -100}};

static bsp_quake_leaf *leaf_at(fixture *self, bsp_vec3 at)
{
    return &self->file.leaves.items[bsp_quake_leaf_at(&self->file, 0, at)];
}

/* A face of the floor beneath the player. */
static uint32_t floor_face(const fixture *self)
{
    for (uint32_t i = 0;; i++) {
        const bsp_quake_face *const face = &self->file.faces.items[i];
        const bsp_box box = bsp_quake_face_box(&self->file, face);
        const bsp_box below = {bsp_vec3_of(start.x, start.y, -1000), start};
        if (bsp_quake_face_normal(&self->file, face).z == 1 && bsp_box_overlaps(&box, &below))
            return i;
    }
}

static bsp_box floor_box(const fixture *self)
{
    return bsp_quake_face_box(&self->file, &self->file.faces.items[floor_face(self)]);
}

static bsp_quake_node *node_of(fixture *self, uint32_t face)
{
    bsp_quake_node *node = self->file.nodes.items;
    while (face - node->faces.first >= node->faces.count)
        node++;
    return node;
}

/* Gives a face these corners, with vertices and edges of its own. */
static void reshape(fixture *self, bsp_quake_face *face, const bsp_vec3 *corners, uint32_t count)
{
    bsp_quake_file *const file = &self->file;
    const uint32_t first = file->vertices.count;
    face->surfedges = (bsp_range){file->surfedges.count, count};
    face->lightmap = BSP_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const bsp_quake_vertex vertex = {
            {(float)corners[i].x, (float)corners[i].y, (float)corners[i].z}};
        BSP_PUSH(self->arena, file->vertices, vertex);
        BSP_PUSH(self->arena, file->surfedges, (int32_t)file->edges.count);
        BSP_PUSH(self->arena, file->edges,
                 (bsp_quake_edge){{first + i, first + bsp_ring_next(i, count)}});
    }
}

static void reshape_to_box(fixture *self, bsp_quake_face *face, bsp_box box)
{
    const bsp_vec3 corners[] = {box.min, bsp_vec3_of(box.min.x, box.max.y, box.min.z), box.max,
                                bsp_vec3_of(box.max.x, box.min.y, box.min.z)};
    reshape(self, face, corners, 4);
}

static void the_file_is_sound(void **state)
{
    const fixture self = load(*state);
    for (int mode = ALONE; mode <= WITH_SOURCE; mode++) {
        const bsp_verdict verdict = verify(&self, mode);
        assert_int_equal(verdict.total + verdict.note_total, 0);
    }
}

static void bad_indices_and_planes(void **state)
{
    fixture self = load(*state);
    self.file.faces.items[7].plane = 9999;
    expect(&self, ALONE, BSP_CHECK_STRUCTURE, "record 7: plane 9999");
    self = load(*state);
    self.file.nodes.items[3].children[0] = 0;
    expect(&self, ALONE, BSP_CHECK_STRUCTURE, "no tree");
    self = load(*state);
    bsp_quake_plane *const plane = &self.file.planes.items[self.file.nodes.items[0].plane];
    plane->type = (plane->type + 1) % 3;
    expect(&self, ALONE, BSP_CHECK_PLANES, "has type");
    plane->normal[0] = 2;
    expect(&self, ALONE, BSP_CHECK_PLANES, "length");
}

static void bad_entities(void **state)
{
    static const char text[] = "{\"classname\" \"worldspawn\"}{\"model\" \"*9\"}";
    fixture self = load(*state);
    self.file.entity_text = (bsp_bytes){(const uint8_t *)text, sizeof text};
    expect(&self, ALONE, BSP_CHECK_ENTITIES, "entity 1 names model 9");
    expect(&self, WITH_SOURCE, BSP_CHECK_MODELS, "the map has 3 brush entities");
}

static void any_moved_vertex(void **state)
{
    fixture self = load(*state);
    for (uint32_t i = 0; i < self.file.faces.count; i++) {
        const bsp_quake_face *const face = &self.file.faces.items[i];
        float *const at = self.file.vertices.items[bsp_quake_face_vertex(&self.file, face, 0)].at;
        const uint32_t axis = bsp_vec3_major_axis(bsp_quake_face_normal(&self.file, face));
        at[axis] += 1;
        unit_assert_within(expect(&self, ALONE, BSP_CHECK_FACES, "1 units off its plane"),
                           (bsp_box){bsp_quake_point(at), bsp_quake_point(at)}, 0);
        at[axis] -= 1;
    }
}

static void a_slight_error_is_a_note(void **state)
{
    fixture self = load(*state);
    const bsp_quake_face *const face = &self.file.faces.items[floor_face(&self)];
    self.file.vertices.items[bsp_quake_face_vertex(&self.file, face, 0)].at[2] += 0.25F;
    self.file.lighting.size = 0;
    const bsp_verdict verdict = verify(&self, ALONE);
    assert_int_equal(verdict.total, 0);
    unit_find(&verdict.notes, BSP_CHECK_FACES, "0.25 units off");
}

static void misshapen_faces(void **state)
{
    fixture self = load(*state);
    const bsp_box box = floor_box(&self);
    bsp_quake_face *const face = &self.file.faces.items[floor_face(&self)];
    const bsp_vec3 dent = bsp_vec3_lerp(box.min, box.max, 0.25);
    const bsp_vec3 dart[] = {box.min, bsp_vec3_of(box.min.x, box.max.y, box.min.z), dent,
                             bsp_vec3_of(box.max.x, box.min.y, box.min.z)};
    reshape(&self, face, dart, 4);
    unit_assert_within(expect(&self, ALONE, BSP_CHECK_FACES, "not convex"), (bsp_box){dent, dent},
                       0.01);

    reshape_to_box(&self, face, box);
    face->side ^= 1;
    unit_assert_within(expect(&self, ALONE, BSP_CHECK_FACES, "clockwise"), box, 0);
    face->side ^= 1;
    BSP_LAST(self.file.edges).vertices[1]++;
    unit_assert_within(expect(&self, ALONE, BSP_CHECK_FACES, "from the start of the next"), box, 0);

    reshape_to_box(&self, face, (bsp_box){box.min, bsp_vec3_of(box.max.x, box.min.y, box.min.z)});
    const bsp_verdict verdict = verify(&self, ALONE);
    unit_assert_within(unit_find(&verdict.notes, BSP_CHECK_FACES, "no area"), box, 0);
    unit_assert_within(unit_find(&verdict.notes, BSP_CHECK_CRACKS, "has no face"), box, 0);
    const bsp_finding hole = expect(&self, WITH_SOURCE, BSP_CHECK_SURFACE, "floor should show");
    unit_assert_within(hole, box, 0.01);
    assert_true(hole.place.line > 0);
}

/* The floor is cut in two, and its second part takes the place of a ceiling. */
static void a_crack_and_a_t_junction(void **state)
{
    fixture self = load(*state);
    const uint32_t floor = floor_face(&self);
    bsp_box parts[2] = {floor_box(&self), floor_box(&self)};
    bsp_quake_face *other = self.file.faces.items;
    while (bsp_quake_face_normal(&self.file, other).z != -1)
        other++;
    *other = self.file.faces.items[floor];
    parts[0].max.x = start.x - 0.25;
    parts[1].min.x = start.x + 0.25;
    reshape_to_box(&self, &self.file.faces.items[floor], parts[0]);
    reshape_to_box(&self, other, parts[1]);
    assert_true(fabs(expect(&self, ALONE, BSP_CHECK_CRACKS, "a crack").at.x - start.x) < 0.25);
    const bsp_verdict verdict = verify(&self, ALONE);
    assert_true(fabs(unit_find(&verdict.notes, BSP_CHECK_JUNCTIONS, "on an edge").at.x - start.x) ==
                0.25);
}

static void bad_lightmaps(void **state)
{
    fixture self = load(*state);
    bsp_quake_face *const face = &self.file.faces.items[floor_face(&self)];
    bsp_quake_texinfo texinfo = self.file.texinfos.items[face->texinfo];
    texinfo.rows[0][0] *= 16;
    BSP_PUSH(self.arena, self.file.texinfos, texinfo);
    const bsp_quake_face sound = *face;
    face->texinfo = self.file.texinfos.count - 1;
    unit_assert_within(expect(&self, ALONE, BSP_CHECK_LIGHTMAPS, "bad surface extents"),
                       floor_box(&self), 0);
    *face = sound;
    face->lightmap = 1;
    face->styles[0] = 0;
    expect(&self, ALONE, BSP_CHECK_LIGHTMAPS, "into another");
    face->lightmap = (uint32_t)self.file.lighting.size - 1;
    unit_assert_within(expect(&self, ALONE, BSP_CHECK_LIGHTMAPS, "past the end"), floor_box(&self),
                       0);
}

static void misplaced_faces(void **state)
{
    fixture self = load(*state);
    bsp_quake_node *node = node_of(&self, floor_face(&self));
    node->plane = node->plane > 0 ? 0 : 1;
    expect(&self, ALONE, BSP_CHECK_CELLS, "does not lie in the plane of its node");
    self = load(*state);
    node_of(&self, floor_face(&self))->faces.count = 0;
    expect(&self, ALONE, BSP_CHECK_CELLS, "no node of the world holds");
    self = load(*state);
    node = &self.file.nodes.items[0];
    *node = (bsp_quake_node){
        node->plane, {node->children[1], node->children[0]}, node->bounds, node->faces};
    assert_true(expect(&self, ALONE, BSP_CHECK_CELLS, "past the plane of node 0").located);
}

static void bad_leaves(void **state)
{
    fixture self = load(*state);
    bsp_quake_leaf *const leaf = leaf_at(&self, start);
    const bsp_quake_leaf sound = *leaf;
    const bsp_box box = bsp_box_of_bounds(&leaf->bounds);
    leaf->marksurfaces.count--;
    unit_assert_within(expect(&self, ALONE, BSP_CHECK_LEAF_FACES, "does not list it"), box, 1);
    *leaf = sound;
    leaf->bounds.min[2] += 8;
    unit_assert_within(expect(&self, ALONE, BSP_CHECK_BOUNDS, "bounds of leaf"), box, 1);
    *leaf = sound;
    leaf->contents = 5;
    unit_assert_within(expect(&self, ALONE, BSP_CHECK_CONTENTS, "unknown contents"), box, 0);
    *leaf = sound;
    self.file.models.items[0].visleafs--;
    expect(&self, ALONE, BSP_CHECK_CELLS, "no bit in the PVS");
}

static void bad_bounds(void **state)
{
    fixture self = load(*state);
    self.file.nodes.items[0].bounds.max[0] -= 64;
    expect(&self, ALONE, BSP_CHECK_BOUNDS, "bounds of node 0");
    self = load(*state);
    bsp_bounds *const bounds = &self.file.models.items[2].bounds;
    const bsp_box box = bsp_box_of_bounds(bounds);
    bounds->max[1] -= 4;
    unit_assert_within(expect(&self, ALONE, BSP_CHECK_BOUNDS, "bounds of model 2"), box, 1);
    unit_assert_within(expect(&self, WITH_SOURCE, BSP_CHECK_MODELS, "out of its bounds"), box, 0);
    bounds->max[1] += 12;
    unit_assert_within(expect(&self, WITH_SOURCE, BSP_CHECK_MODELS, "past its brushes"), box, 0);
}

/* On a grid through the rooms. */
static uint32_t count_solid_points(const bsp_quake_file *file)
{
    uint32_t count = 0;
    for (int x = -141; x < 144; x += 12)
        for (int y = -141; y < 144; y += 12)
            for (int z = -141; z < 144; z += 12)
                count +=
                    bsp_quake_hull_contents_at(file, 0, 1, bsp_vec3_of(x, y, z)) == BSP_QUAKE_SOLID;
    return count;
}

/* A swap that only adds solid looks like a clip brush, so without the source some must pass. */
static void any_swapped_clipnode(void **state)
{
    fixture self = load(*state);
    const uint32_t sound_count = count_solid_points(&self.file);
    uint32_t harmful = 0;
    uint32_t found_alone = 0;
    for (uint32_t i = 0; i < self.file.clipnodes.count; i++) {
        bsp_quake_clipnode *const node = &self.file.clipnodes.items[i];
        const bsp_quake_clipnode sound = *node;
        *node = (bsp_quake_clipnode){sound.plane, {sound.children[1], sound.children[0]}};
        if (count_solid_points(&self.file) != sound_count) {
            assert_true(expect(&self, WITH_SOURCE, BSP_CHECK_HULLS, "hull 1 of model 0").located);
            harmful++;
            found_alone += verify(&self, ALONE).counts[BSP_CHECK_HULLS] > 0;
        }
        *node = sound;
    }
    assert_true(harmful >= 30);
    assert_in_range(found_alone, harmful * 9 / 10, harmful);
}

static void bad_hulls(void **state)
{
    fixture self = load(*state);
    int32_t *const heads = self.file.models.items[0].heads;
    const int32_t larger = heads[2];
    heads[2] = heads[1];
    expect(&self, ALONE, BSP_CHECK_HULLS, "hull 2 of model 0 is open");
    heads[1] = heads[2] = larger;
    expect(&self, WITH_SOURCE, BSP_CHECK_HULLS, "a wall in hull 1 of model 0");
    self = load(*state);
    BSP_LAST(self.file.clipnodes).children[0] = 0;
    expect(&self, ALONE, BSP_CHECK_HULLS, "below the head");
    self.file.clipnodes.count = 0;
    const bsp_verdict verdict = verify(&self, ALONE);
    unit_find(&verdict.notes, BSP_CHECK_HULLS, "no clip hulls");
}

/* Gives a leaf a row that has every bit but one. */
static void hide(fixture *self, uint32_t from, uint32_t to)
{
    uint8_t row[8];
    memset(row, UINT8_MAX, sizeof row);
    row[(to - 1) / 8] ^= (uint8_t)(1 << (to - 1) % 8);
    bsp_buffer lump = {0};
    bsp_buffer_append(self->arena, &lump, self->file.visibility.data, self->file.visibility.size);
    self->file.leaves.items[from].visibility = lump.count;
    bsp_quake_compress_row(self->arena, &lump, row, sizeof row);
    self->file.visibility = bsp_buffer_bytes(&lump);
}

static void a_pvs_that_hides_a_leaf(void **state)
{
    fixture self = load(*state);
    const uint32_t own = bsp_quake_leaf_at(&self.file, 0, start);
    const uint32_t other = bsp_quake_leaf_at(&self.file, 0, bsp_vec3_of(-30, 100, 100));
    assert_true(other != own && other != 0);
    hide(&self, own, other);
    unit_assert_within(expect(&self, ALONE, BSP_CHECK_SIGHT, "is in sight"),
                       bsp_box_of_bounds(&self.file.leaves.items[own].bounds), 1);
    hide(&self, own, own);
    expect(&self, ALONE, BSP_CHECK_SIGHT, "from itself");
}

static void a_borrowed_pvs_row(void **state)
{
    fixture self = load(*state);
    bsp_quake_leaf *const leaf = leaf_at(&self, start);
    leaf->visibility = leaf_at(&self, bsp_vec3_of(100, 0, 0))->visibility;
    unit_assert_within(expect(&self, ALONE, BSP_CHECK_SIGHT, "the PVS hides"),
                       bsp_box_of_bounds(&leaf->bounds), 1);
}

static void any_leaf_with_other_contents(void **state)
{
    fixture self = load(*state);
    for (uint32_t i = 1; i <= self.file.models.items[0].visleafs; i++) {
        bsp_quake_leaf *const leaf = &self.file.leaves.items[i];
        const int32_t sound = leaf->contents;
        for (leaf->contents = BSP_QUAKE_EMPTY; leaf->contents >= BSP_QUAKE_SKY; leaf->contents--)
            if (leaf->contents != sound)
                unit_assert_within(expect(&self, WITH_SOURCE, BSP_CHECK_CONTENTS, "is"),
                                   bsp_box_of_bounds(&leaf->bounds), 1);
        leaf->contents = sound;
    }
    leaf_at(&self, start)->contents = BSP_QUAKE_SOLID;
    unit_assert_within(expect(&self, WITH_SOURCE, BSP_CHECK_FILL, "is in the open"),
                       (bsp_box){start, start}, 0);
}

static void wrong_textures(void **state)
{
    fixture self = load(*state);
    bsp_quake_face *const face = &self.file.faces.items[floor_face(&self)];
    bsp_quake_texinfo *const texinfo = &self.file.texinfos.items[face->texinfo];
    texinfo->rows[0][3] += (float)bsp_quake_texinfo_texture(&self.file, face->texinfo)->width;
    assert_int_equal(verify(&self, WITH_SOURCE).counts[BSP_CHECK_TEXTURES], 0);
    texinfo->rows[0][3] += 1;
    assert_true(expect(&self, WITH_SOURCE, BSP_CHECK_TEXTURES, "1 texels out").place.line > 0);
    texinfo->texture = (texinfo->texture + 1) % self.file.textures.count;
    assert_true(expect(&self, WITH_SOURCE, BSP_CHECK_TEXTURES, "the map shows floor").located);

    /* Older compilers leave faces that look into the sky, where nobody sees their textures. */
    for (uint32_t i = 1; i <= self.file.models.items[0].visleafs; i++)
        self.file.leaves.items[i].contents = BSP_QUAKE_SKY;
    assert_int_equal(verify(&self, WITH_SOURCE).counts[BSP_CHECK_TEXTURES], 0);
}

static void a_face_on_no_brush(void **state)
{
    fixture self = load(*state);
    bsp_box box = floor_box(&self);
    box.min.z = box.max.z += 4;
    reshape_to_box(&self, &self.file.faces.items[floor_face(&self)], box);
    unit_assert_within(expect(&self, WITH_SOURCE, BSP_CHECK_SURFACE, "on no side"), box, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(the_file_is_sound),
        UNIT_TEST(bad_indices_and_planes),
        UNIT_TEST(bad_entities),
        UNIT_TEST(any_moved_vertex),
        UNIT_TEST(a_slight_error_is_a_note),
        UNIT_TEST(misshapen_faces),
        UNIT_TEST(a_crack_and_a_t_junction),
        UNIT_TEST(bad_lightmaps),
        UNIT_TEST(misplaced_faces),
        UNIT_TEST(bad_leaves),
        UNIT_TEST(bad_bounds),
        UNIT_TEST(any_swapped_clipnode),
        UNIT_TEST(bad_hulls),
        UNIT_TEST(a_pvs_that_hides_a_leaf),
        UNIT_TEST(a_borrowed_pvs_row),
        UNIT_TEST(any_leaf_with_other_contents),
        UNIT_TEST(wrong_textures),
        UNIT_TEST(a_face_on_no_brush),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
