/* What the stages of bsp_verify_quake share. */
#ifndef BSP_VERIFY_BSP_CHECKS_H
#define BSP_VERIFY_BSP_CHECKS_H

#include "common/geometry/box_tree.h"
#include "formats/bsp/entities.h"
#include "formats/bsp/quake3.h"
#include "verify/bsp/portals.h"
#include "verify/bsp/shape.h"
#include "verify/run.h"

/* The least cosine between the normals of two polygons that may stand for one another. */
#define VERIFY_LIKE_NORMALS 0.9

typedef struct verify_face {
    verify_polygon polygon; /* Empty if it has fewer than three corners. */
    verify_plane plane;     /* It looks the way that the face does. */
    verify_shape shape;
    uint32_t model; /* Or BSP_NONE. */
} verify_face;

typedef struct verify_file {
    verify_run run;
    const bsp_quake_file *file;
    bool has_source;
    bool may_hide_on_purpose; /* Quake 3 does not record its antiportals or its far plane. */
    uint32_t hull_count;
    bsp_quake_entities entities;
    uint32_t *model_entities; /* By model: the entity that uses it, or BSP_NONE. */

    /* From verify_file_faces. */
    verify_face *faces;
    bsp_box_tree face_bvh;

    /* From verify_file_portals. */
    bsp_box box;                 /* Holds all the geometry, with room for the hulls. */
    verify_portal_list *portals; /* By model, and then by hull. */
} verify_file;

/* The stages, in their order. If this one finds a fault, it returns false and no other may run. */
bool verify_file_structure(verify_file *self);
void verify_file_faces(verify_file *self);
void verify_file_lightmaps(const verify_file *self);
void verify_file_placement(const verify_file *self);
void verify_file_portals(verify_file *self);
void verify_file_junctions(const verify_file *self);
void verify_file_cracks(const verify_file *self);
void verify_file_walls(const verify_file *self); /* The hulls, where there is no source. */
void verify_file_sight(const verify_file *self, uint32_t line_count);

/* In place of the stages on faces, which Quake 3 stores otherwise. */
void verify_quake3_surfaces(const verify_file *self, const bsp_quake3_file *file);

static inline const verify_portal_list *verify_portals_of(const verify_file *self, uint32_t model,
                                                          uint32_t hull)
{
    return &self->portals[(size_t)model * self->hull_count + hull];
}

/* Runs a check on each portal between different contents, in the hulls from `first_hull` to below
 * `end_hull` of every model. Returns how many there are. */
typedef void verify_portal_check(const verify_job *job, const verify_hull *hull,
                                 const verify_portal *portal);
uint32_t verify_each_portal(const verify_file *self, uint32_t first_hull, uint32_t end_hull,
                            verify_portal_check *check, const void *context);

/* Adds the shapes of the model's faces that lie in the plane near the polygon, facing its way. */
void verify_find_faces(bsp_arena *arena, const verify_file *self, uint32_t model,
                       verify_polygon polygon, verify_plane plane, verify_shapes *shapes);

static inline bsp_severity verify_severity_of(verify_excess excess)
{
    return excess.is_noticeable ? BSP_FAULT : BSP_NOTE;
}

/* For an error of more than VERIFY_TOLERANCE. */
static inline bsp_severity verify_severity_at(double distance)
{
    return distance > VERIFY_NOTICEABLE ? BSP_FAULT : BSP_NOTE;
}

/* How far a box reaches out of another, along any axis; 0 if it does not. */
static inline double verify_box_excess(const bsp_box *inner, const bsp_box *outer)
{
    double most = 0;
    for (int axis = 0; axis < 3; axis++)
        most = fmax(most, fmax(outer->min.v[axis] - inner->min.v[axis],
                               inner->max.v[axis] - outer->max.v[axis]));
    return most;
}

#endif
