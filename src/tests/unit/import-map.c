/* The .map reader. */
#include "tests/unit/imported.h"

#define WORLD "{\n\"classname\" \"worldspawn\"\n"

enum {
    DRAWN = BSP_SURFACE_DRAWN,
    COLLIDES = BSP_SURFACE_COLLIDES,
    SEALS = BSP_SURFACE_COLLIDES | BSP_SURFACE_OCCLUDES,
    BLOCKS_SIGHT = BSP_SURFACE_OCCLUDES | BSP_SURFACE_OCCLUDES_BEHIND,
    BOTH_WAYS = BSP_SURFACE_TWO_SIDED
};

/* A tetrahedron on six lines. Its first face has one texture and the rest another; each is a name
 * and then any numbers that follow the alignment. */
static const char *brush(bsp_arena *arena, const char *first, const char *others)
{
    static const char *const planes[] = {
        "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 )", "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )",
        "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )", "( 64 0 0 ) ( 0 0 64 ) ( 0 64 0 )"};
    const char *text = "{\n";
    for (size_t i = 0; i < BSP_COUNT_OF(planes); i++) {
        const char *const texture = i == 0 ? first : others;
        const int length = (int)strcspn(texture, " ");
        text = bsp_alloc_printf(arena, "%s%s %.*s 0 0 0 1 1%s\n", text, planes[i], length, texture,
                                texture + length);
    }
    return bsp_alloc_printf(arena, "%s}\n", text);
}

static const char *world_with(bsp_arena *arena, const char *body)
{
    return bsp_alloc_printf(arena, WORLD "%s}\n", body);
}

/* Its bounds in its model's space. */
static void assert_brush_spans(bsp_arena *arena, const bsp_scene *scene, uint32_t index,
                               bsp_vec3 min, bsp_vec3 max)
{
    const bsp_polygon *sides[4];
    assert_int_equal(bsp_brush_polygons(arena, scene, index, sides), BSP_BRUSH_SOUND);
    bsp_box box = bsp_box_empty();
    for (size_t i = 0; i < BSP_COUNT_OF(sides); i++)
        for (uint32_t j = 0; j < sides[i]->count; j++)
            bsp_box_add(&box, bsp_scene_to_units(scene, sides[i]->corners[j].at));
    for (int axis = 0; axis < 3; axis++) {
        assert_near(box.min.v[axis], min.v[axis]);
        assert_near(box.max.v[axis], max.v[axis]);
    }
}

static void each_dialect_gives_its_shape_and_mapping(void **state)
{
    const bsp_scene *const scene = sample(*state, "dialects.map");
    const bsp_vec3 zero = bsp_vec3_of(0, 0, 0);
    assert_int_equal(scene->up, BSP_UP_Z);
    assert_brush_spans(*state, scene, 0, zero, bsp_vec3_of(64, 64, 64));
    assert_brush_spans(*state, scene, 1, zero, bsp_vec3_of(32, 32, 32));
    assert_brush_spans(*state, scene, 2, zero, bsp_vec3_of(16, 16, 16));
    assert_brush_spans(*state, scene, 3, bsp_vec3_of(-8, 0, 0), bsp_vec3_of(16, 24, 24));
    assert_int_equal(scene->brushes.items[0].type, BSP_BRUSH_TYPE_DETAIL);
    assert_int_equal(scene->brushes.items[1].type, BSP_BRUSH_TYPE_SOLID);
    assert_string_equal(material_of(scene, 7), "old brick");
    assert_int_equal(scene->surfaces.items[7].line, 15);

    const bsp_vec3 point = bsp_vec3_of(10, 20, 40);
    assert_maps(scene, 0, point, 23, 45);   /* Turned a quarter. */
    assert_maps(scene, 1, point, 8, -55);   /* Valve. */
    assert_maps(scene, 3, point, 10, -20);  /* Z wins a tie. */
    assert_maps(scene, 4, point, 20, -20);  /* TX1. */
    assert_maps(scene, 5, point, 40, -5);   /* TX2. */
    assert_maps(scene, 7, point, 10, -20);  /* A scale of 0. */
    assert_maps(scene, 8, point, -7, -5);   /* brushDef, upright. */
    assert_maps(scene, 10, point, 20, -10); /* brushDef, level. */
    assert_false(scene->surfaces.items[7].flags & BSP_SURFACE_REPEATS);
    assert_true(scene->surfaces.items[8].flags & BSP_SURFACE_REPEATS);
}

