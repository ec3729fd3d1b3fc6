#include "core/asset/asset_builder.h"

#include "base/allocation.h"
#include "base/hash_functions.h"
#include "base/serialization.h"
#include "core/asset/model_codec.h"

#include <stdatomic.h>

typedef struct counted_asset {
    asset asset; // first, so that a pointer to it is a pointer to the whole
    atomic_uint reference_count;
    ph_arena arena;
} counted_asset;

asset *asset_create(void) {
    counted_asset *counted = HEAP_NEW(counted_asset, 1);
    atomic_init(&counted->reference_count, 1);
    return &counted->asset;
}

ph_arena *asset_get_arena(asset *builder) { return &((counted_asset *)builder)->arena; }

const void *asset_copy_bytes(asset *builder, const void *data, size_t size) {
    return size > 0 ? memcpy(ph_arena_alloc(asset_get_arena(builder), size), data, size) : NULL;
}

asset *asset_retain(const asset *target) {
    if (target) atomic_fetch_add(&((counted_asset *)target)->reference_count, 1);
    return (asset *)target;
}

void asset_release(asset *target) {
    if (!target || atomic_fetch_sub(&((counted_asset *)target)->reference_count, 1) > 1) return;
    ph_arena_free(asset_get_arena(target));
    free(target);
}

void tracks_share_times(model_track *tracks, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        if (tracks[i].key_count == tracks[i - 1].key_count &&
            memcmp(tracks[i].times, tracks[i - 1].times, tracks[i].key_count * sizeof(float)) == 0)
            tracks[i].times = tracks[i - 1].times;
    }
}

static size_t get_sound_size(const sound_clip *sound) {
    return (size_t)sound->frame_count * sound->channel_count * sizeof(int16_t);
}

static void write_sound_format(const sound_clip *sound, ph_buffer *out) {
    wire_write_uint(out, sound->frame_count);
    wire_write_uint(out, sound->channel_count);
    wire_write_uint(out, sound->rate);
    wire_write_uint(out, sound->loop_start);
    wire_write_uint(out, sound->loop_end);
}

asset *asset_finish(asset *builder, ph_status status) {
    if (status != PH_OK) {
        asset_release(builder);
        return NULL;
    }
    ph_buffer summary = {0};
    model_encode_structure(builder, &summary);
    for (uint32_t i = 0; i < builder->geometry_count; i++)
        WIRE_WRITE(&summary, builder->geometries[i].digest);
    for (uint32_t i = 0; i < builder->image_count; i++)
        WIRE_WRITE(&summary, builder->images[i].digest);
    if (builder->font.size > 0) WIRE_WRITE(&summary, builder->font.digest);
    write_sound_format(&builder->sound, &summary);
    builder->digest =
        hash_bytes(summary.data, summary.size,
                   hash_bytes(builder->sound.samples, get_sound_size(&builder->sound), 0));
    ph_buffer_free(&summary);
    return builder;
}

void asset_encode(const asset *source, ph_buffer *out) {
    write_sound_format(&source->sound, out);
    ph_buffer_append(out, source->sound.samples, get_sound_size(&source->sound));
    wire_write_uint(out, source->font.size);
    WIRE_WRITE(out, source->font.digest);
    ph_buffer_append(out, source->font.data, source->font.size);
    wire_write_uint(out, source->image_count);
    for (uint32_t i = 0; i < source->image_count; i++) {
        const ph_image *image = &source->images[i];
        wire_write_uint(out, image->width);
        wire_write_uint(out, image->height);
        wire_write_uint(out, image->translucent);
        WIRE_WRITE(out, image->digest);
        ph_buffer_append(out, image->pixels, (size_t)image->width * image->height * 4);
    }
    wire_write_uint(out, source->geometry_count);
    for (uint32_t i = 0; i < source->geometry_count; i++)
        geometry_encode(&source->geometries[i], out);
    model_encode_structure(source, out);
    WIRE_WRITE(out, source->file_digest);
}

static sound_clip get_sound(wire_reader *in, ph_arena *arena) {
    sound_clip sound = {0};
    sound.frame_count = wire_read_below(in, ASSET_MAX_SOUND_FRAMES + 1);
    sound.channel_count = wire_read_below(in, 3);
    sound.rate = wire_read_below(in, ASSET_MAX_SOUND_RATE + 1);
    sound.loop_start = wire_read_below(in, ASSET_MAX_SOUND_FRAMES);
    sound.loop_end = wire_read_below(in, sound.frame_count + 1);
    sound.samples = wire_get_copy(in, arena, get_sound_size(&sound));
    in->failed |= sound.frame_count > 0 && (sound.channel_count == 0 || sound.rate == 0 ||
                                            sound.loop_start >= sound.loop_end);
    return sound;
}

static ph_font get_font(wire_reader *in, ph_arena *arena) {
    ph_font font = {.size = wire_read_count(in, 1)};
    WIRE_READ(in, font.digest);
    font.data = wire_get_copy(in, arena, font.size);
    return font;
}

static ph_image get_image(wire_reader *in, ph_arena *arena) {
    ph_image image = {0};
    image.width = wire_read_below(in, ASSET_MAX_IMAGE_SIDE + 1);
    image.height = wire_read_below(in, ASSET_MAX_IMAGE_SIDE + 1);
    image.translucent = wire_read_below(in, 2);
    WIRE_READ(in, image.digest);
    image.pixels = wire_get_copy(in, arena, (size_t)image.width * image.height * 4);
    return image;
}

asset *asset_decode(ph_bytes *bytes, ph_error *err) {
    wire_reader in = {.remaining = *bytes};
    asset *builder = asset_create();
    ph_arena *arena = asset_get_arena(builder);
    builder->sound = get_sound(&in, arena);
    builder->font = get_font(&in, arena);
    builder->image_count = wire_read_count(&in, sizeof(uint64_t));
    ph_image *images = PH_ARENA_NEW(arena, ph_image, builder->image_count);
    for (uint32_t i = 0; i < builder->image_count; i++) images[i] = get_image(&in, arena);
    builder->geometry_count = wire_read_count(&in, sizeof(ph_bounds));
    ph_geometry *geometries = PH_ARENA_NEW(arena, ph_geometry, builder->geometry_count);
    for (uint32_t i = 0; i < builder->geometry_count; i++)
        geometries[i] = geometry_decode(&in, arena);
    builder->images = images;
    builder->geometries = geometries;
    model_decode_structure(&in, builder);
    WIRE_READ(&in, builder->file_digest);
    if (in.failed)
        return asset_finish(builder,
                            ph_error_set(err, PH_MALFORMED, "an encoded asset is damaged"));
    *bytes = in.remaining;
    return asset_finish(builder, PH_OK);
}
