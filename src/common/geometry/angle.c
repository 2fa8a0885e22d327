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

/* For a tangent from 0 to 1. Halving the angle twice makes its Taylor series quick. */
static double small_angle(double tangent)
{
    enum { HALVINGS = 2, HIGHEST_POWER = 23 };
    for (int i = 0; i < HALVINGS; i++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double sum = 0;
    for (int power = HIGHEST_POWER; power > 0; power -= 2)
        sum = 1.0 / power - sum * tangent * tangent;
    return sum * tangent * (1 << HALVINGS) * (180 / M_PI);
}

double bsp_angle_of(double x, double y)
{
    const double across = fabs(x);
    const double up = fabs(y);
    double angle = across > 0 ? 45 : 0;
    if (up < across)
        angle = small_angle(up / across);
    else if (up > across)
        angle = 90 - small_angle(across / up);
    return copysign(x < 0 ? 180 - angle : angle, y);
}
