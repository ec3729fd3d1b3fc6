#include "protocol/frame_transfer.h"

#include "base/serialization.h"

struct page_copy {
    ph_affine poses[PH_PAGE_SIZE];
    ph_look looks[PH_PAGE_SIZE];
};

// Members that need validation, indices and booleans, in the types that have no description.
static const ph_field line_fields[] = {
    {.type = &ph_type_bool, .offset = offsetof(ph_line, on_top)},
};
static const ph_field sprite_fields[] = {
    {.type = &ph_type_ph_material_id, .offset = offsetof(ph_sprite, material)},
    {.type = &ph_type_bool, .offset = offsetof(ph_sprite, flip_x)},
    {.type = &ph_type_bool, .offset = offsetof(ph_sprite, flip_y)},
    {.type = &ph_type_bool, .offset = offsetof(ph_sprite, glows)},
};
static const ph_field panel_fields[] = {
    {.type = &ph_type_ph_material_id, .offset = offsetof(ph_panel, material)},
    {.type = &ph_type_bool, .offset = offsetof(ph_panel, is_clipped)},
};
static const ph_field label_fields[] = {
    {.type = &ph_type_ph_overflow, .offset = offsetof(ph_label, overflow)},
    {.type = &ph_type_ph_material_id, .offset = offsetof(ph_label, material)},
    {.type = &ph_type_bool, .offset = offsetof(ph_label, is_clipped)},
};
static const ph_field camera_fields[] = {
    {.type = &ph_type_ph_camera, .offset = offsetof(ph_frame_camera, camera)},
    {.type = &ph_type_ph_image_id, .offset = offsetof(ph_frame_camera, image)},
};
static const ph_type camera_type = {.kind = PH_KIND_STRUCT,
                                    .size = sizeof(ph_frame_camera),
                                    .fields = camera_fields,
                                    .field_count = PH_COUNT(camera_fields)};
static const ph_type line_type = {.kind = PH_KIND_STRUCT,
                                  .size = sizeof(ph_line),
                                  .fields = line_fields,
                                  .field_count = PH_COUNT(line_fields)};
static const ph_type sprite_type = {.kind = PH_KIND_STRUCT,
                                    .size = sizeof(ph_sprite),
                                    .fields = sprite_fields,
                                    .field_count = PH_COUNT(sprite_fields)};
static const ph_type posed_type = {.kind = PH_KIND_STRUCT, .size = sizeof(ph_posed)};
static const ph_type joint_type = {.kind = PH_KIND_STRUCT, .size = sizeof(ph_affine)};
static const ph_type panel_type = {.kind = PH_KIND_STRUCT,
                                   .size = sizeof(ph_panel),
                                   .fields = panel_fields,
                                   .field_count = PH_COUNT(panel_fields)};
static const ph_type pixel_type = {.kind = PH_KIND_STRUCT, .size = sizeof(uint32_t)};
static const ph_type label_type = {.kind = PH_KIND_STRUCT,
                                   .size = sizeof(ph_label),
                                   .fields = label_fields,
                                   .field_count = PH_COUNT(label_fields)};

// The largest valid value, or UINT32_MAX if there is none.
static uint32_t get_max_value(const ph_type *type, const ph_frame *frame) {
    if (type->kind == PH_KIND_BOOL) return 1;
    if (type->kind == PH_KIND_ENUM) return type->option_count - 1;
    if (type == &ph_type_ph_mesh_id) return frame->mesh_count;
    if (type == &ph_type_ph_image_id) return frame->image_count;
    if (type == &ph_type_ph_material_id) return frame->material_count;
    return UINT32_MAX;
}

// Checks `count` values, `stride` bytes apart, a member at a time.
static bool is_in_range(const ph_type *type, const uint8_t *data, uint32_t count, size_t stride,
                        const ph_frame *frame) {
    if (count == 0) return true;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (!is_in_range(field->type, data + field->offset, count, stride, frame)) return false;
    }
    const uint32_t limit = get_max_value(type, frame);
    for (uint32_t i = 0; limit < UINT32_MAX && i < count; i++) {
        uint32_t value = data[i * stride];
        if (type->size == sizeof value) memcpy(&value, data + i * stride, sizeof value);
        if (value > limit) return false;
    }
    return true;
}

