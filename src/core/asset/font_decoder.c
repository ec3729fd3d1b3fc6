// Validates a font file. The asset keeps its bytes, which the shaper and the renderer parse.
#include "core/asset/asset_builder.h"

#include "base/hash_functions.h"

#include <ft2build.h>
#include FT_FREETYPE_H

enum { HEADER_SIZE = 12, RECORD_SIZE = 16 };

typedef struct table_record {
    char tag[5];
    uint32_t checksum;
    size_t offset, size;
} table_record;

static uint32_t read_big_endian(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | bytes[i];
    return value;
}

static table_record read_record(const uint8_t *bytes) {
    table_record record = {.checksum = read_big_endian(bytes + 4, 4),
                           .offset = read_big_endian(bytes + 8, 4),
                           .size = read_big_endian(bytes + 12, 4)};
    memcpy(record.tag, bytes, 4);
    return record;
}

// FreeType and HarfBuzz both skip a table that is cut off, which would lose its features silently.
// Sets `records` to the table records of the font, or of a collection's first.
static ph_status read_table_directory(ph_bytes bytes, ph_bytes *records, ph_error *err) {
    const bool is_collection = bytes_start_with(bytes, "ttcf");
    if (bytes.size < HEADER_SIZE + RECORD_SIZE ||
        !(is_collection || bytes_start_with(bytes, "OTTO") || bytes_start_with(bytes, "true") ||
          read_big_endian(bytes.data, 4) == 0x10000))
        return ph_error_set(err, PH_MALFORMED, "not a TrueType or OpenType font");
    const size_t header = is_collection ? read_big_endian(bytes.data + HEADER_SIZE, 4) : 0;
    bool is_complete = header + HEADER_SIZE <= bytes.size;
    const size_t table_count = is_complete ? read_big_endian(bytes.data + header + 4, 2) : 0;
    is_complete &= header + HEADER_SIZE + table_count * RECORD_SIZE <= bytes.size;
    if (is_complete)
        *records = (ph_bytes){bytes.data + header + HEADER_SIZE, table_count * RECORD_SIZE};
    for (size_t i = 0; is_complete && i < table_count; i++) {
        const table_record table = read_record(records->data + i * RECORD_SIZE);
        is_complete = table.offset + table.size <= bytes.size;
    }
    return is_complete ? PH_OK
                       : ph_error_set(err, PH_MALFORMED,
                                      "the font is truncated: a table ends after its %zu bytes",
                                      bytes.size);
}

// Both libraries accept most damage to these tables, and give wrong glyphs or advances. A checksum
// of 0 is from a tool that computes none.
static ph_status verify_checksums(ph_bytes bytes, ph_bytes records, ph_error *err) {
    static const char drawn_tables[] = "cmap,hhea,hmtx,maxp,loca,glyf,CFF ,CFF2,GDEF,GSUB,GPOS";
    for (size_t at = 0; at < records.size; at += RECORD_SIZE) {
        const table_record table = read_record(records.data + at);
        if (table.checksum == 0 || !strstr(drawn_tables, table.tag)) continue;
        uint32_t sum = 0;
        for (size_t i = 0; i < table.size; i++)
            sum += (uint32_t)bytes.data[table.offset + i] << 8 * (3 - i % 4);
        if (sum != table.checksum)
            return ph_error_set(err, PH_MALFORMED,
                                "the font's table \"%s\" is damaged: its checksum does not match. "
                                "Replace the file, or export it again from a font editor",
                                table.tag);
    }
    return PH_OK;
}

static ph_status check_face(FT_Library library, ph_bytes bytes, ph_error *err) {
    FT_Face face;
    if (FT_New_Memory_Face(library, bytes.data, (FT_Long)bytes.size, 0, &face))
        return ph_error_set(err, PH_MALFORMED, "the font's tables are damaged");
    if (!FT_IS_SCALABLE(face))
        return ph_error_set(err, PH_UNSUPPORTED, "the font has no glyph outlines");
    if (face->num_charmaps == 0)
        return ph_error_set(err, PH_MALFORMED, "the font's character map is missing or damaged");
    for (FT_Long i = 0; i < face->num_glyphs; i++) {
        if (FT_Load_Glyph(face, (FT_UInt)i, FT_LOAD_NO_SCALE))
            return ph_error_set(err, PH_MALFORMED, "the font's glyph %ld is damaged", i);
    }
    return PH_OK;
}

asset *asset_import_font(ph_bytes bytes, ph_error *err) {
    ph_bytes records = {0};
    if (read_table_directory(bytes, &records, err) != PH_OK) return NULL;
    FT_Library library;
    const ph_status status = FT_Init_FreeType(&library)
                                 ? ph_error_set(err, PH_UNAVAILABLE, "FreeType failed to start")
                                 : check_face(library, bytes, err);
    FT_Done_FreeType(library);
    if (status != PH_OK || verify_checksums(bytes, records, err) != PH_OK) return NULL;
    asset *builder = asset_create();
    builder->font = (ph_font){asset_copy_bytes(builder, bytes.data, bytes.size),
                              (uint32_t)bytes.size, hash_bytes(bytes.data, bytes.size, 0)};
    return asset_finish(builder, PH_OK);
}
