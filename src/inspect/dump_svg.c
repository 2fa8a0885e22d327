/* The floor plan as SVG. Solid is the background, on which floors at other heights show dimly.
 * Where the cut is open, translucent cells lie over the floors below. */
#include "common/base/text.h"
#include "common/level/meta.h"
#include "inspect/describe.h"
#include "inspect/svg/page.h"

/* In pixels. */
enum { MAP_SIZE = 1400, LEAST_WIDTH = 900, HEADER = 48, FOOTER = 40, INSET = 16, KEY_PITCH = 112 };

#define PAPER "#161a22"
#define SOLID "#232835"

static const char style[] =
    "text { font: 13px sans-serif; fill: #d5dae3 }\n"
    ".title { font-size: 18px }\n"
    ".wall, .model, .splitter, .portal, .leak { fill: none; stroke-linecap: round }\n"
    ".wall { stroke: #fff; stroke-width: 2 }\n"
    ".facing { stroke: #fff; stroke-width: 1.5 }\n"
    ".divider { stroke: #ffd166 }\n"
    ".number { text-anchor: middle; dominant-baseline: central; pointer-events: none }\n"
    ".label { text-anchor: middle; dominant-baseline: central; pointer-events: none;"
    " stroke: " PAPER "; stroke-width: 4; stroke-linejoin: round; paint-order: stroke }\n"
    ".rim { fill: none; stroke: #555; stroke-width: .9 }\n"
    ".model { stroke: #ff9f1c; stroke-width: 2 }\n"
    ".splitter { stroke: #77839b; stroke-opacity: .7; stroke-width: .6 }\n"
    ".portal { stroke: #3b1d8f; stroke-width: 1.1; stroke-dasharray: 3 3 }\n"
    ".leak { stroke: #ff2d3d; stroke-width: 3; stroke-linejoin: round }\n"
    ".hidden { fill: " PAPER "; fill-opacity: .72; pointer-events: none }\n"
    ".eye { fill: #ffe600; stroke: #000; stroke-width: 2 }\n"
    ".start { fill: #18c964; stroke: #000 }\n";

/* The sectors of one cluster share a colour and differ in its strength. */
static void draw_open_cell(const svg_page *page, const bsp_plan_cell *cell)
{
    const uint32_t index = bsp_leaf_index(cell->child);
    const bool is_leaf = bsp_is_leaf(cell->child);
    const uint32_t cluster = is_leaf ? page->level->leaves.items[index].cluster : BSP_NONE;
    const char *const colour = bsp_cell_colour(page->level, cell->child, cell->contents);
    const unsigned percent = (cell->contents == BSP_CONTENTS_EMPTY ? 36 : 76) + 4 * (index % 3);
    BSP_DUMP_PRINT(page->dumper, "<path fill=\"%s\" fill-opacity=\".%u\" d=\"", colour, percent);
    svg_write_cell_outline(page, cell);
    BSP_DUMP_PRINT(page->dumper, "\"><title>%s", svg_name_of(page, cell->child));
    if (is_leaf)
        BSP_DUMP_PRINT(page->dumper, ", %s", bsp_contents_name(cell->contents));
    if (cluster != BSP_NONE)
        BSP_DUMP_PRINT(page->dumper, ", cluster %u", cluster);
    BSP_DUMP_PRINT(page->dumper, "</title></path>\n");
}

static void draw_cells(const svg_page *page)
{
    const bsp_plan *const plan = page->plan;
    BSP_DUMP_PRINT(page->dumper, "<g id=\"sectors\">\n");
    for (uint32_t i = 0; i < plan->cells.count; i++)
        if (plan->cells.items[i].contents != BSP_CONTENTS_SOLID)
            draw_open_cell(page, &plan->cells.items[i]);
    BSP_DUMP_PRINT(page->dumper, "</g>\n");
}

/* The nearer the root, the heavier the line. */
static void draw_splitters(const svg_page *page)
{
    BSP_DUMP_PRINT(page->dumper, "<g id=\"splitters\" class=\"splitter\">\n");
    for (uint32_t i = 0; i < page->plan->splitters.count; i++) {
        const bsp_plan_splitter *const splitter = &page->plan->splitters.items[i];
        const double width = 0.4 + 2.0 / (1 + splitter->depth);
        if (svg_is_small(page))
            BSP_DUMP_PRINT(page->dumper,
                           "<path stroke=\"%s\" stroke-opacity=\"1\" stroke-width=\"%.2f\" d=\"",
                           bsp_splitter_colour(splitter->node), 4 + width);
        else
            BSP_DUMP_PRINT(page->dumper, "<path stroke-width=\"%.2f\" d=\"", width);
        svg_write_points(page, splitter->line.ends, 2);
        BSP_DUMP_PRINT(page->dumper, "\"><title>%s</title></path>\n",
                       svg_name_of(page, splitter->node));
    }
    BSP_DUMP_PRINT(page->dumper, "</g>\n");
}

