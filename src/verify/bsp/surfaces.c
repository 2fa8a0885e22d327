/* Checks that each face lies on the side that should show there, with its texture and alignment,
 * and each side has faces wherever it shows. */
#include <string.h>

#include "common/base/text.h"
#include "formats/bsp/faces.h"
#include "formats/bsp/textures.h"
#include "verify/bsp/source.h"

#define MOST_TEXELS_ASTRAY 0.5
#define FLUSH 0.01 /* In units. Between sides any farther apart, precedence plays no part. */

typedef struct surface_check {
    const verify_map *map;
    bsp_box_tree bvh; /* Of the sides. */
} surface_check;

static bool is_drawn(const bsp_scene *scene, const bsp_surface *surface)
{
    return surface->flags & BSP_SURFACE_DRAWN && bsp_surface_makes_faces(scene, surface);
}

static verify_position position_on(const bsp_scene *scene, uint32_t surface, bsp_vec3 at)
{
    const bsp_surface *const side = &scene->surfaces.items[surface];
    return (verify_position){true, at, bsp_scene_place(scene, side->object, side->line)};
}

/* The file cuts a name short, and has none for a texture that the compiler did not find. */
static bool is_same_name(const char *stored, const char *given)
{
    enum { SHORTEST_CUT_NAME = 15 };
    if (!*stored || bsp_text_equal(given, stored) ||
        bsp_text_equal(bsp_texture_base_name(given), stored))
        return true;
    return strlen(stored) >= SHORTEST_CUT_NAME &&
           (bsp_text_starts_with(given, stored) ||
            bsp_text_starts_with(bsp_texture_base_name(given), stored));
}

/* Compilers reset a mapping that is edge-on to its side, each in its own way. */
static bool is_edge_on(const bsp_mapping *mapping, bsp_vec3 normal)
{
    const double least_sine = 2e-3;
    bsp_vec3 axes[2];
    for (int row = 0; row < 2; row++)
        axes[row] = bsp_vec3_unit(
            bsp_vec3_of(mapping->rows[row][0], mapping->rows[row][1], mapping->rows[row][2]));
    return !(fabs(bsp_vec3_dot(bsp_vec3_cross(axes[0], axes[1]), normal)) > least_sine);
}

/* How far the face's texture is from where the side has it, in texels, whole repeats aside. */
static double misalignment(const verify_map *map, uint32_t face, uint32_t surface)
{
    const bsp_quake_file *const file = map->subject->file;
    const uint32_t texinfo = file->faces.items[face].texinfo;
    const bsp_miptex *const texture = bsp_quake_texinfo_texture(file, texinfo);
    const bsp_surface *const side = &map->scene->surfaces.items[surface];
    const bsp_mapping mapping = bsp_placed_mapping(map->scene, side);
    const verify_polygon polygon = map->subject->faces[face].polygon;
    const bool repeats = side->flags & BSP_SURFACE_REPEATS;
    if (is_edge_on(&mapping, map->sides[surface].plane.normal) ||
        (repeats && !(texture && texture->width)))
        return 0;

    double most = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double size = !texture ? 0 : axis == 0 ? texture->width : texture->height;
        double shift = 0;
        for (uint32_t i = 0; i < polygon.count; i++) {
            const double error =
                bsp_quake_texel(&file->texinfos.items[texinfo], axis, polygon.points[i]) -
                bsp_mapping_at(&mapping, axis, polygon.points[i]) * (repeats ? size : 1);
            if (i == 0 && size > 0)
                shift = floor(error / size + 0.5) * size;
            most = fabs(error - shift) <= most ? most : fabs(error - shift);
        }
    }
    return most;
}

static bool has_name_of(const verify_map *map, uint32_t face, uint32_t surface)
{
    const bsp_quake_file *const file = map->subject->file;
    return is_same_name(
        bsp_quake_texture_name(file, file->faces.items[face].texinfo),
        bsp_scene_material_name(map->scene, map->scene->surfaces.items[surface].material));
}

/* The sides that a face lies on and could have come from. */
typedef struct face_sides {
    bsp_indices alike, unlike; /* In texture and alignment. */
    verify_shapes shapes;      /* Of the first. */
} face_sides;

