// glTF materials, with their textures, samplers and images.
#include "core/asset/gltf.h"

enum {
    GLTF_NEAREST = 9728,
    GLTF_LINEAR = 9729,
    GLTF_NEAREST_MIPMAP_NEAREST = 9984,
    GLTF_LINEAR_MIPMAP_NEAREST = 9985,
    GLTF_NEAREST_MIPMAP_LINEAR = 9986,
    GLTF_LINEAR_MIPMAP_LINEAR = 9987,
    GLTF_CLAMP_TO_EDGE = 33071,
    GLTF_MIRRORED_REPEAT = 33648,
};

static ph_image_id load_image(gltf_reader *r, gltf_object image) {
    if (!image.json) return (ph_image_id){0};
    ph_image_id *cached = &r->images[image.index];
    if (cached->id) return *cached;
    const char *uri = gltf_get_string(image, "uri", NULL);
    const gltf_object view = gltf_follow(image, "bufferView", r->root, "bufferViews");
    if (!uri && !view.json) gltf_reject(image, "it has neither a uri nor a bufferView");
    const ph_bytes bytes = uri ? gltf_read_uri(r, image, uri) : gltf_read_view(r, view);
    const bool is_file = uri && strncmp(uri, "data:", strlen("data:")) != 0;
    const char *name =
        is_file ? uri : ph_arena_format(&r->builder->scratch, "images[%u]", image.index);
    return *cached = builder_add_image(r->builder, bytes, name);
}

static ph_wrap get_wrap(gltf_object sampler, const char *key) {
    switch (gltf_get_uint(sampler, key, 0)) {
    case GLTF_CLAMP_TO_EDGE: return PH_WRAP_CLAMP;
    case GLTF_MIRRORED_REPEAT: return PH_WRAP_MIRROR;
    default: return PH_WRAP_REPEAT;
    }
}

static ph_sampler read_sampler(gltf_object sampler) {
    const bool nearest = gltf_get_uint(sampler, "magFilter", GLTF_LINEAR) == GLTF_NEAREST;
    const uint32_t filter = gltf_get_uint(
        sampler, "minFilter", nearest ? GLTF_NEAREST_MIPMAP_NEAREST : GLTF_LINEAR_MIPMAP_LINEAR);
    const bool nearest_texel = filter == GLTF_NEAREST || filter == GLTF_NEAREST_MIPMAP_NEAREST ||
                               filter == GLTF_NEAREST_MIPMAP_LINEAR;
    const bool nearest_level =
        filter == GLTF_NEAREST_MIPMAP_NEAREST || filter == GLTF_LINEAR_MIPMAP_NEAREST;
    return (ph_sampler){
        .magnification = nearest ? PH_SAMPLING_NEAREST : PH_SAMPLING_LINEAR,
        .minification = nearest_texel ? PH_SAMPLING_NEAREST : PH_SAMPLING_LINEAR,
        .mipmap = filter == GLTF_NEAREST || filter == GLTF_LINEAR ? PH_MIPMAP_NONE
                  : nearest_level                                 ? PH_MIPMAP_NEAREST
                                                                  : PH_MIPMAP_LINEAR,
        .wrap_u = get_wrap(sampler, "wrapS"),
        .wrap_v = get_wrap(sampler, "wrapT"),
    };
}

static gltf_uv_source read_uv_source(gltf_object texture_info) {
    const gltf_object transform = gltf_get_extension(texture_info, "KHR_texture_transform");
    float offset[] = {0, 0}, scale[] = {1, 1};
    gltf_get_floats(transform, "offset", offset, 2);
    gltf_get_floats(transform, "scale", scale, 2);
    const float degrees = gltf_get_float(transform, "rotation", 0) / PH_RADIANS_PER_DEGREE;
    const float cosine = ph_cos_deg(degrees), sine = ph_sin_deg(degrees);
    return (gltf_uv_source){
        .set = gltf_get_uint(transform, "texCoord", gltf_get_uint(texture_info, "texCoord", 0)),
        .u_axis = {cosine * scale[0], -sine * scale[0]},
        .v_axis = {sine * scale[1], cosine * scale[1]},
        .offset = {offset[0], offset[1]},
        .rotation_degrees = degrees,
    };
}

static float get_fraction(gltf_object object, const char *key, float fallback) {
    return ph_clamp(gltf_get_float(object, key, fallback), 0, 1);
}

static ph_color make_color(const float rgb[3], float scale) {
    return (ph_color){ph_clamp(rgb[0], 0, 1) * scale, ph_clamp(rgb[1], 0, 1) * scale,
                      ph_clamp(rgb[2], 0, 1) * scale};
}

static void read_alpha(gltf_object material, float alpha_factor, ph_material *m) {
    static const char *const names[] = {"OPAQUE", "MASK", "BLEND"};
    static const ph_alpha modes[] = {PH_ALPHA_IGNORE, PH_ALPHA_CUTOUT, PH_ALPHA_BLEND};
    const float unreachable_alpha = 2;
    m->alpha = modes[gltf_get_option(material, "alphaMode", names, PH_COUNT(names))];
    if (m->alpha == PH_ALPHA_BLEND) m->opacity = alpha_factor;
    if (m->alpha != PH_ALPHA_CUTOUT) return;
    // An opacity would blend, so the factor is folded into the cutoff.
    const float cutoff = gltf_get_float(material, "alphaCutoff", m->alpha_cutoff);
    m->alpha_cutoff = cutoff <= 0             ? 0
                      : cutoff > alpha_factor ? unreachable_alpha
                                              : cutoff / alpha_factor;
}

