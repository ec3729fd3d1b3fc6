// Resolves and tone-maps the HDR scene.

#if VERTEX

void main() { gl_Position = get_screen_corner(); }

#else

uniform vec4 parameters[2]; // the first is camera_parameters
#define EXPOSURE parameters[0].x
#define VIGNETTE parameters[1].x
#define TONE_MAPPED (WITH_NEUTRAL + WITH_ACES + WITH_AGX)

out vec4 pixel;

// Scales light whose largest channel is `peak` down to `target`, and desaturates it by the excess.
vec3 compress(vec3 light, float peak, float target) {
    return to_srgb(mix(vec3(target), light * (target / peak), 1.0 / (1.0 + 0.08 * (peak - target))));
}

// Exact for every colour that a screen can show.
vec3 tone_map_unlit(vec3 light) { return compress(light, max(max_component(light), 1.0), 1.0); }

#if WITH_NEUTRAL

// The shoulder of Khronos PBR Neutral. Light below the knee is shown exactly as it is.
vec3 tone_map(vec3 light) {
    const float knee = 0.8, headroom = 1.0 - knee;
    float peak = max(max_component(light), knee);
    return compress(light, peak, 1.0 - headroom * headroom / (peak + headroom - knee));
}

#elif WITH_ACES

// Stephen Hill's fit of the reference rendering and sRGB output transforms.
vec3 tone_map(vec3 light) {
    const mat3 inward = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 outward = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 v = inward * light * 1.7; // so that middle grey stays middle grey
    v = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
    return to_srgb(outward * v);
}

#elif WITH_AGX

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve.
vec3 tone_map(vec3 light) {
    const mat3 inset = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    vec3 x = clamp((log2(max(inset * light, 1e-10)) + 12.47393) / 16.5, 0.0, 1.0);
    x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return inverse(inset) * x;
}

#else

vec3 tone_map(vec3 light) { return light; }

#endif

// Weights bright samples less, or edges against bright areas would alias after tone mapping.
vec3 resolve(ivec2 position, out float unlit_fraction) {
    vec4 sum = vec4(0);
    unlit_fraction = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        vec4 texel = texelFetch(scene_color, position, i);
        vec3 light = min(texel.rgb, MAX_RADIANCE) * EXPOSURE;
        unlit_fraction += clamp(texel.a / UNLIT_ALPHA, 0.0, 1.0) / SAMPLES;
        sum += vec4(light, 1) / (1.0 + TONE_MAPPED * max_component(light));
    }
    return sum.rgb / sum.a;
}

void main() {
    ivec2 position = ivec2(gl_FragCoord.xy);
    float unlit_fraction;
    vec3 light = resolve(position, unlit_fraction);
#if WITH_BLUR
    vec4 blurred = texture(source, gl_FragCoord.xy / vec2(2 * textureSize(source, 0)));
    float blur = max(abs(get_blur_radius(parameters[0], position)), blurred.a);
    light = mix(light, blurred.rgb * EXPOSURE, smoothstep(0.5, 2.0, blur));
#endif
#if WITH_GLOW
    light += texture(glow_map, gl_FragCoord.xy / view.screen.xy).rgb * (GLOW_STRENGTH * EXPOSURE);
#endif
    vec3 color = mix(tone_map(light), tone_map_unlit(light), TONE_MAPPED * unlit_fraction);
    float from_centre = length(gl_FragCoord.xy / view.screen.xy - 0.5) * sqrt(2.0); // 1 in a corner
    pixel = vec4(color * max(1.0 - VIGNETTE * smoothstep(0.3, 1.0, from_centre), 0.0), 1);
}

#endif
