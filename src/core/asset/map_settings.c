#include <playhead/asset.h>

ph_map_settings ph_material_get_map_settings(const ph_material *material) {
    const ph_sampler sampler = {
        .magnification = material->filter,
        .minification = material->filter,
        .mipmap = material->filter == PH_SAMPLING_NEAREST ? PH_MIPMAP_NEAREST : PH_MIPMAP_LINEAR,
        .wrap_u = material->wrap,
        .wrap_v = material->wrap,
    };
    ph_map_settings settings = {.normal_scale = 1, .occlusion_strength = 1};
    for (ph_map map = 0; map < PH_MAP_COUNT; map++) settings.samplers[map] = sampler;
    return settings;
}
