#include "verify/classify.h"

#include "verify/winding.h"

/* The marks on one side of a patch: a bit for each brush's contents rank, and then these. */
enum {
    MAY_HIDE = 1 << BSP_BRUSH_TYPE_COUNT,
    HIDES = MAY_HIDE << 1,
    STRUCTURE_HIDES = HIDES << 1,
    /* The first of a bit for each see-through type that may hide the subject, its own included. */
    RIVAL = STRUCTURE_HIDES << 1,
    RIVALS = ((1 << BSP_BRUSH_TYPE_COUNT) - 1) * RIVAL,
    KEEPS_FACES = RIVAL << BSP_BRUSH_TYPE_COUNT,
    BITS_A_SIDE = 2 * BSP_BRUSH_TYPE_COUNT + 4
};

#define FRAGMENT(side) VERIFY_COUNTED(side)
#define SHELL VERIFY_COUNTED(2) /* Says nothing, but cuts where a winding number may change. */

static verify_marks on_side(uint32_t side, uint32_t bits)
{
    return (verify_marks)bits << (side * BITS_A_SIDE);
}

/* A structural brush overrides every weaker type. Setting their bits too spares the cuts that
 * weaker brushes would make within it. */
static uint32_t rank_bits(const bsp_scene *scene, bsp_brush_type type)
{
    if (bsp_brush_type_contents(type) == BSP_CONTENTS_EMPTY)
        return 0;
    const uint32_t rank = scene->precedence.rows[type].contents_rank;
    return bsp_brush_type_is_structure(type) ? (2u << rank) - 1 : 1u << rank;
}

static uint32_t hiding_bits(bool certainly, bool structure)
{
    return MAY_HIDE | (certainly ? HIDES : 0u) | (structure ? STRUCTURE_HIDES : 0u);
}

static bool is_polygon(const bsp_scene *scene, uint32_t surface)
{
    return surface != BSP_NONE && scene->surfaces.items[surface].brush == BSP_NONE;
}

static uint32_t bits_of_hiding(bsp_hiding hiding, bsp_brush_type type)
{
    if (hiding != BSP_HIDES_ALWAYS && hiding != BSP_HIDES_WHOLE_FACES)
        return 0;
    return hiding_bits(hiding == BSP_HIDES_ALWAYS, bsp_brush_type_is_structure(type));
}

/* A brush beside the subject. */
typedef struct neighbour {
    uint32_t index;
    const bsp_brush *brush;
    bool fills[2];     /* By side of the subject. */
    bool is_two_sided; /* Its own side in the subject's plane, if it has one. */
} neighbour;

/* Of two sides of one type in one place, whether the neighbour's gives the face that looks toward
 * `side`. `on_top` is whether it fills the front or outranks the subject. */
static bool takes_face(const neighbour *other, bsp_plane_ref plane, uint32_t side, bool on_top)
{
    if (other->fills[BSP_FRONT] == other->fills[BSP_BACK])
        return false;
    const bool looks_outward = !other->fills[side];
    const bool wins = other->fills[BSP_BACK] ? on_top : !bsp_plane_is_flipped(plane);
    return wins && (looks_outward || other->is_two_sided);
}

/* What a neighbour does to one side of a brush's surface. */
static uint32_t side_hiding(const bsp_scene *scene, const bsp_surface *surface,
                            const neighbour *other, uint32_t side)
{
    const bsp_brush *const own = &scene->brushes.items[surface->brush];
    const bsp_brush_type type = other->brush->type;
    const bsp_precedence_row *const rows = scene->precedence.rows;
    bsp_hiding hiding = rows[type].hides[own->type];
    if (hiding == BSP_HIDES_UNLESS_KEPT)
        hiding = own->flags & BSP_BRUSH_KEEPS_FACES ? BSP_HIDES_NEVER : BSP_HIDES_ALWAYS;
    const bool on_top =
        other->fills[BSP_FRONT] || bsp_brush_outranks(scene, other->index, surface->brush);

    uint32_t bits = on_top ? bits_of_hiding(hiding, type) : 0;
    if (rows[own->type].hides[own->type] != BSP_HIDES_SAME_TYPE)
        return bits;
    if (other->brush->flags & BSP_BRUSH_KEEPS_FACES)
        bits |= KEEPS_FACES;
    if (other->fills[side] && (hiding == BSP_HIDES_AT_BOUNDARY || hiding == BSP_HIDES_SAME_TYPE))
        bits |= (uint32_t)RIVAL << type;
    if (hiding == BSP_HIDES_SAME_TYPE && on_top && bsp_brush_type_is_structure(type))
        bits |= STRUCTURE_HIDES;
    if (hiding == BSP_HIDES_SAME_TYPE && takes_face(other, surface->plane, side, on_top))
        bits |= HIDES;
    return bits;
}

