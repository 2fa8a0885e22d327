#include "formats/prt.h"

#include <string.h>

#include "common/base/text.h"
#include "formats/cursor.h"

#define FARTHEST_CORNER 1e9 /* Far beyond any level. */
#define MAP_STEP 0x1p-11    /* Portal files are in map units. */

enum { END_OF_LEAVES = -1, MOST_LEAVES = 1 << 24 };

/* Half-Life's compilers write PRT1 without its first line. */
typedef enum dialect { PRT1, PRT2, PRT1_AM, PRT1_QUAKE3, HALF_LIFE } dialect;

static bool line_ends(bsp_cursor *in)
{
    const char next = bsp_cursor_skip_blanks(in);
    return next == '\n' || next == '\0';
}

static void skip_line_ends(bsp_cursor *in)
{
    for (; bsp_cursor_skip_blanks(in) == '\n'; in->at++)
        in->place.line++;
}

static void finish_line(bsp_cursor *in)
{
    if (!line_ends(in))
        bsp_cursor_expected(in, "the end of the line");
    skip_line_ends(in);
}

static void expect(bsp_cursor *in, const char *quoted)
{
    if (bsp_cursor_skip_blanks(in) == quoted[1])
        in->at++;
    else
        bsp_cursor_expected(in, quoted);
}

static double read_number(bsp_cursor *in, const char *name)
{
    double value = 0;
    bsp_cursor_skip_blanks(in);
    const char *const end = bsp_any_number(in->at, &value);
    if (end && (!bsp_is_visible(*end) || *end == '(' || *end == ')'))
        in->at = end;
    else
        bsp_cursor_expected(in, name);
    return value;
}

/* Yields `least` after a failure. */
static int64_t read_whole(bsp_cursor *in, const char *name, int64_t least, int64_t most)
{
    const double value = read_number(in, name);
    if (!(value >= (double)least && value <= (double)most) || value != (double)(int64_t)value)
        bsp_cursor_fail(in, "%s must be a whole number from %lld to %lld, not %.10g", name,
                        (long long)least, (long long)most, value);
    return in->failed ? least : (int64_t)value;
}

static uint32_t read_count_line(bsp_cursor *in, const char *name, int64_t most)
{
    const int64_t count = read_whole(in, name, 0, most);
    finish_line(in);
    return (uint32_t)count;
}

static uint32_t read_cluster(bsp_cursor *in, const bsp_portal_graph *graph)
{
    return (uint32_t)read_whole(in, "a cluster number", 0, (int64_t)graph->cluster_count - 1);
}

static dialect read_dialect(bsp_cursor *in)
{
    static const char *const names[] = {[PRT1] = "PRT1", [PRT2] = "PRT2", [PRT1_AM] = "PRT1-AM"};
    skip_line_ends(in);
    if (bsp_is_digit(*in->at))
        return HALF_LIFE;
    const size_t length = bsp_word_length(in->at);
    for (uint32_t i = 0; i < BSP_COUNT_OF(names); i++) {
        if (length == strlen(names[i]) && bsp_text_starts_with(in->at, names[i])) {
            in->at += length;
            finish_line(in);
            return (dialect)i;
        }
    }
    bsp_cursor_expected(in, "PRT1, PRT2 or PRT1-AM");
    return PRT1;
}

static bool line_is_one_word(bsp_cursor ahead)
{
    const size_t length = bsp_word_length(ahead.at);
    ahead.at += length;
    return length > 0 && line_ends(&ahead);
}

/* It sums over a whole fan, because the first three corners may be in line. */
static bsp_vec3 normal_of_clockwise(const bsp_vec3 *corners, uint32_t count)
{
    bsp_vec3 sum = bsp_vec3_of(0, 0, 0);
    for (uint32_t i = 2; i < count; i++)
        sum = bsp_vec3_add(sum, bsp_vec3_cross(bsp_vec3_sub(corners[i], corners[0]),
                                               bsp_vec3_sub(corners[i - 1], corners[0])));
    return bsp_vec3_unit(sum);
}

static uint32_t read_corner_count(bsp_cursor *in)
{
    return (uint32_t)read_whole(in, "a number of corners", 3, INT32_MAX);
}

static bsp_vec3 read_corner(bsp_cursor *in)
{
    bsp_vec3 corner;
    expect(in, "'('");
    for (int axis = 0; axis < 3; axis++) {
        corner.v[axis] = read_number(in, "a coordinate");
        bsp_cursor_check_coordinate(in, corner.v[axis], FARTHEST_CORNER);
    }
    expect(in, "')'");
    return corner;
}

