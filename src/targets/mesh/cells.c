/* Debug shapes: leaves as closed convex cells within the model's frame, and portal polygons. */
#include "common/level/walk.h"
#include "targets/mesh/soup.h"

typedef struct cell_builder {
    mesh_soup *soup;
    const bsp_level *level;
    const bsp_frame *frame;
    bsp_arena *scratch;
    bsp_indices planes; /* The shape is behind these planes. */
} cell_builder;

static void add_polygon(mesh_soup *soup, const bsp_level *level, const bsp_polygon *polygon,
                        uint32_t material)
{
    for (uint32_t i = 0; i < polygon->count; i++)
        soup_add_corner(soup, bsp_scene_to_units(&level->scene, polygon->corners[i].at), 0, 0);
    soup_end_polygon(soup, material);
}

/* NULL if the other planes clip the side away, or an earlier one repeats it. */
static const bsp_polygon *polygon_of_side(const cell_builder *self, uint32_t side)
{
    const bsp_plane *const table = bsp_level_planes(self->level);
    const bsp_plane_ref own = self->planes.items[side];
    const bsp_polygon *polygon = bsp_polygon_spanning(self->scratch, table, own, self->frame);
    for (uint32_t i = 0; polygon && i < self->planes.count; i++) {
        const bsp_plane_ref other = self->planes.items[i];
        if (other == bsp_plane_flip(own) || (other == own && i < side))
            return NULL;
        if (other != own)
            polygon = bsp_polygon_clip(self->scratch, table, polygon, other);
    }
    return polygon;
}

/* A shape's material is its contents. One that rounding leaves flat is left out. */
static void add_shape(const cell_builder *self, const char *name, bsp_contents contents,
                      uint32_t cluster)
{
    enum { FEWEST_SIDES = 4 };
    mesh_soup *const soup = self->soup;
    const uint32_t polygon_count = soup->polygons.count;
    const uint32_t corner_count = soup->corners.count;
    for (uint32_t i = 0; i < self->planes.count; i++) {
        const bsp_arena_mark mark = bsp_arena_here(self->scratch);
        const bsp_polygon *const side = polygon_of_side(self, i);
        if (side)
            add_polygon(soup, self->level, side, contents);
        bsp_arena_rewind(self->scratch, mark);
    }
    if (soup->polygons.count - polygon_count < FEWEST_SIDES) {
        soup->polygons.count = polygon_count;
        soup->corners.count = corner_count;
    }
    bsp_indices clusters = {0};
    if (cluster != BSP_NONE)
        BSP_PUSH(soup->arena, clusters, cluster);
    soup_end_group(soup, name, clusters);
}

static void add_leaf(cell_builder *self, const bsp_tree_view *tree, uint32_t number, bool solids)
{
    bsp_arena *const arena = self->soup->arena;
    const bsp_leaf *const leaf = &self->level->leaves.items[number];
    self->planes.count = 0;
    for (uint32_t link = tree->leaf_parents[number]; link != BSP_NONE;
         link = tree->node_parents[link / 2])
        BSP_PUSH(arena, self->planes, bsp_tree_parent_plane(tree, link));
    for (int wall = 0; wall < 6; wall++)
        BSP_PUSH(arena, self->planes, self->frame->walls[wall / 2][wall % 2]);

    for (uint32_t i = 0; i < leaf->walls.count; i++) {
        const bsp_wall wall = self->level->walls.items[leaf->walls.first + i];
        if (wall.behind == leaf->contents && solids)
            continue;
        BSP_PUSH(arena, self->planes, wall.plane);
        if (solids && !bsp_contents_is_open(wall.behind))
            add_shape(self, bsp_alloc_printf(arena, "solid_%u_%u", number, i), wall.behind,
                      BSP_NONE);
        BSP_LAST(self->planes) = bsp_plane_flip(wall.plane);
    }
    if (solids && !bsp_contents_is_open(leaf->contents))
        add_shape(self, bsp_alloc_printf(arena, "solid_%u", number), leaf->contents, BSP_NONE);
    else if (!solids && leaf->contents != BSP_CONTENTS_SOLID)
        add_shape(self, bsp_alloc_printf(arena, "sector_%u", number), leaf->contents,
                  leaf->cluster);
}

void soup_add_cells(mesh_soup *soup, const bsp_level *level, const bsp_mesh_options *options)
{
    for (bsp_contents contents = 0; contents < BSP_CONTENTS_COUNT; contents++)
        BSP_PUSH(soup->arena, soup->materials,
                 (soup_material){bsp_contents_name(contents), bsp_contents_is_open(contents)});
    const bsp_model *const model = &level->models.items[options->model];
    const bsp_tree_view tree = bsp_level_view(soup->arena, level);
    cell_builder self = {soup, level, &model->frame, bsp_arena_child(soup->arena), {0}};
    for (uint32_t i = model->leaves.first; i < bsp_range_end(model->leaves); i++)
        add_leaf(&self, &tree, i, options->shapes == BSP_MESH_SOLIDS);
    bsp_arena_free(self.scratch);
}

/* A portal faces the cluster that looks through it. */
void soup_add_portals(mesh_soup *soup, const bsp_level *level)
{
    bsp_arena *const arena = soup->arena;
    BSP_PUSH(arena, soup->materials, (soup_material){"one_way", true});
    BSP_PUSH(arena, soup->materials, (soup_material){"two_way", true});
    for (uint32_t i = 0; i < level->portals.count; i++) {
        const bsp_portal *const portal = &level->portals.items[i];
        const bsp_polygon *const polygon = bsp_ring_polygon(arena, level, &portal->ring);
        if (!polygon)
            continue;
        const bool flipped = portal->flags == BSP_PORTAL_OPEN_FROM_BACK;
        add_polygon(soup, level, flipped ? bsp_polygon_flip(arena, polygon) : polygon,
                    portal->flags == BSP_PORTAL_FLAGS);
        bsp_indices clusters = {0};
        BSP_PUSH(arena, clusters, portal->clusters[flipped]);
        BSP_PUSH(arena, clusters, portal->clusters[!flipped]);
        soup_end_group(
            soup,
            bsp_alloc_printf(arena, "portal_%u_%u_%u", i, clusters.items[0], clusters.items[1]),
            clusters);
    }
}
