#include "verify/overlay.h"

#define ALL_COUNTED (~(VERIFY_COUNTED(0) - 1))

/* A patch, and the covers that may yet cut it. */
typedef struct verify_pending_patch {
    verify_patch patch;
    const verify_cover **candidates; /* Shared with the patches beside it, until it is narrowed. */
    uint32_t count;
} pending_patch;

verify_cover verify_cover_of(bsp_arena *arena, const bsp_polygon *polygon, verify_marks marks)
{
    bsp_plane_ref *const limits = BSP_NEW(arena, bsp_plane_ref, polygon->count);
    for (uint32_t i = 0; i < polygon->count; i++)
        limits[i] = polygon->corners[i].edge;
    const bsp_box box = verify_box_around(polygon);
    return (verify_cover){limits, polygon->count, bsp_bounds_around(&box), marks};
}

bool verify_lies_within(const bsp_plane *planes, const bsp_polygon *inner, const bsp_polygon *outer)
{
    for (uint32_t i = 0; i < outer->count; i++)
        if (bsp_polygon_side(planes, inner, outer->corners[i].edge) & BSP_SIDE_FRONT)
            return false;
    return true;
}

verify_overlay verify_overlay_start(bsp_arena *arena, const bsp_plane *planes,
                                    const bsp_polygon *polygon, const verify_covers *covers,
                                    verify_marks marks)
{
    const verify_cover **const all = BSP_NEW(arena, const verify_cover *, covers->count);
    for (uint32_t i = 0; i < covers->count; i++)
        all[i] = &covers->items[i];
    verify_overlay overlay = {.arena = arena, .planes = planes};
    BSP_PUSH(arena, overlay.pending, (pending_patch){{polygon, marks, 0}, all, covers->count});
    return overlay;
}

static bool matters(const verify_cover *cover, const verify_patch *patch)
{
    return cover->marks & (~patch->marks | ALL_COUNTED);
}

static void mark(verify_patch *patch, const verify_cover *cover)
{
    patch->repeated |= patch->marks & cover->marks & ALL_COUNTED;
    patch->marks |= cover->marks;
}

/* Behind if the cover is over all of the polygon, and in front if one limit shuts it all out. */
static bsp_side side_of_cover(const bsp_plane *planes, const bsp_polygon *polygon,
                              const verify_cover *cover)
{
    unsigned sides = BSP_SIDE_BACK;
    for (uint32_t i = 0; i < cover->count; i++) {
        const bsp_side side = bsp_polygon_side(planes, polygon, cover->limits[i]);
        if (side == BSP_SIDE_FRONT)
            return side;
        sides |= side;
    }
    return (bsp_side)sides;
}

/* The cover without the limits that the polygon is behind, so that its parts need not test them. */
static const verify_cover *trimmed(const verify_overlay *overlay, const verify_cover *cover,
                                   const bsp_polygon *polygon)
{
    if (cover->count <= BSP_MANY_PLANES)
        return cover;
    bsp_indices limits = {0};
    for (uint32_t i = 0; i < cover->count; i++)
        if (bsp_polygon_side(overlay->planes, polygon, cover->limits[i]) & BSP_SIDE_FRONT)
            BSP_PUSH(overlay->arena, limits, cover->limits[i]);
    verify_cover *const copy = BSP_NEW(overlay->arena, verify_cover, 1);
    *copy = (verify_cover){limits.items, limits.count, cover->bounds, cover->marks};
    return copy;
}

/* Settles the candidates that need no cut, and gives the piece its own list of the rest. */
static void narrow(const verify_overlay *overlay, pending_patch *piece)
{
    const bsp_box box = bsp_polygon_box(piece->patch.polygon);
    const bsp_box reach = bsp_box_grown(box, BSP_ROUNDING);
    BSP_ARRAY(const verify_cover *) crossing = {0};
    for (uint32_t i = 0; i < piece->count; i++) {
        const verify_cover *const cover = piece->candidates[i];
        const bsp_box bounds = bsp_box_of_bounds(&cover->bounds);
        if (!matters(cover, &piece->patch) || !bsp_box_overlaps(&reach, &bounds))
            continue;
        const bsp_side side = side_of_cover(overlay->planes, piece->patch.polygon, cover);
        if (side == BSP_SIDE_BACK)
            mark(&piece->patch, cover);
        else if (side == BSP_SIDE_ACROSS)
            BSP_PUSH(overlay->arena, crossing, trimmed(overlay, cover, piece->patch.polygon));
    }
    piece->candidates = crossing.items;
    piece->count = crossing.count;
}

/* As `cut`, but it leaves no polygon of many corners in the arena after each limit. */
static bool cut_by_many(verify_overlay *overlay, pending_patch piece, const verify_cover *cover)
{
    bsp_polygons around = {0};
    const bsp_polygon *const under = bsp_polygon_clip_by_many(
        overlay->arena, overlay->planes, piece.patch.polygon, cover->limits, cover->count, &around);
    if (!under)
        return false;
    for (uint32_t i = 0; i < around.count; i++) {
        piece.patch.polygon = around.items[i];
        BSP_PUSH(overlay->arena, overlay->pending, piece);
    }
    piece.patch.polygon = under;
    mark(&piece.patch, cover);
    BSP_PUSH(overlay->arena, overlay->pending, piece);
    return true;
}

/* Queues the parts of the piece under and around the cover. Returns false if none is under it. */
static bool cut(verify_overlay *overlay, pending_patch piece, const verify_cover *cover)
{
    if (cover->count > BSP_MANY_PLANES)
        return cut_by_many(overlay, piece, cover);
    const uint32_t earlier = overlay->pending.count;
    for (uint32_t i = 0; i < cover->count; i++) {
        const bsp_polygon *parts[2];
        const bsp_side side = bsp_polygon_split(overlay->arena, overlay->planes,
                                                piece.patch.polygon, cover->limits[i], parts);
        if (side == BSP_SIDE_FRONT) {
            overlay->pending.count = earlier;
            return false;
        }
        if (side == BSP_SIDE_ACROSS) {
            piece.patch.polygon = parts[BSP_FRONT];
            BSP_PUSH(overlay->arena, overlay->pending, piece);
            piece.patch.polygon = parts[BSP_BACK];
        }
    }
    mark(&piece.patch, cover);
    BSP_PUSH(overlay->arena, overlay->pending, piece);
    return true;
}

/* Taking the covers in random order keeps the expected work near n log n, as in a quicksort. */
static bool cut_by_any(verify_overlay *overlay, pending_patch piece)
{
    while (piece.count > 0) {
        const verify_cover **const chosen =
            &piece.candidates[bsp_random_below(&overlay->random, piece.count)];
        const verify_cover *const cover = *chosen;
        *chosen = piece.candidates[--piece.count];
        if (matters(cover, &piece.patch) && cut(overlay, piece, cover))
            return true;
    }
    return false;
}

bool verify_overlay_next(verify_overlay *overlay, verify_patch *patch)
{
    while (overlay->pending.count > 0) {
        pending_patch piece = BSP_POP(overlay->pending);
        narrow(overlay, &piece);
        if (!cut_by_any(overlay, piece)) {
            *patch = piece.patch;
            return true;
        }
    }
    return false;
}

const bsp_polygon *verify_find_uncovered(bsp_arena *arena, const bsp_plane *planes,
                                         const bsp_polygon *polygon, const verify_covers *covers)
{
    verify_overlay overlay = verify_overlay_start(arena, planes, polygon, covers, 0);
    for (verify_patch patch; verify_overlay_next(&overlay, &patch);)
        if (patch.marks == 0)
            return patch.polygon;
    return NULL;
}
