#include "core/asset/sound_tags.h"

#include "base/allocation.h"
#include "base/serialization.h"
#include "core/asset/asset_builder.h"

enum {
    ID3_HEADER_SIZE = 10,
    ID3_HAS_FOOTER = 0x10,
    FLAC_COMMENT_BLOCK = 4,
    FLAC_LAST_BLOCK = 0x80,
    OGG_HEADER_SIZE = 27,
    OGG_FULL_SEGMENT = 255,
    MAX_LOOP_COMMENT_SIZE = 64,
};

ph_bytes skip_id3_tags(ph_bytes file) {
    while (file.size >= ID3_HEADER_SIZE && bytes_start_with(file, "ID3")) {
        size_t size = 0;
        for (int i = 6; i < ID3_HEADER_SIZE; i++) size = size << 7 | (file.data[i] & 0x7f);
        size += file.data[5] & ID3_HAS_FOOTER ? 2 * ID3_HEADER_SIZE : ID3_HEADER_SIZE;
        size = PH_MIN(size, file.size);
        while (size < file.size && file.data[size] == 0) size++;
        file = (ph_bytes){file.data + size, file.size - size};
    }
    return file;
}

// A count of frames, or a time such as "1.5" or "1:02.250". 0 if it is neither.
static uint64_t parse_position(const char *text, uint32_t rate) {
    const bool is_time = strpbrk(text, ":.");
    double minutes = 0; // all that precedes the last colon
    double digits = 0;
    double divisor = 0; // 0 until the decimal point
    for (const char *at = text; *at; at++) {
        if (*at >= '0' && *at <= '9') {
            digits = digits * 10 + (*at - '0');
            divisor *= 10;
        } else if (*at == ':' && divisor == 0) {
            minutes = minutes * 60 + digits;
            digits = 0;
        } else if (*at == '.' && divisor == 0) {
            divisor = 1;
        } else if (*at != ' ') {
            return 0;
        }
    }
    const double frames = is_time ? (minutes * 60 + digits / fmax(divisor, 1)) * rate : digits;
    return (uint64_t)fmin(round(frames), UINT32_MAX);
}

void read_loop_tag(const char *key, const char *value, uint32_t rate, loop_points *loop) {
    if (strncasecmp(key, "LOOP", 4) != 0) return;
    const char *name = key + 4 + strspn(key + 4, "_-");
    if (strcasecmp(name, "START") == 0) loop->start = parse_position(value, rate);
    if (strcasecmp(name, "END") == 0) loop->end = parse_position(value, rate);
    if (strcasecmp(name, "LENGTH") == 0) loop->length = parse_position(value, rate);
}

// Little-endian, like the machine.
static uint32_t read_uint32(wire_reader *in) {
    uint32_t number = 0;
    WIRE_READ(in, number);
    return number;
}

static void read_comment_list(ph_bytes list, uint32_t rate, loop_points *loop) {
    wire_reader in = {.remaining = list};
    wire_consume(&in, read_uint32(&in)); // the encoder's name
    for (uint32_t count = read_uint32(&in); count > 0 && !in.failed; count--) {
        const uint32_t size = read_uint32(&in);
        const uint8_t *bytes = wire_consume(&in, size);
        char comment[MAX_LOOP_COMMENT_SIZE] = "";
        if (bytes && size < sizeof comment) memcpy(comment, bytes, size);
        char *value = comment;
        const char *key = strsep(&value, "=");
        if (value) read_loop_tag(key, value, rate, loop);
    }
}

static ph_bytes find_flac_comments(ph_bytes file) {
    wire_reader in = {.remaining = file};
    wire_consume(&in, strlen("fLaC"));
    for (const uint8_t *header; (header = wire_consume(&in, 4));) {
        const size_t size = (size_t)header[1] << 16 | (size_t)header[2] << 8 | header[3];
        const uint8_t *block = wire_consume(&in, size);
        if (block && (header[0] & ~FLAC_LAST_BLOCK) == FLAC_COMMENT_BLOCK)
            return (ph_bytes){block, size};
        if (!block || header[0] & FLAC_LAST_BLOCK) break;
    }
    return (ph_bytes){0};
}

// The comments are the second packet, which spans several pages if it holds cover art.
static ph_bytes find_ogg_comments(ph_bytes file, ph_buffer *packet) {
    wire_reader in = {.remaining = file};
    uint32_t packet_index = 0;
    for (const uint8_t *header;
         packet_index < 2 && (header = wire_consume(&in, OGG_HEADER_SIZE));) {
        const uint8_t segment_count = header[OGG_HEADER_SIZE - 1];
        const uint8_t *sizes = wire_consume(&in, segment_count);
        for (uint32_t i = 0; !in.failed && i < segment_count; i++) {
            const uint8_t *segment = wire_consume(&in, sizes[i]);
            if (segment && packet_index == 1) ph_buffer_append(packet, segment, sizes[i]);
            packet_index += sizes[i] < OGG_FULL_SEGMENT;
        }
    }
    static const char *const signatures[] = {"\3vorbis", "OpusTags"};
    for (size_t i = 0; i < PH_COUNT(signatures); i++) {
        const size_t size = strlen(signatures[i]);
        if (bytes_start_with(ph_buffer_bytes(packet), signatures[i]))
            return (ph_bytes){packet->data + size, packet->size - size};
    }
    return (ph_bytes){0};
}

void read_loop_comments(ph_bytes file, uint32_t rate, loop_points *loop) {
    ph_buffer packet = {0};
    if (bytes_start_with(file, "fLaC")) read_comment_list(find_flac_comments(file), rate, loop);
    if (bytes_start_with(file, "OggS"))
        read_comment_list(find_ogg_comments(file, &packet), rate, loop);
    ph_buffer_free(&packet);
}