static void patches_become_detail_that_faces_up(void **state)
{
    const bsp_scene *const scene = sample(*state, "dialects.map");
    uint32_t pieces[2] = {0, 0};
    double top = 0;
    for (uint32_t i = 16; i < scene->surfaces.count; i++) {
        const bsp_surface *const piece = &scene->surfaces.items[i];
        assert_int_equal(piece->flags, DRAWN | COLLIDES | BSP_SURFACE_DETAIL | BSP_SURFACE_REPEATS);
        assert_true(bsp_plane_normal(scene->planes.list.items, piece->plane).z > 0);
        pieces[piece->object]++;
        const bsp_vec3 corner = scene->points.items[piece->points.first];
        top = fmax(top, corner.z);
        if (piece->object == 0)
            assert_maps(scene, i, corner, corner.x / 128, corner.y / 64);
    }
    assert_int_equal(pieces[0], 4);
    assert_int_equal(pieces[1], 2 * 3);
    assert_near(top, 32);
}

static void textures_and_classes_give_type_and_flags(void **state)
{
    static const struct {
        const char *class, *first, *others;
        bsp_brush_type type;
        uint32_t first_flags, other_flags;
    } cases[] = {
        {"func_group", "{fence", "666", BSP_BRUSH_TYPE_SOLID, DRAWN | SEALS, DRAWN | SEALS},
        {"func_group", "SKIP", "null", BSP_BRUSH_TYPE_SOLID, SEALS, SEALS},
        {"func_group", "Sky4", "wall", BSP_BRUSH_TYPE_SKY, DRAWN | SEALS, DRAWN | SEALS},
        {"func_group", "*LAVA1", "*lavaskip", BSP_BRUSH_TYPE_LAVA, DRAWN | BOTH_WAYS, BOTH_WAYS},
        {"func_group", "*slime0", "skip", BSP_BRUSH_TYPE_SLIME, DRAWN | BOTH_WAYS, BOTH_WAYS},
        {"func_detail", "*04water", "skip", BSP_BRUSH_TYPE_WATER, DRAWN | BOTH_WAYS, BOTH_WAYS},
        {"func_group", "clip", "clip", BSP_BRUSH_TYPE_CLIP, 0, 0},
        {"func_group", "hintskip", "hint", BSP_BRUSH_TYPE_HINT, 0, BSP_SURFACE_HELPER},
        {"func_group", "skip", "hint", BSP_BRUSH_TYPE_HINT, 0, BSP_SURFACE_HELPER},
        {"func_group", "e/hint", "e/wall", BSP_BRUSH_TYPE_SOLID, SEALS, DRAWN | SEALS},
        {"func_group", "wall", "clip", BSP_BRUSH_TYPE_SOLID, DRAWN | SEALS, DRAWN | SEALS},
        {"func_group", "bevel", "wall", BSP_BRUSH_TYPE_SOLID, SEALS | BSP_SURFACE_NO_EXPAND,
         DRAWN | SEALS},
        {"func_group\" \"_noambient\" \"1", "sky", "skip", BSP_BRUSH_TYPE_SKY,
         DRAWN | SEALS | BSP_SURFACE_NO_AMBIENT, SEALS | BSP_SURFACE_NO_AMBIENT},
        {"FUNC_DETAIL", "a", "skip", BSP_BRUSH_TYPE_DETAIL, DRAWN | COLLIDES, COLLIDES},
        {"func_detail_wall", "a", "skip", BSP_BRUSH_TYPE_DETAIL_WALL, DRAWN | COLLIDES, COLLIDES},
        {"func_detail_fence", "a", "skip", BSP_BRUSH_TYPE_FENCE, DRAWN | COLLIDES, COLLIDES},
        {"func_detail_illusionary", "a", "skip", BSP_BRUSH_TYPE_ILLUSIONARY, DRAWN, 0},
        {"func_detail_illusionary\" \"_mirrorinside\" \"1", "a", "skip", BSP_BRUSH_TYPE_ILLUSIONARY,
         DRAWN | BOTH_WAYS, BOTH_WAYS},
        {"func_detail\" \"_mirrorinside\" \"1", "a", "skip", BSP_BRUSH_TYPE_DETAIL,
         DRAWN | COLLIDES, COLLIDES},
        {"func_illusionary_visblocker", "a", "skip", BSP_BRUSH_TYPE_VISBLOCKER,
         DRAWN | BLOCKS_SIGHT | BOTH_WAYS, BLOCKS_SIGHT | BOTH_WAYS},
        {"func_door", "*water", "sky", BSP_BRUSH_TYPE_SOLID, DRAWN | SEALS, DRAWN | SEALS},
        {"func_door", "clip", "clip", BSP_BRUSH_TYPE_CLIP, 0, 0},
        {"func_group", "e/a 2 16 0", "e/b", BSP_BRUSH_TYPE_FENCE, DRAWN | COLLIDES,
         DRAWN | COLLIDES},
        {"func_group", "e/a 64 0 0", "e/a 64 128 0", BSP_BRUSH_TYPE_ILLUSIONARY, DRAWN | BOTH_WAYS,
         BOTH_WAYS},
        {"func_group", "e/a 4 0 0", "e/a 4 128 0", BSP_BRUSH_TYPE_ILLUSIONARY, DRAWN, 0},
        {"func_group", "e/a 8 9 0", "e/skip", BSP_BRUSH_TYPE_LAVA, DRAWN | BOTH_WAYS, BOTH_WAYS},
        {"func_group", "e/skip", "e/skip", BSP_BRUSH_TYPE_SOLID, SEALS, SEALS},
        {"func_group", "e/skip 0 512 0", "e/skip 0 512 0", BSP_BRUSH_TYPE_HINT, 0, 0},
        {"func_group", "common/skip", "common/skip", BSP_BRUSH_TYPE_HINT, 0, 0},
        {"func_group", "e/a 0 133 0", "e/b", BSP_BRUSH_TYPE_SKY, DRAWN | SEALS, DRAWN | SEALS},
        {"func_group", "e/a 196608 128 0", "e/clip", BSP_BRUSH_TYPE_CLIP, 0, 0},
        {"func_group", "common/caulk 0 4 0", "b/a 0 4 0", BSP_BRUSH_TYPE_SOLID, SEALS,
         DRAWN | SEALS},
        {"func_group", "common/caulk", "skies/night", BSP_BRUSH_TYPE_SKY, SEALS, DRAWN | SEALS},
        {"func_group", "common/nodraw", "liquids/pool", BSP_BRUSH_TYPE_WATER, BOTH_WAYS,
         DRAWN | BOTH_WAYS},
        {"func_group", "common/botclip", "common/botclip", BSP_BRUSH_TYPE_CLIP, 0, 0},
        {"func_group", "common/trigger", "common/trigger", BSP_BRUSH_TYPE_HINT, 0, 0},
        {"trigger_push", "common/trigger", "common/trigger", BSP_BRUSH_TYPE_SOLID, SEALS, SEALS},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(cases); i++) {
        const bsp_scene *const scene =
            scene_of(*state, "a.map",
                     bsp_alloc_printf(*state, WORLD "}{\"classname\" \"%s\"\n%s}", cases[i].class,
                                      brush(*state, cases[i].first, cases[i].others)));
        if (scene->brushes.items[0].type != cases[i].type ||
            scene->surfaces.items[0].flags != cases[i].first_flags ||
            scene->surfaces.items[1].flags != cases[i].other_flags)
            fail_msg("%s with %s and %s", cases[i].class, cases[i].first, cases[i].others);
    }
}

