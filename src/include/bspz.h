/* libbspz: open a compiled level, and ask where things are, what shows and what is in the way.
 *
 * Only bspz_edit changes a level, so any number of threads may query it at once. Queries do not
 * allocate. Pointers that the library hands out last until bspz_close or bspz_edit. An index out of
 * range, a NULL, or a number that is NaN or beyond 1e30 gets BSPZ_BAD_CALL. See bspz(3). */
#ifndef BSPZ_H
#define BSPZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define BSPZ_NONE UINT32_MAX /* The index of nothing. */
#define BSPZ_WORLD 0         /* The first model. */

typedef enum bspz_status {
    BSPZ_OK,
    BSPZ_BAD_INPUT,
    BSPZ_BAD_CALL,
    BSPZ_SYSTEM_FAILURE
} bspz_status;

typedef struct bspz_error {
    char file[1024]; /* Empty for a level in memory. */
    uint32_t line;   /* 0 for the file as a whole. */
    char message[1024];
} bspz_error;

/* What fills a place. Join them with | for a mask of what blocks. */
enum {
    BSPZ_EMPTY = 0,
    BSPZ_SOLID = 1,
    BSPZ_SKY = 2,
    BSPZ_WATER = 4,
    BSPZ_SLIME = 8,
    BSPZ_LAVA = 16,
    BSPZ_PLAYER_CLIP = 32, /* Clip brushes block traces, but bspz_locate does not see them. */
    BSPZ_MONSTER_CLIP = 64,
    BSPZ_SHOT_CLIP = 128
};

typedef struct bspz_vec3 {
    double x, y, z;
} bspz_vec3;

/* Its front is where normal . p > offset. */
typedef struct bspz_plane {
    bspz_vec3 normal;
    double offset;
} bspz_plane;

/* Files: bspz_open(3). The error may be NULL. */

typedef struct bspz_level bspz_level;

enum { BSPZ_SECTOR_TREE = 1, BSPZ_ALLOW_LEAK = 2, BSPZ_VIS = 4, BSPZ_FORCE = 8 };

bspz_status bspz_compile(const char *input, const char *output, uint32_t flags, bspz_error *error);
bspz_status bspz_open(const char *path, bspz_level **level, bspz_error *error);
bspz_status bspz_open_memory(const void *data, size_t size, bspz_level **level, bspz_error *error);
void bspz_close(bspz_level *level);

/* What a level holds: bspz_get_info(3). */

typedef struct bspz_info {
    const char *metadata; /* A JSON object. */
    uint32_t model_count, entity_count, material_count, cluster_count, object_count;
    bspz_vec3 up;
} bspz_info;

typedef struct bspz_entity {
    bspz_vec3 origin;
    uint32_t model; /* Or BSPZ_NONE. */
    uint32_t key_count;
} bspz_entity;

typedef struct bspz_model {
    bspz_vec3 min, max;
    uint32_t face_count; /* Only drawn faces have numbers, from 0 in each model. */
} bspz_model;

typedef struct bspz_object {
    const char *name; /* May be empty. NULL if an edit has removed the object. */
    uint32_t parent;  /* Or BSPZ_NONE. */
    uint32_t model;
    uint32_t mobility;      /* Its own. */
    double transform[3][4]; /* From its points in the source to where they now are. */
} bspz_object;

typedef struct bspz_face {
    bspz_plane plane;
    const bspz_vec3 *points; /* Convex, and counter-clockwise from the front. */
    uint32_t point_count;
    uint32_t material;
    uint32_t object;
    uint32_t contents;    /* Of what it is the surface of. */
    bool in_texels;       /* Otherwise texture coordinates count repeats. */
    double texture[2][4]; /* s and t are the dot products of these with (x, y, z, 1). */
} bspz_face;

