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
    if (makes_faces && !is_polygon(&subject) && subject.flags & BSP_SURFACE_TWO_SIDED)
        subject.roles[BSP_PURPOSE_BACK_FACE] = BSP_ROLE_BACK_FACE;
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
        subject.type = brush->type;
        subject.contents = bsp_brush_type_contents(brush->type);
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
    unsigned back = roles & BSP_ROLE_BACK_FACE ? BSP_ROLE_FACE : 0;
    if (!bsp_contents_is_open(subject->contents))
        return back;
    if (subject->flags & BSP_SURFACE_BLOCKS_BOTH_WAYS)
        back |= roles & BSP_ROLE_SCREEN;
    /* With a wall on each side, even a sector tree must put a node between two open spaces. */
    if (bsp_brush_type_is_liquid(subject->type) || subject->type == BSP_BRUSH_TYPE_VISBLOCKER)
        back |= roles & (BSP_ROLE_STRUCTURE | BSP_ROLES_OF_BORDERS);
    return back;
}

/* Marks say which types of brush lie in front of a face and which behind it, a bit for each. */
enum {
    TYPES = (1 << BSP_BRUSH_TYPE_COUNT) - 1,
    BEHIND_SHIFT = BSP_BRUSH_TYPE_COUNT,
    MARK_KEPT_FACES = 1 << 2 * BSP_BRUSH_TYPE_COUNT
};

bool bsp_csg_marks_hide(const bsp_subject *subject, uint32_t marks)
{
    const uint32_t in_front = marks & TYPES;
    const uint32_t behind = marks >> BEHIND_SHIFT & TYPES;
    if (subject->keeps_faces || marks & MARK_KEPT_FACES)
        return (in_front | behind) & ~(1u << subject->type);
    return in_front != behind;
}

/* How another brush meets the subject. */
typedef struct contact {
    const bsp_scene *scene;
    const bsp_subject *subject;
    bsp_plane_ref plane;
    uint32_t brush;
    bsp_brush_type type;
    bsp_hiding hiding;
    const bsp_surface *side; /* Its own in the subject's plane, or NULL if it fills both sides. */
    bool is_flush;           /* It lies behind the subject, and not in front. */
} contact;

static contact contact_of(const bsp_scene *scene, const bsp_subject *subject, bsp_plane_ref plane,
                          uint32_t brush)
{
    const bsp_brush *const other = &scene->brushes.items[brush];
    contact with = {scene, subject, plane, brush, .type = other->type};
    /* A polygon is hidden as the side of a solid brush is. */
    with.hiding = scene->precedence.rows[with.type]
                      .hides[is_polygon(subject) ? BSP_BRUSH_TYPE_SOLID : subject->type];
    const bsp_surface *const sides = scene->surfaces.items + other->sides.first;
    for (uint32_t i = 0; i < other->sides.count; i++) {
        if (bsp_plane_same(sides[i].plane, plane)) {
            with.side = &sides[i];
            with.is_flush = sides[i].plane == plane;
            break;
        }
    }
    return with;
}

/* Whether it fills the space in front, or is flush and outranks the subject. No brush outranks a
 * polygon or a plug. */
static bool lies_over(const contact *with)
{
    const uint32_t own = with->subject->brush;
    return !with->is_flush ||
           (own != BSP_NONE && bsp_brush_outranks(with->scene, with->brush, own));
}

/* Where two brushes of a type have sides in one place, only one face may look each way. */
static bsp_effect effect_of_same_type(const contact *with, bsp_purpose purpose)
{
    const bsp_subject *const subject = with->subject;
    const bool two_sided = with->side && with->side->flags & BSP_SURFACE_TWO_SIDED;
    if (with->is_flush)
        return lies_over(with) && (purpose == BSP_PURPOSE_FACE || two_sided) ? BSP_EFFECT_REMOVE
                                                                             : BSP_EFFECT_NONE;
    if (!subject->keeps_faces && !subject->near_kept_faces)
        return BSP_EFFECT_REMOVE;
    /* Of two that face each other, the one in front of the unflipped plane wins. */
    const bool competes = with->side && (purpose == BSP_PURPOSE_BACK_FACE || two_sided);
    return competes && !bsp_plane_is_flipped(with->plane) ? BSP_EFFECT_REMOVE : BSP_EFFECT_MARK;
}

