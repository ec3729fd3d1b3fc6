// Bloom from emission above 1, which the scene's alpha holds, and from light above a threshold. The
// first pass downsamples it, and each WITH_BLUR pass blurs one axis.

uniform vec4 parameters[2];
#define DIRECTION parameters[0].xy
#define SIZE parameters[0].zw
#define BLOOM parameters[1].x
#define THRESHOLD parameters[1].y

#if VERTEX

void main() { gl_Position = get_screen_corner(); }

#else

out vec4 result;

void main() {
    vec4 sum = vec4(0);
#if WITH_BLUR
    for (int i = -7; i <= 7; i++) {
        float weight = exp(-0.55 * abs(i));
        sum += vec4(texture(glow_map, (gl_FragCoord.xy + DIRECTION * i) / SIZE).rgb, 1) * weight;
    }
#else
    for (int i = 0; i < 16; i++) {
        vec2 position = floor(gl_FragCoord.xy) + (vec2(i & 3, i >> 2) + 0.5) / 4.0;
        vec4 light = texelFetch(scene_color, ivec2(position / SIZE * view.screen.xy), 0);
        float peak = max(max_component(light.rgb), 1e-3);
        float excess = clamp(light.a, 0.0, 16.0) + clamp(peak - THRESHOLD, 0.0, 16.0) * (BLOOM / GLOW_STRENGTH);
        sum += vec4(light.rgb * (min(excess, MAX_RADIANCE) / peak), 1);
    }
#endif
    result = sum / sum.a;
}

#endif
