/* bsp-render: a flat-shaded picture of a compiled level. */
#include <png.h>
#include <stdio.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/json.h"
#include "common/level/storage.h"
#include "render/colour.h"
#include "render/viewpoint.h"
#include "tools/cli/save.h"
#include "tools/cli/tool.h"

enum {
    EYE = TOOL_FIRST_CODE,
    LOOK,
    FOV,
    WIDTH,
    HEIGHT,
    ORDER,
    COLOUR,
    EDGES,
    PORTALS,
    NO_CULL,
    MODEL
};
enum { LONGEST_SIDE = 8192 };

static const char *const methods[] = {"tree", "priority", "depth"};
static const char *const colourings[] = {"material", "sector", "overdraw"};

typedef struct settings {
    tool_call call;
    bsp_shot shot;
    bsp_style style;
    bsp_vec3 eye, look;
    bool has_eye, has_look;
    double field;
} settings;

static bsp_vec3 read_point(const char *option, const char *argument)
{
    bsp_vec3 point;
    tool_point(option, argument, point.v);
    if (!bsp_is_usable(point.v[bsp_vec3_major_axis(point)]))
        tool_wrong_call("%s takes no number beyond %g", option, BSP_LARGEST_ARGUMENT);
    return point;
}

static void take_option(void *context, int code, const char *argument)
{
    settings *const self = context;
    switch (code) {
    case EYE:
        self->eye = read_point("--eye", argument);
        self->has_eye = true;
        break;
    case LOOK:
        self->look = read_point("--look", argument);
        self->has_look = true;
        break;
    case FOV:
        self->field = tool_number("--fov", argument, 1, 179);
        break;
    case WIDTH:
        self->shot.width = tool_whole_number("--width", argument, 1, LONGEST_SIDE);
        break;
    case HEIGHT:
        self->shot.height = tool_whole_number("--height", argument, 1, LONGEST_SIDE);
        break;
    case ORDER:
        self->shot.method = tool_choice("--order", argument, methods, BSP_COUNT_OF(methods));
        break;
    case COLOUR:
        self->style.colouring =
            tool_choice("--colour", argument, colourings, BSP_COUNT_OF(colourings));
        break;
    case EDGES:
        self->style.edges = true;
        break;
    case PORTALS:
        self->style.portals = true;
        break;
    case NO_CULL:
        self->shot.cull = false;
        break;
    default:
        self->shot.model = tool_whole_number("--model", argument, 0, BSP_NONE - 1);
    }
}

static const struct option options[] = {
    {"eye", required_argument, NULL, EYE},
    {"look", required_argument, NULL, LOOK},
    {"fov", required_argument, NULL, FOV},
    {"width", required_argument, NULL, WIDTH},
    {"height", required_argument, NULL, HEIGHT},
    {"order", required_argument, NULL, ORDER},
    {"colour", required_argument, NULL, COLOUR},
    {"color", required_argument, NULL, COLOUR},
    {"edges", no_argument, NULL, EDGES},
    {"portals", no_argument, NULL, PORTALS},
    {"no-cull", no_argument, NULL, NO_CULL},
    {"model", required_argument, NULL, MODEL},
    {0},
};

static const tool_spec spec = {
    .name = "bsp-render",
    .usage = "FILE.bspz",
    .help = "Draw a flat-shaded PNG of a compiled level, and say what culling removed.\n\n"
            "      --eye=X,Y,Z         where to stand (default: the player's start)\n"
            "      --look=X,Y,Z        the point to look at\n"
            "      --fov=DEGREES       the field of view across the width (default: 90)\n"
            "      --width=N           in pixels (default: 960)\n"
            "      --height=N          in pixels (default: 540)\n"
            "      --order=METHOD      hide surfaces by tree (default), priority or depth\n"
            "      --colour=WHAT       by material (default), sector or overdraw\n"
            "      --edges             outline the faces\n"
            "      --portals           outline the portals\n"
            "      --no-cull           cull by neither frustum nor PVS\n"
            "      --model=N           draw model N (default: 0, the world)\n",
    .example = "  bsp-render level.bspz -o level.png --eye=0,0,64 --look=256,0,32 --edges\n",
    .common = TOOL_OUTPUT | TOOL_QUIET | TOOL_JSON,
    .output_help = "write FILE (default: the input's name with .png)",
    .options = options,
    .take_option = take_option,
};

static bsp_status save_png(bsp_arena *arena, const char *path, const bsp_shot *shot,
                           const bsp_colour *colours, bsp_error *err)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = shot->width,
                       .height = shot->height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *const file = BSP_NEW(arena, uint8_t, size);
    if (!png_image_write_to_memory(&image, file, &size, 0, colours, 0, NULL))
        return bsp_fail(err, BSP_SYSTEM_FAILURE, (bsp_place){path, 0}, "%s", image.message);
    return tool_save(arena, path, (bsp_bytes){file, size}, err);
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
            printf("%9llu %s\n", (unsigned long long)rows[i].count, rows[i].label);
    }
    if (self->call.json)
        puts(bsp_json_text(arena, object));
}

static bsp_status draw(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    settings *const self = context;
    bsp_shot *const shot = &self->shot;
    const char *const path =
        self->call.output ? self->call.output : bsp_path_with_extension(arena, input, ".png");
    if (strcmp(path, input) == 0)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "the picture would replace it");
    bsp_level level;
    bsp_status status = bsp_level_load(arena, input, 1, &level, err);
    if (status == BSP_OK)
        status = bsp_check_model(&level, shot->model, err);
    if (status != BSP_OK)
        return status;

    const bsp_index index = bsp_index_of(arena, &level);
    const bsp_viewpoint start = bsp_default_viewpoint(&index, shot->model);
    const bsp_vec3 eye = self->has_eye ? self->eye : start.eye;
    if (!bsp_camera_aim(&shot->camera, eye,
                        self->has_look ? bsp_vec3_sub(self->look, eye) : start.forward,
                        bsp_level_up(&level), self->field, (double)shot->width / shot->height))
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "--look names the place of the eye");

    const bsp_picture picture = bsp_render(arena, &index, shot);
    status = save_png(arena, path, shot,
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