static verify_shape shape_of(bsp_arena *arena, const verify_map *map, uint32_t surface)
{
    return verify_shape_over(arena, map->sides[surface].polygon, map->sides[surface].plane.normal);
}

static bool faces_like(const verify_map *map, const verify_face *face, uint32_t surface)
{
    const double agreement = bsp_vec3_dot(map->sides[surface].plane.normal, face->plane.normal);
    const bool is_two_sided = map->scene->surfaces.items[surface].flags & BSP_SURFACE_TWO_SIDED;
    return (is_two_sided ? fabs(agreement) : agreement) >= VERIFY_LIKE_NORMALS;
}

static bool is_alike(const verify_map *map, uint32_t face, uint32_t surface)
{
    return has_name_of(map, face, surface) &&
           misalignment(map, face, surface) <= MOST_TEXELS_ASTRAY;
}

/* Where sides of a brush are almost in one plane, the least rounding moves the edge between them a
 * long way. So a side may show wherever its plane is within the tolerance of its brush. */
static void add_grazing_sides(bsp_arena *arena, const verify_map *map, uint32_t index,
                              face_sides *found)
{
    const verify_face *const face = &map->subject->faces[index];
    const bsp_indices near = verify_find_solids(arena, &map->solids, face->model, face->shape.box);
    for (uint32_t i = 0; i < near.count; i++) {
        const verify_solid *const solid = &map->solids.items[near.items[i]];
        if (solid->brush == BSP_NONE)
            continue;
        const bsp_range sides = map->scene->brushes.items[solid->brush].sides;
        for (uint32_t surface = sides.first; surface < bsp_range_end(sides); surface++) {
            const verify_plane plane = map->sides[surface].plane;
            if (faces_like(map, face, surface) &&
                verify_polygon_deviation(face->polygon, plane) <= VERIFY_NOTICEABLE &&
                is_alike(map, index, surface)) {
                BSP_PUSH(arena, found->alike, surface);
                BSP_PUSH(arena, found->shapes,
                         verify_shape_within(arena, &solid->shape, verify_plane_flipped(plane)));
            }
        }
    }
}

static face_sides find_sides(const verify_job *job, uint32_t index)
{
    const surface_check *const self = job->context;
    const verify_map *const map = self->map;
    const verify_face *const face = &map->subject->faces[index];
    const bsp_box box = bsp_box_grown(face->shape.box, VERIFY_NOTICEABLE);
    bsp_indices near = {0};
    bsp_box_tree_find(job->scratch, &self->bvh, &box, &near);
    face_sides found = {{0}, {0}, {0}};
    for (uint32_t i = 0; i < near.count; i++) {
        const uint32_t surface = near.items[i];
        const bsp_surface *const side = &map->scene->surfaces.items[surface];
        const verify_plane plane = map->sides[surface].plane;
        if (!faces_like(map, face, surface) ||
            verify_map_model_of(map, side->object) != face->model ||
            verify_polygon_deviation(face->polygon, plane) > VERIFY_NOTICEABLE)
            continue;
        if (is_alike(map, index, surface)) {
            BSP_PUSH(job->scratch, found.alike, surface);
            BSP_PUSH(job->scratch, found.shapes, shape_of(job->scratch, map, surface));
        } else if (is_drawn(map->scene, side)) {
            BSP_PUSH(job->scratch, found.unlike, surface);
        }
    }
    return found;
}

static void report_unlike(const verify_job *job, bsp_severity severity, uint32_t face,
                          uint32_t surface, bsp_vec3 at)
{
    const verify_map *const map = ((const surface_check *)job->context)->map;
    const bsp_quake_file *const file = map->subject->file;
    const verify_position position = position_on(map->scene, surface, at);
    if (has_name_of(map, face, surface))
        verify_report(job, severity, BSP_CHECK_TEXTURES, position,
                      "the texture of face %u is %.4g texels out of alignment", face,
                      misalignment(map, face, surface));
    else
        verify_report(
            job, severity, BSP_CHECK_TEXTURES, position,
            "face %u has the texture %s, where the map shows %s", face,
            bsp_quake_texture_name(file, file->faces.items[face].texinfo),
            bsp_scene_material_name(map->scene, map->scene->surfaces.items[surface].material));
}