static void draw_lines(const svg_page *page, const char *kind, const bsp_plan_lines *lines)
{
    BSP_DUMP_PRINT(page->dumper, "<g id=\"%ss\" class=\"%s\">\n", kind, kind);
    for (uint32_t i = 0; i < lines->count; i++) {
        BSP_DUMP_PRINT(page->dumper, "<path d=\"");
        svg_write_points(page, lines->items[i].ends, 2);
        BSP_DUMP_PRINT(page->dumper, "\"/>\n");
    }
    BSP_DUMP_PRINT(page->dumper, "</g>\n");
}

/* A tick from the middle of each wall, toward its front. */
static void draw_facings(const svg_page *page)
{
    enum { LONGEST_PIXELS = 14, SHARE_OF_WALL = 6 };
    bsp_vec3 up = bsp_vec3_of(0, 0, 0);
    up.v[page->level->scene.up] = 1;
    bsp_plan_lines ticks = {0};
    for (uint32_t i = 0; i < page->plan->walls.count; i++) {
        const bsp_vec3 *const ends = page->plan->walls.items[i].ends;
        const bsp_vec3 middle = bsp_vec3_lerp(ends[0], ends[1], 0.5);
        const bsp_vec3 ahead = bsp_vec3_cross(bsp_vec3_sub(ends[1], ends[0]), up);
        const double pixels = bsp_vec3_length(ahead) * page->scale;
        const double share = LONGEST_PIXELS / fmax(pixels, LONGEST_PIXELS * SHARE_OF_WALL);
        BSP_PUSH(page->dumper->arena, ticks,
                 (bsp_plan_line){{middle, bsp_vec3_add(middle, bsp_vec3_scale(ahead, share))}});
    }
    draw_lines(page, "facing", &ticks);
}

static void draw_dot(const svg_page *page, const char *kind, bsp_vec3 point)
{
    svg_write_point(page, "<circle r=\"5\" transform=\"translate(", point);
    BSP_DUMP_PRINT(page->dumper, ")\" class=\"%s\"/>\n", kind);
}

/* These show whatever their height. */
static void draw_starts_and_leak(const svg_page *page)
{
    const bsp_level *const level = page->level;
    for (uint32_t i = 0; i < level->scene.entities.count; i++)
        if (level->scene.entities.items[i].flags & BSP_ENTITY_PLAYER)
            draw_dot(page, "start", level->scene.entities.items[i].origin);
    if (level->leak.count > 0) {
        BSP_DUMP_PRINT(page->dumper, "<path id=\"leak\" class=\"leak\" d=\"");
        svg_write_points(page, level->leak.items, level->leak.count);
        BSP_DUMP_PRINT(page->dumper, "\"/>\n");
        draw_dot(page, "leak", level->leak.items[0]);
    }
}

static bool is_hidden_from_eye(const svg_page *page, const bsp_plan_cell *cell)
{
    const uint8_t *const row = page->dumper->options->eye_row;
    if (!bsp_is_leaf(cell->child) || cell->contents == BSP_CONTENTS_SOLID)
        return false;
    const uint32_t cluster = page->level->leaves.items[bsp_leaf_index(cell->child)].cluster;
    return cluster != BSP_NONE && !(row[cluster / 8] >> cluster % 8 & 1);
}

/* What the eye may see stays lit. One path, so that no seams show between the cells. */
static void draw_sight(const svg_page *page)
{
    BSP_DUMP_PRINT(page->dumper, "<path id=\"hidden\" class=\"hidden\" d=\"");
    for (uint32_t i = 0; i < page->plan->cells.count; i++)
        if (is_hidden_from_eye(page, &page->plan->cells.items[i]))
            svg_write_cell_outline(page, &page->plan->cells.items[i]);
    BSP_DUMP_PRINT(page->dumper, "\"/>\n");
    draw_dot(page, "eye", *page->dumper->options->eye);
}

static void draw_map(const svg_page *page)
{
    BSP_DUMP_PRINT(page->dumper,
                   "<svg x=\"%.0f\" y=\"%d\" width=\"%.0f\" height=\"%.0f\">\n"
                   "<rect width=\"100%%\" height=\"100%%\" fill=\"" SOLID "\"/>\n",
                   page->left, HEADER, page->map_width, page->map_height);
    svg_draw_shadow(page);
    svg_draw_floors(page);
    draw_cells(page);
    draw_splitters(page);
    draw_lines(page, "portal", &page->plan->portals);
    draw_lines(page, "divider", &page->plan->two_sided_lines);
    draw_lines(page, "wall", &page->plan->walls);
    draw_lines(page, "model", &page->plan->model_walls);
    if (bsp_scene_is_plan(&page->level->scene))
        draw_facings(page);
    if (svg_is_small(page) || bsp_scene_is_plan(&page->level->scene))
        svg_draw_numbers(page);
    if (svg_is_small(page))
        svg_draw_splitter_labels(page);
    draw_starts_and_leak(page);
    if (page->dumper->options->eye)
        draw_sight(page);
    BSP_DUMP_PRINT(page->dumper, "</svg>\n");
}

