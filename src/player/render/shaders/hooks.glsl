// What a project's shader can use. Its code follows this and precedes all other files, so it sees
// none of their names.

struct Vertex {
    vec3 position, normal; // in the object's space, after animation
    vec2 uv;
    vec4 color;
    vec3 world_position; // an input only
};

struct Surface {
    vec3 base, emission, normal;
    float alpha, roughness, metalness;
    vec2 uv; // this and the rest are inputs only
    vec3 position, local_position, to_eye;
};

struct Pixel {
    vec3 color;
    vec2 uv, size; // these and the rest are inputs only
    vec4 area;
};

#if WITH_EFFECT
vec3 sample_screen(vec2 uv);
float sample_depth(vec2 uv);
#elif WITH_SHADE || WITH_DISPLACE
vec4 sample_texture(vec2 uv);
#endif

#if WITH_EFFECT || WITH_SHADE || WITH_DISPLACE

uniform vec4 hook_values[17]; // hook_uniforms
uniform samplerBuffer hook_overrides;
uniform sampler2D hook_image_0, hook_image_1, hook_image_2, hook_image_3;

// Each record of hook_overrides is a texel with a slot and a mask of the uniforms that its object
// sets, then a texel for each uniform. Returns the record's first value and its mask.
ivec2 find_overrides(int slot) {
    int low = 0, high = int(hook_values[16].y), stride = int(hook_values[16].z);
    while (low < high) {
        int middle = (low + high) / 2;
        ivec2 header = ivec2(texelFetch(hook_overrides, middle * stride).xy);
        if (header.x == slot) return ivec2(middle * stride + 1, header.y);
        if (header.x < slot) low = middle + 1;
        else high = middle;
    }
    return ivec2(0);
}

vec4 read_uniform(ivec2 record, int index) {
    return ((record.y >> index) & 1) != 0 ? texelFetch(hook_overrides, record.x + index) : hook_values[index];
}

// The vertex stage compiles the whole file, though it never calls shade().
#if VERTEX
#define discard
#define dFdx(x) (x)
#define dFdy(x) (x)
#define fwidth(x) (x)
#define HOOK_gl_FragCoord vec4(0)
#define HOOK_gl_FrontFacing true
#else
#define HOOK_gl_FragCoord gl_FragCoord
#define HOOK_gl_FrontFacing gl_FrontFacing
#endif

#endif
