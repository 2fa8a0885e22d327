#include "common/geometry/convex_triangles.h"

static bsp_vec3 rounded(const bsp_ear_cutter *self, uint32_t corner)
{
    const bsp_vec3 at = self->corners[corner];
    return bsp_vec3_of((double)(float)at.x, (double)(float)at.y, (double)(float)at.z);
}

static double area_of(const bsp_ear_cutter *self, const uint32_t triangle[3])
{
    const bsp_vec3 first = rounded(self, triangle[0]);
    const bsp_vec3 doubled = bsp_vec3_cross(bsp_vec3_sub(rounded(self, triangle[1]), first),
                                            bsp_vec3_sub(rounded(self, triangle[2]), first));
    return bsp_vec3_dot(doubled, self->normal) / 2;
}

/* The ear whose tip is at a position in the rest of the ring. */
static void ear_at(const bsp_ear_cutter *self, uint32_t tip, uint32_t triangle[3])
{
    const uint32_t positions[] = {bsp_ring_previous(tip, self->rest.count), tip,
                                  bsp_ring_next(tip, self->rest.count)};
    for (int i = 0; i < 3; i++)
        triangle[i] = (self->rest.first + positions[i]) % self->count;
}

/* The lesser of the two areas that the cut parts, over the square of its length. */
static double quality_of_ear(const bsp_ear_cutter *self, uint32_t tip)
{
    uint32_t ear[3];
    ear_at(self, tip, ear);
    const double area = area_of(self, ear);
    const bsp_vec3 cut = bsp_vec3_sub(rounded(self, ear[2]), rounded(self, ear[0]));
    const double squared = bsp_vec3_dot(cut, cut);
    return squared > 0 ? fmin(area, self->rest_area - area) / squared : 0;
}

bsp_ear_cutter bsp_ear_cutter_of(const bsp_vec3 *corners, uint32_t count, bsp_vec3 normal)
{
    bsp_ear_cutter self = {corners, count, normal, {0, count}, 0};
    for (uint32_t i = 2; i < count; i++)
        self.rest_area += area_of(&self, (const uint32_t[]){0, i - 1, i});
    uint32_t best = 0;
    double best_quality = 0;
    for (uint32_t tip = 0; count > 3 && tip < count; tip++) {
        const double quality = quality_of_ear(&self, tip);
        if (quality > best_quality) {
            best_quality = quality;
            best = tip;
        }
    }
    self.rest.first = best;
    return self;
}

bool bsp_cut_ear(bsp_ear_cutter *cutter, uint32_t triangle[3])
{
    while (cutter->rest.count >= 3) {
        const uint32_t last = cutter->rest.count - 1;
        const bool cuts_first = quality_of_ear(cutter, 0) >= quality_of_ear(cutter, last);
        ear_at(cutter, cuts_first ? 0 : last, triangle);
        const double area = area_of(cutter, triangle);
        cutter->rest = (bsp_range){cutter->rest.first + cuts_first, last};
        cutter->rest_area -= area;
        if (area > 0)
            return true;
    }
    return false;
}
