// Sound files to 16-bit samples at their own rate, with their loop points.
#include "base/allocation.h"
#include "core/asset/asset_builder.h"
#include "core/asset/downmix.h"
#include "core/asset/sound_tags.h"

#include <mpg123.h>
#include <sndfile.h>
#include <stdio.h>

enum { BLOCK_SAMPLES = 4096, OPUS_RATE = 48000, ID3V1_TAG_SIZE = 128 };

// A sound while it is decoded. Headers may lack its length, so it grows.
typedef struct sound_builder {
    ARRAY(int16_t) channels[2];
    uint32_t channel_count, rate;
    loop_points loop;
} sound_builder;

static uint32_t get_frame_count(const sound_builder *sound) { return sound->channels[0].count; }

static bool is_too_big(const sound_builder *sound) {
    return get_frame_count(sound) > ASSET_MAX_SOUND_FRAMES || sound->rate > ASSET_MAX_SOUND_RATE;
}

// From floats, because the libraries' own integers wrap where a lossy file overshoots.
static void append_frames(sound_builder *sound, const float *interleaved, size_t frame_count) {
    for (uint32_t channel = 0; channel < sound->channel_count; channel++) {
        ARRAY_RESERVE(sound->channels[channel], sound->channels[channel].count + frame_count);
        int16_t *samples = sound->channels[channel].items + sound->channels[channel].count;
        for (size_t i = 0; i < frame_count; i++) {
            const float scaled = interleaved[i * sound->channel_count + channel] * 32768;
            samples[i] = isnan(scaled) ? 0 : (int16_t)lrintf(ph_clamp(scaled, -32768, 32767));
        }
        sound->channels[channel].count += (uint32_t)frame_count;
    }
}

// `declared_count` is the header's, or 0 if it gives none.
static ph_status check_length(const sound_builder *sound, int64_t declared_count, ph_error *err) {
    if (is_too_big(sound)) {
        return ph_error_set(err, PH_TOO_BIG, "a sound has at most %d frames, at up to %d Hz",
                            ASSET_MAX_SOUND_FRAMES, ASSET_MAX_SOUND_RATE);
    }
    if (get_frame_count(sound) < declared_count) {
        return ph_error_set(err, PH_MALFORMED,
                            "the sound is damaged or truncated: it has %u of its %lld frames",
                            get_frame_count(sound), (long long)declared_count);
    }
    if (get_frame_count(sound) == 0)
        return ph_error_set(err, PH_MALFORMED, "the sound is empty or truncated");
    return PH_OK;
}

static ph_status reject_damaged(const char *cause, ph_error *err) {
    return ph_error_set(err, PH_MALFORMED, "the sound is damaged or truncated: %s", cause);
}

// MP3. libsndfile would stop at its estimate of a variable-rate file's length, and print warnings.

static bool is_mpeg_frame(ph_bytes bytes) {
    return bytes.size >= 2 && bytes.data[0] == 0xff && (bytes.data[1] & 0xe0) == 0xe0;
}

static void read_id3_loop_tags(mpg123_handle *decoder, sound_builder *sound) {
    mpg123_id3v2 *tag = NULL;
    mpg123_id3(decoder, NULL, &tag);
    for (size_t i = 0; tag && i < tag->extras; i++) {
        const mpg123_text *text = &tag->extra[i];
        if (text->description.fill > 0 && text->text.fill > 0)
            read_loop_tag(text->description.p, text->text.p, sound->rate, &sound->loop);
    }
}

