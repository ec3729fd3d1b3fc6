// A ring buffer of sound from a host to the editor. The host never blocks, and overwrites unread
// frames. The game can corrupt the buffer, so the editor validates each sample.
#ifndef PH_SOUND_RING_H
#define PH_SOUND_RING_H

#include <playhead/session.h>

#include <stdatomic.h>

enum { SOUND_RING_FRAMES = 1 << 15 };

typedef struct sound_ring {
    _Atomic uint64_t written;
    ph_stereo frames[SOUND_RING_FRAMES];
} sound_ring;

void sound_ring_write(sound_ring *ring, const ph_stereo *frames, uint32_t count);
// `read_position` starts at 0.
uint32_t sound_ring_read(const sound_ring *ring, uint64_t *read_position, ph_stereo *frames,
                         uint32_t capacity);

#endif
