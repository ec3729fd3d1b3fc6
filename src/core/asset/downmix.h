// Mixing a surround sound down to stereo.
#ifndef PH_DOWNMIX_H
#define PH_DOWNMIX_H

#include <sndfile.h>

typedef struct channel_gain {
    float left, right;
} channel_gain;

// Fills one gain for each of the file's channels. No side's gains add up to more than 1.
void get_downmix_gains(SNDFILE *file, const SF_INFO *info, channel_gain *gains);

#endif
