/* bsp-render: a picture of a compiled level. */
#include <png.h>

#include "common/base/json.h"
#include "render/colour.h"
#include "render/viewpoint.h"
#include "tools/cli/commit.h"
#include "tools/cli/inspect.h"

enum { LONGEST_SIDE = 8192 };

static const char *const methods[] = {"tree", "priority", "depth"};
static const char *const colourings[] = {"material", "sector", "overdraw", "texture"};

typedef struct settings {
    tool_call call;
    bsp_open_options open;
    bsp_shot shot;
    bsp_style style;
    bsp_textured textured;
    bsp_vec3 eye, look;
    double field;
} settings;

static bsp_status take_point(const tool_value *value, const tool_argument *argument, bsp_error *err)
{
    bsp_vec3 *const point = value->target;
    const bsp_status status = tool_parse(tool_point(point), argument, err);
    if (status != BSP_OK || bsp_is_usable(point->v[bsp_vec3_major_axis(*point)]))
        return status;
    return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "%s takes no number beyond %g",
                    argument->option, BSP_LARGEST_ARGUMENT);
}

static void declare(tool_options *options, void *context)
{
    settings *const self = context;
    bsp_shot *const shot = &self->shot;
    tool_add(options, "eye=X,Y,Z", tool_custom(take_point, &self->eye),
             "where to stand (default: the player's start)");
    tool_add(options, "look=X,Y,Z", tool_custom(take_point, &self->look), "the point to look at");
    tool_add(options, "fov=DEGREES", tool_number(&self->field, 1, 179),
             "the field of view across the width (default: 90)");
    tool_add(options, "width=N", tool_whole_number(&shot->width, 1, LONGEST_SIDE),
             "in pixels (default: 960)");
    tool_add(options, "height=N", tool_whole_number(&shot->height, 1, LONGEST_SIDE),
             "in pixels (default: 540)");
    tool_add(options, "order=METHOD", TOOL_CHOICE(&shot->method, methods),
             "hide surfaces by tree (default), priority or depth");
    tool_add(
        options, "colour color=WHAT", TOOL_CHOICE(&self->style.colouring, colourings),
        "by material, sector, overdraw or texture\n(default: texture for a .bsp, else material)");
    tool_add(options, "edges", tool_switch(&self->style.edges), "outline the faces");
    tool_add(options, "portals", tool_switch(&self->style.portals), "outline the portals");
    tool_add(options, "no-cull", tool_inverse_switch(&shot->cull),
             "cull by neither frustum nor PVS");
    tool_add(options, "model=N", tool_whole_number(&shot->model, 0, BSP_NONE - 1),
             "draw model N (default: 0, the world)");
    tool_declare_open_options(options, &self->open);
}

static const tool_spec spec = {
    .name = "bsp-render",
    .usage = "FILE",
    .help = "Draw a PNG of a .bspz, a .bsp or a WAD's level, and say what culling\n"
            "removed.",
    .example = "  bsp-render level.bspz -o level.png --eye=0,0,64 --look=256,0,32 --edges\n",
    .common = TOOL_QUIET | TOOL_JSON,
    .output_help = "write FILE (default: the input's name with .png)",
    .declare = declare,
};

static bsp_status save_png(bsp_transaction *transaction, const bsp_output *output,
                           const bsp_shot *shot, const bsp_colour *colours, bsp_error *err)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = shot->width,
                       .height = shot->height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *const file = BSP_NEW(transaction->arena, uint8_t, size);
    if (!png_image_write_to_memory(&image, file, &size, 0, colours, 0, NULL))
        return bsp_fail(err, BSP_SYSTEM_FAILURE, (bsp_place){output->path, 0}, "%s", image.message);
    return tool_commit_file(transaction, output, (bsp_bytes){file, size}, err);
}

