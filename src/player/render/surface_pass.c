#include "player/render/surface_pass.h"

#include "player/render/gpu_cache.h"
#include "player/render/shader_cache.h"

// The `parameters` of surface.glsl.
typedef struct surface_parameters {
    ph_mat4 to_clip;
    ph_vec3 origin;
    float first_slot;
    ph_vec4 right, up; // the camera's axes, for billboards
    ph_affine part_pose;
    ph_color base;
    float opacity;
    ph_color emission;
    float alpha_cutoff;
    float roughness, metalness, specular, transmission;
    float has_normal_map, blends_alpha, joint, instance_count;
    float normal_scale, occlusion_strength, draws_mirrored, depth_layer;
    float first_morph_weight, morph_target_count, vertex_count, padding;
    ph_vec4 specular_color;
} surface_parameters;

// A part, and the instances of it that follow it in its mesh, for each object of a batch.
typedef struct part_run {
    const batch *objects;
    const ph_part *part;
    uint32_t instance_count;
    ph_material material;
    ph_map_settings settings;
} part_run;

static bool is_cut_out(object_kind kind, const ph_material *m) {
    return kind & KIND_CUT_OUT || m->alpha == PH_ALPHA_CUTOUT;
}

// A screen effect is no material's shader.
static uint32_t get_shader_flags(const render_context *s, const ph_material *m) {
    const uint32_t flags = shader_cache_get_flags(s->shaders, m->shader_id);
    return flags & PH_SHADER_IS_EFFECT ? 0 : flags;
}

static bool blends_alpha(const render_context *s, object_kind kind, const ph_geometry *geometry,
                         const ph_material *m) {
    const bool translucent = geometry->translucent ||
                             get_shader_flags(s, m) & PH_SHADER_USES_ALPHA ||
                             (m->texture.id && s->frame->images[m->texture.id - 1].translucent);
    return translucent && m->alpha == PH_ALPHA_BLEND && !is_cut_out(kind, m);
}

static bool is_transparent(const render_context *s, object_kind kind, const ph_geometry *geometry,
                           const ph_material *m) {
    return kind & KIND_FADED || m->opacity < 1 || m->transmission > 0 ||
           blends_alpha(s, kind, geometry, m);
}

static bool part_is_blended(const render_context *s, object_kind kind, const ph_part *part) {
    const ph_material material = kind_get_material(s->frame, kind, part);
    return kind & (KIND_OVER | KIND_UNDER) || is_transparent(s, kind, part->geometry, &material);
}

bool kind_may_glow(const render_context *s, object_kind kind) {
    const ph_mesh *mesh = kind_get_mesh(s->frame, kind);
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        const ph_material material = kind_get_material(s->frame, kind, &mesh->parts[i]);
        const ph_color emission = material.emission;
        if (emission.r > 1 || emission.g > 1 || emission.b > 1 ||
            get_shader_flags(s, &material) & PH_SHADER_USES_EMISSION)
            return true;
    }
    return kind & KIND_OWN_EMISSION;
}

bool is_part_in_pass(const render_context *s, surface_pass pass, object_kind kind,
                     const ph_part *part) {
    if (part->shadow == (pass == PASS_SHADOW ? PH_SHADOW_NONE : PH_SHADOW_ONLY)) return false;
    if (pass == PASS_SHADOW) return part->geometry->index_count > 0; // not lines or points
    if (pass == PASS_SILHOUETTE) return true;
    return part_is_blended(s, kind, part) == (pass == PASS_BLENDED);
}

static uint32_t get_map_features(const part_run *run) {
    const ph_geometry *geometry = run->part->geometry;
    const ph_material *m = &run->material;
    uint32_t features =
        run->settings.workflow == PH_WORKFLOW_SPECULAR_GLOSSINESS ? WITH_SPECULAR_GLOSSINESS : 0;
    if (!features && !m->normal_map.id && !m->metal_rough_map.id && !m->emission_map.id &&
        !m->occlusion_map.id)
        return 0;
    features |= WITH_MAPS | (m->normal_map.id && geometry->tangents ? WITH_TANGENTS : 0);
    for (ph_map map = 0; map < PH_MAP_COUNT; map++)
        features |= geometry->map_uvs[map] ? WITH_MAP_UVS : 0;
    return features;
}

static uint32_t get_shading_features(const render_context *s, surface_pass pass,
                                     const part_run *run) {
    const object_kind kind = run->objects->key;
    const ph_geometry *geometry = run->part->geometry;
    const ph_material *m = &run->material;
    const uint32_t texture = m->texture.id ? WITH_TEXTURE : 0;
    const uint32_t cutout = is_cut_out(kind, m) ? WITH_CUTOUT | texture : 0;
    if (pass == PASS_SILHOUETTE)
        return (texture || get_shader_flags(s, m)) && blends_alpha(s, kind, geometry, m)
                   ? WITH_CUTOUT | texture
                   : cutout;
    if (pass == PASS_SHADOW)
        return is_transparent(s, kind, geometry, m) ? WITH_BLENDING | texture | cutout : cutout;
    if (s->layering == WITH_PEELING) return WITH_PEELING | texture | cutout;
    const uint32_t features =
        WITH_COLOR | texture | cutout | (pass == PASS_BLENDED ? WITH_BLENDING | s->layering : 0);
    if (m->unlit || geometry->unlit) return features;
    return features | WITH_LIGHTING | s->lighting | get_map_features(run);
}

