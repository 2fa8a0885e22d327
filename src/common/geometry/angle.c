#include "common/geometry/angle.h"

#include <math.h>

/* Taylor series, which reach a double's precision within an eighth of a circle. */
static bsp_turn small_turn(double radians)
{
    enum { HIGHEST_POWER = 18 };
    const double square = radians * radians;
    double cosine = 1;
    double sine = 1;
    for (int power = HIGHEST_POWER; power > 0; power -= 2) {
        cosine = 1 - cosine * square / (power * (power - 1));
        sine = 1 - sine * square / (power * (power + 1));
    }
    return (bsp_turn){cosine, sine * radians};
}

bsp_turn bsp_turn_of(double degrees)
{
    const double within_circle = fmod(degrees, 360);
    const int quarters = (int)lround(within_circle / 90);
    const double rest = within_circle - 90 * quarters;
    bsp_turn turn = rest == 0 ? (bsp_turn){1, 0} : small_turn(rest * (M_PI / 180));
    for (int i = 0; i < (quarters + 4) % 4; i++)
        turn = (bsp_turn){0 - turn.sine, turn.cosine};
    return turn;
}
