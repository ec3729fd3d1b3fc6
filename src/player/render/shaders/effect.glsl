// Runs a project's screen effect on the tone-mapped image in `source`.

VARYING vec2 screen_uv; // (0, 0) is the top left

#if VERTEX

void main() {
    vec4 corner = get_screen_corner();
    gl_Position = corner;
    screen_uv = corner.xy * vec2(0.5, -0.5) + 0.5;
}

#else

uniform vec4 parameters[1]; // the camera's area

out vec4 result;

vec3 sample_screen(vec2 uv) { return from_srgb(textureLod(source, vec2(uv.x, 1.0 - uv.y), 0.0).rgb); }

float sample_depth(vec2 uv) {
    vec2 position = clamp(vec2(uv.x, 1.0 - uv.y) * view.screen.xy, vec2(0), view.screen.xy - 0.5);
    return linearize_depth(texelFetch(scene_depth, ivec2(position), 0).r);
}

void main() {
    Pixel pixel = Pixel(sample_screen(screen_uv), screen_uv, view.viewport.xy, parameters[0]);
    load_uniforms(ivec2(0));
    user0shade(pixel);
    result = vec4(to_srgb(pixel.color), 1);
}

#endif
