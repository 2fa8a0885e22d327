/* The inner loops of lighting, which are compiled for each kind of processor. They use no fused
 * multiply-add, so all builds give the same bits.
 *
 * A packet is eight luxels side by side. With supersampling each luxel has several samples, and a
 * layer holds the one that lies at the same place within each luxel. */
#ifndef BSP_LIGHT_KERNEL_H
#define BSP_LIGHT_KERNEL_H

#include "light/clusters.h"
#include "light/luxels.h"
#include "light/solids.h"

enum { LIGHT_MOST_LAYERS = 16 };

/* A sample in solid may move this far along each axis to get out. */
#define LIGHT_SETTLING 0.5f

/* The samples of a face or of one tile of it, or some points in the open. */
typedef struct light_receiver {
    uint32_t packets, layers;
    uint32_t first;  /* Where its packets start in the maps. */
    uint32_t stride; /* A sample is at packet * stride + layer. */
    light_vectors *points;
    light_vectors *normals; /* NULL if all are the face's. */
    uint8_t *live;          /* By packet: a bit for each luxel that could be placed. */
    light_box *boxes;       /* By packet. */
    lanes *weights;         /* By packet: each luxel's share in the face's mean. */
    lanes *occlusion;       /* By packet, or NULL if it takes no dirt. */
    lanes *dimming; /* Likewise: the share of light that the world's keys leave after dirt. */
    light_box box;
    const light_face *face; /* NULL for points in the open, which face every way. */
    uint32_t model, channels;
    uint32_t plane; /* The file's, if all samples lie in front of it; else BSP_NONE. */
    bool is_two_sided;
} light_receiver;

/* Whether no light from behind the face's plane can count. */
static inline bool light_faces_one_way(const light_receiver *receiver)
{
    return receiver->face && !receiver->is_two_sided && !receiver->normals;
}

/* The light of one style that has reached a receiver. Its parts are NULL until they are needed. */
typedef struct light_map {
    struct light_map *next;
    uint32_t style;
    quad reflected;            /* The mean of what has arrived since the last bounce. */
    light_vectors *coarse;     /* By packet. */
    light_vectors *fine;       /* By packet and layer. */
    light_vectors *negative;   /* Likewise. It applies after minlight. */
    light_vectors *directions; /* By packet. */
} light_map;

/* Which samples one source reaches. */
typedef struct light_shadows {
    size_t capacity; /* In packets times layers. */
    uint8_t *lit;    /* A bit for each sample, by packet and layer. */
    uint32_t *open;  /* The packets that still have a lit sample. */
    uint32_t open_count;
    lanes *depths;    /* For a sun, by packet and layer: the distance to the sky. */
    bool is_filtered; /* The next two hold, by sample. */
    uint8_t *styles;  /* Of a switchable shadow that it is in, or 0. */
    quad *tints;
} light_shadows;

/* The work on one receiver. */
typedef struct light_gather {
    const light_job *job;
    bsp_arena *keep, *scratch;
    light_map **maps;
    uint32_t packets; /* Of each map. */
    light_shadows shadows;
} light_gather;

/* Adds an empty map if there is none of the style. */
light_map *light_map_of(const light_gather *gather, uint32_t style);

enum { LIGHT_GROUP_SIZE = 32 };

/* Eight of the sources of source_tree.h, or boxes that each hold many. */
typedef struct light_source_bounds {
    light_vectors centre, half, normal;
    lanes power, near, reach, sideways;
} light_source_bounds;

struct light_kernel {
    /* Moves the points from the face's grid onto the surface, and sets `valid` by sample. */
    void (*place)(const light_job *job, const light_luxel_grid *grid, light_receiver *receiver,
                  uint8_t *valid);
    /* Then moves them out of solid, replaces those that cannot be, and sets the luxels' centres. */
    void (*settle)(bsp_arena *scratch, const light_solids *solids, light_receiver *receiver,
                   uint8_t *valid, light_receiver *centres);
    void (*measure_dirt)(bsp_arena *scratch, const light_job *job, const light_receiver *centres);

    void (*add_lamp)(light_gather *gather, const light_receiver *receiver, const light_lamp *lamp,
                     float scale);
    void (*add_sun)(light_gather *gather, const light_receiver *receiver, const light_sun *sun);
    void (*add_emitter)(light_gather *gather, const light_receiver *receiver,
                        const light_emitter *emitter, float gate, float scale);
    /* Sets the most that each member can add to a sample, and returns those that pass the gate. */
    uint32_t (*weigh_group)(const light_source_bounds *group, const light_receiver *receiver,
                            float gate, float most[LIGHT_GROUP_SIZE]);

    /* Adds the mean of the fine layers to the coarse map, with no sample brighter than the cap. */
    void (*merge_layers)(const light_receiver *receiver, const light_map *map, float cap);
};

extern const light_kernel light_portable_kernel;
extern const light_kernel light_avx2_kernel; /* Only if bsp_has_avx2(). */

#endif
