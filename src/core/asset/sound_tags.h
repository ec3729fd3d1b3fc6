// The metadata of sound files that libsndfile does not expose.
#ifndef PH_SOUND_TAGS_H
#define PH_SOUND_TAGS_H

#include <playhead/memory.h>

// In frames, as a file states them. 0 means not given.
typedef struct loop_points {
    uint64_t start, end, length;
} loop_points;

// The file without its leading ID3v2 tags and their padding.
ph_bytes skip_id3_tags(ph_bytes file);
// Applies a tag such as LOOPSTART, and ignores any other. `rate` converts a time to frames.
void read_loop_tag(const char *key, const char *value, uint32_t rate, loop_points *loop);
// Applies the Vorbis comments of a FLAC, Ogg Vorbis or Opus file, and ignores any other file.
void read_loop_comments(ph_bytes file, uint32_t rate, loop_points *loop);

#endif
