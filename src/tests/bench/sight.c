/* Compares a level's PVS with rays that Embree casts at its faces, and prints a JSON object.
 * scripts/benchmarks/meshes.py runs it. A ray passes through the back of a face, as in an engine.
 */
#include <embree3/rtcore.h>
#include <stdio.h>
#include <string.h>

#include "common/base/random.h"
#include "common/level/storage.h"
#include "common/level/walk.h"
#include "query/locate.h"
#include "query/order.h"
#include "tools/cli/tool.h"

/* A floor slopes by less than 45 degrees. An eye is this far above it, as a share of the level's
 * longest side. */
#define LEAST_UPRIGHTNESS 0.7071
#define LOWEST_EYE 0.005
#define HIGHEST_EYE 0.03

enum { RAYS_AN_EYE = 250, RAYS_A_STEP = 16, MOST_TRIES = 1000 };

typedef struct bench {
    uint32_t rays, eyes, samples;
    bsp_arena *arena;
    bsp_level level;
    bsp_index index;
    bsp_tree_view tree;
    bsp_box box;
    bsp_random random;
    RTCScene embree;
    bsp_indices triangle_faces;
    uint32_t face_count;
    double *floor_sums; /* By face: the area of the floors up to and including it. */
    uint32_t *listed;
    bool *marked; /* By face. */
} bench;

static const bsp_trace_face *face_of(const bench *self, uint32_t face)
{
    return bsp_drawn_trace_face(&self->index, 0, face);
}

static void pass_backs(const struct RTCFilterFunctionNArguments *call)
{
    const bench *const self = call->geometryUserPtr;
    const struct RTCRay *const ray = (const struct RTCRay *)call->ray;
    const uint32_t face = self->triangle_faces.items[((const struct RTCHit *)call->hit)->primID];
    const bsp_vec3 eye = bsp_vec3_of((double)ray->org_x, (double)ray->org_y, (double)ray->org_z);
    if (bsp_height(&face_of(self, face)->plane, eye) <= self->index.skin)
        call->valid[0] = 0;
}

static double fan_area(const bsp_trace_face *face, uint32_t last)
{
    const bsp_vec3 *const at = face->points;
    const bsp_vec3 doubled =
        bsp_vec3_cross(bsp_vec3_sub(at[last - 1], at[0]), bsp_vec3_sub(at[last], at[0]));
    return bsp_vec3_length(doubled) / 2;
}

static double area_of(const bsp_trace_face *face)
{
    double area = 0;
    for (uint32_t i = 2; i < face->count; i++)
        area += fan_area(face, i);
    return area;
}

static void give_faces_to_embree(bench *self, RTCDevice device)
{
    BSP_ARRAY(float) points = {0};
    bsp_indices corners = {0};
    for (uint32_t i = 0; i < self->face_count; i++) {
        const bsp_trace_face *const face = face_of(self, i);
        for (uint32_t last = 2; last < face->count; last++) {
            const uint32_t fan[3] = {0, last - 1, last};
            for (int j = 0; j < 3; j++) {
                BSP_PUSH(self->arena, corners, points.count / 3);
                for (int axis = 0; axis < 3; axis++)
                    BSP_PUSH(self->arena, points, (float)face->points[fan[j]].v[axis]);
            }
            BSP_PUSH(self->arena, self->triangle_faces, i);
        }
    }
    BSP_PUSH(self->arena, points, 0); /* Embree reads four floats at a time. */

    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, points.items, 0,
                               3 * sizeof(float), corners.count);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, corners.items, 0,
                               3 * sizeof(uint32_t), corners.count / 3);
    rtcSetGeometryUserData(mesh, self);
    rtcSetGeometryIntersectFilterFunction(mesh, pass_backs);
    rtcCommitGeometry(mesh);
    self->embree = rtcNewScene(device);
    rtcSetSceneFlags(self->embree, RTC_SCENE_FLAG_ROBUST);
    rtcAttachGeometry(self->embree, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(self->embree);
}

typedef struct hit {
    uint32_t face; /* Or BSP_NONE. */
    double distance;
} hit;

