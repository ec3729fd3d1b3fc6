// Playback devices without SDL's audio thread: each tick pulls its frames from the bound streams.
#include "sdl/sdl_adapter.h"

#define BINDING_PROPERTY "playhead.binding"

// Past the ids that SDL gives to its own devices.
enum { FIRST_DEVICE_ID = 1 << 20, CHUNK_FRAMES = 1024 };

typedef struct audio_device {
    bool is_paused;
    float gain;
} audio_device;

typedef struct stream_binding {
    SDL_AudioStream *stream; // NULL in a free slot
    SDL_AudioDeviceID device_id;
} stream_binding;

static ARRAY(audio_device) devices;
static ARRAY(stream_binding) bindings;
static SDL_AudioSpec output_spec = {SDL_AUDIO_F32, 2, PH_USUAL_SOUND_RATE};

// Sets SDL's error if it returns NULL.
static audio_device *find_device(SDL_AudioDeviceID id) {
    if (id - FIRST_DEVICE_ID < devices.count) return &devices.items[id - FIRST_DEVICE_ID];
    SDL_SetError("Invalid audio device instance ID");
    return NULL;
}

static stream_binding *find_binding(const SDL_AudioStream *stream) {
    for (uint32_t i = 0; i < bindings.count; i++) {
        if (bindings.items[i].stream == stream) return &bindings.items[i];
    }
    return NULL;
}

static SDL_AudioDeviceID get_stream_device(SDL_AudioStream *stream) {
    const stream_binding *binding = find_binding(stream);
    return binding ? binding->device_id : 0;
}

static SDL_AudioDeviceID open_device(SDL_AudioDeviceID id, const SDL_AudioSpec *spec) {
    (void)spec;
    if (id == SDL_AUDIO_DEVICE_DEFAULT_RECORDING) {
        SDL_SetError("Playhead has no audio recording device");
        return 0;
    }
    ARRAY_PUSH(devices, (audio_device){.gain = 1});
    return FIRST_DEVICE_ID + devices.count - 1;
}

static void unbind_stream(SDL_AudioStream *stream) {
    stream_binding *binding = find_binding(stream);
    if (binding) *binding = (stream_binding){0};
}

static void unbind_streams(SDL_AudioStream *const *streams, int count) {
    for (int i = 0; streams && i < count; i++) unbind_stream(streams[i]);
}

static void close_device(SDL_AudioDeviceID id) {
    for (uint32_t i = 0; i < bindings.count; i++) {
        if (bindings.items[i].device_id == id) bindings.items[i] = (stream_binding){0};
    }
}

static void unbind_destroyed_stream(void *context, void *stream) {
    (void)context;
    unbind_stream(stream);
}

static bool bind_stream(SDL_AudioDeviceID id, SDL_AudioStream *stream) {
    if (!find_device(id) || !SDL_SetAudioStreamFormat(stream, NULL, &output_spec)) return false;
    if (find_binding(stream)) return SDL_SetError("Stream is already bound to a device");
    SDL_SetPointerPropertyWithCleanup(SDL_GetAudioStreamProperties(stream), BINDING_PROPERTY,
                                      stream, unbind_destroyed_stream, NULL);
    if (!find_binding(NULL)) ARRAY_PUSH(bindings, (stream_binding){0});
    *find_binding(NULL) = (stream_binding){stream, id};
    return true;
}

static bool bind_streams(SDL_AudioDeviceID id, SDL_AudioStream *const *streams, int count) {
    for (int i = 0; i < count; i++) {
        if (bind_stream(id, streams[i])) continue;
        unbind_streams(streams, i);
        return false;
    }
    return true;
}

static bool set_device_paused(SDL_AudioDeviceID id, bool is_paused) {
    audio_device *device = find_device(id);
    if (device) device->is_paused = is_paused;
    return device != NULL;
}

static bool pause_device(SDL_AudioDeviceID id) { return set_device_paused(id, true); }
static bool resume_device(SDL_AudioDeviceID id) { return set_device_paused(id, false); }

static bool is_device_paused(SDL_AudioDeviceID id) {
    const audio_device *device = find_device(id);
    return device && device->is_paused;
}

