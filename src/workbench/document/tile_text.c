#include "workbench/document/tile_text.h"

#include "base/strings.h"
#include "base/value_literals.h"

typedef struct map_writer {
    document *doc;
    open_file *file;
    toml_path path;
    ph_value table; // as it was before the first change
    const cell_change *changes;
    uint32_t change_count;
    ph_arena *arena;
    const file_part *part; // while rows are rewritten: the one with a copy of their original text
} map_writer;

// In the order of the text: by descending j, then by i.
static int compare_changes(const void *first, const void *second) {
    const ph_cell a = ((const cell_change *)first)->cell, b = ((const cell_change *)second)->cell;
    return a.j != b.j ? (a.j < b.j) - (a.j > b.j) : (a.i > b.i) - (a.i < b.i);
}

static const cell_change *find_change(const map_writer *w, ph_cell cell) {
    return bsearch(&(cell_change){.cell = cell}, w->changes, w->change_count, sizeof(cell_change),
                   compare_changes);
}

static bool empties_cell(const cell_change *change) { return text_equal(change->key, "."); }

static void write_key(const map_writer *w, toml_path table, const char *key, ph_value value) {
    const toml_path path = path_key(table, key);
    write_value(w->doc, w->file, &path, &value, false, w->arena);
}

// Removes the `set` table too if it becomes empty.
static void remove_overrides(const map_writer *w) {
    const ph_value set = get_value(&w->table, "set");
    uint32_t removed_count = 0;
    for (uint32_t i = 0; i < set.count; i++) {
        const char *key = set.members[i].key;
        ph_cell cell;
        const char *name = ph_arena_format(w->arena, "tile%.*s]", (int)strcspn(key, "]"), key);
        if (!ph_tile_parse_name(name, &cell) || !find_change(w, cell)) continue;
        write_key(w, path_key(w->path, "set"), key, (ph_value){0});
        removed_count++;
    }
    if (removed_count > 0 && removed_count == set.count)
        write_key(w, w->path, "set", (ph_value){0});
}

// `cells`

static void write_cell_list(const map_writer *w) {
    const ph_value cells = get_array(&w->table, "cells");
    const toml_path list = path_key(w->path, "cells");
    bool *is_listed = PH_ARENA_NEW(w->arena, bool, w->change_count);
    for (uint32_t k = 0; k < cells.count; k++) {
        const cell_change *change = find_change(w, ph_tile_read_cell(&cells.items[k], "at"));
        if (change) is_listed[change - w->changes] = true;
    }
    // Additions come first, so that the list keeps its form while it has an item.
    for (uint32_t i = 0; i < w->change_count; i++) {
        const cell_change *change = &w->changes[i];
        if (is_listed[i] || empties_cell(change)) continue;
        const ph_value item =
            PH_TABLE(PH_KEY("at", PH_VALUES(PH_VALUE(change->cell.i), PH_VALUE(change->cell.j))),
                     PH_KEY("tile", change->key));
        append_table(w->doc, w->file, &list, &item, w->arena);
    }
    for (uint32_t k = cells.count; k-- > 0;) {
        const cell_change *change = find_change(w, ph_tile_read_cell(&cells.items[k], "at"));
        const toml_path item = path_index(list, k);
        if (change && empties_cell(change)) {
            remove_value(w->doc, w->file, &item, w->arena);
        } else if (change) {
            write_key(w, item, "tile", ph_value_text(change->key));
        }
    }
}

// `rows`

typedef struct row_layout {
    ph_value rows;
    ph_cell start;        // before the changes
    ph_cell new_start;    // after them
    int32_t top, new_top; // the j of the first row, likewise
    int32_t width;        // of the longest row, counted from `new_start`
} row_layout;

static size_t get_character_size(const char *text) {
    size_t size = 1;
    while (text_is_continuation(text[size])) size++;
    return size;
}

static int32_t count_characters(const char *text) {
    int32_t count = 0;
    for (; *text; text++) count += !text_is_continuation(*text);
    return count;
}