static ph_status read_mpeg(mpg123_handle *decoder, sound_builder *sound, ph_error *err) {
    long rate;
    int channel_count;
    if (mpg123_getformat(decoder, &rate, &channel_count, NULL) != MPG123_OK)
        return reject_damaged("it has no whole MP3 frame", err);
    sound->rate = (uint32_t)rate;
    sound->channel_count = (uint32_t)channel_count;
    // Later frames in another format are converted to this one.
    mpg123_format_none(decoder);
    mpg123_format(decoder, rate, channel_count, MPG123_ENC_FLOAT_32);
    read_id3_loop_tags(decoder, sound);
    // A fed stream has no size to estimate from, so only a Xing header gives a length.
    const int64_t declared_count = mpg123_length(decoder);
    int result = MPG123_OK;
    while ((result == MPG123_OK || result == MPG123_NEW_FORMAT) && !is_too_big(sound)) {
        float block[BLOCK_SAMPLES];
        size_t size = 0;
        result = mpg123_read(decoder, block, sizeof block, &size);
        if (size > 0) append_frames(sound, block, size / sizeof(float) / sound->channel_count);
    }
    if (result == MPG123_ERR) return reject_damaged(mpg123_strerror(decoder), err);
    return check_length(sound, declared_count, err);
}

static ph_status decode_mpeg(ph_bytes bytes, sound_builder *sound, ph_error *err) {
    mpg123_handle *decoder = check_allocation(mpg123_new(NULL, NULL));
    mpg123_param(decoder, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT, 0);
    mpg123_param(decoder, MPG123_RESYNC_LIMIT, -1, 0);
    mpg123_open_feed(decoder);
    mpg123_feed(decoder, bytes.data, bytes.size);
    const ph_status status = read_mpeg(decoder, sound, err);
    mpg123_delete(decoder);
    return status;
}

// Every other format.

typedef struct memory_file {
    ph_bytes bytes;
    sf_count_t position;
} memory_file;

static sf_count_t get_file_size(void *file) {
    return (sf_count_t)((memory_file *)file)->bytes.size;
}
static sf_count_t file_tell(void *file) { return ((memory_file *)file)->position; }

static sf_count_t file_seek(sf_count_t offset, int whence, void *file) {
    const sf_count_t from = whence == SEEK_SET   ? 0
                            : whence == SEEK_CUR ? file_tell(file)
                                                 : get_file_size(file);
    return ((memory_file *)file)->position =
               from + PH_MIN(PH_MAX(offset, -from), get_file_size(file) - from);
}

static sf_count_t file_read(void *data, sf_count_t size, void *file) {
    memory_file *f = file;
    size = PH_MIN(size, get_file_size(f) - f->position);
    if (size > 0) memcpy(data, f->bytes.data + f->position, (size_t)size);
    f->position += size;
    return size;
}

// In place, from `channel_count` samples a frame to two.
static void downmix(float *block, size_t frame_count, const channel_gain *gains,
                    size_t channel_count) {
    for (size_t frame = 0; frame < frame_count; frame++) {
        float left = 0, right = 0;
        for (size_t i = 0; i < channel_count; i++) {
            left += block[frame * channel_count + i] * gains[i].left;
            right += block[frame * channel_count + i] * gains[i].right;
        }
        block[2 * frame] = left;
        block[2 * frame + 1] = right;
    }
}