static void sides_keep_their_numbers_and_clips_their_kind(void **state)
{
    const bsp_scene *const scene =
        scene_of(*state, "a.map",
                 bsp_alloc_printf(
                     *state, WORLD "%s%s%s%s}", brush(*state, "e/a 131072 129 -300", "e/a"),
                     brush(*state, "e/clip 65536 0 0", "e/clip 0 0 0"),
                     brush(*state, "e/clip_mon", "e/clip_mon"), brush(*state, "e/clip", "e/b")));
    assert_int_equal(scene->game, BSP_GAME_QUAKE2);
    const bsp_side_numbers *const numbers = bsp_surface_numbers(scene, &scene->surfaces.items[0]);
    assert_true(numbers && numbers->contents == 131072 && numbers->flags == 129 &&
                numbers->value == -300);
    assert_null(bsp_surface_numbers(scene, &scene->surfaces.items[1]));
    assert_non_null(bsp_surface_numbers(scene, &scene->surfaces.items[5]));
    const uint32_t clips[] = {BSP_CLIP_MONSTERS, BSP_CLIP_PLAYERS, BSP_CLIP_MONSTERS,
                              BSP_CLIP_WALKERS};
    for (size_t i = 0; i < BSP_COUNT_OF(clips); i++)
        assert_int_equal(scene->brushes.items[i].clips, clips[i]);
}

