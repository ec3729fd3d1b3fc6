VARYING vec2 uv;

#if VERTEX

void main() {
    gl_Position = get_screen_corner();
    uv = gl_Position.xy * 0.5 + 0.5;
}

#else

out vec4 pixel;

void main() { pixel = texture(source, uv); }

#endif
