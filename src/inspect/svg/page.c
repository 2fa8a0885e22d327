#include "inspect/svg/page.h"

/* Seen from above with X to the right, Y runs up the page and Z down it. */
void svg_write_point(const svg_page *page, const char *before, bsp_vec3 point)
{
    const bsp_box *const box = &page->plan->box;
    const double down =
        page->level->scene.up == BSP_UP_Z ? box->max.y - point.y : point.z - box->min.z;
    BSP_DUMP_PRINT(page->dumper, "%s%.2f %.2f", before, (point.x - box->min.x) * page->scale,
                   down * page->scale);
}

void svg_write_points(const svg_page *page, const bsp_vec3 *points, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        svg_write_point(page, i == 0 ? "M" : " ", points[i]);
}

void svg_write_cell_outline(const svg_page *page, const bsp_plan_cell *cell)
{
    svg_write_points(page, page->plan->points.items + cell->points.first, cell->points.count);
    BSP_DUMP_PRINT(page->dumper, "z");
}
