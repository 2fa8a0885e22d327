#include "light/faces.h"

#include "common/base/text.h"
#include "formats/bsp/faces.h"
#include "formats/bsp/textures.h"
#include "light/side_files.h"
#include "light/textures.h"
#include "light/winding.h"

#define USUAL_PHONG_ANGLE 89

/* Floats cannot place a sample within a unit of a face that is farther out. */
#define FARTHEST 4e6

/* Returns false for a face without area, or one that is out of range. */
static bool set_shape(light_job *job, const bsp_quake_face *stored, light_face *face)
{
    const bsp_vec3 origin = light_model_origin(job, face->model);
    const bsp_vec3 normal = bsp_vec3_unit(bsp_quake_face_normal(job->file, stored));
    const double distance = (double)job->file->planes.items[stored->plane].distance;
    face->normal = light_quad(normal);
    face->distance = (float)((stored->side ? -distance : distance) + bsp_vec3_dot(normal, origin));
    light_corner *const corners = job->corners + face->corners.first;
    bool is_sound = bsp_vec3_length(normal) > 0 && fabs(distance) < 2 * FARTHEST;
    for (uint32_t i = 0; i < face->corners.count; i++) {
        const bsp_vec3 at = bsp_quake_face_corner(job->file, stored, i);
        const bsp_vec3 edge = bsp_vec3_sub(
            bsp_quake_face_corner(job->file, stored, bsp_ring_next(i, face->corners.count)), at);
        const double length = bsp_vec3_length(edge);
        /* A very short edge has no direction worth trusting. */
        const bsp_vec3 along = bsp_vec3_scale(edge, length > 0.01 ? 1 / length : 0);
        corners[i] = (light_corner){.at = light_quad(bsp_vec3_add(at, origin)),
                                    .along = light_quad(along),
                                    .outward = light_quad(bsp_vec3_cross(normal, along)),
                                    .normal = face->normal,
                                    .length = (float)length,
                                    .neighbour = BSP_NONE};
        is_sound &= (double)light_greatest(light_abs(corners[i].at)) < FARTHEST;
    }
    const bsp_arena_mark mark = bsp_arena_here(job->arena);
    const light_winding winding = light_face_winding(job->arena, job, face);
    face->area = (float)bsp_loop_area(winding.items, winding.count);
    face->centre = light_quad(light_mean_corner(winding));
    bsp_arena_rewind(job->arena, mark);
    return is_sound && face->area > 0;
}

static void set_properties(const light_job *job, const bsp_quake_face *stored, light_face *face)
{
    const light_brush_keys *const model = &job->model_keys[face->model];
    const bsp_quake_texinfo *const texinfo = &job->file->texinfos.items[stored->texinfo];
    const char *const name = bsp_quake_texture_name(job->file, stored->texinfo);
    face->is_sky = bsp_text_starts_with(name, "sky");
    face->is_liquid = name[0] == '*';
    face->is_fence = name[0] == '{';
    face->has_lightmap = !(texinfo->flags & BSP_QUAKE_TEXINFO_SPECIAL) &&
                         !bsp_text_equal(name, "trigger") && !bsp_text_equal(name, "skip");
    face->channels = light_channels_of(
        light_given_or(face->keys->object_channel_mask,
                       light_given_or(model->object_channel_mask, LIGHT_USUAL_CHANNEL)));

    double angle = model->phong_angle > 0 ? model->phong_angle : face->keys->phong_angle;
    if (angle == 0 && (model->phong > 0 || face->keys->phong_group != 0))
        angle = USUAL_PHONG_ANGLE;
    face->phong_angle = (float)angle;
    if (face->is_fence || light_face_alpha(job, face) < 1)
        light_load_image(job, texinfo->texture);
}

bsp_status light_prepare_faces(light_job *job, bsp_bytes texinfo_flags, bsp_error *err)
{
    const bsp_quake_file *const file = job->file;
    const light_brush_keys *const *keys = NULL;
    const bsp_status status = light_read_texinfo_flags(job, texinfo_flags, &keys, err);
    if (status != BSP_OK)
        return status;
    light_prepare_textures(job);

    job->faces = BSP_NEW(job->arena, light_face, file->faces.count);
    uint32_t corners = 0;
    for (uint32_t i = 0; i < file->faces.count; i++) {
        const bsp_quake_face *const stored = &file->faces.items[i];
        job->faces[i] = (light_face){.corners = {corners, stored->surfedges.count},
                                     .model = BSP_NONE,
                                     .keys = keys[stored->texinfo]};
        corners += stored->surfedges.count;
    }
    job->corners = BSP_NEW(job->arena, light_corner, corners);
    for (uint32_t model = 0; model < file->models.count; model++) {
        const bsp_range own = file->models.items[model].faces;
        for (uint32_t i = own.first; i < bsp_range_end(own); i++) {
            light_face *const face = &job->faces[i];
            if (face->model != BSP_NONE)
                continue;
            face->model = model;
            if (set_shape(job, &file->faces.items[i], face))
                set_properties(job, &file->faces.items[i], face);
            else
                face->model = BSP_NONE;
        }
    }
    return BSP_OK;
}