static void read_optics(gltf_object material, ph_material *m) {
    const gltf_object transmission = gltf_get_extension(material, "KHR_materials_transmission");
    m->transmission = get_fraction(transmission, "transmissionFactor", 0);
    if (gltf_has(transmission, "transmissionTexture"))
        builder_warn(material.builder,
                     "the transmissionTexture of KHR_materials_transmission is left out");
    const gltf_object refraction = gltf_get_extension(material, "KHR_materials_ior");
    if (!refraction.json) return;
    m->ior = ph_clamp(gltf_get_float(refraction, "ior", m->ior), 1, 4);
    const float amplitude = (m->ior - 1) / (m->ior + 1);
    m->specular = amplitude * amplitude;
}

// Also gives the textureInfo of the base and the metallic-roughness map.
static void read_workflow(gltf_object material, ph_material *m, ph_map_settings *settings,
                          gltf_object maps[PH_MAP_COUNT]) {
    const gltf_object glossy = gltf_get_extension(material, "KHR_materials_pbrSpecularGlossiness");
    float base[] = {1, 1, 1, 1};
    if (glossy.json) {
        float specular[] = {1, 1, 1};
        gltf_get_floats(glossy, "diffuseFactor", base, 4);
        gltf_get_floats(glossy, "specularFactor", specular, 3);
        maps[PH_MAP_BASE] = gltf_get_object(glossy, "diffuseTexture");
        maps[PH_MAP_METAL_ROUGH] = gltf_get_object(glossy, "specularGlossinessTexture");
        m->roughness = 1 - get_fraction(glossy, "glossinessFactor", 1);
        settings->workflow = PH_WORKFLOW_SPECULAR_GLOSSINESS;
        settings->specular_color = make_color(specular, 1);
    } else {
        const gltf_object metallic = gltf_get_object(material, "pbrMetallicRoughness");
        gltf_get_floats(metallic, "baseColorFactor", base, 4);
        maps[PH_MAP_BASE] = gltf_get_object(metallic, "baseColorTexture");
        maps[PH_MAP_METAL_ROUGH] = gltf_get_object(metallic, "metallicRoughnessTexture");
        m->metalness = get_fraction(metallic, "metallicFactor", 1);
        m->roughness = get_fraction(metallic, "roughnessFactor", 1);
    }
    m->base = make_color(base, 1);
    read_alpha(material, ph_clamp(base[3], 0, 1), m);
}

static void read_emission(gltf_object material, ph_material *m) {
    float factor[] = {0, 0, 0};
    gltf_get_floats(material, "emissiveFactor", factor, 3);
    const float strength = gltf_get_float(
        gltf_get_extension(material, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    m->emission = make_color(factor, ph_clamp(strength, 0, 1e6f));
}

const gltf_material *gltf_load_material(gltf_reader *r, gltf_object material) {
    gltf_material *cached =
        &r->materials[material.json ? material.index : gltf_get_length(r->root, "materials")];
    if (cached->loaded) return cached;
    gltf_object maps[PH_MAP_COUNT] = {
        [PH_MAP_NORMAL] = gltf_get_object(material, "normalTexture"),
        [PH_MAP_EMISSION] = gltf_get_object(material, "emissiveTexture"),
        [PH_MAP_OCCLUSION] = gltf_get_object(material, "occlusionTexture"),
    };
    ph_map_settings settings = {
        .normal_scale = gltf_get_float(maps[PH_MAP_NORMAL], "scale", 1),
        .occlusion_strength = get_fraction(maps[PH_MAP_OCCLUSION], "strength", 1),
    };
    ph_material m;
    ph_type_initialize(&ph_type_ph_material, &m);
    read_workflow(material, &m, &settings, maps);
    read_emission(material, &m);
    read_optics(material, &m);
    m.two_sided = gltf_get_bool(material, "doubleSided", false);
    m.unlit = gltf_get_extension(material, "KHR_materials_unlit").json;

    ph_image_id *const images[PH_MAP_COUNT] = {&m.texture, &m.normal_map, &m.metal_rough_map,
                                               &m.emission_map, &m.occlusion_map};
    for (ph_map map = 0; map < PH_MAP_COUNT; map++) {
        if (maps[map].json) gltf_require(maps[map], "index");
        const gltf_object texture = gltf_follow(maps[map], "index", r->root, "textures");
        *images[map] = load_image(r, gltf_follow(texture, "source", r->root, "images"));
        settings.samplers[map] = read_sampler(gltf_follow(texture, "sampler", r->root, "samplers"));
        cached->uv_sources[map] = read_uv_source(maps[maps[map].json ? map : PH_MAP_BASE]);
    }
    m.filter = settings.samplers[PH_MAP_BASE].magnification;
    m.wrap = settings.samplers[PH_MAP_BASE].wrap_u;
    cached->index =
        builder_add_material(r->builder, gltf_get_string(material, "name", ""), &m, &settings);
    cached->opaque = m.alpha == PH_ALPHA_IGNORE;
    cached->loaded = true;
    return cached;
}
