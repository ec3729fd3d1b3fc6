#include "core/systems/audio/output_buffer.h"

#include "base/allocation.h"

enum { BUFFER_SECONDS = 2 };

void speaker_init(speaker *s, uint32_t rate) { *s = (speaker){.rate = rate}; }

float get_bus_volume(const ph_settings *settings, ph_bus bus) {
    const ph_volumes *v = &settings->volumes;
    const float buses[PH_BUS_COUNT] = {[PH_BUS_EFFECTS] = v->effects,
                                       [PH_BUS_MUSIC] = v->music,
                                       [PH_BUS_SPEECH] = v->speech,
                                       [PH_BUS_INTERFACE] = v->interface};
    return v->master * buses[bus];
}

void speaker_free(speaker *s) {
    free(s->ring);
    filter_bank_free(&s->filters);
}

static float clamp_sample(float sample) { return PH_MIN(PH_MAX(sample, -1.0f), 1.0f); }

void speaker_push(speaker *s, const ph_stereo *frames, uint32_t count) {
    const uint32_t size = BUFFER_SECONDS * s->rate;
    if (!s->ring) s->ring = HEAP_NEW(ph_stereo, size);
    for (uint32_t done = 0; done < count;) {
        const uint32_t end = (s->first + s->count) % size;
        const uint32_t run = PH_MIN(count - done, size - end);
        if (!frames) memset(s->ring + end, 0, run * sizeof(ph_stereo));
        for (uint32_t i = 0; frames && i < run; i++) {
            s->ring[end + i] = (ph_stereo){clamp_sample(frames[done + i].left),
                                           clamp_sample(frames[done + i].right)};
        }
        const uint32_t overwritten_count = PH_MAX(s->count + run, size) - size;
        s->first = (s->first + overwritten_count) % size;
        s->count += run - overwritten_count;
        done += run;
    }
}

uint32_t speaker_read(speaker *s, ph_stereo *frames, uint32_t capacity) {
    const uint32_t size = BUFFER_SECONDS * s->rate;
    const uint32_t count = PH_MIN(capacity, s->count);
    for (uint32_t done = 0; done < count;) {
        const uint32_t run = PH_MIN(count - done, size - s->first);
        memcpy(frames + done, s->ring + s->first, run * sizeof *frames);
        s->first = (s->first + run) % size;
        done += run;
    }
    s->count -= count;
    return count;
}
