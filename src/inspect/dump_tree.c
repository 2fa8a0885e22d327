/* The trees as indented text and as a Graphviz graph, which label a node or leaf alike. */
#include "common/base/text.h"
#include "common/level/meta.h"
#include "inspect/describe.h"
#include "inspect/dumper.h"
#include "inspect/objects.h"

/* Deeper lines give their depth as a number. Indenting them all would make the dump of a chain
 * quadratic in size. */
enum { DEEPEST_INDENT = 40 };

typedef struct labeller {
    bsp_dumper *dumper;
    const char *separator; /* Between a label's name and each fact. */
    const bsp_range *leaves_below;
    const uint32_t *model_entities;
} labeller;

static labeller labeller_of(bsp_dumper *dumper, const char *separator)
{
    return (labeller){dumper, separator, bsp_leaves_below(dumper->arena, dumper->level),
                      bsp_model_entities(dumper->arena, dumper->level)};
}

static void write_count(const labeller *labels, uint32_t count, const char *noun)
{
    if (count > 0)
        BSP_DUMP_PRINT(labels->dumper, "%s%u %s%s", labels->separator, count, noun,
                       bsp_plural(count));
}

static uint32_t drawn_on_node(const bsp_level *level, const bsp_node *node)
{
    uint32_t drawn = 0;
    for (uint32_t i = 0; i < node->face_counts[0] + node->face_counts[1]; i++)
        drawn += bsp_face_is_drawn(&level->faces.items[node->first_face + i]);
    return drawn;
}

static uint32_t drawn_in_leaf(const bsp_level *level, const bsp_leaf *leaf)
{
    uint32_t drawn = 0;
    for (uint32_t i = leaf->faces.first; i < bsp_range_end(leaf->faces); i++)
        drawn += bsp_face_is_drawn(&level->faces.items[level->leaf_faces.items[i]]);
    return drawn;
}

/* "x = 64", or "0.6x - 0.8y = 12.5". */
static void write_equation(bsp_dumper *dumper, bsp_plane_ref ref)
{
    const bsp_vec3 normal = bsp_plane_normal(bsp_level_planes(dumper->level), ref);
    const bool is_axial = (normal.x != 0) + (normal.y != 0) + (normal.z != 0) == 1;
    bool first = true;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double factor = normal.v[axis];
        if (factor == 0)
            continue;
        if (!first)
            BSP_DUMP_PRINT(dumper, " %c ", factor < 0 ? '-' : '+');
        if (!is_axial)
            BSP_DUMP_PRINT(dumper, "%.4f", first ? factor : fabs(factor));
        else if (factor < 0)
            BSP_DUMP_PRINT(dumper, "-");
        BSP_DUMP_PRINT(dumper, "%c", bsp_axis_letter(axis));
        first = false;
    }
    BSP_DUMP_PRINT(dumper, " = %.7g", bsp_scene_plane_offset(&dumper->level->scene, ref));
}

static void label_node(const labeller *labels, bsp_visit visit)
{
    bsp_dumper *const dumper = labels->dumper;
    const bsp_node *const node = &dumper->level->nodes.items[visit.child];
    BSP_DUMP_PRINT(dumper, "%s%s", bsp_dumper_name(dumper, dumper->scratch, visit.child),
                   labels->separator);
    write_equation(dumper, node->plane);
    write_count(labels, drawn_on_node(dumper->level, node), "face");
    if (visit.depth == dumper->options->depth)
        BSP_DUMP_PRINT(dumper, "%s%u leaves below", labels->separator,
                       labels->leaves_below[visit.child].count);
}

static void label_leaf(const labeller *labels, uint32_t index)
{
    bsp_dumper *const dumper = labels->dumper;
    const bsp_leaf *const leaf = &dumper->level->leaves.items[index];
    BSP_DUMP_PRINT(dumper, "%s%s%s%s",
                   bsp_dumper_name(dumper, dumper->scratch, index | BSP_LEAF_BIT),
                   labels->separator, bsp_contents_name(leaf->contents),
                   leaf->flags & BSP_LEAF_FILLED ? " (filled)" : "");
    if (leaf->cluster != BSP_NONE)
        BSP_DUMP_PRINT(dumper, "%scluster %u", labels->separator, leaf->cluster);
    const bsp_inspected *const file = dumper->file;
    if (file->kind == BSP_INSPECTED_DOOM) {
        const uint32_t sector = bsp_doom_subsector_sector(&file->doom.level, &file->doom.nodes,
                                                          file->numbers.leaves.items[index]);
        BSP_DUMP_PRINT(dumper, "%ssector %s", labels->separator,
                       bsp_number_or_dash(dumper->scratch, sector));
    }
    write_count(labels, leaf->walls.count, "wall");
    write_count(labels, drawn_in_leaf(dumper->level, leaf), "face");
}

static void write_label(const labeller *labels, bsp_visit visit)
{
    const bsp_arena_mark mark = bsp_arena_here(labels->dumper->scratch);
    if (bsp_is_leaf(visit.child))
        label_leaf(labels, bsp_leaf_index(visit.child));
    else
        label_node(labels, visit);
    bsp_arena_rewind(labels->dumper->scratch, mark);
}

/* Safe for a terminal. */
static const char *model_title(const labeller *labels, uint32_t model)
{
    bsp_arena *const arena = labels->dumper->arena;
    const bsp_level *const level = labels->dumper->level;
    const uint32_t entity = labels->model_entities[model];
    const char *name = NULL;
    if (model == 0)
        name = bsp_alloc_printf(arena, "the world of %s", bsp_level_source_name(arena, level));
    else if (entity != BSP_NONE)
        name = bsp_scene_value(&level->scene, entity, "classname");
    return bsp_alloc_printf(arena, "model %u, %s", model,
                            name ? bsp_text_printable(arena, name) : "unnamed");
}

