#include "tree/csg_rules.h"

static bool is_polygon(const bsp_subject *subject)
{
    return subject->type == BSP_BRUSH_TYPE_COUNT;
}

static unsigned structure_roles(const bsp_subject *subject, bool makes_faces)
{
    const bool is_structure = is_polygon(subject) ? bsp_polygon_is_structure(subject->flags)
                                                  : bsp_brush_type_is_structure(subject->type);
    if (subject->model != 0 || !is_structure)
        return 0;
    if (subject->contents != BSP_CONTENTS_EMPTY)
        return BSP_ROLE_STRUCTURE | BSP_ROLE_STRUCTURE_BORDER;
    if (makes_faces)
        return BSP_ROLE_STRUCTURE | (subject->flags & BSP_SURFACE_OCCLUDES ? BSP_ROLE_SCREEN : 0);
    return subject->flags & BSP_SURFACE_HELPER ? BSP_ROLE_STRUCTURE : 0;
}

static bsp_subject with_roles(bsp_subject subject, bool makes_faces)
{
    subject.roles[BSP_PURPOSE_STRUCTURE] = structure_roles(&subject, makes_faces);
    subject.roles[BSP_PURPOSE_BORDER] =
        subject.contents != BSP_CONTENTS_EMPTY ? BSP_ROLE_BORDER : 0;
    subject.roles[BSP_PURPOSE_FACE] = makes_faces ? BSP_ROLE_FACE : 0;
    if (makes_faces)
        subject.flags &= ~(uint32_t)BSP_SURFACE_HELPER;
    return subject;
}

bsp_subject bsp_subject_of_surface(const bsp_scene *scene, uint32_t surface)
{
    const bsp_surface *const source = &scene->surfaces.items[surface];
    bsp_subject subject = {.surface = surface,
                           .brush = source->brush,
                           .model = scene->objects.items[source->object].model,
                           .flags = source->flags,
                           .type = BSP_BRUSH_TYPE_COUNT};
    if (source->brush != BSP_NONE) {
        const bsp_brush *const brush = &scene->brushes.items[source->brush];
        subject.type = brush->matter;
        subject.contents = bsp_brush_type_contents(brush->matter);
        subject.keeps_faces = brush->flags & BSP_BRUSH_KEEPS_FACES;
    }
    return with_roles(subject, bsp_surface_makes_faces(scene, source));
}

bsp_subject bsp_subject_of_plug(void)
{
    const bsp_subject plug = {.surface = BSP_NONE,
                              .brush = BSP_NONE,
                              .flags = BSP_PLUG_FLAGS,
                              .type = BSP_BRUSH_TYPE_SOLID,
                              .contents = BSP_CONTENTS_SOLID};
    return with_roles(plug, true);
}

unsigned bsp_roles_of_back(const bsp_subject *subject, unsigned roles)
{
    /* A polygon's back that is drawn is clipped apart. */
    if (is_polygon(subject))
        return (subject->flags & BSP_SURFACE_BLOCKS_BOTH_WAYS) == BSP_SURFACE_OCCLUDES_BEHIND
                   ? roles & BSP_ROLES_OF_FIRST_ROUND
                   : 0;
    if (subject->flags & BSP_SURFACE_TWO_SIDED)
        return bsp_contents_is_open(subject->contents) ? roles : roles & BSP_ROLE_FACE;

    /* With a wall on each side, even a sector tree must put a node between two open spaces. */
    if (bsp_brush_type_is_liquid(subject->type) || subject->type == BSP_BRUSH_TYPE_VISBLOCKER)
        return roles & (BSP_ROLE_STRUCTURE | BSP_ROLES_OF_BORDERS);
    return 0;
}

static bool outranks(const bsp_subject *subject, uint32_t brush, bsp_brush_type type)
{
    return type > subject->type || (type == subject->type && brush > subject->brush);
}

/* bspz(5) states this rule under "Visible surface". */
static bsp_effect effect_on_face(const bsp_subject *subject, uint32_t brush, bsp_brush_type type,
                                 bsp_csg_contact contact)
{
    if (contact == BSP_CSG_CONTACT_FLUSH && !outranks(subject, brush, type))
        return BSP_EFFECT_NONE;
    if (type == BSP_BRUSH_TYPE_DETAIL_WALL && subject->type > type)
        return BSP_EFFECT_COVER;
    const bool hides = bsp_brush_type_is_opaque(type) ||
                       (bsp_brush_type_is_liquid(type) && bsp_brush_type_is_liquid(subject->type)
                            ? type >= subject->type
                            : type == subject->type && !subject->keeps_faces);
    return hides ? BSP_EFFECT_REMOVE : BSP_EFFECT_NONE;
}

/* A border between two contents belongs to the brush that wins on the stronger side. */
static bsp_effect effect_on_border(const bsp_subject *subject, uint32_t brush, bsp_brush_type type,
                                   bsp_csg_contact contact)
{
    const bsp_contents contents = bsp_brush_type_contents(type);
    if (contents == BSP_CONTENTS_EMPTY)
        return BSP_EFFECT_NONE;
    if (contact == BSP_CSG_CONTACT_FLUSH)
        return outranks(subject, brush, type) ? BSP_EFFECT_REMOVE : BSP_EFFECT_NONE;
    return type >= subject->type || contents == subject->contents ? BSP_EFFECT_REMOVE
                                                                  : BSP_EFFECT_ADJOIN;
}

static bsp_effect effect_on_structure(const bsp_subject *subject, bsp_brush_type type,
                                      const bsp_effect effects[BSP_PURPOSE_COUNT])
{
    if (!bsp_brush_type_is_structure(type))
        return BSP_EFFECT_NONE;
    if (subject->contents == BSP_CONTENTS_EMPTY)
        return effects[BSP_PURPOSE_FACE];
    /* The clusters do not care where sky ends and solid begins. */
    const bsp_effect effect = effects[BSP_PURPOSE_BORDER];
    return effect == BSP_EFFECT_ADJOIN && bsp_brush_type_seals(type) ? BSP_EFFECT_REMOVE : effect;
}

bsp_csg_result bsp_csg_effects(const bsp_subject *subject, uint32_t brush, bsp_brush_type type,
                               bsp_csg_contact contact, bsp_effect effects[BSP_PURPOSE_COUNT])
{
    effects[BSP_PURPOSE_FACE] = effect_on_face(subject, brush, type, contact);
    effects[BSP_PURPOSE_BORDER] = effect_on_border(subject, brush, type, contact);
    effects[BSP_PURPOSE_STRUCTURE] = effect_on_structure(subject, type, effects);

    bool unaffected = true;
    bool removed = type >= subject->type; /* Else a brush between the two could adjoin. */
    for (int purpose = 0; purpose < BSP_PURPOSE_COUNT; purpose++) {
        if (subject->roles[purpose]) {
            unaffected &= effects[purpose] == BSP_EFFECT_NONE;
            removed &= effects[purpose] == BSP_EFFECT_REMOVE;
        }
    }
    return unaffected ? BSP_CSG_UNAFFECTED : removed ? BSP_CSG_REMOVED : BSP_CSG_MIXED;
}
