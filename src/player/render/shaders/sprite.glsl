VARYING vec2 uv;
flat VARYING vec4 color, uv_limits;
flat VARYING float covers, depth;

uniform vec4 parameters[1]; // x: the depth layer

#if VERTEX

void main() {
    vec4 position = read_item(4, 0), window = read_item(4, 2), rest = read_item(4, 3);
    vec2 corner = get_quad_corner();
    float c = cos(position.w), s = sin(position.w);
    vec2 offset = mat2(c, s, -s, c) * ((corner - 0.5) * vec2(1, -1) * rest.xy);
    gl_Position = view.to_clip * vec4(position.xyz + view.right.xyz * offset.x + view.up.xyz * offset.y, 1);
    uv = WITH_TEXTURE == 1 ? window.xy + corner * window.zw : corner * 2.0 - 1.0;
    uv_limits = get_uv_limits(window, rest.w > 0.0);
    color = read_item(4, 1);
    covers = rest.z;
    depth = get_view_depth(position.xyz);
}

#else

layout(location = 0, index = 0) out vec4 light;
layout(location = 0, index = 1) out vec4 transmittance;

void main() {
#if WITH_TEXTURE
    vec4 texel = texture(base_map, clamp(uv, uv_limits.xy, uv_limits.zw)) * color.a;
#else
    vec4 texel = vec4(square(max(1.0 - dot(uv, uv), 0.0)) * color.a);
#endif
#if WITH_LAYER
    if (find_layer(depth) != int(parameters[0].x)) discard;
#endif
    light.rgb = clamp(texel.rgb * color.rgb, 0.0, MAX_RADIANCE);
    light.a = mix(max(max_component(light.rgb) - 1.0, 0.0), UNLIT_ALPHA * texel.a, covers);
    transmittance = vec4(1.0 - texel.a * covers);
}

#endif
