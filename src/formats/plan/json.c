/* A plan in JSON; bsp-sources(5) gives the form. Every fault names its path in the document. */
#include "common/base/json.h"

#include <string.h>

#include "formats/cursor.h"
#include "formats/plan/crossings.h"

/* As in a cursor, failure is sticky: only the first is recorded. */
typedef struct plan_reader {
    const bsp_reading *reading;
    bsp_segments segments;
    bsp_status status;
} plan_reader;

/* A value, or NULL if it is absent, and the way to it. */
typedef struct node {
    json_t *json;
    const char *path;
} node;

static void expected(plan_reader *self, node at, const char *what)
{
    if (self->status == BSP_OK)
        self->status = bsp_fail(self->reading->err, BSP_BAD_INPUT, BSP_NOWHERE, "%s: %sexpected %s",
                                *at.path ? at.path : "the plan", at.json ? "" : "missing; ", what);
}

static node member(const plan_reader *self, node object, const char *key)
{
    json_t *const value = json_object_get(object.json, key);
    return (node){json_is_null(value) ? NULL : value,
                  bsp_alloc_printf(self->reading->scratch, "%s%s%.64s", object.path,
                                   *object.path ? "." : "", key)};
}

static node element(const plan_reader *self, node array, size_t index)
{
    return (node){json_array_get(array.json, index),
                  bsp_alloc_printf(self->reading->scratch, "%s[%zu]", array.path, index)};
}

/* A misspelt key would otherwise change the plan in silence. The list ends with NULL. */
static void check_object(plan_reader *self, node object, const char *const *keys)
{
    if (!json_is_object(object.json))
        expected(self, object, "an object");
    for (void *at = json_object_iter(object.json); at;
         at = json_object_iter_next(object.json, at)) {
        const char *const *known = keys;
        while (*known && strcmp(*known, json_object_iter_key(at)) != 0)
            known++;
        if (!*known)
            bsp_warn(self->reading->warnings, BSP_NOWHERE, "%s: ignoring an unknown key",
                     member(self, object, json_object_iter_key(at)).path);
    }
}

static double read_number(plan_reader *self, node number, double otherwise)
{
    if (json_is_real(number.json) &&
        fabs(json_real_value(number.json)) <= BSP_LARGEST_MESH_COORDINATE)
        return json_real_value(number.json);
    if (number.json)
        expected(self, number, "a number from -1e18 to 1e18");
    return otherwise;
}

static const char *read_text(plan_reader *self, node text, const char *otherwise)
{
    if (text.json && !json_is_string(text.json))
        expected(self, text, "a string");
    return json_is_string(text.json) ? json_string_value(text.json) : otherwise;
}

static bsp_vec3 read_point(plan_reader *self, node point)
{
    if (json_array_size(point.json) != 2)
        expected(self, point, "a point, [x, y]");
    const double x = read_number(self, element(self, point, 0), 0);
    return bsp_vec3_of(x, read_number(self, element(self, point, 1), 0), 0);
}

/* What a wall takes from the plan unless it has its own. */
typedef struct style {
    const char *material;
    double bottom, top;
} style;

static style read_style(plan_reader *self, node object, style usual)
{
    usual.material = read_text(self, member(self, object, "material"), usual.material);
    usual.bottom = read_number(self, member(self, object, "bottom"), usual.bottom);
    usual.top = read_number(self, member(self, object, "top"), usual.top);
    if (usual.top <= usual.bottom)
        expected(self, object, "a top above the bottom");
    return usual;
}

static void read_path(plan_reader *self, node points, bool is_closed, bsp_segment segment)
{
    const size_t count = json_array_size(points.json);
    if (count < (is_closed ? 3 : 2)) {
        expected(self, points, is_closed ? "three points or more" : "two points or more");
        return;
    }
    const uint32_t first = self->segments.count;
    segment.ends[1] = read_point(self, element(self, points, 0));
    for (size_t i = 1; i < count + is_closed; i++) {
        segment.ends[0] = segment.ends[1];
        segment.ends[1] = read_point(self, element(self, points, i % count));
        BSP_PUSH(self->reading->scratch, self->segments, segment);
    }
    if (self->status == BSP_OK)
        bsp_warn_of_crossing(self->reading, self->segments.items + first,
                             self->segments.count - first, points.path);
}

static void read_wall(plan_reader *self, node wall, style usual)
{
    static const char *const keys[] = {"line",   "outline", "name", "material",
                                       "bottom", "top",     NULL};
    check_object(self, wall, keys);
    const node line = member(self, wall, "line");
    const node outline = member(self, wall, "outline");
    if (!line.json == !outline.json)
        expected(self, wall, "either \"line\" or \"outline\"");

    bsp_scene *const scene = self->reading->scene;
    const char *const name = read_text(self, member(self, wall, "name"), "");
    const uint32_t object = bsp_scene_add_object(scene, 0);
    scene->objects.items[object].name = bsp_scene_add_string(scene, name, strlen(name));

    const style own = read_style(self, wall, usual);
    const bsp_segment segment = {.bottom = own.bottom,
                                 .top = own.top,
                                 .material =
                                     bsp_scene_material(scene, own.material, strlen(own.material)),
                                 .flags = BSP_WALL_FLAGS,
                                 .object = object};
    read_path(self, outline.json ? outline : line, outline.json != NULL, segment);
}

static size_t count_walls(const json_t *entries)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *const entry = json_array_get(entries, i);
        const size_t line_points = json_array_size(json_object_get(entry, "line"));
        count +=
            line_points > 0 ? line_points - 1 : json_array_size(json_object_get(entry, "outline"));
    }
    return count;
}

static json_t *parse(const bsp_reading *reading, bsp_bytes contents)
{
    const bsp_cursor text = bsp_cursor_open(reading->scratch, NULL, contents, reading->err);
    if (text.failed)
        return NULL;
    const bsp_bytes rest = {(const uint8_t *)text.at, (size_t)(text.end - text.at)};
    return bsp_json_parse(reading->scratch, rest, JSON_REJECT_DUPLICATES, reading->err);
}

bsp_status bsp_read_json_plan(const bsp_reading *reading, bsp_bytes contents)
{
    const node plan = {parse(reading, contents), ""};
    if (!plan.json)
        return BSP_BAD_INPUT;
    reading->scene->up = BSP_UP_Z;

    static const char *const keys[] = {"walls", "material", "bottom", "top", NULL};
    plan_reader self = {.reading = reading};
    check_object(&self, plan, keys);
    const style usual = read_style(&self, plan, (style){"", 0, (double)NAN});
    const node walls = member(&self, plan, "walls");
    if (!json_is_array(walls.json))
        expected(&self, walls, "an array");
    if (self.status == BSP_OK)
        self.status = bsp_check_wall_count(count_walls(walls.json), reading->err);
    for (size_t i = 0; self.status == BSP_OK && i < json_array_size(walls.json); i++)
        read_wall(&self, element(&self, walls, i), usual);
    return self.status == BSP_OK ? bsp_raise_walls(reading, &self.segments) : self.status;
}
