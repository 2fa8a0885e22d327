/* The names and numbers of a plan's cells and splitters. */
#include "inspect/describe.h"
#include "inspect/svg/page.h"

/* The number grows with the room for it, and is left out where it could not be read. */
static void draw_number(const svg_page *page, const bsp_plan_cell *cell)
{
    enum { SMALLEST_PIXELS = 5, LEAST_LABEL_PIXELS = 10, LARGEST_PIXELS = 48 };
    const bsp_vec3 *const points = page->plan->points.items + cell->points.first;
    bsp_vec3 moment = bsp_vec3_of(0, 0, 0);
    double area = 0;
    double perimeter = 0;
    for (uint32_t i = 0; i < cell->points.count; i++) {
        const bsp_vec3 from = bsp_vec3_sub(points[i], points[0]);
        const bsp_vec3 to = bsp_vec3_sub(points[bsp_ring_next(i, cell->points.count)], points[0]);
        const double triangle = bsp_vec3_length(bsp_vec3_cross(from, to)) / 2;
        moment = bsp_vec3_add(moment, bsp_vec3_scale(bsp_vec3_add(from, to), triangle / 3));
        area += triangle;
        perimeter += bsp_vec3_length(bsp_vec3_sub(to, from));
    }
    const double pixels = 1.5 * area / perimeter * page->scale;
    if (!(pixels >= SMALLEST_PIXELS))
        return;
    svg_write_point(page, "<text transform=\"translate(",
                    bsp_vec3_add(points[0], bsp_vec3_scale(moment, 1 / area)));
    if (svg_is_small(page))
        BSP_DUMP_PRINT(page->dumper, ")\" style=\"font-size: %.0fpx\">%s</text>\n",
                       fmax(LEAST_LABEL_PIXELS, fmin(pixels, LARGEST_PIXELS) / 2),
                       svg_name_of(page, cell->child));
    else
        BSP_DUMP_PRINT(page->dumper, ")\" style=\"font-size: %.0fpx\">%u</text>\n",
                       fmin(pixels, LARGEST_PIXELS),
                       bsp_shown_number(page->dumper->file, cell->child));
}

void svg_draw_numbers(const svg_page *page)
{
    BSP_DUMP_PRINT(page->dumper, "<g id=\"numbers\" class=\"%s\">\n",
                   svg_is_small(page) ? "label" : "number");
    for (uint32_t i = 0; i < page->plan->cells.count; i++) {
        const bsp_plan_cell *const cell = &page->plan->cells.items[i];
        if ((bsp_is_leaf(cell->child) || svg_is_small(page)) &&
            bsp_contents_is_open(cell->contents))
            draw_number(page, cell);
    }
    BSP_DUMP_PRINT(page->dumper, "</g>\n");
}

/* Splitters that are close in the tree often lie side by side, so their labels are staggered. */
void svg_draw_splitter_labels(const svg_page *page)
{
    BSP_DUMP_PRINT(page->dumper, "<g id=\"labels\" class=\"label\">\n");
    for (uint32_t i = 0; i < page->plan->splitters.count; i++) {
        const bsp_plan_splitter *const splitter = &page->plan->splitters.items[i];
        svg_write_point(
            page, "<text transform=\"translate(",
            bsp_vec3_lerp(splitter->line.ends[0], splitter->line.ends[1], 0.2 + 0.15 * (i % 5)));
        BSP_DUMP_PRINT(page->dumper, ")\" style=\"font-size: 18px; fill: %s\">%s</text>\n",
                       bsp_splitter_colour(splitter->node), svg_name_of(page, splitter->node));
    }
    BSP_DUMP_PRINT(page->dumper, "</g>\n");
}
