/* The scene: what every reader yields, and what a compiled file is checked against.
 *
 * A reader adds entities, objects, brushes and polygons with their points as given, then calls
 * bsp_scene_finish, which chooses the grid and makes the exact planes. Records link by index and
 * are stored in a .bspz as they stand, so they have no padding; see bspz(5). */
#ifndef BSP_SCENE_SCENE_H
#define BSP_SCENE_SCENE_H

#include "common/game/game.h"
#include "common/geometry/corner.h"
#include "common/scene/precedence.h"

/* Where a string starts in the scene's text. Strings are raw bytes and end with a NUL. */
typedef uint32_t bsp_string;

enum { BSP_EMPTY_STRING = 0 };

typedef struct bsp_pair {
    bsp_string key, value;
} bsp_pair;

enum bsp_entity_flags {
    BSP_ENTITY_SEED = 1 << 0,    /* A point entity whose origin should lie inside the level. */
    BSP_ENTITY_PLAYER = 1 << 1,  /* A seed where a player appears. */
    BSP_ENTITY_MERGED = 1 << 2,  /* A group, a layer or the like: in the world, not for the game. */
    BSP_ENTITY_ROTATES = 1 << 3, /* A rotate_* entity that turns about its target. */
    BSP_ENTITY_FLAGS = (1 << 4) - 1
};

typedef struct bsp_entity {
    bsp_vec3 origin; /* Zero if it has none. */
    bsp_range pairs; /* Keys are distinct. */
    uint32_t model;  /* The model that its brushes belong to, or BSP_NONE. */
    uint32_t flags;
    bsp_string file; /* Empty for the main input. */
    uint32_t line;
} bsp_entity;

/* A part of a model: an entity's brushes, a group, a layer, a mesh object. */
typedef struct bsp_object {
    double transform[3][4]; /* From the points as given to the model's space. */
    bsp_string name;
    bsp_string file;    /* The file that defines it; empty for the main input. */
    uint32_t parent;    /* An object, or BSP_NONE. */
    uint32_t entity;    /* Or BSP_NONE. */
    uint32_t model;     /* 0 is the world. */
    uint32_t mobility;  /* Not counting its ancestors; see mobility.h. */
    uint32_t last_edit; /* Of equally mobile objects, the one edited later lies deeper. */
    uint32_t reserved;
} bsp_object;

/* Texture coordinates of a point p as given: s = (p, 1) . rows[0] and t = (p, 1) . rows[1]. */
typedef struct bsp_mapping {
    double rows[2][4];
} bsp_mapping;

enum bsp_brush_flags {
    BSP_BRUSH_KEEPS_FACES = 1 << 0, /* If it is see-through, its own kind does not hide them. */
    BSP_BRUSH_FLAGS = (1 << 1) - 1
};

/* Making a brush's polygons takes time in the square of its sides. Real ones have a few hundred. */
enum { BSP_MOST_BRUSH_SIDES = 4096 };

/* A convex volume: the space behind all its sides. */
typedef struct bsp_brush {
    bsp_range sides; /* Surfaces. */
    uint32_t object;
    uint32_t type; /* A bsp_brush_type. */
    uint32_t flags;
    uint32_t line;
    uint32_t clips;            /* For a clip brush, bsp_clips; else 0. */
    uint32_t omitted_hulls;    /* Bit h is set if it is left out of collision hull h, from 1 up. */
    int32_t chop_order;        /* Of flush sides of equal rank, that with the higher shows. */
    uint32_t texture_contents; /* What its textures ask for, though its entity may make it solid. */
} bsp_brush;

/* The three numbers that Quake 2 and its heirs write after a side's texture, as written. */
typedef struct bsp_side_numbers {
    uint32_t contents, flags;
    int32_t value;
} bsp_side_numbers;