static void the_game_is_guessed_from_textures_and_numbers(void **state)
{
    static const struct {
        const char *keys, *texture;
        bsp_game_id game;
    } cases[] = {
        {"", "wall", BSP_GAME_QUAKE},
        {"", "wall 0 0 0", BSP_GAME_QUAKE},
        {"", "wall -1", BSP_GAME_HEXEN2},
        {"", "AAATRIGGER", BSP_GAME_HALF_LIFE},
        {"", "wall 0 16 0", BSP_GAME_QUAKE2},
        {"", "e1u1/wall", BSP_GAME_QUAKE2},
        {"\"wad\" \"a.wad\"\n", "wall 0 16 0", BSP_GAME_QUAKE},
        {"\"wad\" \"a.wad\"\n", "base/wall", BSP_GAME_QUAKE},
        {"", "common/caulk 0 4 0", BSP_GAME_QUAKE3},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(cases); i++) {
        const char *const text = bsp_alloc_printf(*state, WORLD "%s%s}", cases[i].keys,
                                                  brush(*state, "wall", cases[i].texture));
        if (import_text(*state, "a.map", text)->scene.game != cases[i].game)
            fail_msg("%s%s", cases[i].keys, cases[i].texture);
    }
}

static void half_life_liquids_need_valve_axes(void **state)
{
    const char *const plain =
        bsp_alloc_printf(*state, WORLD "%s}", brush(*state, "!lava", "!lava"));
    assert_int_equal(scene_of(*state, "a.map", plain)->brushes.items[0].type, BSP_BRUSH_TYPE_SOLID);
#define PAINT " !lava [ 1 2 3 0 ] [ 3 1 1 0 ] 0 1 1\n"
    const char *const valve =
        WORLD "{\n( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 )" PAINT "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )" PAINT
              "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )" PAINT "( 64 0 0 ) ( 0 0 64 ) ( 0 64 0 )" PAINT "}\n}";
#undef PAINT
    assert_int_equal(scene_of(*state, "a.map", valve)->brushes.items[0].type, BSP_BRUSH_TYPE_LAVA);
}

