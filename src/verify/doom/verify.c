#include "verify/doom/verify.h"

#include <string.h>

#include "common/base/parallel.h"
#include "verify/doom/checks.h"

static void add_finding(const verify_run *run, bsp_severity severity, bsp_check check,
                        const char *message)
{
    bsp_verdict_add(run->verdict_arena, run->verdict, severity,
                    (bsp_finding){check, .message = message, .level = run->level});
}

/* The readers' messages start with the level's name, which a finding holds apart. */
static void add_damage(const verify_run *run, bsp_check check, const bsp_error *err)
{
    const size_t name_length = BSP_MIN(strlen(run->level) + strlen(": "), strlen(err->message));
    add_finding(run, BSP_FAULT, check, err->message + name_length);
}

static bool has_walls(const bsp_doom_level *level)
{
    for (uint32_t i = 0; i < level->lines.count; i++)
        if (verify_line_side(level, i, 0).length > 0 && !verify_line_is_unseen(level, i))
            return true;
    return false;
}

static void check_blockmap(const verify_run *run, const bsp_doom_wad *wad, uint32_t index,
                           const bsp_doom_level *level)
{
    bsp_doom_blockmap blockmap;
    bsp_error err;
    if (bsp_doom_blockmap_read(run->arena, wad, index, level, &blockmap, &err) != BSP_OK) {
        add_damage(run, BSP_CHECK_BLOCKMAP, &err);
        return;
    }
    if (blockmap.blocks)
        verify_doom_blockmap(run, level, &blockmap);
    if (level->dialect != BSP_DOOM_UDMF &&
        (blockmap.size == 0 || blockmap.size > BSP_VANILLA_BLOCKMAP_SIZE))
        add_finding(run, BSP_NOTE, BSP_CHECK_BLOCKMAP,
                    blockmap.size ? "the blockmap is over 64 KiB, so the level needs a source port"
                                  : "there is no blockmap, so the level needs a source port");
}

static void check_reject(const verify_run *run, const bsp_lump *lump,
                         const verify_doom_tree *subject, uint32_t sight_lines)
{
    const bsp_bytes reject = lump ? lump->contents : (bsp_bytes){NULL, 0};
    const size_t size = bsp_doom_reject_size(subject->level);
    if (reject.size == 0 && subject->level->dialect != BSP_DOOM_UDMF)
        add_finding(run, BSP_NOTE, BSP_CHECK_REJECT,
                    "there is no REJECT, so in vanilla Doom monsters may be blind");
    else if (reject.size > 0 && reject.size != size)
        add_finding(run, reject.size < size ? BSP_FAULT : BSP_NOTE, BSP_CHECK_REJECT,
                    bsp_alloc_printf(run->arena, "REJECT has %zu bytes, and %u sectors need %zu",
                                     reject.size, subject->level->sectors.count, size));
    verify_doom_reject(run, subject, reject, sight_lines);
}

static void check_level(const verify_run *run, const bsp_doom_wad *wad, uint32_t index,
                        uint32_t sight_lines)
{
    bsp_doom_level level;
    bsp_doom_trees trees;
    bsp_error err;
    if (bsp_doom_level_read(run->arena, wad, index, &level, &err) != BSP_OK ||
        bsp_doom_trees_read(run->arena, wad, index, &level, &trees, &err) != BSP_OK) {
        add_damage(run, BSP_CHECK_STRUCTURE, &err);
        return;
    }
    if (trees.count == 0) {
        const bool is_needed = level.dialect != BSP_DOOM_UDMF && has_walls(&level);
        add_finding(run, is_needed ? BSP_FAULT : BSP_NOTE, BSP_CHECK_STRUCTURE,
                    "the level has no nodes");
        return;
    }
    verify_tally(run, BSP_CHECK_STRUCTURE, "levels with every index in range", 1);
    for (uint32_t i = 0; i < trees.count; i++) {
        const verify_doom_tree subject = {&level, &trees.items[i]};
        if (subject.tree->has_padded_segs)
            add_finding(run, BSP_NOTE, BSP_CHECK_STRUCTURE,
                        "GL_SEGS has records of 20 bytes, as ZDBSP writes them, but engines that "
                        "follow the specification expect 16");
        verify_doom_subsectors(run, &subject);
        verify_doom_segs(run, &subject);
    }
    check_blockmap(run, wad, index, &level);
    check_reject(run, bsp_doom_wad_lump(wad, index, "REJECT"),
                 &(verify_doom_tree){&level, &trees.items[0]}, sight_lines);
}

bsp_verdict bsp_verify_wad(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t only,
                           const bsp_verify_options *options)
{
    bsp_verdict verdict = {0};
    for (uint32_t i = 0; i < wad->levels.count; i++) {
        if (only != BSP_NONE && i != only)
            continue;
        const verify_run run = {bsp_arena_child(arena), bsp_worker_count(options->workers), arena,
                                &verdict, wad->lumps.items[wad->levels.items[i].first].name};
        check_level(&run, wad, i,
                    options->sight_lines / (only == BSP_NONE ? wad->levels.count : 1));
        bsp_arena_free(run.arena);
    }
    return verdict;
}
