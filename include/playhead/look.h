// How things look: the tables of a scene that a renderer draws. Members are named as files spell
// their keys, and each declaration gives the default, the range and the unit.
#ifndef PLAYHEAD_LOOK_H
#define PLAYHEAD_LOOK_H

#include <playhead/shader.h>

// clang-format off

PH_BUILTIN_ENUM(ph_shadow,
    PH_OPTION(PH_SHADOW_CAST, "cast"),
    PH_OPTION(PH_SHADOW_ONLY, "only"), // casts a shadow and is not seen
    PH_OPTION(PH_SHADOW_NONE, "none"));

/// An object's appearance. Nothing is drawn without a mesh.
PH_BUILTIN_STRUCT(ph_look,
    PH_FIELD(ph_mesh_id, mesh),
    PH_FIELD(ph_material_id, material), // for every part; none: each part's own
    PH_FIELD(ph_shadow, shadow),
    PH_FIELD(float, alpha_cutoff, .range = PH_BETWEEN(0, 1)), // 0: the material's
    PH_FIELD(float, fade, .range = PH_BETWEEN(0, 1)),         // 1 is invisible
    PH_FIELD(int32_t, order),                                 // higher sprites draw over lower ones
    PH_FIELD(ph_vec4, region), // of the texture: left, top, width, height, 0 to 1; zero: all of it
    PH_FIELD(ph_image_id, atlas, .flags = PH_RUNTIME), // a sprite's; see ph_look_material
    PH_FIELD(ph_color, color, .range = PH_AT_LEAST(0), .flags = PH_RUNTIME),
    PH_FIELD(ph_color, emission, .range = PH_AT_LEAST(0), .flags = PH_RUNTIME),
    PH_FIELD(bool, has_color, .flags = PH_RUNTIME),    // `color` replaces the materials' base
    PH_FIELD(bool, has_emission, .flags = PH_RUNTIME), // `emission` replaces theirs
    PH_FIELD(bool, hidden),
    PH_FIELD(bool, two_sided),
    PH_FIELD(bool, face_camera),
    PH_FIELD(bool, flip_x),
    PH_FIELD(bool, flip_y),
    PH_FIELD(bool, concealed, .flags = PH_RUNTIME), // under a hidden prefab instance; set by the world
    PH_FIELD(uint8_t, view_layer, .range = PH_BETWEEN(0, 31)), // a bit of a camera's `hidden_layers`
    PH_FIELD(uint64_t, hidden_parts, .flags = PH_RUNTIME)); // a bit for each part; set from ph_nodes

PH_BUILTIN_ENUM(ph_sampling,
    PH_OPTION(PH_SAMPLING_LINEAR, "linear"),
    PH_OPTION(PH_SAMPLING_NEAREST, "nearest")); // crisp, for pixel art

PH_BUILTIN_ENUM(ph_wrap,
    PH_OPTION(PH_WRAP_REPEAT, "repeat"),
    PH_OPTION(PH_WRAP_CLAMP, "clamp"),
    PH_OPTION(PH_WRAP_MIRROR, "mirror"));

/// How the texture's alpha is used.
PH_BUILTIN_ENUM(ph_alpha,
    PH_OPTION(PH_ALPHA_BLEND, "blend"),
    PH_OPTION(PH_ALPHA_CUTOUT, "cutout"), // nothing is drawn where it is below `alpha_cutoff`
    PH_OPTION(PH_ALPHA_IGNORE, "ignore"));

