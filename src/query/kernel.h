/* The inner loops of the queries, which are compiled for each kind of processor. All kernels give
 * the same answers. */
#ifndef BSP_QUERY_KERNEL_H
#define BSP_QUERY_KERNEL_H

#include "query/body.h"
#include "query/bvh.h"

typedef struct bsp_index bsp_index;
typedef struct bsp_trace_face bsp_trace_face;

/* Returns the fraction of the move at which the search is now to end; below 0 to end it at once. */
typedef double bsp_face_visitor(void *context, uint32_t face);

/* A search for the faces along a body's path. It visits each face whose bounds come within the
 * skin of the body's bounds once, and perhaps a few more. */
typedef struct bsp_search {
    const bsp_body *body;
    uint32_t mask; /* Faces of other contents may be left out. */
    double end;    /* A fraction of the move, at most 1. */
    bool in_order; /* The nearer come mostly first. Otherwise the order is the same everywhere. */
    bsp_face_visitor *visit;
    void *context;
} bsp_search;

/* The result of testing a ray against faces. A doubt, as at a seam, is settled by ray.h. */
typedef enum bsp_ray_verdict { BSP_RAY_CLEAR, BSP_RAY_BLOCKED, BSP_RAY_IN_DOUBT } bsp_ray_verdict;

typedef struct bsp_crossing {
    double fraction;
    const bsp_trace_face *trace_face;
    bool from_behind;
} bsp_crossing;

typedef struct bsp_query_kernel {
    void (*find_faces)(const bsp_index *index, uint32_t model, const bsp_search *search);
    /* The same search in a BVH of the caller's own, whose items stand for the faces. */
    void (*find_in_bvh)(const bsp_index *index, const bsp_bvh *bvh, const bsp_search *search);

    /* These take the body's centre for a ray. The second sets `first` if that is blocked. */
    bsp_ray_verdict (*any_crossing)(const bsp_index *index, uint32_t model, const bsp_body *ray,
                                    uint32_t mask);
    bsp_ray_verdict (*first_crossing)(const bsp_index *index, uint32_t model, const bsp_body *ray,
                                      uint32_t mask, bsp_crossing *first);
} bsp_query_kernel;

bsp_query_kernel bsp_query_portable_kernel(void);
bsp_query_kernel bsp_query_avx2_kernel(void); /* Only if bsp_has_avx2(). */

#endif
