#include "player/render/gpu_cache.h"

#include "player/render/sorted_map.h"

enum {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_TINT,
    ATTRIBUTE_JOINTS,                     // the weights are the next attribute
    ATTRIBUTE_UVS = ATTRIBUTE_JOINTS + 2, // one for each ph_map
    ATTRIBUTE_EXTRA_JOINTS = ATTRIBUTE_UVS + PH_MAP_COUNT,
};

static const ph_image white = {
    .width = 1, .height = 1, .pixels = (const uint8_t *)"\xff\xff\xff\xff"};

static GLuint get_sampler(gpu_cache *l, ph_sampler sampler) {
    static const GLint wraps[] = {[PH_WRAP_REPEAT] = GL_REPEAT,
                                  [PH_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [PH_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    static const GLint filters[][2] = {
        [PH_MIPMAP_LINEAR] = {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
        [PH_MIPMAP_NEAREST] = {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
        [PH_MIPMAP_NONE] = {GL_LINEAR, GL_NEAREST}};
    const uint32_t nearest_mag = sampler.magnification == PH_SAMPLING_NEAREST;
    const uint32_t nearest_min = sampler.minification == PH_SAMPLING_NEAREST;
    const uint32_t mipmap = PH_MIN((uint32_t)sampler.mipmap, PH_MIPMAP_NONE);
    const uint32_t wrap_u = PH_MIN((uint32_t)sampler.wrap_u, PH_WRAP_MIRROR);
    const uint32_t wrap_v = PH_MIN((uint32_t)sampler.wrap_v, PH_WRAP_MIRROR);
    const uint64_t key = nearest_mag | nearest_min << 1 | mipmap << 2 | wrap_u << 4 | wrap_v << 6;
    GLuint *name = &SORTED_ITEM(l->samplers, key)->name;
    if (*name) return *name;
    glGenSamplers(1, name);
    glSamplerParameteri(*name, GL_TEXTURE_WRAP_S, wraps[wrap_u]);
    glSamplerParameteri(*name, GL_TEXTURE_WRAP_T, wraps[wrap_v]);
    glSamplerParameteri(*name, GL_TEXTURE_MAG_FILTER, filters[PH_MIPMAP_NONE][nearest_mag]);
    glSamplerParameteri(*name, GL_TEXTURE_MIN_FILTER, filters[mipmap][nearest_min]);
    // Anisotropic filtering would blur nearest sampling on most drivers.
    if (!nearest_mag && !nearest_min)
        glSamplerParameterf(*name, GL_TEXTURE_MAX_ANISOTROPY, l->anisotropy);
    return *name;
}

static void evict_unused(gpu_cache *l) {
    uint32_t cached = 0;
    for (uint32_t i = 0; i < l->geometries.count; i++) {
        gpu_geometry g = l->geometries.items[i];
        if (g.in_use) {
            g.in_use = false;
            l->geometries.items[cached++] = g;
        } else {
            glDeleteVertexArrays(1, &g.array);
            glDeleteBuffers(2, (GLuint[]){g.vertices, g.indices});
            stream_free(&g.morph_deltas);
        }
    }
    l->geometries.count = cached;
    cached = 0;
    for (uint32_t i = 0; i < l->images.count; i++) {
        gpu_image image = l->images.items[i];
        if (image.in_use) {
            image.in_use = false;
            l->images.items[cached++] = image;
        } else {
            glDeleteTextures(IMAGE_USE_COUNT, image.textures);
        }
    }
    l->images.count = cached;
}

void gpu_cache_free(gpu_cache *l) {
    evict_unused(l);
    ARRAY_FREE(l->geometries);
    ARRAY_FREE(l->images);
    for (uint32_t i = 0; i < l->samplers.count; i++)
        glDeleteSamplers(1, &l->samplers.items[i].name);
    ARRAY_FREE(l->samplers);
    ph_buffer_free(&l->summary);
    ph_buffer_free(&l->known_assets);
    ph_buffer_free(&l->known_materials);
}

static void summarise_assets(const ph_frame *frame, ph_buffer *out) {
    out->size = 0;
    for (uint32_t i = 0; i < frame->image_count; i++)
        ph_buffer_append(out, &frame->images[i].digest, sizeof(uint64_t));
    for (uint32_t i = 0; i < frame->mesh_count; i++) {
        ph_buffer_append(out, frame->meshes[i].joints,
                         frame->meshes[i].joint_count * sizeof(ph_affine));
        ph_buffer_append(out, frame->meshes[i].morph_weights,
                         frame->meshes[i].morph_weight_count * sizeof(float));
        ph_buffer_append(out, &frame->meshes[i].light_count, sizeof(uint32_t));
        for (uint32_t p = 0; p < frame->meshes[i].part_count; p++) {
            const ph_part *part = &frame->meshes[i].parts[p];
            const uint64_t fields[] = {i, part->geometry->digest, part->material.id, part->shadow};
            ph_buffer_append(out, fields, sizeof fields);
            ph_buffer_append(out, &part->pose, sizeof part->pose);
            // The only map setting that affects shadows.
            if (part->map_settings)
                ph_buffer_append(out, &part->map_settings->samplers[PH_MAP_BASE],
                                 sizeof(ph_sampler));
        }
    }
}

void gpu_cache_update(gpu_cache *l, const ph_frame *frame) {
    l->drawn_count = 0;
    l->material_revision += update_cached_copy(&l->known_materials, frame->materials,
                                               frame->material_count * sizeof(ph_material));
    summarise_assets(frame, &l->summary);
    if (!update_cached_copy(&l->known_assets, l->summary.data, l->summary.size)) return;
    l->asset_revision++;
    for (uint32_t i = 0; i < frame->image_count; i++)
        SORTED_ITEM(l->images, frame->images[i].digest)->in_use = true;
    for (uint32_t i = 0; i < frame->mesh_count; i++) {
        for (uint32_t p = 0; p < frame->meshes[i].part_count; p++)
            SORTED_ITEM(l->geometries, frame->meshes[i].parts[p].geometry->digest)->in_use = true;
    }
    evict_unused(l);
}

static void set_attribute_pointer(GLuint attribute, GLint floats, size_t stride, size_t offset) {
    glEnableVertexAttribArray(attribute);
    glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, (GLsizei)stride,
                          gpu_offset(offset));
}

// Appends one item for each vertex, and returns their offset.
static size_t append_vertex_array(ph_buffer *out, const ph_geometry *geometry, const void *items,
                                  size_t item_size) {
    const size_t offset = out->size;
    ph_buffer_append(out, items, geometry->vertex_count * item_size);
    return offset;
}

static void add_float_attribute(ph_buffer *out, const ph_geometry *geometry, GLuint attribute,
                                const void *items, size_t item_size) {
    set_attribute_pointer(attribute, (GLint)(item_size / sizeof(float)), item_size,
                          append_vertex_array(out, geometry, items, item_size));
}

// `influences` may be NULL.
static void add_influence_attributes(ph_buffer *out, const ph_geometry *geometry, GLuint attribute,
                                     const ph_influence *influences) {
    if (!influences) return;
    const size_t offset = append_vertex_array(out, geometry, influences, sizeof(ph_influence));
    glEnableVertexAttribArray(attribute);
    glVertexAttribIPointer(attribute, PH_MAX_INFLUENCES, GL_UNSIGNED_SHORT, sizeof(ph_influence),
                           gpu_offset(offset));
    set_attribute_pointer(attribute + 1, PH_MAX_INFLUENCES, sizeof(ph_influence),
                          offset + offsetof(ph_influence, weights));
}

// Lays out the vertex buffer in `out`, and points the bound vertex array into it.
static void add_attributes(ph_buffer *out, const ph_geometry *geometry) {
    append_vertex_array(out, geometry, geometry->vertices, sizeof(ph_vertex));
    set_attribute_pointer(ATTRIBUTE_POSITION, 3, sizeof(ph_vertex), offsetof(ph_vertex, position));
    set_attribute_pointer(ATTRIBUTE_NORMAL, 3, sizeof(ph_vertex), offsetof(ph_vertex, normal));
    if (geometry->colors)
        add_float_attribute(out, geometry, ATTRIBUTE_TINT, geometry->colors, sizeof(ph_vec4));
    if (geometry->tangents)
        add_float_attribute(out, geometry, ATTRIBUTE_TANGENT, geometry->tangents, sizeof(ph_vec4));
    for (ph_map map = 0; map < PH_MAP_COUNT; map++) {
        if (geometry->map_uvs[map]) {
            add_float_attribute(out, geometry, ATTRIBUTE_UVS + map, geometry->map_uvs[map],
                                sizeof(ph_vec2));
        } else {
            set_attribute_pointer(ATTRIBUTE_UVS + map, 2, sizeof(ph_vertex),
                                  offsetof(ph_vertex, uv));
        }
    }
    add_influence_attributes(out, geometry, ATTRIBUTE_JOINTS, geometry->influences);
    add_influence_attributes(out, geometry, ATTRIBUTE_EXTRA_JOINTS, geometry->extra_influences);
}

// Three texels for each delta, since OpenGL 3.3 has no buffer textures of three channels.
static void upload_morph_deltas(gpu *g, stream *out, const ph_geometry *geometry) {
    const size_t count = geometry->vertex_count, target_size = count * 3 * sizeof(ph_vec4);
    ph_vec4 *texels = HEAP_NEW(ph_vec4, 3 * count);
    stream_replace(out, NULL, geometry->morph_target_count * target_size);
    for (size_t index = 0; index < geometry->morph_target_count; index++) {
        for (size_t i = 0; i < count; i++) {
            const ph_morph_delta *delta = &geometry->morph_deltas[index * count + i];
            texels[3 * i] = vec4_from_vec3(delta->position, 0);
            texels[3 * i + 1] = vec4_from_vec3(delta->normal, 0);
            texels[3 * i + 2] = vec4_from_vec3(delta->tangent, 0);
        }
        stream_write(g, out, index * target_size, texels, target_size);
    }
    free(texels);
}

static void upload_geometry(gpu *g, gpu_geometry *out, const ph_geometry *geometry) {
    const size_t index_bytes = ((size_t)geometry->index_count + geometry->coarse_count +
                                geometry->line_index_count + geometry->point_index_count) *
                               sizeof(uint32_t);
    glGenVertexArrays(1, &out->array);
    glGenBuffers(1, &out->vertices);
    glGenBuffers(1, &out->indices);
    glBindVertexArray(out->array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, out->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)index_bytes, geometry->indices,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, out->vertices);
    ph_buffer vertices = {0};
    add_attributes(&vertices, geometry);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertices.size, vertices.data, GL_STATIC_DRAW);
    g->stats.bytes_uploaded += vertices.size + index_bytes;
    ph_buffer_free(&vertices);
    if (geometry->morph_deltas) upload_morph_deltas(g, &out->morph_deltas, geometry);
}

void gpu_cache_bind_geometry(const render_context *s, const ph_geometry *geometry) {
    gpu_geometry *entry = SORTED_ITEM(s->cache->geometries, geometry->digest);
    if (!entry->array) upload_geometry(s->gpu, entry, geometry);
    glBindVertexArray(entry->array);
    if (!geometry->colors) glVertexAttrib4f(ATTRIBUTE_TINT, 1, 1, 1, 1);
    if (geometry->morph_deltas) stream_bind(&entry->morph_deltas, UNIT_MORPH_DELTAS, GL_RGBA32F);
}

static uint8_t *premultiply_alpha(const ph_image *image, size_t size) {
    // sRGB is close to a power law, so encoded values can be scaled directly.
    float scales[256];
    for (int alpha = 0; alpha < 256; alpha++) scales[alpha] = powf((float)alpha / 255, 1 / 2.2f);
    uint8_t *pixels = HEAP_NEW(uint8_t, size);
    for (size_t i = 0; i < size; i += 4) {
        pixels[i + 3] = image->pixels[i + 3];
        for (size_t c = i; c < i + 3; c++)
            pixels[c] = (uint8_t)lroundf((float)image->pixels[c] * scales[pixels[i + 3]]);
    }
    return pixels;
}

static GLuint upload_image(gpu *g, const ph_image *image, image_use use) {
    const size_t size = (size_t)image->width * image->height * 4;
    uint8_t *converted = use == IMAGE_COLOR_AND_ALPHA ? premultiply_alpha(image, size) : NULL;
    GLuint texture;
    glGenTextures(1, &texture);
    gpu_bind(UNIT_SCRATCH, GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, use == IMAGE_DATA ? GL_RGBA8 : GL_SRGB8_ALPHA8,
                 (GLsizei)image->width, (GLsizei)image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 converted ? converted : image->pixels);
    if (use == IMAGE_COLOR) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_A, GL_ONE);
    glGenerateMipmap(GL_TEXTURE_2D);
    free(converted);
    g->stats.bytes_uploaded += size;
    return texture;
}

static GLuint get_texture(const render_context *s, ph_image_id id, image_use use) {
    for (uint32_t i = 0; i < s->cache->drawn_count; i++) {
        if (s->cache->drawn[i].id.id == id.id) return s->cache->drawn[i].texture;
    }
    const ph_image *image = id.id ? &s->frame->images[id.id - 1] : &white;
    if (use == IMAGE_COLOR_AND_ALPHA && !image->translucent) use = IMAGE_COLOR;
    GLuint *texture = &SORTED_ITEM(s->cache->images, image->digest)->textures[use];
    if (!*texture) *texture = upload_image(s->gpu, image, use);
    return *texture;
}

void gpu_cache_bind_image(const render_context *s, texture_unit unit, ph_image_id id, image_use use,
                          ph_sampler sampler) {
    gpu_bind(unit, GL_TEXTURE_2D, get_texture(s, id, use));
    glBindSampler(unit, get_sampler(s->cache, sampler));
}

void gpu_cache_bind_base_map(const render_context *s, const ph_material *material,
                             ph_sampler sampler) {
    const image_use use = material->alpha == PH_ALPHA_IGNORE ? IMAGE_COLOR : IMAGE_COLOR_AND_ALPHA;
    gpu_cache_bind_image(s, UNIT_BASE_MAP, material->texture, use, sampler);
}

void gpu_cache_bind_texture(const render_context *s, const ph_material *material) {
    gpu_cache_bind_base_map(s, material,
                            ph_material_get_map_settings(material).samplers[PH_MAP_BASE]);
}

ph_vec4 get_uv_rect(ph_vec4 region, bool flip_x, bool flip_y) {
    if (region.z == 0 && region.w == 0) region = (ph_vec4){0, 0, 1, 1};
    return (ph_vec4){flip_x ? region.x + region.z : region.x,
                     flip_y ? region.y + region.w : region.y, flip_x ? -region.z : region.z,
                     flip_y ? -region.w : region.w};
}
