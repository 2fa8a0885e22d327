/* Usage: bench-edits MAP CRATE EDITS
 * Adds the one object of CRATE to a map, moves it through open places, and prints one line of JSON.
 * The medians are of the first round of the places. The mean is of EDITS more moves, and the peaks
 * of memory are after a tenth of those and after all. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "common/base/random.h"
#include "common/base/sort.h"
#include "dynamic/build.h"
#include "pipeline/compile.h"
#include "pipeline/edit/editor.h"
#include "query/collide.h"
#include "tools/cli/tool.h"

enum { PLACES = 200, BUILDS = 3, CRATE_RADIUS = 16 };

typedef struct bench {
    const char *crate; /* Its file, and then its name in the level. */
    uint32_t edits;
    bsp_arena *arena;
    bsp_editor *editor;
    bsp_vec3 places[PLACES];
    bsp_vec3 at;
} bench;

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double peak_mebibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static double median(bsp_arena *arena, const double values[PLACES])
{
    bsp_keyed order[PLACES];
    for (uint32_t i = 0; i < PLACES; i++)
        order[i] = (bsp_keyed){bsp_sort_key((float)values[i]), i};
    bsp_sort(arena, order, PLACES);
    return values[order[PLACES / 2].item];
}

/* Whole coordinates, at which a ball as wide as the crate has room. */
static void choose_places(bench *self)
{
    const bsp_index *const index = bsp_editor_index(self->editor);
    const bsp_box box = bsp_box_of_bounds(&index->level->models.items[0].bounds);
    bsp_random random = {1};
    for (uint32_t i = 0; i < PLACES;) {
        for (int axis = 0; axis < 3; axis++)
            self->places[i].v[axis] =
                round(bsp_random_between(&random, box.min.v[axis], box.max.v[axis]));
        i += !bsp_collide(index, 0, &self->places[i], CRATE_RADIUS, BSP_MASK_CLOSED,
                          &(bsp_collision){0});
    }
}

static uint32_t move_to(bench *self, uint32_t place)
{
    const bsp_vec3 by = bsp_vec3_sub(self->places[place % PLACES], self->at);
    bsp_edit_report report;
    if (bsp_edit(self->editor,
                 &(bsp_change){BSP_CHANGE_MOVE, self->crate, NULL, {by.x, by.y, by.z}}, 1, &report,
                 &(bsp_error){.line = 0}) != BSP_OK)
        abort();
    self->at = self->places[place % PLACES];
    return report.counts.nodes_rebuilt;
}

static bsp_model world_now(const bench *self)
{
    bsp_arena *const scratch = bsp_arena_child(self->arena);
    bsp_level level;
    bsp_editor_level(self->editor, scratch, &level, &(bsp_error){.line = 0});
    const bsp_model world = level.models.items[0];
    bsp_arena_free(scratch);
    return world;
}

static void measure(bench *self, double build_seconds)
{
    move_to(self, 0);
    const bsp_model first = world_now(self);
    double nodes[PLACES];
    double seconds[PLACES];
    for (uint32_t i = 0; i < PLACES; i++) {
        const double start = cpu_seconds();
        nodes[i] = move_to(self, i + 1);
        seconds[i] = cpu_seconds() - start;
    }
    const bsp_model back = world_now(self);

    double early_peak = 0;
    const double start = cpu_seconds();
    for (uint32_t i = 1; i <= self->edits; i++) {
        move_to(self, i);
        early_peak = i == self->edits / 10 ? peak_mebibytes() : early_peak;
    }
    printf("{\"nodes\": %u, \"median_rebuilt\": %g, \"build\": %g, \"median_edit\": %g, "
           "\"mean_edit\": %g, \"faces\": [%u, %u], \"peaks\": [%g, %g]}\n",
           first.nodes.count, median(self->arena, nodes), build_seconds,
           median(self->arena, seconds), (cpu_seconds() - start) / self->edits, first.faces.count,
           back.faces.count, early_peak, peak_mebibytes());
}

/* From a finished scene to a level, with no reading, indexing or saving. */
static bsp_status time_build(bsp_arena *arena, const char *map, bsp_level *level, double *least,
                             bsp_error *err)
{
    bsp_compile_options options = bsp_compile_defaults();
    options.build.workers = options.import.finish.workers = 1;
    const bsp_arena_mark mark = bsp_arena_here(arena);
    for (int i = 0; i < BUILDS; i++) {
        bsp_arena_rewind(arena, mark);
        bsp_scene scene;
        if (bsp_import(arena, map, &options.import, &scene, &(bsp_source){0}, err) != BSP_OK)
            return BSP_BAD_INPUT;
        const double start = cpu_seconds();
        if (bsp_build(&scene, &options.build, level, err) != BSP_OK)
            return BSP_BAD_INPUT;
        *least = fmin(*least, cpu_seconds() - start);
    }
    return BSP_OK;
}

static bsp_status run(void *context, bsp_arena *arena, const char *map, bsp_error *err)
{
    bench *const self = context;
    self->arena = arena;
    bsp_level level;
    bsp_edit_report report;
    double build_seconds = HUGE_VAL;
    if (time_build(arena, map, &level, &build_seconds, err) != BSP_OK ||
        bsp_editor_open(arena, &level, &(bsp_editor_options){.indexed = true, .workers = 1},
                        &self->editor, err) != BSP_OK ||
        bsp_edit(self->editor, &(bsp_change){.kind = BSP_CHANGE_ADD, .name = self->crate}, 1,
                 &report, err) != BSP_OK)
        return BSP_BAD_INPUT;
    self->crate = bsp_alloc_printf(arena, "#%u", report.added.items[0]);
    choose_places(self);
    measure(self, build_seconds);
    return BSP_OK;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return BSP_BAD_CALL;
    bench self = {.crate = argv[2], .edits = (uint32_t)strtoul(argv[3], NULL, 10)};
    return (int)tool_run(run, &self, argv[1]);
}
