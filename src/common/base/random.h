/* Seeded random numbers (SplitMix64), the same on every system. */
#ifndef BSP_BASE_RANDOM_H
#define BSP_BASE_RANDOM_H

#include <stdint.h>

typedef struct bsp_random {
    uint64_t state; /* Any seed will do. */
} bsp_random;

static inline uint64_t bsp_random_bits(bsp_random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline uint32_t bsp_random_below(bsp_random *random, uint32_t limit)
{
    return (uint32_t)((bsp_random_bits(random) >> 32) * limit >> 32);
}

static inline double bsp_random_between(bsp_random *random, double low, double high)
{
    return low + (high - low) * ((double)(bsp_random_bits(random) >> 11) * 0x1p-53);
}

#endif
