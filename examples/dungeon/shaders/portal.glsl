// A vortex on a disc, which is dim and still until the heroes have the key.
uniform bool is_open = false;
uniform vec3 glow = vec3(1.6, 0.5, 5); // color
uniform float time;

void shade(inout Surface surface) {
    vec2 at = surface.local_position.xz * 2.0;
    float phase = 3.0 * atan(at.y, at.x) + 11.0 * length(at) + (is_open ? 5.0 * time : 0.0);
    float arms = pow(0.5 + 0.5 * sin(phase), 3.0);
    surface.emission = glow * (arms * length(at) + 0.03) * (is_open ? 1.0 : 0.06);
}
