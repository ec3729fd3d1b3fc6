// Meshes. Without WITH_COLOR it draws only their shape, for a shadow map or a silhouette.

uniform vec4 parameters[17]; // surface_parameters
#define ORIGIN parameters[4].xyz
#define FIRST_SLOT int(parameters[4].w)
#define CAMERA_RIGHT parameters[5].xyz
#define CAMERA_UP parameters[6].xyz
#define PART_POSE mat3x4(parameters[7], parameters[8], parameters[9])
#define BASE parameters[10].rgb
#define OPACITY parameters[10].a
#define EMISSION parameters[11].rgb
#define ALPHA_CUTOFF parameters[11].a
#define ROUGHNESS parameters[12].x
#define METALNESS parameters[12].y
#define SPECULAR parameters[12].z
#define TRANSMISSION parameters[12].w
#define HAS_NORMAL_MAP (parameters[13].x > 0.0)
#define BLENDS_ALPHA (parameters[13].y > 0.0)
#define JOINT int(parameters[13].z)
#define INSTANCE_COUNT (WITH_INSTANCES == 1 ? int(parameters[13].w) : 1)
#define NORMAL_SCALE parameters[14].x
#define OCCLUSION_STRENGTH parameters[14].y
#define DRAWS_MIRRORED (parameters[14].z > 0.0)
#define DEPTH_LAYER int(parameters[14].w)
#define FIRST_MORPH_WEIGHT int(parameters[15].x)
#define MORPH_TARGET_COUNT int(parameters[15].y)
#define VERTEX_COUNT int(parameters[15].z)
#define SPECULAR_COLOR parameters[16].rgb

VARYING vec3 at, normal;
VARYING vec2 uv;
VARYING vec4 tint;
flat VARYING vec4 uv_limits;
flat VARYING vec3 emission;
flat VARYING vec2 opacity_and_cutoff;
#if WITH_TANGENTS
VARYING vec3 tangent, bitangent;
#endif
#if WITH_MAP_UVS
VARYING vec2 normal_uv, metal_rough_uv, emission_uv, occlusion_uv;
#else
#define normal_uv uv
#define metal_rough_uv uv
#define emission_uv uv
#define occlusion_uv uv
#endif
#if WITH_SHADE
VARYING vec3 local_position;
flat VARYING ivec2 overrides;
#endif

// Straight alpha.
vec4 sample_texture(vec2 position) {
#if WITH_TEXTURE
    vec4 texel = texture(base_map, position);
    return vec4(texel.rgb / max(texel.a, 1e-3), texel.a);
#else
    return vec4(1);
#endif
}

#if VERTEX

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_tangent;
layout(location = 3) in vec4 vertex_tint;
#if WITH_SKIN
layout(location = 4) in uvec4 vertex_joints;
layout(location = 5) in vec4 vertex_weights;
#endif
layout(location = 6) in vec2 vertex_uv;
#if WITH_MAP_UVS
layout(location = 7) in vec2 vertex_normal_uv;
layout(location = 8) in vec2 vertex_metal_rough_uv;
layout(location = 9) in vec2 vertex_emission_uv;
layout(location = 10) in vec2 vertex_occlusion_uv;
#endif
#if WITH_EXTRA_JOINTS
layout(location = 11) in uvec4 vertex_extra_joints;
layout(location = 12) in vec4 vertex_extra_weights;
#endif

const vec4 CLIPPED = vec4(2, 2, 2, 1);

uniform samplerBuffer poses, styles, joints, morph_weights, morph_deltas;
uniform isamplerBuffer slots, first_joints;

mat3x4 get_joint(int index) {
    return mat3x4(texelFetch(joints, 3 * index), texelFetch(joints, 3 * index + 1),
                  texelFetch(joints, 3 * index + 2));
}

mat3x4 get_part_joint(int slot) {
    return get_joint(texelFetch(first_joints, slot).r + JOINT + gl_InstanceID % INSTANCE_COUNT);
}

