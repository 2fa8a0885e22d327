/* Times the queries on one level, on one thread, and prints a JSON object of nanoseconds a call.
 * scripts/benchmarks/queries.py runs it. */
#include <embree3/rtcore.h>
#include <stdio.h>
#include <time.h>

#include "api/handle.h"
#include "common/base/random.h"
#include "query/contact.h"
#include "query/locate.h"
#include "query/order.h"
#include "render/render.h"
#include "tools/cli/tool.h"

enum { CALLS = 20000, SLOW_CALLS = 50, VIEWS = 10, ROUNDS = 3 };
enum { MASK = BSPZ_SOLID | BSPZ_SKY };

#define RADIUS 16.0
#define STRIDE 64.0

typedef struct segment {
    bspz_vec3 from, to;
} segment;

typedef struct bench {
    bsp_arena *arena;
    const char *path;
    bspz_level *level;
    RTCScene embree;
    uint32_t *faces;
    bsp_random random;
} bench;

/* Returns something that depends on the answer, so that two methods can be compared. */
typedef uint32_t timed_call(const bench *self, const segment *given);

static uint32_t open_file(const bench *self, const segment *given)
{
    (void)given;
    bspz_level *level = NULL;
    const bspz_status status = bspz_open(self->path, &level, NULL);
    bspz_close(level);
    return status;
}

static uint32_t locate(const bench *self, const segment *given)
{
    bspz_sector sector;
    bspz_locate(self->level, BSPZ_WORLD, given->from, &sector);
    return sector.leaf;
}

static uint32_t sight(const bench *self, const segment *given)
{
    bool clear = false;
    bspz_line_of_sight(self->level, BSPZ_WORLD, given->from, given->to, MASK, &clear);
    return !clear;
}

static uint32_t first_hit(const bench *self, const segment *given)
{
    bspz_hit hit;
    bspz_trace(self->level, BSPZ_WORLD, given->from, given->to, 0, MASK, &hit);
    return hit.hit;
}

static struct RTCRay embree_ray(const segment *given)
{
    return (struct RTCRay){.org_x = (float)given->from.x,
                           .org_y = (float)given->from.y,
                           .org_z = (float)given->from.z,
                           .dir_x = (float)(given->to.x - given->from.x),
                           .dir_y = (float)(given->to.y - given->from.y),
                           .dir_z = (float)(given->to.z - given->from.z),
                           .tfar = 1,
                           .mask = UINT32_MAX};
}

static uint32_t embree_sight(const bench *self, const segment *given)
{
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRay ray = embree_ray(given);
    rtcOccluded1(self->embree, &context, &ray);
    return ray.tfar < 0;
}

static uint32_t embree_first_hit(const bench *self, const segment *given)
{
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit ray = {embree_ray(given), {.geomID = RTC_INVALID_GEOMETRY_ID}};
    rtcIntersect1(self->embree, &context, &ray);
    return ray.hit.geomID != RTC_INVALID_GEOMETRY_ID;
}

static uint32_t collide(const bench *self, const segment *given)
{
    bspz_hit hit;
    bspz_collide(self->level, BSPZ_WORLD, given->from, RADIUS, MASK, &hit);
    return hit.hit;
}

static uint32_t sweep(const bench *self, const segment *given)
{
    bspz_hit hit;
    bspz_trace(self->level, BSPZ_WORLD, given->from, given->to, RADIUS, MASK, &hit);
    return hit.hit;
}

/* Brute force puts every face to the library's own test. */
static uint32_t brute_collide(const bench *self, const segment *given)
{
    const bsp_index *const index = &self->level->index;
    double least = RADIUS;
    for (uint32_t i = 0; i < index->level->models.items[0].faces.count; i++)
        if (index->trace_faces[i].contents & MASK)
            least =
                fmin(least,
                     bsp_trace_face_gap(&index->trace_faces[i], bsp_vec3_in(given->from)).distance);
    return least < RADIUS;
}

/* The same, but it passes over a face whose plane is too far. */
static uint32_t shrewd_collide(const bench *self, const segment *given)
{
    const bsp_index *const index = &self->level->index;
    const bsp_vec3 centre = bsp_vec3_in(given->from);
    double least = RADIUS;
    for (uint32_t i = 0; i < index->level->models.items[0].faces.count; i++) {
        const bsp_trace_face *const trace_face = &index->trace_faces[i];
        if (fabs(bsp_height(&trace_face->plane, centre)) < least && (trace_face->contents & MASK))
            least = fmin(least, bsp_trace_face_gap(trace_face, centre).distance);
    }
    return least < RADIUS;
}

