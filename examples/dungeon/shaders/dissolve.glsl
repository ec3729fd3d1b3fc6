// A skeleton's surface, which burns away as `dissolve` goes from 0 to 1.
uniform float dissolve = 0.0; // range(0, 1)
uniform float grain = 9.0; // range(1, 30)
uniform vec3 edge = vec3(0.1, 2, 8); // color
uniform vec3 eyes = vec3(8, 0.4, 0.1); // color

// From 0 to 1, in blotches.
float sample_noise(vec3 p) {
    return 0.5 + dot(sin(p + 1.7 * sin(p.yzx * 1.3)), vec3(1.0 / 6.0));
}

void shade(inout Surface surface) {
    float remaining = sample_noise(surface.local_position * grain) - mix(-0.16, 1.0, dissolve);
    if (remaining < 0.0) discard;
    float heat = 1.0 - smoothstep(0.0, 0.16, remaining);
    surface.emission = edge * heat;
    if (surface.base.r > 0.99 && surface.base.g < 0.01) surface.emission = eyes; // pure red
    surface.base *= 0.6 * (1.0 - heat);
}

// The remains rise like smoke.
void displace(inout Vertex vertex) { vertex.position.y += dissolve * dissolve * 0.9; }
