VARYING vec3 ray;

#if VERTEX

void main() {
    gl_Position = get_screen_corner();
    // Parallel rays would all sample one colour, so an orthographic camera uses a fixed field of
    // view.
    vec2 spread = vec2(view.right.w, view.up.w) * (view.back.w > 0.0 ? 1.0 : 0.3 / view.up.w);
    vec2 position = gl_Position.xy * spread;
    ray = view.right.xyz * position.x + view.up.xyz * position.y - view.back.xyz;
}

#else

out vec4 light;

void main() {
    vec3 direction = normalize(ray);
    vec3 from_sun = direction - view.sun_toward.xyz;
    float off = dot(from_sun, from_sun);
    vec3 sun = view.halo.rgb * (0.6 / (1.0 + 12.0 * off) + 2.0 / (1.0 + 500.0 * off)) +
               view.sunlight.rgb * (20.0 * view.halo.w * (1.0 - smoothstep(1.0e-4, 1.6e-4, off)));
    light = vec4(sample_sky(direction.y, 0.0) + sun * smoothstep(-0.02, 0.0, direction.y), 0);
}

#endif
