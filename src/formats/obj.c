#include "formats/obj.h"

#include <string.h>

#include "common/base/string_map.h"
#include "common/base/text.h"
#include "formats/cursor.h"
#include "formats/limits.h"
#include "formats/plan/walls.h"

enum { MOST_CORNERS = 1 << 15 };

#define LARGEST_TEXTURE_COORDINATE 1e18

typedef struct texture_point {
    double s, t;
} texture_point;

/* These count from 0, and may be of points that the file has yet to give. */
typedef struct reference {
    uint32_t vertex;
    uint32_t texture_point; /* Or BSP_NONE. */
    uint32_t normal;        /* Likewise. It may be out of range. */
} reference;

/* The names that hold from one outline up to the next section's. */
typedef struct section {
    uint32_t first_outline;
    const char *object, *group;
} section;

typedef struct obj_reader {
    const bsp_reading *reading;
    bsp_scene *scene;
    bsp_arena *scratch;
    bsp_cursor cursor;
    BSP_ARRAY(bsp_vec3) vertices;
    BSP_ARRAY(texture_point) texture_points;
    BSP_ARRAY(reference) references; /* By outline corner. */
    BSP_ARRAY(section) sections;
    bsp_obj_attributes *attributes; /* NULL if they are not wanted; then the next two stay empty. */
    BSP_ARRAY(bsp_obj_corner) colours; /* By vertex. */
    BSP_ARRAY(bsp_vec3) normals;
    const char *material_name;
    uint32_t material;   /* BSP_NONE until a face uses the name. */
    uint32_t part_count; /* The triangles that the faces make, or the walls that the lines do. */
    bool names_objects;
    bool is_plan; /* Then the outlines are the lines. */
    bool warned_of_lines, warned_of_curves;
} obj_reader;

/* Steps over a backslash that joins the next line to this one, if one stands here. */
static bool accept_continuation(bsp_cursor *cursor)
{
    if (*cursor->at != '\\')
        return false;
    const char *const feed = cursor->at + 1 + strspn(cursor->at + 1, " \t\r");
    if (*feed != '\n')
        return false;
    cursor->at = feed + 1;
    cursor->place.line++;
    return true;
}

/* Moves to the statement's next word, if it has one. */
static bool has_word(bsp_cursor *cursor)
{
    do
        bsp_cursor_skip_blanks(cursor);
    while (accept_continuation(cursor));
    return bsp_is_visible(*cursor->at) && *cursor->at != '#';
}

static bool ends_word(char next)
{
    return !bsp_is_visible(next) || next == '#' || next == '\\';
}

static double read_number(bsp_cursor *cursor, double limit)
{
    double value = 0;
    const char *const end = has_word(cursor) ? bsp_any_number(cursor->at, &value) : NULL;
    if (end && ends_word(*end))
        cursor->at = end;
    else
        bsp_cursor_expected(cursor, "a number");
    bsp_cursor_check_coordinate(cursor, value, limit);
    return value;
}

/* All the rest of the statement, since names hold spaces, and "Material #25" is a common one. */
static const char *read_name(obj_reader *self)
{
    bsp_cursor *const cursor = &self->cursor;
    BSP_ARRAY(char) name = {0};
    for (has_word(cursor); *cursor->at != '\n' && *cursor->at != '\0';)
        if (!accept_continuation(cursor))
            BSP_PUSH(self->scratch, name, *cursor->at++);
    while (name.count > 0 && !bsp_is_visible(BSP_LAST(name)))
        name.count--;
    BSP_PUSH(self->scratch, name, '\0');
    return name.items;
}

/* Reads three numbers of a sane size, if the statement goes on with them. */
static bool accept_vector(bsp_cursor *cursor, bsp_vec3 *vector)
{
    for (int i = 0; i < 3; i++) {
        const char *const end =
            has_word(cursor) ? bsp_text_number(cursor->at, &vector->v[i]) : NULL;
        if (!end || fabs(vector->v[i]) > BSP_LARGEST_MESH_COORDINATE)
            return false;
        cursor->at = end;
    }
    return true;
}

static void skip_statement(bsp_cursor *cursor)
{
    while (has_word(cursor))
        cursor->at++;
    bsp_cursor_skip_line(cursor);
}

