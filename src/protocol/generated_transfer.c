#include "protocol/generated_transfer.h"

#include "base/generated_mesh.h"

struct asset_copy {
    ph_buffer bytes;
    generated_mesh mesh;
    ph_image image;
};

typedef void content_reader(asset_copy *copy, wire_reader *in, uint64_t digest);

// Returns NULL on failure.
static const uint8_t *read_contents(asset_copy *copy, wire_reader *in, size_t size) {
    in->failed |= size > in->remaining.size;
    if (in->failed) return NULL;
    copy->bytes.size = 0;
    wire_read_raw(in, ph_buffer_extend(&copy->bytes, size + 1), size); // never NULL, even if empty
    return copy->bytes.data;
}

static void read_mesh(asset_copy *copy, wire_reader *in, uint64_t digest) {
    mesh_header header;
    WIRE_READ(in, header);
    const uint8_t *packed = read_contents(
        copy, in,
        get_packed_layout(header.vertex_count, header.index_count, header.has_colors).size);
    if (!packed) return;
    ph_geometry geometry = {.vertex_count = header.vertex_count,
                            .index_count = header.index_count,
                            .bounds = header.bounds,
                            .digest = digest,
                            .translucent = header.is_translucent};
    point_to_packed(&geometry, packed, header.has_colors);
    in->failed |= geometry.index_count % 3 != 0;
    for (uint32_t i = 0; i < geometry.index_count; i++)
        in->failed |= geometry.indices[i] >= geometry.vertex_count;
    generated_mesh_init(&copy->mesh, &geometry, header.material);
}

static void read_image(asset_copy *copy, wire_reader *in, uint64_t digest) {
    image_header header;
    WIRE_READ(in, header);
    in->failed |= header.width - 1 >= PH_MAX_IMAGE_SIDE || header.height - 1 >= PH_MAX_IMAGE_SIDE;
    copy->image =
        (ph_image){.width = header.width,
                   .height = header.height,
                   .pixels = read_contents(copy, in, (size_t)header.width * header.height * 4),
                   .translucent = header.is_translucent,
                   .digest = digest,
                   .is_generated = true};
}

// An id is one of the scene's `count`, or the next one after those so far.
static void read_list(asset_reader *reader, wire_reader *in, asset_copies *copies, uint32_t count,
                      content_reader *read) {
    copies->listed.count = 0;
    for (uint32_t id, previous = 0; WIRE_READ(in, id), id != 0 && !in->failed; previous = id) {
        uint8_t is_new;
        WIRE_READ(in, is_new);
        in->failed |= id <= previous || id > PH_MAX(count, previous) + 1;
        if (in->failed) return;
        while (copies->by_index.count < id) ARRAY_PUSH(copies->by_index, NULL);
        asset_copy **copy = &copies->by_index.items[id - 1];
        in->failed |= !is_new && !*copy;
        if (!*copy) *copy = HEAP_NEW(asset_copy, 1);
        if (is_new) read(*copy, in, make_local_version(&reader->received_count));
        ARRAY_PUSH(copies->listed, id - 1);
    }
}

// Fills `merged` with the `count` items of `scene`, and the `member` of each listed copy.
#define MERGE_ASSETS(merged, scene, scene_count, copies, member)                                   \
    do {                                                                                           \
        (merged).count = 0;                                                                        \
        for (uint32_t i = 0; i < (scene_count); i++) ARRAY_PUSH(merged, (scene)[i]);               \
        for (uint32_t i = 0; i < (copies).listed.count; i++) {                                     \
            const uint32_t index = (copies).listed.items[i];                                       \
            ARRAY_RESERVE(merged, index + 1);                                                      \
            (merged).items[index] = (copies).by_index.items[index]->member;                        \
            (merged).count = PH_MAX((merged).count, index + 1);                                    \
        }                                                                                          \
    } while (0)

static void publish_meshes(asset_reader *r, ph_frame *frame) {
    frame->meshes = r->scene_meshes;
    frame->mesh_count = r->scene_mesh_count;
    if (r->mesh_copies.listed.count == 0) return;
    MERGE_ASSETS(r->meshes, r->scene_meshes, r->scene_mesh_count, r->mesh_copies, mesh.mesh);
    frame->meshes = r->meshes.items;
    frame->mesh_count = r->meshes.count;
}

static void publish_images(asset_reader *r, ph_frame *frame) {
    frame->images = r->scene_images;
    frame->image_count = r->scene_image_count;
    if (r->image_copies.listed.count == 0) return;
    MERGE_ASSETS(r->images, r->scene_images, r->scene_image_count, r->image_copies, image);
    frame->images = r->images.items;
    frame->image_count = r->images.count;
}

void asset_reader_set_scene(asset_reader *reader, ph_frame *frame) {
    reader->scene_meshes = frame->meshes;
    reader->scene_mesh_count = frame->mesh_count;
    reader->scene_images = frame->images;
    reader->scene_image_count = frame->image_count;
    publish_meshes(reader, frame);
    publish_images(reader, frame);
}

void asset_reader_read(asset_reader *reader, wire_reader *in, ph_frame *frame) {
    read_list(reader, in, &reader->mesh_copies, reader->scene_mesh_count, read_mesh);
    read_list(reader, in, &reader->image_copies, reader->scene_image_count, read_image);
    if (in->failed) asset_reader_clear(reader);
    publish_meshes(reader, frame);
    publish_images(reader, frame);
}

static void free_copies(asset_copies *copies) {
    for (uint32_t i = 0; i < copies->by_index.count; i++) {
        if (copies->by_index.items[i]) ph_buffer_free(&copies->by_index.items[i]->bytes);
        free(copies->by_index.items[i]);
    }
    ARRAY_FREE(copies->by_index);
    ARRAY_FREE(copies->listed);
    *copies = (asset_copies){0};
}

void asset_reader_clear(asset_reader *reader) {
    free_copies(&reader->mesh_copies);
    free_copies(&reader->image_copies);
}

void asset_reader_free(asset_reader *reader) {
    asset_reader_clear(reader);
    ARRAY_FREE(reader->meshes);
    ARRAY_FREE(reader->images);
}
