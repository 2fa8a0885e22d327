/* The page on which a plan is drawn as SVG, and the writing of points in its coordinates. */
#ifndef BSP_INSPECT_SVG_PAGE_H
#define BSP_INSPECT_SVG_PAGE_H

#include "inspect/dumper.h"
#include "inspect/plan.h"

typedef struct svg_page {
    bsp_dumper *dumper;
    const bsp_level *level;
    const bsp_plan *plan;
    double scale; /* Pixels in a unit. */
    double left;  /* Of the map on the page. */
    double map_width, map_height, page_width;
} svg_page;

/* A small plan is labelled as the graph is. */
static inline bool svg_is_small(const svg_page *page)
{
    enum { MOST_LABELLED_SPLITTERS = 40 };
    return page->plan->splitters.count <= MOST_LABELLED_SPLITTERS;
}

static inline const char *svg_name_of(const svg_page *page, bsp_child child)
{
    return bsp_dumper_name(page->dumper, page->dumper->scratch, child);
}

void svg_write_point(const svg_page *page, const char *before, bsp_vec3 point);

/* These two write the data of a path. */
void svg_write_points(const svg_page *page, const bsp_vec3 *points, uint32_t count);
void svg_write_cell_outline(const svg_page *page, const bsp_plan_cell *cell);

/* In floors.c. */
void svg_draw_shadow(const svg_page *page);
void svg_draw_floors(const svg_page *page);

/* In labels.c. */
void svg_draw_numbers(const svg_page *page);
void svg_draw_splitter_labels(const svg_page *page);

#endif
