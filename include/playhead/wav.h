// A session's sound as a 16-bit stereo WAV file. Part of playhead::player.
#ifndef PLAYHEAD_WAV_H
#define PLAYHEAD_WAV_H

#include <playhead/session.h>

typedef struct ph_wav ph_wav;

PH_API ph_wav *ph_wav_open(const char *path, uint32_t rate, ph_error *err);
/// Accepts NULL. A failure is reported by ph_wav_close.
PH_API void ph_wav_append(ph_wav *wav, const ph_stereo *frames, uint32_t count);
/// Accepts NULL. PH_TOO_BIG if the sound was cut at the 4 GiB that the format allows.
PH_API ph_status ph_wav_close(ph_wav *wav, ph_error *err);

#endif