static hit cast(const bench *self, bsp_vec3 from, bsp_vec3 way)
{
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit ray = {.ray = {.org_x = (float)from.x,
                                    .org_y = (float)from.y,
                                    .org_z = (float)from.z,
                                    .dir_x = (float)way.x,
                                    .dir_y = (float)way.y,
                                    .dir_z = (float)way.z,
                                    .tfar = HUGE_VALF,
                                    .mask = ~0U},
                            .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    rtcIntersect1(self->embree, &context, &ray);
    const bool struck = ray.hit.geomID != RTC_INVALID_GEOMETRY_ID;
    return (hit){struck ? self->triangle_faces.items[ray.hit.primID] : BSP_NONE,
                 (double)ray.ray.tfar};
}

/* The same in doubles and against every face, for when floats may have slipped through a seam. */
static hit cast_slowly(const bench *self, bsp_vec3 from, bsp_vec3 way)
{
    hit first = {BSP_NONE, HUGE_VAL};
    for (uint32_t i = 0; i < self->face_count; i++) {
        const bsp_trace_face *const face = face_of(self, i);
        const double height = bsp_height(&face->plane, from);
        const double distance = height / -bsp_vec3_dot(face->plane.normal, way);
        bool within = height > self->index.skin && distance > 0 && distance < first.distance;
        for (uint32_t j = 0; within && j < face->count; j++) {
            const bsp_vec3 next = face->points[bsp_ring_next(j, face->count)];
            const bsp_vec3 across =
                bsp_vec3_cross(bsp_vec3_sub(face->points[j], from), bsp_vec3_sub(next, from));
            within = bsp_vec3_dot(across, way) <= 0;
        }
        first = within ? (hit){i, distance} : first;
    }
    return first;
}

static bsp_vec3 random_in_box(bench *self, const bsp_box *box)
{
    bsp_vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = bsp_random_between(&self->random, box->min.v[axis], box->max.v[axis]);
    return point;
}

static bsp_vec3 random_way(bench *self)
{
    const bsp_box cube = bsp_box_grown((bsp_box){0}, 1);
    for (;;) {
        const bsp_vec3 way = random_in_box(self, &cube);
        if (bsp_vec3_length(way) <= 1)
            return bsp_vec3_unit(way);
    }
}

static bool is_open(const bench *self, bsp_vec3 point)
{
    return bsp_contents_is_open(bsp_locate(&self->index, 0, point).contents);
}

static bsp_vec3 random_on_face(bench *self, const bsp_trace_face *face)
{
    double area = bsp_random_between(&self->random, 0, area_of(face));
    uint32_t last = 2;
    for (; last + 1 < face->count && area > fan_area(face, last); last++)
        area -= fan_area(face, last);
    const bsp_vec3 on_edge = bsp_vec3_lerp(face->points[last - 1], face->points[last],
                                           bsp_random_between(&self->random, 0, 1));
    return bsp_vec3_lerp(face->points[0], on_edge, sqrt(bsp_random_between(&self->random, 0, 1)));
}

static bsp_vec3 random_on_floor(bench *self)
{
    const double area =
        bsp_random_between(&self->random, 0, self->floor_sums[self->face_count - 1]);
    uint32_t number = 0;
    while (self->floor_sums[number] < area)
        number++;
    return random_on_face(self, face_of(self, number));
}

/* Every other ray is aimed at some face, or small and distant ones would hardly ever be met. */
static bsp_vec3 way_of_ray(bench *self, bsp_vec3 eye, uint32_t number)
{
    if (number % 2)
        return random_way(self);
    const bsp_trace_face *const face =
        face_of(self, bsp_random_below(&self->random, self->face_count));
    return bsp_vec3_unit(bsp_vec3_sub(random_on_face(self, face), eye));
}

static bsp_vec3 eye_above_floor(bench *self)
{
    const bsp_vec3 size = bsp_vec3_sub(self->box.max, self->box.min);
    const double longest = size.v[bsp_vec3_major_axis(size)];
    bsp_vec3 up = {0};
    up.v[self->level.scene.up] = 1;
    bsp_vec3 eye = {0};
    for (int i = 0; i < MOST_TRIES; i++) {
        const bsp_vec3 foot = random_on_floor(self);
        const double height = longest * bsp_random_between(&self->random, LOWEST_EYE, HIGHEST_EYE);
        eye = bsp_vec3_add(foot, bsp_vec3_scale(up, height));
        if (cast(self, foot, up).distance > height && is_open(self, eye))
            break;
    }
    return eye;
}

/* Marks what a view in any direction may draw, and returns how many faces that is. */
static uint32_t mark_drawn(const bench *self, bsp_vec3 eye, const uint8_t *row)
{
    const uint32_t count = bsp_order(&self->index, 0, &(bsp_view){.eye = eye, .pvs_row = row},
                                     self->listed, self->face_count);
    memset(self->marked, 0, self->face_count);
    for (uint32_t i = 0; i < count; i++)
        self->marked[self->listed[i]] = true;
    return count;
}

/* Half the eyes are above floors, and half anywhere: in walls and outside too. */
static uint32_t count_wrongly_culled(bench *self)
{
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < self->rays / RAYS_AN_EYE; i++) {
        const bsp_vec3 eye = i % 2 ? eye_above_floor(self) : random_in_box(self, &self->box);
        mark_drawn(self, eye, bsp_pvs_row_at(&self->index, 0, eye));
        for (uint32_t j = 0; j < RAYS_AN_EYE; j++) {
            const bsp_vec3 way = way_of_ray(self, eye, j);
            uint32_t face = cast(self, eye, way).face;
            if (face != BSP_NONE && !self->marked[face])
                face = cast_slowly(self, eye, way).face;
            wrong += face != BSP_NONE && !self->marked[face];
        }
    }
    return wrong;
}

