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

bsp_verdict bsp_verify_quake(bsp_arena *arena, const bsp_quake_file *file, const bsp_scene *source,
                             const bsp_verify_options *options)
{
    bsp_verdict verdict = {0};
    verify_file self = {
        .run = {bsp_arena_child(arena), bsp_worker_count(options->workers), arena, &verdict, NULL},
        .file = file,
        .has_source = source != NULL,
        .hull_count = bsp_quake_hull_count(file->dialect),
    };
    if (verify_file_structure(&self))
        run_stages(&self, source, options->sight_lines);
    bsp_arena_free(self.run.arena);
    return verdict;
}
