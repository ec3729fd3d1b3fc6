#include "player/render/sky_uniforms.h"

// Colours are mixed as vectors here.
static ph_vec3 rgb(ph_color c) { return ph_v3(c.r, c.g, c.b); }

static float smoothstep(float from, float to, float x) {
    const float t = ph_clamp((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

// `heading` is the compass bearing of +Z, so by default +Z is south and +X is east.
static ph_vec3 get_sun_direction(const ph_sun *sun) {
    const float declination = 23.44f * ph_cos_deg(360 * (sun->day - 172) / 365.25f);
    const float hour_angle = 15 * (sun->hour - 12);
    const ph_vec3 at_equator = {-ph_cos_deg(declination) * ph_sin_deg(hour_angle),
                                ph_cos_deg(declination) * ph_cos_deg(hour_angle),
                                -ph_sin_deg(declination)};
    const ph_quat turn = ph_quat_from_angles(ph_v3(sun->latitude, sun->heading - 180, 0));
    return ph_quat_rotate(turn, at_equator);
}

// Returns the atmosphere's RGB transmittance for a sun direction whose Y is `height`.
static ph_vec3 get_transmittance(float height, float turbidity) {
    const float air_mass = 1 / (ph_max(height, 0) + 0.07f) - 0.4f;
    const float haze = 0.008f * turbidity;
    return ph_v3(ph_exp(-air_mass * (0.02f + haze)), ph_exp(-air_mass * (0.09f + haze)),
                 ph_exp(-air_mass * (0.22f + haze)));
}

static void fill_outdoor_sky(const ph_sky *sky, ph_vec3 toward, ph_vec3 sunlight,
                             view_uniforms *block) {
    const float day = smoothstep(-0.2f, 0.3f, toward.y);
    const float dusk = smoothstep(-0.2f, 0, toward.y) * (1 - smoothstep(0, 0.33f, toward.y));
    const float haze = 1 - ph_exp((1 - sky->turbidity) / 12);
    const ph_vec3 clear =
        ph_vec3_lerp(ph_v3(0.03f, 0.17f, 0.58f), ph_v3(0.42f, 0.46f, 0.52f), haze);
    const ph_vec3 zenith = ph_vec3_lerp(ph_v3(0.006f, 0.01f, 0.03f), clear, day);
    ph_vec3 horizon = ph_vec3_lerp(ph_v3(0.02f, 0.028f, 0.055f), ph_v3(0.5f, 0.66f, 0.88f), day);
    horizon = ph_vec3_lerp(horizon, ph_v3(0.7f, 0.34f, 0.17f), dusk * 0.7f);
    // Desaturated to approximate light that has bounced off the scene.
    const ph_vec3 skylight =
        ph_vec3_mul(ph_vec3_lerp(zenith, horizon, 0.62f), ph_v3(0.68f, 0.6f, 0.54f));
    const ph_vec3 direct = ph_vec3_scale(sunlight, ph_max(toward.y, 0) / (float)M_PI);
    const ph_vec3 on_ground = ph_vec3_add(ph_vec3_scale(direct, 0.5f), skylight);
    block->skylight = vec4_from_vec3(skylight, 0);
    block->zenith = vec4_from_vec3(zenith, 0);
    block->horizon = vec4_from_vec3(horizon, 0.035f);
    block->ground = vec4_from_vec3(ph_vec3_mul(on_ground, rgb(sky->ground_albedo)), 0);
    block->halo = vec4_from_vec3(ph_vec3_scale(sunlight, 0.08f + 0.2f * haze + 0.4f * dusk), 1);
}

static void fill_room_sky(const ph_room *room, view_uniforms *block) {
    block->zenith = vec4_from_color(room->ceiling, 0);
    block->horizon = vec4_from_color(room->wall, 0.25f);
    block->skylight = vec4_from_vec3(ph_vec3_lerp(rgb(room->wall), rgb(room->ceiling), 0.6f), 0);
    block->ground = vec4_from_color(room->floor, 0);
}

// Uniform light would make metal match the backdrop, so the horizon is brighter and the ground
// darker.
static void fill_backdrop_sky(ph_vec3 color, view_uniforms *block) {
    block->zenith = vec4_from_vec3(ph_vec3_scale(color, 0.8f), 0);
    block->horizon = vec4_from_vec3(ph_vec3_scale(color, 2.2f), 0.035f);
    block->skylight = vec4_from_vec3(color, 0);
    block->ground = vec4_from_vec3(ph_vec3_scale(color, 0.35f), 0);
}

void sky_fill_uniforms(const ph_sun *sun, const ph_sky *sky, view_uniforms *block) {
    ph_vec3 toward = PH_UP;
    ph_vec3 light = {0};
    if (sun->model == PH_SUN_DAYLIGHT) {
        toward = get_sun_direction(sun);
        light = ph_vec3_scale(get_transmittance(toward.y, sky->turbidity),
                              smoothstep(-0.02f, 0.03f, toward.y));
    } else if (sun->model == PH_SUN_AUTHORED && ph_vec3_length(sun->toward) > 0) {
        toward = ph_vec3_normalize(sun->toward);
        light = ph_v3(1, 1, 1);
    }
    light = ph_vec3_scale(ph_vec3_mul(light, rgb(sun->color)), sun->irradiance);
    block->sun_toward = vec4_from_vec3(toward, 0);
    block->sunlight = vec4_from_vec3(light, 0);

    if (sky->kind == PH_SKY_ROOM) {
        fill_room_sky(&sky->room, block);
    } else if (sky->kind == PH_SKY_COLOR) {
        fill_backdrop_sky(rgb(sky->color), block);
    } else {
        fill_outdoor_sky(sky, toward, light, block);
    }
    block->zenith.w = sky->ambient;
}