/* Shortens a span of a line that starts out around `from`, so that it does not cross the plane. */
static void stop_at(bsp_halfspace plane, bsp_vec3 from, bsp_vec3 way, double span[2])
{
    const double crossing = -bsp_height(&plane, from) / bsp_vec3_dot(plane.normal, way);
    if (crossing < 0)
        span[0] = fmax(span[0], crossing);
    else
        span[1] = fmin(span[1], crossing);
}

/* One step of a hit-and-run walk, which comes to be uniform over the cluster's cell. */
static bsp_vec3 wander(bench *self, uint32_t cluster, bsp_vec3 from)
{
    const bsp_vec3 way = random_way(self);
    const bsp_box *const frame = &self->index.models[0].frame;
    double span[2] = {-HUGE_VAL, HUGE_VAL};
    for (int axis = 0; axis < 3; axis++) {
        bsp_vec3 normal = {0};
        normal.v[axis] = 1;
        stop_at((bsp_halfspace){normal, frame->min.v[axis]}, from, way, span);
        stop_at((bsp_halfspace){normal, frame->max.v[axis]}, from, way, span);
    }
    for (uint32_t link = bsp_tree_parent(&self->tree, self->level.clusters.items[cluster].root);
         link != BSP_NONE; link = self->tree.node_parents[link / 2]) {
        const bsp_plane *const plane =
            &self->tree.planes[bsp_plane_index(self->tree.nodes[link / 2].plane)];
        stop_at((bsp_halfspace){plane->unit, plane->offset * self->level.scene.precision.step},
                from, way, span);
    }
    return bsp_vec3_add(from,
                        bsp_vec3_scale(way, bsp_random_between(&self->random, span[0], span[1])));
}

static uint32_t count_found(bench *self, uint32_t cluster, bsp_vec3 eye)
{
    memset(self->marked, 0, self->face_count);
    uint32_t found = 0;
    for (uint32_t i = 0; i < self->samples / RAYS_A_STEP; i++) {
        eye = wander(self, cluster, eye);
        const bsp_location place = bsp_locate(&self->index, 0, eye);
        if (place.cluster != cluster || !bsp_contents_is_open(place.contents))
            continue;
        for (uint32_t j = 0; j < RAYS_A_STEP; j++) {
            const uint32_t face = cast(self, eye, way_of_ray(self, eye, j)).face;
            if (face != BSP_NONE) {
                found += !self->marked[face];
                self->marked[face] = true;
            }
        }
    }
    return found;
}

