VARYING vec2 uv, from_centre;
flat VARYING vec4 color, uv_limits;
flat VARYING vec3 shape; // half its size less the corners' radius, and that radius

#if VERTEX

void main() {
    vec4 area = read_item(5, 0), window = read_item(5, 2), rest = read_item(5, 3);
    vec4 clip = read_item(5, 4);
    vec2 position = clamp(area.xy + get_quad_corner() * area.zw, clip.xy, max(clip.xy, clip.zw));
    vec2 corner = (position - area.xy) / area.zw;
    gl_Position = vec4((position / view.viewport.xy * 2.0 - 1.0) * vec2(1, -1), 0, 1);
    from_centre = (corner - 0.5) * area.zw;
    shape = vec3(0.5 * area.zw - rest.x, rest.x);
    color = read_item(5, 1);
#if WITH_TEXTURE
    // The bias keeps a row of pixels that lies exactly between two texels on one of them.
    uv = window.xy + corner * window.zw + 0.002 / vec2(textureSize(base_map, 0));
    uv_limits = get_uv_limits(window, true);
#else
    color.rgb = to_srgb(color.rgb);
#endif
}

#else

out vec4 pixel;

void main() {
    float outside = length(max(abs(from_centre) - shape.xy, 0.0)) - shape.z;
    float cover = shape.z > 0.0 ? clamp(0.5 - outside, 0.0, 1.0) : 1.0;
#if WITH_TEXTURE
    vec4 texel = texture(base_map, clamp(uv, uv_limits.xy, uv_limits.zw));
    pixel = vec4(to_srgb(texel.rgb / max(texel.a, 0.001) * color.rgb), texel.a * color.a * cover);
#else
    pixel = vec4(color.rgb, color.a * cover);
#endif
}

#endif
