#include "dynamic/rejoin.h"

#include "common/base/sort.h"
#include "tree/merge.h"

static bool has_edge_in(const bsp_polygon *polygon, bsp_plane_ref plane)
{
    for (uint32_t i = 0; i < polygon->count; i++)
        if (bsp_plane_same(polygon->corners[i].edge, plane))
            return true;
    return false;
}

/* Pieces of one surface that agree in this never overlap. */
static uint32_t kind_of(const bsp_piece *piece)
{
    return 2u * piece->roles + bsp_plane_is_flipped(piece->polygon->plane);
}

static bool can_merge(const bsp_piece *a, const bsp_piece *b)
{
    return a->surface == b->surface && a->polygon->plane == b->polygon->plane &&
           a->roles == b->roles;
}

bsp_pieces bsp_rejoin(const bsp_plane *planes, const bsp_worker *worker, bsp_plane_ref plane,
                      bsp_pieces front, bsp_pieces back, uint32_t *joins)
{
    const bool has_both_sides = front.first && back.first;
    bsp_pieces_join(&front, back);
    if (!has_both_sides)
        return front;

    bsp_arena *const scratch = worker->scratch;
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    bsp_pieces whole = {0};
    BSP_ARRAY(bsp_piece *) cut = {0};
    for (bsp_piece *piece; (piece = bsp_pieces_take(&front));) {
        if (has_edge_in(piece->polygon, plane))
            BSP_PUSH(scratch, cut, piece);
        else
            bsp_pieces_add(&whole, piece);
    }
    bsp_keyed *const order = BSP_NEW(scratch, bsp_keyed, cut.count);
    for (uint32_t i = 0; i < cut.count; i++)
        order[i] = (bsp_keyed){kind_of(cut.items[i]), i};
    bsp_sort(scratch, order, cut.count);
    for (uint32_t i = 0; i < cut.count; i++)
        order[i].key = cut.items[order[i].item]->surface;
    bsp_sort(scratch, order, cut.count);

    bsp_merged *const mergeable = BSP_NEW(scratch, bsp_merged, cut.count);
    for (uint32_t i = 0; i < cut.count;) {
        const bsp_piece *const first = cut.items[order[i].item];
        uint32_t count = 0;
        for (; i < cut.count && can_merge(first, cut.items[order[i].item]); i++, count++) {
            mergeable[count] = (bsp_merged){cut.items[order[i].item]->polygon, {0}};
            bsp_pieces_add(&mergeable[count].fragments, cut.items[order[i].item]);
        }
        const uint32_t left = bsp_merge(planes, worker, mergeable, count);
        *joins += count - left;
        for (uint32_t j = 0; j < left; j++) {
            mergeable[j].fragments.first->polygon = mergeable[j].polygon;
            bsp_pieces_add(&whole, mergeable[j].fragments.first);
        }
    }
    bsp_arena_rewind(scratch, mark);
    return whole;
}