/* A weight or a colour may follow. */
static void read_vertex(obj_reader *self)
{
    bsp_vec3 vertex;
    for (int axis = 0; axis < 3; axis++)
        vertex.v[axis] = read_number(&self->cursor, BSP_LARGEST_MESH_COORDINATE);
    BSP_PUSH(self->scratch, self->vertices, vertex);
    if (!self->attributes)
        return;
    bsp_obj_corner coloured = {0};
    coloured.has_colour = accept_vector(&self->cursor, &coloured.colour);
    for (int i = 0; i < 3; i++)
        coloured.colour.v[i] = coloured.has_colour ? fmin(fmax(coloured.colour.v[i], 0), 1) : 1;
    BSP_PUSH(self->scratch, self->colours, coloured);
}

static void read_normal(obj_reader *self)
{
    bsp_vec3 normal;
    if (self->attributes)
        BSP_PUSH(self->scratch, self->normals,
                 accept_vector(&self->cursor, &normal) ? normal : bsp_vec3_of(0, 0, 0));
}

static void read_library_name(obj_reader *self)
{
    if (self->attributes)
        BSP_PUSH(self->scratch, self->attributes->libraries, read_name(self));
}

static void read_texture_point(obj_reader *self)
{
    texture_point point = {read_number(&self->cursor, LARGEST_TEXTURE_COORDINATE), 0};
    if (has_word(&self->cursor))
        point.t = read_number(&self->cursor, LARGEST_TEXTURE_COORDINATE);
    BSP_PUSH(self->scratch, self->texture_points, point);
}

/* A negative index counts back from the `known` points so far. */
static uint32_t read_index(bsp_cursor *cursor, uint32_t known)
{
    const bool negative = *cursor->at == '-';
    const char *const digits = cursor->at + (negative || *cursor->at == '+');
    const char *end = digits;
    uint64_t number = 0;
    for (; bsp_is_digit(*end) && number < BSP_NONE; end++)
        number = number * 10 + (uint64_t)(*end - '0');
    if (number == 0 || number >= BSP_NONE || !(ends_word(*end) || *end == '/'))
        bsp_cursor_expected(cursor, "an index, counting from 1 or back from -1");
    else if (negative && number > known)
        bsp_cursor_fail(cursor, "the index -%u goes back past the first of %u", (uint32_t)number,
                        known);
    else
        cursor->at = end;
    return negative ? known - (uint32_t)number : (uint32_t)number - 1;
}

/* Steps over a slash, and says whether an index follows it. */
static bool has_another_index(bsp_cursor *cursor)
{
    if (*cursor->at != '/')
        return false;
    cursor->at++;
    return !ends_word(*cursor->at) && *cursor->at != '/';
}

/* The order of the corners decides which way a face looks, so a wrong normal is no error. */
static uint32_t read_normal_index(obj_reader *self)
{
    const bool counts_back = *self->cursor.at == '-';
    const uint32_t index = read_index(&self->cursor, BSP_NONE);
    return counts_back ? self->normals.count - (BSP_NONE - index) : index;
}

static reference read_reference(obj_reader *self)
{
    bsp_cursor *const cursor = &self->cursor;
    reference corner = {read_index(cursor, self->vertices.count), BSP_NONE, BSP_NONE};
    if (has_another_index(cursor))
        corner.texture_point = read_index(cursor, self->texture_points.count);
    if (has_another_index(cursor))
        corner.normal = read_normal_index(self);
    return corner;
}

static void read_outline(obj_reader *self, uint32_t fewest_corners, uint32_t most_parts)
{
    bsp_cursor *const cursor = &self->cursor;
    if (self->material == BSP_NONE)
        self->material =
            bsp_scene_material(self->scene, self->material_name, strlen(self->material_name));
    bsp_outline outline = {.corners.first = self->references.count,
                           .material = self->material,
                           .flags = BSP_SURFACE_DRAWN | BSP_SURFACE_COLLIDES |
                                    BSP_SURFACE_OCCLUDES | BSP_SURFACE_REPEATS,
                           .line = cursor->place.line};
    while (has_word(cursor)) {
        if (outline.corners.count++ == MOST_CORNERS)
            bsp_cursor_fail(cursor, "a face or line may have at most %d corners", MOST_CORNERS);
        BSP_PUSH(self->scratch, self->references, read_reference(self));
    }
    if (outline.corners.count < fewest_corners && cursor->at == cursor->end)
        bsp_cursor_expected(cursor, "another corner");
    BSP_PUSH(self->scene->arena, self->scene->outlines, outline);
    self->part_count += 1 + BSP_MAX(outline.corners.count, fewest_corners) - fewest_corners;
    if (self->part_count > most_parts)
        bsp_cursor_fail(cursor, "the file has more than the limit of %u %s", most_parts,
                        self->is_plan ? "walls" : "triangles");
}