static uint32_t brute_sweep(const bench *self, const segment *given)
{
    const bsp_index *const index = &self->level->index;
    bsp_body sphere = bsp_ray_between(bsp_vec3_in(given->from), bsp_vec3_in(given->to));
    sphere.radius = RADIUS;
    double first = HUGE_VAL;
    for (uint32_t i = 0; i < index->level->models.items[0].faces.count; i++) {
        bsp_contact contact;
        if ((index->trace_faces[i].contents & MASK) &&
            bsp_sphere_meets(index, &index->trace_faces[i], &sphere, &contact))
            first = fmin(first, contact.fraction);
    }
    return first <= 1;
}

static bsp_shot shot_along(const bench *self, const segment *given)
{
    const bsp_body line = bsp_ray_between(bsp_vec3_in(given->from), bsp_vec3_in(given->to));
    bsp_shot shot = {.method = BSP_METHOD_PRIORITY};
    bsp_camera_aim(&shot.camera, line.from, line.move, bsp_level_up(&self->level->stored), 90, 1);
    return shot;
}

/* Without the PVS, so that it orders the same faces as the priority list. */
static uint32_t tree_order(const bench *self, const segment *given)
{
    const bsp_camera camera = shot_along(self, given).camera;
    bsp_halfspace planes[BSP_FRUSTUM_PLANES];
    bsp_camera_frustum(&camera, planes);
    const bsp_view view = {.eye = camera.eye, .planes = planes, .plane_count = BSP_FRUSTUM_PLANES};
    const bsp_index *const index = &self->level->index;
    return bsp_order(index, 0, &view, self->faces, index->models[0].drawn.count);
}

static uint32_t priority_order(const bench *self, const segment *given)
{
    const bsp_arena_mark mark = bsp_arena_here(self->arena);
    const bsp_shot shot = shot_along(self, given);
    bsp_render_counts counts;
    bsp_render_list(self->arena, &self->level->index, &shot, &counts);
    bsp_arena_rewind(self->arena, mark);
    return counts.painted;
}

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* Prints the best time of a few rounds, and the mean answer. */
static void measure(const bench *self, const char *name, timed_call *call, const segment *segments,
                    uint32_t count)
{
    double best = HUGE_VAL;
    uint64_t sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = nanoseconds();
        for (uint32_t i = 0; i < count; i++)
            sum += call(self, &segments[i]);
        best = fmin(best, nanoseconds() - start);
    }
    printf("\"%s\": [%.1f, %.5f], ", name, best / count, (double)sum / ROUNDS / count);
}

static bsp_vec3 open_point(bench *self)
{
    const bsp_box *const frame = &self->level->index.models[0].frame;
    for (;;) {
        bsp_vec3 point;
        for (int axis = 0; axis < 3; axis++)
            point.v[axis] =
                bsp_random_between(&self->random, frame->min.v[axis], frame->max.v[axis]);
        if (bsp_contents_is_open(bsp_locate(&self->level->index, 0, point).contents))
            return point;
    }
}

/* Each joins two random open points, or goes no farther than `length` toward the second. */
static const segment *random_segments(bench *self, double length)
{
    segment *const segments = BSP_NEW(self->arena, segment, CALLS);
    for (uint32_t i = 0; i < CALLS; i++) {
        const bsp_vec3 from = open_point(self);
        const bsp_body line = bsp_ray_between(from, open_point(self));
        const bsp_vec3 to = bsp_body_at(&line, fmin(1, length / bsp_vec3_length(line.move)));
        segments[i] = (segment){bsp_vec3_out(from), bsp_vec3_out(to)};
    }
    return segments;
}

/* The same segments, each ended just before it is blocked. */
static const segment *cut_short(const bench *self, const segment *given)
{
    segment *const segments = BSP_NEW(self->arena, segment, CALLS);
    for (uint32_t i = 0; i < CALLS; i++) {
        bspz_hit hit;
        bspz_trace(self->level, BSPZ_WORLD, given[i].from, given[i].to, 0, MASK, &hit);
        const bsp_vec3 to = bsp_vec3_lerp(bsp_vec3_in(given[i].from), bsp_vec3_in(given[i].to),
                                          0.99 * hit.fraction);
        segments[i] = (segment){given[i].from, bsp_vec3_out(to)};
    }
    return segments;
}

