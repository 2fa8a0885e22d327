/* Checks that each sector is convex, with its walls facing inward. */
#include "verify/proof.h"

/* A face in the wall, or BSP_NONE. */
static uint32_t face_of_wall(const bsp_level *level, const bsp_leaf *leaf, uint32_t wall)
{
    const bsp_plane_ref plane = level->walls.items[leaf->walls.first + wall].plane;
    for (uint32_t i = leaf->faces.first; i < bsp_range_end(leaf->faces); i++)
        if (level->faces.items[level->leaf_faces.items[i]].plane == plane)
            return level->leaf_faces.items[i];
    return BSP_NONE;
}

verify_location verify_wall_location(const verify_proof *proof, const bsp_leaf *leaf, uint32_t wall)
{
    const uint32_t face = face_of_wall(proof->level, leaf, wall);
    return face == BSP_NONE ? VERIFY_NOWHERE
                            : verify_location_of(proof, proof->level->faces.items[face].surface,
                                                 proof->faces[face]);
}

static const char *describe_wall(const verify_task *task, const bsp_leaf *leaf, uint32_t wall)
{
    const uint32_t line = verify_wall_location(task->proof, leaf, wall).place.line;
    return line > 0 ? bsp_alloc_printf(task->scratch, "wall %u (line %u)", wall, line)
                    : bsp_alloc_printf(task->scratch, "wall %u", wall);
}

static void fail_pair(const verify_task *task, uint32_t sector, verify_location location,
                      uint32_t wall, const char *relation, uint32_t other)
{
    const bsp_leaf *const leaf = &task->proof->level->leaves.items[sector];
    verify_fail(task, BSP_CHECK_SECTORS, location, "in sector %u, %s %s %s", sector,
                describe_wall(task, leaf, wall), relation, describe_wall(task, leaf, other));
}

static void check_distinct(const verify_task *task, uint32_t sector, const bsp_wall *walls)
{
    const bsp_leaf *const leaf = &task->proof->level->leaves.items[sector];
    bsp_keyed *const order = BSP_NEW(task->scratch, bsp_keyed, leaf->walls.count);
    for (uint32_t i = 0; i < leaf->walls.count; i++)
        order[i] = (bsp_keyed){bsp_plane_index(walls[i].plane), i};
    bsp_sort(task->scratch, order, leaf->walls.count);
    for (uint32_t i = 1; i < leaf->walls.count; i++) {
        if (order[i].key == order[i - 1].key) {
            fail_pair(task, sector, verify_wall_location(task->proof, leaf, order[i].item),
                      order[i].item, "lies in the plane of", order[i - 1].item);
            return;
        }
    }
}

static bool check_face(const verify_task *task, uint32_t sector, const bsp_wall *walls,
                       uint32_t face)
{
    const verify_proof *const proof = task->proof;
    const uint32_t count = proof->level->leaves.items[sector].walls.count;
    const uint32_t surface = proof->level->faces.items[face].surface;
    const bsp_polygon *const polygon = proof->faces[face];
    uint32_t own = 0;
    while (own < count && walls[own].plane != polygon->plane)
        own++;
    if (own == count) {
        verify_fail(task, BSP_CHECK_SECTORS, verify_location_of(proof, surface, polygon),
                    "sector %u has no wall that faces as its face %u does", sector, face);
        return false;
    }
    for (uint32_t other = 0; other < count; other++) {
        const bsp_side side = bsp_polygon_side(proof->planes, polygon, walls[other].plane);
        if (side & BSP_SIDE_BACK) {
            fail_pair(task, sector, verify_location_of(proof, surface, polygon), own,
                      side == BSP_SIDE_ACROSS ? "is cut by" : "lies behind", other);
            return false;
        }
    }
    return true;
}

/* What a wall divides within the cell; NULL if it misses the cell or only bounds it. */
static const bsp_polygon *wall_section(const verify_task *task, uint32_t sector, bsp_plane_ref wall)
{
    const verify_proof *const proof = task->proof;
    const bsp_tree_view *const tree = &proof->tree;
    for (uint32_t link = tree->leaf_parents[sector]; link != BSP_NONE;
         link = tree->node_parents[link / 2])
        if (bsp_plane_same(tree->nodes[link / 2].plane, wall))
            return NULL;
    const bsp_model *model = proof->level->models.items;
    while (sector >= bsp_range_end(model->leaves))
        model++;
    return bsp_tree_section(task->scratch, tree, sector | BSP_LEAF_BIT, wall, &model->frame);
}

/* The fine partition gives a place behind several walls to the first. The rest must agree. */
static void check_contents_behind(const verify_task *task, uint32_t sector, const bsp_wall *walls)
{
    const verify_proof *const proof = task->proof;
    const uint32_t count = proof->level->leaves.items[sector].walls.count;
    bool mixed = false;
    for (uint32_t i = 1; i < count; i++)
        mixed |= walls[i].behind != walls[0].behind;
    if (!mixed)
        return;

    const bsp_polygon **const sections = BSP_NEW(task->scratch, const bsp_polygon *, count);
    for (uint32_t i = 0; i < count; i++)
        sections[i] = wall_section(task, sector, walls[i].plane);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; sections[i] && j < count; j++) {
            if (walls[i].behind == walls[j].behind ||
                !(bsp_polygon_side(proof->planes, sections[i], walls[j].plane) & BSP_SIDE_BACK))
                continue;
            verify_location location =
                verify_wall_location(proof, &proof->level->leaves.items[sector], i);
            location.located = true;
            location.at = bsp_polygon_centre(
                bsp_polygon_clip(task->scratch, proof->planes, sections[i], walls[j].plane));
            fail_pair(task, sector, location, i, "gives other contents to what is also behind", j);
            return;
        }
    }
}

static void check_sector(const verify_task *task, uint32_t sector)
{
    const bsp_level *const level = task->proof->level;
    const bsp_leaf *const leaf = &level->leaves.items[sector];
    if (level->tree == BSP_TREE_SOLID) {
        if (leaf->walls.count > 0)
            verify_fail(task, BSP_CHECK_SECTORS, VERIFY_NOWHERE,
                        "leaf %u of a solid tree has walls", sector);
        return;
    }
    const bsp_wall *const walls = leaf->walls.count ? level->walls.items + leaf->walls.first : NULL;
    check_distinct(task, sector, walls);
    for (uint32_t i = leaf->faces.first; i < bsp_range_end(leaf->faces); i++) {
        const uint32_t face = level->leaf_faces.items[i];
        if (task->proof->faces[face] && !check_face(task, sector, walls, face))
            return;
    }
    check_contents_behind(task, sector, walls);
}

void verify_sectors(verify_proof *proof)
{
    verify_each(proof, proof->level->leaves.count, check_sector, NULL);
}