static void read_face(obj_reader *self)
{
    read_outline(self, 3, BSP_MOST_TRIANGLES);
}

static section *start_section(obj_reader *self)
{
    section next = BSP_LAST(self->sections);
    next.first_outline = self->scene->outlines.count;
    BSP_PUSH(self->scratch, self->sections, next);
    return &BSP_LAST(self->sections);
}

static void read_object_name(obj_reader *self)
{
    start_section(self)->object = read_name(self);
    self->names_objects = true;
}

static void read_group_name(obj_reader *self)
{
    start_section(self)->group = read_name(self);
}

static void read_material_name(obj_reader *self)
{
    self->material_name = read_name(self);
    self->material = BSP_NONE;
}

static void warn_of_line(obj_reader *self)
{
    if (!self->warned_of_lines)
        bsp_warn(self->reading->warnings, self->cursor.place, "ignoring all %s",
                 self->is_plan ? "points" : "lines and points");
    self->warned_of_lines = true;
}

static void read_line(obj_reader *self)
{
    if (self->is_plan)
        read_outline(self, 2, BSP_MOST_WALLS);
    else
        warn_of_line(self);
}

static void warn_of_curve(obj_reader *self)
{
    if (!self->warned_of_curves)
        bsp_warn(self->reading->warnings, self->cursor.place,
                 "ignoring all free-form curves and surfaces; export them as polygons");
    self->warned_of_curves = true;
}

typedef struct statement {
    const char *keyword;
    void (*read)(obj_reader *self); /* NULL for what has no bearing on a level. */
} statement;

/* The commonest come first. */
static const statement statements[] = {
    {"f", read_face},
    {"v", read_vertex},
    {"vt", read_texture_point},
    {"vn", read_normal},
    {"s", NULL},
    {"usemtl", read_material_name},
    {"g", read_group_name},
    {"o", read_object_name},
    {"mtllib", read_library_name},
    {"fo", read_face},
    {"l", read_line},
    {"p", warn_of_line},
    {"curv", warn_of_curve},
    {"curv2", warn_of_curve},
    {"surf", warn_of_curve},
    {"vp", NULL},
    {"cstype", NULL},
    {"deg", NULL},
    {"parm", NULL},
    {"trim", NULL},
    {"hole", NULL},
    {"end", NULL},
    {"mg", NULL},
    {"usemap", NULL},
    {"maplib", NULL},
};

static const statement *statement_at(const char *text)
{
    for (size_t i = 0; i < BSP_COUNT_OF(statements); i++) {
        const char *const keyword = statements[i].keyword;
        if (bsp_text_starts_with(text, keyword) && ends_word(text[strlen(keyword)]))
            return &statements[i];
    }
    return NULL;
}

static bool has_faces(bsp_cursor cursor)
{
    for (; cursor.at < cursor.end; cursor.at += *cursor.at == '\n') {
        const statement *const found = has_word(&cursor) ? statement_at(cursor.at) : NULL;
        if (found && found->read == read_face)
            return true;
        bsp_cursor_skip_line(&cursor);
    }
    return false;
}

static void read_statement(obj_reader *self)
{
    bsp_cursor *const cursor = &self->cursor;
    const statement *const found = statement_at(cursor->at);
    if (found) {
        cursor->at += strlen(found->keyword);
        if (found->read)
            found->read(self);
        return;
    }
    const size_t most_shown = 32;
    const size_t length = bsp_word_length(cursor->at);
    bsp_warn(self->reading->warnings, cursor->place, "ignoring the unknown statement '%.*s'",
             (int)BSP_MIN(length, most_shown), cursor->at);
}

