/* The scene: what every reader yields, and what a compiled file is checked against.
 *
 * A reader adds entities, objects, brushes and polygons with their points as given, then calls
 * bsp_scene_finish, which chooses the grid and makes the exact planes. Records link by index and
 * are stored in a .bspz as they stand, so they have no padding; see bspz(5). */
#ifndef BSP_SCENE_SCENE_H
#define BSP_SCENE_SCENE_H

#include "common/geometry/plane.h"

/* What fills a place, as a user of the tree sees it. */
typedef enum bsp_contents {
    BSP_CONTENTS_EMPTY,
    BSP_CONTENTS_SOLID,
    BSP_CONTENTS_SKY,
    BSP_CONTENTS_WATER,
    BSP_CONTENTS_SLIME,
    BSP_CONTENTS_LAVA,
    BSP_CONTENTS_COUNT
} bsp_contents;

const char *bsp_contents_name(bsp_contents contents);

static inline bool bsp_contents_is_open(bsp_contents contents)
{
    return contents != BSP_CONTENTS_SOLID && contents != BSP_CONTENTS_SKY;
}

/* Which contents win where a mobile object overlaps another, or open space of the static scene. */
static inline bsp_contents bsp_stronger_contents(bsp_contents a, bsp_contents b)
{
    if (bsp_contents_is_open(a) != bsp_contents_is_open(b))
        return bsp_contents_is_open(a) ? b : a;
    return bsp_contents_is_open(a) ? BSP_MAX(a, b) : BSP_MIN(a, b);
}

/* What a brush is made of, weakest first. Where brushes overlap the strongest fills the place. */
typedef enum bsp_brush_type {
    BSP_BRUSH_TYPE_CLIP,        /* Only for collision hulls; no part of the tree. */
    BSP_BRUSH_TYPE_HINT,        /* Empty; its helper faces force splits. */
    BSP_BRUSH_TYPE_ILLUSIONARY, /* Empty, but drawn. */
    BSP_BRUSH_TYPE_VISBLOCKER,  /* Empty, but its faces block sight. */
    BSP_BRUSH_TYPE_WATER,
    BSP_BRUSH_TYPE_SLIME,
    BSP_BRUSH_TYPE_LAVA,
    BSP_BRUSH_TYPE_FENCE,       /* Solid detail that hides no other kind of face. */
    BSP_BRUSH_TYPE_DETAIL_WALL, /* Solid detail that hides a stronger face only by covering it all.
                                 */
    BSP_BRUSH_TYPE_DETAIL,
    BSP_BRUSH_TYPE_SKY,
    BSP_BRUSH_TYPE_SOLID,
    BSP_BRUSH_TYPE_COUNT
} bsp_brush_type;

bsp_contents bsp_brush_type_contents(bsp_brush_type type);

static inline bool bsp_brush_type_is_liquid(bsp_brush_type type)
{
    return type >= BSP_BRUSH_TYPE_WATER && type <= BSP_BRUSH_TYPE_LAVA;
}

static inline bool bsp_brush_type_is_opaque(bsp_brush_type type)
{
    return type >= BSP_BRUSH_TYPE_DETAIL_WALL;
}

static inline bool bsp_brush_type_seals(bsp_brush_type type)
{
    return type >= BSP_BRUSH_TYPE_SKY;
}

/* Whether such brushes are structural, so that their planes bound the clusters. */
static inline bool bsp_brush_type_is_structure(bsp_brush_type type)
{
    return bsp_brush_type_seals(type) || bsp_brush_type_is_liquid(type) ||
           type == BSP_BRUSH_TYPE_HINT || type == BSP_BRUSH_TYPE_VISBLOCKER;
}

/* Where a string starts in the scene's text. Strings are raw bytes and end with a NUL. */
typedef uint32_t bsp_string;

enum { BSP_EMPTY_STRING = 0 };

typedef struct bsp_pair {
    bsp_string key, value;
} bsp_pair;