/* Whichever way they face. */
static uint32_t count_kept(const bench *self, const uint8_t *row)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->face_count; i++) {
        const bsp_range faced =
            self->index.trace_face_clusters[face_of(self, i) - self->index.trace_faces];
        bool seen = false;
        for (uint32_t j = faced.first; !seen && j < bsp_range_end(faced); j++)
            seen = bsp_row_sees(row, self->index.clusters_faced[j]);
        kept += seen;
    }
    return kept;
}

static void print_means(bench *self)
{
    double kept = 0;
    double drawn = 0;
    double found = 0;
    printf("{\"eyes\": [");
    for (uint32_t i = 0; i < self->eyes; i++) {
        self->random = (bsp_random){bsp_hash_mix(0, i)}; /* The same eyes for any samples. */
        const bsp_vec3 eye = eye_above_floor(self);
        printf("%s[%.17g, %.17g, %.17g]", i > 0 ? ", " : "", eye.x, eye.y, eye.z);
        const uint32_t cluster = bsp_locate(&self->index, 0, eye).cluster;
        const uint8_t *const row = bsp_pvs_row(&self->level, cluster);
        kept += count_kept(self, row);
        drawn += mark_drawn(self, eye, row);
        found += cluster == BSP_NONE ? 0 : count_found(self, cluster, eye);
    }
    printf("], \"faces\": %u, \"kept\": %.1f, \"drawn\": %.1f, \"found\": %.1f, ", self->face_count,
           kept / self->eyes, drawn / self->eyes, found / self->eyes);
}

static bsp_status measure(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    bench *const self = context;
    const bsp_status status = bsp_level_load(arena, input, 1, &self->level, err);
    if (status != BSP_OK)
        return status;
    self->arena = arena;
    self->index = bsp_index_of(arena, &self->level);
    self->tree = bsp_level_view(arena, &self->level);
    self->box = bsp_box_of_bounds(&self->level.models.items[0].bounds);
    self->face_count = self->index.models[0].drawn.count;
    self->listed = BSP_NEW(arena, uint32_t, self->face_count);
    self->marked = BSP_NEW(arena, bool, self->face_count);
    self->floor_sums = BSP_NEW(arena, double, self->face_count);
    double sum = 0;
    for (uint32_t i = 0; i < self->face_count; i++) {
        const bsp_trace_face *const face = face_of(self, i);
        sum += face->plane.normal.v[self->level.scene.up] > LEAST_UPRIGHTNESS ? area_of(face) : 0;
        self->floor_sums[i] = sum;
    }
    if (sum == 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the level has no floor");

    RTCDevice device = rtcNewDevice("threads=1");
    give_faces_to_embree(self, device);
    print_means(self);
    printf("\"wrongly_culled\": %u}\n", count_wrongly_culled(self));
    rtcReleaseScene(self->embree);
    rtcReleaseDevice(device);
    return BSP_OK;
}

static void declare(tool_options *options, void *settings)
{
    bench *const self = settings;
    tool_add(options, "rays=N", tool_whole_number(&self->rays, 0, INT32_MAX),
             "that look for a culled face (default 1000000)");
    tool_add(options, "eyes=N", tool_whole_number(&self->eyes, 1, INT32_MAX),
             "above floors, to take means over (default 40)");
    tool_add(options, "samples=N", tool_whole_number(&self->samples, 0, INT32_MAX),
             "rays from each eye's cluster (default 1000000)");
}

static const tool_spec spec = {
    .name = "bench-sight",
    .usage = "FILE",
    .help = "Compare a level's PVS with rays.",
    .example = "  bench-sight level.bspz\n",
    .declare = declare,
};

int main(int argc, char **argv)
{
    bench self = {.rays = 1000000, .eyes = 40, .samples = 1000000};
    const tool_call call = tool_start(&spec, &self, argc, argv);
    return tool_finish(tool_run_each(&call, measure, &self));
}
