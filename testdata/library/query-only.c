/* Opens a level and queries it, and neither compiles nor edits. */
#include <bspz.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    bspz_level *level = NULL;
    if (argc != 2 || bspz_open(argv[1], &level, NULL) != BSPZ_OK)
        return 1;
    const bspz_vec3 from = {0, 0, 64};
    const bspz_vec3 to = {0, 0, -4096};
    bspz_object object;
    bspz_sector sector;
    bspz_hit hit;
    bspz_body body = {.centre = from, .mask = BSPZ_PLAYER_CLIP, .own_object = BSPZ_NONE};
    bspz_face_changes changes;
    uint32_t count = 0;
    const bool failed = bspz_get_object(level, 0, &object) ||
                        bspz_get_face_changes(level, &changes) ||
                        bspz_slide(level, &body, &(bspz_vec3){1, 0, 0}, 1, 18, NULL, NULL) ||
                        bspz_get_triangles(level, BSPZ_WORLD, 0, 64, 64, NULL, 0, &count) ||
                        bspz_locate(level, BSPZ_WORLD, from, &sector) ||
                        bspz_order(level, BSPZ_WORLD, &(bspz_view){.eye = from}, NULL, 0, &count) ||
                        bspz_trace(level, BSPZ_WORLD, from, to, 0, BSPZ_SOLID, &hit);
    puts(!failed && hit.hit ? "hit" : "missed");
    bspz_close(level);
    return failed;
}