enum bsp_surface_flags {
    BSP_SURFACE_DRAWN = 1 << 0,
    BSP_SURFACE_COLLIDES = 1 << 1,
    BSP_SURFACE_OCCLUDES = 1 << 2, /* Blocks sight from its front, if it is structure. */
    BSP_SURFACE_TWO_SIDED = 1 << 3,
    BSP_SURFACE_HELPER = 1 << 4,  /* A splitter and nothing else. */
    BSP_SURFACE_DETAIL = 1 << 5,  /* A polygon that is no structure. A side goes by its brush. */
    BSP_SURFACE_CLOSED = 1 << 6,  /* A polygon of a closed shell, which encloses solid. */
    BSP_SURFACE_REPEATS = 1 << 7, /* Its mapping counts repeats of the texture, not texels. */
    BSP_SURFACE_SCREEN = 1 << 8,  /* Closed and detail, yet a sheet of the structure. */
    BSP_SURFACE_OCCLUDES_BEHIND = 1 << 9, /* If it occludes, from its back as well. */
    BSP_SURFACE_NO_EXPAND = 1 << 10,      /* A side that stays where it is in collision hulls. */
    BSP_SURFACE_NO_AMBIENT = 1 << 11,     /* Its texture makes no ambient sound. */
    BSP_SURFACE_FLAGS = (1 << 12) - 1,

    BSP_SURFACE_BLOCKS_BOTH_WAYS = BSP_SURFACE_TWO_SIDED | BSP_SURFACE_OCCLUDES_BEHIND
};

/* A side of a brush, or a convex polygon on its own. */
typedef struct bsp_surface {
    bsp_plane_ref plane;
    uint32_t material;
    uint32_t mapping;
    uint32_t flags;
    uint32_t brush; /* BSP_NONE for a polygon. */
    uint32_t object;
    uint32_t line;
    /* A side has three points, clockwise from outside. A polygon has its corners,
     * counter-clockwise from the front, and as many edge planes: edge i leaves corner i. */
    bsp_range points;
    union {
        uint32_t first_edge; /* Of a polygon. */
        uint32_t numbers;    /* Of a side: 0 if it has none, else 1 + its place in side_numbers. */
    };
} bsp_surface;

typedef enum bsp_source_kind {
    BSP_SOURCE_MESH,
    BSP_SOURCE_MAP,  /* Its world is brushes, to be filled around. */
    BSP_SOURCE_PLAN, /* Only upright walls, and the world ends at their top and bottom. */
    BSP_SOURCE_KIND_COUNT
} bsp_source_kind;

typedef enum bsp_up_axis { BSP_UP_Y = 1, BSP_UP_Z = 2 } bsp_up_axis;

/* How far the compiled geometry may differ from the input, in the input's units. */
typedef struct bsp_precision {
    double step;  /* Of the grid; a power of two. */
    double weld;  /* How far a brush side may move to join another's plane. */
    double crack; /* Openings narrower than this may be plugged to stop a leak. */
    bsp_vec3
        origin; /* Where the grid's zero lies. It is 0 0 0 unless a mesh or plan is far away. */
} bsp_precision;

/* A polygon as a reader found it, before it is snapped to the grid. It may be concave or bent. */
typedef struct bsp_outline {
    bsp_range corners;
    uint32_t material;
    uint32_t flags;
    uint32_t object;
    uint32_t line;
} bsp_outline;

typedef struct bsp_outline_corner {
    bsp_vec3 at;
    double s, t;
} bsp_outline_corner;

/* A file that the main input includes. Its name is stored, and so is taken from that input's
 * folder; its path is for messages, and so is taken from the working folder. */
typedef struct bsp_included_file {
    bsp_string name;
    const char *path;
} bsp_included_file;