/* A see-through face shows where its type is the only one that differs between its two sides.
 * Beside a brush that keeps its faces, it shows where no stronger type is on either side. */
static bool is_hidden_by_rivals(const bsp_scene *scene, uint32_t surface, verify_marks marks)
{
    const uint32_t front = (uint32_t)marks & RIVALS;
    const uint32_t back = (uint32_t)(marks >> BITS_A_SIDE) & RIVALS;
    if (!(front | back))
        return false;
    const uint32_t own = (uint32_t)RIVAL
                         << scene->brushes.items[scene->surfaces.items[surface].brush].type;
    return (marks & KEEPS_FACES ? front | back : front ^ (back | own)) != own;
}

/* What a brush means for the parts of the subject that lie in it or on it. */
static verify_marks brush_marks(const verify_proof *proof, verify_subject subject, uint32_t brush)
{
    const bsp_scene *const scene = &proof->level->scene;
    neighbour other = {brush, &scene->brushes.items[brush], {true, true}, false};
    for (uint32_t i = other.brush->sides.first; i < bsp_range_end(other.brush->sides); i++) {
        const bsp_surface *const limit = &scene->surfaces.items[i];
        if (bsp_plane_same(limit->plane, subject.polygon->plane) && proof->shapes[i]) {
            other.fills[limit->plane == subject.polygon->plane ? BSP_FRONT : BSP_BACK] = false;
            other.is_two_sided = limit->flags & BSP_SURFACE_TWO_SIDED;
        }
    }

    const bsp_brush_type type = other.brush->type;
    const uint32_t over_solid =
        bits_of_hiding(scene->precedence.rows[type].hides[BSP_BRUSH_TYPE_SOLID], type);
    verify_marks marks = 0;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t bits = other.fills[side] ? rank_bits(scene, type) : 0;
        if (subject.surface == BSP_NONE)
            bits |= other.fills[BSP_FRONT] || type == BSP_BRUSH_TYPE_SOLID ? over_solid : 0;
        else if (is_polygon(scene, subject.surface))
            bits |= other.fills[side] ? over_solid : 0;
        else
            bits |= side_hiding(scene, &scene->surfaces.items[subject.surface], &other, side);
        marks |= on_side(side, bits);
    }
    return marks;
}

static void gather_brushes(const verify_task *task, verify_subject subject, uint32_t layer,
                           const bsp_box *box, verify_covers *covers)
{
    const verify_bvh *const brushes = &task->proof->brushes[layer];
    bsp_indices found = {0};
    bsp_box_tree_find(task->scratch, &brushes->tree, box, &found);
    BSP_RESERVE(task->scratch, *covers, found.count);
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t brush = brushes->items[found.items[i]];
        verify_cover cover = task->proof->volumes[brush];
        cover.marks = brush_marks(task->proof, subject, brush);
        BSP_PUSH(task->scratch, *covers, cover);
    }
}

/* True if `other`, in another plane, passes through the inside of `polygon`, and at times if it
 * only comes near. */
static bool may_cross(const bsp_plane *planes, const bsp_polygon *polygon, const bsp_polygon *other)
{
    if (bsp_polygon_side(planes, polygon, other->plane) != BSP_SIDE_ACROSS)
        return false;
    for (uint32_t i = 0; i < polygon->count; i++)
        if (!(bsp_polygon_side(planes, other, polygon->corners[i].edge) & BSP_SIDE_BACK))
            return false;
    uint32_t corners[3] = {0}; /* Behind, on and in front. */
    for (uint32_t i = 0; i < other->count; i++)
        corners[bsp_polygon_corner_side(planes, other, i, polygon->plane) + 1]++;
    return corners[1] >= 2 || (corners[0] > 0 && corners[2] > 0);
}