/* Whether the first of two flush sides takes the other's place, by the scene's precedence. */
static bool replaces(const verify_map *map, uint32_t surface, uint32_t other)
{
    const bsp_scene *const scene = map->scene;
    const uint32_t a = scene->surfaces.items[surface].brush;
    const uint32_t b = scene->surfaces.items[other].brush;
    if (a == BSP_NONE || b == BSP_NONE ||
        bsp_vec3_dot(map->sides[surface].plane.normal, map->sides[other].plane.normal) < 0 ||
        verify_polygon_deviation(map->sides[other].polygon, map->sides[surface].plane) > FLUSH)
        return false;
    return bsp_brush_outranks(scene, a, b) &&
           scene->precedence.rows[scene->brushes.items[a].type]
                   .hides[scene->brushes.items[b].type] == BSP_HIDES_ALWAYS;
}

/* Older compilers leave faces that look into the sky or the solid. */
static bool can_be_seen(const verify_file *subject, const verify_face *face, bsp_vec3 at)
{
    const verify_hull hull = verify_hull_of(subject->file, face->model, 0);
    return bsp_contents_is_open(
        verify_hull_contents_at(&hull, verify_moved(at, face->plane.normal, VERIFY_TOLERANCE)));
}

/* Where the face lies on an unlike side, it must also lie on an alike one. If the unlike one should
 * have won, that is a note: compilers differ on flush sides, and editors show both. */
static bool check_unlike(const verify_job *job, uint32_t face, const face_sides *sides,
                         uint32_t surface)
{
    const verify_map *const map = ((const surface_check *)job->context)->map;
    const verify_shape shape = shape_of(job->scratch, map, surface);
    const verify_polygon overlap =
        verify_part_inside(job->scratch, map->subject->faces[face].polygon, &shape, -FLUSH);
    if (overlap.count == 0)
        return true;
    verify_shapes standing = {0};
    for (uint32_t i = 0; i < sides->alike.count; i++)
        if (!replaces(map, surface, sides->alike.items[i]))
            BSP_PUSH(job->scratch, standing, sides->shapes.items[i]);
    const verify_excess excess = verify_excess_outside(job->scratch, overlap, &standing);
    if (!excess.found || !can_be_seen(map->subject, &map->subject->faces[face], excess.at))
        return true;
    const verify_excess alone = verify_excess_outside(job->scratch, overlap, &sides->shapes);
    report_unlike(job, verify_severity_of(alone), face, surface,
                  alone.found ? alone.at : excess.at);
    return !alone.is_noticeable;
}

static void check_face(const verify_job *job, uint32_t index)
{
    const verify_map *const map = ((const surface_check *)job->context)->map;
    const verify_face *const face = &map->subject->faces[index];
    if (face->polygon.count == 0 || face->model == BSP_NONE)
        return;
    face_sides sides = find_sides(job, index);
    const bool is_covered =
        verify_part_outside(job->scratch, face->polygon, &sides.shapes, VERIFY_TOLERANCE).count ==
        0;
    if (!is_covered)
        add_grazing_sides(job->scratch, map, index, &sides);
    for (uint32_t i = 0; i < sides.unlike.count; i++)
        if (!check_unlike(job, index, &sides, sides.unlike.items[i]))
            return;
    if (is_covered)
        return;
    const verify_excess excess = verify_excess_outside(job->scratch, face->polygon, &sides.shapes);
    if (excess.found && can_be_seen(map->subject, face, excess.at))
        verify_report(job, verify_severity_of(excess), BSP_CHECK_SURFACE, verify_at(excess.at),
                      "face %u lies on no side of a brush that has its texture", index);
}

/* Adds the brushes that may hide a part of a side. Those that lie behind it or beside it have a
 * plane that shuts the part out, once it is lifted off the side. */