typedef struct bsp_scene {
    bsp_arena *arena; /* Borrowed; the arrays grow in it. */
    bsp_precision precision;
    uint32_t up;          /* A bsp_up_axis. */
    uint32_t outside;     /* The world's contents far from all geometry: empty or solid. */
    uint32_t model_count; /* The world included. */
    uint32_t kind;        /* A bsp_source_kind. */
    uint32_t game;        /* The bsp_game_id that a map was read for. */
    bsp_precedence precedence;

    BSP_ARRAY(char) text;
    BSP_ARRAY(bsp_pair) pairs;
    BSP_ARRAY(bsp_entity) entities;
    BSP_ARRAY(bsp_object) objects;
    BSP_ARRAY(bsp_string) materials;
    BSP_ARRAY(bsp_mapping) mappings;
    BSP_ARRAY(bsp_side_numbers) side_numbers;
    BSP_ARRAY(bsp_brush) brushes;
    BSP_ARRAY(bsp_surface) surfaces;
    BSP_ARRAY(bsp_vec3) points; /* As given. */
    bsp_indices edges;          /* Plane references. */
    bsp_plane_table planes;
    bsp_buffer doom_wad; /* For a Doom level, a WAD with its lumps alone; else empty. */

    BSP_ARRAY(bsp_included_file) included; /* Empty once the scene has been stored. */

    /* Only while the scene is being read. */
    BSP_ARRAY(bsp_outline) outlines;
    BSP_ARRAY(bsp_outline_corner) outline_corners;
    bsp_hash_index material_index, mapping_index, side_numbers_index;
} bsp_scene;

static inline bool bsp_scene_is_map(const bsp_scene *scene)
{
    return scene->kind == BSP_SOURCE_MAP;
}

static inline bool bsp_scene_is_mesh(const bsp_scene *scene)
{
    return scene->kind == BSP_SOURCE_MESH;
}

static inline bool bsp_scene_is_plan(const bsp_scene *scene)
{
    return scene->kind == BSP_SOURCE_PLAN;
}

/* An empty mesh with no objects. */
void bsp_scene_init(bsp_scene *scene, bsp_arena *arena, bsp_up_axis up);

/* Valid until the next string is added. */
static inline const char *bsp_scene_string(const bsp_scene *scene, bsp_string string)
{
    return scene->text.items + string;
}

static inline const char *bsp_scene_material_name(const bsp_scene *scene, uint32_t material)
{
    return bsp_scene_string(scene, scene->materials.items[material]);
}

/* The bytes must hold no NUL, and must not lie in the scene's own text. */
bsp_string bsp_scene_add_string(bsp_scene *scene, const char *bytes, size_t length);

/* These find or add. */
uint32_t bsp_scene_material(bsp_scene *scene, const char *name, size_t length);
uint32_t bsp_scene_mapping(bsp_scene *scene, const bsp_mapping *mapping);

/* Finds or adds, and returns the value for a side's `numbers`. */
uint32_t bsp_scene_side_numbers(bsp_scene *scene, const bsp_side_numbers *numbers);

/* NULL for a polygon, or for a side that was written without them. */
static inline const bsp_side_numbers *bsp_surface_numbers(const bsp_scene *scene,
                                                          const bsp_surface *surface)
{
    return surface->brush == BSP_NONE || surface->numbers == 0
               ? NULL
               : &scene->side_numbers.items[surface->numbers - 1];
}

/* Whether brush a's side shows where it is flush with brush b's: by face rank, then by chop order,
 * and then the later brush wins. */
static inline bool bsp_brush_outranks(const bsp_scene *scene, uint32_t a, uint32_t b)
{
    const bsp_brush *const first = &scene->brushes.items[a];
    const bsp_brush *const second = &scene->brushes.items[b];
    const int ranks = scene->precedence.rows[first->type].face_rank -
                      scene->precedence.rows[second->type].face_rank;
    if (ranks != 0)
        return ranks > 0;
    return first->chop_order != second->chop_order ? first->chop_order > second->chop_order : a > b;
}

/* The mapping that gives three corners their coordinates, and is constant across their plane. */
bsp_mapping bsp_mapping_through(const bsp_outline_corner corners[3]);

/* s for row 0, and t for row 1. */
static inline double bsp_mapping_at(const bsp_mapping *mapping, int row, bsp_vec3 given)
{
    const double *const terms = mapping->rows[row];
    return bsp_vec3_dot(bsp_vec3_of(terms[0], terms[1], terms[2]), given) + terms[3];
}

/* A surface's mapping of points in its model's space. It is not finite if the object is flat. */
bsp_mapping bsp_placed_mapping(const bsp_scene *scene, const bsp_surface *surface);