/* Names the mobile objects that have faces on a node. */
static void write_mobile_objects(bsp_dumper *dumper, const bsp_object_counts *object_counts,
                                 const bsp_node *node)
{
    const bsp_level *const level = dumper->level;
    const bsp_arena_mark mark = bsp_arena_here(dumper->scratch);
    bsp_indices named = {0};
    bsp_hash_index index = {0};
    for (uint32_t i = 0; i < node->face_counts[0] + node->face_counts[1]; i++) {
        const bsp_face *const face = &level->faces.items[node->first_face + i];
        if (!bsp_face_is_drawn(face))
            continue;
        const uint32_t object = level->scene.surfaces.items[face->surface].object;
        if (object_counts[object].mobility > 0)
            BSP_INTERN(dumper->scratch, named, &index, &object);
    }
    for (uint32_t i = 0; i < named.count; i++)
        BSP_DUMP_PRINT(dumper, "%s %s", i == 0 ? ", of" : " and",
                       bsp_object_label(dumper->scratch, &level->scene, named.items[i]));
    bsp_arena_rewind(dumper->scratch, mark);
}

void bsp_dump_text(bsp_dumper *dumper)
{
    const labeller labels = labeller_of(dumper, ", ");
    const bsp_object_counts *const object_counts = bsp_count_objects(dumper->arena, dumper->level);
    for (uint32_t model = 0; model < dumper->level->models.count; model++) {
        bsp_descent descent = bsp_dumper_descent(dumper, &dumper->level->models.items[model]);
        for (bsp_visit visit; bsp_descent_next(&descent, &visit);) {
            if (visit.depth == 0)
                BSP_DUMP_PRINT(dumper, "%s\n", model_title(&labels, model));
            else
                BSP_DUMP_PRINT(dumper, "%*s ", 2 * (int)BSP_MIN(visit.depth, DEEPEST_INDENT) - 1,
                               visit.side == BSP_FRONT ? "+" : "-");
            if (visit.depth > DEEPEST_INDENT)
                BSP_DUMP_PRINT(dumper, "[%u] ", visit.depth);
            write_label(&labels, visit);
            if (!bsp_is_leaf(visit.child))
                write_mobile_objects(dumper, object_counts,
                                     &dumper->level->nodes.items[visit.child]);
            BSP_DUMP_PRINT(dumper, "\n");
        }
    }
    if (dumper->options->node == BSP_NONE && dumper->options->model == BSP_NONE &&
        dumper->options->depth == BSP_ANY_DEPTH)
        bsp_objects_text(dumper->arena, &dumper->level->scene, object_counts, UINT32_MAX,
                         &dumper->out);
}

/* Graphviz reads entities as well as backslashes inside quotes. */
static void write_dot_text(bsp_dumper *dumper, const char *text)
{
    for (; *text; text++) {
        if (*text == '&')
            BSP_DUMP_PRINT(dumper, "&amp;");
        else
            BSP_DUMP_PRINT(dumper, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    }
}

static void write_dot_name(bsp_dumper *dumper, const char *before, bsp_child child)
{
    BSP_DUMP_PRINT(dumper, "%s%s%u", before, bsp_is_leaf(child) ? "leaf" : "node",
                   bsp_leaf_index(child));
}

static void write_dot_vertex(const labeller *labels, bsp_visit visit)
{
    bsp_dumper *const dumper = labels->dumper;
    write_dot_name(dumper, "  ", visit.child);
    BSP_DUMP_PRINT(dumper, " [label=\"");
    write_label(labels, visit);
    if (bsp_is_leaf(visit.child)) {
        const bsp_leaf *const leaf = &dumper->level->leaves.items[bsp_leaf_index(visit.child)];
        BSP_DUMP_PRINT(dumper, "\", style=\"rounded,filled\", fillcolor=\"%s\"];\n",
                       bsp_cell_colour(dumper->level, visit.child, leaf->contents));
        return;
    }
    BSP_DUMP_PRINT(dumper, "\", color=\"%s\", penwidth=2];\n", bsp_splitter_colour(visit.child));
    for (uint32_t side = 0; side < 2 && visit.depth < dumper->options->depth; side++) {
        write_dot_name(dumper, "  ", visit.child);
        write_dot_name(dumper, " -> ", dumper->level->nodes.items[visit.child].children[side]);
        BSP_DUMP_PRINT(dumper, "%s;\n", side == BSP_BACK ? " [style=dashed]" : "");
    }
}

void bsp_dump_dot(bsp_dumper *dumper)
{
    const labeller labels = labeller_of(dumper, "\\n");
    BSP_DUMP_PRINT(dumper, "digraph bsp {\n  ordering=out;\n"
                           "  node [shape=box, fontname=\"sans-serif\", fontsize=10];\n");
    for (uint32_t model = 0; model < dumper->level->models.count; model++) {
        bsp_descent descent = bsp_dumper_descent(dumper, &dumper->level->models.items[model]);
        for (bsp_visit visit; bsp_descent_next(&descent, &visit);) {
            if (visit.depth == 0) {
                BSP_DUMP_PRINT(dumper, "  model%u [shape=plaintext, label=\"", model);
                write_dot_text(dumper, model_title(&labels, model));
                BSP_DUMP_PRINT(dumper, "\"];\n  model%u", model);
                write_dot_name(dumper, " -> ", visit.child);
                BSP_DUMP_PRINT(dumper, ";\n");
            }
            write_dot_vertex(&labels, visit);
        }
    }
    BSP_DUMP_PRINT(dumper, "}\n");
}
