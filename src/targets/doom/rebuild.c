#include "targets/doom/rebuild.h"

#include <string.h>

#include "common/base/parallel.h"
#include "targets/doom/blockmap.h"
#include "targets/doom/loops.h"
#include "targets/doom/lumps.h"
#include "targets/doom/proof.h"
#include "targets/doom/reject.h"
#include "targets/doom/splice.h"
#include "vis/vis.h"

enum { VERTEX_SIZE = 4, MOST_REJECT_SECTORS = 65536 };

typedef struct deferred_warning {
    const void *kind;
    bsp_error warning;
} deferred_warning;

/* The work on one level. Levels are built side by side, so warnings wait until all are done. */
typedef struct level_job {
    bool wanted;
    bsp_arena *keep;
    bsp_status status;
    bsp_error err;
    BSP_ARRAY(deferred_warning) warnings;
    bsp_lumps made;
    uint32_t nodes, subsectors, segs;
} level_job;

typedef struct wad_job {
    bsp_doom_wad wad;
    const bsp_build_options *build;
    const bsp_doom_options *options;
    uint32_t workers_each;
    level_job *jobs;
} wad_job;

static void defer_warning(void *context, const void *kind, const bsp_error *warning)
{
    level_job *const job = context;
    BSP_PUSH(job->keep, job->warnings, (deferred_warning){kind, *warning});
}

static void make_lump(level_job *job, const char *name, bsp_bytes contents)
{
    bsp_lump lump = {"",
                     {bsp_alloc_copy(job->keep, contents.data, contents.size, 1), contents.size}};
    memcpy(lump.name, name, strlen(name) + 1);
    BSP_PUSH(job->keep, job->made, lump);
}

static bsp_node_format choose_format(const bsp_doom_tree *tree, bsp_node_format format,
                                     const bsp_warnings *warnings)
{
    const char *reason = format == BSP_NODES_GL ? NULL : bsp_doom_why_not_extended(tree);
    bsp_node_format needed = BSP_NODES_GL;
    if (!reason && format == BSP_NODES_VANILLA) {
        reason = bsp_doom_why_not_vanilla(tree);
        needed = BSP_NODES_EXTENDED;
    }
    if (!reason)
        return format;
    bsp_warn(warnings, BSP_NOWHERE, "%s: writing %s nodes, which need a source port, because %s",
             tree->level->name, needed == BSP_NODES_GL ? "GL" : "extended", reason);
    return needed;
}

static void make_binary_lumps(level_job *job, bsp_arena *scratch, const bsp_doom_tree *tree,
                              bsp_node_format format, bsp_bytes extended, bsp_bytes old_vertices)
{
    const bsp_node_lumps vanilla = format == BSP_NODES_VANILLA
                                       ? bsp_doom_vanilla_nodes(scratch, tree)
                                       : (bsp_node_lumps){.segs = {0}};
    bsp_buffer vertices = {0};
    bsp_buffer_append(scratch, &vertices, old_vertices.data,
                      (size_t)tree->level->vertices.count * VERTEX_SIZE);
    bsp_buffer_append(scratch, &vertices, vanilla.new_vertices.items, vanilla.new_vertices.count);
    make_lump(job, "VERTEXES", bsp_buffer_bytes(&vertices));
    make_lump(job, "SEGS", bsp_buffer_bytes(&vanilla.segs));
    make_lump(job, "SSECTORS",
              format == BSP_NODES_GL ? extended : bsp_buffer_bytes(&vanilla.subsectors));
    make_lump(job, "NODES",
              format == BSP_NODES_EXTENDED ? extended : bsp_buffer_bytes(&vanilla.nodes));
}

static void make_blockmap(level_job *job, bsp_arena *scratch, const bsp_doom_level *level,
                          const bsp_warnings *warnings)
{
    const bsp_bytes blockmap = bsp_doom_build_blockmap(scratch, level);
    if (blockmap.size == 0 || blockmap.size > BSP_VANILLA_BLOCKMAP_SIZE)
        bsp_warn(warnings, BSP_NOWHERE, "%s: the blockmap is too large %s", level->name,
                 blockmap.size ? "for vanilla Doom" : "to store, so the engine must build its own");
    make_lump(job, "BLOCKMAP", blockmap);
}

