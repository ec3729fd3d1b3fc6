// The sound system: it starts the scene's own sounds, and mixes each tick.
#include "core/systems/audio/mixer.h"
#include "core/systems/camera/camera_listener.h"

#include "core/systems/audio/output_buffer.h"
#include "core/world/tick_schedule.h"

#include <playhead/program.h>

enum { RAMPS_PER_SECOND = 100 };

// Limits positional panning, so that a sound never plays in one channel only.
static const float MAX_SPATIAL_PAN = 0.8f;

// A game observes voices only through handles, so only the id counter is world state.
PH_STRUCT(voice_ledger, PH_FIELD(uint32_t, made));

void fade_to(fade *f, ph_world *world, float target, float seconds) {
    f->target = target;
    f->step = fabsf(target - f->level) / ph_max(seconds / ph_world_dt(world), 1);
}

static float advance_fade(fade *f) {
    return f->level = ph_clamp(f->target, f->level - f->step, f->level + f->step);
}

static bool is_looping(const voice *v) {
    return v->loop == LOOP_AS_SOUND ? v->sound.loop : v->loop == LOOP_ON;
}

void mixer_stop(ph_world *world, voice *v, float fade_seconds) {
    fade_to(&v->volume, world, 0, fade_seconds);
    v->stopping = true;
}

bool voice_plays_sound(const ph_world *world, const voice *v, uint32_t row) {
    const entry_label *label = tables_get_label(&world->tables, ENTRY_SOUND, row);
    return label->first_name.id == v->label.first_name.id &&
           ph_object_equal(label->owner, v->label.owner);
}

// Row indices only decrease. A voice whose sound was removed plays to its end, or stops if it
// loops and does not persist.
static void refresh_sound(ph_world *world, voice *v) {
    while (v->row != NO_ROW && !voice_plays_sound(world, v, v->row)) v->row--;
    if (v->row != NO_ROW) {
        v->sound = *get_sound_row(world, v->row);
    } else if (is_looping(v) && !v->stopping && !v->persists) {
        mixer_stop(world, v, 0);
    }
}

static void evict_oldest_voice(mixer *m) {
    uint32_t index = 0;
    while (index < m->voices.count &&
           (is_looping(&m->voices.items[index]) || m->voices.items[index].is_music))
        index++;
    index %= m->voices.count;
    ARRAY_REMOVE(m->voices, index);
}

ph_voice mixer_start(mixer *m, ph_world *world, uint32_t row, const ph_voice_desc *desc) {
    if (m->voices.count == PH_MAX_VOICES) evict_oldest_voice(m);
    voice v = {
        .id = ++PH_STATE(world, voice_ledger)->made,
        .row = row,
        .label = *tables_get_label(&world->tables, ENTRY_SOUND, row),
        .sound = *get_sound_row(world, row),
        .pitch = desc->pitch != 0 ? desc->pitch : 1,
        .pan = desc->pan,
        .positional = desc->at,
        .object = desc->at || !ph_object_is_none(desc->object) ? desc->object
                                                               : get_sound_row(world, row)->object,
        .at = desc->at ? *desc->at : (ph_vec3){0},
        .persists = desc->persists,
        .crossfade = {1, 1, 0},
    };
    fade_to(&v.volume, world, desc->volume != 0 ? desc->volume : 1, desc->fade_seconds);
    ARRAY_PUSH(m->voices, v);
    return (ph_voice){v.id};
}

static bool was_hit(ph_object object, const ph_event *events, uint32_t count) {
    for (const ph_event *e = events; e != events + count && e->kind <= PH_CONTACT_END; e++) {
        if (e->kind == PH_CONTACT_BEGIN &&
            (ph_object_equal(e->a, object) || ph_object_equal(e->b, object)))
            return true;
    }
    return false;
}

