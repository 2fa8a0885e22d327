/* What a verifier returns: the faults and notes that it found, and counts of what it checked. */
#ifndef BSP_VERIFY_VERDICT_H
#define BSP_VERIFY_VERDICT_H

#include "common/base/array.h"
#include "common/geometry/vec3.h"

/* bsp-verify(1) says what each means for each kind of file. */
typedef enum bsp_check {
    BSP_CHECK_SCENE,
    BSP_CHECK_VERTICES,
    BSP_CHECK_FACES,
    BSP_CHECK_JUNCTIONS,
    BSP_CHECK_CELLS,
    BSP_CHECK_LEAF_FACES,
    BSP_CHECK_BOUNDS,
    BSP_CHECK_SECTORS,
    BSP_CHECK_CONTENTS,
    BSP_CHECK_SURFACE,
    BSP_CHECK_FILL,
    BSP_CHECK_CLUSTERS,
    BSP_CHECK_PORTALS,
    BSP_CHECK_SIGHT,
    BSP_CHECK_SOURCE,
    BSP_CHECK_STRUCTURE,
    BSP_CHECK_PLANES,
    BSP_CHECK_LIGHTMAPS,
    BSP_CHECK_CRACKS,
    BSP_CHECK_HULLS,
    BSP_CHECK_ENTITIES,
    BSP_CHECK_TEXTURES,
    BSP_CHECK_MODELS,
    BSP_CHECK_SUBSECTORS,
    BSP_CHECK_SEGS,
    BSP_CHECK_LINES,
    BSP_CHECK_SLIME_TRAILS,
    BSP_CHECK_BLOCKMAP,
    BSP_CHECK_REJECT,
    BSP_CHECK_COUNT
} bsp_check;

const char *bsp_check_name(bsp_check check);

/* A fault is something that a player would notice, or a broken promise of a .bspz. A note is
 * harmless, or may well be meant. */
typedef enum bsp_severity { BSP_FAULT, BSP_NOTE } bsp_severity;

typedef struct bsp_finding {
    bsp_check check;
    bsp_place place; /* In the level's source. */
    bool located;
    bsp_vec3 at; /* In the source's units, if located. z is 0 in a Doom level. */
    const char *message;
    const char *level; /* The name of a WAD's level, or NULL. */
} bsp_finding;

typedef BSP_ARRAY(bsp_finding) bsp_findings;

/* How many things a check covered. The description holds for all if the check has no faults. */
typedef struct bsp_check_tally {
    bsp_check check;
    const char *description; /* Such as "convex sectors". */
    uint64_t count;
} bsp_check_tally;

enum { BSP_MOST_FINDINGS_DESCRIBED = 5 }; /* For each check and severity. The rest are counted. */

/* Zeroed, it is empty. Findings are in the order found, which no number of workers changes. */
typedef struct bsp_verdict {
    uint64_t total; /* Of faults. */
    uint64_t counts[BSP_CHECK_COUNT];
    bsp_findings faults;
    uint64_t note_total;
    uint64_t note_counts[BSP_CHECK_COUNT];
    bsp_findings notes;
    BSP_ARRAY(bsp_check_tally) tallies;
} bsp_verdict;

enum { BSP_DEFAULT_SIGHT_LINES = 100000 };

typedef struct bsp_verify_options {
    uint32_t workers;
    uint32_t sight_lines; /* With which to test a PVS or a REJECT. */
} bsp_verify_options;

/* Counts a finding, and keeps a copy if it is among the first few of its kind. */
void bsp_verdict_add(bsp_arena *arena, bsp_verdict *verdict, bsp_severity severity,
                     bsp_finding finding);

/* Adds to the tally with that description, which it borrows. */
void bsp_verdict_tally(bsp_arena *arena, bsp_verdict *verdict, bsp_check_tally tally);

#endif