/* What a closed polygon means for the parts of the subject that it lies over. */
static verify_marks shell_marks(const bsp_scene *scene, verify_subject subject, uint32_t other)
{
    const bsp_surface *const shell = &scene->surfaces.items[other];
    if (!is_polygon(scene, subject.surface) || other < subject.surface ||
        !(scene->surfaces.items[subject.surface].flags & BSP_SURFACE_CLOSED))
        return SHELL;
    const uint32_t side = shell->plane == subject.polygon->plane ? BSP_FRONT : BSP_BACK;
    return SHELL | on_side(side, hiding_bits(true, !(shell->flags & BSP_SURFACE_DETAIL)));
}

static void gather_shells(const verify_task *task, verify_subject subject, uint32_t layer,
                          const bsp_box *box, verify_covers *covers)
{
    const verify_proof *const proof = task->proof;
    const verify_bvh *const shells = &proof->shells[layer];
    bsp_indices found = {0};
    bsp_box_tree_find(task->scratch, &shells->tree, box, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t surface = shells->items[found.items[i]];
        const bsp_polygon *const shape = proof->shapes[surface];
        if (surface == subject.surface)
            continue;
        if (bsp_plane_same(shape->plane, subject.polygon->plane)) {
            const verify_marks marks = shell_marks(&proof->level->scene, subject, surface);
            BSP_PUSH(task->scratch, *covers, verify_cover_of(task->scratch, shape, marks));
        } else if (may_cross(proof->planes, subject.polygon, shape)) {
            const bsp_box around = verify_box_around(shape);
            BSP_PUSH(task->scratch, *covers,
                     (verify_cover){&shape->plane, 1, bsp_bounds_around(&around), SHELL});
        }
    }
}

static verify_overlay overlay_of(const verify_task *task, verify_subject subject, uint32_t layer,
                                 const uint32_t *fragments, uint32_t fragment_count)
{
    const verify_proof *const proof = task->proof;
    const bsp_box box = verify_box_around(subject.polygon);
    verify_covers covers = {0};
    gather_brushes(task, subject, layer, &box, &covers);
    gather_shells(task, subject, layer, &box, &covers);
    for (uint32_t i = 0; i < fragment_count; i++) {
        const bsp_polygon *const fragment = proof->fragments[fragments[i]];
        if (!fragment || !bsp_plane_same(fragment->plane, subject.polygon->plane))
            continue;
        const uint32_t side = fragment->plane == subject.polygon->plane ? BSP_FRONT : BSP_BACK;
        BSP_PUSH(task->scratch, covers, verify_cover_of(task->scratch, fragment, FRAGMENT(side)));
    }
    return verify_overlay_start(task->scratch, proof->planes, subject.polygon, &covers, 0);
}

/* What the layers so far have on one side of a patch. */
typedef struct side_state {
    verify_side space; /* Its contents are the static scene's. */
    bsp_contents mobile;
} side_state;

struct verify_pass {
    uint32_t turn; /* Its layer's place in the classifier's list. */
    verify_overlay overlay;
    side_state earlier[2];
};

verify_classifier verify_classifier_start(const verify_task *task, verify_subject subject,
                                          const uint32_t *fragments, uint32_t fragment_count)
{
    const verify_proof *const proof = task->proof;
    const uint32_t own =
        subject.surface == BSP_NONE ? subject.model : verify_surface_layer(proof, subject.surface);
    verify_classifier classifier = {.task = task, .subject = subject, .pass_count = 1};
    BSP_PUSH(task->scratch, classifier.layers, own);
    if (subject.model == 0) {
        const bsp_box box = verify_box_around(subject.polygon);
        bsp_box_tree_find(task->scratch, &proof->mobile_layers, &box, &classifier.layers);
        for (uint32_t i = 1; i < classifier.layers.count; i++)
            if (classifier.layers.items[i] == own)
                classifier.layers.items[i] = 0;
    }
    classifier.passes = BSP_NEW(task->scratch, struct verify_pass, classifier.layers.count);
    classifier.passes[0] =
        (struct verify_pass){.overlay = overlay_of(task, subject, own, fragments, fragment_count)};
    return classifier;
}

static bsp_contents strongest(const bsp_scene *scene, uint32_t bits, bool structure_only)
{
    bsp_brush_type found = BSP_BRUSH_TYPE_CLIP;
    const bsp_precedence_row *const rows = scene->precedence.rows;
    for (bsp_brush_type type = BSP_BRUSH_TYPE_WATER; type < BSP_BRUSH_TYPE_COUNT; type++)
        if (bits >> rows[type].contents_rank & 1 &&
            rows[type].contents_rank > rows[found].contents_rank &&
            (!structure_only || bsp_brush_type_is_structure(type)))
            found = type;
    return bsp_brush_type_contents(found);
}

