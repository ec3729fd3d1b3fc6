// Depth of field, at half size. The first pass halves the scene and puts each pixel's blur in its
// alpha. The second, WITH_BLUR, gathers every pixel whose blur reaches this one.

#if VERTEX

void main() { gl_Position = get_screen_corner(); }

#else

uniform vec4 parameters[1]; // camera_parameters
out vec4 result;

#if WITH_BLUR

const int TAPS = 48;
const float GOLDEN_ANGLE = 2.39996323;

// The alpha is the largest blur that nearer things spread over this pixel.
void main() {
    vec2 size = vec2(textureSize(source, 0));
    vec4 centre = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    float widest = parameters[0].w;
    vec3 mean = centre.rgb;
    float spread = 0.0;
    for (int i = 1; i <= TAPS; i++) {
        float reach = widest * sqrt(float(i) / TAPS);
        vec2 offset = vec2(cos(i * GOLDEN_ANGLE), sin(i * GOLDEN_ANGLE)) * reach / 2.0;
        vec4 tap = texelFetch(source, ivec2(clamp(gl_FragCoord.xy + offset, vec2(0), size - 0.5)), 0);
        // A background sample contributes only within this pixel's own blur radius.
        float blur = abs(min(tap.a, centre.a));
        float coverage = smoothstep(reach - 1.0, reach + 1.0, blur);
        mean = mix(mean, tap.rgb, coverage / float(i + 1));
        spread = max(spread, tap.a < centre.a ? coverage * (blur - reach) : 0.0);
    }
    result = vec4(mean, spread);
}

#else

// Blurred pixels get more weight, since sharp ones are read from the full-size scene.
void main() {
    float total = 0.0;
    result = vec4(0);
    for (int i = 0; i < 4; i++) {
        ivec2 pixel = ivec2(gl_FragCoord.xy) * 2 + ivec2(i & 1, i >> 1);
        pixel = min(pixel, ivec2(view.screen.xy) - 1);
        float blur = get_blur_radius(parameters[0], pixel), weight = min(square(blur), 2.0) + 0.05;
        vec3 light = texelFetch(scene_color, pixel, 0).rgb + texelFetch(scene_color, pixel, SAMPLES - 1).rgb;
        result += vec4(min(light / 2.0, 20.0), blur) * weight;
        total += weight;
    }
    result /= total;
}

#endif
#endif