/* The same with t counted from the top of the texture, as a map has it. A mesh counts upward. */
bsp_mapping bsp_placed_mapping_from_top(const bsp_scene *scene, const bsp_surface *surface);

/* Only a finite mapping may be stored. Three corners in line give one that is not. */
bool bsp_mapping_is_finite(const bsp_mapping *mapping);

/* Adds an object that is static, unnamed, untransformed and without parent or entity. */
uint32_t bsp_scene_add_object(bsp_scene *scene, uint32_t model);

/* NULL if the entity lacks the key. */
const char *bsp_scene_value(const bsp_scene *scene, uint32_t entity, const char *key);

/* A hash of the keys that an object's entity has for other tools, such as "_phong". Faces that
 * differ in these must stay apart. It is 0 for none, and for worldspawn. */
uint32_t bsp_scene_tool_keys_hash(const bsp_scene *scene, uint32_t object);

/* Where in the source a line of an object is, for messages. */
bsp_place bsp_scene_place(const bsp_scene *scene, uint32_t object, uint32_t line);
bsp_place bsp_scene_entity_place(const bsp_scene *scene, uint32_t entity);

/* "entity 3 (func_door), brush 12", counting from 0 as editors do. */
const char *bsp_scene_describe_brush(bsp_arena *arena, const bsp_scene *scene, uint32_t brush);

/* An entity on the surface of a brush may have been meant for either side of it. So a seed must
 * stand clear, with the centre and the corners of a small cube around it all in the open. */
enum { BSP_SEED_PROBES = 9 };
bsp_grid_point bsp_seed_probe(const bsp_scene *scene, bsp_vec3 steps, unsigned probe);

static inline bsp_vec3 bsp_scene_to_units(const bsp_scene *scene, bsp_vec3 steps)
{
    return bsp_vec3_add(bsp_vec3_scale(steps, scene->precision.step), scene->precision.origin);
}

static inline bsp_vec3 bsp_scene_to_steps(const bsp_scene *scene, bsp_vec3 units)
{
    return bsp_vec3_scale(bsp_vec3_sub(units, scene->precision.origin), 1 / scene->precision.step);
}

/* A point as given, moved into its model's space and measured in steps. */
static inline bsp_vec3 bsp_scene_point_in_steps(const bsp_scene *scene, uint32_t object,
                                                bsp_vec3 given)
{
    bsp_vec3 placed;
    for (int axis = 0; axis < 3; axis++) {
        const double *const row = scene->objects.items[object].transform[axis];
        placed.v[axis] = row[0] * given.x + row[1] * given.y + row[2] * given.z + row[3];
    }
    return bsp_scene_to_steps(scene, placed);
}

/* A plane's distance from zero along its normal, in the source's units. */
static inline double bsp_scene_plane_offset(const bsp_scene *scene, bsp_plane_ref ref)
{
    const bsp_plane *const planes = scene->planes.list.items;
    return bsp_plane_offset(planes, ref) * scene->precision.step +
           bsp_vec3_dot(bsp_plane_normal(planes, ref), scene->precision.origin);
}

/* In the source's units, more than the error of a position. Doubles are coarser far from zero. */
static inline double bsp_scene_rounding(const bsp_scene *scene)
{
    return BSP_ROUNDING * scene->precision.step +
           bsp_vec3_length(scene->precision.origin) * 0x1p-49;
}

/* Whether a polygon with these flags is structural, so that it bounds the clusters. */
static inline bool bsp_polygon_is_structure(uint32_t flags)
{
    return !(flags & BSP_SURFACE_DETAIL) || flags & BSP_SURFACE_SCREEN;
}

/* The structure's contents far from all geometry: empty if the world's shells are all detail. */
bsp_contents bsp_structure_outside(const bsp_scene *scene);

/* Whether its transform turns solids inside out. */
bool bsp_object_mirrors(const bsp_object *object);

/* Whether the surface's visible parts become faces. */
bool bsp_surface_makes_faces(const bsp_scene *scene, const bsp_surface *surface);

#endif
