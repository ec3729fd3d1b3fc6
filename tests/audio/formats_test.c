// Each sound format, from a generated file to the frames that are mixed.
#include "audio/sound_files.h"

#define BYTES(literal) ((ph_bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

enum {
    FLAC = SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
    AIFF = SF_FORMAT_AIFF | SF_FORMAT_PCM_16,
    VORBIS = SF_FORMAT_OGG | SF_FORMAT_VORBIS,
    OPUS = SF_FORMAT_OGG | SF_FORMAT_OPUS,
    MP3 = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III,
    FRAME_COUNT = 5003,
    TICK_COUNT = 20,
};

static ph_bytes encode_as(int format, const char *comment) {
    return encode_tone(
        (tone_desc){format, .frame_count = FRAME_COUNT, .hertz = 430, .comment = comment});
}

// Looping must repeat exactly the frames from `start` to `end` of a single play.
static void assert_loop(ph_bytes file, uint32_t start, uint32_t end) {
    const ph_stereo *once = mix_file(file, "", TICK_COUNT);
    assert_near(fit_tone(once, 4800, 430).amplitude, 0.5, 0.03);
    const ph_stereo *looped = mix_file(file, "loop = true", TICK_COUNT);
    for (uint32_t i = 0; i < TICK_COUNT * TICK_FRAMES; i++) {
        if (looped[i].left != once[i < end ? i : start + (i - start) % (end - start)].left)
            FAIL("frame %u breaks the loop from %u to %u", i, start, end);
    }
}

static uint8_t *find_text(ph_bytes file, const char *text) {
    uint8_t *found = memmem(file.data, file.size, text, strlen(text));
    REQUIRE(found != NULL);
    return found;
}

static const ph_error *get_load_error(ph_bytes file) {
    test_write_bytes("bad", file);
    ph_problems problems = {0};
    REQUIRE(!ph_scene_load(test_write("a.scene.toml", "[sound.a]\nfile = 'bad'\n"), &problems));
    test_error = problems.items[0].error;
    ph_problems_free(&problems);
    return &test_error;
}

TEST(every_format_loops_at_its_exact_length) {
    static const int formats[] = {
        0, FLAC, AIFF, VORBIS, OPUS, MP3, SF_FORMAT_CAF | SF_FORMAT_FLOAT};
    for (size_t i = 0; i < PH_COUNT(formats); i++)
        assert_loop(encode_as(formats[i], NULL), 0, FRAME_COUNT);
}

TEST(a_flac_file_may_have_id3_tags_and_no_length) {
    const ph_bytes tag = BYTES("ID3\3\0\0\0\0\0\4\0\0\0\0");
    const ph_bytes file = encode_as(FLAC, NULL);
    assert_loop(concatenate(tag, file), 0, FRAME_COUNT);
    memset((uint8_t *)file.data + 22, 0, 4); // STREAMINFO's count of frames
    assert_loop(file, 0, FRAME_COUNT);
    const uint8_t trailer[128] = "TAG";
    assert_loop(concatenate(file, (ph_bytes){trailer, sizeof trailer}), 0, FRAME_COUNT);
}

TEST(an_mp3_file_without_a_xing_header_plays_to_its_end) {
    const ph_bytes file = encode_tone((tone_desc){MP3, .frame_count = MIX_RATE, .hertz = 430});
    memset(find_text(file, "Xing"), 0, 4);
    const ph_stereo *frames = mix_file(file, "", 61);
    assert_near(fit_tone(frames + MIX_RATE - 4800, 4800, 430).amplitude, 0.5, 0.03);
}

TEST(a_truncated_file_is_an_error_in_every_compressed_format) {
    static const int formats[] = {FLAC, VORBIS, OPUS, MP3};
    for (size_t i = 0; i < PH_COUNT(formats); i++) {
        const ph_bytes file = encode_as(formats[i], NULL);
        for (size_t size = 0; size < file.size; size += 97)
            assert_int_equal(get_load_error((ph_bytes){file.data, size})->code, PH_MALFORMED);
    }
}

static ph_bytes encode_wav_loop(uint32_t start, uint32_t end) {
    const SF_INSTRUMENT instrument = {.loop_count = 1,
                                      .loops = {{SF_LOOP_FORWARD, start, end, .count = 0}}};
    return encode_tone(
        (tone_desc){.frame_count = FRAME_COUNT, .hertz = 430, .instrument = &instrument});
}

TEST(a_wav_file_loops_as_its_sampler_chunk_says) {
    assert_loop(encode_wav_loop(1000, 4001), 1000, 4001);
    assert_loop(encode_wav_loop(1000, FRAME_COUNT + 1), 1000, FRAME_COUNT);
    assert_loop(encode_wav_loop(6000, 7000), 0, FRAME_COUNT);
}