static uint32_t get_deformation_features(const render_context *s, const part_run *run) {
    if (kind_get_mesh(s->frame, run->objects->key)->joint_count == 0) return 0;
    const ph_geometry *geometry = run->part->geometry;
    return (geometry->influences ? WITH_SKIN : WITH_JOINT) |
           (geometry->extra_influences ? WITH_EXTRA_JOINTS : 0) |
           (geometry->morph_deltas ? WITH_MORPH : 0) |
           (run->part->may_mirror ? WITH_MIRRORING : 0) |
           (run->instance_count > 1 ? WITH_INSTANCES : 0);
}

static uint32_t get_hook_features(const render_context *s, surface_pass pass,
                                  const ph_material *m) {
    const uint32_t flags = get_shader_flags(s, m);
    const bool shades =
        flags & PH_SHADER_SHADES && (pass == PASS_SOLID || pass == PASS_BLENDED ||
                                     flags & (PH_SHADER_DISCARDS | PH_SHADER_USES_ALPHA));
    const uint32_t hooks =
        (shades ? WITH_SHADE : 0) | (flags & PH_SHADER_DISPLACES ? WITH_DISPLACE : 0);
    return hooks && m->texture.id ? hooks | WITH_TEXTURE : hooks;
}

static void bind_maps(const render_context *s, const part_run *run, uint32_t features) {
    const ph_material *m = &run->material;
    const ph_sampler *samplers = run->settings.samplers;
    if (features & WITH_TEXTURE) gpu_cache_bind_base_map(s, m, samplers[PH_MAP_BASE]);
    if (!(features & WITH_MAPS)) return;
    gpu_cache_bind_image(s, UNIT_NORMAL_MAP, m->normal_map, IMAGE_DATA, samplers[PH_MAP_NORMAL]);
    gpu_cache_bind_image(s, UNIT_METAL_ROUGH_MAP, m->metal_rough_map, IMAGE_DATA,
                         samplers[PH_MAP_METAL_ROUGH]);
    gpu_cache_bind_image(s, UNIT_EMISSION_MAP, m->emission_map, IMAGE_COLOR,
                         samplers[PH_MAP_EMISSION]);
    gpu_cache_bind_image(s, UNIT_OCCLUSION_MAP, m->occlusion_map, IMAGE_DATA,
                         samplers[PH_MAP_OCCLUSION]);
}

static void use_material(const render_context *s, const frustum *l, surface_pass pass,
                         const part_run *run, bool mirrored) {
    const ph_part *part = run->part;
    const ph_material *m = &run->material;
    const float reflectance = (m->ior - 1) / (m->ior + 1);
    surface_parameters parameters = {
        .to_clip = l->to_clip,
        .origin = l->origin,
        .first_slot = (float)run->objects->first,
        .right = s->block.right,
        .up = s->block.up,
        .part_pose = part->pose,
        .base = m->base,
        .opacity = m->opacity,
        .emission = m->emission,
        .alpha_cutoff = m->alpha_cutoff,
        .roughness = m->roughness,
        .metalness = m->metalness,
        .specular = ph_lerp(m->specular, reflectance * reflectance, m->transmission),
        .transmission = m->transmission,
        .has_normal_map = m->normal_map.id != 0,
        .blends_alpha = m->alpha == PH_ALPHA_BLEND && !is_cut_out(run->objects->key, m),
        .joint = (float)part->joint,
        .instance_count = (float)run->instance_count,
        .normal_scale = run->settings.normal_scale,
        .occlusion_strength = run->settings.occlusion_strength,
        .draws_mirrored = mirrored,
        .depth_layer = (float)s->depth_layer,
        .first_morph_weight = (float)part->first_morph_weight,
        .morph_target_count = (float)part->geometry->morph_target_count,
        .vertex_count = (float)part->geometry->vertex_count,
        .specular_color = vec4_from_color(run->settings.specular_color, 0),
    };
    const uint32_t hooks = get_hook_features(s, pass, m);
    const uint32_t features =
        get_shading_features(s, pass, run) | get_deformation_features(s, run) | hooks;
    bind_maps(s, run, features);
    if (hooks) {
        const shader_user user = {m->shader_id, PH_SCOPE_MATERIAL,
                                  kind_get_material_index(run->objects->key, part)};
        shader_cache_use(s, user, features, &parameters, sizeof parameters);
    } else {
        gpu_use(s->gpu, SHADER_SURFACE, features, &parameters, sizeof parameters);
    }
}

