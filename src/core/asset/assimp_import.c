// Assimp's nodes, meshes, bones and animations, as a model's.
#include "core/asset/assimp_import.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

typedef struct source_node {
    const struct aiNode *node;
    uint32_t index; // among the builder's
} source_node;

typedef struct importer {
    model_builder *builder;
    const struct aiScene *scene;
    ARRAY(source_node) nodes; // in the builder's order
    source_node *nodes_by_name;
} importer;

static ph_vec3 convert_vector(struct aiVector3D v) { return ph_v3(v.x, v.y, v.z); }

static ph_affine convert_matrix(const struct aiMatrix4x4 *m) {
    return (ph_affine){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

// Nodes

static int compare_names(const void *a, const void *b) {
    return strcmp(((const source_node *)a)->node->mName.data,
                  ((const source_node *)b)->node->mName.data);
}

// Bones and channels refer to nodes by name, which Assimp makes unique in an FBX file.
static uint32_t find_node(const importer *im, const struct aiString *name) {
    const source_node *nodes = im->nodes_by_name;
    LOWER_BOUND(i, im->nodes.count, strcmp(nodes[i].node->mName.data, name->data) < 0);
    const bool found = i < im->nodes.count && strcmp(nodes[i].node->mName.data, name->data) == 0;
    return found ? nodes[i].index : NO_NODE;
}

static void add_nodes(importer *im) {
    model_builder *b = im->builder;
    ARRAY(source_node) stack = {0}; // each with its parent's index
    ARRAY_PUSH(stack, (source_node){im->scene->mRootNode, NO_NODE});
    while (stack.count > 0 && builder_is_ok(b)) {
        const source_node next = stack.items[--stack.count];
        // Assimp names an OBJ file's root after the file.
        model_node node = {.name = next.index == NO_NODE ? "ROOT" : next.node->mName.data,
                           .parent = next.index,
                           .pose = convert_matrix(&next.node->mTransformation)};
        node.rest = ph_affine_to_transform(&node.pose);
        const uint32_t index = builder_add_node(b, node);
        ARRAY_PUSH(im->nodes, (source_node){next.node, index});
        for (uint32_t i = next.node->mNumChildren; i-- > 0;)
            ARRAY_PUSH(stack, (source_node){next.node->mChildren[i], index});
    }
    ARRAY_FREE(stack);
    im->nodes_by_name = PH_ARENA_NEW(&b->scratch, source_node, im->nodes.count);
    for (uint32_t i = 0; i < im->nodes.count; i++) im->nodes_by_name[i] = im->nodes.items[i];
    qsort(im->nodes_by_name, im->nodes.count, sizeof(source_node), compare_names);
}

// Meshes

static void read_vertices(const importer *im, const struct aiMesh *mesh, ph_geometry *geometry) {
    ph_arena *arena = im->builder->arena;
    float transform[] = {0, 0, 1, 1, 0}; // the diffuse texture's offset, scale and rotation
    aiGetMaterialFloatArray(im->scene->mMaterials[mesh->mMaterialIndex],
                            AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0), transform,
                            &(unsigned){PH_COUNT(transform)});
    const struct aiVector3D *uvs = mesh->mTextureCoords[0];
    const struct aiColor4D *tints = mesh->mColors[0];
    ph_vertex *vertices = PH_ARENA_NEW(arena, ph_vertex, mesh->mNumVertices);
    ph_vec4 *colors = tints ? PH_ARENA_NEW(arena, ph_vec4, mesh->mNumVertices) : NULL;
    for (uint32_t i = 0; i < mesh->mNumVertices; i++) {
        vertices[i].position = convert_vector(mesh->mVertices[i]);
        vertices[i].normal =
            mesh->mNormals ? normalize_or_up(convert_vector(mesh->mNormals[i])) : PH_UP;
        if (uvs) // in both formats V runs upward
            vertices[i].uv = (ph_vec2){transform[0] + uvs[i].x * transform[2],
                                       1 - (transform[1] + uvs[i].y * transform[3])};
        if (colors) colors[i] = (ph_vec4){tints[i].r, tints[i].g, tints[i].b, 1};
    }
    geometry->vertices = vertices;
    geometry->colors = colors;
    geometry->vertex_count = mesh->mNumVertices;
    geometry->unlit = !mesh->mNormals;
}

// aiProcess_SortByPType has left each mesh only points, only lines or only triangles.
static void read_faces(model_builder *b, const struct aiMesh *mesh, ph_geometry *geometry) {
    const uint32_t corner_count = PH_MIN(mesh->mFaces[0].mNumIndices, 3);
    uint32_t *indices = PH_ARENA_NEW(b->arena, uint32_t, (size_t)mesh->mNumFaces *corner_count);
    uint32_t *count = corner_count == 3   ? &geometry->index_count
                      : corner_count == 2 ? &geometry->line_index_count
                                          : &geometry->point_index_count;
    for (const struct aiFace *f = mesh->mFaces; f < mesh->mFaces + mesh->mNumFaces; f++) {
        for (uint32_t i = 0; f->mNumIndices == corner_count && i < corner_count; i++)
            indices[(*count)++] = f->mIndices[i];
    }
    geometry->indices = indices;
}

static const builder_skin *read_skin(const importer *im, const struct aiMesh *mesh,
                                     builder_influence *influences) {
    model_builder *b = im->builder;
    builder_check_limit(b, mesh->mNumBones, ASSET_MAX_SKIN_JOINTS, "joints in skins");
    builder_skin *skin = PH_ARENA_NEW(&b->scratch, builder_skin, 1);
    *skin =
        (builder_skin){PH_ARENA_NEW(&b->scratch, builder_bone, mesh->mNumBones), mesh->mNumBones};
    for (uint32_t i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        skin->bones[i] = (builder_bone){.node = find_node(im, &bone->mName),
                                        .inverse_bind = convert_matrix(&bone->mOffsetMatrix)};
        for (uint32_t k = 0; k < bone->mNumWeights; k++) {
            const struct aiVertexWeight weight = bone->mWeights[k];
            if (weight.mVertexId < mesh->mNumVertices)
                builder_add_influence(b, &influences[weight.mVertexId], (uint16_t)i,
                                      weight.mWeight);
        }
    }
    return skin;
}

// A part with no node.
static builder_part add_mesh(const importer *im, const struct aiMesh *mesh) {
    model_builder *b = im->builder;
    builder_part part = {.geometry = NO_GEOMETRY, .material = mesh->mMaterialIndex};
    if (mesh->mNumFaces == 0 || !builder_count_vertices(b, mesh->mNumVertices)) return part;
    if (mesh->mNumAnimMeshes > 0) builder_warn(b, "blend shapes are left out");
    ph_geometry geometry = {0};
    read_vertices(im, mesh, &geometry);
    read_faces(b, mesh, &geometry);
    builder_influence *influences = NULL;
    if (mesh->mNumBones > 0) {
        influences = PH_ARENA_NEW(&b->scratch, builder_influence, mesh->mNumVertices);
        part.skin = read_skin(im, mesh, influences);
    }
    part.geometry = builder_add_geometry(b, geometry, influences);
    return part;
}

static void add_parts(const importer *im) {
    model_builder *b = im->builder;
    builder_part *meshes = PH_ARENA_NEW(&b->scratch, builder_part, im->scene->mNumMeshes);
    for (uint32_t i = 0; i < im->scene->mNumMeshes; i++)
        meshes[i] = add_mesh(im, im->scene->mMeshes[i]);
    for (uint32_t node = 0; node < im->nodes.count; node++) {
        const struct aiNode *source = im->nodes.items[node].node;
        for (uint32_t i = 0; i < source->mNumMeshes; i++) {
            builder_part part = meshes[source->mMeshes[i]];
            part.node = node;
            if (part.geometry != NO_GEOMETRY) ARRAY_PUSH(b->parts, part);
        }
    }
}

// Clips

// Returns the key's time in ticks.
static double read_key(const struct aiNodeAnim *channel, track_kind kind, uint32_t index,
                       ph_vec4 *value) {
    if (kind == TRACK_ROTATION) {
        const struct aiQuatKey *key = &channel->mRotationKeys[index];
        *value = (ph_vec4){key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w};
        return key->mTime;
    }
    const struct aiVectorKey *key =
        kind == TRACK_AT ? &channel->mPositionKeys[index] : &channel->mScalingKeys[index];
    *value = (ph_vec4){key->mValue.x, key->mValue.y, key->mValue.z, 0};
    return key->mTime;
}

static void add_channel(const importer *im, const char *clip_name, const struct aiNodeAnim *channel,
                        double ticks_per_second) {
    model_builder *b = im->builder;
    const uint32_t node = find_node(im, &channel->mNodeName);
    const uint32_t counts[TRACK_KIND_COUNT] = {channel->mNumPositionKeys, channel->mNumRotationKeys,
                                               channel->mNumScalingKeys};
    for (track_kind kind = 0; node != NO_NODE && kind < TRACK_KIND_COUNT; kind++) {
        float *times = BUILDER_NEW(b, b->arena, float, counts[kind]);
        ph_vec4 *values = BUILDER_NEW(b, b->arena, ph_vec4, counts[kind]);
        if (counts[kind] == 0 || !times || !values) continue;
        for (uint32_t i = 0; i < counts[kind]; i++)
            times[i] = (float)(read_key(channel, kind, i, &values[i]) / ticks_per_second);
        builder_add_track(b, clip_name,
                          (model_track){node, kind, CURVE_LINEAR, counts[kind], .times = times},
                          values);
    }
}

static void add_clips(const importer *im) {
    model_builder *b = im->builder;
    for (uint32_t i = 0; i < im->scene->mNumAnimations; i++) {
        const struct aiAnimation *source = im->scene->mAnimations[i];
        const char *name = source->mName.length > 0
                               ? ph_arena_format(b->arena, "%s", source->mName.data)
                               : ph_arena_format(b->arena, "%u", i);
        const double ticks_per_second = source->mTicksPerSecond > 0 ? source->mTicksPerSecond : 1;
        for (uint32_t k = 0; k < source->mNumChannels; k++)
            add_channel(im, name, source->mChannels[k], ticks_per_second);
        builder_add_clip(b, name, source->mDuration / ticks_per_second);
    }
}

void assimp_import_model(model_builder *b, ph_bytes file) {
    importer im = {.builder = b, .scene = assimp_parse_file(b, file)};
    if (!im.scene) return;
    if (im.scene->mNumLights > 0) builder_warn(b, "lights are left out");
    assimp_add_materials(b, im.scene);
    add_nodes(&im);
    if (builder_is_ok(b)) add_parts(&im);
    if (builder_is_ok(b)) add_clips(&im);
    ARRAY_FREE(im.nodes);
    aiReleaseImport(im.scene);
}
