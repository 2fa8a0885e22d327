/* The OBJ writer, with a .mtl file of plain materials. */
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/level/about_zero.h"
#include "targets/mesh/mesh.h"
#include "targets/mesh/soup.h"

/* A name takes the rest of its line, which a backslash at its end would join to the next. */
static void put_named(bsp_arena *arena, bsp_buffer *text, const char *keyword, const char *name)
{
    bsp_buffer_printf(arena, text, "%s %s", keyword, bsp_text_printable(arena, name));
    bsp_buffer_printf(arena, text, BSP_LAST(*text) == '\\' ? "x5c\n" : "\n");
}

/* Nine digits tell all floats apart. */
static void put_table(bsp_arena *arena, bsp_buffer *text, const char *keyword,
                      const soup_table *table)
{
    for (uint32_t i = 0; i < table->numbers.count; i++)
        bsp_buffer_printf(arena, text, "%s %.9g%s", i % table->width == 0 ? keyword : "",
                          (double)table->numbers.items[i], (i + 1) % table->width == 0 ? "\n" : "");
}

/* The points of a far level were rounded to floats about its origin, and now go back to their
 * place. */
static void put_far_points(const mesh_soup *soup, bsp_vec3 origin, bsp_buffer *text)
{
    for (uint32_t i = 0; i < soup->points.numbers.count; i++)
        bsp_buffer_printf(soup->arena, text, "%s %.15g%s", i % 3 == 0 ? "v" : "",
                          origin.v[i % 3] + (double)soup->points.numbers.items[i],
                          i % 3 == 2 ? "\n" : "");
}

static void put_group(const mesh_soup *soup, const soup_group *group, const uint32_t *coordinates,
                      bsp_buffer *text)
{
    bsp_arena *const arena = soup->arena;
    put_named(arena, text, "o", group->name);
    uint32_t material = BSP_NONE;
    for (uint32_t i = group->polygons.first; i < bsp_range_end(group->polygons); i++) {
        const soup_polygon *const polygon = &soup->polygons.items[i];
        if (polygon->material != material)
            put_named(arena, text, "usemtl", soup->materials.items[polygon->material].name);
        material = polygon->material;
        bsp_buffer_printf(arena, text, "f");
        for (uint32_t j = polygon->corners.first; j < bsp_range_end(polygon->corners); j++) {
            bsp_buffer_printf(arena, text, " %u", soup->corners.items[j].point + 1);
            if (soup->is_textured)
                bsp_buffer_printf(arena, text, "/%u", coordinates[j] + 1);
        }
        bsp_buffer_printf(arena, text, "\n");
    }
}

static bsp_bytes geometry_text(const mesh_soup *soup, const bsp_scene *scene, const char *library)
{
    bsp_arena *const arena = soup->arena;
    soup_table table = {.width = 2};
    uint32_t *const coordinates = BSP_NEW(arena, uint32_t, soup->corners.count);
    for (uint32_t i = 0; soup->is_textured && i < soup->corners.count; i++) {
        const soup_corner *const corner = &soup->corners.items[i];
        coordinates[i] = soup_table_add(arena, &table, (const float[]){corner->s, corner->t});
    }

    bsp_buffer text = {0};
    bsp_buffer_printf(arena, &text, "# %s; %c is up\n", PACKAGE_STRING,
                      scene->up == BSP_UP_Z ? 'Z' : 'Y');
    if (library)
        put_named(arena, &text, "mtllib", library);
    if (bsp_vec3_length(scene->precision.origin) > 0)
        put_far_points(soup, scene->precision.origin, &text);
    else
        put_table(arena, &text, "v", &soup->points);
    put_table(arena, &text, "vt", &table);
    for (uint32_t i = 0; i < soup->groups.count; i++)
        put_group(soup, &soup->groups.items[i], coordinates, &text);
    return bsp_buffer_bytes(&text);
}

static bsp_bytes materials_text(const mesh_soup *soup)
{
    bsp_buffer text = {0};
    for (uint32_t i = 0; i < soup->materials.count; i++) {
        const soup_material *const material = &soup->materials.items[i];
        put_named(soup->arena, &text, "newmtl", material->name);
        bsp_buffer_printf(soup->arena, &text, "Kd 0.8 0.8 0.8\nd %s\n",
                          material->see_through ? "0.5" : "1");
    }
    return bsp_buffer_bytes(&text);
}

bsp_status bsp_export_obj(bsp_arena *arena, const bsp_level *level, const char *path,
                          const bsp_export_options *options, bsp_export_files *files,
                          bsp_error *err)
{
    mesh_soup soup;
    const bsp_status status =
        soup_of_level(arena, bsp_level_about_zero(arena, level), &options->mesh, &soup, err);
    if (status != BSP_OK)
        return status;
    const char *const library = bsp_path_with_extension(arena, path, ".mtl");
    const bsp_bytes geometry = geometry_text(
        &soup, &level->scene, bsp_is_stream(arena, path) ? NULL : bsp_path_name(library));
    BSP_PUSH(arena, *files, (bsp_export_file){path, geometry});
    BSP_PUSH(arena, *files, (bsp_export_file){library, materials_text(&soup)});
    return BSP_OK;
}
