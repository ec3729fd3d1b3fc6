// The voices of one world. They are not hashed, but are saved in keyframes.
#ifndef PH_MIXER_H
#define PH_MIXER_H

#include "core/systems/audio/voice_playback.h"
#include "core/world/world_internal.h"

// A level that approaches `target` by `step` per tick.
typedef struct fade {
    float level, target, step;
} fade;

typedef enum voice_loop { LOOP_AS_SOUND, LOOP_ON, LOOP_OFF } voice_loop;

typedef struct voice {
    uint32_t id;
    // A copy of its sound, since a spawned sound's row can move or be removed with its owner.
    uint32_t row;
    entry_label label;
    ph_sound sound;
    fade volume;
    float pitch, pan;
    voice_loop loop;
    bool started, stopping, positional;
    ph_object object; // the object that it follows, while that exists
    ph_vec3 at;
    playback playback;

    bool persists, is_music;
    fade crossfade; // of its power, which keeps the loudness of two tracks constant
    // For a voice from an earlier level: that level's hash, else 0, and the digest of its file.
    uint64_t level_hash, clip_digest;
} voice;

typedef ARRAY(voice) voice_list;

// What the game has mixed itself, at PH_USUAL_SOUND_RATE.
typedef struct game_samples {
    uint64_t ticks[PH_BUS_COUNT]; // the tick in which each bus was requested, plus 1
    ARRAY(ph_stereo) buses[PH_BUS_COUNT];
    ARRAY(ph_stereo) sum;
    ph_stereo previous; // the last frame of the tick before, for resampling
} game_samples;

typedef struct mixer {
    fade buses[PH_BUS_COUNT];
    voice_list voices; // sorted by id
    ARRAY(ph_stereo) tick;
    game_samples samples;
} mixer;

extern const ph_system sound_system;

void fade_to(fade *f, ph_world *world, float target, float seconds);
// `desc` must be validated.
ph_voice mixer_start(mixer *m, ph_world *world, uint32_t row, const ph_voice_desc *desc);

void mixer_stop(ph_world *world, voice *v, float fade_seconds);
bool voice_plays_sound(const ph_world *world, const voice *v, uint32_t row);

// The decoded file of `sound` in the world's level, or NULL.
const asset *find_sound_asset(const ph_world *world, const ph_sound *sound);

// The number of frames that have been mixed after `tick` ticks, at `rate` frames a second.
uint64_t count_mixed_frames(const ph_world *world, uint64_t tick, uint32_t rate);

// game_samples.c

ph_stereo *game_samples_get_bus(game_samples *samples, ph_world *world, ph_bus bus,
                                uint32_t *count);
bool game_samples_exist(const game_samples *samples, uint64_t tick);
// Adds this tick's samples, at their buses' volumes, to the `count` frames of `out`.
void game_samples_mix(mixer *m, ph_world *world, ph_stereo *out, uint32_t count);
void game_samples_discard(game_samples *samples);
void game_samples_free(game_samples *samples);

// persistent_voices.c

// Fades out all music but `next`, which may be NULL. That fades in, and takes over the position of
// any music with the same file.
void mixer_crossfade(mixer *m, ph_world *world, voice *next, float seconds);
// Whether some music plays the file of `sound`.
bool mixer_has_music(const mixer *m, const ph_world *world, const ph_sound *sound);
// Returns the persistent voices, independent of the world's tables.
voice_list mixer_leave_level(ph_world *world, uint64_t level_hash);
// Takes ownership of `voices`. Call it before any voice starts.
void mixer_enter_level(ph_world *world, voice_list voices);

static inline const ph_sound *get_sound_row(const ph_world *world, uint32_t row) {
    return TABLES_READ(&world->tables, get_entry_column(ENTRY_SOUND), ph_sound, row);
}

#endif
