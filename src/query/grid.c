#include "query/grid.h"

#include "query/amend.h"
#include "query/forest.h"
#include "query/voxels.h"

/* The grid has at least CELLS_A_FACE cells for each face, unless faces would then lie in more than
 * MOST_LISTINGS cells on average. */
enum { CELLS_A_FACE = 6, MOST_LISTINGS = 32, MOST_CELLS = 1 << 22 };

/* A listing is a face's number over one bit for each axis, which is set if the cell before it along
 * that axis lists the face too. That lets a search of many cells take each face once. */
enum { REPEAT_BITS = 3 };

typedef struct block {
    uint32_t first[3], last[3];
} block;

static inline block block_under(const bsp_grid *grid, const bsp_box *box)
{
    block cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.first[axis] =
            bsp_grid_layer(grid, axis, bsp_grid_place(grid, axis, box->min.v[axis]));
        cells.last[axis] = bsp_grid_layer(grid, axis, bsp_grid_place(grid, axis, box->max.v[axis]));
    }
    return cells;
}

static block block_of_face(const bsp_grid *grid, uint32_t face)
{
    const bsp_box box = bsp_box_of_bounds(&grid->face_bounds[face]);
    return block_under(grid, &box);
}

static inline uint32_t repeats(const block *cells, uint32_t x, uint32_t y, uint32_t z)
{
    return (uint32_t)((x > cells->first[0]) | (y > cells->first[1]) << 1 |
                      (z > cells->first[2]) << 2);
}

static uint64_t count_listings(const bsp_grid *grid, bsp_range faces)
{
    uint64_t count = 0;
    for (uint32_t face = faces.first; face < bsp_range_end(faces); face++) {
        const block cells = block_of_face(grid, face);
        uint64_t volume = 1;
        for (int axis = 0; axis < 3; axis++)
            volume *= cells.last[axis] - cells.first[axis] + 1;
        count += volume;
    }
    return count;
}

static uint32_t choose_cell_count(const bsp_grid *whole, bsp_range faces)
{
    for (uint64_t wanted = BSP_MIN((uint64_t)CELLS_A_FACE * faces.count, MOST_CELLS);;
         wanted /= 2) {
        bsp_grid grid = *whole;
        while (bsp_grid_cell_count(&grid) < wanted)
            bsp_grid_halve(&grid);
        if (count_listings(&grid, faces) <=
            BSP_MIN((uint64_t)MOST_LISTINGS * faces.count, UINT32_MAX))
            return bsp_grid_cell_count(&grid);
    }
}

/* With no listings it counts each cell's faces. With them it fills each cell's run from its end. */
static void list_face(const bsp_grid *grid, uint32_t face, uint32_t *marks, uint32_t *listings)
{
    const block cells = block_of_face(grid, face);
    for (uint32_t z = cells.first[2]; z <= cells.last[2]; z++) {
        for (uint32_t y = cells.first[1]; y <= cells.last[1]; y++) {
            for (uint32_t x = cells.first[0]; x <= cells.last[0]; x++) {
                uint32_t *const mark = &marks[bsp_grid_cell(grid, x, y, z)];
                if (listings)
                    listings[--*mark] = face << REPEAT_BITS | repeats(&cells, x, y, z);
                else
                    ++*mark;
            }
        }
    }
}

static void list_faces(bsp_arena *arena, bsp_grid *grid, bsp_range faces)
{
    const uint32_t cells = bsp_grid_cell_count(grid);
    uint32_t *const marks = BSP_NEW_ZEROED(arena, uint32_t, cells + 1);
    for (uint32_t face = faces.first; face < bsp_range_end(faces); face++)
        list_face(grid, face, marks, NULL);
    for (uint32_t i = 0; i < cells; i++)
        marks[i + 1] += marks[i];
    uint32_t *const listings = BSP_NEW(arena, uint32_t, marks[cells]);
    for (uint32_t face = bsp_range_end(faces); face-- > faces.first;)
        list_face(grid, face, marks, listings);
    grid->faces_before = marks;
    grid->faces = listings;
}

