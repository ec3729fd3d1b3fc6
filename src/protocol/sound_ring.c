#include "protocol/sound_ring.h"

#include "base/allocation.h"

void sound_ring_write(sound_ring *ring, const ph_stereo *frames, uint32_t count) {
    for (uint32_t done = 0; done < count;) {
        const uint32_t index = atomic_load(&ring->written) % SOUND_RING_FRAMES;
        const uint32_t run = PH_MIN(count - done, SOUND_RING_FRAMES - index);
        memcpy(ring->frames + index, frames + done, run * sizeof *frames);
        atomic_fetch_add(&ring->written, run);
        done += run;
    }
}

static float sanitize_sample(float sample) { return fabsf(sample) <= 1 ? sample : 0; }

uint32_t sound_ring_read(const sound_ring *ring, uint64_t *read_position, ph_stereo *frames,
                         uint32_t capacity) {
    // The older half may be overwritten while it is read.
    const uint64_t written = atomic_load(&ring->written), max_unread = SOUND_RING_FRAMES / 2;
    if (written - *read_position > max_unread) *read_position = written - max_unread;
    const uint32_t count = (uint32_t)PH_MIN(written - *read_position, capacity);
    for (uint32_t i = 0; i < count; i++) {
        const ph_stereo frame = ring->frames[(*read_position)++ % SOUND_RING_FRAMES];
        frames[i] = (ph_stereo){sanitize_sample(frame.left), sanitize_sample(frame.right)};
    }
    return count;
}