static ph_status read_sndfile(SNDFILE *file, const SF_INFO *info, sound_builder *sound,
                              ph_error *err) {
    // A FLAC stream may omit its length. An Ogg stream lacks one only if its last page is missing.
    const bool has_length = info->frames != SF_COUNT_MAX;
    if (!has_length && (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC)
        return reject_damaged("its end is missing", err);
    sound->rate = (uint32_t)info->samplerate;
    sound->channel_count = (uint32_t)PH_MIN(info->channels, 2);
    channel_gain *gains = info->channels > 2 ? HEAP_NEW(channel_gain, info->channels) : NULL;
    if (gains) get_downmix_gains(file, info, gains);
    for (sf_count_t count = 1; count > 0 && !is_too_big(sound);) {
        float block[BLOCK_SAMPLES];
        count = sf_readf_float(file, block, BLOCK_SAMPLES / info->channels);
        if (count > 0 && gains) downmix(block, (size_t)count, gains, (size_t)info->channels);
        if (count > 0) append_frames(sound, block, (size_t)count);
        if (!has_length && sf_error(file) != SF_ERR_NO_ERROR) break;
    }
    free(gains);
    if (!has_length && sf_error(file) != SF_ERR_NO_ERROR)
        return reject_damaged(sf_strerror(file), err);
    return check_length(sound, has_length ? info->frames : 0, err);
}

// The loop of a WAV's smpl chunk, or the sustain loop of an AIFF.
static loop_points get_instrument_loop(SNDFILE *file) {
    SF_INSTRUMENT instrument = {0};
    sf_command(file, SFC_GET_INSTRUMENT, &instrument, sizeof instrument);
    if (instrument.loop_count < 1) return (loop_points){0};
    return (loop_points){.start = instrument.loops[0].start, .end = instrument.loops[0].end};
}

static ph_status decode_sndfile(ph_bytes bytes, sound_builder *sound, ph_error *err) {
    // libFLAC would take an ID3v1 tag for a damaged frame.
    if (bytes_start_with(bytes, "fLaC") && bytes.size > ID3V1_TAG_SIZE &&
        memcmp(bytes.data + bytes.size - ID3V1_TAG_SIZE, "TAG", 3) == 0)
        bytes.size -= ID3V1_TAG_SIZE;
    SF_VIRTUAL_IO io = {
        .get_filelen = get_file_size, .seek = file_seek, .read = file_read, .tell = file_tell};
    memory_file source = {.bytes = bytes};
    SF_INFO info = {0};
    SNDFILE *file = sf_open_virtual(&io, SFM_READ, &info, &source);
    if (!file) {
        return ph_error_set(err, PH_MALFORMED,
                            "expected a WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file: %s",
                            sf_strerror(NULL));
    }
    // Opus counts its length and loop points at 48 kHz, whatever rate it was made from.
    if ((info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_OPUS) {
        sf_command(file, SFC_SET_ORIGINAL_SAMPLERATE, &(int){OPUS_RATE}, sizeof(int));
        sf_command(file, SFC_GET_CURRENT_SF_INFO, &info, sizeof info);
    }
    sound->loop = get_instrument_loop(file);
    read_loop_comments(bytes, (uint32_t)info.samplerate, &sound->loop);
    const ph_status status = read_sndfile(file, &info, sound, err);
    sf_close(file);
    return status;
}

static sound_clip make_clip(const sound_builder *sound, ph_arena *arena) {
    const size_t frame_count = get_frame_count(sound);
    int16_t *samples = PH_ARENA_NEW(arena, int16_t, frame_count * sound->channel_count);
    for (uint32_t i = 0; i < sound->channel_count; i++)
        memcpy(samples + i * frame_count, sound->channels[i].items, frame_count * sizeof *samples);
    const loop_points *loop = &sound->loop;
    const uint64_t stated_end = loop->length > 0 ? loop->start + loop->length : loop->end;
    const uint64_t end = stated_end > 0 ? PH_MIN(stated_end, frame_count) : frame_count;
    // Editors leave stale points behind when they trim a sound.
    const bool is_valid = loop->start + 1 < end;
    return (sound_clip){samples,
                        (uint32_t)frame_count,
                        sound->channel_count,
                        sound->rate,
                        .loop_start = is_valid ? (uint32_t)loop->start : 0,
                        .loop_end = (uint32_t)(is_valid ? end : frame_count)};
}

asset *asset_import_sound(ph_bytes bytes, ph_error *err) {
    const ph_bytes untagged = skip_id3_tags(bytes);
    sound_builder sound = {0};
    const ph_status status = is_mpeg_frame(untagged) ? decode_mpeg(bytes, &sound, err)
                                                     : decode_sndfile(untagged, &sound, err);
    asset *builder = asset_create();
    if (status == PH_OK) builder->sound = make_clip(&sound, asset_get_arena(builder));
    for (size_t i = 0; i < PH_COUNT(sound.channels); i++) ARRAY_FREE(sound.channels[i]);
    return asset_finish(builder, status);
}
