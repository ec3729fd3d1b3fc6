// Meshes and images as a renderer reads them. Those from files are immutable, and owned by a scene.
#ifndef PLAYHEAD_ASSET_H
#define PLAYHEAD_ASSET_H

#include <playhead/look.h>

/// 8-bit RGBA with straight alpha, top row first.
typedef struct ph_image {
    uint32_t width, height;
    const uint8_t *pixels;
    bool translucent;  // some alpha is below 255
    uint64_t digest;   // equal for equal content, so a renderer can key its cache by it
    bool is_generated; // made during play, so no scene has it
} ph_image;

typedef struct ph_vertex {
    ph_vec3 position, normal;
    ph_vec2 uv; // (0, 0) is an image's top left
} ph_vertex;

enum { PH_MAX_INFLUENCES = 4 };

/// Which of its mesh's joints move a skinned vertex. The weights add up to 1.
typedef struct ph_influence {
    uint16_t joints[PH_MAX_INFLUENCES];
    float weights[PH_MAX_INFLUENCES];
} ph_influence;

/// A material's images, in the order of ph_material's members.
typedef enum ph_map {
    PH_MAP_BASE,
    PH_MAP_NORMAL,
    PH_MAP_METAL_ROUGH,
    PH_MAP_EMISSION,
    PH_MAP_OCCLUSION,
    PH_MAP_COUNT,
} ph_map;

/// What a morph target adds to one vertex, at a weight of 1.
typedef struct ph_morph_delta {
    ph_vec3 position, normal, tangent;
} ph_morph_delta;

/// Triangles, counter-clockwise from the front; or lines, or points.
typedef struct ph_geometry {
    const ph_vertex *vertices;
    const ph_vec4 *colors; // NULL, or linear RGBA for each vertex, which multiplies the material's
    const ph_influence *influences; // NULL, or one for each vertex
    const uint32_t *indices;
    uint32_t vertex_count, index_count;
    ph_bounds bounds;      // with no morph target applied
    uint64_t digest;       // as in ph_image
    uint32_t coarse_count; // indices of a low-detail version, which follow the others
    /// A geometry of lines or of points has one of these, and an `index_count` of 0.
    uint32_t line_index_count, point_index_count;
    uint32_t morph_target_count;
    const ph_morph_delta *morph_deltas; // `vertex_count` for each target, target by target
    const ph_vec4 *tangents; // NULL, or one for each vertex; w is the bitangent's sign, as in glTF
    /// NULL where a map uses the vertices' `uv`, as PH_MAP_BASE always does.
    const ph_vec2 *map_uvs[PH_MAP_COUNT];
    bool translucent; // the alpha of some colour is below 1
    bool unlit;       // it has no usable normals
    /// NULL, or each vertex's weaker joints. Their weights add up to less than 1, and `influences`
    /// share the remainder, so a renderer that ignores these gets an approximation.
    const ph_influence *extra_influences;
} ph_geometry;

/// Returns the position of `vertex` after skinning by `joints`. The geometry must have influences.
PH_API ph_vec3 ph_skinned_position(const ph_geometry *geometry, uint32_t vertex,
                                   const ph_affine *joints);
/// A vertex's position after morphing by its part's `morph_weights`, and then skinning by its
/// mesh's `joints`. A step is skipped if its argument is NULL or the geometry has no data for it.
PH_API ph_vec3 ph_geometry_deform_position(const ph_geometry *geometry, uint32_t vertex,
                                           const float *morph_weights, const ph_affine *joints);

typedef enum ph_mipmap { PH_MIPMAP_LINEAR, PH_MIPMAP_NEAREST, PH_MIPMAP_NONE } ph_mipmap;

typedef struct ph_sampler {
    ph_sampling magnification, minification;
    ph_mipmap mipmap;
    ph_wrap wrap_u, wrap_v;
} ph_sampler;

/// In the second, as in glTF, the metal_rough_map has the sRGB specular colour and, as its alpha,
/// the glossiness. The glossiness factor is 1 minus the material's roughness.
typedef enum ph_workflow {
    PH_WORKFLOW_METALLIC_ROUGHNESS,
    PH_WORKFLOW_SPECULAR_GLOSSINESS,
} ph_workflow;

/// How a material's maps are read. A model's own material can set more than a ph_material holds.
typedef struct ph_map_settings {
    ph_sampler samplers[PH_MAP_COUNT];
    float normal_scale;       // multiplies the X and Y of the normal map
    float occlusion_strength; // 0 to 1
    ph_workflow workflow;
    ph_color specular_color; // the factor of PH_WORKFLOW_SPECULAR_GLOSSINESS
} ph_map_settings;

/// Returns the sampler settings that the material's `filter` and `wrap` specify.
PH_API ph_map_settings ph_material_get_map_settings(const ph_material *material);

/// One geometry, placed in its mesh.
typedef struct ph_part {
    const ph_geometry *geometry;
    ph_affine pose;          // at rest
    ph_material_id material; // never none
    ph_shadow shadow;
    bool two_sided;
    uint32_t joint; // in a mesh with joints, the one that replaces `pose`, unless it is skinned
    uint32_t first_morph_weight; // its geometry's targets take consecutive weights of the mesh
    bool may_mirror;             // a clip can change the sign of the determinant of `joint`
    /// NULL unless `material` is the model's own. They do not apply to a look's material.
    const ph_map_settings *map_settings;
} ph_part;

typedef enum ph_light_kind { PH_LIGHT_POINT, PH_LIGHT_SPOT, PH_LIGHT_DIRECTIONAL } ph_light_kind;

/// A light that each object with the mesh carries. It casts no shadow.
typedef struct ph_mesh_light {
    ph_light_kind kind;
    ph_affine pose; // at rest; it points along -Z
    uint32_t joint; // as in ph_part
    ph_color color;
    float intensity;                    // as in ph_light; for a directional one, the irradiance
    float range;                        // in metres; 0: unlimited
    float inner_degrees, outer_degrees; // from a spot's axis: where it starts to fade, and ends
} ph_mesh_light;

typedef struct ph_mesh {
    const ph_part *parts;
    uint32_t part_count;
    ph_bounds bounds; // at rest
    /// For a model that has skins, clips, morph targets or instances: matrices from a geometry to
    /// the mesh's space, at rest. A matrix of zeros hides the parts and lights that use it.
    const ph_affine *joints;
    uint32_t joint_count;
    uint32_t morph_weight_count, light_count;
    const float *morph_weights; // at rest
    const ph_mesh_light *lights;
    bool is_generated; // as in ph_image; it has at most one part
} ph_mesh;

#endif
