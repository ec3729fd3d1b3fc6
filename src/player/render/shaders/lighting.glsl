// Surface shading: GGX specular and Lambert diffuse.
#if !VERTEX

// Sky radiance from a direction with height `y`. `blur` runs from 0 (mirror) to 1 (diffuse).
vec3 sample_sky(float y, float blur) {
    float low = square(square(square(1.0 - max(y, 0.0))));
    vec3 sharp = mix(mix(view.zenith.rgb, view.horizon.rgb, low), view.ground.rgb,
                     max(-y, 0.0) / (abs(y) + view.horizon.w + 0.5 * blur));
    return mix(sharp, mix(view.ground.rgb, view.skylight.rgb, 0.5 + 0.5 * y), blur);
}

#if WITH_LIGHTING

uniform samplerBuffer lights;
uniform isamplerBuffer tiles;
uniform sampler2DArrayShadow sun_shadows, light_shadows;

const int TILES_ACROSS = 32;
const float FACE_ZOOM = 0.98;

struct LitPoint {
    vec3 at, to_eye;
    vec3 normal;
    vec3 facing; // before normal mapping
    vec3 diffuse, specular;
    float roughness, occlusion;
};

float fresnel(float cosine) { return square(square(1.0 - cosine)) * (1.0 - cosine); }

// For an irradiance of 1. A light that spans `spread` radians has a wider highlight.
vec3 evaluate_brdf(LitPoint s, vec3 to_light, float spread) {
    vec3 halfway = normalize(to_light + s.to_eye);
    float n_dot_l = max(dot(s.normal, to_light), 0.0);
    float n_dot_v = max(dot(s.normal, s.to_eye), 1e-3);
    float alpha = min(square(s.roughness) + spread, 1.0);
    float peak = square(dot(s.normal, halfway)) * (square(alpha) - 1.0) + 1.0;
    float shine = square(alpha / peak) * 0.5 / mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha);
    vec3 mirror = mix(s.specular, vec3(min(50.0 * max_component(s.specular), 1.0)),
                      fresnel(max(dot(halfway, to_light), 0.0)));
    return (s.diffuse + mirror * shine) * (n_dot_l / PI);
}

// Four bilinear comparisons, which between them take each corner of a 2×2 pattern equally.
float sample_shadow(sampler2DArrayShadow maps, vec4 at, float texel) {
    vec4 a = vec4(0.5, 1.5, 0, 0) * texel, b = vec4(1.5, -0.5, 0, 0) * texel;
    return 0.25 * (texture(maps, at + a) + texture(maps, at - a) + texture(maps, at + b) +
                   texture(maps, at - b));
}

float get_sun_visibility(LitPoint s) {
#if WITH_SUN_SHADOWS
    mat3 rotation = mat3(view.to_sun);
    vec3 at = rotation * s.at;
    vec4 chosen = vec4(0, 0, 1, -1);
    for (int i = 0; i < 4; i++) {
        vec4 cascade = view.cascades[i];
        vec2 from_centre = abs(at.xy * cascade.z + cascade.xy - 0.5);
        if (max(from_centre.x, from_centre.y) < 0.495) chosen = vec4(cascade.xyz, i);
    }
    at += rotation * s.facing * (2.2 * view.sunlight.w / chosen.z);
    vec4 lookup = vec4(at.xy * chosen.z + chosen.xy, chosen.w, min(at.z + view.to_sun[3].z, 1.0));
    return max(sample_shadow(sun_shadows, lookup, view.sunlight.w), float(chosen.w < 0.0));
#else
    return 1.0;
#endif
}

float get_light_visibility(LitPoint s, int light, vec3 from_light, float far) {
#if WITH_LIGHT_SHADOWS
    vec2 maps = texelFetch(lights, light + 2).xy;
    float texel = view.sun_toward.w, near = maps.y;
    vec3 v = from_light + s.facing * (4.4 * texel * max_component(abs(from_light)));
    vec3 size = abs(v);
    vec4 face = size.x >= max_component(size) ? vec4(v.yzx, 0) : size.y >= size.z ? vec4(v.zxy, 2) : vec4(v, 4);
    float depth = abs(face.z);
    vec4 lookup = vec4(face.xy / depth * (FACE_ZOOM / 2.0) + 0.5, maps.x + face.w + float(face.z < 0.0),
                       far * (depth - near) / (depth * (far - near)));
    return max(sample_shadow(light_shadows, lookup, texel), float(maps.x < 0.0));
#else
    return 1.0;
#endif
}

vec3 sum_point_lights(LitPoint s) {
    vec3 sum = vec3(0);
#if WITH_LIGHTS
    ivec2 position = ivec2(gl_FragCoord.xy / view.screen.xy * TILES_ACROSS);
    int tile = position.y * TILES_ACROSS + position.x;
    int end = texelFetch(tiles, tile + 1).r;
    for (int i = texelFetch(tiles, tile).r; i < end; i++) {
        int light = 4 * texelFetch(tiles, i).r;
        vec4 sphere = texelFetch(lights, light), glow = texelFetch(lights, light + 1);
        vec3 to_light = sphere.xyz - s.at;
        float squared = max(dot(to_light, to_light), 1e-6);
        float inverse_distance = inversesqrt(squared);
        float fade = square(max(1.0 - square(squared / square(sphere.w)), 0.0));
        float strength = fade / max(squared, square(glow.w) + 1e-3);
        vec3 toward = to_light * inverse_distance;
#if WITH_MESH_LIGHTS
        vec2 cone = texelFetch(lights, light + 2).zw;
        vec4 beam = texelFetch(lights, light + 3);
        strength *= square(clamp(-dot(beam.xyz, toward) * cone.x + cone.y, 0.0, 1.0));
        if (beam.w > 0.0) {
            toward = -beam.xyz;
            strength = 1.0;
        }
#endif
        sum += glow.rgb * evaluate_brdf(s, toward, 0.002 + 0.5 * glow.w * inverse_distance) *
               (strength * get_light_visibility(s, light, -to_light, sphere.w));
    }
#endif
    return sum;
}

// The fraction of the environment light that the surface reflects.
vec3 mirrored(LitPoint s) {
    float grazing = min(50.0 * max_component(s.specular), 1.0 - s.roughness);
    return mix(s.specular, max(vec3(grazing), s.specular), fresnel(abs(dot(s.normal, s.to_eye))));
}

vec3 shade(LitPoint s) {
    vec3 mirror = mirrored(s);
    float blur = s.roughness * (2.0 - s.roughness);
    float bounce = mix(reflect(-s.to_eye, s.normal).y, s.normal.y, square(s.roughness));
    vec3 ambient = s.diffuse * (1.0 - mirror) * sample_sky(s.normal.y, 1.0) +
                   mirror * sample_sky(bounce, blur);
    return ambient * (view.zenith.w * s.occlusion) + sum_point_lights(s) +
           view.sunlight.rgb * evaluate_brdf(s, view.sun_toward.xyz, 0.004) * get_sun_visibility(s);
}

#endif
#endif
