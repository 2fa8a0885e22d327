/* The rules of CSG: what a surface is for, and what a brush does to it where they touch. They
 * follow the scene's table of precedence. */
#ifndef BSP_TREE_CSG_RULES_H
#define BSP_TREE_CSG_RULES_H

#include "tree/piece.h"

/* A surface is clipped once for each purpose, unless they come to the same. */
typedef enum bsp_purpose {
    BSP_PURPOSE_STRUCTURE,
    BSP_PURPOSE_BORDER,
    BSP_PURPOSE_FACE,
    BSP_PURPOSE_BACK_FACE, /* Of a two-sided brush side. */
    BSP_PURPOSE_COUNT
} bsp_purpose;

/* Only within CSG. It stands for BSP_ROLE_FACE on the back of a piece. */
enum { BSP_ROLE_BACK_FACE = 1 << 8 };

#define BSP_PLUG_FLAGS (BSP_SURFACE_COLLIDES | BSP_SURFACE_OCCLUDES)

/* The surface being clipped. */
typedef struct bsp_subject {
    uint32_t surface;
    uint32_t brush; /* BSP_NONE for a polygon or a plug. */
    uint32_t model;
    uint32_t flags;
    bsp_brush_type type;   /* BSP_BRUSH_TYPE_COUNT for a polygon. */
    bsp_contents contents; /* Behind it. */
    bool keeps_faces;
    bool near_kept_faces; /* The caller sets this if a brush nearby may keep its faces. */
    unsigned roles[BSP_PURPOSE_COUNT]; /* Zero where it does not serve the purpose. */
} bsp_subject;

bsp_subject bsp_subject_of_surface(const bsp_scene *scene, uint32_t surface);
bsp_subject bsp_subject_of_plug(void);

static inline bool bsp_subject_has_role(const bsp_subject *subject)
{
    return subject->roles[BSP_PURPOSE_STRUCTURE] | subject->roles[BSP_PURPOSE_BORDER] |
           subject->roles[BSP_PURPOSE_FACE];
}

/* The roles that the back of a piece plays, if it was clipped for `roles`. */
unsigned bsp_roles_of_back(const bsp_subject *subject, unsigned roles);

typedef enum bsp_effect {
    BSP_EFFECT_NONE,
    BSP_EFFECT_REMOVE,
    BSP_EFFECT_ADJOIN, /* The border stays, with the brush's contents in front. */
    BSP_EFFECT_COVER,  /* The face stays uncut, unless such brushes cover all of it. */
    BSP_EFFECT_MARK    /* The face's fate depends on the marks of all such brushes at a place. */
} bsp_effect;

/* A brush that touches the subject, and what it does there. */
typedef struct bsp_csg_neighbour {
    uint32_t brush;
    uint32_t rank; /* Of its contents. */
    bsp_contents contents;
    uint32_t marks;
    bsp_effect effects[BSP_PURPOSE_COUNT];
} bsp_csg_neighbour;

typedef enum bsp_csg_result {
    BSP_CSG_UNAFFECTED, /* No effect for any of the subject's purposes. */
    BSP_CSG_MIXED,
    BSP_CSG_REMOVED /* Removes it for all of them, whatever else is there. */
} bsp_csg_result;

/* Describes a brush, supposing that it meets the subject, which lies in `plane`. */
bsp_csg_result bsp_csg_effects(const bsp_scene *scene, const bsp_subject *subject,
                               bsp_plane_ref plane, uint32_t brush, bsp_csg_neighbour *neighbour);

/* Whether a face is hidden at a place where the neighbours' marks add up to these. */
bool bsp_csg_marks_hide(const bsp_subject *subject, uint32_t marks);

#endif