PH_BUILTIN_STRUCT(ph_material,
    PH_FIELD(ph_color, base, .initial = {0.5, 0.5, 0.5}, .range = PH_AT_LEAST(0), .flags = PH_UNIFORM),
    PH_FIELD(float, roughness, .initial = {0.5}, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(float, metalness, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(float, specular, .initial = {0.04}, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(ph_color, emission, .range = PH_AT_LEAST(0), .flags = PH_UNIFORM),
    PH_FIELD(float, transmission, .range = PH_BETWEEN(0, 1)), // 1 is clear glass
    PH_FIELD(float, ior, .initial = {1.5}, .range = PH_BETWEEN(1, 4)),
    PH_FIELD(float, opacity, .initial = {1}, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(ph_image_id, texture),         // multiplies `base`
    PH_FIELD(ph_image_id, normal_map),      // in tangent space, with green up
    PH_FIELD(ph_image_id, metal_rough_map), // blue multiplies `metalness`, green `roughness`
    PH_FIELD(ph_image_id, emission_map),    // multiplies `emission`
    PH_FIELD(ph_image_id, occlusion_map),   // red multiplies ambient light
    PH_FIELD(ph_sampling, filter),
    PH_FIELD(ph_wrap, wrap),
    PH_FIELD(ph_alpha, alpha),
    PH_FIELD(float, alpha_cutoff, .initial = {0.5}, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(ph_text, family), // a label
    PH_FIELD(bool, two_sided),
    PH_FIELD(bool, unlit), // shows its own colour whatever the light, as flat 2D art should
    PH_FIELD(ph_text, shader), // the path of a GLSL file
    PH_FIELD(ph_parameters, parameters),
    // The furthest that the shader moves a vertex, by which an object's bounds grow for culling.
    PH_FIELD(float, max_displacement, .initial = {1}, .range = PH_BETWEEN(0, 1e6), .unit = "m"),
    PH_FIELD(uint32_t, shader_id, .flags = PH_RUNTIME), // only in a frame: one of its shaders, or 0
    // As a skin of <playhead/ui.h>. The border is in texels: left, top, right and bottom.
    PH_FIELD(ph_vec4, border, .range = PH_AT_LEAST(0), .flags = PH_UNIFORM),
    PH_FIELD(float, border_scale, .initial = {1}, .range = PH_AT_LEAST(0)), // UI units per texel
    PH_FIELD(ph_text, font),          // the path of a TrueType or OpenType file
    PH_FIELD(ph_text, fallback_font), // for the characters that `font` lacks
    PH_FIELD(ph_text, fallback_font_2));

PH_BUILTIN_STRUCT(ph_light,
    PH_FIELD(ph_vec3, position, .unit = "m", .flags = PH_REQUIRED),
    PH_FIELD(float, intensity, .initial = {1}, .range = PH_AT_LEAST(0), .flags = PH_REQUIRED),
    PH_FIELD(ph_color, color, .initial = {1, 1, 1}, .range = PH_AT_LEAST(0)),
    PH_FIELD(float, radius, .range = PH_AT_LEAST(0), .unit = "m"),
    PH_FIELD(float, range, .initial = {10}, .range = PH_AT_LEAST(0), .unit = "m"),
    PH_FIELD(bool, shadow, .initial = {1}),
    // The full angle of a spot light; 0: it shines in all directions.
    PH_FIELD(float, cone, .range = PH_BETWEEN(0, 180), .unit = "°"),
    PH_FIELD(float, softness, .initial = {0.25}, .range = PH_BETWEEN(0, 1)), // the part that fades
    PH_FIELD(ph_vec3, direction, .initial = {0, -1, 0}),
    PH_FIELD(ph_object, object)); // if any, `position` and `direction` are relative to it

PH_BUILTIN_ENUM(ph_sun_model,
    PH_OPTION(PH_SUN_DAYLIGHT, "daylight"), // placed by hour, day, latitude and heading
    PH_OPTION(PH_SUN_AUTHORED, "authored"), // given by toward, irradiance and color
    PH_OPTION(PH_SUN_NONE, "none"));

PH_BUILTIN_STRUCT(ph_sun,
    PH_FIELD(ph_sun_model, model),
    PH_FIELD(float, hour, .initial = {10}, .range = PH_BETWEEN(0, 24)),
    PH_FIELD(float, day, .initial = {172}, .range = PH_BETWEEN(0, 366)),
    PH_FIELD(float, latitude, .initial = {45}, .range = PH_BETWEEN(-90, 90), .unit = "°"),
    PH_FIELD(float, heading, .initial = {180}, .unit = "°"),
    PH_FIELD(ph_vec3, toward, .initial = {0.4, 0.8, 0.45}),
    PH_FIELD(float, irradiance, .initial = {3}, .range = PH_AT_LEAST(0)),
    PH_FIELD(ph_color, color, .initial = {1, 1, 1}, .range = PH_AT_LEAST(0)));

PH_BUILTIN_ENUM(ph_sky_kind,
    PH_OPTION(PH_SKY_ANALYTIC, "analytic"),
    PH_OPTION(PH_SKY_ROOM, "room"),
    PH_OPTION(PH_SKY_COLOR, "color"));

PH_BUILTIN_STRUCT(ph_room,
    PH_FIELD(ph_color, floor, .initial = {0.18, 0.18, 0.18}, .range = PH_AT_LEAST(0)),
    PH_FIELD(ph_color, wall, .initial = {0.3, 0.3, 0.3}, .range = PH_AT_LEAST(0)),
    PH_FIELD(ph_color, ceiling, .initial = {0.5, 0.5, 0.5}, .range = PH_AT_LEAST(0)),
    PH_FIELD(float, width, .initial = {64}, .range = PH_ABOVE(0)));

PH_BUILTIN_STRUCT(ph_sky,
    PH_FIELD(ph_sky_kind, kind),
    PH_FIELD(float, turbidity, .initial = {3}, .range = PH_BETWEEN(1, 20)),
    PH_FIELD(ph_color, ground_albedo, .initial = {0.3, 0.3, 0.3}, .range = PH_BETWEEN(0, 1), .flags = PH_UNIFORM),
    PH_FIELD(float, ambient, .initial = {1}, .range = PH_AT_LEAST(0)),
    PH_FIELD(ph_room, room),
    PH_FIELD(ph_color, color, .initial = {0.2, 0.2, 0.2}, .range = PH_AT_LEAST(0)));

PH_BUILTIN_ENUM(ph_projection,
    PH_OPTION(PH_PERSPECTIVE, "perspective"),
    PH_OPTION(PH_ORTHOGRAPHIC, "orthographic"));

PH_BUILTIN_STRUCT(ph_camera,
    PH_FIELD(ph_projection, projection),
    PH_FIELD(ph_vec3, at, .initial = {0, 0, 5}, .unit = "m"),
    PH_FIELD(ph_vec3, look_at, .unit = "m"),
    PH_FIELD(ph_vec3, up, .initial = {0, 1, 0}),
    PH_FIELD(float, fov, .initial = {40}, .range = PH_BETWEEN(0.1, 179), .unit = "°"), // vertical
    PH_FIELD(float, height, .initial = {10}, .range = PH_ABOVE(0), .unit = "m"), // if orthographic
    PH_FIELD(float, near, .initial = {0.05}, .range = PH_ABOVE(0), .unit = "m"),
    PH_FIELD(float, far, .initial = {100}, .range = PH_ABOVE(0), .unit = "m"),
    PH_FIELD(float, fstop, .range = PH_AT_LEAST(0)),               // 0: everything is sharp
    PH_FIELD(float, focus, .range = PH_AT_LEAST(0), .unit = "m")); // 0: the distance to look_at

PH_BUILTIN_ENUM(ph_tone,
    PH_OPTION(PH_TONE_NEUTRAL, "neutral"),
    PH_OPTION(PH_TONE_ACES, "aces"),
    PH_OPTION(PH_TONE_AGX, "agx"));

PH_BUILTIN_STRUCT(ph_finish,
    PH_FIELD(float, exposure, .initial = {1}, .range = PH_AT_LEAST(0)),
    PH_FIELD(ph_tone, tone),
    PH_FIELD(float, bloom, .range = PH_AT_LEAST(0)), // of all light above the threshold
    PH_FIELD(float, bloom_threshold, .initial = {1}, .range = PH_AT_LEAST(0)),
    PH_FIELD(float, vignette, .range = PH_AT_LEAST(0)), // 1 makes the corners black
    PH_FIELD(ph_text, shader), // the path of a screen effect's GLSL file
    PH_FIELD(ph_parameters, parameters),
    PH_FIELD(uint32_t, shader_id, .flags = PH_RUNTIME)); // as in ph_material

// clang-format on

// Points on screen run from (0, 0) at the top left to (1, 1). `aspect` is width over height.

/// From the world to the camera's own space, in which it looks along -Z.
PH_API ph_affine ph_camera_view(const ph_camera *camera);
/// From the camera's space to OpenGL's clip space.
PH_API ph_mat4 ph_camera_projection(const ph_camera *camera, float aspect);
/// The ray through a point on screen. Its direction has length 1.
PH_API ph_ray ph_camera_ray(const ph_camera *camera, float aspect, ph_vec2 screen);
/// Where a point appears. False, and `screen` untouched, when it is behind the camera.
PH_API bool ph_camera_project(const ph_camera *camera, float aspect, ph_vec3 point,
                              ph_vec2 *screen);

#endif
