// Voices that outlive their level, and the cross-fades of music.
#include "core/systems/audio/mixer.h"

static uint64_t get_file_digest(const ph_world *world, const ph_sound *sound) {
    const asset *file = find_sound_asset(world, sound);
    return file ? file->digest : 0;
}

static uint64_t get_clip_digest(const ph_world *world, const voice *v) {
    return v->level_hash ? v->clip_digest : get_file_digest(world, &v->sound);
}

static bool is_music_of(const ph_world *world, const voice *v, const ph_sound *sound) {
    return v->is_music && !v->stopping &&
           get_clip_digest(world, v) == get_file_digest(world, sound);
}

bool mixer_has_music(const mixer *m, const ph_world *world, const ph_sound *sound) {
    for (uint32_t i = 0; i < m->voices.count; i++) {
        if (is_music_of(world, &m->voices.items[i], sound)) return true;
    }
    return false;
}

static void take_over(voice *next, voice *old) {
    next->playback = old->playback;
    next->started = old->started;
    next->crossfade = old->crossfade;
    // Silent, so the next tick removes it.
    old->volume = (fade){0};
    old->playback.gain = (ramp){0};
    old->stopping = true;
}

// A fade to the same target is never slowed, so that a call in each tick lets it finish.
static void crossfade_to(voice *v, ph_world *world, float target, float seconds) {
    const float step = v->crossfade.target == target ? v->crossfade.step : 0;
    fade_to(&v->crossfade, world, target, seconds);
    v->crossfade.step = ph_max(v->crossfade.step, step);
}

void mixer_crossfade(mixer *m, ph_world *world, voice *next, float seconds) {
    if (next) next->crossfade.level = 0;
    for (uint32_t i = 0; i < m->voices.count; i++) {
        voice *v = &m->voices.items[i];
        if (next && is_music_of(world, v, &next->sound)) take_over(next, v);
        if (v->is_music) crossfade_to(v, world, 0, seconds);
    }
    if (!next) return;
    next->is_music = true;
    crossfade_to(next, world, 1, seconds);
}

// Levels can have different tick rates, so between them a fade's step is per second.
static void scale_fades(voice *v, float factor) {
    v->volume.step *= factor;
    v->crossfade.step *= factor;
}

voice_list mixer_leave_level(ph_world *world, uint64_t level_hash) {
    const mixer *m = ph_system_self(world, &sound_system);
    voice_list voices = {0};
    for (uint32_t i = 0; i < m->voices.count; i++) {
        voice v = m->voices.items[i];
        if (!v.persists) continue;
        v.clip_digest = get_clip_digest(world, &v);
        if (!v.level_hash) v.level_hash = level_hash;
        v.row = NO_ROW;
        v.label = (entry_label){0};
        v.object = (ph_object){0};
        v.positional = false;
        scale_fades(&v, 1 / ph_world_dt(world));
        ARRAY_PUSH(voices, v);
    }
    return voices;
}

void mixer_enter_level(ph_world *world, voice_list voices) {
    mixer *m = ph_system_self(world, &sound_system);
    for (uint32_t i = 0; i < voices.count; i++) scale_fades(&voices.items[i], ph_world_dt(world));
    ARRAY_FREE(m->voices);
    m->voices = voices;
}
