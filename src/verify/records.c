/* Each record has its list to itself. A small file could otherwise describe a vast level. */
#include "verify/proof.h"

/* The lists of one kind that records keep in an array. */
typedef struct lists {
    const char *name;
    uint32_t room;       /* In the array. */
    const void *records; /* That each have a list. */
    uint32_t count;
    size_t stride;
    size_t range_at;
} lists;

#define LISTS(name, elements, owners, type, field)                                                 \
    {                                                                                              \
        name, (elements).count, (owners).items, (owners).count, sizeof(type),                      \
            offsetof(type, field)                                                                  \
    }

static void check_lists(const verify_task *task, uint32_t kind)
{
    const lists *const all = &((const lists *)task->context)[kind];
    uint64_t total = 0;
    for (size_t i = 0; i < all->count; i++) {
        bsp_range list;
        memcpy(&list, (const char *)all->records + i * all->stride + all->range_at, sizeof list);
        total += list.count;
    }
    if (total > all->room)
        verify_fail(task, BSP_CHECK_RECORDS, VERIFY_NOWHERE, "the lists of %s overlap", all->name);
}

void verify_records(verify_proof *proof)
{
    const bsp_level *const level = proof->level;
    const bsp_scene *const scene = &level->scene;
    const lists kinds[] = {
        LISTS("surfaces' points", scene->points, scene->surfaces, bsp_surface, points),
        LISTS("leaves' faces", level->leaf_faces, level->leaves, bsp_leaf, faces),
        LISTS("leaves' walls", level->walls, level->leaves, bsp_leaf, walls),
        LISTS("clusters' walls", level->walls, level->clusters, bsp_cluster, walls),
        LISTS("faces' corners", level->face_corners, level->faces, bsp_face, corners),
        LISTS("faces' fragments", level->fragments, level->faces, bsp_face, fragments),
        LISTS("fragments' edges", level->edges, level->fragments, bsp_fragment, ring.edges),
        LISTS("portals' edges", level->edges, level->portals, bsp_portal, ring.edges),
        LISTS("plugs' edges", level->edges, level->plugs, bsp_ring, edges),
    };
    verify_each(proof, BSP_COUNT_OF(kinds), check_lists, kinds);
}