static void read_portal(bsp_arena *arena, bsp_cursor *in, dialect kind, bsp_portal_graph *graph)
{
    bsp_graph_portal portal = {.corners = {graph->corners.count, read_corner_count(in)},
                               .flags = BSP_PORTAL_OPEN_FROM_FRONT | BSP_PORTAL_OPEN_FROM_BACK};
    portal.clusters[BSP_FRONT] = read_cluster(in, graph);
    portal.clusters[BSP_BACK] = read_cluster(in, graph);
    if (kind == PRT1_QUAKE3 && bsp_cursor_skip_blanks(in) != '(')
        read_whole(in, "the portal's flags", 0, UINT32_MAX);
    for (uint32_t i = 0; i < portal.corners.count && !in->failed; i++)
        BSP_PUSH(arena, graph->corners, read_corner(in));
    finish_line(in);
    if (in->failed)
        return;
    portal.normal =
        normal_of_clockwise(graph->corners.items + portal.corners.first, portal.corners.count);
    BSP_PUSH(arena, graph->portals, portal);
}

/* Quake 3 lists the solid faces of each cluster, which say nothing that the portals do not. */
static void skip_face(bsp_cursor *in, const bsp_portal_graph *graph)
{
    const uint32_t count = read_corner_count(in);
    read_cluster(in, graph);
    for (uint32_t i = 0; i < count && !in->failed; i++)
        read_corner(in);
    finish_line(in);
}

static void read_leaves_of_cluster(bsp_cursor *in, uint32_t cluster, uint32_t leaf_count,
                                   uint32_t *leaf_clusters)
{
    for (;;) {
        const int64_t leaf =
            read_whole(in, "a leaf number", END_OF_LEAVES, (int64_t)leaf_count - 1);
        if (leaf != END_OF_LEAVES && leaf_clusters[leaf] != BSP_NONE)
            bsp_cursor_fail(in, "leaf %u is already in cluster %u", (uint32_t)leaf,
                            leaf_clusters[leaf]);
        skip_line_ends(in);
        if (leaf == END_OF_LEAVES)
            return;
        leaf_clusters[leaf] = cluster;
    }
}

static const uint32_t *read_leaf_clusters(bsp_arena *arena, bsp_cursor *in, dialect kind,
                                          const bsp_prt *prt)
{
    uint32_t *const clusters = bsp_alloc_nones(arena, prt->leaf_count);
    if (kind == PRT2) {
        for (uint32_t cluster = 0; cluster < prt->graph.cluster_count; cluster++)
            read_leaves_of_cluster(in, cluster, prt->leaf_count, clusters);
        return clusters;
    }
    for (uint32_t leaf = 0; leaf < prt->leaf_count && !in->failed; leaf++) {
        clusters[leaf] = kind == PRT1_AM ? read_cluster(in, &prt->graph) : leaf;
        skip_line_ends(in);
    }
    return clusters;
}

/* VHLT has detail, and says before the portals how many consecutive leaves each cluster has. */
static void read_leaf_counts(bsp_arena *arena, bsp_cursor *in, bsp_prt *prt)
{
    bsp_indices clusters = {0};
    for (uint32_t cluster = 0; cluster < prt->graph.cluster_count && !in->failed; cluster++)
        for (uint32_t left =
                 read_count_line(in, "a number of leaves", MOST_LEAVES - clusters.count);
             left > 0; left--)
            BSP_PUSH(arena, clusters, cluster);
    prt->leaf_count = clusters.count;
    prt->leaf_clusters = clusters.items;
}

bsp_status bsp_prt_read(bsp_arena *arena, bsp_bytes text, bsp_prt *prt, bsp_error *err)
{
    bsp_cursor in = bsp_cursor_open(arena, NULL, text, err);
    *prt = (bsp_prt){.graph.step = MAP_STEP};
    bsp_portal_graph *const graph = &prt->graph;

    dialect kind = read_dialect(&in);
    if (kind == PRT2)
        prt->leaf_count = read_count_line(&in, "the number of leaves", MOST_LEAVES);
    graph->cluster_count = read_count_line(&in, "the number of clusters", BSP_MOST_VIS_CLUSTERS);
    const uint32_t portal_count = read_count_line(&in, "the number of portals", INT32_MAX);
    uint32_t face_count = 0;
    if (kind == PRT1_AM) {
        prt->leaf_count = read_count_line(&in, "the number of leaves", MOST_LEAVES);
    } else if (kind == HALF_LIFE && line_is_one_word(in)) {
        read_leaf_counts(arena, &in, prt);
    } else if (kind != PRT2) {
        prt->leaf_count = graph->cluster_count;
        if (line_is_one_word(in)) {
            kind = PRT1_QUAKE3;
            face_count = read_count_line(&in, "the number of faces", INT32_MAX);
        }
    }

    for (uint32_t i = 0; i < portal_count && !in.failed; i++)
        read_portal(arena, &in, kind, graph);
    for (uint32_t i = 0; i < face_count && !in.failed; i++)
        skip_face(&in, graph);
    if (!in.failed && !prt->leaf_clusters)
        prt->leaf_clusters = read_leaf_clusters(arena, &in, kind, prt);
    if (in.at != in.end)
        bsp_cursor_expected(&in, "no more than the counts at the top announce");
    return bsp_cursor_status(&in);
}