static bsp_effect effect_on_face(const contact *with, bsp_purpose purpose)
{
    switch (with->hiding) {
    case BSP_HIDES_ALWAYS:
        return lies_over(with) ? BSP_EFFECT_REMOVE : BSP_EFFECT_NONE;
    case BSP_HIDES_WHOLE_FACES:
        return lies_over(with) ? BSP_EFFECT_COVER : BSP_EFFECT_NONE;
    case BSP_HIDES_UNLESS_KEPT:
        return lies_over(with) && !with->subject->keeps_faces ? BSP_EFFECT_REMOVE : BSP_EFFECT_NONE;
    case BSP_HIDES_SAME_TYPE:
        return effect_of_same_type(with, purpose);
    case BSP_HIDES_AT_BOUNDARY:
        return BSP_EFFECT_MARK;
    default:
        return BSP_EFFECT_NONE;
    }
}

static uint32_t marks_of(const contact *with)
{
    const bsp_brush_type own = with->subject->type;
    if (is_polygon(with->subject) ||
        with->scene->precedence.rows[own].hides[own] != BSP_HIDES_SAME_TYPE)
        return 0;
    const bool keeps_faces = with->scene->brushes.items[with->brush].flags & BSP_BRUSH_KEEPS_FACES;
    uint32_t marks = keeps_faces ? MARK_KEPT_FACES : 0;
    if (!with->is_flush && (with->hiding == BSP_HIDES_AT_BOUNDARY || with->type == own))
        marks |= 1u << with->type;
    if ((with->is_flush || !with->side) && with->hiding == BSP_HIDES_AT_BOUNDARY)
        marks |= 1u << (with->type + BEHIND_SHIFT);
    return marks;
}

/* A border between two contents belongs to the brush that wins on the stronger side. `ranks`
 * compares the other brush's contents with the subject's. */
static bsp_effect effect_on_border(const contact *with, bsp_contents contents, int ranks)
{
    if (contents == BSP_CONTENTS_EMPTY)
        return BSP_EFFECT_NONE;
    if (with->is_flush)
        return ranks > 0 || (ranks == 0 && lies_over(with)) ? BSP_EFFECT_REMOVE : BSP_EFFECT_NONE;
    return ranks >= 0 || contents == with->subject->contents ? BSP_EFFECT_REMOVE
                                                             : BSP_EFFECT_ADJOIN;
}

static bsp_effect effect_on_structure(const contact *with,
                                      const bsp_effect effects[BSP_PURPOSE_COUNT])
{
    if (!bsp_brush_type_is_structure(with->type))
        return BSP_EFFECT_NONE;
    if (with->subject->contents == BSP_CONTENTS_EMPTY) {
        /* Visblockers merge, even where the faces between them are kept. */
        const bool removes = with->hiding == BSP_HIDES_SAME_TYPE
                                 ? lies_over(with)
                                 : effects[BSP_PURPOSE_FACE] == BSP_EFFECT_REMOVE;
        return removes ? BSP_EFFECT_REMOVE : BSP_EFFECT_NONE;
    }
    /* The clusters do not care where sky ends and solid begins. */
    const bsp_effect effect = effects[BSP_PURPOSE_BORDER];
    return effect == BSP_EFFECT_ADJOIN && bsp_brush_type_seals(with->type) ? BSP_EFFECT_REMOVE
                                                                           : effect;
}

bsp_csg_result bsp_csg_effects(const bsp_scene *scene, const bsp_subject *subject,
                               bsp_plane_ref plane, uint32_t brush, bsp_csg_neighbour *neighbour)
{
    const contact with = contact_of(scene, subject, plane, brush);
    const bsp_precedence_row *const rows = scene->precedence.rows;
    *neighbour = (bsp_csg_neighbour){brush, rows[with.type].contents_rank,
                                     bsp_brush_type_contents(with.type), .marks = marks_of(&with)};
    const int ranks = is_polygon(subject)
                          ? -1
                          : rows[with.type].contents_rank - rows[subject->type].contents_rank;

    bsp_effect *const effects = neighbour->effects;
    for (bsp_purpose face = BSP_PURPOSE_FACE; face < BSP_PURPOSE_COUNT; face++) {
        effects[face] = effect_on_face(&with, face);
        if (effects[face] == BSP_EFFECT_NONE && neighbour->marks)
            effects[face] = BSP_EFFECT_MARK;
    }
    effects[BSP_PURPOSE_BORDER] = effect_on_border(&with, neighbour->contents, ranks);
    effects[BSP_PURPOSE_STRUCTURE] = effect_on_structure(&with, effects);

    bool unaffected = true;
    bool removed = ranks >= 0; /* Else a brush between the two could adjoin. */
    for (int purpose = 0; purpose < BSP_PURPOSE_COUNT; purpose++) {
        if (subject->roles[purpose]) {
            unaffected &= effects[purpose] == BSP_EFFECT_NONE;
            removed &= effects[purpose] == BSP_EFFECT_REMOVE;
        }
    }
    return unaffected ? BSP_CSG_UNAFFECTED : removed ? BSP_CSG_REMOVED : BSP_CSG_MIXED;
}
