#include "verify/verdict.h"

#include <string.h>

const char *bsp_check_name(bsp_check check)
{
    static const char *const names[BSP_CHECK_COUNT] = {
        [BSP_CHECK_SCENE] = "scene",
        [BSP_CHECK_VERTICES] = "vertices",
        [BSP_CHECK_FACES] = "faces",
        [BSP_CHECK_JUNCTIONS] = "junctions",
        [BSP_CHECK_CELLS] = "cells",
        [BSP_CHECK_LEAF_FACES] = "leaf-faces",
        [BSP_CHECK_BOUNDS] = "bounds",
        [BSP_CHECK_SECTORS] = "sectors",
        [BSP_CHECK_CONTENTS] = "contents",
        [BSP_CHECK_SURFACE] = "surface",
        [BSP_CHECK_FILL] = "fill",
        [BSP_CHECK_CLUSTERS] = "clusters",
        [BSP_CHECK_PORTALS] = "portals",
        [BSP_CHECK_SIGHT] = "sight",
        [BSP_CHECK_SOURCE] = "source",
        [BSP_CHECK_STRUCTURE] = "structure",
        [BSP_CHECK_PLANES] = "planes",
        [BSP_CHECK_LIGHTMAPS] = "lightmaps",
        [BSP_CHECK_CRACKS] = "cracks",
        [BSP_CHECK_HULLS] = "hulls",
        [BSP_CHECK_ENTITIES] = "entities",
        [BSP_CHECK_TEXTURES] = "textures",
        [BSP_CHECK_MODELS] = "models",
        [BSP_CHECK_SUBSECTORS] = "subsectors",
        [BSP_CHECK_SEGS] = "segs",
        [BSP_CHECK_LINES] = "lines",
        [BSP_CHECK_SLIME_TRAILS] = "slime-trails",
        [BSP_CHECK_BLOCKMAP] = "blockmap",
        [BSP_CHECK_REJECT] = "reject",
    };
    return names[check];
}

void bsp_verdict_add(bsp_arena *arena, bsp_verdict *verdict, bsp_severity severity,
                     bsp_finding finding)
{
    const bool is_fault = severity == BSP_FAULT;
    uint64_t *const counts = is_fault ? verdict->counts : verdict->note_counts;
    bsp_findings *const described = is_fault ? &verdict->faults : &verdict->notes;
    ++*(is_fault ? &verdict->total : &verdict->note_total);
    if (counts[finding.check]++ >= BSP_MOST_FINDINGS_DESCRIBED)
        return;
    finding.message = bsp_alloc_printf(arena, "%s", finding.message);
    BSP_PUSH(arena, *described, finding);
}

void bsp_verdict_tally(bsp_arena *arena, bsp_verdict *verdict, bsp_check_tally tally)
{
    for (uint32_t i = 0; i < verdict->tallies.count; i++) {
        if (strcmp(verdict->tallies.items[i].description, tally.description) == 0) {
            verdict->tallies.items[i].count += tally.count;
            return;
        }
    }
    BSP_PUSH(arena, verdict->tallies, tally);
}
