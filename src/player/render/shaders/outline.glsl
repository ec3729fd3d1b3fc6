// A line round the silhouette in `source`.

uniform vec4 parameters[2];
#define COLOR parameters[0].rgb
#define WIDTH parameters[0].a
#define AREA parameters[1] // of the screen, which holds the silhouette

#if VERTEX

void main() {
    vec2 margin = (WIDTH + 2.0) / view.viewport.xy;
    gl_Position = vec4(mix(AREA.xy - margin, AREA.zw + margin, get_quad_corner()) * 2.0 - 1.0, 0, 1);
}

#else

out vec4 pixel;

float sample_mask(vec2 offset) { return texture(source, (gl_FragCoord.xy + offset) / view.viewport.xy).r; }

void main() {
    float near = 0.0;
    for (int i = 0; i < 8; i++) near += sample_mask(WIDTH * vec2(cos(i * PI / 4.0), sin(i * PI / 4.0)));
    pixel = vec4(to_srgb(COLOR), min(near * 0.8, 1.0) * (1.0 - sample_mask(vec2(0))));
}

#endif
