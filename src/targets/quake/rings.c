#include "targets/quake/rings.h"

static bsp_quake_edge undirected(uint32_t a, uint32_t b)
{
    return (bsp_quake_edge){{BSP_MIN(a, b), BSP_MAX(a, b)}};
}

bsp_quake_ring bsp_take_ring(bsp_arena *arena, bsp_indices *vertices, uint32_t face)
{
    const uint32_t count = vertices->count;
    vertices->count = 0;
    return (bsp_quake_ring){bsp_alloc_copy(arena, vertices->items, count, sizeof(uint32_t)), count,
                            face};
}

bool bsp_cut_edge(bsp_edge_cuts *cuts, uint32_t from, uint32_t to, uint32_t middle)
{
    const double longer = fmax(bsp_vertex_distance(cuts->file, from, middle),
                               bsp_vertex_distance(cuts->file, middle, to));
    const bsp_quake_edge edge = undirected(from, to);
    if (longer >= bsp_vertex_distance(cuts->file, from, to) ||
        BSP_INTERN(cuts->arena, cuts->edges, &cuts->index, &edge) < cuts->vertices.count)
        return false;
    BSP_PUSH(cuts->arena, cuts->vertices, middle);
    return true;
}

bsp_quake_ring bsp_ring_with_cuts(bsp_edge_cuts *cuts, bsp_quake_ring ring)
{
    for (uint32_t i = 0; i < ring.count; i++) {
        uint32_t from = ring.vertices[i];
        BSP_PUSH(cuts->arena, cuts->ahead, ring.vertices[bsp_ring_next(i, ring.count)]);
        while (cuts->ahead.count > 0) {
            const bsp_quake_edge edge = undirected(from, BSP_LAST(cuts->ahead));
            const uint32_t cut =
                bsp_hash_find_record(&cuts->index, cuts->edges.items, &edge, sizeof edge);
            if (cut != BSP_NONE) {
                BSP_PUSH(cuts->arena, cuts->ahead, cuts->vertices.items[cut]);
            } else {
                BSP_PUSH(cuts->arena, cuts->ring, from);
                from = BSP_POP(cuts->ahead);
            }
        }
    }
    if (cuts->ring.count > ring.count)
        return bsp_take_ring(cuts->arena, &cuts->ring, ring.face);
    cuts->ring.count = 0;
    return ring;
}
