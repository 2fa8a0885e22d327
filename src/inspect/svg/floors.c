/* The floors of a plan: those below the cut, shaded by depth, over a silhouette of all. */
#include "inspect/describe.h"
#include "inspect/svg/page.h"

#define SHADOW "#363e50"

/* Empty unless the face is a liquid's. */
static bsp_contents liquid_of(const bsp_scene *scene, const bsp_face *face)
{
    const uint32_t brush = scene->surfaces.items[face->surface].brush;
    return brush != BSP_NONE && bsp_brush_type_is_liquid(scene->brushes.items[brush].type)
               ? bsp_brush_type_contents(scene->brushes.items[brush].type)
               : BSP_CONTENTS_EMPTY;
}

static void draw_face(const svg_page *page, const bsp_face *face, const char *paint)
{
    BSP_DUMP_PRINT(page->dumper, "<path%s d=\"", paint);
    for (uint32_t i = 0; i < face->corners.count; i++)
        svg_write_point(page, i == 0 ? "M" : " ", bsp_face_point(page->level, face, i));
    BSP_DUMP_PRINT(page->dumper, "z\"/>\n");
}

void svg_draw_shadow(const svg_page *page)
{
    const bsp_level *const level = page->level;
    BSP_DUMP_PRINT(page->dumper, "<g id=\"shadow\" fill=\"" SHADOW "\" stroke=\"" SHADOW "\">\n");
    for (uint32_t i = 0; i < level->models.items[0].faces.count; i++)
        if (bsp_face_normal_up(level, &level->faces.items[i]) > 0)
            draw_face(page, &level->faces.items[i], "");
    BSP_DUMP_PRINT(page->dumper, "</g>\n");
}

/* Darker the further down it lies. An upright face makes the rim of a step or a table. */
static const char *paint_of(const svg_page *page, const bsp_face *face)
{
    enum { BRIGHTEST = 255, DARKEST = 70, HALF_DARK_PIXELS = 110 };
    const bsp_level *const level = page->level;
    bsp_arena *const scratch = page->dumper->scratch;
    if (bsp_face_normal_up(level, face) == 0)
        return " class=\"rim\"";
    const double drop = page->plan->height - bsp_face_centre(level, face).v[level->scene.up];
    const double light = HALF_DARK_PIXELS / (HALF_DARK_PIXELS + fabs(drop) * page->scale);
    const unsigned grey = DARKEST + (unsigned)((BRIGHTEST - DARKEST) * light);
    const bsp_contents liquid = liquid_of(&level->scene, face);
    const char *const colour = liquid != BSP_CONTENTS_EMPTY
                                   ? bsp_contents_colour(liquid)
                                   : bsp_alloc_printf(scratch, "#%02x%02x%02x", grey, grey, grey);
    /* The stroke hides the seams between neighbours. */
    return bsp_alloc_printf(scratch, " fill=\"%s\" stroke=\"%s\"", colour, colour);
}

void svg_draw_floors(const svg_page *page)
{
    const bsp_plan *const plan = page->plan;
    BSP_DUMP_PRINT(page->dumper, "<clipPath id=\"open\"><path d=\"");
    for (uint32_t i = 0; i < plan->cells.count; i++) {
        if (plan->cells.items[i].contents != BSP_CONTENTS_SOLID) {
            svg_write_cell_outline(page, &plan->cells.items[i]);
            BSP_DUMP_PRINT(page->dumper, "\n");
        }
    }
    BSP_DUMP_PRINT(page->dumper, "\"/></clipPath>\n<g id=\"floors\" clip-path=\"url(#open)\" "
                                 "stroke-linejoin=\"round\">\n");
    const bsp_arena_mark mark = bsp_arena_here(page->dumper->scratch);
    for (uint32_t i = 0; i < plan->below.count; i++) {
        const bsp_face *const face = &page->level->faces.items[plan->below.items[i]];
        draw_face(page, face, paint_of(page, face));
        bsp_arena_rewind(page->dumper->scratch, mark);
    }
    BSP_DUMP_PRINT(page->dumper, "</g>\n");
}