static row_layout plan_rows(const map_writer *w) {
    row_layout layout = {get_array(&w->table, "rows"),
                         .start = ph_tile_read_cell(&w->table, "start")};
    layout.new_start = layout.start;
    layout.new_top = layout.top = layout.start.j + (int32_t)layout.rows.count - 1;
    bool is_empty = layout.rows.count == 0;
    for (uint32_t i = 0; i < w->change_count; i++) {
        const ph_cell cell = w->changes[i].cell;
        if (empties_cell(&w->changes[i])) continue;
        layout.new_start.i = is_empty ? cell.i : PH_MIN(layout.new_start.i, cell.i);
        layout.new_start.j = is_empty ? cell.j : PH_MIN(layout.new_start.j, cell.j);
        layout.new_top = is_empty ? cell.j : PH_MAX(layout.new_top, cell.j);
        is_empty = false;
    }
    for (uint32_t i = 0; i < layout.rows.count; i++) {
        const int32_t end = layout.start.i + count_characters(layout.rows.items[i].text);
        layout.width = PH_MAX(layout.width, end - layout.new_start.i);
    }
    return layout;
}

// Returns the row `j` after the changes. A new row is as long as the longest.
static const char *build_row(const map_writer *w, const row_layout *layout, int32_t j) {
    const bool exists = j <= layout->top && (uint32_t)(layout->top - j) < layout->rows.count;
    const char *old = exists ? layout->rows.items[layout->top - j].text : "";
    int32_t end =
        exists ? layout->start.i + count_characters(old) : layout->new_start.i + layout->width;
    LOWER_BOUND(next, w->change_count, w->changes[next].cell.j > j);
    for (uint32_t k = next; k < w->change_count && w->changes[k].cell.j == j; k++) {
        if (!empties_cell(&w->changes[k])) end = PH_MAX(end, w->changes[k].cell.i + 1);
    }
    ph_buffer row = {0};
    for (int32_t i = layout->new_start.i; i < end; i++) {
        const char *character = i >= layout->start.i && *old ? old : ".";
        if (character == old) old += get_character_size(old);
        const cell_change *change = find_change(w, (ph_cell){i, j});
        if (change) character = change->key;
        ph_buffer_append(&row, character, get_character_size(character));
    }
    const char *text = ph_arena_text(w->arena, row.size ? (const char *)row.data : "", row.size);
    ph_buffer_free(&row);
    return text;
}

// Keeps the literal quotes of `model`, the text of another row, if the row can have them.
static void format_row(ph_buffer *out, const char *row, const char *model) {
    if (model[0] == '\'' && !strchr(row, '\'')) {
        format_text(out, "'");
        format_text(out, row);
        format_text(out, "'");
    } else {
        const ph_value text = ph_value_text(row);
        format_value(out, &text);
    }
}

static void replace_span(const map_writer *w, span range, ph_buffer *text) {
    ph_bytes inserted;
    const span changed = changed_span(
        (ph_bytes){(const uint8_t *)w->part->view.text + range.start, range.end - range.start},
        ph_buffer_bytes(text), &inserted);
    if (changed.end > changed.start || inserted.size > 0) {
        document_splice(w->doc, w->file,
                        file_part_locate(w->part, (span){range.start + changed.start,
                                                         range.start + changed.end}),
                        inserted);
    }
    ph_buffer_free(text);
}

static const char *get_file_text(const map_writer *w) { return w->part->view.text; }

static const char *get_newline(const map_writer *w) {
    return strstr(get_file_text(w), "\r\n") ? "\r\n" : "\n";
}

// Returns the line break and indentation before `item`, or a space if it does not start a line.
static const char *get_separator(const map_writer *w, span item) {
    const char *text = get_file_text(w);
    size_t start = item.start;
    while (text[start - 1] == ' ' || text[start - 1] == '\t') start--;
    if (text[start - 1] != '\n') return " ";
    return ph_arena_format(w->arena, "%s%.*s", get_newline(w), (int)(item.start - start),
                           text + start);
}

