// Each line is a thin quad with soft edges, which tests its own depth against the scene's.

uniform vec4 parameters[1];
#define EYE parameters[0].xyz
#define SCENE_SCALE (view.screen.xy / view.viewport.xy)
#define WIDTH parameters[0].w

noperspective VARYING float across, depth;
flat VARYING vec4 color;
flat VARYING float on_top;

#if VERTEX

// Moves `end` along the line until it is on the inner side of a plane of clip space.
vec4 clip_line(vec4 end, vec4 other, vec4 plane) {
    float here = dot(end, plane), there = dot(other, plane);
    return here < 0.0 && there > 0.0 ? mix(end, other, here / (here - there)) : end;
}

void main() {
    vec4 from = read_item(3, 0);
    vec4 a = view.to_clip * vec4(from.xyz - EYE, 1);
    vec4 b = view.to_clip * vec4(read_item(3, 1).xyz - EYE, 1);
    const vec4 planes[5] = vec4[](vec4(0, 0, 1, 1), vec4(1, 0, 0, 1.1), vec4(-1, 0, 0, 1.1),
                                  vec4(0, 1, 0, 1.1), vec4(0, -1, 0, 1.1));
    bool outside = false;
    for (int i = 0; i < 5; i++) {
        outside = outside || max(dot(a, planes[i]), dot(b, planes[i])) <= 0.0;
        a = clip_line(a, b, planes[i]);
        b = clip_line(b, a, planes[i]);
    }
    vec3 start = a.xyz / a.w, end = b.xyz / b.w;
    vec2 along = normalize((end.xy - start.xy) * view.viewport.xy + vec2(1e-6, 0));
    vec2 corner = get_quad_corner();
    vec3 position = mix(start, end, corner.x);
    across = (corner.y - 0.5) * (WIDTH + 1.0);
    depth = position.z * 0.5 + 0.5;
    position.xy += vec2(-along.y, along.x) * across * 2.0 / view.viewport.xy;
    gl_Position = outside ? vec4(2, 2, 0, 1) : vec4(position.xy, 0, 1);
    color = read_item(3, 2);
    color.rgb = to_srgb(color.rgb);
    on_top = from.w;
}

#else

out vec4 pixel;

void main() {
    float scene = linearize_depth(texelFetch(scene_depth, ivec2(gl_FragCoord.xy * SCENE_SCALE), 0).r);
    // Depth bias, so that a line on a surface is visible.
    float bias = 0.002 * scene + min(WIDTH * 1.5 * fwidth(scene), 0.03 * scene);
    float visibility = max(on_top, float(linearize_depth(min(depth, 1.0)) < scene + bias && depth <= 1.0));
    pixel = vec4(color.rgb, color.a * visibility * clamp(WIDTH / 2.0 + 0.5 - abs(across), 0.0, 1.0));
}

#endif
