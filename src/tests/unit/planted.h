/* Right levels for tests to spoil, and the faults that the verifier then finds in them. */
#ifndef BSP_TESTS_UNIT_PLANTED_H
#define BSP_TESTS_UNIT_PLANTED_H

#include "tests/unit/sketch.h"

#include "tree/build.h"

/* A room with a sky, a pool, a ramp, a block that makes T-junctions, detail, and a door. With a
 * crack, the room is sealed by plugs. */
bsp_level planted_room(bsp_arena *arena, bsp_tree_kind tree, double crack);
bsp_level planted_solid_room(void **state);
bsp_level planted_sector_room(void **state);
bsp_level planted_cracked_room(void **state);

/* A closed room, with a closed block and a sheet in it. */
bsp_level planted_mesh_room(void **state);

/* On the level as it reads back from a file. */
bsp_verdict planted_verdict(const bsp_level *level, uint32_t workers);

/* The first fault of that check whose message holds the words. Fails the test if there is none. */
bsp_finding planted_expect(const bsp_level *level, bsp_check check, const char *words);

bsp_plane_ref planted_axial_plane(bsp_level *level, int axis, double units);

/* Moves one edge of an axial ring outward. */
void planted_widen(bsp_level *level, const bsp_ring *ring, double units);

/* The leaf of the world that has the most faces. */
bsp_leaf *planted_busiest_leaf(const bsp_level *level);

#endif