bool frame_is_in_range(const ph_frame *frame, const ph_type *type, const void *values,
                       uint32_t count) {
    return is_in_range(type, values, count, type->size, frame);
}

typedef struct read_context {
    wire_reader in;
    frame_reader *reader;
    uint32_t arrays_used;
} read_context;

static void read_values(read_context *r, const ph_type *type, void *data, uint32_t count) {
    wire_read_raw(&r->in, data, (size_t)count * type->size);
    r->in.failed |= !frame_is_in_range(&r->reader->frame, type, data, count);
}

static bool read_bool(read_context *r) {
    bool value = false;
    read_values(r, &ph_type_bool, &value, 1);
    return !r->in.failed && value;
}

static uint32_t read_count(read_context *r, size_t item_size) {
    uint32_t count;
    WIRE_READ(&r->in, count);
    r->in.failed |= count > r->in.remaining.size / item_size;
    return r->in.failed ? 0 : count;
}

static const void *read_array(read_context *r, const ph_type *type, uint32_t *count) {
    ph_buffer *copy = &r->reader->arrays[r->arrays_used++];
    *count = read_count(r, type->size);
    copy->size = 0;
    if (*count > 0)
        read_values(r, type, ph_buffer_extend(copy, (size_t)*count * type->size), *count);
    return copy->data;
}

static page_copy *get_page_copy(frame_reader *reader, uint32_t index) {
    while (reader->copies.count <= index) ARRAY_PUSH(reader->copies, NULL);
    page_copy **copy = &reader->copies.items[index];
    if (!*copy) *copy = check_allocation(malloc(sizeof **copy));
    return *copy;
}

static void read_page(read_context *r, uint32_t index) {
    frame_reader *reader = r->reader;
    if (index == reader->pages.count) ARRAY_PUSH(reader->pages, (ph_page){0});
    ph_page *page = &reader->pages.items[index];
    if (read_bool(r)) {
        page_copy *copy = get_page_copy(reader, index);
        WIRE_READ(&r->in, copy->poses);
        page->poses = copy->poses;
        page->pose_version = make_local_version(&reader->version_counter);
    }
    if (read_bool(r)) {
        page_copy *copy = get_page_copy(reader, index);
        read_values(r, &ph_type_ph_look, copy->looks, PH_PAGE_SIZE);
        page->looks = copy->looks;
        page->look_version = make_local_version(&reader->version_counter);
    }
    r->in.failed |= !page->poses || !page->looks;
}

static void set_tile(frame_reader *reader, uint32_t index, ph_relief_tile tile, uint32_t samples) {
    if (index == reader->tiles.count) ARRAY_PUSH(reader->tiles, tile);
    if (index == reader->tile_copies.count) ARRAY_PUSH(reader->tile_copies, (tile_copy){0});
    reader->tiles.items[index] = tile;
    reader->tile_copies.items[index].samples = samples;
}

static void read_tile(read_context *r, uint32_t index, uint32_t samples) {
    frame_reader *reader = r->reader;
    if (!read_bool(r)) {
        r->in.failed |=
            index >= reader->tiles.count || reader->tile_copies.items[index].samples != samples;
        return;
    }
    set_tile(reader, index,
             (ph_relief_tile){.version = make_local_version(&reader->version_counter)}, samples);
    ph_buffer *copy = &reader->tile_copies.items[index].heights;
    const size_t size = sizeof(float) * samples * samples;
    copy->size = 0;
    wire_read_raw(&r->in, ph_buffer_extend(copy, size), size);
    reader->tiles.items[index].heights = (const float *)copy->data;
}