static void strings_keep_their_bytes(void **state)
{
    const bsp_scene *const scene = scene_of(
        *state, "a.map",
        "Version 2\n; QuArK's comment\n/// TrenchBroom's\n" WORLD
        "\"wad\" \"c:\\wads\\\"\n\"say\" \"a \\\"b\\\" c\\n\"\n\"glyphs\" \"\xe8\xe9 // ;\"\n"
        "\"twice\" \"1\"\n\" twice \" \"2\"\n\"long\" \"one\r\ntwo\"\n\"last\" \"\\\"}\x1a");
    assert_string_equal(bsp_scene_value(scene, 0, "wad"), "c:\\wads\\");
    assert_string_equal(bsp_scene_value(scene, 0, "say"), "a \\\"b\\\" c\\n");
    assert_string_equal(bsp_scene_value(scene, 0, "glyphs"), "\xe8\xe9 // ;");
    assert_string_equal(bsp_scene_value(scene, 0, "twice"), "2");
    assert_string_equal(bsp_scene_value(scene, 0, "long"), "one\ntwo");
    assert_string_equal(bsp_scene_value(scene, 0, "last"), "\\");
    assert_int_equal(scene->pairs.count, 7);

    const char *const quoted = world_with(*state, brush(*state, "\"a\\\\b\\\"c\"", "MiXed"));
    assert_string_equal(material_of(scene_of(*state, "a.map", quoted), 0), "a\\b\"c");
    assert_string_equal(material_of(scene_of(*state, "a.map", quoted), 1), "MiXed");
}

static void only_placed_point_entities_are_seeds(void **state)
{
    const imported *const result = import_text(
        *state, "a.map",
        bsp_alloc_printf(*state,
                         WORLD "\"origin\" \"1 1 1\"}\n"
                               "{\"classname\" \"light\" \"origin\" \"1 2.5 3\"}\n"
                               "{\"classname\" \"light\" \"origin\" \"0 0 0\"}\n"
                               "{\"classname\" \"info_player_start\" \"origin\" \"0 0 0\"}\n"
                               "{\"classname\" \"light\" \"origin\" \"1 1 1\" \"_nofill\" \"1\"}\n"
                               "{\"classname\" \"light\" \"origin\" \"1 1\"}\n"
                               "{\"classname\" \"func_wall\" \"origin\" \"1 1 1\" %s}",
                         brush(*state, "a", "a")));
    static const uint32_t flags[] = {
        0, BSP_ENTITY_SEED, 0, BSP_ENTITY_SEED | BSP_ENTITY_PLAYER, 0, 0, 0};
    assert_int_equal(result->scene.entities.count, BSP_COUNT_OF(flags));
    for (size_t i = 0; i < BSP_COUNT_OF(flags); i++)
        assert_int_equal(result->scene.entities.items[i].flags, flags[i]);
    assert_near(result->scene.entities.items[1].origin.y, 2.5);
    assert_message(&result->warning, 8, "not three numbers");
}

static void groups_nest_and_omitted_layers_vanish(void **state)
{
    const bsp_scene *const scene = sample(*state, "layers.map");
    const bsp_object *const objects = scene->objects.items;
    assert_int_equal(scene->entities.count, 4);
    assert_int_equal(scene->brushes.count, 3);
    assert_int_equal(objects[1].parent, 2);
    assert_int_equal(objects[2].parent, 3);
    assert_int_equal(objects[3].parent, BSP_NONE);
    assert_int_equal(objects[1].model, 1);
    assert_int_equal(objects[2].model, 0);
    assert_int_equal(objects[2].mobility, 2);
    assert_int_equal(scene->entities.items[2].flags, BSP_ENTITY_MERGED);
    assert_string_equal(bsp_scene_string(scene, objects[2].name), "crate");
    assert_brush_spans(*state, scene, 2, bsp_vec3_of(0, 0, 0), bsp_vec3_of(16, 16, 16));

    const char *const text = sample_text(*state, "layers.map");
    const bsp_scene *const rest =
        scene_of(*state, "a.map",
                 replaced(*state, text, "\"worldspawn\"",
                          "\"worldspawn\" \"_tb_layer_omit_from_export\" \"1\""));
    assert_int_equal(rest->brushes.count, 2);
    assert_string_equal(material_of(rest, 0), "door");
    const imported *const circle = import_text(
        *state, "a.map", replaced(*state, text, "\"_tb_layer\" \"1\"", "\"_tb_group\" \"3\""));
    assert_non_null(strstr(circle->warning.message, "inside itself"));
    assert_int_equal(circle->scene.objects.items[2].parent, BSP_NONE);
}