static void report(bsp_arena *arena, const settings *self, const bsp_render_counts *counts)
{
    const struct {
        const char *key, *label;
        uint64_t count;
    } rows[] = {
        {"faces", "faces", counts->faces},
        {"back_facing", "facing away", counts->back_facing},
        {"outside_frustum", "culled by the frustum", counts->outside_frustum},
        {"outside_pvs", "culled by the PVS", counts->outside_pvs},
        {"clipped", "clipped away", counts->clipped},
        {"painted", "painted", counts->painted},
        {"tests", "tests", counts->priority.tests},
        {"swaps", "swaps", counts->priority.swaps},
        {"splits", "splits", counts->priority.splits},
    };
    const size_t shown = BSP_COUNT_OF(rows) - (self->shot.method == BSP_METHOD_PRIORITY ? 0 : 3);
    json_t *const object = bsp_json_own(arena, json_object());
    for (size_t i = 0; i < shown; i++) {
        bsp_json_set(arena, object, rows[i].key, json_integer((json_int_t)rows[i].count));
        if (!self->call.json && !self->call.quiet)
            fprintf(self->call.results, "%9llu %s\n", (unsigned long long)rows[i].count,
                    rows[i].label);
    }
    if (self->call.json)
        fprintf(self->call.results, "%s\n", bsp_json_text(arena, object));
}

/* By default a .bsp is drawn with its textures and lightmaps, and the .lit beside it. */
static bsp_status choose_colouring(settings *self, bsp_arena *arena, const char *input,
                                   const bsp_inspected *file, bsp_error *err)
{
    const bool has_textures = file->kind == BSP_INSPECTED_QUAKE && file->hull == 0;
    if (!tool_is_given(self->call.options, "colour") && !tool_is_given(self->call.options, "color"))
        self->style.colouring = has_textures ? BSP_BY_TEXTURE : BSP_BY_MATERIAL;
    if (self->style.colouring != BSP_BY_TEXTURE)
        return BSP_OK;
    if (!has_textures)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                        "--colour=texture is for the drawn faces of a Quake or Half-Life .bsp");
    const char *const path = bsp_path_with_extension(arena, input, ".lit");
    bsp_bytes lit = {0};
    const bsp_status status = bsp_file_stamp_of(path).type == BSP_FILE_REGULAR
                                  ? bsp_file_read(arena, path, &lit, err)
                                  : BSP_OK;
    self->style.textured = &self->textured;
    bsp_error warning;
    if (bsp_textured_of(arena, file->quake, file->numbers.faces.items, lit, &self->textured,
                        &warning) != BSP_OK &&
        !self->call.quiet)
        tool_report(input, "warning", &warning);
    return status;
}

static bsp_status draw(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    settings *const self = context;
    bsp_shot *const shot = &self->shot;
    const bsp_output output = self->call.output
                                  ? (bsp_output){self->call.output, BSP_FILE_PNG, BSP_OUTPUT_NAMED}
                                  : bsp_side_file(arena, input, ".png", BSP_FILE_PNG);
    bsp_transaction transaction = {.arena = arena, .force = self->call.force};
    bsp_inspected file;
    bsp_status status = tool_open(&transaction, input, &self->open, &file, err);
    if (status == BSP_OK)
        status = bsp_transaction_check(&transaction, &output, err);
    if (status == BSP_OK)
        status = bsp_check_model(&file.level, shot->model, err);
    if (status == BSP_OK)
        status = choose_colouring(self, arena, input, &file, err);
    if (status != BSP_OK)
        return status;

    /* Quake 3's tree does not cut its faces, so it cannot order them. */
    if (file.quake3 && !tool_is_given(self->call.options, "order"))
        shot->method = BSP_METHOD_DEPTH;
    if (file.quake3 && shot->method == BSP_METHOD_TREE)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                        "a Quake 3 tree does not order its faces; use --order=depth");
    const bsp_index index = bsp_inspected_index(arena, &file);
    const bsp_viewpoint start = bsp_default_viewpoint(&index, shot->model);
    const bsp_vec3 eye = tool_is_given(self->call.options, "eye") ? self->eye : start.eye;
    if (!bsp_camera_aim(&shot->camera, eye,
                        tool_is_given(self->call.options, "look") ? bsp_vec3_sub(self->look, eye)
                                                                  : start.forward,
                        bsp_level_up(&file.level), self->field, (double)shot->width / shot->height))
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "--look names the place of the eye");

    const bsp_picture picture = bsp_render(arena, &index, shot);
    status = save_png(&transaction, &output, shot,
                      bsp_colour_picture(arena, &index, shot, &picture, &self->style), err);
    if (status == BSP_OK)
        report(arena, self, &picture.counts);
    return status;
}

int main(int argc, char **argv)
{
    settings self = {.shot = {.width = 960, .height = 540, .cull = true}, .field = 90};
    self.call = tool_start(&spec, &self, argc, argv);
    return tool_finish(tool_run_each(&self.call, draw, &self));
}