static void read_heightfields(read_context *r) {
    enum { MAX_SAMPLES = 257, MAX_TILES = 64 }; // along a side
    frame_reader *reader = r->reader;
    reader->reliefs.count = 0;
    uint32_t index = 0;
    for (uint32_t remaining = read_count(r, offsetof(ph_relief, tiles)); remaining > 0;
         remaining--) {
        ph_relief relief = {0};
        wire_read_raw(&r->in, &relief, offsetof(ph_relief, tiles));
        r->in.failed |= relief.samples < 2 || relief.samples > MAX_SAMPLES ||
                        relief.tile_counts[0] - 1 >= MAX_TILES ||
                        relief.tile_counts[1] - 1 >= MAX_TILES ||
                        relief.material.id - 1 >= reader->frame.material_count;
        for (uint32_t k = 0; !r->in.failed && k < count_height_tiles(&relief); k++)
            read_tile(r, index++, relief.samples);
        if (r->in.failed) return;
        ARRAY_PUSH(reader->reliefs, relief);
    }
    index = 0;
    for (uint32_t i = 0; i < reader->reliefs.count; i++) {
        reader->reliefs.items[i].tiles = reader->tiles.items + index;
        index += count_height_tiles(&reader->reliefs.items[i]);
    }
    reader->frame.reliefs = reader->reliefs.items;
    reader->frame.relief_count = reader->reliefs.count;
}

static void read_bitmap(read_context *r) {
    uint32_t width, pixel_count;
    WIRE_READ(&r->in, width);
    const uint32_t *pixels = read_array(r, &pixel_type, &pixel_count);
    const uint32_t height = width > 0 ? pixel_count / width : 0;
    r->reader->frame.bitmap = height > 0 ? (ph_bitmap){pixels, width, height} : (ph_bitmap){0};
}

static bool labels_in_range(const ph_frame *frame) {
    for (uint32_t i = 0; i < frame->label_count; i++) {
        const ph_label *label = &frame->labels[i];
        if ((uint64_t)label->start + label->length > frame->text_size) return false;
        for (uint32_t k = 0; k < PH_MAX_LABEL_FONTS; k++) {
            if (label->fonts[k] > frame->font_count) return false;
        }
    }
    return true;
}

static bool posed_in_range(const ph_frame *frame) {
    for (uint32_t i = 0; i < frame->posed_count; i++) {
        const ph_posed *posed = &frame->posed[i];
        if (posed->slot / PH_PAGE_SIZE >= frame->page_count ||
            (i > 0 && posed->slot <= posed[-1].slot))
            return false;
        const uint32_t mesh =
            frame->pages[posed->slot / PH_PAGE_SIZE].looks[posed->slot % PH_PAGE_SIZE].mesh.id;
        if (mesh == 0 ||
            (uint64_t)posed->first_joint + frame->meshes[mesh - 1].joint_count >
                frame->joint_count ||
            (uint64_t)posed->first_morph_weight + frame->meshes[mesh - 1].morph_weight_count >
                frame->morph_weight_count)
            return false;
    }
    return true;
}

static bool cameras_in_range(const ph_frame *frame) {
    for (uint32_t i = 0; i < frame->camera_count; i++) {
        const ph_frame_camera *camera = &frame->cameras[i];
        if (camera->image.id &&
            (camera->width - 1 >= PH_MAX_IMAGE_SIDE || camera->height - 1 >= PH_MAX_IMAGE_SIDE))
            return false;
    }
    return frame->camera_count <= PH_MAX_CAMERAS;
}

static bool generated_materials_in_range(const frame_reader *reader) {
    const asset_copies *copies = &reader->assets.mesh_copies;
    for (uint32_t i = 0; i < copies->listed.count; i++) {
        const ph_part *part = reader->frame.meshes[copies->listed.items[i]].parts;
        if (part->material.id - 1 >= reader->frame.material_count) return false;
    }
    return true;
}

// A page that was not sent again may refer to something that this frame no longer has.
static bool unsent_looks_in_range(const ph_frame *frame, const ph_frame *before) {
    const bool has_shrunk = frame->material_count < before->material_count ||
                            frame->mesh_count < before->mesh_count ||
                            frame->image_count < before->image_count;
    for (uint32_t i = 0; has_shrunk && i < frame->page_count; i++) {
        if (!frame_is_in_range(frame, &ph_type_ph_look, frame->pages[i].looks, PH_PAGE_SIZE))
            return false;
    }
    return true;
}

