/* Opens a level and queries it, and neither compiles nor edits. */
#include <bspz.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    bspz_level *level = NULL;
    if (argc != 2 || bspz_open(argv[1], &level, NULL) != BSPZ_OK)
        return 1;
    const bspz_vec3 from = {0, 0, 64}, to = {0, 0, -4096};
    bspz_object object;
    bspz_sector sector;
    bspz_hit hit;
    uint32_t count = 0;
    const bool failed = bspz_get_object(level, 0, &object) ||
                        bspz_locate(level, BSPZ_WORLD, from, &sector) ||
                        bspz_order(level, BSPZ_WORLD, &(bspz_view){.eye = from}, NULL, 0, &count) ||
                        bspz_trace(level, BSPZ_WORLD, from, to, 0, BSPZ_SOLID, &hit);
    puts(!failed && hit.hit ? "hit" : "missed");
    bspz_close(level);
    return failed;
}
