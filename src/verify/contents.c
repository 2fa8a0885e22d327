/* Every region has the contents that it claims, throughout.
 *
 * The scene's contents change only at its surfaces and at plugs, and verify_surface compares both
 * sides of those with the tree. A change inside a region would fail on one side or the other. So
 * each region has one true contents, and one comparison anywhere on its boundary settles it. This
 * stage makes that comparison for the regions that no surface touched. */
#include "verify/contents.h"

static void note_tested(const verify_partition *partition, bsp_child region)
{
    atomic_store_explicit(&partition->tested[bsp_leaf_index(region)], true, memory_order_relaxed);
}

static void compare_cluster(const verify_comparison *self, bsp_filtered_polygon part)
{
    const verify_proof *const proof = self->task->proof;
    const uint32_t cluster = verify_cluster_of(proof, part);
    const bsp_contents structure = self->space.structure;
    note_tested(&proof->coarse, part.child);
    if (cluster == BSP_NONE) {
        if (!proof->filled && bsp_contents_is_open(structure))
            verify_fail(self->task, BSP_CHECK_CLUSTERS,
                        verify_location_of(proof, self->subject.surface, part.polygon),
                        "the structure is %s, but no cluster holds it",
                        bsp_contents_name(structure));
    } else if (structure != proof->level->clusters.items[cluster].contents) {
        verify_fail(self->task, BSP_CHECK_CLUSTERS,
                    verify_location_of(proof, self->subject.surface, part.polygon),
                    "cluster %u is %s, but the structure is %s", cluster,
                    bsp_contents_name(proof->level->clusters.items[cluster].contents),
                    bsp_contents_name(structure));
    }
}

static void compare_leaves(const verify_comparison *self, const bsp_polygon *polygon,
                           bsp_child cell, bsp_contents expected)
{
    const verify_proof *const proof = self->task->proof;
    const bsp_level *const level = proof->level;
    const char *const noun = level->tree == BSP_TREE_SECTOR ? "sector" : "leaf";
    bsp_tree_filter filter =
        bsp_tree_filter_start(self->task->scratch, &proof->fine.tree,
                              verify_entry(proof, &proof->fine, cell), polygon, self->side);
    for (bsp_filtered_polygon part; bsp_tree_filter_next(&filter, &part);) {
        note_tested(&proof->fine, part.child);
        const verify_region region = proof->fine.regions.items[bsp_leaf_index(part.child)];
        const uint32_t index = bsp_leaf_index(region.cell);
        const bsp_leaf *const leaf = &level->leaves.items[index];
        const bsp_contents claimed =
            region.wall == BSP_NONE ? leaf->contents
                                    : level->walls.items[leaf->walls.first + region.wall].behind;
        if (claimed == expected)
            continue;
        const verify_location location =
            verify_location_of(proof, self->subject.surface, part.polygon);
        if (region.wall == BSP_NONE)
            verify_fail(self->task, BSP_CHECK_CONTENTS, location,
                        "%s %u is %s, but the scene is %s", noun, index, bsp_contents_name(claimed),
                        bsp_contents_name(expected));
        else
            verify_fail(self->task, BSP_CHECK_CONTENTS, location,
                        "wall %u of sector %u has %s behind it, but the scene is %s", region.wall,
                        index, bsp_contents_name(claimed), bsp_contents_name(expected));
    }
}

verify_comparison verify_comparison_start(const verify_task *task, verify_subject subject,
                                          const verify_sample *sample, uint32_t side)
{
    return (verify_comparison){task, subject, sample->sides[side], side,
                               verify_filter_to_clusters(task, sample->polygon, side)};
}

bool verify_comparison_next(verify_comparison *self, const bsp_polygon **part, uint32_t *cluster)
{
    const verify_proof *const proof = self->task->proof;
    bsp_filtered_polygon filtered = self->filter.next;
    bsp_child cell = proof->level->models.items[self->subject.model].root;
    bsp_contents expected = self->space.contents;
    *cluster = BSP_NONE;
    if (!filtered.polygon)
        return false;

    if (self->subject.model == 0) {
        bsp_tree_filter_next(&self->filter, &filtered);
        compare_cluster(self, filtered);
        cell = proof->coarse.regions.items[bsp_leaf_index(filtered.child)].cell;
        *cluster = verify_cluster_of(proof, filtered);
        if (proof->filled && *cluster == BSP_NONE && bsp_contents_is_open(self->space.structure))
            expected = BSP_CONTENTS_SOLID;
    } else {
        self->filter.next.polygon = NULL;
    }
    compare_leaves(self, filtered.polygon, cell, expected);
    *part = filtered.polygon;
    return true;
}

