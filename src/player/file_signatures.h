// The bytes by which Playhead recognises the files that it wrote.
#ifndef PH_FILE_SIGNATURES_H
#define PH_FILE_SIGNATURES_H

#include <playhead/memory.h>

#define LITERAL_BYTES(literal) ((ph_bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

// The start of a recording. The high byte and the line ending expose a transfer in text mode.
#define RECORDING_SIGNATURE LITERAL_BYTES("\x89PHREC\r\n")

// The last chunk of every PNG file: length 0, type and CRC.
#define PNG_END_LITERAL "\0\0\0\0IEND\xae\x42\x60\x82"
#define PNG_END_CHUNK LITERAL_BYTES(PNG_END_LITERAL)
// The end of a screenshot. The chunk phSC is empty, ancillary, private and unsafe to copy, so
// decoders ignore it and an image editor drops it when it changes the pixels.
#define SCREENSHOT_TRAILER LITERAL_BYTES("\0\0\0\0phSC\x72\xfc\xfb\xa5" PNG_END_LITERAL)

#endif
