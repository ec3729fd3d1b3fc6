// Prepended to every shader, after hooks.glsl.
// Each file holds both stages, selected by VERTEX. Positions are
// camera-relative, on the world's axes.

#if VERTEX
#define VARYING out
#else
#define VARYING in
#endif

const float PI = 3.14159265;
const int SAMPLES = WITH_ONE_SAMPLE == 1 ? 1 : 4;
const float MAX_RADIANCE = 60000.0; // fits a half float
const float GLOW_STRENGTH = 0.22;   // the fraction of blurred emission that is added to the image

// The scene's alpha, where positive, is the light above 1 that glows. Where negative, it is this
// constant times the fraction of the sample that is unlit, which blends as any alpha does.
const float UNLIT_ALPHA = -1.0 / 256.0;

layout(std140, row_major) uniform View {
    mat4 to_clip;
    vec4 right, up;   // the camera's axes; w: half the image's size, as in ph_camera_projection
    vec4 back;        // w: 1 in perspective
    vec4 screen;      // the scene's width and height, near, far
    vec4 viewport;     // the view's width and height
    vec4 sun_toward;  // w: a texel of a point light's shadow map
    vec4 sunlight;    // w: a texel of the sun's
    vec4 zenith;      // w: how much of the sky's light reaches surfaces
    vec4 horizon;     // w: how far below it the ground's colour is half reached
    vec4 skylight;    // the mean of the upper half
    vec4 ground;
    vec4 halo;        // round the sun; w: 1 if its disc shows
    mat4 to_sun;      // z is the depth in its maps
    vec4 cascades[4]; // widest first; xy: the camera's position in the map; z: 1 / width in metres, or 0
} view;

uniform samplerBuffer items;
uniform sampler2D base_map, glow_map, source;
#if WITH_ONE_SAMPLE
uniform sampler2D scene_color, scene_depth;
#else
uniform sampler2DMS scene_color, scene_depth;
#endif

float max_component(vec3 v) { return max(v.x, max(v.y, v.z)); }
float square(float x) { return x * x; }

vec3 to_srgb(vec3 light) {
    light = clamp(light, 0.0, 1.0);
    return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light,
               lessThan(light, vec3(0.0031308)));
}

vec3 from_srgb(vec3 color) {
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

float get_view_depth(vec3 at) { return -dot(at, view.back.xyz); }

// From the depth buffer's value to metres.
float linearize_depth(float depth) {
    float near = view.screen.z, far = view.screen.w;
    return view.back.w > 0.0 ? near * far / mix(far, near, depth) : mix(near, far, depth);
}

#if VERTEX

// From (0, 0) to (1, 1), for gpu_draw_quads.
vec2 get_quad_corner() {
    int corner = gl_VertexID % 6;
    return vec2(0x32 >> corner & 1, 0x2c >> corner & 1);
}

vec4 read_item(int texels, int index) { return texelFetch(items, gl_VertexID / 6 * texels + index); }

// For gpu_draw_fullscreen: one triangle, on the far plane.
vec4 get_screen_corner() { return vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 1, 1); }

// The texture coordinates that filtering can use without reaching a neighbour in an atlas.
vec4 get_uv_limits(vec4 window, bool has_region) {
    vec2 inset = 0.5 / vec2(textureSize(base_map, 0));
    vec2 from = window.xy, to = window.xy + window.zw;
    return has_region ? vec4(min(from, to) + inset, max(from, to) - inset) : vec4(-1e9, -1e9, 1e9, 1e9);
}

#else

#if WITH_PEELING || WITH_LAYER

const float NO_DEPTH = 1e30;

// Channel N is the view depth at which layer N ends, and the next one begins.
vec4 read_layer_ends() { return texelFetch(source, ivec2(gl_FragCoord.xy), 0); }

// Each fragment is in exactly one layer.
int find_layer(float depth) {
    return int(dot(vec4(greaterThan(vec4(depth), read_layer_ends())), vec4(1)));
}

// The output to blend with GL_MIN. A layer is thick enough to hold coplanar surfaces together.
vec4 peel_layer(float depth, int layer) {
    vec4 ends = layer == 0 ? vec4(NO_DEPTH) : read_layer_ends();
    if (layer == 0 || depth > ends[layer - 1]) ends[layer] = depth + 2e-4 * (abs(depth) + 1.0);
    return ends;
}

#endif

// The circle of confusion's radius, in pixels. Negative in front of the focal plane.
float get_blur_radius(vec4 camera, ivec2 pixel) {
    float nearest = 1.0;
    for (int i = 0; i < SAMPLES; i++) nearest = min(nearest, texelFetch(scene_depth, pixel, i).r);
    return clamp(camera.z * (1.0 - camera.y / linearize_depth(nearest)), -camera.w, camera.w);
}

#endif