bspz_status bspz_get_info(const bspz_level *level, bspz_info *info);
bspz_status bspz_get_entity(const bspz_level *level, uint32_t index, bspz_entity *entity);
bspz_status bspz_get_model(const bspz_level *level, uint32_t index, bspz_model *model);
bspz_status bspz_get_object(const bspz_level *level, uint32_t index, bspz_object *object);
bspz_status bspz_get_face(const bspz_level *level, uint32_t model, uint32_t number,
                          bspz_face *face);

/* The mask of what a model's textures ask for: BSPZ_WATER for a func_water, though it is solid. */
uint32_t bspz_model_contents(const bspz_level *level, uint32_t model);

/* These return NULL for what does not exist. */
const char *bspz_entity_key(const bspz_level *level, uint32_t entity, uint32_t index);
const char *bspz_entity_value(const bspz_level *level, uint32_t entity, const char *key);
const char *bspz_material_name(const bspz_level *level, uint32_t material);

/* Places: bspz_locate(3). */

typedef struct bspz_portal {
    bspz_plane plane; /* Its front is the neighbour's side. */
    const bspz_vec3 *points;
    uint32_t point_count;
    uint32_t neighbour; /* A cluster. */
    bool open;          /* Sight passes to the neighbour. */
} bspz_portal;

typedef struct bspz_sector {
    uint32_t leaf;
    uint32_t cluster;      /* Or BSPZ_NONE. */
    uint32_t contents;     /* At the point. */
    const uint32_t *walls; /* The faces that look into the leaf. */
    uint32_t wall_count;
    const bspz_portal *portals; /* Out of the cluster. */
    uint32_t portal_count;
} bspz_sector;

bspz_status bspz_locate(const bspz_level *level, uint32_t model, bspz_vec3 point,
                        bspz_sector *sector);
bspz_status bspz_visible(const bspz_level *level, bspz_vec3 from, bspz_vec3 to, bool *visible);

/* Bit c % 8 of byte c / 8 is set if cluster c may be seen. NULL means that any may be. */
const uint8_t *bspz_pvs_row(const bspz_level *level, uint32_t cluster);

/* Ordering and culling: bspz_order(3). */

enum { BSPZ_NEAR_FIRST = 1, BSPZ_PARALLEL = 2, BSPZ_USE_PVS = 4 };

typedef struct bspz_view {
    bspz_vec3 eye;
    bspz_vec3 forward; /* Unless it is zero, what is behind the eye is culled. */
    uint32_t flags;
    const bspz_plane *planes; /* What is behind one of them is culled. */
    uint32_t plane_count;
} bspz_view;

/* The field of view is in degrees across the width. The aspect is width over height. */
bspz_status bspz_frustum(bspz_vec3 eye, bspz_vec3 forward, bspz_vec3 up, double field,
                         double aspect, bspz_plane planes[4]);
bspz_status bspz_order(const bspz_level *level, uint32_t model, const bspz_view *view,
                       uint32_t *faces, uint32_t room, uint32_t *count);

/* Drawing: bspz_get_triangles(3). These count all that there is, and write what there is room for.
 */

typedef struct bspz_vertex {
    float position[3], normal[3], uv[2];
} bspz_vertex;

/* Three vertices to a triangle. The width and the height are the texture's, in texels. */
bspz_status bspz_get_triangles(const bspz_level *level, uint32_t model, uint32_t number,
                               uint32_t width, uint32_t height, bspz_vertex *vertices,
                               uint32_t room, uint32_t *count);
bspz_status bspz_face_clusters(const bspz_level *level, uint32_t face, uint32_t *clusters,
                               uint32_t room, uint32_t *count);
bspz_status bspz_box_clusters(const bspz_level *level, bspz_vec3 min, bspz_vec3 max,
                              uint32_t *clusters, uint32_t room, uint32_t *count);

/* Collision: bspz_trace(3). */

typedef struct bspz_hit {
    bool hit;
    bool stuck;      /* The body overlaps where it starts. */
    double fraction; /* Of the move; 1 if nothing is hit. */
    double depth;    /* From bspz_collide and bspz_collide_box only. */
    bspz_vec3 normal;
    uint32_t face; /* BSPZ_NONE if what is hit is not drawn. */
    uint32_t contents;
} bspz_hit;