enum bsp_entity_flags {
    BSP_ENTITY_SEED = 1 << 0,   /* A point entity whose origin should lie inside the level. */
    BSP_ENTITY_PLAYER = 1 << 1, /* A seed where a player appears. */
    BSP_ENTITY_MERGED = 1 << 2, /* A group, a layer or the like: in the world, not for the game. */
    BSP_ENTITY_FLAGS = (1 << 3) - 1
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
    uint32_t matter;
    uint32_t flags;
    uint32_t line;
} bsp_brush;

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
    BSP_SURFACE_FLAGS = (1 << 10) - 1,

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
    uint32_t first_edge;
} bsp_surface;

typedef enum bsp_up_axis { BSP_UP_Y = 1, BSP_UP_Z = 2 } bsp_up_axis;

/* How far the compiled geometry may differ from the input, in the input's units. */
typedef struct bsp_precision {
    double step;  /* Of the grid; a power of two. */
    double weld;  /* How far a brush side may move to join another's plane. */
    double crack; /* Openings narrower than this may be plugged to stop a leak. */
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
    uint32_t is_plan;     /* Only upright walls, and the world ends at their top and bottom. */

    BSP_ARRAY(char) text;
    BSP_ARRAY(bsp_pair) pairs;
    BSP_ARRAY(bsp_entity) entities;
    BSP_ARRAY(bsp_object) objects;
    BSP_ARRAY(bsp_string) materials;
    BSP_ARRAY(bsp_mapping) mappings;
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
    bsp_hash_index material_index, mapping_index;
} bsp_scene;

/* Whether its world is brushes to be filled around, and no mesh or plan. */
static inline bool bsp_scene_is_map(const bsp_scene *scene)
{
    return scene->entities.count > 0 && !scene->is_plan;
}

/* An empty world with no objects. */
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

/* Only a finite mapping may be stored. Three corners in line give one that is not. */
bool bsp_mapping_is_finite(const bsp_mapping *mapping);

/* Adds an object that is static, unnamed, untransformed and without parent or entity. */
uint32_t bsp_scene_add_object(bsp_scene *scene, uint32_t model);

/* NULL if the entity lacks the key. */
const char *bsp_scene_value(const bsp_scene *scene, uint32_t entity, const char *key);

/* A hash of the keys that an object's entity has for other tools, such as "_phong". Faces that
 * differ in these must stay apart. It is 0 for none, and for worldspawn. */
uint32_t bsp_scene_styling(const bsp_scene *scene, uint32_t object);

/* Where in the source a line of an object is, for messages. */
bsp_place bsp_scene_place(const bsp_scene *scene, uint32_t object, uint32_t line);
bsp_place bsp_scene_entity_place(const bsp_scene *scene, uint32_t entity);

/* "entity 3 (func_door), brush 12", counting from 0 as editors do. */
const char *bsp_scene_describe_brush(bsp_arena *arena, const bsp_scene *scene, uint32_t brush);

/* A point as given, moved into its model's space and measured in steps. */
bsp_vec3 bsp_scene_point_in_steps(const bsp_scene *scene, uint32_t object, bsp_vec3 given);

/* An entity on the surface of a brush may have been meant for either side of it. So a seed must
 * stand clear, with the centre and the corners of a small cube around it all in the open. */
enum { BSP_SEED_PROBES = 9 };
bsp_grid_point bsp_seed_probe(const bsp_scene *scene, bsp_vec3 steps, unsigned probe);

static inline bsp_vec3 bsp_scene_to_units(const bsp_scene *scene, bsp_vec3 steps)
{
    return bsp_vec3_scale(steps, scene->precision.step);
}

static inline bsp_vec3 bsp_scene_to_steps(const bsp_scene *scene, bsp_vec3 units)
{
    return bsp_vec3_scale(units, 1 / scene->precision.step);
}

static inline bool bsp_scene_is_mesh(const bsp_scene *scene)
{
    return scene->entities.count == 0 && scene->brushes.count == 0 && !scene->is_plan;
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
