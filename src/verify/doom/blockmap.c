/* Checks that each line is listed in every block that it passes through. */
#include "verify/doom/checks.h"

/* In units. Builders differ on a line that only grazes a block, and nothing collides there that
 * does not also touch a neighbouring block. */
#define MARGIN 1.0

typedef struct blockmap_check {
    const bsp_doom_level *level;
    const bsp_doom_blockmap *blockmap;
} blockmap_check;

static bool lists(const bsp_doom_blockmap *blockmap, double column, double row, uint32_t line)
{
    if (column < 0 || row < 0 || column >= blockmap->columns || row >= blockmap->rows)
        return false;
    const bsp_range list = blockmap->blocks[(uint32_t)row * blockmap->columns + (uint32_t)column];
    for (uint32_t i = list.first; i < bsp_range_end(list); i++)
        if (blockmap->words[i] == line)
            return true;
    return false;
}

/* How far along the line it next crosses the grid in one axis, after `distance`. */
static double next_crossing(const verify_segment *line, int axis, double distance)
{
    const double rate = line->direction.v[axis];
    if (rate == 0)
        return HUGE_VAL;
    const double blocks = verify_point_along(line, distance).v[axis] / BSP_DOOM_BLOCK_SIZE;
    const double next = rate > 0 ? floor(blocks) + 1 : ceil(blocks) - 1;
    return (next * BSP_DOOM_BLOCK_SIZE - line->start.v[axis]) / rate;
}

/* Any block within the margin of the point will do. */
static bool is_listed_near(const bsp_doom_blockmap *blockmap, bsp_vec3 at, uint32_t line)
{
    for (int corner = 0; corner < 4; corner++)
        if (lists(blockmap, floor((at.x + (corner & 1 ? -MARGIN : MARGIN)) / BSP_DOOM_BLOCK_SIZE),
                  floor((at.y + (corner & 2 ? -MARGIN : MARGIN)) / BSP_DOOM_BLOCK_SIZE), line))
            return true;
    return false;
}

/* Builders that save space leave out lines that nothing can collide with or set off: the walls of
 * shut sectors, and lines with no step and no special. */
static bool affects_nothing(const bsp_doom_level *level, uint32_t line)
{
    const uint32_t front = bsp_doom_sector_beside(level, line, 0);
    const uint32_t back = bsp_doom_sector_beside(level, line, 1);
    const bsp_doom_sector *const sectors = level->sectors.items;
    if (front == BSP_NONE || back == BSP_NONE) {
        const uint32_t only = BSP_MIN(front, back);
        return only == BSP_NONE || sectors[only].floor >= sectors[only].ceiling;
    }
    return level->lines.items[line].is_passive && sectors[front].floor == sectors[back].floor &&
           sectors[front].ceiling == sectors[back].ceiling;
}

static void check_line(const verify_job *job, uint32_t index)
{
    const blockmap_check *const self = job->context;
    const bsp_vec3 origin = verify_doom_point(self->blockmap->origin);
    verify_segment line = verify_line_side(self->level, index, 0);
    line.start = bsp_vec3_sub(line.start, origin);
    for (double from = 0; from < line.length;) {
        const double past = from + MARGIN / 2;
        const double to =
            fmin(line.length, fmin(next_crossing(&line, 0, past), next_crossing(&line, 1, past)));
        const bsp_vec3 middle = verify_point_along(&line, (from + to) / 2);
        if (!is_listed_near(self->blockmap, middle, index)) {
            const bool is_harmless = affects_nothing(self->level, index);
            verify_report(job, is_harmless ? BSP_NOTE : BSP_FAULT, BSP_CHECK_BLOCKMAP,
                          verify_at(bsp_vec3_add(middle, origin)),
                          "line %u is missing from a block, %s", index,
                          is_harmless ? "but affects nothing as the level starts"
                                      : "so things pass through it");
            return;
        }
        from = fmax(to, past);
    }
}

void verify_doom_blockmap(const verify_run *run, const bsp_doom_level *level,
                          const bsp_doom_blockmap *blockmap)
{
    verify_for_each(run, level->lines.count, check_line, &(blockmap_check){level, blockmap});
    verify_tally(run, BSP_CHECK_BLOCKMAP, "lines followed through the blockmap",
                 level->lines.count);
}