static void start_cued(mixer *m, ph_world *world) {
    uint32_t event_count;
    const ph_event *events = ph_world_events(world, &event_count);
    tables *t = &world->tables;
    const uint32_t rows = tables_entry_count(t, ENTRY_SOUND);
    uint32_t first_new = rows;
    while (first_new > 0 && !tables_get_label(t, ENTRY_SOUND, first_new - 1)->has_begun)
        tables_write_entry_label(t, ENTRY_SOUND, --first_new)->has_begun = true;
    if (world->game && world->game->drives_sounds) return;
    for (uint32_t row = event_count > 0 ? 0 : first_new; row < rows; row++) {
        const ph_sound *sound = get_sound_row(world, row);
        const uint32_t slot = tables_find_slot(t, sound->object);
        const bool starts = sound->play == PH_PLAY_ON_START && row >= first_new;
        // Its id is used either way, since the world must not depend on which voices are playing.
        if (starts && mixer_has_music(m, world, sound)) {
            PH_STATE(world, voice_ledger)->made++;
        } else if (starts || (sound->play == PH_PLAY_ON_HIT && slot != NO_SLOT &&
                              was_hit(tables_handle(t, slot), events, event_count))) {
            mixer_start(m, world, row, &(ph_voice_desc){0});
        }
    }
}

// Attenuates and pans relative to the camera that hears the sound.
static void spatialize(ph_world *world, ph_vec3 at, float range, float *volume, float *pan) {
    const ph_camera camera = cameras_find_listener(world, at);
    const ph_vec3 forward = ph_vec3_normalize(ph_vec3_sub(camera.look_at, camera.at));
    const ph_vec3 offset = get_listener_offset(&camera, at);
    const float distance = ph_vec3_length(offset);
    const float attenuation = ph_max(1 - distance / range, 0);
    const ph_vec3 right = ph_vec3_normalize(ph_vec3_cross(forward, camera.up));
    *volume *= attenuation * attenuation;
    *pan += MAX_SPATIAL_PAN * ph_vec3_dot(offset, right) / ph_max(distance, range / 8);
}

static ph_stereo compute_gain(const mixer *m, ph_world *world, voice *v) {
    const ph_sound *sound = &v->sound;
    float volume = advance_fade(&v->volume) * sound->volume * m->buses[sound->bus].level *
                   get_bus_volume(world->settings, sound->bus);
    if (v->is_music) volume *= sqrtf(advance_fade(&v->crossfade));
    float pan = sound->pan + v->pan;
    const uint32_t slot = tables_find_slot(&world->tables, v->object);
    if (sound->range > 0 && slot != NO_SLOT) {
        v->at = ph_affine_position(tables_get_matrix(&world->tables, slot));
        v->positional = true;
    }
    if (sound->range > 0 && v->positional) spatialize(world, v->at, sound->range, &volume, &pan);
    pan = ph_clamp(pan, -1, 1);
    return (ph_stereo){volume * ph_min(1 - pan, 1), volume * ph_min(1 + pan, 1)};
}

const asset *find_sound_asset(const ph_world *world, const ph_sound *sound) {
    return scene_get_sound(world->scene, tables_get_text(&world->tables, sound->file));
}

static const asset *find_voice_asset(const ph_world *world, const voice *v) {
    const speaker *s = world->speaker;
    if (v->level_hash) {
        const ph_scene *level = s->find_level(world->session, v->level_hash);
        return level ? scene_find_asset(level, v->clip_digest) : NULL;
    }
    const asset *newest =
        s->newest ? scene_get_sound(s->newest, tables_get_text(&world->tables, v->sound.file))
                  : NULL;
    return newest ? newest : find_sound_asset(world, &v->sound);
}

