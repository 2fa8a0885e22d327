#include "verify/survey.h"

#include "verify/winding.h"

/* Each side of a patch has a bit for each matter that is there, and then these. */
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

/* Structure leaves no trace of what is weaker. Saying so keeps weaker brushes from cutting. */
static uint32_t matter_bits(bsp_brush_type matter)
{
    if (bsp_brush_type_contents(matter) == BSP_CONTENTS_EMPTY)
        return 0;
    return bsp_brush_type_is_structure(matter) ? (2u << matter) - 1 : 1u << matter;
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
    const bsp_brush_type matter = scene->brushes.items[other].matter;

    const bool later = surface == BSP_NONE || other > index;
    const bool outranks = matter > own.matter || (matter == own.matter && later);
    const bool drowns = bsp_brush_type_is_liquid(matter) && bsp_brush_type_is_liquid(own.matter) &&
                        matter >= own.matter;
    const bool merges = matter == own.matter && !(own.flags & BSP_BRUSH_KEEPS_FACES);
    if (!(in_front || outranks) || !(bsp_brush_type_is_opaque(matter) || drowns || merges))
        return 0;
    return hiding_bits(matter != BSP_BRUSH_TYPE_DETAIL_WALL || own.matter <= matter,
                       bsp_brush_type_is_structure(matter));
}

/* What a brush means for the parts of the subject that lie in it or on it. */
static verify_marks brush_marks(const verify_proof *proof, verify_subject subject, uint32_t brush)
{
    const bsp_scene *const scene = &proof->level->scene;
    const verify_cover *const volume = &proof->volumes[brush];
    const bsp_brush_type matter = scene->brushes.items[brush].matter;
    bool fills[2] = {true, true};
    for (uint32_t i = 0; i < volume->count; i++)
        if (bsp_plane_same(volume->limits[i], subject.polygon->plane))
            fills[volume->limits[i] == subject.polygon->plane ? BSP_FRONT : BSP_BACK] = false;

    uint32_t beside = matter_bits(matter);
    uint32_t both = 0;
    if (!is_polygon(scene, subject.surface))
        both = side_hiding(scene, subject.surface, brush, fills[BSP_FRONT]);
    else if (bsp_brush_type_is_opaque(matter))
        beside |=
            hiding_bits(matter != BSP_BRUSH_TYPE_DETAIL_WALL, bsp_brush_type_is_structure(matter));

    verify_marks marks = 0;
    for (uint32_t side = 0; side < 2; side++)
        marks |= on_side(side, both | (fills[side] ? beside : 0));
    return marks;
}

