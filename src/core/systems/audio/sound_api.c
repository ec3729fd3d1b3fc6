// A game's calls on sounds, voices and buses.
#include "core/systems/audio/mixer.h"

enum { MAX_VOLUME = 16, MAX_PITCH = 16, MAX_FADE_SECONDS = 3600 };

static bool check_range(ph_world *world, const char *call, const char *parameter, float value,
                        float low, float high) {
    if (value >= low && value <= high) return true;
    world_fail(world, call, PH_OUT_OF_RANGE, "%s: got %g, expected %g to %g", parameter,
               (double)value, (double)low, (double)high);
    return false;
}

static bool check_volume(ph_world *world, const char *call, float volume, float fade_seconds) {
    return check_range(world, call, "volume", volume, 0, MAX_VOLUME) &&
           check_range(world, call, "fade_seconds", fade_seconds, 0, MAX_FADE_SECONDS);
}

static bool check_pitch(ph_world *world, const char *call, float pitch) {
    return check_range(world, call, "pitch", pitch, 1.0f / MAX_PITCH, MAX_PITCH);
}

// NULL outside a tick.
static mixer *get_mixer(ph_world *world, const char *call) {
    return world_check_writable(world, call) == PH_OK ? ph_system_self(world, &sound_system) : NULL;
}

static bool check_desc(ph_world *world, const char *call, const ph_voice_desc *desc) {
    return check_volume(world, call, desc->volume, desc->fade_seconds) &&
           (desc->pitch == 0 || check_pitch(world, call, desc->pitch)) &&
           check_range(world, call, "pan", desc->pan, -1, 1) &&
           (!desc->at || world_check_finite(world, call, "at", *desc->at) == PH_OK) &&
           (ph_object_is_none(desc->object) ||
            world_check_object(world, call, desc->object) == PH_OK);
}

ph_voice ph_sound_play(ph_world *world, const char *name, const ph_voice_desc *desc) {
    static const ph_voice_desc defaults = {0};
    if (!desc) desc = &defaults;
    mixer *m = get_mixer(world, __func__);
    const uint32_t row = m ? world_find_entry(world, __func__, ENTRY_SOUND, name) : NO_ROW;
    return row != NO_ROW && check_desc(world, __func__, desc) ? mixer_start(m, world, row, desc)
                                                              : (ph_voice){0};
}

ph_status ph_sound_play_cued(ph_world *world, ph_sound_cue cue) {
    mixer *m = get_mixer(world, __func__);
    if (!m) return world->error.code;
    for (uint32_t row = 0; row < tables_entry_count(&world->tables, ENTRY_SOUND); row++) {
        if (get_sound_row(world, row)->play == cue) mixer_start(m, world, row, &(ph_voice_desc){0});
    }
    return PH_OK;
}

ph_status ph_sound_stop(ph_world *world, const char *name, float fade_seconds) {
    mixer *m = get_mixer(world, __func__);
    const uint32_t row = m ? world_find_entry(world, __func__, ENTRY_SOUND, name) : NO_ROW;
    if (row == NO_ROW || !check_volume(world, __func__, 0, fade_seconds)) return world->error.code;
    for (uint32_t i = 0; i < m->voices.count; i++) {
        if (voice_plays_sound(world, &m->voices.items[i], row))
            mixer_stop(world, &m->voices.items[i], fade_seconds);
    }
    return PH_OK;
}

ph_voice ph_music_play(ph_world *world, const char *name, float fade_seconds) {
    mixer *m = get_mixer(world, __func__);
    const uint32_t row = m ? world_find_entry(world, __func__, ENTRY_SOUND, name) : NO_ROW;
    if (row == NO_ROW || !check_volume(world, __func__, 0, fade_seconds)) return (ph_voice){0};
    const ph_voice handle = mixer_start(m, world, row, &(ph_voice_desc){.persists = true});
    mixer_crossfade(m, world, &m->voices.items[m->voices.count - 1], fade_seconds);
    return handle;
}

ph_status ph_music_stop(ph_world *world, float fade_seconds) {
    mixer *m = get_mixer(world, __func__);
    if (!m || !check_volume(world, __func__, 0, fade_seconds)) return world->error.code;
    mixer_crossfade(m, world, NULL, fade_seconds);
    return PH_OK;
}

static int compare_to_voice(const void *id, const void *candidate) {
    const uint32_t key = *(const uint32_t *)id;
    const uint32_t found = ((const voice *)candidate)->id;
    return (key > found) - (key < found);
}

// Returns the placeholder `ended` for a finished voice, so that the game cannot observe the
// difference. Returns NULL outside a tick.
static voice *find_voice(ph_world *world, const char *call, ph_voice handle, voice *ended) {
    mixer *m = get_mixer(world, call);
    if (!m) return NULL;
    voice *found = m->voices.count == 0 ? NULL
                                        : bsearch(&handle.id, m->voices.items, m->voices.count,
                                                  sizeof(voice), compare_to_voice);
    return found && !found->stopping ? found : ended;
}

ph_status ph_voice_set_volume(ph_world *world, ph_voice handle, float volume, float fade_seconds) {
    voice *v = find_voice(world, __func__, handle, &(voice){0});
    if (!v || !check_volume(world, __func__, volume, fade_seconds)) return world->error.code;
    fade_to(&v->volume, world, volume, fade_seconds);
    return PH_OK;
}

ph_status ph_voice_set_pitch(ph_world *world, ph_voice handle, float pitch) {
    voice *v = find_voice(world, __func__, handle, &(voice){0});
    if (!v || !check_pitch(world, __func__, pitch)) return world->error.code;
    v->pitch = pitch;
    return PH_OK;
}

ph_status ph_voice_set_pan(ph_world *world, ph_voice handle, float pan) {
    voice *v = find_voice(world, __func__, handle, &(voice){0});
    if (!v || !check_range(world, __func__, "pan", pan, -1, 1)) return world->error.code;
    v->pan = pan;
    return PH_OK;
}

ph_status ph_voice_set_loop(ph_world *world, ph_voice handle, bool loop) {
    voice *v = find_voice(world, __func__, handle, &(voice){0});
    if (!v) return world->error.code;
    v->loop = loop ? LOOP_ON : LOOP_OFF;
    return PH_OK;
}

ph_status ph_voice_stop(ph_world *world, ph_voice handle, float fade_seconds) {
    voice *v = find_voice(world, __func__, handle, &(voice){0});
    if (!v || !check_volume(world, __func__, 0, fade_seconds)) return world->error.code;
    mixer_stop(world, v, fade_seconds);
    return PH_OK;
}

ph_stereo *ph_bus_get_frames(ph_world *world, ph_bus bus, uint32_t *count) {
    *count = 0;
    mixer *m = get_mixer(world, __func__);
    if (!m || !check_range(world, __func__, "bus", (float)bus, 0, PH_BUS_COUNT - 1)) return NULL;
    return game_samples_get_bus(&m->samples, world, bus, count);
}

ph_status ph_bus_set_volume(ph_world *world, ph_bus bus, float volume, float fade_seconds) {
    mixer *m = get_mixer(world, __func__);
    if (!m || !check_range(world, __func__, "bus", (float)bus, 0, PH_BUS_COUNT - 1) ||
        !check_volume(world, __func__, volume, fade_seconds))
        return world->error.code;
    fade_to(&m->buses[bus], world, volume, fade_seconds);
    return PH_OK;
}
