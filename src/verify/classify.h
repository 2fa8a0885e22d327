/* Classifies the two sides of a polygon (contents, and whether it shows) from the scene's brushes
 * and shells alone. This is the verifier's own CSG. */
#ifndef BSP_VERIFY_CLASSIFY_H
#define BSP_VERIFY_CLASSIFY_H

#include "verify/proof.h"

typedef enum verify_exposure {
    VERIFY_EXPOSED,
    VERIFY_MAY_BE_HIDDEN, /* By a detail wall only. */
    VERIFY_HIDDEN
} verify_exposure;

/* The space just beside a patch, before any fill. */
typedef struct verify_side {
    bsp_contents contents;
    bsp_contents structure;
    verify_exposure exposure; /* Of the side of the patch that faces it. */
    bool hidden_by_structure;
    uint32_t fragments; /* That face it: none, one, or 2 for more. */
} verify_side;

typedef struct verify_sample {
    const bsp_polygon *polygon;
    verify_side sides[2];
} verify_sample;

typedef struct verify_subject {
    const bsp_polygon *polygon;
    uint32_t model;
    uint32_t surface; /* If BSP_NONE, it is hidden as a side of the first solid brush would be. */
} verify_subject;

/* The subject's own layer cuts it first. Each patch then goes through the other layers near it. */
typedef struct verify_classifier {
    const verify_task *task;
    verify_subject subject;
    bsp_indices layers;
    struct verify_pass *passes; /* One for each layer that is cutting a patch of the one before. */
    uint32_t pass_count;
} verify_classifier;

/* Cuts the subject into samples, each of which is classified alike all over. The fragments to count
 * on it are indices of the level's. */
verify_classifier verify_classifier_start(const verify_task *task, verify_subject subject,
                                          const uint32_t *fragments, uint32_t fragment_count);

bool verify_classifier_next(verify_classifier *classifier, verify_sample *sample);

#endif
