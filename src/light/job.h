/* The state that all the stages of lighting share. Each stage fills in its own part, in the order
 * of the fields here. All positions are the world's: a submodel's "origin" has been added. */
#ifndef BSP_LIGHT_JOB_H
#define BSP_LIGHT_JOB_H

#include "common/base/string_map.h"
#include "common/geometry/box_tree.h"
#include "formats/textures/image.h"
#include "light/keys.h"
#include "light/light.h"
#include "light/vectors.h"
#include "query/bvh.h"

enum { LIGHT_USUAL_CHANNEL = 1 };

/* Samples and emitters lie this far in front of their faces. */
#define LIGHT_LIFT 1.0f

/* A corner of a face, and the edge that leaves it. */
typedef struct light_corner {
    quad at;
    quad along, outward; /* Unit vectors in the face's plane; zero if the edge has no length. */
    quad normal;         /* Smoothed. */
    float length;
    uint32_t neighbour; /* The face that carries the surface on past the edge, or BSP_NONE. */
} light_corner;

typedef struct light_face {
    quad normal, centre;
    float distance; /* Of its plane from the origin. */
    float area;
    bsp_range corners;
    uint32_t model; /* BSP_NONE if it has none, or has no area. */
    uint32_t channels;
    const light_brush_keys *keys;    /* Of its texinfo. */
    const light_lamp_keys *emission; /* Unless NULL, it is a radiosity surface light. */
    float phong_angle;
    bool has_lightmap, is_sky, is_liquid, is_fence;
    bool is_smoothed; /* Some corner's normal is not the face's. */
    bool is_opaque;   /* It stops all light of the usual channel. */
} light_face;

/* A convex piece of a face that may cast a shadow, with a plane in each lane. The last is its own.
 * The others stand on its edges and face inward. */
enum { LIGHT_MOST_EDGES = LANES - 1, LIGHT_OWN_PLANE = LANES - 1 };

typedef struct light_occluder {
    light_vectors normals;
    lanes offsets; /* A point's height is its dot product with the normal, plus this. */
} light_occluder;

typedef struct light_occluder_info {
    uint32_t face;  /* BSP_NONE for a side of a submodel that has no faces. */
    uint32_t plane; /* The file's, if it belongs to the world; else BSP_NONE. */
    uint8_t edges;
    bool is_opaque;
} light_occluder_info;

typedef struct light_occluders {
    const light_occluder *shapes;
    const light_occluder_info *infos;
    bsp_bvh sky, others;
    float diameter; /* No ray within the level is longer. */
} light_occluders;

/* The values of "delay". */
typedef enum light_formula {
    LIGHT_LINEAR,
    LIGHT_INVERSE,
    LIGHT_INVERSE_SQUARE,
    LIGHT_CONSTANT,
    LIGHT_LOCAL_MINIMUM,
    LIGHT_SHIFTED_INVERSE_SQUARE,
    LIGHT_CAPPED_INVERSE_SQUARE,
    LIGHT_FORMULAS
} light_formula;

/* The distance at which the inverse formulas give a lamp's own brightness. */
#define LIGHT_UNIT_DISTANCE 128.0f

typedef struct light_projector {
    quad forward, right, down; /* The last two are scaled so that the picture spans -1 to 1. */
    const bsp_image *image;
} light_projector;

/* A point light or a spotlight. */
typedef struct light_lamp {
    quad at;
    quad colour; /* White is 1. */
    quad aim;
    float brightness;
    float fade;         /* Scales distances. */
    float reach;        /* Beyond this it is below the gate. */
    float outer, inner; /* Cosines of the cone's half angles; -1 if it has none. */
    float anglescale, bouncescale;
    float dirt_gain, dirt_scale, dirt_off_radius, dirt_on_radius;
    light_formula formula;
    uint32_t style, channels, shadow_channels;
    bool bleeds, takes_dirt;
    const light_projector *projector;
} light_lamp;

