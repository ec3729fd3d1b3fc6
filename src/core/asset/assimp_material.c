// Assimp's materials, which are mostly Phong's, as metallic-roughness ones.
#include "core/asset/assimp_import.h"

#include "base/strings.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

typedef struct known_image {
    const char *path;
    ph_image_id id; // none if it was skipped
} known_image;

typedef struct material_importer {
    model_builder *builder;
    const struct aiScene *scene;
    ARRAY(known_image) images;
} material_importer;

static ph_image_id decode_image(material_importer *im, const char *path) {
    model_builder *b = im->builder;
    const struct aiTexture *embedded = aiGetEmbeddedTexture(im->scene, path);
    ph_bytes bytes = {0};
    if (embedded) { // with a height of 0, the width is the size of an image file
        bytes = (ph_bytes){(const uint8_t *)embedded->pcData,
                           embedded->mHeight == 0 ? embedded->mWidth : 0};
    } else if (!assimp_read_side_file(b, path, &bytes)) {
        return (ph_image_id){0};
    }
    if (bytes_start_with(bytes, "\x89PNG") || bytes_start_with(bytes, "\xff\xd8"))
        return builder_add_image(b, bytes, path);
    // These formats allow any kind of image, so the model is not damaged.
    builder_warn(b, "\"%s\" is left out: it is neither a PNG nor a JPEG", path);
    return (ph_image_id){0};
}

// The first texture of a type; none if it has none.
static ph_image_id load_map(material_importer *im, const struct aiMaterial *source,
                            enum aiTextureType type) {
    struct aiString path;
    if (aiGetMaterialString(source, AI_MATKEY_TEXTURE(type, 0), &path) != AI_SUCCESS)
        return (ph_image_id){0};
    for (uint32_t i = 0; i < im->images.count; i++) {
        if (text_equal(im->images.items[i].path, path.data)) return im->images.items[i].id;
    }
    const ph_image_id id = decode_image(im, path.data);
    ARRAY_PUSH(im->images,
               (known_image){ph_arena_format(&im->builder->scratch, "%s", path.data), id});
    return id;
}

static ph_image_id load_either_map(material_importer *im, const struct aiMaterial *source,
                                   enum aiTextureType type, enum aiTextureType other_type) {
    return load_map(im, source, aiGetMaterialTextureCount(source, type) > 0 ? type : other_type);
}

static void warn_of_unused_maps(model_builder *b, const struct aiMaterial *source) {
    static const struct {
        enum aiTextureType type;
        const char *name;
    } maps[] = {
        {aiTextureType_SPECULAR, "specular"},
        {aiTextureType_SHININESS, "shininess"},
        {aiTextureType_HEIGHT, "bump"},
        {aiTextureType_DISPLACEMENT, "displacement"},
        {aiTextureType_OPACITY, "opacity"},
        {aiTextureType_METALNESS, "metalness"},
        {aiTextureType_DIFFUSE_ROUGHNESS, "roughness"},
    };
    for (size_t i = 0; i < PH_COUNT(maps); i++) {
        if (aiGetMaterialTextureCount(source, maps[i].type) > 0)
            builder_warn(b, "%s maps are left out", maps[i].name);
    }
}

// These take one of Assimp's AI_MATKEY macros, which is three arguments.

static float get_float(const struct aiMaterial *source, const char *key, unsigned type,
                       unsigned index, float fallback) {
    float value;
    const bool found = aiGetMaterialFloat(source, key, type, index, &value) == AI_SUCCESS;
    return found && isfinite(value) ? value : fallback;
}

static int get_int(const struct aiMaterial *source, const char *key, unsigned type,
                   unsigned index) {
    int value;
    return aiGetMaterialInteger(source, key, type, index, &value) == AI_SUCCESS ? value : 0;
}

static ph_color get_color(const struct aiMaterial *source, const char *key, unsigned type,
                          unsigned index, ph_color fallback) {
    struct aiColor4D c;
    if (aiGetMaterialColor(source, key, type, index, &c) != AI_SUCCESS ||
        !isfinite(c.r + c.g + c.b))
        return fallback;
    return (ph_color){ph_max(c.r, 0), ph_max(c.g, 0), ph_max(c.b, 0)};
}

static void add_material(material_importer *im, const struct aiMaterial *source) {
    ph_material m;
    ph_type_initialize(&ph_type_ph_material, &m);
    m.texture = load_either_map(im, source, aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR);
    m.normal_map = load_either_map(im, source, aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA);
    m.emission_map =
        load_either_map(im, source, aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR);
    m.occlusion_map = load_map(im, source, aiTextureType_AMBIENT_OCCLUSION);
    warn_of_unused_maps(im->builder, source);

    // Exporters write a placeholder colour beside a texture, which replaces it.
    const ph_color white = {1, 1, 1};
    m.base = m.texture.id ? white : get_color(source, AI_MATKEY_COLOR_DIFFUSE, m.base);
    m.emission =
        m.emission_map.id ? white : get_color(source, AI_MATKEY_COLOR_EMISSIVE, m.emission);
    // The GGX roughness whose highlight is as wide as that of Phong's exponent.
    const float exponent = ph_max(get_float(source, AI_MATKEY_SHININESS, 0), 0);
    const float roughness = sqrtf(sqrtf(2 / (exponent + 2)));
    m.roughness = ph_clamp(get_float(source, AI_MATKEY_ROUGHNESS_FACTOR, roughness), 0, 1);
    m.metalness = ph_clamp(get_float(source, AI_MATKEY_METALLIC_FACTOR, 0), 0, 1);
    m.opacity = ph_clamp(get_float(source, AI_MATKEY_OPACITY, 1), 0, 1);
    m.two_sided = get_int(source, AI_MATKEY_TWOSIDED);
    if (get_int(source, AI_MATKEY_MAPPINGMODE_U(aiTextureType_DIFFUSE, 0)) ==
        aiTextureMapMode_Clamp)
        m.wrap = PH_WRAP_CLAMP;

    struct aiString name = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    const ph_map_settings settings = ph_material_get_map_settings(&m);
    builder_add_material(im->builder, name.data, &m, &settings);
}

void assimp_add_materials(model_builder *b, const struct aiScene *scene) {
    material_importer im = {.builder = b, .scene = scene};
    for (uint32_t i = 0; i < scene->mNumMaterials && builder_is_ok(b); i++)
        add_material(&im, scene->mMaterials[i]);
    ARRAY_FREE(im.images);
}