static void compare_side(const verify_task *task, uint32_t model, const bsp_polygon *polygon,
                         uint32_t side)
{
    const verify_subject subject = {polygon, model, BSP_NONE};
    verify_classifier classifier = verify_classifier_start(task, subject, NULL, 0);
    for (verify_sample sample; verify_classifier_next(&classifier, &sample);) {
        verify_comparison comparison = verify_comparison_start(task, subject, &sample, side);
        const bsp_polygon *part = NULL;
        for (uint32_t cluster = 0; verify_comparison_next(&comparison, &part, &cluster);)
            continue;
    }
}

/* A polygon in the boundary of some region. */
typedef struct probe {
    const bsp_polygon *polygon;
    uint32_t model;
    uint32_t side;
} probe;

typedef BSP_ARRAY(probe) probes;

static void run_probe(const verify_task *task, uint32_t index)
{
    const probe *const chosen = &((const probes *)task->context)->items[index];
    compare_side(task, chosen->model, chosen->polygon, chosen->side);
}

/* A region is bounded by the nearest node above it that divides anything, unless it is empty. */
static void probe_untested(verify_proof *proof, const verify_partition *partition)
{
    const bsp_tree_view *const tree = &partition->tree;
    bool *const taken = BSP_NEW_ZEROED(proof->arena, bool, 2 * (size_t)partition->nodes.count);
    bsp_arena *const scratch = bsp_arena_child(proof->arena);
    const bsp_arena_mark empty = bsp_arena_here(scratch);
    probes wanted = {0};
    for (uint32_t region = 0; region < partition->regions.count; region++) {
        if (partition->tested[region])
            continue;
        for (uint32_t link = tree->leaf_parents[region]; link != BSP_NONE && !taken[link];
             link = tree->node_parents[link / 2]) {
            taken[link] = true;
            const uint32_t model = partition->node_models.items[link / 2];
            bsp_arena_rewind(scratch, empty);
            const bsp_plane_ref plane = tree->nodes[link / 2].plane;
            const bsp_polygon *section = bsp_tree_section(scratch, tree, link / 2, plane,
                                                          &proof->level->models.items[model].frame);
            if (!section && model == 0 && partition == &proof->fine) /* Mobile objects go there. */
                section = bsp_tree_section(scratch, tree, link / 2, plane, &BSP_GRID_FRAME);
            if (section) {
                BSP_PUSH(proof->arena, wanted,
                         (probe){bsp_polygon_copy(proof->arena, section), model, link % 2});
                break;
            }
        }
    }
    verify_each(proof, wanted.count, run_probe, &wanted);
}

/* This is for a tree in which no node divides anything. */
static void probe_frame(const verify_task *task, uint32_t model)
{
    const bsp_frame *const frame = &task->proof->level->models.items[model].frame;
    const bsp_polygon *const wall =
        bsp_polygon_spanning(task->scratch, task->proof->planes, frame->walls[0][0], frame);
    if (wall)
        compare_side(task, model, wall, BSP_BACK);
}

/* By now, only a region without volume is untested. */
static void check_has_volume(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const verify_region region = proof->fine.regions.items[index];
    const bsp_leaf *const leaf = &proof->level->leaves.items[bsp_leaf_index(region.cell)];
    if (proof->fine.tested[index] || region.wall != BSP_NONE || leaf->walls.count == 0)
        return;
    verify_fail(task, BSP_CHECK_SECTORS, verify_wall_location(proof, leaf, 0),
                "the walls of sector %u leave no room in front of them",
                bsp_leaf_index(region.cell));
}

void verify_contents(verify_proof *proof)
{
    verify_each(proof, proof->level->models.count, probe_frame, NULL);
    probe_untested(proof, &proof->fine);
    probe_untested(proof, &proof->coarse);
    verify_each(proof, proof->fine.regions.count, check_has_volume, NULL);
}