static void make_gl_lumps(level_job *job, bsp_arena *scratch, const bsp_doom_tree *tree,
                          const uint32_t *partners)
{
    const char *const name = tree->level->name;
    const bool name_fits = strlen("GL_") + strlen(name) <= BSP_LUMP_NAME_SIZE;
    bsp_buffer marker = {0};
    if (!name_fits)
        bsp_buffer_printf(scratch, &marker, "LEVEL=%s\n", name);
    make_lump(job, bsp_alloc_printf(scratch, "GL_%s", name_fits ? name : "LEVEL"),
              bsp_buffer_bytes(&marker));
    const bsp_node_lumps lumps = bsp_doom_glbsp_nodes(scratch, tree, partners);
    make_lump(job, "GL_VERT", bsp_buffer_bytes(&lumps.new_vertices));
    make_lump(job, "GL_SEGS", bsp_buffer_bytes(&lumps.segs));
    make_lump(job, "GL_SSECT", bsp_buffer_bytes(&lumps.subsectors));
    make_lump(job, "GL_NODES", bsp_buffer_bytes(&lumps.nodes));
}

static bool has_set_bit(bsp_bytes bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] != 0)
            return true;
    return false;
}

/* A binary level keeps a REJECT of the right size, which may hold a mapper's special effects. It
 * must have one, since engines find its lumps by their order, and vanilla Doom reads past the end
 * of one that is short. A UDMF level needs none. */
static void keep_or_clear_reject(const wad_job *all, uint32_t index, bsp_arena *scratch,
                                 const bsp_doom_level *level, const bsp_warnings *warnings)
{
    const bsp_lump *const old = bsp_doom_wad_lump(&all->wad, index, "REJECT");
    const size_t size = bsp_doom_reject_size(level);
    const bool is_binary = level->dialect != BSP_DOOM_UDMF;
    if (old && !all->options->zero_reject) {
        if (is_binary && old->contents.size == size)
            return;
        if (has_set_bit(old->contents))
            bsp_warn(warnings, BSP_NOWHERE, "%s: dropping the old REJECT%s; --reject computes one",
                     level->name, is_binary ? ", which is for another number of sectors" : "");
    }
    const size_t written = level->sectors.count > MOST_REJECT_SECTORS ? 0 : size;
    if (is_binary || all->options->zero_reject)
        make_lump(&all->jobs[index], "REJECT",
                  (bsp_bytes){bsp_alloc_zeroed(scratch, written, 1), written});
}

static bsp_status make_lumps(const wad_job *all, uint32_t index, bsp_arena *scratch,
                             bsp_doom_tree *tree, bsp_node_format format,
                             const bsp_warnings *warnings)
{
    level_job *const job = &all->jobs[index];
    const bsp_doom_level *const level = tree->level;
    const bool is_binary = level->dialect != BSP_DOOM_UDMF;
    const uint32_t *partners = format == BSP_NODES_GL ? bsp_doom_close_loops(scratch, tree) : NULL;
    const bsp_bytes extended =
        format == BSP_NODES_VANILLA
            ? (bsp_bytes){NULL, 0}
            : bsp_doom_extended_nodes(scratch, tree, partners, all->options->compressed);
    job->nodes = tree->nodes.count;
    job->subsectors = tree->subsectors.count;
    job->segs = tree->segs.count;
    if (is_binary) {
        make_binary_lumps(job, scratch, tree, format, extended,
                          bsp_doom_wad_lump(&all->wad, index, "VERTEXES")->contents);
        make_blockmap(job, scratch, level, warnings);
    } else {
        make_lump(job, "ZNODES", extended);
    }

    if (all->options->gl_lumps && (!is_binary || bsp_doom_why_not_extended(tree))) {
        bsp_warn(warnings, BSP_NOWHERE, "%s: writing no GL_* lumps, because %s", level->name,
                 is_binary ? bsp_doom_why_not_extended(tree) : "UDMF has its GL nodes in ZNODES");
    } else if (all->options->gl_lumps) {
        partners = partners ? partners : bsp_doom_close_loops(scratch, tree);
        make_gl_lumps(job, scratch, tree, partners);
    }

    if (!all->options->reject) {
        keep_or_clear_reject(all, index, scratch, level, warnings);
        return BSP_OK;
    }
    if (tree->subsectors.count > BSP_MOST_VIS_CLUSTERS ||
        level->sectors.count > MOST_REJECT_SECTORS)
        return bsp_fail(&job->err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "%s: REJECT: the limit is %d sectors and %d subsectors", level->name,
                        MOST_REJECT_SECTORS, BSP_MOST_VIS_CLUSTERS);
    partners = partners ? partners : bsp_doom_close_loops(scratch, tree);
    make_lump(job, "REJECT", bsp_doom_build_reject(scratch, tree, partners, all->workers_each));
    return BSP_OK;
}