// Inserts the rows from `top` down to `bottom`, each between `prefix` and `suffix`.
static void insert_rows(const map_writer *w, const row_layout *layout, int32_t top, int32_t bottom,
                        size_t offset, const char *prefix, const char *suffix, span model) {
    ph_buffer text = {0};
    for (int32_t j = top; j >= bottom; j--) {
        format_text(&text, prefix);
        format_row(&text, build_row(w, layout, j), get_file_text(w) + model.start);
        format_text(&text, suffix);
    }
    replace_span(w, (span){offset, offset}, &text);
}

// A comment after the last row stays on its line.
static void append_rows(const map_writer *w, const row_layout *layout, span last) {
    const char *rest = get_file_text(w) + last.end, *separator = get_separator(w, last);
    const bool ends_line = rest[0] == ',' && strchr("#\r\n", rest[1 + strspn(rest + 1, " \t")]);
    insert_rows(w, layout, layout->start.j - 1, layout->new_start.j,
                last.end + (ends_line ? strcspn(rest, "\r\n") : 0),
                ends_line ? separator : ph_arena_format(w->arena, ",%s", separator),
                ends_line ? "," : "", last);
}

// Works from the end of the array, so that the spans of the earlier rows stay valid.
static void rewrite_rows(const map_writer *w, const row_layout *layout, span array) {
    const uint32_t count = layout->rows.count;
    span *items = PH_ARENA_NEW(w->arena, span, count), rest = span_inside(array);
    for (uint32_t i = 0; i < count; i++) PH_ASSERT(next_item(get_file_text(w), &rest, &items[i]));
    append_rows(w, layout, items[count - 1]);
    for (uint32_t i = count; i-- > 0;) {
        const int32_t j = layout->top - (int32_t)i;
        LOWER_BOUND(next, w->change_count, w->changes[next].cell.j > j);
        const bool has_change = next < w->change_count && w->changes[next].cell.j == j;
        if (!has_change && layout->new_start.i == layout->start.i) continue;
        ph_buffer text = {0};
        format_row(&text, build_row(w, layout, j), get_file_text(w) + items[i].start);
        replace_span(w, items[i], &text);
    }
    insert_rows(w, layout, layout->new_top, layout->top + 1, items[0].start, "",
                ph_arena_format(w->arena, ",%s", get_separator(w, items[0])), items[0]);
}

static void fill_empty_rows(const map_writer *w, const row_layout *layout, span array) {
    ph_buffer newline = {0};
    format_text(&newline, get_newline(w));
    replace_span(w, (span){array.start + 1, array.start + 1}, &newline);
    insert_rows(w, layout, layout->new_top, layout->new_start.j, array.start + 1,
                ph_arena_format(w->arena, "%s    ", get_newline(w)), ",", array);
}

static void write_rows(const map_writer *w) {
    const row_layout layout = plan_rows(w);
    if (layout.new_top < layout.new_start.j) return;
    if (layout.new_start.i != layout.start.i || layout.new_start.j != layout.start.j) {
        write_key(w, w->path, "start",
                  PH_VALUES(PH_VALUE(layout.new_start.i), PH_VALUE(layout.new_start.j)));
    }
    if (!ph_value_member(&w->table, "rows")) write_key(w, w->path, "rows", ph_value_array(NULL, 0));
    const toml_path path = path_key(w->path, "rows");
    file_part part = file_find_part(w->file, &path, false, w->arena);
    part.view.text = ph_arena_text(w->arena, part.view.text, part.view.size);
    map_writer row_writer = *w;
    row_writer.part = &part;
    (layout.rows.count > 0 ? rewrite_rows : fill_empty_rows)(
        &row_writer, &layout, rewrite_find_value(&part.view, &part.path));
}

void write_cells(document *doc, const table_location *map, cell_change *changes, uint32_t count,
                 ph_arena *arena) {
    qsort(changes, count, sizeof *changes, compare_changes);
    const ph_value table = ph_value_copy(arena, file_get_value(map->file, &map->table, arena));
    const map_writer w = {doc, map->file, map->table, table, changes, count, .arena = arena};
    (get_array(&table, "cells").count > 0 ? write_cell_list : write_rows)(&w);
    remove_overrides(&w);
}
