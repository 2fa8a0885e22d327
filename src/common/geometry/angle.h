/* Sines and cosines that have the same bits on every system, which libm's do not. */
#ifndef BSP_GEOMETRY_ANGLE_H
#define BSP_GEOMETRY_ANGLE_H

typedef struct bsp_turn {
    double cosine, sine;
} bsp_turn;

/* Exact at multiples of 90. The angle must be finite. */
bsp_turn bsp_turn_of(double degrees);

#endif