// The vertex's position, normal and tangent, as columns.
mat3 morph_vertex(int slot) {
    mat3 vertex = mat3(vertex_position, vertex_normal, vertex_tangent.xyz);
#if WITH_MORPH
    int first_weight = texelFetch(first_joints, slot).g + FIRST_MORPH_WEIGHT;
    for (int target = 0; target < MORPH_TARGET_COUNT; target++) {
        float weight = texelFetch(morph_weights, first_weight + target).r;
        if (weight == 0.0) continue;
        int delta = 3 * (target * VERTEX_COUNT + gl_VertexID);
        for (int i = 0; i < 3; i++) vertex[i] += weight * texelFetch(morph_deltas, delta + i).xyz;
    }
#endif
    return vertex;
}

mat3x4 blend_joints(int slot, uvec4 indices, vec4 weights) {
    ivec4 j = texelFetch(first_joints, slot).r + ivec4(indices);
    return get_joint(j.x) * weights.x + get_joint(j.y) * weights.y + get_joint(j.z) * weights.z +
           get_joint(j.w) * weights.w;
}

// From the geometry to the mesh's space.
mat3x4 get_part_transform(int slot) {
#if WITH_EXTRA_JOINTS
    float primary_weight = 1.0 - dot(vertex_extra_weights, vec4(1));
    return blend_joints(slot, vertex_joints, vertex_weights * primary_weight) +
           blend_joints(slot, vertex_extra_joints, vertex_extra_weights);
#elif WITH_SKIN
    return blend_joints(slot, vertex_joints, vertex_weights);
#elif WITH_JOINT
    return get_part_joint(slot);
#else
    return PART_POSE;
#endif
}