static verify_side read_side(const bsp_scene *scene, uint32_t surface, const verify_patch *patch,
                             uint32_t side, verify_winding winding)
{
    uint32_t bits = (uint32_t)(patch->marks >> (side * BITS_A_SIDE));
    if (is_hidden_by_rivals(scene, surface, patch->marks))
        bits |= HIDES;
    if (is_polygon(scene, surface))
        bits |= (winding.all > 0 ? HIDES : 0u) | (winding.structure > 0 ? STRUCTURE_HIDES : 0u);
    const verify_exposure unless_hidden = bits & MAY_HIDE ? VERIFY_MAY_BE_HIDDEN : VERIFY_EXPOSED;
    return (verify_side){
        .contents = winding.all > 0 ? BSP_CONTENTS_SOLID : strongest(scene, bits, false),
        .structure = winding.structure > 0 ? BSP_CONTENTS_SOLID : strongest(scene, bits, true),
        .exposure = bits & HIDES ? VERIFY_HIDDEN : unless_hidden,
        .hidden_by_structure = bits & STRUCTURE_HIDES,
        .fragments = (patch->marks & FRAGMENT(side) ? 1u : 0u) +
                     (patch->repeated & FRAGMENT(side) ? 1u : 0u),
    };
}

/* Only the subject's own layer hides it, or has its fragments. */
static void add_layer(const verify_classifier *classifier, const struct verify_pass *pass,
                      const verify_patch *patch, side_state sides[2])
{
    const verify_proof *const proof = classifier->task->proof;
    const uint32_t layer = classifier->layers.items[pass->turn];
    verify_winding windings[2];
    verify_winding_beside(classifier->task, layer, patch->polygon, windings);
    for (uint32_t side = 0; side < 2; side++) {
        const verify_side space = read_side(&proof->level->scene, classifier->subject.surface,
                                            patch, side, windings[side]);
        sides[side] = pass->turn == 0 ? (side_state){.space = space} : pass->earlier[side];
        if (verify_is_mobile(proof, layer)) {
            sides[side].mobile = bsp_stronger_contents(sides[side].mobile, space.contents);
        } else {
            sides[side].space.contents = space.contents;
            sides[side].space.structure = space.structure;
        }
    }
}

/* Nothing mobile counts where the static scene is closed. */
static verify_side conclude(const verify_classifier *classifier, side_state found)
{
    if (bsp_contents_is_open(found.space.contents))
        found.space.contents = bsp_stronger_contents(found.space.contents, found.mobile);
    else if (verify_is_mobile(classifier->task->proof, classifier->layers.items[0]))
        found.space.exposure = VERIFY_HIDDEN;
    return found.space;
}

/* The next layer that may make a difference to a patch, or their count. */
static uint32_t next_turn(const verify_classifier *classifier, uint32_t turn,
                          const bsp_polygon *patch)
{
    const verify_proof *const proof = classifier->task->proof;
    if (++turn == classifier->layers.count)
        return turn;
    const bsp_box box = verify_box_around(patch);
    while (turn < classifier->layers.count &&
           verify_is_mobile(proof, classifier->layers.items[turn]) &&
           !bsp_box_overlaps(&box, &proof->layer_boxes[classifier->layers.items[turn]]))
        turn++;
    return turn;
}

bool verify_classifier_next(verify_classifier *classifier, verify_sample *sample)
{
    while (classifier->pass_count > 0) {
        struct verify_pass *const pass = &classifier->passes[classifier->pass_count - 1];
        verify_patch patch;
        if (!verify_overlay_next(&pass->overlay, &patch)) {
            classifier->pass_count--;
            continue;
        }
        struct verify_pass next = {.turn = next_turn(classifier, pass->turn, patch.polygon)};
        add_layer(classifier, pass, &patch, next.earlier);
        if (next.turn == classifier->layers.count) {
            *sample = (verify_sample){patch.polygon,
                                      {conclude(classifier, next.earlier[BSP_FRONT]),
                                       conclude(classifier, next.earlier[BSP_BACK])}};
            return true;
        }
        const verify_subject part = {patch.polygon, classifier->subject.model, BSP_NONE};
        next.overlay =
            overlay_of(classifier->task, part, classifier->layers.items[next.turn], NULL, 0);
        classifier->passes[classifier->pass_count++] = next;
    }
    return false;
}
