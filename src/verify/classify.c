#include "verify/classify.h"

#include "verify/winding.h"

/* Each side of a patch has a bit for each brush type that is there, and then these. */
enum {
    MAY_HIDE = 1 << BSP_BRUSH_TYPE_COUNT,
    HIDES = MAY_HIDE << 1,
    STRUCTURE_HIDES = HIDES << 1,
    BITS_A_SIDE = BSP_BRUSH_TYPE_COUNT + 3
};

#define FRAGMENT(side) VERIFY_COUNTED(side)
#define SHELL VERIFY_COUNTED(2) /* Says nothing, but cuts where a winding number may change. */

static verify_marks on_side(uint32_t side, uint32_t bits)
{
    return (verify_marks)bits << (side * BITS_A_SIDE);
}

/* A structural brush overrides every weaker type. Setting their bits too spares the cuts that
 * weaker brushes would make within it. */
static uint32_t type_bits(bsp_brush_type type)
{
    if (bsp_brush_type_contents(type) == BSP_CONTENTS_EMPTY)
        return 0;
    return bsp_brush_type_is_structure(type) ? (2u << type) - 1 : 1u << type;
}

static uint32_t hiding_bits(bool certainly, bool structure)
{
    return MAY_HIDE | (certainly ? HIDES : 0u) | (structure ? STRUCTURE_HIDES : 0u);
}

static bool is_polygon(const bsp_scene *scene, uint32_t surface)
{
    return surface != BSP_NONE && scene->surfaces.items[surface].brush == BSP_NONE;
}

/* What brush `other` does to a side that it fills the front of, or else shares. */
static uint32_t side_hiding(const bsp_scene *scene, uint32_t surface, uint32_t other, bool in_front)
{
    const uint32_t index = surface == BSP_NONE ? 0 : scene->surfaces.items[surface].brush;
    const bsp_brush own = surface == BSP_NONE ? (bsp_brush){.matter = BSP_BRUSH_TYPE_SOLID}
                                              : scene->brushes.items[index];
    const bsp_brush_type type = scene->brushes.items[other].matter;

    const bool later = surface == BSP_NONE || other > index;
    const bool outranks = type > own.matter || (type == own.matter && later);
    const bool submerges = bsp_brush_type_is_liquid(type) && bsp_brush_type_is_liquid(own.matter) &&
                           type >= own.matter;
    const bool merges = type == own.matter && !(own.flags & BSP_BRUSH_KEEPS_FACES);
    if (!(in_front || outranks) || !(bsp_brush_type_is_opaque(type) || submerges || merges))
        return 0;
    return hiding_bits(type != BSP_BRUSH_TYPE_DETAIL_WALL || own.matter <= type,
                       bsp_brush_type_is_structure(type));
}

/* What a brush means for the parts of the subject that lie in it or on it. */
static verify_marks brush_marks(const verify_proof *proof, verify_subject subject, uint32_t brush)
{
    const bsp_scene *const scene = &proof->level->scene;
    const verify_cover *const volume = &proof->volumes[brush];
    const bsp_brush_type type = scene->brushes.items[brush].matter;
    bool fills[2] = {true, true};
    for (uint32_t i = 0; i < volume->count; i++)
        if (bsp_plane_same(volume->limits[i], subject.polygon->plane))
            fills[volume->limits[i] == subject.polygon->plane ? BSP_FRONT : BSP_BACK] = false;

    uint32_t beside = type_bits(type);
    uint32_t both = 0;
    if (!is_polygon(scene, subject.surface))
        both = side_hiding(scene, subject.surface, brush, fills[BSP_FRONT]);
    else if (bsp_brush_type_is_opaque(type))
        beside |=
            hiding_bits(type != BSP_BRUSH_TYPE_DETAIL_WALL, bsp_brush_type_is_structure(type));

    verify_marks marks = 0;
    for (uint32_t side = 0; side < 2; side++)
        marks |= on_side(side, both | (fills[side] ? beside : 0));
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

/* False only if `other`, in another plane, meets the inside of `polygon` in no more than a point.
 */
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

static bsp_contents strongest(uint32_t bits, bool structure_only)
{
    for (bsp_brush_type type = BSP_BRUSH_TYPE_SOLID; type >= BSP_BRUSH_TYPE_WATER; type--)
        if (bits >> type & 1 && (!structure_only || bsp_brush_type_is_structure(type)))
            return bsp_brush_type_contents(type);
    return BSP_CONTENTS_EMPTY;
}

static verify_side read_side(const verify_patch *patch, uint32_t side, verify_winding winding,
                             bool shells_hide)
{
    uint32_t bits = (uint32_t)(patch->marks >> (side * BITS_A_SIDE));
    if (shells_hide)
        bits |= (winding.all > 0 ? HIDES : 0u) | (winding.structure > 0 ? STRUCTURE_HIDES : 0u);
    const verify_exposure unless_hidden = bits & MAY_HIDE ? VERIFY_MAY_BE_HIDDEN : VERIFY_EXPOSED;
    return (verify_side){
        .contents = winding.all > 0 ? BSP_CONTENTS_SOLID : strongest(bits, false),
        .structure = winding.structure > 0 ? BSP_CONTENTS_SOLID : strongest(bits, true),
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
    const bool shells_hide = is_polygon(&proof->level->scene, classifier->subject.surface);
    verify_winding windings[2];
    verify_winding_beside(classifier->task, layer, patch->polygon, windings);
    for (uint32_t side = 0; side < 2; side++) {
        const verify_side space = read_side(patch, side, windings[side], shells_hide);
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
