/* The definition of bspz_level, and conversions between public and internal types. */
#ifndef BSP_API_HANDLE_H
#define BSP_API_HANDLE_H

#include <stdatomic.h>

#include "common/base/file.h"
#include "include/bspz.h"
#include "query/sweep.h"

/* The lists that bspz_locate hands out. */
typedef struct bsp_sector_lists {
    bsp_indices walls;          /* The level's leaf_faces as public numbers, drawn ones only. */
    bsp_indices wall_offsets;   /* Into `walls`, for each entry of leaf_faces and for its end. */
    const bspz_portal *portals; /* Each twice, by the cluster that it leads out of. */
    const uint32_t *portal_offsets; /* Into `portals`, for each cluster and for the end. */
} bsp_sector_lists;

bsp_sector_lists bsp_sector_lists_of(bsp_arena *arena, const bsp_index *index);

/* Takes in what has been appended to the level's leaf_faces. */
void bsp_sector_lists_extend(bsp_arena *arena, const bsp_index *index, bsp_sector_lists *lists);

/* The file that a level was opened from, so that a save does not undo another program's work. */
typedef struct bsp_level_origin {
    atomic_bool is_saving; /* Several threads may save one level, in turn. */
    const char *path;      /* Resolved; NULL for a level from memory. */
    bsp_file_stamp stamp;  /* As it was read, or last saved. */
} bsp_level_origin;

typedef struct bsp_model_summary {
    bsp_box clip_box;
    bsp_mask contents;
} bsp_model_summary;

const bsp_model_summary *bsp_summarize_models(bsp_arena *arena, const bsp_scene *scene,
                                              const bsp_clip_brushes *clips);

struct bspz_level {
    bsp_arena *arena; /* Owns the handle too. */
    bsp_level stored;
    bsp_level_origin *origin;

    /* Derived from the stored level, and rebuilt if that changes. */
    bsp_index index;
    bsp_sector_lists sectors;
    const char *metadata;
    bsp_clip_brushes clips[2]; /* From the first edit on, the second has those of mobile objects. */
    const bsp_model_summary *models;
    bspz_face_changes face_changes;

    struct bsp_editing *editing; /* NULL before the first edit. */
    /* Set with `editing`. A direct call would link the editor into programs that only query. */
    bool (*object_is_removed)(const struct bsp_editing *editing, uint32_t object);
};

/* Runs work under a guard on the arena, which may be NULL for want of memory, and passes on its
 * error. `file` stands in where that names none. */
bspz_status bsp_api_run(bsp_arena *arena, bsp_status (*work)(void *context, bsp_error *err),
                        void *context, const char *file, bspz_error *error);

static inline bool bsp_has_model(const bspz_level *level, uint32_t model)
{
    return level && model < level->stored.models.count;
}

static inline bool bsp_is_point(bspz_vec3 point)
{
    return bsp_is_usable(point.x) && bsp_is_usable(point.y) && bsp_is_usable(point.z);
}

static inline bool bsp_is_size(double size)
{
    return size >= 0 && bsp_is_usable(size);
}

static inline bool bsp_is_half_size(bspz_vec3 size)
{
    return bsp_is_size(size.x) && bsp_is_size(size.y) && bsp_is_size(size.z);
}

static inline bool bsp_is_mask(uint32_t mask)
{
    return mask <= (BSP_MASK_ALL | BSP_MASK_CLIPS);
}

static inline bsp_blockers bsp_blockers_of(const bspz_level *level, uint32_t mask)
{
    return (bsp_blockers){&level->index, level->clips, BSP_COUNT_OF(level->clips), mask, BSP_NONE};
}

static inline bsp_vec3 bsp_vec3_in(bspz_vec3 vector)
{
    return bsp_vec3_of(vector.x, vector.y, vector.z);
}

static inline bspz_vec3 bsp_vec3_out(bsp_vec3 vector)
{
    return (bspz_vec3){vector.x, vector.y, vector.z};
}

static inline bspz_plane bsp_plane_out(bsp_halfspace plane)
{
    return (bspz_plane){bsp_vec3_out(plane.normal), plane.offset};
}

static inline bspz_hit bsp_touch_out(bsp_touch touch)
{
    const bsp_hit hit = touch.hit;
    return (bspz_hit){touch.found, hit.stuck,   hit.fraction, touch.depth, bsp_vec3_out(hit.normal),
                      hit.face,    hit.contents};
}

/* Arrays, masks and statuses are passed without conversion, so their layouts must agree. */
_Static_assert(sizeof(bspz_vec3) == sizeof(bsp_vec3), "points");
_Static_assert(sizeof(bspz_plane) == sizeof(bsp_halfspace), "planes");
_Static_assert(BSPZ_SOLID == BSP_MASK_OF(BSP_CONTENTS_SOLID) &&
                   BSPZ_SKY == BSP_MASK_OF(BSP_CONTENTS_SKY) &&
                   BSPZ_WATER == BSP_MASK_OF(BSP_CONTENTS_WATER) &&
                   BSPZ_SLIME == BSP_MASK_OF(BSP_CONTENTS_SLIME) &&
                   BSPZ_LAVA == BSP_MASK_OF(BSP_CONTENTS_LAVA),
               "contents");
_Static_assert((int)BSPZ_PLAYER_CLIP == (int)BSP_MASK_PLAYER_CLIP &&
                   (int)BSPZ_MONSTER_CLIP == (int)BSP_MASK_MONSTER_CLIP &&
                   (int)BSPZ_SHOT_CLIP == (int)BSP_MASK_SHOT_CLIP,
               "clips");
_Static_assert((int)BSPZ_SYSTEM_FAILURE == (int)BSP_SYSTEM_FAILURE, "statuses");

#endif