static bsp_status build_level(const wad_job *all, uint32_t index, bsp_arena *scratch)
{
    level_job *const job = &all->jobs[index];
    bsp_doom_level level;
    if (bsp_doom_level_read(scratch, &all->wad, index, &level, &job->err) != BSP_OK)
        return BSP_BAD_INPUT;
    bsp_node_format format = level.dialect == BSP_DOOM_UDMF ? BSP_NODES_GL : all->options->format;
    if (format == BSP_NODES_VANILLA && all->options->compressed)
        format = BSP_NODES_EXTENDED;

    bsp_build_options build = *all->build;
    build.warnings = (bsp_warnings){defer_warning, job};
    bsp_doom_tree tree = bsp_doom_partition(scratch, &level, &build, format == BSP_NODES_VANILLA);
    if (tree.subsectors.count == 0) {
        bsp_warn(&build.warnings, BSP_NOWHERE, "%s: the level has no lines, so it is only copied",
                 level.name);
        return BSP_OK;
    }
    if (bsp_doom_prove(scratch, &tree, &job->err) != BSP_OK)
        return BSP_BAD_INPUT;
    return make_lumps(all, index, scratch, &tree, choose_format(&tree, format, &build.warnings),
                      &build.warnings);
}

static void run_level_job(void *context, uint32_t index, const bsp_worker *worker)
{
    const wad_job *const all = context;
    level_job *const job = &all->jobs[index];
    job->keep = worker->keep;
    if (job->wanted)
        job->status = build_level(all, index, worker->scratch);
}

static bsp_status gather_results(const wad_job *all, bsp_doom_result *result, bsp_error *err)
{
    const bsp_warnings *const warnings = &all->build->warnings;
    for (const level_job *job = all->jobs; job < all->jobs + all->wad.levels.count; job++) {
        for (uint32_t i = 0; warnings->receive && i < job->warnings.count; i++)
            warnings->receive(warnings->context, job->warnings.items[i].kind,
                              &job->warnings.items[i].warning);
        if (job->status != BSP_OK) {
            *err = job->err;
            return job->status;
        }
        result->levels += job->made.count > 0;
        result->nodes += job->nodes;
        result->subsectors += job->subsectors;
        result->segs += job->segs;
    }
    return BSP_OK;
}

bsp_status bsp_doom_rebuild(bsp_arena *arena, bsp_bytes file, const char *level_name,
                            const bsp_build_options *build, const bsp_doom_options *options,
                            bsp_doom_result *result, bsp_error *err)
{
    *result = (bsp_doom_result){0};
    wad_job all = {.build = build, .options = options};
    uint32_t only = BSP_NONE;
    if (bsp_doom_wad_open(arena, file, &all.wad, err) != BSP_OK ||
        (level_name && bsp_doom_wad_find_level(&all.wad, level_name, &only, err) != BSP_OK))
        return BSP_BAD_INPUT;

    const uint32_t count = all.wad.levels.count;
    all.jobs = BSP_NEW_ZEROED(arena, level_job, count);
    for (uint32_t i = 0; i < count; i++)
        all.jobs[i].wanted = !level_name || i == only;
    const uint32_t side_by_side = level_name || count == 0 ? 1 : count;
    all.workers_each = BSP_MAX(bsp_worker_count(build->workers) / side_by_side, 1);
    bsp_parallel_for(arena, build->workers, count, run_level_job, &all);
    const bsp_status status = gather_results(&all, result, err);
    if (status != BSP_OK)
        return status;
    bsp_lumps *const made = BSP_NEW(arena, bsp_lumps, count);
    for (uint32_t i = 0; i < count; i++)
        made[i] = all.jobs[i].made;
    return bsp_doom_splice(arena, &all.wad, made, &result->file, err);
}