static void draw_key(const svg_page *page)
{
    static const struct {
        const char *name;
        const char *sample;
    } entries[] = {
        {"wall", "<path class=\"wall\" d=\"M0 0h24\"/>"},
        {"splitter", "<path class=\"splitter\" style=\"stroke-width: 2\" d=\"M0 0h24\"/>"},
        {"portal",
         "<path fill=\"#e8c9a0\" d=\"M0-6h24v12H0\"/><path class=\"portal\" d=\"M0 0h24\"/>"},
        {"model", "<path class=\"model\" d=\"M0 0h24\"/>"},
        {"player", "<circle class=\"start\" cx=\"18\" r=\"5\"/>"},
        {"leak", "<path class=\"leak\" d=\"M0 0h24\"/>"},
    };
    const double y = HEADER + page->map_height + FOOTER / 2.0;
    const size_t count = BSP_COUNT_OF(entries) - (page->level->leak.count == 0);
    for (size_t i = 0; i < count; i++)
        BSP_DUMP_PRINT(
            page->dumper,
            "<g transform=\"translate(%zu %.0f)\">%s<text x=\"32\" y=\"4\">%s</text></g>\n",
            INSET + i * KEY_PITCH, y, entries[i].sample, entries[i].name);

    double units = page->level->scene.precision.step;
    while (2 * units * page->scale <= KEY_PITCH)
        units *= 2;
    const double length = units * page->scale;
    BSP_DUMP_PRINT(
        page->dumper,
        "<g transform=\"translate(%.2f %.0f)\"><path fill=\"none\" stroke=\"#d5dae3\" "
        "d=\"M0-4v8h%.2fv-8\"/><text x=\"-8\" y=\"4\" text-anchor=\"end\">%.9g</text></g>\n",
        page->page_width - INSET - length, y, length, units);
}

static void write_name(const svg_page *page, const char *name)
{
    for (const char *text = bsp_text_printable(page->dumper->arena, name); *text; text++) {
        if (*text == '&' || *text == '<' || *text == '>')
            BSP_DUMP_PRINT(page->dumper, "&#%d;", *text);
        else
            BSP_DUMP_PRINT(page->dumper, "%c", *text);
    }
}

static void draw_title(const svg_page *page)
{
    bsp_dumper *const dumper = page->dumper;
    BSP_DUMP_PRINT(dumper, "<text class=\"title\" x=\"%d\" y=\"30\">", INSET);
    write_name(page, bsp_level_source_name(dumper->arena, page->level));
    if (dumper->file->hull > 0)
        BSP_DUMP_PRINT(dumper, ", hull %u", dumper->file->hull);
    if (dumper->options->node != BSP_NONE)
        BSP_DUMP_PRINT(dumper, ", %s,", svg_name_of(page, dumper->options->node));
    BSP_DUMP_PRINT(dumper, " at %c = %.6g</text>\n", bsp_axis_letter(page->level->scene.up),
                   page->plan->height);
}

bsp_status bsp_dump_svg(bsp_dumper *dumper, bsp_error *err)
{
    bsp_plan plan;
    const bsp_status status =
        bsp_plan_cut(dumper->arena, dumper->level, dumper->options, &plan, err);
    if (status != BSP_OK)
        return status;

    const bsp_scene *const scene = &dumper->level->scene;
    const bsp_vec3 size = bsp_vec3_sub(plan.box.max, plan.box.min);
    const double length = scene->up == BSP_UP_Z ? size.y : size.z;
    svg_page page = {dumper, dumper->level, &plan,
                     .scale = MAP_SIZE / fmax(fmax(size.x, length), scene->precision.step)};
    page.map_width = ceil(size.x * page.scale);
    page.map_height = ceil(length * page.scale);
    page.page_width = fmax(page.map_width, LEAST_WIDTH);
    page.left = floor((page.page_width - page.map_width) / 2);

    const double page_height = HEADER + page.map_height + FOOTER;
    BSP_DUMP_PRINT(dumper,
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                   "viewBox=\"0 0 %.0f %.0f\">\n<style>\n%s</style>\n"
                   "<rect width=\"100%%\" height=\"100%%\" fill=\"" PAPER "\"/>\n",
                   page.page_width, page_height, page.page_width, page_height, style);
    draw_title(&page);
    draw_map(&page);
    draw_key(&page);
    BSP_DUMP_PRINT(dumper, "</svg>\n");
    return BSP_OK;
}