TEST(an_aiff_file_loops_between_its_sustain_markers) {
    // Markers 7 and 9 are at frames 1000 and 4001.
    const ph_bytes chunks = BYTES("MARK\0\0\0\22\0\2\0\7\0\0\3\350\0\0\0\11\0\0\17\241\0\0"
                                  "INST\0\0\0\24<\0\0\177\1\177\0\0\0\1\0\7\0\11\0\0\0\0\0\0");
    const ph_bytes file = concatenate(encode_as(AIFF, NULL), chunks);
    const uint32_t form_size = __builtin_bswap32((uint32_t)file.size - 8);
    memcpy((uint8_t *)file.data + 4, &form_size, sizeof form_size);
    assert_loop(file, 1000, 4001);
}

static void update_ogg_checksums(ph_bytes file) {
    for (uint8_t *page = (uint8_t *)file.data, *end; page < file.data + file.size; page = end) {
        end = page + 27 + page[26];
        for (int i = 0; i < page[26]; i++) end += page[27 + i];
        memset(page + 22, 0, 4);
        uint32_t crc = 0;
        for (const uint8_t *byte = page; byte < end; byte++) {
            crc ^= (uint32_t)*byte << 24;
            for (int bit = 0; bit < 8; bit++) crc = crc << 1 ^ (crc >> 31 ? 0x04c11db7 : 0);
        }
        memcpy(page + 22, &crc, sizeof crc);
    }
}

// libsndfile writes only keys of its own, so its last comment is overwritten: a long filler, which
// makes an Ogg packet span segments, and then `first` and `second`.
static ph_bytes encode_with_comments(int format, const char *first, const char *second) {
    char filler[400] = "@filler";
    memset(filler + strlen(filler), 'x', sizeof filler - 1 - strlen(filler));
    const ph_bytes file = encode_as(format, filler);
    uint8_t *comment = find_text(file, "=@filler") - strlen("COMMENT");
    uint32_t size;
    memcpy(&size, comment - 4, sizeof size);
    uint8_t *end = comment + size;
    const char *const added[] = {second, first};
    for (size_t i = 0; i < PH_COUNT(added); i++) {
        const uint32_t length = (uint32_t)strlen(added[i]);
        end -= 4 + length;
        memcpy(end, &length, 4);
        memcpy(end + 4, added[i], length);
    }
    size = (uint32_t)(end - comment);
    memcpy(comment - 4, &size, sizeof size);
    uint8_t *vendor = format == FLAC   ? find_text(file, "reference libFLAC")
                      : format == OPUS ? find_text(file, "OpusTags") + 12
                                       : find_text(file, "\3vorbis") + 11;
    memcpy(&size, vendor - 4, sizeof size);
    vendor[size] += 2; // the count of comments
    if (format != FLAC) update_ogg_checksums(file);
    return file;
}

TEST(vorbis_comments_set_loop_points) {
    static const int formats[] = {FLAC, VORBIS, OPUS};
    for (size_t i = 0; i < PH_COUNT(formats); i++) {
        assert_loop(encode_with_comments(formats[i], "LOOPLENGTH=3001", "LOOPSTART=1000"), 1000,
                    4001);
    }
    assert_loop(encode_with_comments(FLAC, "loop_start=0:00.025", "Loop_End=4001"), 1200, 4001);
    assert_loop(encode_with_comments(FLAC, "LOOPSTART=1000", "LOOPEND=soon"), 1000, FRAME_COUNT);
}

TEST(an_id3_tag_sets_the_loop_points_of_an_mp3_file) {
    const ph_bytes tag = BYTES("ID3\3\0\0\0\0\0\31TXXX\0\0\0\17\0\0\0LOOPSTART\0"
                               "1000");
    assert_loop(concatenate(tag, encode_as(MP3, NULL)), 1000, FRAME_COUNT);
}

static void assert_downmix(tone_desc tone, double left, double right) {
    tone.frame_count = 4800;
    tone.hertz = 100;
    ph_stereo *frames = (ph_stereo *)mix_file(encode_tone(tone), "", 6);
    assert_near(fit_tone(frames, 4800, 100).amplitude, 0.5 * left, 0.01);
    for (int i = 0; i < 4800; i++) frames[i].left = frames[i].right;
    assert_near(fit_tone(frames, 4800, 100).amplitude, 0.5 * right, 0.01);
}

TEST(surround_channels_go_to_their_sides_in_each_format_s_order) {
    const double front = 1 / (1 + M_SQRT2), other = front * M_SQRT1_2;
    assert_downmix((tone_desc){FLAC, .channel_count = 6, .channel = 1}, 0, front);
    assert_downmix((tone_desc){FLAC, .channel_count = 6, .channel = 3}, 0, 0);
    assert_downmix((tone_desc){VORBIS, .channel_count = 6, .channel = 1}, other, other);
    assert_downmix((tone_desc){VORBIS, .channel_count = 6, .channel = 3}, other, 0);
    const int map[] = {SF_CHANNEL_MAP_LEFT, SF_CHANNEL_MAP_RIGHT, SF_CHANNEL_MAP_LFE};
    const tone_desc mapped = {SF_FORMAT_WAVEX | SF_FORMAT_PCM_16, .channel_count = 3,
                              .channel_map = map};
    assert_downmix(mapped, 1, 0);
}