static void gather_brushes(const verify_task *task, verify_subject subject, uint32_t layer,
                           const bsp_box *box, verify_covers *covers)
{
    const verify_finder *const brushes = &task->proof->brushes[layer];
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
    const verify_finder *const shells = &proof->shells[layer];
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
typedef struct finding {
    verify_ground ground; /* Its contents are the still scene's. */
    bsp_contents mobile;
} finding;

struct verify_pass {
    uint32_t turn; /* Its layer's place in the survey's list. */
    verify_overlay overlay;
    finding earlier[2];
};

verify_survey verify_survey_start(const verify_task *task, verify_subject subject,
                                  const uint32_t *fragments, uint32_t fragment_count)
{
    const verify_proof *const proof = task->proof;
    const uint32_t own =
        subject.surface == BSP_NONE ? subject.model : verify_surface_layer(proof, subject.surface);
    verify_survey survey = {.task = task, .subject = subject, .pass_count = 1};
    BSP_PUSH(task->scratch, survey.layers, own);
    if (subject.model == 0) {
        const bsp_box box = verify_box_around(subject.polygon);
        bsp_box_tree_find(task->scratch, &proof->mobile_layers, &box, &survey.layers);
        for (uint32_t i = 1; i < survey.layers.count; i++)
            if (survey.layers.items[i] == own)
                survey.layers.items[i] = 0;
    }
    survey.passes = BSP_NEW(task->scratch, struct verify_pass, survey.layers.count);
    survey.passes[0] =
        (struct verify_pass){.overlay = overlay_of(task, subject, own, fragments, fragment_count)};
    return survey;
}

static bsp_contents strongest(uint32_t bits, bool structure_only)
{
    for (bsp_brush_type matter = BSP_BRUSH_TYPE_SOLID; matter >= BSP_BRUSH_TYPE_WATER; matter--)
        if (bits >> matter & 1 && (!structure_only || bsp_brush_type_is_structure(matter)))
            return bsp_brush_type_contents(matter);
    return BSP_CONTENTS_EMPTY;
}

static verify_ground read_ground(const verify_patch *patch, uint32_t side, verify_winding winding,
                                 bool shells_hide)
{
    uint32_t bits = (uint32_t)(patch->marks >> (side * BITS_A_SIDE));
    if (shells_hide)
        bits |= (winding.all > 0 ? HIDES : 0u) | (winding.structure > 0 ? STRUCTURE_HIDES : 0u);
    const verify_exposure unless_hidden = bits & MAY_HIDE ? VERIFY_MAY_BE_HIDDEN : VERIFY_EXPOSED;
    return (verify_ground){
        .contents = winding.all > 0 ? BSP_CONTENTS_SOLID : strongest(bits, false),
        .structure = winding.structure > 0 ? BSP_CONTENTS_SOLID : strongest(bits, true),
        .exposure = bits & HIDES ? VERIFY_HIDDEN : unless_hidden,
        .hidden_by_structure = bits & STRUCTURE_HIDES,
        .fragments = (patch->marks & FRAGMENT(side) ? 1u : 0u) +
                     (patch->repeated & FRAGMENT(side) ? 1u : 0u),
    };
}

/* Only the subject's own layer hides it, or has its fragments. */
static void add_findings(const verify_survey *survey, const struct verify_pass *pass,
                         const verify_patch *patch, finding sides[2])
{
    const verify_proof *const proof = survey->task->proof;
    const uint32_t layer = survey->layers.items[pass->turn];
    const bool shells_hide = is_polygon(&proof->level->scene, survey->subject.surface);
    verify_winding windings[2];
    verify_winding_beside(survey->task, layer, patch->polygon, windings);
    for (uint32_t side = 0; side < 2; side++) {
        const verify_ground ground = read_ground(patch, side, windings[side], shells_hide);
        sides[side] = pass->turn == 0 ? (finding){.ground = ground} : pass->earlier[side];
        if (verify_is_mobile(proof, layer)) {
            sides[side].mobile = bsp_stronger_contents(sides[side].mobile, ground.contents);
        } else {
            sides[side].ground.contents = ground.contents;
            sides[side].ground.structure = ground.structure;
        }
    }
}

/* Nothing mobile counts where the still scene is closed. */
static verify_ground conclude(const verify_survey *survey, finding found)
{
    if (bsp_contents_is_open(found.ground.contents))
        found.ground.contents = bsp_stronger_contents(found.ground.contents, found.mobile);
    else if (verify_is_mobile(survey->task->proof, survey->layers.items[0]))
        found.ground.exposure = VERIFY_HIDDEN;
    return found.ground;
}

/* The next layer that may make a difference to a patch, or their count. */
static uint32_t next_turn(const verify_survey *survey, uint32_t turn, const bsp_polygon *patch)
{
    const verify_proof *const proof = survey->task->proof;
    if (++turn == survey->layers.count)
        return turn;
    const bsp_box box = verify_box_around(patch);
    while (turn < survey->layers.count && verify_is_mobile(proof, survey->layers.items[turn]) &&
           !bsp_box_overlaps(&box, &proof->layer_boxes[survey->layers.items[turn]]))
        turn++;
    return turn;
}

bool verify_survey_next(verify_survey *survey, verify_sample *sample)
{
    while (survey->pass_count > 0) {
        struct verify_pass *const pass = &survey->passes[survey->pass_count - 1];
        verify_patch patch;
        if (!verify_overlay_next(&pass->overlay, &patch)) {
            survey->pass_count--;
            continue;
        }
        struct verify_pass next = {.turn = next_turn(survey, pass->turn, patch.polygon)};
        add_findings(survey, pass, &patch, next.earlier);
        if (next.turn == survey->layers.count) {
            *sample = (verify_sample){patch.polygon,
                                      {conclude(survey, next.earlier[BSP_FRONT]),
                                       conclude(survey, next.earlier[BSP_BACK])}};
            return true;
        }
        const verify_subject part = {patch.polygon, survey->subject.model, BSP_NONE};
        next.overlay = overlay_of(survey->task, part, survey->layers.items[next.turn], NULL, 0);
        survey->passes[survey->pass_count++] = next;
    }
    return false;
}