// `culled` is GL_FRONT, GL_BACK or GL_NONE.
static void draw_instances(const render_context *s, const part_run *run, GLenum culled) {
    (culled != GL_NONE ? glEnable : glDisable)(GL_CULL_FACE);
    if (culled != GL_NONE) glCullFace(culled);
    const ph_geometry *g = run->part->geometry;
    const bool coarse = run->objects->key & KIND_COARSE && g->coarse_count > 0;
    const GLenum mode = g->line_index_count    ? GL_LINES
                        : g->point_index_count ? GL_POINTS
                                               : GL_TRIANGLES;
    const uint32_t count =
        coarse ? g->coarse_count : g->index_count + g->line_index_count + g->point_index_count;
    if (mode == GL_POINTS) glPointSize(2 * get_line_width(s));
    glDrawElementsInstanced(
        mode, (GLsizei)count, GL_UNSIGNED_INT,
        gpu_offset(coarse ? g->index_count * sizeof(uint32_t) : 0),
        (GLsizei)PH_MIN((uint64_t)run->objects->count * run->instance_count, INT32_MAX));
    s->gpu->stats.draw_calls++;
}

// `mirrored` is whether the part's transform in its mesh reverses its winding.
static void draw_run(const render_context *s, const frustum *l, surface_pass pass,
                     const part_run *run, bool mirrored) {
    const object_kind kind = run->objects->key;
    use_material(s, l, pass, run, mirrored);
    gpu_cache_bind_geometry(s, run->part->geometry);
    glFrontFace(((kind & KIND_MIRRORED) != 0) != mirrored ? GL_CW : GL_CCW);
    const bool two_sided = kind & KIND_TWO_SIDED || run->part->two_sided ||
                           run->material.two_sided || pass == PASS_SHADOW ||
                           pass == PASS_SILHOUETTE;
    if (two_sided && pass == PASS_BLENDED && run->part->geometry->index_count > 0 &&
        !mesh_is_flat(kind_get_mesh(s->frame, kind))) {
        draw_instances(s, run, GL_FRONT);
        draw_instances(s, run, GL_BACK);
    } else {
        draw_instances(s, run, two_sided ? GL_NONE : GL_BACK);
    }
}

// Whether `other` differs from `part` only by its joint, which is `distance` after the part's.
static bool is_instance_of(const ph_part *part, const ph_part *other, uint32_t distance) {
    return other->joint == part->joint + distance && other->geometry == part->geometry &&
           !part->geometry->influences && other->material.id == part->material.id &&
           other->shadow == part->shadow && other->two_sided == part->two_sided &&
           other->first_morph_weight == part->first_morph_weight &&
           other->may_mirror == part->may_mirror &&
           is_pose_mirrored(&other->pose) == is_pose_mirrored(&part->pose);
}

uint32_t count_part_instances(const ph_mesh *mesh, uint32_t first_part) {
    const ph_part *part = &mesh->parts[first_part];
    uint32_t count = 1;
    while (first_part + count < mesh->part_count && is_instance_of(part, part + count, count))
        count++;
    return count;
}

void surfaces_draw_part(const render_context *s, const frustum *l, surface_pass pass,
                        const batch *b, const ph_part *part, uint32_t instance_count) {
    const ph_material material = kind_get_material(s->frame, b->key, part);
    const part_run run = {b, part, instance_count, material,
                          kind_get_map_settings(b->key, part, &material)};
    const bool mirrored = is_pose_mirrored(&part->pose);
    draw_run(s, l, pass, &run, mirrored);
    // The winding is fixed for a draw call, and a clip may have reversed it for some objects.
    if (part->may_mirror) draw_run(s, l, pass, &run, !mirrored);
}

// Every object of `b` hides the parts that `look` does.
static void draw_batch(const render_context *s, const frustum *l, surface_pass pass, const batch *b,
                       const ph_look *look) {
    const ph_mesh *mesh = kind_get_mesh(s->frame, b->key);
    for (uint32_t i = 0, count; i < mesh->part_count; i += count) {
        count = look->hidden_parts ? 1 : count_part_instances(mesh, i);
        if (!ph_look_hides_part(look, i) && is_part_in_pass(s, pass, b->key, &mesh->parts[i]))
            surfaces_draw_part(s, l, pass, b, &mesh->parts[i], count);
    }
}

void surfaces_draw_list(const render_context *s, const frustum *l, surface_pass pass,
                        const draw_list *list) {
    stream_bind(&list->slot_stream, UNIT_SLOTS, GL_R32I);
    for (uint32_t i = 0; i < list->batches.count; i++) {
        const batch *whole = &list->batches.items[i];
        const uint32_t *slots = list->slots.items, end = whole->first + whole->count;
        for (batch run = *whole; run.first < end; run.first += run.count) {
            const ph_look *look = frame_get_look(s->frame, slots[run.first]);
            run.count = whole->hides_parts ? 1 : whole->count;
            while (run.first + run.count < end &&
                   frame_get_look(s->frame, slots[run.first + run.count])->hidden_parts ==
                       look->hidden_parts)
                run.count++;
            draw_batch(s, l, pass, &run, look);
        }
    }
}