static void pivots_move_a_model(void **state)
{
    const bsp_scene *scene = sample(*state, "layers.map");
    assert_string_equal(bsp_scene_value(scene, 1, "origin"), "2.5 2.5 2.5");
    assert_brush_spans(*state, scene, 1, bsp_vec3_of(-2.5, -2.5, -2.5),
                       bsp_vec3_of(29.5, 29.5, 29.5));

    scene =
        scene_of(*state, "a.map",
                 bsp_alloc_printf(*state,
                                  WORLD "}{\"classname\" \"rotate_object\" \"target\" \"hinge\" "
                                        "\"_noclipfaces\" \"1\" %s}"
                                        "{\"targetname\" \"hinge\" \"origin\" \"-10 0 100\"}",
                                  brush(*state, "a", "a")));
    assert_string_equal(bsp_scene_value(scene, 1, "origin"), "-10 0 100");
    assert_brush_spans(*state, scene, 0, bsp_vec3_of(10, 0, -100), bsp_vec3_of(74, 64, -36));
    assert_int_equal(scene->brushes.items[0].flags, BSP_BRUSH_KEEPS_FACES);
}

static void prefabs_are_placed(void **state)
{
    const imported *const result =
        import_text(*state, sample_path(*state, "prefabs.map"), sample_text(*state, "prefabs.map"));
    const bsp_scene *const scene = &result->scene;
    assert_int_equal(result->status, BSP_OK);
    assert_int_equal(scene->entities.count, 3);
    assert_string_equal(bsp_scene_value(scene, 1, "classname"), "func_door");
    assert_string_equal(bsp_scene_value(scene, 1, "origin"), "0 0 0");
    assert_int_equal(scene->entities.items[2].flags, BSP_ENTITY_MERGED);
    assert_brush_spans(*state, scene, 0, bsp_vec3_of(-32, 0, 100), bsp_vec3_of(0, 32, 132));
    assert_brush_spans(*state, scene, 1, bsp_vec3_of(-16, 64, 100), bsp_vec3_of(0, 80, 116));
    assert_brush_spans(*state, scene, 2, bsp_vec3_of(0, 0, 0), bsp_vec3_of(16, 16, 32));
    assert_int_equal(scene->brushes.items[2].type, BSP_BRUSH_TYPE_DETAIL);

    const uint32_t post = scene->brushes.items[1].object;
    const char *const path = sample_path(*state, "prefabs/post.map");
    assert_int_equal(scene->objects.items[post].model, 1);
    assert_string_equal(bsp_scene_string(scene, scene->objects.items[post].file),
                        "prefabs/post.map");
    assert_string_equal(bsp_scene_place(scene, post, 1).file, path);
    assert_int_equal(result->source.paths.count, 3);
    assert_string_equal(result->source.paths.items[2], path);
}

static bsp_status load_fixed_text(void *context, bsp_arena *arena, const char *path, bsp_bytes *out,
                                  bsp_error *err)
{
    (void)arena, (void)path, (void)err;
    *out = *(const bsp_bytes *)context;
    return BSP_OK;
}

#define PREFAB(name) "{\"classname\" \"misc_external_map\" \"_external_map\" \"" name "\"}\n"

static const imported *import_around(bsp_arena *arena, const char *prefab)
{
    bsp_bytes contents = {(const uint8_t *)prefab, strlen(prefab)};
    bsp_import_options options = bsp_import_defaults();
    options.loader = (bsp_loader){load_fixed_text, &contents};
    return import_with(arena, "maps/a.map", "{}\n" PREFAB("b.map"), options);
}

