/* Sines, cosines and angles that have the same bits on every system, which libm's do not. */
#ifndef BSP_GEOMETRY_ANGLE_H
#define BSP_GEOMETRY_ANGLE_H

typedef struct bsp_turn {
    double cosine, sine;
} bsp_turn;

/* Exact at multiples of 90. The angle must be finite. */
bsp_turn bsp_turn_of(double degrees);

/* As atan2, but in degrees, from -180 to 180. Exact at multiples of 45. */
double bsp_angle_of(double x, double y);

#endif
