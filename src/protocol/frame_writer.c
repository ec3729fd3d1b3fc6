#include "protocol/frame_transfer.h"

typedef struct cursor {
    uint8_t *next;
    size_t remaining;
    bool full;
} cursor;

static void write_bytes(cursor *out, const void *data, size_t size) {
    out->full |= size > out->remaining;
    if (out->full || size == 0) return;
    memcpy(out->next, data, size);
    out->next += size;
    out->remaining -= size;
}

#define WRITE(out, variable) write_bytes(out, &(variable), sizeof(variable))
#define WRITE_ARRAY(out, items, count)                                                             \
    (WRITE(out, count), write_bytes(out, items, (count) * sizeof *(items)))

void frame_writer_reset(frame_writer *writer, const ph_frame *authored) {
    frame_writer_invalidate(writer);
    for (uint32_t i = 0; i < authored->page_count; i++)
        ARRAY_PUSH(writer->pages, authored->pages[i]);
    for (uint32_t i = 0; i < authored->relief_count; i++) {
        for (uint32_t k = 0; k < count_height_tiles(&authored->reliefs[i]); k++)
            ARRAY_PUSH(writer->tile_versions, authored->reliefs[i].tiles[k].version);
    }
}

void frame_writer_free(frame_writer *writer) {
    ARRAY_FREE(writer->pages);
    ARRAY_FREE(writer->tile_versions);
    ARRAY_FREE(writer->mesh_digests);
    ARRAY_FREE(writer->image_digests);
}

// Writes the asset's id, and whether its contents follow, which it returns.
static bool write_asset_id(digest_array *sent, uint32_t index, uint64_t digest, cursor *out) {
    while (sent->count <= index) ARRAY_PUSH(*sent, 0);
    const uint32_t id = index + 1;
    const uint8_t is_new = sent->items[index] != (digest | 1);
    sent->items[index] = digest | 1;
    WRITE(out, id);
    WRITE(out, is_new);
    return is_new;
}

static void write_mesh(const ph_mesh *mesh, cursor *out) {
    const ph_geometry *geometry = mesh->parts->geometry;
    const mesh_header header = {geometry->vertex_count,   geometry->index_count,
                                geometry->colors != NULL, geometry->translucent,
                                mesh->parts->material,    geometry->bounds};
    WRITE(out, header);
    write_bytes(out, geometry->vertices, geometry->vertex_count * sizeof(ph_vertex));
    if (geometry->colors)
        write_bytes(out, geometry->colors, geometry->vertex_count * sizeof(ph_vec4));
    write_bytes(out, geometry->indices, geometry->index_count * sizeof(uint32_t));
}

static void write_generated_assets(frame_writer *writer, const ph_frame *frame, cursor *out) {
    const uint32_t terminator = 0;
    for (uint32_t i = 0; i < frame->mesh_count; i++) {
        const ph_mesh *mesh = &frame->meshes[i];
        if (mesh->is_generated &&
            write_asset_id(&writer->mesh_digests, i, mesh->parts->geometry->digest, out))
            write_mesh(mesh, out);
    }
    WRITE(out, terminator);
    for (uint32_t i = 0; i < frame->image_count; i++) {
        const ph_image *image = &frame->images[i];
        if (!image->is_generated || !write_asset_id(&writer->image_digests, i, image->digest, out))
            continue;
        const image_header header = {image->width, image->height, image->translucent};
        WRITE(out, header);
        write_bytes(out, image->pixels, (size_t)image->width * image->height * 4);
    }
    WRITE(out, terminator);
}

static void write_heightfields(frame_writer *writer, const ph_frame *frame, cursor *out) {
    WRITE(out, frame->relief_count);
    uint32_t index = 0;
    for (uint32_t i = 0; i < frame->relief_count; i++) {
        const ph_relief *relief = &frame->reliefs[i];
        write_bytes(out, relief, offsetof(ph_relief, tiles));
        for (uint32_t k = 0; k < count_height_tiles(relief); k++, index++) {
            if (index == writer->tile_versions.count) ARRAY_PUSH(writer->tile_versions, 0);
            const bool is_new = writer->tile_versions.items[index] != relief->tiles[k].version;
            writer->tile_versions.items[index] = relief->tiles[k].version;
            WRITE(out, is_new);
            if (is_new)
                write_bytes(out, relief->tiles[k].heights,
                            sizeof(float) * relief->samples * relief->samples);
        }
    }
}

static void write_pages(frame_writer *writer, const ph_frame *frame, cursor *out) {
    WRITE(out, frame->page_count);
    ARRAY_RESERVE(writer->pages, frame->page_count);
    for (uint32_t i = 0; i < frame->page_count; i++) {
        const ph_page *page = &frame->pages[i];
        ph_page *previous = &writer->pages.items[i];
        const bool has_poses =
            i >= writer->pages.count || previous->pose_version != page->pose_version;
        const bool has_looks =
            i >= writer->pages.count || previous->look_version != page->look_version;
        WRITE(out, has_poses);
        if (has_poses) write_bytes(out, page->poses, PH_PAGE_SIZE * sizeof(ph_affine));
        WRITE(out, has_looks);
        if (has_looks) write_bytes(out, page->looks, PH_PAGE_SIZE * sizeof(ph_look));
        *previous = *page;
    }
    writer->pages.count = frame->page_count;
}

size_t frame_write(frame_writer *writer, const ph_frame *frame, uint8_t *out, size_t capacity) {
    cursor at = {.next = out, .remaining = capacity};
    WRITE(&at, frame->tick);
    WRITE(&at, frame->alpha);
    WRITE(&at, frame->seconds);
    WRITE(&at, frame->cut);
    write_generated_assets(writer, frame, &at);
    WRITE(&at, frame->camera);
    WRITE(&at, frame->hidden_layers);
    WRITE_ARRAY(&at, frame->cameras, frame->camera_count);
    WRITE(&at, frame->sun);
    WRITE(&at, frame->sky);
    WRITE(&at, frame->finish);
    WRITE_ARRAY(&at, frame->materials, frame->material_count);
    WRITE_ARRAY(&at, frame->bindings, frame->binding_count);
    WRITE_ARRAY(&at, frame->lights, frame->light_count);
    WRITE_ARRAY(&at, frame->posed, frame->posed_count);
    WRITE_ARRAY(&at, frame->joints, frame->joint_count);
    WRITE_ARRAY(&at, frame->morph_weights, frame->morph_weight_count);
    WRITE_ARRAY(&at, frame->lines, frame->line_count);
    WRITE_ARRAY(&at, frame->sprites, frame->sprite_count);
    WRITE_ARRAY(&at, frame->labels, frame->label_count);
    WRITE_ARRAY(&at, frame->panels, frame->panel_count);
    WRITE_ARRAY(&at, frame->text, frame->text_size);
    const uint32_t pixel_count = frame->bitmap.width * frame->bitmap.height;
    WRITE(&at, frame->bitmap.width);
    WRITE_ARRAY(&at, frame->bitmap.pixels, pixel_count);
    write_heightfields(writer, frame, &at);
    write_pages(writer, frame, &at);
    return at.full ? 0 : capacity - at.remaining;
}