static void bad_prefabs_are_refused(void **state)
{
    assert_refused(import_around(*state, "{}\n" PREFAB("x/../a.map")), 2, "includes itself");
    assert_refused(import_around(*state, "{}\n" PREFAB("x/b.map")), 2, "limit of 16");
    assert_refused(import_around(*state, "{}\n" PREFAB("")), 2, "needs a file name");
    assert_refused(import_around(*state, "{\n\n?"), 3, "found '?'");
    assert_string_equal(import_around(*state, "{\n\n?")->err.file, "maps/b.map");

    const char *const path = sample_path(*state, "a.map");
    assert_refused(import_text(*state, path, "{}\n" PREFAB("absent.map")), 2, "cannot open");
    assert_refused(import_text(*state, path, "{}\n" PREFAB("prefabs")), 2, "not a regular file");
    const char *const text = sample_text(*state, "prefabs.map");
    assert_refused(import_text(*state, path, replaced(*state, text, "-2 1 1", "0")), 11, "scale");
    assert_refused(import_text(*state, path, replaced(*state, text, "0 0 100", "0 0 16777200")), 3,
                   "out of range");
}

static void faults_name_their_line_and_cause(void **state)
{
    static const struct {
        const char *from, *to;
        uint32_t line;
        const char *message;
    } cases[] = {
        {"( 64 0 0 )", "( nan 0 0 )", 7, "entity 0 (worldspawn), brush 0: a number is NaN"},
        {"( 64 0 0 )", "( -1.#IND 0 0 )", 7, "NaN"},
        {"( 64 0 0 )", "( 16777216 0 0 )", 7, "16777216 is out of range"},
        {"( 64 0 0 )", "( 6,4 0 0 )", 7, "expected a number, but found '6,4'"},
        {"( 64 0 0 )", "( 64 0 0", 7, "expected ')'"},
        {"}\n}\n", "}\n", 9, "but the file ends"},
        {"}\n}\n", "}\n}\n}", 10, "the '{' that starts an entity"},
        {"}\n}\n", "}\n{\n\"a\" \"b\"}", 10, "may lack its '}'"},
        {"worldspawn\"", "worldspawn\n\"a\" \"b\"", 2, "closing quote is missing"},
        {" \"worldspawn\"", "", 2, "expected a value"},
        {"worldspawn", "light", 1, "must be worldspawn"},
        {"}\n}\n", "}\n}\n{\"origin\" \"0 nan 0\"}", 10, "origin is NaN"},
    };
    const char *const text = world_with(*state, brush(*state, "first", "last"));
    for (size_t i = 0; i < BSP_COUNT_OF(cases); i++)
        assert_refused(
            import_text(*state, "a.map", replaced(*state, text, cases[i].from, cases[i].to)),
            cases[i].line, cases[i].message);
    for (int length = 0; text[length + 1]; length++)
        assert_int_equal(
            import_text(*state, "a.map", bsp_alloc_printf(*state, "%.*s", length, text))->status,
            BSP_BAD_INPUT);
    assert_refused(import_text(*state, "a.map", "// Nothing\n"), 2, "no entities");
    assert_refused(import_text(*state, "a.map", "\xff\xfe{"), 1, "UTF-16");
    assert_refused(import_text(*state, "a.txt", text), 0, "unknown format");

    bsp_buffer many = {0};
    bsp_buffer_printf(*state, &many, "{{");
    for (int i = 0; i <= BSP_MOST_BRUSH_SIDES; i++)
        bsp_buffer_printf(*state, &many, "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1\n");
    assert_refused(import_text(*state, "a.map", (const char *)many.items), BSP_MOST_BRUSH_SIDES + 1,
                   "at most 4096 sides");
}

