// Applies edits of cells to the text, and to the scene without a load where that is slow.
#include "workbench/document/tile_edits.h"

#include "base/file_kinds.h"
#include "base/target_syntax.h"
#include "base/text_map.h"
#include "base/utf8.h"
#include "base/value_literals.h"
#include "workbench/document/edit_batch.h"
#include "workbench/document/tile_text.h"

#include <ctype.h>

// A scene with less text than this loads within a frame.
enum { MIN_PAINTED_TEXT_BYTES = 8192 };

// The palette

// The characters that need no escape in a TOML string or a dotted key: ASCII's, Latin letters with
// diacritics, and then the ideographs and syllables from U+4E00 on.
void palette_format_key(uint32_t index, char key[4]) {
    static const char ascii[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "#=+*%@&$!?^~<>()[]{}|/:;,_-";
    enum { ASCII_COUNT = sizeof ascii - 1, LATIN_FIRST = 0xc0, LATIN_COUNT = 0x250 - LATIN_FIRST };
    if (index < ASCII_COUNT) {
        text_format(key, 4, "%c", ascii[index]);
    } else if (index < ASCII_COUNT + LATIN_COUNT) {
        const uint32_t code = LATIN_FIRST + index - ASCII_COUNT;
        text_format(key, 4, "%c%c", 0xc0 | code >> 6, 0x80 | (code & 0x3f));
    } else {
        const uint32_t code = 0x4e00 + index - ASCII_COUNT - LATIN_COUNT;
        text_format(key, 4, "%c%c%c", 0xe0 | code >> 12, 0x80 | (code >> 6 & 0x3f),
                    0x80 | (code & 0x3f));
    }
}

ph_value palette_add_prefab(ph_value palette, const char *path, const char **key, ph_arena *arena) {
    for (uint32_t i = 0; i < palette.count; i++) {
        *key = palette.members[i].key;
        const bool is_character = **key && **key != '.' && !(*key)[utf8_get_length(*key)];
        if (is_character && text_equal(get_text(&palette.members[i].value, ""), path))
            return palette;
    }
    char candidate[4] = {basename(path)[0]};
    bool is_free = isalnum((uint8_t)candidate[0]) && !ph_value_member(&palette, candidate);
    // The keys before that index are usually the ones in use.
    for (uint32_t index = palette.count; !is_free; index++) {
        palette_format_key(index, candidate);
        is_free = !ph_value_member(&palette, candidate);
    }
    *key = ph_arena_format(arena, "%s", candidate);
    return table_with(arena, palette, (ph_member)MEMBER(*key, ph_value_text(path)));
}

// Edits

static size_t get_map_name_length(const ph_edit *edit) {
    return ph_tile_parse_name(get_name_part(edit->target), &(ph_cell){0});
}

uint32_t count_cell_edits(const ph_edit *edits, uint32_t count) {
    if (!text_starts_with(edits[0].target, PH_TILE_PREFIX)) return 0;
    const size_t length = get_map_name_length(&edits[0]);
    uint32_t same_count = 1;
    while (same_count < count && get_map_name_length(&edits[same_count]) == length &&
           strncmp(edits[0].target, edits[same_count].target, strlen(PH_TILE_PREFIX) + length) == 0)
        same_count++;
    return same_count;
}

// Whether a file may refer to one of the map's tiles, or loads quickly.
static bool prefers_load(const document *doc, const char *map_name, ph_arena *arena) {
    const char *tile_prefix = ph_arena_format(arena, "%s[", map_name);
    size_t text_size = 0;
    for (uint32_t i = 0; i < doc->files.count; i++) {
        open_file *file = doc->files.items[i];
        if (file->is_heights) continue;
        if (strstr(file_get_chars(file), tile_prefix)) return true;
        if (!is_prefab_path(file->path)) text_size += file->text.size;
    }
    return text_size < MIN_PAINTED_TEXT_BYTES;
}

// Stores in `changes` the last edit of each cell, unless the cell has that value.
static ph_status collect_changes(batch *b, const ph_edit *edits, uint32_t count, ph_value *palette,
                                 cell_change *changes, uint32_t *change_count) {
    text_map seen = {0};
    for (const ph_edit *edit = edits + count; edit-- != edits;) {
        ph_value current;
        if (ph_tile_check_edit(edit, b->err) != PH_OK ||
            ph_scene_get(b->doc->scene, edit->target, edit->key, &b->arena, &current, b->err) !=
                PH_OK)
            return b->err->code;
        if (!map_add(&seen, &b->arena, edit->target, 0) || ph_value_equal(&current, &edit->value))
            continue;
        cell_change *change = &changes[(*change_count)++];
        ph_tile_parse_name(edit->target, &change->cell);
        change->key = ".";
        if (edit->value.text[0])
            *palette = palette_add_prefab(*palette, edit->value.text, &change->key, &b->arena);
    }
    return PH_OK;
}

ph_status batch_paint_cells(batch *b, const ph_edit *edits, uint32_t count) {
    if (batch_update_scene(b) != PH_OK || ph_tile_check_edit(edits, b->err) != PH_OK)
        return b->err->code;
    document *doc = b->doc;
    const char *target =
        ph_arena_format(&b->arena, PH_TILE_MAP_PREFIX "%.*s", (int)get_map_name_length(edits),
                        get_name_part(edits->target));
    table_location map;
    ph_value palette;
    if (ph_scene_get(doc->scene, target, "palette", &b->arena, &palette, b->err) != PH_OK ||
        locate_table(doc, target, &b->arena, &map, b->err) != PH_OK)
        return b->err->code;
    const uint32_t written_count = palette.count;
    cell_change *changes = PH_ARENA_NEW(&b->arena, cell_change, count);
    uint32_t change_count = 0;
    if (collect_changes(b, edits, count, &palette, changes, &change_count) != PH_OK)
        return b->err->code;
    if (change_count == 0) return PH_OK;

    write_cells(doc, &map, changes, change_count, &b->arena);
    const toml_path path = path_key(map.table, "palette");
    const ph_value added =
        ph_value_table(palette.members + written_count, palette.count - written_count);
    if (added.count > 0) write_value(doc, map.file, &path, &added, false, &b->arena);
    ph_scene *painted = added.count > 0 || prefers_load(doc, map.name, &b->arena)
                            ? NULL
                            : ph_scene_paint(doc->scene, edits, count);
    if (painted) {
        document_set_scene(doc, painted);
    } else {
        b->is_behind = b->has_new_names = b->has_components = true;
    }
    return PH_OK;
}

ph_status document_normalize_scene(document *doc, ph_error *err) {
    return ph_scene_is_painted(doc->scene) ? document_reload(doc, err) : PH_OK;
}

void document_close_directory(document *doc, const char *directory) {
    for (uint32_t i = doc->files.count; i-- > 0;) {
        if (!text_relative_to(doc->files.items[i]->path, directory, '/')) continue;
        file_free(doc->files.items[i]);
        ARRAY_REMOVE(doc->files, i);
        document_clear_index(doc);
    }
}