bspz_status bspz_line_of_sight(const bspz_level *level, uint32_t model, bspz_vec3 from,
                               bspz_vec3 to, uint32_t mask, bool *clear);

/* A sphere, or a ray if the radius is 0. */
bspz_status bspz_trace(const bspz_level *level, uint32_t model, bspz_vec3 from, bspz_vec3 to,
                       double radius, uint32_t mask, bspz_hit *hit);
bspz_status bspz_trace_box(const bspz_level *level, uint32_t model, bspz_vec3 from, bspz_vec3 to,
                           bspz_vec3 half_size, uint32_t mask, bspz_hit *hit);
bspz_status bspz_collide(const bspz_level *level, uint32_t model, bspz_vec3 centre, double radius,
                         uint32_t mask, bspz_hit *hit);
bspz_status bspz_collide_box(const bspz_level *level, uint32_t model, bspz_vec3 centre,
                             bspz_vec3 half_size, uint32_t mask, bspz_hit *hit);

/* Moving bodies: bspz_slide(3). */

typedef struct bspz_obstacle {
    uint32_t model;
    bspz_vec3 origin; /* Where the model's zero now is. */
} bspz_obstacle;

typedef struct bspz_body {
    bspz_vec3 centre;
    bspz_vec3 half_size; /* Of a box. */
    double radius;       /* Of a sphere. With neither, it is a point. */
    uint32_t mask;
    uint32_t own_object;            /* A mobile object that does not block it, or BSPZ_NONE. */
    const bspz_obstacle *obstacles; /* The models that block it, besides the world. */
    uint32_t obstacle_count;
} bspz_body;

typedef struct bspz_contact {
    bspz_hit hit;
    uint32_t model, object; /* Or BSPZ_NONE. */
} bspz_contact;

bspz_status bspz_sweep(const bspz_level *level, const bspz_body *body, bspz_vec3 move,
                       bspz_contact *contact);

/* Changes the body's centre and the velocity. The floor and the wall may be NULL. */
bspz_status bspz_slide(const bspz_level *level, bspz_body *body, bspz_vec3 *velocity,
                       double seconds, double step_height, bspz_contact *floor, bspz_contact *wall);

/* Editing: bspz_edit(3). */

typedef enum bspz_change_kind {
    BSPZ_MOVE,   /* By the three numbers. */
    BSPZ_ROTATE, /* By a yaw, a pitch and a roll in degrees. */
    BSPZ_SCALE,  /* By the first number. */
    BSPZ_REMOVE,
    BSPZ_ADD, /* The name is a source file's path. */
    BSPZ_REPARENT,
    BSPZ_MOBILITY /* To the first number. */
} bspz_change_kind;

typedef struct bspz_change {
    bspz_change_kind kind;
    const char *name;
    const char *parent; /* For BSPZ_REPARENT; NULL for none. */
    double numbers[3];
} bspz_change;

typedef struct bspz_edit_report {
    uint32_t nodes_rebuilt;
    bool renumbered; /* Faces have new numbers. Otherwise those that are gone have no points. */
    bool full_build;
    bool pvs_dropped;
} bspz_edit_report;

/* Applies the changes as one. No other thread may use the level meanwhile, and pointers from before
 * are no longer valid. The report may be NULL. */
bspz_status bspz_edit(bspz_level *level, const bspz_change *changes, uint32_t count,
                      bspz_edit_report *report, bspz_error *error);
bspz_status bspz_save(const bspz_level *level, const char *path, bspz_error *error);

/* The faces of the world that the last edit took away, by their old numbers, and brought. */
typedef struct bspz_face_changes {
    const uint32_t *gone, *added;
    uint32_t gone_count, added_count;
} bspz_face_changes;

bspz_status bspz_get_face_changes(const bspz_level *level, bspz_face_changes *changes);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
