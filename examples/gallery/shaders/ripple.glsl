// Waves travel up a mesh, with a stripe on each crest.
uniform float time;
uniform float amplitude = 0.06;            // range(0, 0.2)
uniform vec3 stripe = vec3(0.9, 0.9, 0.8); // color

float get_wave(vec3 position) { return sin(position.y * 18.0 - time * 4.0); }

void displace(inout Vertex vertex) { vertex.position += vertex.normal * amplitude * get_wave(vertex.position); }

void shade(inout Surface surface) {
    surface.base = mix(surface.base, stripe, smoothstep(0.5, 0.7, get_wave(surface.local_position)));
}