bool frame_read(frame_reader *reader, ph_bytes bytes) {
    read_context r = {.in = {.remaining = bytes}, .reader = reader};
    ph_frame *frame = &reader->frame;
    const ph_frame before = *frame;
    WIRE_READ(&r.in, frame->tick);
    WIRE_READ(&r.in, frame->alpha);
    WIRE_READ(&r.in, frame->seconds);
    frame->cut = read_bool(&r);
    asset_reader_read(&reader->assets, &r.in, frame);
    read_values(&r, &ph_type_ph_camera, &frame->camera, 1);
    WIRE_READ(&r.in, frame->hidden_layers);
    frame->cameras = read_array(&r, &camera_type, &frame->camera_count);
    read_values(&r, &ph_type_ph_sun, &frame->sun, 1);
    read_values(&r, &ph_type_ph_sky, &frame->sky, 1);
    read_values(&r, &ph_type_ph_finish, &frame->finish, 1);
    frame->materials = read_array(&r, &ph_type_ph_material, &frame->material_count);
    frame->bindings = read_array(&r, &ph_type_ph_parameter_binding, &frame->binding_count);
    frame->lights = read_array(&r, &ph_type_ph_light, &frame->light_count);
    frame->posed = read_array(&r, &posed_type, &frame->posed_count);
    frame->joints = read_array(&r, &joint_type, &frame->joint_count);
    frame->morph_weights = read_array(&r, &ph_type_float, &frame->morph_weight_count);
    frame->lines = read_array(&r, &line_type, &frame->line_count);
    frame->sprites = read_array(&r, &sprite_type, &frame->sprite_count);
    frame->labels = read_array(&r, &label_type, &frame->label_count);
    frame->panels = read_array(&r, &panel_type, &frame->panel_count);
    frame->text = read_array(&r, &ph_type_char, &frame->text_size);
    read_bitmap(&r);
    read_heightfields(&r);

    frame->page_count = read_count(&r, 2 * sizeof(bool));
    for (uint32_t i = 0; i < frame->page_count && !r.in.failed; i++) read_page(&r, i);
    if (r.in.failed || frame->material_count < reader->authored_materials) return false;
    reader->pages.count = frame->page_count;
    frame->pages = reader->pages.items;
    return unsent_looks_in_range(frame, &before) && generated_materials_in_range(reader) &&
           cameras_in_range(frame) && posed_in_range(frame) && labels_in_range(frame);
}

void frame_reader_reset(frame_reader *reader, const ph_frame *authored) {
    reader->frame = *authored;
    asset_reader_clear(&reader->assets);
    asset_reader_set_scene(&reader->assets, &reader->frame);
    reader->authored_materials = authored->material_count;
    reader->pages.count = 0;
    for (uint32_t i = 0; i < authored->page_count; i++) {
        ARRAY_PUSH(reader->pages, authored->pages[i]);
    }
    reader->tiles.count = 0;
    for (uint32_t i = 0; i < authored->relief_count; i++) {
        const ph_relief *relief = &authored->reliefs[i];
        for (uint32_t k = 0; k < count_height_tiles(relief); k++)
            set_tile(reader, reader->tiles.count, relief->tiles[k], relief->samples);
    }
}

void frame_reader_free(frame_reader *reader) {
    for (uint32_t i = 0; i < reader->copies.count; i++) free(reader->copies.items[i]);
    for (uint32_t i = 0; i < FRAME_ARRAY_COUNT; i++) ph_buffer_free(&reader->arrays[i]);
    for (uint32_t i = 0; i < reader->tile_copies.count; i++)
        ph_buffer_free(&reader->tile_copies.items[i].heights);
    asset_reader_free(&reader->assets);
    ARRAY_FREE(reader->tile_copies);
    ARRAY_FREE(reader->tiles);
    ARRAY_FREE(reader->reliefs);
    ARRAY_FREE(reader->copies);
    ARRAY_FREE(reader->pages);
}