vec3 transform_normal(mat3 m, vec3 n) {
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return cofactors * n * (dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
}

// Keeps the scale, and any mirror as a flip from side to side.
mat3 face_camera(mat3 m) {
    return mat3(CAMERA_RIGHT * length(m[0]) * (determinant(m) < 0.0 ? -1.0 : 1.0),
                CAMERA_UP * length(m[1]), cross(CAMERA_RIGHT, CAMERA_UP) * length(m[2]));
}

void main() {
    int slot = texelFetch(slots, FIRST_SLOT + gl_InstanceID / INSTANCE_COUNT).r;
    mat4x3 pose = transpose(mat3x4(texelFetch(poses, 3 * slot), texelFetch(poses, 3 * slot + 1),
                                   texelFetch(poses, 3 * slot + 2)));
    vec4 color = texelFetch(styles, 4 * slot), glow = texelFetch(styles, 4 * slot + 1);
    vec4 window = texelFetch(styles, 4 * slot + 2), rest = texelFetch(styles, 4 * slot + 3);
    mat3 axes = rest.z > 0.0 ? face_camera(mat3(pose)) : mat3(pose);

    mat3x4 part = get_part_transform(slot);
    mat3 vertex = morph_vertex(slot), to_world = axes * mat3(transpose(part));
    Vertex v = Vertex(vec4(vertex[0], 1) * part, vec3(0), vertex_uv, vertex_tint, vec3(0));
    normal = normalize(transform_normal(to_world, vertex[1]));
#if WITH_SHADE
    local_position = vec4(vertex_position, 1) * PART_POSE;
    overrides = find_overrides(slot);
#endif
#if WITH_DISPLACE
    v.normal = normalize(transform_normal(mat3(transpose(part)), vertex[1]));
    v.world_position = axes * v.position + pose[3];
    load_uniforms(find_overrides(slot));
    user0displace(v);
    normal = normalize(transform_normal(axes, v.normal));
#endif
    at = axes * v.position + (pose[3] - ORIGIN);
    gl_Position = vec4(at, 1) * mat4(parameters[0], parameters[1], parameters[2], parameters[3]);
#if WITH_SKIN || WITH_JOINT
    if (part == mat3x4(0)) gl_Position = CLIPPED; // hidden, but a point would still be rasterised
#endif
#if WITH_MIRRORING
    bool mirrored = determinant(mat3(get_part_joint(slot))) < 0.0;
    if (mirrored != DRAWS_MIRRORED) gl_Position = CLIPPED;
#endif
#if WITH_TANGENTS
    tangent = normalize(to_world * vertex[2]) * sign(window.z);
    bitangent = normalize(to_world * cross(vertex[1], vertex[2])) * sign(vertex_tangent.w * window.w);
#endif
    uv = window.xy + v.uv * window.zw;
#if WITH_MAP_UVS
    normal_uv = window.xy + vertex_normal_uv * window.zw;
    metal_rough_uv = window.xy + vertex_metal_rough_uv * window.zw;
    emission_uv = window.xy + vertex_emission_uv * window.zw;
    occlusion_uv = window.xy + vertex_occlusion_uv * window.zw;
#endif
    uv_limits = get_uv_limits(window, rest.w > 0.0);
    tint = vec4(mix(BASE, color.rgb, color.a), 1) * v.color;
    emission = mix(EMISSION, glow.rgb, glow.a);
    opacity_and_cutoff = vec2(OPACITY * rest.x, rest.y > 0.0 ? rest.y : ALPHA_CUTOFF);
}

#else

uniform sampler2D normal_map, metal_rough_map, emission_map, occlusion_map;

layout(location = 0, index = 0) out vec4 light;
#if WITH_BLENDING && WITH_COLOR
layout(location = 0, index = 1) out vec4 transmittance;
#endif

vec3 get_facing_normal() { return normalize(gl_FrontFacing ? normal : -normal); }

// A shadow map is shared between views, so it must not depend on the camera.
vec3 get_eye_direction() {
#if WITH_COLOR || WITH_PEELING
    return view.back.w > 0.0 ? normalize(-at) : view.back.xyz;
#else
    return get_facing_normal();
#endif
}

#if WITH_LIGHTING

// The directions of the normal map's X and Y. A mesh without tangents gets them from how the
// texture lies on the screen.
mat2x3 get_tangents(vec3 n) {
#if WITH_TANGENTS
    return mat2x3(tangent, bitangent);
#else
    vec3 across_y = cross(dFdy(at), n), across_x = cross(n, dFdx(at));
    float side = dot(dFdx(at), across_y) < 0.0 ? -1.0 : 1.0;
    vec3 along_u = across_y * dFdx(normal_uv.x) + across_x * dFdy(normal_uv.x);
    vec3 along_v = across_y * dFdx(normal_uv.y) + across_x * dFdy(normal_uv.y);
    return side * mat2x3(along_u * inversesqrt(dot(along_u, along_u) + 1e-30),
                         -along_v * inversesqrt(dot(along_v, along_v) + 1e-30));
#endif
}

// `n` faces the viewer. On a back face the whole mapped normal is reversed, as in glTF.
vec3 map_normal(vec3 n) {
    vec3 bent = texture(normal_map, normal_uv).xyz * 2.0 - 1.0;
    vec3 tilt = get_tangents(n) * bent.xy * (gl_FrontFacing ? NORMAL_SCALE : -NORMAL_SCALE);
    // A zero tangent in a file normalizes to NaN, which fails the comparison.
    return HAS_NORMAL_MAP && dot(tilt, tilt) >= 0.0 ? normalize(tilt + max(bent.z, 1e-3) * n) : n;
}

// Replaces `surface.base` with the reflected radiance, and returns the transmittance.
vec3 illuminate(inout Surface surface) {
    LitPoint s;
    s.at = at;
    s.to_eye = get_eye_direction();
    s.facing = get_facing_normal();
    s.normal = surface.normal;
    s.roughness = surface.roughness;
    s.occlusion = 1.0;
#if WITH_MAPS
    s.occlusion = mix(1.0, texture(occlusion_map, occlusion_uv).r, OCCLUSION_STRENGTH);
#endif
#if WITH_SPECULAR_GLOSSINESS
    s.specular = SPECULAR_COLOR * from_srgb(texture(metal_rough_map, metal_rough_uv).rgb);
    vec3 body = surface.base * (1.0 - max_component(s.specular));
#else
    s.specular = mix(vec3(SPECULAR), surface.base, surface.metalness);
    vec3 body = surface.base * (1.0 - surface.metalness);
#endif
    s.diffuse = body * (1.0 - TRANSMISSION);
    surface.base = shade(s);
    // The path through glass is longer at grazing angles, and crosses two interfaces.
    float slant = 1.0 / max(abs(dot(s.facing, s.to_eye)), 0.3);
    vec3 clear = 1.0 - mirrored(s);
    return pow(clamp(body, 1e-6, 1.0), vec3(slant)) * clear * clear * TRANSMISSION;
}

#endif

// The material's values at this fragment.
Surface read_surface() {
    vec4 base = tint * sample_texture(clamp(uv, uv_limits.xy, uv_limits.zw));
    Surface surface = Surface(base.rgb, WITH_LIGHTING == 1 ? emission : vec3(0), get_facing_normal(), base.a,
                              ROUGHNESS, METALNESS, uv, at + ORIGIN, vec3(0), vec3(0));
#if WITH_MAPS
    vec4 finish = texture(metal_rough_map, metal_rough_uv);
    surface.normal = map_normal(surface.normal);
    surface.roughness = WITH_SPECULAR_GLOSSINESS == 1 ? 1.0 - (1.0 - ROUGHNESS) * finish.a : ROUGHNESS * finish.g;
    surface.metalness *= finish.b;
    surface.emission *= texture(emission_map, emission_uv).rgb;
#endif
#if WITH_SHADE
    surface.local_position = local_position;
    surface.to_eye = get_eye_direction();
    load_uniforms(overrides);
    user0shade(surface);
    surface.normal = normalize(surface.normal);
    surface.alpha = clamp(surface.alpha, 0.0, 1.0);
    surface.roughness = clamp(surface.roughness, 0.0, 1.0);
    surface.metalness = clamp(surface.metalness, 0.0, 1.0);
#endif
    return surface;
}

void main() {
    Surface surface = read_surface();
    vec3 through = vec3(0), glow = surface.emission;
#if WITH_LIGHTING
    through = illuminate(surface);
#endif
    vec4 base = vec4(surface.base + glow, surface.alpha);
#if WITH_LAYER
    if (find_layer(get_view_depth(at)) != DEPTH_LAYER) discard;
#endif
#if WITH_CUTOUT
    if (base.a < opacity_and_cutoff.y) discard;
#endif
    float cover = opacity_and_cutoff.x * (BLENDS_ALPHA ? base.a : 1.0);
    light = clamp(vec4(base.rgb, max_component(glow) - 1.0), 0.0, MAX_RADIANCE);
#if !WITH_COLOR
    light = vec4(1);
#elif !WITH_LIGHTING
    if (light.a == 0.0) light.a = UNLIT_ALPHA;
#endif
#if WITH_PEELING
    if (cover <= 0.0) discard;
    light = peel_layer(get_view_depth(at), DEPTH_LAYER);
#elif WITH_BLENDING && WITH_COLOR
    light *= cover;
    transmittance = mix(vec4(1), vec4(through, max_component(through)), cover);
#elif WITH_BLENDING
    // Ordered 2×2 dithering, which shadow filtering turns into partial shadow.
    ivec2 texel = ivec2(gl_FragCoord.xy) & 1;
    float needed = (float((texel.x ^ texel.y) * 2 + texel.y) + 0.5) / 4.0;
    if (cover * (1.0 - 0.85 * TRANSMISSION) < needed) discard;
#endif
}

#endif
