/* Slow, plain answers about one face, by other methods than those under test. */
#ifndef BSP_TESTS_UNIT_QUERY_BRUTE_H
#define BSP_TESTS_UNIT_QUERY_BRUTE_H

#include "query/contact.h"

/* Where from + fraction * move passes through the face, for a fraction from 0 up; else HUGE_VAL. */
double brute_crossing(const bsp_trace_face *trace_face, bsp_vec3 from, bsp_vec3 move);

double brute_distance(const bsp_trace_face *trace_face, bsp_vec3 point);

/* Whether the sphere or box, grown by the margin, touches the face between two fractions. */
bool brute_touches(bsp_arena *scratch, const bsp_trace_face *trace_face, const bsp_body *body,
                   double margin, double start, double end);

#endif