static void add_attributes(obj_reader *self, reference corner)
{
    bsp_obj_corner found = self->colours.items[corner.vertex];
    found.has_texcoords = corner.texture_point != BSP_NONE;
    if (corner.normal < self->normals.count)
        found.normal = self->normals.items[corner.normal];
    BSP_PUSH(self->scratch, self->attributes->corners, found);
}

static bsp_status look_up_corners(obj_reader *self, const bsp_outline *outline)
{
    const bsp_place place = {NULL, outline->line};
    for (uint32_t i = outline->corners.first; i < bsp_range_end(outline->corners); i++) {
        const reference corner = self->references.items[i];
        if (corner.vertex >= self->vertices.count)
            return bsp_fail(self->reading->err, BSP_BAD_INPUT, place,
                            "there is no vertex %u: the file has %u", corner.vertex + 1,
                            self->vertices.count);
        texture_point point = {0, 0};
        if (corner.texture_point < self->texture_points.count)
            point = self->texture_points.items[corner.texture_point];
        else if (corner.texture_point != BSP_NONE)
            return bsp_fail(self->reading->err, BSP_BAD_INPUT, place,
                            "there is no texture vertex %u: the file has %u",
                            corner.texture_point + 1, self->texture_points.count);
        BSP_PUSH(self->scene->arena, self->scene->outline_corners,
                 (bsp_outline_corner){self->vertices.items[corner.vertex], point.s, point.t});
        if (self->attributes)
            add_attributes(self, corner);
    }
    return BSP_OK;
}

/* One for each name that has faces. */
static void make_objects(obj_reader *self)
{
    bsp_scene *const scene = self->scene;
    start_section(self); /* To end the last. */
    bsp_string_map objects = {0};
    for (const section *part = self->sections.items; part < &BSP_LAST(self->sections); part++) {
        if (part->first_outline == part[1].first_outline)
            continue;
        const char *const name = self->names_objects ? part->object : part->group;
        const uint32_t object =
            bsp_string_map_add(self->scratch, &objects, name, scene->objects.count);
        if (object == scene->objects.count) {
            bsp_scene_add_object(scene, 0);
            scene->objects.items[object].name = bsp_scene_add_string(scene, name, strlen(name));
        }
        for (uint32_t i = part->first_outline; i < part[1].first_outline; i++)
            scene->outlines.items[i].object = object;
    }
}

/* The format has no up axis, so the files that these tools write name theirs in the first line. */
static bool says_z_is_up(const char *text)
{
    return bsp_text_starts_with(text, "# " PACKAGE_NAME " ") &&
           bsp_text_starts_with(text + strcspn(text, ";\n"), "; Z is up");
}

bsp_status bsp_read_obj_attributes(const bsp_reading *reading, bsp_bytes contents,
                                   bsp_obj_attributes *attributes)
{
    bsp_scene *const scene = reading->scene;
    obj_reader self = {.reading = reading,
                       .scene = scene,
                       .scratch = reading->scratch,
                       .cursor = bsp_cursor_open(reading->scratch, NULL, contents, reading->err),
                       .attributes = attributes,
                       .material_name = "",
                       .material = BSP_NONE};
    if (says_z_is_up(self.cursor.at))
        scene->up = BSP_UP_Z;
    self.is_plan = !has_faces(self.cursor);
    BSP_PUSH(self.scratch, self.sections, (section){0, "", ""});
    for (bsp_cursor *const cursor = &self.cursor; cursor->at < cursor->end; cursor->place.line++) {
        if (has_word(cursor))
            read_statement(&self);
        skip_statement(cursor);
        cursor->at += *cursor->at == '\n';
    }
    if (self.cursor.failed)
        return BSP_BAD_INPUT;
    if (scene->outlines.count == 0)
        return bsp_fail(reading->err, BSP_BAD_INPUT, BSP_NOWHERE, "the file has no faces or lines");

    make_objects(&self);
    BSP_RESERVE(scene->arena, scene->outline_corners, self.references.count);
    bsp_status status = BSP_OK;
    for (uint32_t i = 0; status == BSP_OK && i < scene->outlines.count; i++)
        status = look_up_corners(&self, &scene->outlines.items[i]);
    return status == BSP_OK && self.is_plan ? bsp_raise_walls_on_paths(reading) : status;
}

bsp_status bsp_read_obj(const bsp_reading *reading, bsp_bytes contents)
{
    return bsp_read_obj_attributes(reading, contents, NULL);
}