/* Parallel light that enters through sky faces. */
typedef struct light_sun {
    quad toward, colour;
    float brightness, anglescale;
    uint32_t style;
    const char *texture; /* The only sky that it shines through, or NULL. */
    bool takes_dirt;
    bool is_diffuse; /* It is one of the many that make up a penumbra or a dome. */
} light_sun;

/* A point that stands for a glowing or reflecting face. */
typedef struct light_emitter {
    quad at, normal;
    quad colour; /* Its greatest part is 1. */
    float power; /* What it gives at one unit, head on. */
    float near;  /* It grows no brighter within this distance. */
    uint32_t style, face;
    bool is_wide; /* It gives half as much sideways, and not none. */
    bool is_omnidirectional;
} light_emitter;

typedef struct light_source_tree light_source_tree;

typedef struct light_emitters {
    const light_emitter *items;
    const light_source_tree *tree;
    float gate; /* What one adds to a sample is dropped if it is no more than this. */
} light_emitters;

enum { LIGHT_DIRT_RAYS = 48, LIGHT_DIRT_PACKETS = LIGHT_DIRT_RAYS / LANES };

typedef struct light_kernel light_kernel;

typedef struct light_job {
    bsp_arena *arena;
    bsp_quake_file *file;
    const bsp_light_options *options;
    const bsp_warnings *warnings;
    const light_kernel *kernel;

    /* entities.h */
    bsp_quake_entities entities;
    bsp_string_map targets;      /* Entities by "targetname", in small letters. */
    bsp_string_map named_styles; /* Switchable styles by "targetname". */
    uint32_t switchable_styles;  /* How many are in use. */
    light_world_keys world;
    light_brush_keys *model_keys; /* By model. */

    /* faces.h */
    light_face *faces;
    light_corner *corners;

    /* textures.h */
    bsp_image *images;     /* By texture. Only those that are needed have pixels. */
    quad *texture_colours; /* By texture; negative until it is needed. */

    /* solids.h */
    const struct light_solid_node *nodes; /* The file's, with their planes at hand. */
    const bool *is_solid_leaf;
    bsp_box_tree solid_models; /* The submodels that no sample may lie in. */

    /* occluders.h */
    light_occluders occluders;

    /* clusters.h */
    uint32_t cluster_count, row_words;
    bool has_pvs;
    uint32_t clear_contents; /* Bit -c is set if the PVS sees through contents c. */
    const struct light_row *const *shared_rows;     /* By leaf; NULL unless many have its row. */
    const uint32_t *face_leaf_starts, *face_leaves; /* The leaves that list each face. */
    const uint64_t *sky_clusters; /* Those that a sky face looks into; NULL if they are unknown. */

    /* lamps.h, suns.h and emitters.h */
    BSP_ARRAY(light_lamp) lamps;
    const light_source_tree *lamp_tree;
    BSP_ARRAY(light_sun) suns;
    light_emitters surface_lights;
    BSP_ARRAY(light_emitters) bounces;

    /* dirt.h */
    bool has_dirt;
    light_vectors dirt_rays[LIGHT_DIRT_PACKETS]; /* With z along the normal. */
} light_job;

static inline float light_face_height(const light_face *face, quad point)
{
    return light_dot(face->normal, point) - face->distance;
}

static inline bsp_vec3 light_model_origin(const light_job *job, uint32_t model)
{
    return light_vector_or(job->model_keys[model].origin, bsp_vec3_of(0, 0, 0));
}

static inline bsp_box light_model_box(const light_job *job, uint32_t model)
{
    const bsp_box box = bsp_box_of_bounds(&job->file->models.items[model].bounds);
    const bsp_vec3 origin = light_model_origin(job, model);
    return (bsp_box){bsp_vec3_add(box.min, origin), bsp_vec3_add(box.max, origin)};
}

static inline bool light_wants_directions(const light_job *job)
{
    return job->options->outputs & (BSP_LIGHT_LUX | BSP_LIGHT_BSPX_LUX);
}

#endif
