#include "verify/bsp/verify.h"

#include "common/base/parallel.h"
#include "formats/bsp/layout.h"
#include "verify/bsp/source.h"

static void run_stages(verify_file *self, const bsp_scene *scene, uint32_t sight_lines)
{
    verify_file_faces(self);
    verify_file_lightmaps(self);
    verify_file_placement(self);
    verify_file_portals(self);
    verify_file_junctions(self);
    verify_file_cracks(self);
    if (scene)
        verify_file_against_source(self, scene);
    else
        verify_file_walls(self);
    if (self->file->visibility.size > 0)
        verify_file_sight(self, sight_lines);
}

static verify_file start(bsp_arena *arena, const bsp_quake_file *file,
                         const bsp_verify_options *options, bsp_verdict *verdict)
{
    return (verify_file){
        .run = {bsp_arena_child(arena), bsp_worker_count(options->workers), arena, verdict, NULL},
        .file = file,
        .hull_count = bsp_quake_hull_count(file->dialect),
    };
}

bsp_verdict bsp_verify_quake(bsp_arena *arena, const bsp_quake_file *file, const bsp_scene *source,
                             const bsp_verify_options *options)
{
    bsp_verdict verdict = {0};
    verify_file self = start(arena, file, options, &verdict);
    self.has_source = source != NULL;
    if (verify_file_structure(&self))
        run_stages(&self, source, options->sight_lines);
    bsp_arena_free(self.run.arena);
    return verdict;
}

bsp_verdict bsp_verify_quake3(bsp_arena *arena, const bsp_quake3_file *file,
                              const bsp_verify_options *options)
{
    bsp_verdict verdict = {0};
    verify_file self = start(arena, &file->tree, options, &verdict);
    self.may_hide_on_purpose = true;
    if (verify_file_structure(&self)) {
        verify_quake3_surfaces(&self, file);
        if (file->tree.visibility.size > 0) {
            verify_file_portals(&self);
            verify_file_sight(&self, options->sight_lines);
        }
    }
    bsp_arena_free(self.run.arena);
    return verdict;
}