static bool pause_stream(SDL_AudioStream *s) { return pause_device(get_stream_device(s)); }
static bool resume_stream(SDL_AudioStream *s) { return resume_device(get_stream_device(s)); }
static bool is_stream_paused(SDL_AudioStream *s) { return is_device_paused(get_stream_device(s)); }

static SDL_AudioStream *open_device_stream(SDL_AudioDeviceID physical_id, const SDL_AudioSpec *spec,
                                           SDL_AudioStreamCallback callback, void *context) {
    const SDL_AudioDeviceID id = open_device(physical_id, spec);
    SDL_AudioStream *stream =
        id ? SDL_CreateAudioStream(spec ? spec : &output_spec, &output_spec) : NULL;
    if (!stream) return NULL;
    pause_device(id);
    bind_stream(id, stream);
    SDL_SetAudioStreamGetCallback(stream, callback, context);
    return stream;
}

static float get_device_gain(SDL_AudioDeviceID id) {
    const audio_device *device = find_device(id);
    return device ? device->gain : -1;
}

static bool set_device_gain(SDL_AudioDeviceID id, float gain) {
    audio_device *device = find_device(id);
    if (device) device->gain = ph_max(gain, 0);
    return device != NULL;
}

static bool get_device_format(SDL_AudioDeviceID id, SDL_AudioSpec *spec, int *frame_count) {
    (void)id;
    if (frame_count) *frame_count = CHUNK_FRAMES;
    if (spec) *spec = output_spec;
    return spec != NULL;
}

// The stream's callback may unbind or destroy it, or open another device.
static void mix_binding(uint32_t index, ph_stereo *frames, uint32_t count) {
    const stream_binding binding = bindings.items[index];
    if (!binding.stream || is_device_paused(binding.device_id)) return;
    ph_stereo chunk[CHUNK_FRAMES];
    SDL_SetAudioStreamFormat(binding.stream, NULL, &output_spec);
    const int size = SDL_GetAudioStreamData(binding.stream, chunk, (int)(count * sizeof *chunk));
    const float gain = get_device_gain(binding.device_id);
    for (int i = 0; i < size / (int)sizeof *chunk; i++) {
        frames[i].left += gain * chunk[i].left;
        frames[i].right += gain * chunk[i].right;
    }
}

void audio_mix(ph_world *world, ph_stereo *frames, uint32_t count, uint32_t rate) {
    calling_world = world;
    output_spec.freq = (int)rate;
    for (uint32_t first = 0; first < count; first += CHUNK_FRAMES) {
        for (uint32_t i = 0; i < bindings.count; i++)
            mix_binding(i, frames + first, PH_MIN(count - first, CHUNK_FRAMES));
    }
    calling_world = NULL;
}

const ph_import audio_imports[] = {
    REPLACE(SDL_OpenAudioDevice, open_device),
    REPLACE(SDL_OpenAudioDeviceStream, open_device_stream),
    REPLACE(SDL_CloseAudioDevice, close_device),
    REPLACE(SDL_BindAudioStream, bind_stream),
    REPLACE(SDL_BindAudioStreams, bind_streams),
    REPLACE(SDL_UnbindAudioStream, unbind_stream),
    REPLACE(SDL_UnbindAudioStreams, unbind_streams),
    REPLACE(SDL_GetAudioStreamDevice, get_stream_device),
    REPLACE(SDL_PauseAudioDevice, pause_device),
    REPLACE(SDL_ResumeAudioDevice, resume_device),
    REPLACE(SDL_AudioDevicePaused, is_device_paused),
    REPLACE(SDL_PauseAudioStreamDevice, pause_stream),
    REPLACE(SDL_ResumeAudioStreamDevice, resume_stream),
    REPLACE(SDL_AudioStreamDevicePaused, is_stream_paused),
    REPLACE(SDL_GetAudioDeviceGain, get_device_gain),
    REPLACE(SDL_SetAudioDeviceGain, set_device_gain),
    REPLACE(SDL_GetAudioDeviceFormat, get_device_format),
    {0},
};
