#include "world/session_fixture.h"

#include <playhead/edit.h>
#include <playhead/history.h>

#include <sndfile.h>

enum { RATE = 48000, TICK = RATE / 60 };

#define SOUND(name, file, more) "[sound." name "]\nfile = \"" file "\"\n" more "\n"
#define BY_GAME "play = \"game\"\n"
#define HUM SOUND("hum", "level.wav", "loop = true")

// If `hertz` is 0 the signal is constant. A second channel is the first, negated.
static void write_sound(const char *name, SF_INFO format, double seconds, double hertz,
                        float level) {
    SNDFILE *file = sf_open(test_path(name), SFM_WRITE, &format);
    REQUIRE(file != NULL);
    for (int i = 0; i < seconds * format.samplerate; i++) {
        const float s = level * (float)cos(2 * M_PI * hertz * i / format.samplerate);
        sf_writef_float(file, (const float[]){s, -s, 0}, 1);
    }
    sf_close(file);
}

static void write_constant_wav(double seconds, float level) {
    const SF_INFO format = {
        .samplerate = RATE, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    write_sound("level.wav", format, seconds, 0, level);
}

static ph_stereo mixed[3 * RATE];

static uint32_t mix_ticks(uint32_t ticks) {
    step_session(ticks);
    return ph_session_take_sound(session, mixed, PH_COUNT(mixed));
}

// Mixes one more tick and returns its last sample.
static ph_stereo sample_next_tick(void) {
    ph_session_take_sound(session, mixed, PH_COUNT(mixed));
    return mixed[mix_ticks(1) - 1];
}

static int count_cycles(uint32_t count) {
    int cycles = 0;
    for (uint32_t i = 1; i < count; i++) cycles += mixed[i - 1].left < 0 && mixed[i].left >= 0;
    return cycles;
}

TEST(a_game_plays_the_sounds_of_a_cue_and_changes_one_as_it_plays) {
    write_constant_wav(1, 0.5f);
    play_scene(SOUND("hum", "level.wav", BY_GAME));
    IN_TICK assert_ok(ph_sound_play_cued(world, PH_PLAY_ON_HIT));
    assert_near(sample_next_tick().left, 0, 0);
    IN_TICK assert_ok(ph_sound_play_cued(world, PH_PLAY_BY_GAME));
    assert_near(sample_next_tick().left, 0.5, 1e-3);
    IN_TICK {
        ph_sound hum = ph_sound_get(world, "hum");
        hum.volume /= 2;
        assert_ok(ph_sound_set(world, "hum", hum));
    }
    assert_near(sample_next_tick().left, 0.25, 1e-3);
}

TEST(the_frames_mixed_follow_the_ticks_exactly_and_only_two_seconds_wait) {
    play_scene("[physics]\nrate = 70");
    uint32_t total = 0;
    for (uint32_t tick = 1; tick <= 75; tick++) {
        total += mix_ticks(1);
        assert_int_equal(total, tick * RATE / 70);
    }
    assert_int_equal(mix_ticks(210), 2 * RATE);
    assert_int_equal(mix_ticks(0), 0);
}

TEST(a_sound_plays_once_from_the_start_at_its_volume_and_pan) {
    write_constant_wav(0.025, 0.5f);
    play_scene(SOUND("beep", "level.wav", "volume = 0.5\npan = -0.5"));
    mix_ticks(3);
    assert_near(mixed[0].left, 0.25, 0);
    assert_near(mixed[1199].right, 0.125, 0);
    assert_near(mixed[1200].left, 0, 0);
}

TEST(files_of_any_format_and_rate_keep_their_pitch_and_their_sides) {
    const int formats[] = {SF_FORMAT_WAV | SF_FORMAT_PCM_24, SF_FORMAT_OGG | SF_FORMAT_VORBIS,
                           SF_FORMAT_FLAC | SF_FORMAT_PCM_16};
    for (size_t i = 0; i < PH_COUNT(formats); i++) {
        write_sound("tone", (SF_INFO){.samplerate = 44100, .channels = 2, .format = formats[i]}, 1,
                    440, 0.5f);
        play_scene(SOUND("tone", "tone", ""));
        assert_near(count_cycles(mix_ticks(30)), 220, 1);
        assert_near(mixed[12000].left, 0.5, 0.03);
        assert_near(mixed[12000].right, -0.5, 0.03);
    }
}

TEST(a_change_of_volume_ramps_over_ten_milliseconds) {
    write_constant_wav(0.01, 0.5f);
    play_scene(HUM);
    mix_ticks(2);
    REQUIRE_OK(ph_session_edit(session, &(ph_edit){"sound:hum", "volume", ph_value_integer(0)}, 1,
                               &test_error));
    mix_ticks(1);
    assert_near(mixed[0].left, 0.5, 0);
    assert_near(mixed[240].left, 0.25, 1e-6);
    assert_near(mixed[480].left, 0, 0);
}

TEST(a_game_steers_a_voice_while_it_plays) {
    write_sound(
        "tone",
        (SF_INFO){.samplerate = RATE, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16},
        0.1, 600, 0.5f);
    play_scene(SOUND("tone", "tone", BY_GAME));
    assert_near(sample_next_tick().left, 0, 0);
    static ph_voice tone;
    IN_TICK {
        tone = ph_sound_play(world, "tone", NULL);
        assert_ok(ph_voice_set_loop(world, tone, true));
        assert_ok(ph_voice_set_pitch(world, tone, 1.5f));
        assert_ok(ph_voice_set_pan(world, tone, -1));
    }
    assert_near(count_cycles(mix_ticks(59)), 900, 1);
    assert_near(mixed[RATE - 1].right, 0, 0);
    IN_TICK { assert_ok(ph_voice_stop(world, tone, 0)); }
    assert_near(sample_next_tick().left, 0, 0);
    IN_TICK {
        assert_ok(ph_voice_set_volume(world, tone, 1, 0));
        assert_rejected(ph_voice_set_pitch(world, tone, NAN), PH_OUT_OF_RANGE, "pitch");
        assert_rejected(ph_sound_play(world, "tome", NULL).id == 0, PH_UNKNOWN_NAME, "tone");
    }
    IN_FRAME {
        assert_rejected(ph_sound_play(world, "tone", NULL).id == 0, PH_WRONG_STATE, "tick");
    }
}

TEST(fades_buses_and_the_players_volume_multiply) {
    write_constant_wav(0.01, 0.5f);
    play_scene(SOUND("song", "level.wav", BY_GAME "loop = true\nbus = \"music\""));
    IN_TICK { ph_sound_play(world, "song", &(ph_voice_desc){.fade_seconds = 1}); }
    step_session(28);
    assert_near(sample_next_tick().left, 0.25, 1e-4);
    step_session(30);
    IN_TICK { assert_ok(ph_bus_set_volume(world, PH_BUS_MUSIC, 0.5f, 0)); }
    REQUIRE_OK(ph_session_set_setting(session, "volumes.music", ph_value_number(0.5), &test_error));
    REQUIRE_OK(ph_session_set_setting(session, "volumes.effects", ph_value_number(0), &test_error));
    assert_near(sample_next_tick().left, 0.125, 1e-6);
    IN_TICK { assert_ok(ph_sound_stop(world, "song", 0.5f)); }
    assert_true(sample_next_tick().left > 0.1f);
    step_session(30);
    assert_near(sample_next_tick().left, 0, 0);
}

TEST(a_hit_sounds_on_the_tick_of_its_contact) {
    write_constant_wav(0.01, 0.5f);
    play_scene(FLOOR BOX("crate", "0, 1, 0", "")
                   SOUND("thud", "level.wav", "play = \"hit\"\nobject = \"crate\""));
    bool landed = false;
    for (int tick = 0; tick < 60; tick++) {
        mix_ticks(1);
        const bool lands = strstr(drain_events(), "begin");
        assert_int_equal(mixed[0].left > 0, lands);
        landed |= lands;
    }
    assert_true(landed);
}

TEST(a_placed_sound_follows_its_object_to_the_side_and_into_silence) {
    write_constant_wav(0.01, 0.5f);
    play_scene(OBJECT("bee", "3, 0, 5", "") HUM "object = \"bee\"\nrange = 6");
    const ph_stereo near = sample_next_tick();
    assert_near(near.right, 0.125, 1e-6);
    assert_true(near.left < near.right / 4);
    IN_TICK { assert_ok(teleport_named("bee", -7, 0, 5)); }
    assert_near(sample_next_tick().left, 0, 0);
}

#define HALF_SCREEN(name, x, left)                                                                 \
    "[[rig]]\nname = \"" name "\"\nkind = \"follow\"\noffset = [" x ", 0, 5]\naim = [" x           \
    ", 0, 0]\n"                                                                                    \
    "view.area = [" left ", 0, 0.5, 1]\n"

TEST(a_split_screen_hears_a_sound_from_the_nearest_camera) {
    write_constant_wav(0.01, 0.5f);
    play_scene(HALF_SCREEN("left", "-50", "0") HALF_SCREEN("right", "50", "0.5")
                   OBJECT("bee", "53, 0, 5", "") HUM "object = \"bee\"\nrange = 6");
    assert_near(sample_next_tick().right, 0.125, 1e-6);
    IN_TICK { assert_ok(teleport_named("bee", -53, 0, 5)); }
    assert_near(sample_next_tick().left, 0.125, 1e-6);
    IN_TICK { assert_ok(teleport_named("bee", 3, 0, 5)); } // beside the world's camera
    assert_near(sample_next_tick().right, 0, 0);
}

TEST(a_seek_is_silent_and_the_sound_after_it_is_what_it_was) {
    write_sound(
        "tone",
        (SF_INFO){.samplerate = 22050, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16},
        0.3, 333, 0.5f);
    play_scene(SOUND("tone", "tone", "loop = true\npitch = 1.1"));
    step_session(15);
    REQUIRE_OK(ph_session_edit(session, &(ph_edit){"sound:tone", "pan", ph_value_number(0.3)}, 1,
                               &test_error));
    mix_ticks(25);
    static ph_stereo first[40 * TICK];
    memcpy(first, mixed, sizeof first);
    for (uint32_t tick = 39; tick > 0; tick -= 3) {
        step_session(1);
        REQUIRE_OK(ph_session_seek(session, tick, &test_error));
        assert_int_equal(mix_ticks(1), TICK);
        assert_memory_equal(mixed, &first[(size_t)tick * TICK], TICK * sizeof *mixed);
    }
}

TEST(a_changed_file_is_played_at_once_and_changes_no_hash) {
    write_constant_wav(1, 0.5f);
    play_scene(HUM);
    step_session(41);
    const uint64_t hash = ph_session_hash(session);
    REQUIRE_OK(ph_session_seek(session, 40, &test_error));
    write_constant_wav(0.1, 0.25f);
    ph_scene *changed = load_scene(HUM);
    REQUIRE_OK(ph_session_set_scene(session, changed, &test_error));
    ph_scene_release(changed);
    assert_near(sample_next_tick().left, 0.25, 0);
    assert_int_equal(ph_session_hash(session), hash);
}

static void play_many_voices(void) {
    for (int i = 0; i < 600; i++) ph_sound_play(world, "blip", NULL);
}

TEST(too_many_voices_clip_and_spare_the_one_that_loops) {
    write_constant_wav(0.05, 0.5f);
    play_scene(HUM SOUND("blip", "level.wav", BY_GAME));
    step_session(1);
    step_with_callback(3, play_many_voices);
    assert_near(sample_next_tick().left, 1, 0);
    step_session(5);
    assert_near(sample_next_tick().left, 0.5, 0);
}

static const ph_error *get_sound_load_error(ph_bytes bytes) {
    test_write_bytes("bad.wav", bytes);
    ph_problems problems = {0};
    ph_scene_release(
        ph_scene_load(test_write("main.scene.toml", "\n" SOUND("a", "bad.wav", "")), &problems));
    test_error = problems.count > 0 ? problems.items[0].error : (ph_error){0};
    ph_problems_free(&problems);
    return &test_error;
}

TEST(a_corrupt_file_is_named_with_the_line_that_uses_it) {
    const ph_error *err = get_sound_load_error((ph_bytes){(const uint8_t *)"ID3 and so on", 13});
    assert_int_equal(err->place.line, 3);
    assert_string_equal(err->key, "sound.a.file");
    assert_contains(err->message, "\"bad.wav\": expected a WAV");

    write_sound(
        "tone",
        (SF_INFO){.samplerate = RATE, .channels = 1, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS},
        0.3, 440, 0.5f);
    const ph_bytes intact = test_read(test_path("tone"));
    assert_int_equal(get_sound_load_error(intact)->code, PH_OK);
    for (size_t size = 0; size < intact.size; size += 211)
        assert_int_equal(get_sound_load_error((ph_bytes){intact.data, size})->code, PH_MALFORMED);
}

static void spawn_prefab(const char *name, const char *prefab) {
    ph_spawn(world, &(ph_spawn_desc){.name = name, .prefab = prefab});
}

TEST(a_spawned_prefab_s_loop_ends_with_it_and_its_other_sounds_play_out) {
    write_constant_wav(1, 0.25f);
    test_write("torch.prefab.toml", HUM);
    test_write("bang.prefab.toml", SOUND("bang", "level.wav", "volume = 0.5"));
    play_scene("");
    IN_TICK {
        spawn_prefab("first", "torch.prefab.toml");
        spawn_prefab("bang", "bang.prefab.toml");
        spawn_prefab("last", "torch.prefab.toml");
    }
    assert_near(sample_next_tick().left, 0.625, 1e-3);
    IN_TICK assert_ok(ph_destroy(world, require_object("first")) |
                      ph_destroy(world, require_object("bang")));
    step_session(1);
    assert_near(sample_next_tick().left, 0.375, 1e-3);
    IN_TICK {
        ph_sound hum = ph_sound_get(world, "last/hum");
        hum.volume = 2;
        assert_ok(ph_sound_set(world, "last/hum", hum));
    }
    assert_near(sample_next_tick().left, 0.625, 1e-3);
    step_session(60);
    assert_near(sample_next_tick().left, 0.5, 1e-3);
}

TEST(the_scenes_sounds_wait_for_a_game_that_drives_them) {
    write_constant_wav(1, 0.5f);
    play_game(HUM, GAME(.drives_sounds = true));
    assert_near(sample_next_tick().left, 0, 0);
    IN_TICK assert_ok(ph_sound_play_cued(world, PH_PLAY_ON_START));
    assert_near(sample_next_tick().left, 0.5, 1e-3);
}