static void oddities_get_warnings(void **state)
{
    const char *const mixed = world_with(*state, brush(*state, "*water", "sky1"));
    assert_message(&import_text(*state, "a.map", mixed)->warning, 3, "different contents");
    const char *const origin = world_with(*state, brush(*state, "origin", "origin"));
    assert_message(&import_text(*state, "a.map", origin)->warning, 3, "belongs to the world");
    const char *const tiny = replaced(*state, mixed, "*water 0 0 0 1 1", "sky 0 0 0 1e-300 1");
    const imported *const reset = import_text(*state, "a.map", tiny);
    assert_message(&reset->warning, 4, "resetting a texture alignment");
    assert_maps(&reset->scene, 0, bsp_vec3_of(1, 2, 3), 2, -3);
}

static void the_way_a_file_is_saved_changes_nothing(void **state)
{
    const char *const text = replaced(*state, sample_text(*state, "dialects.map"), "old ", "old_");
    const bsp_scene *const clean = scene_of(*state, "a.map", text);
    static const char *const changes[][2] = {
        {"\n", "\r\n"},   {"\n", "\r"}, {"\n", " \n\n\t"}, {" (", "\t("},
        {" 0 ", "\t0  "}, {"( ", "("},  {" )", ")"},       {"// A", "\xef\xbb\xbf// A"}};
    for (size_t i = 0; i < BSP_COUNT_OF(changes); i++) {
        const char *const changed = replaced(*state, text, changes[i][0], changes[i][1]);
        assert_same_scene(
            clean, scene_of(*state, "A.MAP", replaced(*state, changed, "100\t0  ", "100 0 ")));
    }
}

static const imported *import_on(bsp_arena *arena, const char *text, uint32_t workers)
{
    bsp_import_options options = bsp_import_defaults();
    options.finish.workers = workers;
    return import_with(arena, "a.map", text, options);
}

/* With decoys, most of what looks like a brush is inside a string. */
static void threads_change_nothing(void **state)
{
    for (int decoys = 0; decoys < 2; decoys++) {
        bsp_buffer buffer = {0};
        for (int i = 0; i < 3000; i++)
            bsp_buffer_printf(*state, &buffer, "{\n\"a\" \"%s\"\n%s}\n",
                              decoys ? "\n{\n(\n{\n(" : "",
                              brush(*state, bsp_alloc_printf(*state, "t%d", i % 97), "wall"));
        const char *const text = (const char *)buffer.items;
        const bsp_scene *const alone = &import_on(*state, text, 1)->scene;
        assert_int_equal(alone->brushes.count, 3000);
        const char *const faulty = bsp_alloc_printf(*state, "%s{{?", text);
        for (uint32_t workers = 2; workers <= 5; workers++) {
            const bsp_scene *const shared = &import_on(*state, text, workers)->scene;
            assert_same_scene(alone, shared);
            ASSERT_SAME_ARRAY(alone, shared, surfaces);
            assert_refused(import_on(*state, faulty, workers), 3000 * (decoys ? 13 : 9) + 1,
                           "entity 3000 (no classname), brush 0");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(each_dialect_gives_its_shape_and_mapping),
        UNIT_TEST(patches_become_detail_that_faces_up),
        UNIT_TEST(textures_and_classes_give_type_and_flags),
        UNIT_TEST(sides_keep_their_numbers_and_clips_their_kind),
        UNIT_TEST(the_game_is_guessed_from_textures_and_numbers),
        UNIT_TEST(half_life_liquids_need_valve_axes),
        UNIT_TEST(strings_keep_their_bytes),
        UNIT_TEST(only_placed_point_entities_are_seeds),
        UNIT_TEST(groups_nest_and_omitted_layers_vanish),
        UNIT_TEST(pivots_move_a_model),
        UNIT_TEST(prefabs_are_placed),
        UNIT_TEST(bad_prefabs_are_refused),
        UNIT_TEST(faults_name_their_line_and_cause),
        UNIT_TEST(oddities_get_warnings),
        UNIT_TEST(the_way_a_file_is_saved_changes_nothing),
        UNIT_TEST(threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
