VARYING vec2 texel;
flat VARYING vec4 color;

#if VERTEX

void main() {
    vec4 area = read_item(3, 0);
    vec2 offset = get_quad_corner() * area.zw;
    gl_Position = vec4(((area.xy + offset) / view.viewport.xy * 2.0 - 1.0) * vec2(1, -1), 0, 1);
    texel = read_item(3, 1).xy + offset;
    color = read_item(3, 2);
    color.rgb = to_srgb(color.rgb);
}

#else

out vec4 pixel;

void main() { pixel = vec4(color.rgb, color.a * texelFetch(source, ivec2(texel), 0).r); }

#endif
