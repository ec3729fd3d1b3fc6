#include "audio/sound_files.h"
#include "session/fake_backup.h"

enum { TITLE_HERTZ = 420, CAVE_HERTZ = 900, CHANGE_TICK = 10, FADE_TICKS = 60 };

#define MUSIC(file) "[sound.music]\nfile = \"" file "\"\nloop = true\n"

static void write_tracks(void) {
    test_write_bytes("title.wav",
                     encode_tone((tone_desc){.frame_count = MIX_RATE, .hertz = TITLE_HERTZ}));
    test_write_bytes("cave.wav",
                     encode_tone((tone_desc){.frame_count = MIX_RATE, .hertz = CAVE_HERTZ}));
}

static void start_music(ph_world *w) { ph_music_play(w, "music", ph_world_tick(w) == 0 ? 0 : 1); }

static void change_level(ph_world *w) {
    if (ph_world_tick(w) == CHANGE_TICK) ph_level_change(w, "cave.scene.toml");
}

static const ph_game game = {
    .version = PH_GAME_VERSION, .start = start_music, .tick = change_level};

static rewind_fixture *open_game(const char *title, ph_play_desc play) {
    ph_scene *scene = load_scene(title);
    play.game = &game;
    rewind_fixture *fixture = fixture_open((ph_session_desc){.scene = scene}, play);
    ph_scene_release(scene);
    return fixture;
}

// Returns the frames of the last of those ticks.
static const ph_stereo *mix_ticks(ph_session *played, uint32_t tick_count) {
    ph_stereo *frames = PH_ARENA_NEW(test_arena(), ph_stereo, TICK_FRAMES);
    for (uint32_t i = 0; i < tick_count; i++) {
        REQUIRE_OK(ph_session_step(played, 1, &test_error));
        while (ph_session_take_sound(played, frames, TICK_FRAMES) > 0) {
        }
    }
    return frames;
}

#define assert_amplitude(frames, hertz, expected)                                                  \
    assert_near(fit_tone(frames, TICK_FRAMES, hertz).amplitude, expected, 0.01)

TEST(music_cross_fades_through_a_level_change_at_constant_power) {
    write_tracks();
    test_write("cave.scene.toml", MUSIC("cave.wav"));
    ph_session *played = open_game(MUSIC("title.wav"), (ph_play_desc){0})->session;
    assert_amplitude(mix_ticks(played, CHANGE_TICK), TITLE_HERTZ, 0.5);
    const ph_stereo *frames = mix_ticks(played, FADE_TICKS / 2);
    assert_amplitude(frames, TITLE_HERTZ, 0.5 * sqrt(0.5));
    assert_amplitude(frames, CAVE_HERTZ, 0.5 * sqrt(0.5));
    frames = mix_ticks(played, FADE_TICKS / 2 + 2);
    assert_amplitude(frames, TITLE_HERTZ, 0);
    assert_amplitude(frames, CAVE_HERTZ, 0.5);
    fixture_close_all();
}

TEST(a_cross_fade_sounds_the_same_after_a_seek_and_a_crash) {
    write_tracks();
    test_write("cave.scene.toml", MUSIC("cave.wav"));
    rewind_fixture *fixture =
        open_game(MUSIC("title.wav"), (ph_play_desc){.backup = fake_backup_open(UINT64_MAX)});
    fixture_step(fixture, FADE_TICKS + 5);
    ph_play_desc recovery = fake_backup_get_recovery();
    recovery.backup = NULL;
    rewind_fixture *recovered = open_game(MUSIC("title.wav"), recovery);
    const ph_stereo *expected = mix_ticks(fixture->session, 1);
    REQUIRE(fit_tone(expected, TICK_FRAMES, TITLE_HERTZ).amplitude > 0.1);
    assert_memory_equal(mix_ticks(recovered->session, 1), expected, TICK_FRAMES * sizeof *expected);
    fixture_seek(fixture, 0);
    fixture_seek(fixture, FADE_TICKS + 5);
    assert_memory_equal(mix_ticks(fixture->session, 1), expected, TICK_FRAMES * sizeof *expected);
    fixture_close_all();
}

TEST(the_same_music_continues_to_the_sample) {
    // One cycle spans many ticks, so a restart would be heard.
    test_write_bytes("title.wav", encode_tone((tone_desc){.frame_count = MIX_RATE, .hertz = 1}));
    test_write("cave.scene.toml", MUSIC("title.wav"));
    ph_session *played = open_game(MUSIC("title.wav"), (ph_play_desc){0})->session;
    play_scene(MUSIC("title.wav"));
    for (uint32_t i = 0; i < 2 * CHANGE_TICK; i++)
        assert_memory_equal(mix_ticks(played, 1), mix_ticks(session, 1),
                            TICK_FRAMES * sizeof(ph_stereo));
    fixture_close_all();
}

TEST(only_a_persistent_voice_outlives_its_level_and_no_handle_is_reused) {
    write_tracks();
    test_write("cave.scene.toml", MUSIC("cave.wav") "play = \"game\"\n");
    play_scene(MUSIC("title.wav") "play = \"game\"\n");
    static ph_voice ordinary, persistent;
    IN_TICK {
        ordinary = ph_sound_play(world, "music", NULL);
        persistent = ph_sound_play(world, "music", &(ph_voice_desc){.persists = true});
        assert_ok(ph_level_change(world, "cave.scene.toml"));
    }
    world = ph_session_world(session);
    IN_TICK {
        ph_music_play(world, "music", 0);
        assert_ok(ph_voice_stop(world, ordinary, 0));
    }
    const ph_stereo *frames = mix_ticks(session, 2);
    assert_amplitude(frames, TITLE_HERTZ, 0.5);
    assert_amplitude(frames, CAVE_HERTZ, 0.5);
    IN_TICK {
        assert_ok(ph_voice_stop(world, persistent, 0));
        assert_ok(ph_music_stop(world, 0));
    }
    frames = mix_ticks(session, 2);
    assert_amplitude(frames, TITLE_HERTZ, 0);
    assert_amplitude(frames, CAVE_HERTZ, 0);
}
