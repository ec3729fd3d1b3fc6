// Sound. Each tick mixes its own frames, so a play always sounds the same. A game starts and
// controls voices in its ticks. They rewind with the world, but the game can't read them, so a
// changed sound file never changes a run.
#ifndef PLAYHEAD_SOUND_H
#define PLAYHEAD_SOUND_H

#include <playhead/parts.h>
#include <playhead/world.h>

/// Past this many, a new voice ends the oldest that does not loop.
enum { PH_MAX_VOICES = 1024 };

/// One playing instance of a sound. {0} is none. Controlling an ended voice does nothing, and is no
/// error.
PH_BUILTIN_STRUCT(ph_voice, PH_FIELD(uint32_t, id));

/// On top of the sound's own volume, pitch and pan.
typedef struct ph_voice_desc {
    float volume; // multiplies; 0: 1
    float pitch;  // multiplies; 0: 1
    float pan;    // adds
    float fade_seconds;
    // For a sound with a `range`, in place of its own object: an object to follow, or else a point.
    ph_object object;
    const ph_vec3 *at;
    bool persists; // it plays on through level changes, with no position
} ph_voice_desc;

/// Plays one of the scene's `[sound.NAME]`. `desc` may be NULL.
PH_API ph_voice ph_sound_play(ph_world *world, const char *name, const ph_voice_desc *desc);
/// Plays every sound whose `play` key is `cue`.
PH_API ph_status ph_sound_play_cued(ph_world *world, ph_sound_cue cue);
/// Ends all its voices.
PH_API ph_status ph_sound_stop(ph_world *world, const char *name, float fade_seconds);

/// Cross-fades from the current music to a sound, whose voice persists through level changes. If
/// the music is already that file, it continues, under the returned handle.
PH_API ph_voice ph_music_play(ph_world *world, const char *name, float fade_seconds);
PH_API ph_status ph_music_stop(ph_world *world, float fade_seconds);

/// A change reaches the voices that are playing.
PH_API ph_sound ph_sound_get(ph_world *world, const char *name);
PH_API ph_status ph_sound_set(ph_world *world, const char *name, ph_sound sound);

PH_API ph_status ph_voice_set_volume(ph_world *world, ph_voice handle, float volume,
                                     float fade_seconds);
/// From 1/16 to 16.
PH_API ph_status ph_voice_set_pitch(ph_world *world, ph_voice handle, float pitch);
PH_API ph_status ph_voice_set_pan(ph_world *world, ph_voice handle, float pan);
PH_API ph_status ph_voice_set_loop(ph_world *world, ph_voice handle, bool loop);
PH_API ph_status ph_voice_stop(ph_world *world, ph_voice handle, float fade_seconds);

/// The game's own level for a bus, as to duck the music. The player's setting applies on top.
PH_API ph_status ph_bus_set_volume(ph_world *world, ph_bus bus, float volume, float fade_seconds);

enum { PH_USUAL_SOUND_RATE = 48000 };

typedef struct ph_stereo {
    float left, right; // from -1 to 1
} ph_stereo;

/// Returns this tick's `count` frames of `bus`, for the game to add its own samples to. They start
/// as silence, are at PH_USUAL_SOUND_RATE on every machine, and are valid until the callback
/// returns. On failure `count` is 0.
PH_API ph_stereo *ph_bus_get_frames(ph_world *world, ph_bus bus, uint32_t *count);

#endif