static void add_hiding_brushes(bsp_arena *arena, const verify_map *map, uint32_t surface,
                               verify_polygon part, verify_shapes *shapes)
{
    const bsp_scene *const scene = map->scene;
    const bsp_surface *const side = &scene->surfaces.items[surface];
    const bsp_brush_type own =
        side->brush == BSP_NONE ? BSP_BRUSH_TYPE_DETAIL : scene->brushes.items[side->brush].type;
    const verify_polygon lifted =
        verify_polygon_moved(arena, part, map->sides[surface].plane.normal, FLUSH);
    const bsp_indices near = verify_find_solids(
        arena, &map->solids, verify_map_model_of(map, side->object), verify_polygon_box(part));
    for (uint32_t i = 0; i < near.count; i++) {
        const verify_solid *const other = &map->solids.items[near.items[i]];
        if (other->brush == BSP_NONE || other->brush == side->brush)
            continue;
        const bsp_hiding hiding =
            scene->precedence.rows[scene->brushes.items[other->brush].type].hides[own];
        const bool wins_if_flush = side->brush == BSP_NONE || !bsp_brush_type_is_opaque(own) ||
                                   bsp_brush_outranks(scene, other->brush, side->brush);
        if (hiding != BSP_HIDES_NEVER &&
            (wins_if_flush || verify_part_inside(arena, lifted, &other->shape, 0).count > 0))
            BSP_PUSH(arena, *shapes, other->shape);
    }
}

static void check_part(const verify_job *job, const verify_hull *hull, uint32_t surface,
                       verify_polygon part, verify_plane facing)
{
    const verify_map *const map = ((const surface_check *)job->context)->map;
    verify_shapes shapes = {0};
    verify_find_faces(job->scratch, map->subject, hull->model, part, facing, &shapes);
    if (verify_part_outside(job->scratch, part, &shapes, VERIFY_TOLERANCE).count == 0)
        return;
    add_hiding_brushes(job->scratch, map, surface, part, &shapes);
    const verify_excess hole = verify_excess_outside(job->scratch, part, &shapes);
    if (hole.found)
        verify_report(
            job, verify_severity_of(hole), BSP_CHECK_SURFACE,
            position_on(map->scene, surface, hole.at),
            "a side with the texture %s should show, but has no face",
            bsp_scene_material_name(map->scene, map->scene->surfaces.items[surface].material));
}

/* The leaves' contents are checked apart, so here they can say what is buried or filled. */
static void check_side(const verify_job *job, uint32_t index)
{
    const verify_map *const map = ((const surface_check *)job->context)->map;
    const bsp_surface *const surface = &map->scene->surfaces.items[index];
    const verify_source_side *const side = &map->sides[index];
    if (side->polygon.count == 0 || !is_drawn(map->scene, surface))
        return;
    const verify_hull hull =
        verify_hull_of(map->subject->file, verify_map_model_of(map, surface->object), 0);
    for (int way = 0; way < (surface->flags & BSP_SURFACE_TWO_SIDED ? 2 : 1); way++) {
        const verify_plane facing = way ? verify_plane_flipped(side->plane) : side->plane;
        const verify_polygon lifted =
            verify_polygon_moved(job->scratch, side->polygon, facing.normal, VERIFY_TOLERANCE);
        verify_filter filter = verify_filter_start(
            job->scratch, &hull, (verify_piece){lifted, hull.root}, facing.normal);
        for (verify_piece piece; verify_filter_next(&filter, &piece);)
            if (bsp_contents_is_open(verify_hull_contents(&hull, piece.child)))
                check_part(job, &hull, index,
                           verify_polygon_moved(job->scratch, piece.polygon, facing.normal,
                                                -VERIFY_TOLERANCE),
                           facing);
    }
}

void verify_map_surfaces(const verify_map *map)
{
    const verify_run *const run = &map->subject->run;
    const uint32_t count = map->scene->surfaces.count;
    bsp_bounds *const bounds = BSP_NEW(run->arena, bsp_bounds, count);
    uint32_t drawn = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bsp_box box = verify_polygon_box(map->sides[i].polygon);
        bounds[i] = bsp_bounds_around(&box);
        drawn += is_drawn(map->scene, &map->scene->surfaces.items[i]);
    }
    const surface_check check = {map, bsp_box_tree_build(run->arena, bounds, count)};
    verify_for_each(run, map->subject->file->faces.count, check_face, &check);
    verify_for_each(run, count, check_side, &check);
    verify_tally(run, BSP_CHECK_TEXTURES, "faces with the texture and alignment of their sides",
                 map->subject->file->faces.count);
    verify_tally(run, BSP_CHECK_SURFACE, "sides of brushes with faces wherever they show", drawn);
}
