#include <playhead/wav.h>

#include "base/allocation.h"
#include "platform/file_io.h"

#include <errno.h>
#include <sndfile.h>

#define MAX_FRAMES ((UINT32_MAX - 1024) / (2 * sizeof(int16_t)))

struct ph_wav {
    SNDFILE *file;
    uint64_t frame_count;
    ph_error failure; // its `file` is set on open
};

static void set_failure(ph_wav *wav, ph_status code, const char *reason) {
    const ph_error before = wav->failure;
    if (before.code != PH_OK) return;
    ph_error_set(&wav->failure, code, "can't be written: %s", reason);
    ph_error_locate(&wav->failure, before.file, (ph_place){0}, NULL);
}

ph_wav *ph_wav_open(const char *path, uint32_t rate, ph_error *err) {
    ph_wav *wav = HEAP_NEW(ph_wav, 1);
    ph_error_locate(&wav->failure, path, (ph_place){0}, NULL);
    SF_INFO info = {
        .samplerate = (int)rate, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    const int file = os_open_for_writing(path);
    if (file >= 0) wav->file = sf_open_fd(file, SFM_WRITE, &info, SF_TRUE);
    if (wav->file) return wav;
    set_failure(wav, PH_UNWRITABLE, file < 0 ? strerror(errno) : sf_strerror(NULL));
    ph_wav_close(wav, err);
    return NULL;
}

void ph_wav_append(ph_wav *wav, const ph_stereo *frames, uint32_t count) {
    if (!wav || wav->failure.code != PH_OK) return;
    wav->frame_count += count;
    if (wav->frame_count > MAX_FRAMES) {
        set_failure(wav, PH_TOO_BIG, "a WAV file ends at 4 GiB");
    } else if (sf_writef_float(wav->file, (const float *)frames, count) != count) {
        set_failure(wav, PH_UNWRITABLE, sf_strerror(wav->file));
    }
}

ph_status ph_wav_close(ph_wav *wav, ph_error *err) {
    if (!wav) return PH_OK;
    const int close_result = wav->file ? sf_close(wav->file) : 0;
    if (close_result != 0) set_failure(wav, PH_UNWRITABLE, sf_error_number(close_result));
    const ph_status status = wav->failure.code;
    if (status != PH_OK && err) *err = wav->failure;
    free(wav);
    return status;
}
