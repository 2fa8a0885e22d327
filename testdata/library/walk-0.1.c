/* Rolls a sphere through a level from the player's start, sliding along whatever it meets, and
 * prints where it is after each step.
 *
 *     cc walk.c $(pkg-config --cflags --libs bspz) -o walk && ./walk sample.bspz
 */
#include <bspz.h>
#include <stdio.h>
#include <string.h>

enum { STEPS = 400, STEPS_A_TURN = 80, MOST_SLIDES = 4 };

static const double radius = 16;

static bspz_vec3 add_scaled(bspz_vec3 a, bspz_vec3 b, double factor)
{
    return (bspz_vec3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static double dot(bspz_vec3 a, bspz_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* Goes as far as it can, then spends the rest of the move along the surface that stopped it. */
static bspz_vec3 slide(const bspz_level *level, bspz_vec3 at, bspz_vec3 move)
{
    const uint32_t mask = BSPZ_SOLID | BSPZ_SKY;
    bspz_hit hit;
    if (bspz_collide(level, BSPZ_WORLD, at, radius, mask, &hit) == BSPZ_OK && hit.hit)
        at = add_scaled(at, hit.normal, hit.depth);

    for (int i = 0; i < MOST_SLIDES; i++) {
        if (bspz_trace(level, BSPZ_WORLD, at, add_scaled(at, move, 1), radius, mask, &hit) !=
            BSPZ_OK)
            break;
        at = add_scaled(at, move, hit.fraction);
        if (!hit.hit)
            break;
        move = add_scaled(move, move, -hit.fraction);
        move = add_scaled(move, hit.normal, -dot(move, hit.normal));
    }
    return at;
}

static bool find_start(const bspz_level *level, bspz_entity *entity)
{
    for (uint32_t i = 0; bspz_get_entity(level, i, entity) == BSPZ_OK; i++) {
        const char *const name = bspz_entity_value(level, i, "classname");
        if (name && strcmp(name, "info_player_start") == 0)
            return true;
    }
    return false;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "Usage: walk FILE.bspz\n");
        return 2;
    }
    bspz_level *level = NULL;
    bspz_error error;
    if (bspz_open(argv[1], &level, &error) != BSPZ_OK) {
        fprintf(stderr, "%s: %s\n", error.file, error.message);
        return 1;
    }
    bspz_entity start;
    if (!find_start(level, &start)) {
        fprintf(stderr, "%s: no info_player_start\n", argv[1]);
        bspz_close(level);
        return 1;
    }

    bspz_vec3 at = start.origin;
    bspz_vec3 move = {12, 5, -4}; /* Ahead, aside and down. */
    for (int step = 1; step <= STEPS; step++) {
        at = slide(level, at, move);
        printf("%.4f %.4f %.4f\n", at.x, at.y, at.z);
        if (step % STEPS_A_TURN == 0)
            move = (bspz_vec3){-move.y, move.x, move.z};
    }
    bspz_close(level);
    return 0;
}