// Returns false once the voice has ended.
static bool run_voice(const mixer *m, ph_world *world, voice *v, ph_stereo *out, uint32_t count) {
    refresh_sound(world, v);
    const ph_sound *sound = &v->sound;
    const asset *file = find_voice_asset(world, v);
    if (!file) return false;
    const sound_clip *clip = &file->sound;
    const uint32_t rate = world->speaker->rate;
    playback *p = &v->playback;
    // The first gain is applied without a ramp, to preserve the attack.
    ramp_toward(&p->gain, compute_gain(m, world, v), v->started ? rate / RAMPS_PER_SECOND : 0);
    v->started = true;
    p->stride =
        (uint64_t)ldexp((double)(sound->pitch * v->pitch) * clip->rate / rate, POSITION_BITS);
    p->loops = is_looping(v);
    const bool is_playing = playback_run(p, clip, &world->speaker->filters, out, count);
    const bool has_faded_out = (v->stopping && v->volume.level == 0) ||
                               (v->crossfade.target == 0 && v->crossfade.level == 0);
    return is_playing && !(has_faded_out && p->gain.done == p->gain.length);
}

uint64_t count_mixed_frames(const ph_world *world, uint64_t tick, uint32_t rate) {
    return (uint64_t)((double)tick * rate / world_get_tick_rate(world));
}

static void mix_tick(ph_world *world, void *self) {
    mixer *m = self;
    speaker *s = world->speaker;
    start_cued(m, world);
    for (size_t bus = 0; bus < PH_BUS_COUNT; bus++) advance_fade(&m->buses[bus]);
    const uint64_t tick = ph_world_tick(world);
    const uint32_t count = (uint32_t)(count_mixed_frames(world, tick, s->rate) -
                                      count_mixed_frames(world, tick - 1, s->rate));
    const bool has_samples = !s->muted && game_samples_exist(&m->samples, tick);
    ph_stereo *out = NULL;
    const ph_program *program = world->game ? world->game->program : NULL;
    if (program || has_samples || (!s->muted && m->voices.count > 0)) {
        ARRAY_RESERVE(m->tick, count);
        out = memset(m->tick.items, 0, count * sizeof *out);
    }
    if (program) program->mix(world, out, count, s->rate);
    if (has_samples) {
        game_samples_mix(m, world, out, count);
    } else {
        game_samples_discard(&m->samples);
    }
    uint32_t active_count = 0;
    for (uint32_t i = 0; i < m->voices.count; i++) {
        if (run_voice(m, world, &m->voices.items[i], out, count))
            m->voices.items[active_count++] = m->voices.items[i];
    }
    m->voices.count = active_count;
    if (!s->muted) speaker_push(s, out, count);
}

static ph_status attach(ph_world *world, void **self, ph_error *err) {
    (void)world, (void)err;
    mixer *m = HEAP_NEW(mixer, 1);
    for (size_t bus = 0; bus < PH_BUS_COUNT; bus++) m->buses[bus] = (fade){1, 1, 0};
    *self = m;
    return PH_OK;
}

static void detach(void *self) {
    mixer *m = self;
    ARRAY_FREE(m->voices);
    ARRAY_FREE(m->tick);
    game_samples_free(&m->samples);
    free(m);
}

static void save(ph_world *world, void *self, ph_buffer *out) {
    (void)world;
    const mixer *m = self;
    WIRE_WRITE(out, m->buses);
    ph_buffer_append(out, m->voices.items, m->voices.count * sizeof(voice));
}

static ph_status restore(ph_world *world, void *self, ph_bytes saved, ph_error *err) {
    (void)world;
    mixer *m = self;
    wire_reader in = {.remaining = saved};
    WIRE_READ(&in, m->buses);
    game_samples_discard(&m->samples);
    m->voices.count = (uint32_t)PH_MIN(in.remaining.size / sizeof(voice), PH_MAX_VOICES);
    ARRAY_RESERVE(m->voices, m->voices.count);
    wire_read_raw(&in, m->voices.items, m->voices.count * sizeof(voice));
    return in.failed ? ph_error_set(err, PH_MALFORMED, "the saved voices are truncated") : PH_OK;
}

const ph_system sound_system = {
    .name = "sound",
    .state = &ph_type_voice_ledger,
    .attach = attach,
    .detach = detach,
    .phases[PH_PHASE_ANIMATION] = mix_tick,
    .save = save,
    .restore = restore,
};
