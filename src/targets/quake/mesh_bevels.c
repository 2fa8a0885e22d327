#include "targets/quake/mesh_bevels.h"

#include <string.h>

/* At the hub of a fan, looking at every polygon would take quadratic time. */
enum { MOST_NEIGHBOURS = 16 };

typedef struct bsp_mesh_vertex {
    bsp_grid_point at;
    uint32_t model;
} mesh_vertex;

typedef struct bsp_mesh_corner {
    bsp_grid_point ends[2]; /* Of the two edges that leave it. */
    uint32_t earlier;       /* Another corner at its vertex, or BSP_NONE. */
} mesh_corner;

bool bsp_polygon_is_on_grid(const bsp_polygon *polygon)
{
    for (uint32_t i = 0; i < polygon->count; i++)
        if (polygon->corners[i].denominator != 1)
            return false;
    return true;
}

static bsp_grid_point point_of(const bsp_polygon *polygon, uint32_t corner)
{
    const bsp_vec3 at = polygon->corners[corner % polygon->count].at;
    return (bsp_grid_point){{(int32_t)at.x, (int32_t)at.y, (int32_t)at.z}};
}

void bsp_mesh_corners_add(bsp_arena *arena, bsp_mesh_corners *mesh, const bsp_polygon *polygon,
                          uint32_t model)
{
    for (uint32_t i = 0; i < polygon->count; i++) {
        const mesh_vertex key = {point_of(polygon, i + 1), model};
        const uint32_t vertex = BSP_INTERN(arena, mesh->vertices, &mesh->index, &key);
        if (vertex == mesh->latest.count)
            BSP_PUSH(arena, mesh->latest, BSP_NONE);
        BSP_PUSH(arena, mesh->corners,
                 (mesh_corner){{point_of(polygon, i), point_of(polygon, i + 2)},
                               mesh->latest.items[vertex]});
        mesh->latest.items[vertex] = mesh->corners.count - 1;
    }
}

/* The normals here have at most 29 bits. */
static int64_t along(const int64_t normal[3], bsp_grid_point point)
{
    return normal[0] * point.v[0] + normal[1] * point.v[1] + normal[2] * point.v[2];
}

typedef struct beveller {
    bsp_arena *arena;
    const bsp_mesh_corners *mesh;
    uint32_t model;
    bsp_hull_brushes *out;
} beveller;

/* The bevel touches its polygon from `start` to `end`, which may be the same. */
static bool is_hidden(const beveller *self, const int64_t normal[3], bsp_grid_point start,
                      bsp_grid_point end)
{
    const bsp_mesh_corners *const mesh = self->mesh;
    const mesh_vertex key = {start, self->model};
    const bool at_corner = memcmp(&start, &end, sizeof end) == 0;
    uint32_t next =
        mesh->latest
            .items[bsp_hash_find_record(&mesh->index, mesh->vertices.items, &key, sizeof key)];
    for (uint32_t tried = 0; next != BSP_NONE && tried < MOST_NEIGHBOURS; tried++) {
        const mesh_corner *const corner = &mesh->corners.items[next];
        for (int i = 0; i < 2; i++)
            if (along(normal, corner->ends[i]) > along(normal, start) &&
                (at_corner || memcmp(&corner->ends[!i], &end, sizeof end) == 0))
                return true;
        next = corner->earlier;
    }
    return false;
}

static void add_bevel(const beveller *self, const int64_t normal[3], bsp_grid_point start,
                      bsp_grid_point end)
{
    BSP_PUSH(
        self->arena, self->out->sides,
        (bsp_hull_brush_side){.equation = {{normal[0], normal[1], normal[2]}, along(normal, start)},
                              .hidden = is_hidden(self, normal, start, end)});
}

static void add_axial_bevel(const beveller *self, const bsp_polygon *polygon, uint32_t axis,
                            int sign)
{
    uint32_t first = 0;
    uint32_t last = 0;
    uint32_t touching = 1;
    for (uint32_t i = 1; i < polygon->count; i++) {
        const double ahead =
            sign * (polygon->corners[i].at.v[axis] - polygon->corners[first].at.v[axis]);
        first = ahead > 0 ? i : first;
        last = ahead >= 0 ? i : last;
        touching = ahead > 0 ? 1 : touching + (ahead == 0);
    }
    int64_t normal[3] = {0, 0, 0};
    normal[axis] = sign;
    if (touching < polygon->count)
        add_bevel(self, normal, point_of(polygon, first), point_of(polygon, last));
}

/* The plane through an edge and parallel to an axis, unless it is axial or the polygon's own. */
static void add_edge_bevel(const beveller *self, const bsp_polygon *polygon, uint32_t edge,
                           uint32_t axis)
{
    const bsp_grid_point start = point_of(polygon, edge);
    const bsp_grid_point end = point_of(polygon, edge + 1);
    const uint32_t u = (axis + 1) % 3;
    const uint32_t v = (axis + 2) % 3;
    int64_t normal[3] = {0, 0, 0};
    normal[u] = (int64_t)end.v[v] - start.v[v];
    normal[v] = (int64_t)start.v[u] - end.v[u];
    const int64_t inward = along(normal, point_of(polygon, edge + 2)) - along(normal, start);
    if (inward == 0 || normal[u] == 0 || normal[v] == 0)
        return;
    for (int i = 0; inward > 0 && i < 3; i++)
        normal[i] = -normal[i];
    add_bevel(self, normal, start, end);
}

void bsp_add_mesh_bevels(bsp_arena *arena, const bsp_mesh_corners *mesh, const bsp_polygon *polygon,
                         uint32_t model, bsp_hull_brushes *out)
{
    const beveller self = {arena, mesh, model, out};
    for (uint32_t edge = 0; edge < polygon->count; edge++)
        for (uint32_t axis = 0; axis < 3; axis++)
            add_edge_bevel(&self, polygon, edge, axis);
    for (uint32_t axis = 0; axis < 3; axis++)
        for (int sign = -1; sign <= 1; sign += 2)
            add_axial_bevel(&self, polygon, axis, sign);
}
