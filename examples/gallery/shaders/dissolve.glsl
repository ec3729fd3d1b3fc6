// Burns a surface away as `dissolve` goes from 0 to 1.
uniform float dissolve = 0.0;          // range(0, 1)
uniform float grain = 7.0;             // range(1, 30)
uniform vec3 edge = vec3(6, 1.6, 0.3); // color

float hash(vec3 cell) { return fract(sin(dot(cell, vec3(12.9, 78.2, 37.7))) * 4375.85); }

float sample_noise(vec3 position) {
    vec3 cell = floor(position), t = smoothstep(0.0, 1.0, fract(position));
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        vec3 corner = vec3(i & 1, (i >> 1) & 1, i >> 2), weights = mix(1.0 - t, t, corner);
        sum += hash(cell + corner) * weights.x * weights.y * weights.z;
    }
    return sum;
}

void shade(inout Surface surface) {
    float remaining = sample_noise(surface.local_position * grain) - (dissolve * 1.1 - 0.1);
    if (remaining < 0.0) discard;
    surface.emission += edge * (1.0 - smoothstep(0.0, 0.08, remaining));
}
