// A screen effect that fades distant things.
uniform vec3 tint = vec3(0.02, 0.025, 0.05); // color
uniform float start = 7.0, end = 16.0;       // range(0, 50)

void shade(inout Pixel pixel) {
    pixel.color = mix(pixel.color, tint, smoothstep(start, end, sample_depth(pixel.uv)));
}
