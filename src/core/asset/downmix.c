#include "core/asset/downmix.h"

#include "base/allocation.h"

#include <math.h>

enum { MAX_STANDARD_CHANNELS = 8 };

// A letter is a channel: L and R in front, C on the centre line, l and r elsewhere on that side,
// and '-' for low-frequency effects. These are the formats' orders for each channel count.
static const char *const wave_layouts[MAX_STANDARD_CHANNELS + 1] = {
    [3] = "LRC", "LRlr", "LRClr", "LRC-lr", "LRC-Clr", "LRC-lrlr"};
static const char *const vorbis_layouts[MAX_STANDARD_CHANNELS + 1] = {
    [3] = "LCR", "LRlr", "LCRlr", "LCRlr-", "LCRlrC-", "LCRlrlr-"};

static char get_speaker_letter(int speaker) {
    switch (speaker) {
    case SF_CHANNEL_MAP_LEFT:
    case SF_CHANNEL_MAP_FRONT_LEFT:
    case SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER: return 'L';
    case SF_CHANNEL_MAP_RIGHT:
    case SF_CHANNEL_MAP_FRONT_RIGHT:
    case SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER: return 'R';
    case SF_CHANNEL_MAP_REAR_LEFT:
    case SF_CHANNEL_MAP_SIDE_LEFT:
    case SF_CHANNEL_MAP_TOP_FRONT_LEFT:
    case SF_CHANNEL_MAP_TOP_REAR_LEFT: return 'l';
    case SF_CHANNEL_MAP_REAR_RIGHT:
    case SF_CHANNEL_MAP_SIDE_RIGHT:
    case SF_CHANNEL_MAP_TOP_FRONT_RIGHT:
    case SF_CHANNEL_MAP_TOP_REAR_RIGHT: return 'r';
    case SF_CHANNEL_MAP_LFE: return '-';
    default: return 'C';
    }
}

// As in ITU-R BS.775: centre and surround channels are 3 dB down, and the effects channel is
// dropped.
static channel_gain get_speaker_gain(char letter) {
    const float reduced = (float)M_SQRT1_2;
    return (channel_gain){letter == 'L'                    ? 1
                          : letter == 'l' || letter == 'C' ? reduced
                                                           : 0,
                          letter == 'R'                    ? 1
                          : letter == 'r' || letter == 'C' ? reduced
                                                           : 0};
}

void get_downmix_gains(SNDFILE *file, const SF_INFO *info, channel_gain *gains) {
    const int count = info->channels;
    int *speakers = HEAP_NEW(int, count);
    const bool has_map =
        sf_command(file, SFC_GET_CHANNEL_MAP_INFO, speakers, count * (int)sizeof *speakers);
    const bool is_ogg = (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
    const char *layout = has_map || count > MAX_STANDARD_CHANNELS
                             ? NULL
                             : (is_ogg ? vorbis_layouts : wave_layouts)[count];
    channel_gain total = {0};
    for (int i = 0; i < count; i++) {
        gains[i] = get_speaker_gain(layout ? layout[i] : get_speaker_letter(speakers[i]));
        total = (channel_gain){total.left + gains[i].left, total.right + gains[i].right};
    }
    const float scale = 1 / fmaxf(fmaxf(total.left, total.right), 1);
    for (int i = 0; i < count; i++)
        gains[i] = (channel_gain){gains[i].left * scale, gains[i].right * scale};
    free(speakers);
}