bsp_grid bsp_grid_of(bsp_arena *arena, const bsp_level *level, uint32_t model,
                     const bsp_halfspace *planes, const bsp_bounds *face_bounds)
{
    const bsp_range faces = level->models.items[model].faces;
    bsp_box box = faces.count > 0 ? bsp_box_empty() : (bsp_box){0};
    for (uint32_t face = faces.first; face < bsp_range_end(faces); face++) {
        const bsp_box around = bsp_box_of_bounds(&face_bounds[face]);
        bsp_box_add_box(&box, &around);
    }
    /* An odd margin keeps the borders of the cells off the round numbers where walls lie. */
    const double diagonal = bsp_vec3_length(bsp_vec3_sub(box.max, box.min));
    const double farthest = bsp_vec3_length(box.min) + bsp_vec3_length(box.max);
    bsp_grid grid = {.box = bsp_box_grown(box, diagonal / 251 + farthest * 0x1p-30 +
                                                   level->scene.precision.step),
                     .size = {1, 1, 1},
                     .face_bounds = face_bounds};
    for (int axis = 0; axis < 3; axis++)
        grid.scale.v[axis] = 1 / (grid.box.max.v[axis] - grid.box.min.v[axis]);
    bsp_grid_plant(arena, &grid, level, model, planes, choose_cell_count(&grid, faces));
    grid.solid = bsp_voxels_of(arena, &grid, planes);
    list_faces(arena, &grid, faces);
    return grid;
}

bool bsp_clip_to_box(const bsp_box *box, const bsp_vec3 *from, const bsp_vec3 *move, double *start,
                     double *end)
{
    for (int axis = 0; axis < 3; axis++) {
        const double below = box->min.v[axis] - from->v[axis];
        const double above = box->max.v[axis] - from->v[axis];
        if (move->v[axis] != 0) {
            const double one = below / move->v[axis];
            const double other = above / move->v[axis];
            *start = fmax(*start, BSP_MIN(one, other));
            *end = fmin(*end, BSP_MAX(one, other));
        } else if (below > 0 || above < 0) {
            return false;
        }
    }
    return *start <= *end;
}

static inline bool touches(const bsp_bounds *a, const bsp_bounds *b)
{
    return (a->min[0] <= b->max[0]) & (a->min[1] <= b->max[1]) & (a->min[2] <= b->max[2]) &
           (b->min[0] <= a->max[0]) & (b->min[1] <= a->max[1]) & (b->min[2] <= a->max[2]);
}

void bsp_grid_find(const bsp_grid *grid, const bsp_box *box,
                   void (*visit)(void *context, uint32_t face), void *context)
{
    if (grid->amender)
        bsp_added_faces_find(grid->amender, box, visit, context);

    /* Rounding to the nearest float keeps order, so it loses no face. */
    const bsp_bounds bounds = {{(float)box->min.x, (float)box->min.y, (float)box->min.z},
                               {(float)box->max.x, (float)box->max.y, (float)box->max.z}};
    const block cells = block_under(grid, box);
    for (uint32_t z = cells.first[2]; z <= cells.last[2]; z++) {
        for (uint32_t y = cells.first[1]; y <= cells.last[1]; y++) {
            /* The listings of a row of cells are one run. */
            const uint32_t *const row = &grid->faces_before[bsp_grid_cell(grid, 0, y, z)];
            const uint32_t second_cell = row[cells.first[0] + 1];
            const uint32_t end = row[cells.last[0] + 1];
            const uint32_t seen = repeats(&cells, 0, y, z);
            for (uint32_t i = row[cells.first[0]]; i < end; i++) {
                const uint32_t listing = grid->faces[i];
                const bool is_new = !(listing & (seen | (i >= second_cell)));
                if (is_new & touches(&grid->face_bounds[listing >> REPEAT_BITS], &bounds))
                    visit(context, listing >> REPEAT_BITS);
            }
        }
    }
}