/* The world's faces that block, as fans of triangles. Corners in line would only burden Embree. */
static RTCScene embree_scene(bsp_arena *arena, RTCDevice device, const bsp_index *index)
{
    BSP_ARRAY(float) points = {0};
    bsp_indices triangles = {0};
    for (uint32_t i = 0; i < index->level->models.items[0].faces.count; i++) {
        const bsp_trace_face *const trace_face = &index->trace_faces[i];
        const uint32_t first = points.count / 3;
        for (uint32_t j = 0; (trace_face->contents & MASK) && j < trace_face->count; j++) {
            const bsp_vec3 point = trace_face->points[j];
            const bsp_vec3 in =
                bsp_vec3_sub(point, trace_face->points[bsp_ring_previous(j, trace_face->count)]);
            const bsp_vec3 out =
                bsp_vec3_sub(trace_face->points[bsp_ring_next(j, trace_face->count)], point);
            if (bsp_vec3_length(bsp_vec3_cross(in, out)) < index->skin)
                continue;
            const uint32_t added = points.count / 3;
            for (uint32_t k = 0; k < 3; k++) {
                BSP_PUSH(arena, points, (float)point.v[k]);
                if (added >= first + 2)
                    BSP_PUSH(arena, triangles, k == 0 ? first : added + k - 2);
            }
        }
    }
    BSP_RESERVE(arena, points, 1); /* Embree reads 16 bytes at a time. */
    BSP_RESERVE(arena, triangles, 1);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, points.items, 0,
                               3 * sizeof(float), points.count / 3);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, triangles.items, 0,
                               3 * sizeof(uint32_t), triangles.count / 3);
    rtcCommitGeometry(mesh);
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene);
    return scene;
}

static bsp_status run(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    (void)context;
    bench self = {.arena = arena, .path = input};
    bspz_error error;
    if (bspz_open(input, &self.level, &error) != BSPZ_OK)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s", error.message);
    RTCDevice device = rtcNewDevice("threads=1");
    self.embree = embree_scene(arena, device, &self.level->index);
    self.faces = BSP_NEW(arena, uint32_t, self.level->stored.faces.count);
    const segment *const lines = random_segments(&self, HUGE_VAL);
    const segment *const strides = random_segments(&self, STRIDE);
    const segment *const clear = cut_short(&self, lines);

    printf("{");
    measure(&self, "open", open_file, lines, 1);
    measure(&self, "locate", locate, lines, CALLS);
    measure(&self, "sight", sight, lines, CALLS);
    measure(&self, "embree_sight", embree_sight, lines, CALLS);
    measure(&self, "clear", sight, clear, CALLS);
    measure(&self, "embree_clear", embree_sight, clear, CALLS);
    measure(&self, "first_hit", first_hit, lines, CALLS);
    measure(&self, "embree_first_hit", embree_first_hit, lines, CALLS);
    measure(&self, "collide", collide, lines, CALLS);
    measure(&self, "brute_collide", brute_collide, lines, SLOW_CALLS);
    measure(&self, "shrewd_collide", shrewd_collide, lines, SLOW_CALLS);
    measure(&self, "sweep", sweep, strides, CALLS);
    measure(&self, "brute_sweep", brute_sweep, strides, SLOW_CALLS);
    measure(&self, "order", tree_order, lines, VIEWS);
    measure(&self, "priority", priority_order, lines, VIEWS);
    printf("\"faces\": [%u]}\n", self.level->index.models[0].drawn.count);

    rtcReleaseScene(self.embree);
    rtcReleaseDevice(device);
    bspz_close(self.level);
    return BSP_OK;
}

int main(int argc, char **argv)
{
    static const tool_spec spec = {.name = "bench-queries",
                                   .usage = "FILE.bspz",
                                   .help = "Time the queries.",
                                   .example = "  scripts/bench queries\n"};
    const tool_call call = tool_start(&spec, NULL, argc, argv);
    return tool_finish(tool_run_each(&call, run, NULL));
}
