#include "workbench/document/toml_rewrite.h"

#include "base/allocation.h"

#include <math.h>

// How the path of a statement compares with the requested path.
typedef struct match {
    uint32_t depth;       // number of leading parts in common
    bool has_extra_parts; // the statement's path continues past `depth`
} match;

typedef struct statement_iterator {
    const text_view *view;
    const toml_path *path;
    uint32_t next_part;
    span rest;
    const indexed_statement *next, *end; // the statements of `rest`, if it has an index
    uint32_t items_seen[MAX_PATH_PARTS]; // of each array of tables on the path
    match section;                       // of the latest header
    statement statement;
    match match;
} statement_iterator;

static bool matches_path_key(const toml_path *path, uint32_t depth, const char *text, span part) {
    return depth < path->count && path->parts[depth].key &&
           key_part_equals(text, part, path->parts[depth].key);
}

static match match_pair(const char *text, span key, const toml_path *path, match m) {
    for (span part; !m.has_extra_parts && next_key_part(text, &key, &part);) {
        m.has_extra_parts = !matches_path_key(path, m.depth, text, part);
        m.depth += !m.has_extra_parts;
    }
    return m;
}

// In a header, an array of tables refers to its latest item.
static match match_header(statement_iterator *w) {
    const toml_path *path = w->path;
    match m = {0};
    span key = w->statement.key;
    for (span part; next_key_part(w->view->text, &key, &part);) {
        if (!matches_path_key(path, m.depth, w->view->text, part)) return (match){m.depth, true};
        m.depth++;
        const bool adds_item = w->statement.kind == STATEMENT_ITEM && key.start >= key.end;
        if (m.depth == path->count || path->parts[m.depth].key) {
            if (adds_item) return (match){m.depth, true};
            continue;
        }
        w->items_seen[m.depth] += adds_item;
        if (w->items_seen[m.depth] != path->parts[m.depth].index + 1) return (match){m.depth, true};
        m.depth++;
    }
    return m;
}

// Of consecutive statements that diverge from the path at the same depth, only the first and the
// last affect a lookup. With an index, the iterator skips the others.

static bool is_divergent(const toml_path *path, match m) {
    return m.has_extra_parts && m.depth < path->count;
}

static uint64_t hash_path_part(const toml_path *path, uint32_t depth) {
    const char *key = depth < path->count ? path->parts[depth].key : NULL;
    return key ? hash_key_part(key, strlen(key)) : KEY_ABSENT;
}

static bool is_different_key(uint64_t written_hash, uint64_t path_hash) {
    return written_hash != path_hash && written_hash != KEY_ABSENT && written_hash != KEY_ESCAPED;
}

static void skip_divergent_pairs(statement_iterator *w) {
    const uint64_t path_hash = hash_path_part(w->path, w->section.depth);
    const indexed_statement *s = w->next;
    while (s + 1 != w->end && s[1].scanned.kind == STATEMENT_PAIR &&
           (w->section.has_extra_parts || is_different_key(s->key_hashes[0], path_hash)))
        s++;
    w->next = s;
}

// Skips the headers that diverge at the path's first or second part, with their pairs.
static void skip_divergent_sections(statement_iterator *w) {
    const toml_path *path = w->path;
    const uint64_t first_hash = hash_path_part(path, 0), second_hash = hash_path_part(path, 1);
    const bool shares_first = w->next->key_hashes[0] == first_hash;
    if (shares_first && path->count < 2) return;
    const bool counts_items = shares_first && !path->parts[1].key;
    uint32_t item_count = w->items_seen[1];
    for (const indexed_statement *s = w->next; s != w->end; s++) {
        if (s->scanned.kind == STATEMENT_PAIR) continue;
        if (shares_first ? s->key_hashes[0] != first_hash
                         : !is_different_key(s->key_hashes[0], first_hash))
            return;
        const bool adds_item =
            counts_items && s->scanned.kind == STATEMENT_ITEM && s->key_hashes[1] == KEY_ABSENT;
        if (counts_items ? item_count + adds_item == path->parts[1].index + 1
                         : shares_first && !is_different_key(s->key_hashes[1], second_hash))
            return;
        w->next = s;
        w->items_seen[1] = item_count;
        item_count += adds_item;
    }
}

static bool read_statement(statement_iterator *w) {
    if (!w->end) return next_statement(w->view->text, &w->rest, &w->statement);
    if (w->next == w->end) return false;
    if (is_divergent(w->path, w->match))
        (w->next->scanned.kind == STATEMENT_PAIR ? skip_divergent_pairs
                                                 : skip_divergent_sections)(w);
    w->statement = locate_statement(w->next++, w->view->parts[w->next_part - 1].start);
    w->rest.start = w->statement.lines.end;
    return true;
}

static bool advance_iterator(statement_iterator *w) {
    while (!read_statement(w)) {
        if (w->next_part == w->view->part_count) return false;
        const statement_index index =
            w->view->indices ? w->view->indices[w->next_part] : (statement_index){0};
        w->next = index.statements.items;
        w->end = w->next ? w->next + index.statements.count : NULL;
        w->rest = w->view->parts[w->next_part++];
    }
    if (w->statement.kind == STATEMENT_PAIR) {
        w->match = match_pair(w->view->text, w->statement.key, w->path, w->section);
    } else {
        w->match = w->section = match_header(w);
    }
    return true;
}

// The innermost value on the path, within one pair.
typedef struct inline_match {
    span value;
    uint32_t depth;
    span removal; // the text to delete to remove the path; valid if `removes`
    bool removes;
    span last_key; // with `removes`, the key part that matches the end of the path
} inline_match;

static span get_key_part(const char *text, span key, uint32_t index) {
    span part = {0};
    for (uint32_t i = 0; i <= index; i++) next_key_part(text, &key, &part);
    return part;
}

static bool next_element(const char *text, bool is_table, span *rest, span *element, span *value,
                         span *key) {
    statement pair = {0};
    if (!(is_table ? next_member(text, rest, &pair) : next_item(text, rest, &pair.value)))
        return false;
    *key = pair.key;
    *value = pair.value;
    *element = (span){is_table ? pair.key.start : pair.value.start, pair.value.end};
    return true;
}

static inline_match find_inline(const char *text, const toml_path *path, inline_match outer) {
    const bool is_table = text[outer.value.start] == '{';
    if (outer.depth == path->count || (!is_table && text[outer.value.start] != '[')) return outer;
    span rest = span_inside(outer.value), element, value, key, previous = {0};
    for (uint32_t index = 0; next_element(text, is_table, &rest, &element, &value, &key); index++) {
        const bool is_item =
            !is_table && !path->parts[outer.depth].key && path->parts[outer.depth].index == index;
        const match m = is_table ? match_pair(text, key, path, (match){outer.depth, false})
                                 : (match){outer.depth + is_item, !is_item};
        inline_match inner = {value, m.depth, .removes = m.depth == path->count};
        if (inner.removes) {
            span after = rest, next, unused;
            inner.removal = next_element(text, is_table, &after, &next, &unused, &unused)
                                ? (span){element.start, next.start}
                            : index > 0 ? (span){previous.end, element.end}
                                        : span_inside(outer.value);
            if (is_table) inner.last_key = get_key_part(text, key, path->count - 1 - outer.depth);
        }
        if (!m.has_extra_parts) return find_inline(text, path, inner);
        if (inner.removes)
            return (inline_match){outer.value, outer.depth, inner.removal, true, inner.last_key};
        previous = element;
    }
    return outer;
}

// Where a path is written, or would be inserted.
typedef struct path_lookup {
    bool is_inline; // a pair's value contains it, or its insertion point
    inline_match within;
    uint32_t parent_depth;   // of the innermost header above it
    span parent_last;        // the last statement under that header
    bool has_dotted_sibling; // a pair there already starts with the path's next key
    uint32_t related_depth;  // the longest prefix that any header shares with it
    span related_last;       // the last statement under such a header
} path_lookup;

static path_lookup look_up_path(const text_view *view, const toml_path *path) {
    path_lookup s = {0};
    bool in_parent = true;
    for (statement_iterator w = {.view = view, .path = path}; advance_iterator(&w);) {
        const bool is_pair = w.statement.kind == STATEMENT_PAIR;
        if (is_pair && !w.match.has_extra_parts) {
            s.within = find_inline(view->text, path,
                                   (inline_match){w.statement.value, .depth = w.match.depth});
            s.is_inline = true;
            break;
        }
        if (!is_pair) in_parent = !w.match.has_extra_parts && w.match.depth > s.parent_depth;
        if (!is_pair && in_parent) {
            s.parent_depth = w.match.depth;
            s.has_dotted_sibling = false;
        }
        if (in_parent) s.parent_last = w.statement.lines;
        s.has_dotted_sibling |= in_parent && w.match.depth > s.parent_depth;
        if (w.section.depth > 0 && w.section.depth >= s.related_depth) {
            s.related_depth = w.section.depth;
            s.related_last = w.statement.lines;
        }
    }
    return s;
}

// Returns the line ending of the line before `offset`, or else of the first line.
static const char *detect_newline(const text_view *view, size_t offset) {
    const char *end = memrchr(view->text, '\n', offset);
    if (!end) end = memchr(view->text, '\n', view->size);
    return end && end > view->text && end[-1] == '\r' ? "\r\n" : "\n";
}

static bool is_text_start(const text_view *view, size_t offset) {
    return offset == skip_byte_order_mark((ph_bytes){(const uint8_t *)view->text, view->size});
}

static bool lacks_newline(const text_view *view, size_t offset) {
    return !is_text_start(view, offset) && view->text[offset - 1] != '\n';
}

// start_lines and end_lines enclose inserted lines, and preserve a missing final newline.
static void start_lines(const text_view *view, size_t offset, text_change *change) {
    change->removed = (span){offset, offset};
    if (lacks_newline(view, offset)) format_text(&change->inserted, detect_newline(view, offset));
}

static void end_lines(const text_view *view, text_change *change) {
    const size_t offset = change->removed.start;
    if (lacks_newline(view, offset)) change->inserted.size -= strlen(detect_newline(view, offset));
}

static void insert_table(const text_view *view, const path_lookup *s, const toml_path *path,
                         bool is_item, const ph_value *table, text_change *change) {
    const size_t offset = s->related_depth > 0 ? s->related_last.end : view->size;
    const char *newline = detect_newline(view, offset);
    start_lines(view, offset, change);
    if (!is_text_start(view, offset)) format_text(&change->inserted, newline);
    format_table(&change->inserted, path, is_item, table, newline);
    end_lines(view, change);
}

static void format_pair(ph_buffer *out, const toml_path *path, uint32_t first,
                        const ph_value *value) {
    format_key(out, path, first);
    format_text(out, " = ");
    format_value(out, value);
}

static void insert_pair(const text_view *view, const path_lookup *s, const toml_path *path,
                        const ph_value *value, text_change *change) {
    const char *last = view->text + s->parent_last.start;
    start_lines(view, s->parent_last.end, change);
    ph_buffer_append(&change->inserted, last, strspn(last, " \t"));
    format_pair(&change->inserted, path, s->parent_depth, value);
    format_text(&change->inserted, detect_newline(view, s->parent_last.end));
    end_lines(view, change);
}

// Appends to an inline table, or to an array if `path` has no more parts.
static void insert_inline(const text_view *view, inline_match into, const toml_path *path,
                          const ph_value *value, text_change *change) {
    const char *text = view->text;
    const bool is_table = text[into.value.start] == '{';
    span rest = span_inside(into.value), last = {0}, unused;
    for (span element; next_element(text, is_table, &rest, &element, &unused, &unused);)
        last = element;
    const bool is_empty = last.end == 0;
    const size_t offset = is_empty ? into.value.start + 1 : last.end;
    change->removed = is_empty && is_table ? span_inside(into.value) : (span){offset, offset};
    size_t line = last.start;
    while (line > 0 && (text[line - 1] == ' ' || text[line - 1] == '\t')) line--;
    if (!is_empty) format_text(&change->inserted, ",");
    if (line > 0 && text[line - 1] == '\n') {
        format_text(&change->inserted, detect_newline(view, line));
        ph_buffer_append(&change->inserted, text + line, last.start - line);
    } else if (!is_empty || is_table) {
        format_text(&change->inserted, " ");
    }
    if (is_table) {
        format_pair(&change->inserted, path, into.depth, value);
    } else {
        format_value(&change->inserted, value);
    }
    if (is_empty && is_table) format_text(&change->inserted, " ");
}

static bool is_negative(const ph_value *value) {
    return value->kind == PH_VALUE_NUMBER ? signbit(value->number)
                                          : value->kind == PH_VALUE_INTEGER && value->integer < 0;
}

static bool have_same_signs(const ph_value *a, const ph_value *b) {
    bool is_same = is_negative(a) == is_negative(b);
    for (uint32_t i = 0; is_same && i < a->count; i++) {
        is_same =
            a->kind == PH_VALUE_ARRAY
                ? have_same_signs(&a->items[i], &b->items[i])
                : have_same_signs(&a->members[i].value, ph_value_member(b, a->members[i].key));
    }
    return is_same;
}

bool values_identical(const ph_value *a, const ph_value *b) {
    return ph_value_equal(a, b) && have_same_signs(a, b);
}

static bool is_same(const ph_value *old, const ph_value *value, bool as_floats) {
    double number;
    if (as_floats && value->kind == PH_VALUE_NUMBER && value->number != floor(value->number) &&
        ph_value_as_number(old, &number)) {
        return (float)number == (float)value->number && have_same_signs(old, value);
    }
    return values_identical(old, value);
}

// Gives a whole number the kind of `old`: integer or float.
static ph_value match_number_kind(const ph_value *old, ph_value value) {
    double number;
    if (!ph_value_as_number(&value, &number) || number != floor(number) || fabs(number) > 0x1p53)
        return value;
    if (number == 0 && signbit(number)) return value; // an integer has no negative zero
    if (old->kind == PH_VALUE_INTEGER) return ph_value_integer((int64_t)number);
    return old->kind == PH_VALUE_NUMBER ? ph_value_number(number) : value;
}

static void rewrite_value(const char *text, span written, const ph_value *old,
                          const ph_value *value, bool as_floats, ph_buffer *out) {
    if (is_same(old, value, as_floats)) {
        ph_buffer_append(out, text + written.start, written.end - written.start);
    } else if (old->kind == PH_VALUE_ARRAY && value->kind == PH_VALUE_ARRAY &&
               old->count == value->count) {
        size_t copied = written.start;
        span rest = span_inside(written), item;
        for (uint32_t i = 0; i < old->count && next_item(text, &rest, &item); i++) {
            ph_buffer_append(out, text + copied, item.start - copied);
            rewrite_value(text, item, &old->items[i], &value->items[i], as_floats, out);
            copied = item.end;
        }
        ph_buffer_append(out, text + copied, written.end - copied);
    } else {
        const ph_value converted = match_number_kind(old, *value);
        format_value(out, &converted);
    }
}

span rewrite_find_value(const text_view *view, const toml_path *path) {
    return look_up_path(view, path).within.value;
}

// Call it for a pair that is on the path. Returns false if its value lacks the rest of the path.
static bool find_in_pair(const statement_iterator *w, inline_match *found) {
    *found = find_inline(w->view->text, w->path,
                         (inline_match){w->statement.value, .depth = w->match.depth});
    return found->depth == w->path->count || found->removes;
}

static bool is_pair_on_path(const statement_iterator *w) {
    return w->statement.kind == STATEMENT_PAIR && !w->match.has_extra_parts;
}

bool rewrite_has_value(const text_view *view, const toml_path *path) {
    for (statement_iterator w = {.view = view, .path = path}; advance_iterator(&w);) {
        if (w.match.depth == path->count) return true;
        if (is_pair_on_path(&w)) return find_in_pair(&w, &(inline_match){0});
    }
    return false;
}

bool rewrite_has_elements(const text_view *view, const toml_path *path) {
    for (statement_iterator w = {.view = view, .path = path}; advance_iterator(&w);) {
        if (w.match.depth == path->count && w.match.has_extra_parts) return true;
        if (!is_pair_on_path(&w)) continue;
        inline_match found;
        if (!find_in_pair(&w, &found)) return false;
        if (found.depth < path->count) return true; // a dotted key continues the path
        const char bracket = view->text[found.value.start];
        span rest = span_inside(found.value);
        return (bracket == '{' || bracket == '[') && next_item(view->text, &rest, &(span){0});
    }
    return false;
}

static void append_span(ph_buffer *out, const char *text, span range) {
    ph_buffer_append(out, text + range.start, range.end - range.start);
}

bool rewrite_extract_value(const text_view *view, const toml_path *path, ph_buffer *excerpt,
                           toml_path *excerpt_path) {
    bool has_value = false;
    for (statement_iterator w = {.view = view, .path = path}; advance_iterator(&w);) {
        if (is_pair_on_path(&w)) {
            inline_match found;
            if (!find_in_pair(&w, &found)) return false;
            excerpt->size = 0;
            format_text(excerpt, "value = ");
            append_span(excerpt, view->text, found.value);
            *excerpt_path = path_key((toml_path){0}, "value");
            for (uint32_t i = found.depth; i < path->count; i++)
                excerpt_path->parts[excerpt_path->count++] = path->parts[i];
            return true;
        }
        has_value |= w.match.depth == path->count;
        if (is_divergent(path, w.match)) continue;
        // The blank lines and comments after it keep a table's lines as they are in the view.
        span rest = w.rest;
        statement next;
        const size_t end = next_statement(view->text, &rest, &next) ? next.lines.start : rest.end;
        append_span(excerpt, view->text, (span){w.statement.lines.start, end});
    }
    // The excerpt has one item of each array of tables on the path.
    *excerpt_path = *path;
    for (uint32_t i = 0; i < path->count; i++) excerpt_path->parts[i].index = 0;
    return has_value;
}

bool rewrite_set(const text_view *view, const toml_path *path, const ph_value *old,
                 const ph_value *value, bool as_floats, text_change *change) {
    const path_lookup s = look_up_path(view, path);
    if (old && s.is_inline && s.within.depth == path->count) {
        const span written = change->removed = s.within.value;
        rewrite_value(view->text, written, old, value, as_floats, &change->inserted);
        return change->inserted.size != written.end - written.start ||
               memcmp(change->inserted.data, view->text + written.start, change->inserted.size) !=
                   0;
    }
    if (s.is_inline) {
        insert_inline(view, s.within, path, value, change);
    } else if (s.has_dotted_sibling ||
               (s.parent_depth + 1 == path->count && value->kind != PH_VALUE_TABLE)) {
        insert_pair(view, &s, path, value, change);
    } else if (value->kind == PH_VALUE_TABLE) {
        insert_table(view, &s, path, false, value, change);
    } else {
        toml_path owner = *path;
        const ph_member member = {owner.parts[--owner.count].key, .value = *value};
        const ph_value table = ph_value_table(&member, 1);
        insert_table(view, &s, &owner, false, &table, change);
    }
    return true;
}

bool rewrite_append(const text_view *view, const toml_path *path, const ph_value *table,
                    text_change *change) {
    const path_lookup s = look_up_path(view, path);
    if (s.is_inline) {
        insert_inline(view, s.within, path, table, change);
    } else {
        insert_table(view, &s, path, true, table, change);
    }
    return true;
}

// Returns the span of the path's last key in the current statement, or an empty span.
static span find_last_key(const statement_iterator *w) {
    const char *text = w->view->text;
    const toml_path *path = w->path;
    const bool is_pair = w->statement.kind == STATEMENT_PAIR;
    if (w->match.depth == path->count) {
        uint32_t key_count = 0;
        for (uint32_t i = is_pair ? w->section.depth : 0; i < path->count; i++)
            key_count += path->parts[i].key != NULL;
        return get_key_part(text, w->statement.key, key_count - 1);
    }
    if (!is_pair || w->match.has_extra_parts) return (span){0};
    return find_inline(text, path, (inline_match){w->statement.value, .depth = w->match.depth})
        .last_key;
}

bool rewrite_rename_key(const text_view *view, const toml_path *path, const char *new_key,
                        text_change *change) {
    for (statement_iterator w = {.view = view, .path = path};
         change->removed.end == 0 && advance_iterator(&w);)
        change->removed = find_last_key(&w);
    const toml_path renamed = path_key((toml_path){0}, new_key);
    format_key(&change->inserted, &renamed, 0);
    return change->removed.end > 0;
}

// A table is removed together with the blank line before it.
static size_t include_blank_line(const char *text, size_t start) {
    if (start < 2 || text[start - 1] != '\n') return start;
    const size_t blank = start - 1 - (text[start - 2] == '\r');
    return blank > 0 && text[blank - 1] == '\n' ? blank : start;
}

bool rewrite_remove(const text_view *view, const toml_path *path, text_change *change) {
    const char *text = view->text;
    span *cut = &change->removed;
    uint32_t part = 0;
    for (statement_iterator w = {.view = view, .path = path}; advance_iterator(&w);) {
        const bool is_pair = w.statement.kind == STATEMENT_PAIR;
        const bool is_under = w.match.depth == path->count;
        if (cut->end > 0 && (!is_under || w.next_part != part)) break;
        if (is_under) {
            if (cut->end == 0)
                cut->start = is_pair ? w.statement.lines.start
                                     : include_blank_line(text, w.statement.lines.start);
            cut->end = w.statement.lines.end;
            part = w.next_part;
        } else if (is_pair && !w.match.has_extra_parts) {
            const inline_match found =
                find_inline(text, path, (inline_match){w.statement.value, .depth = w.match.depth});
            *cut = found.removal;
            return found.removes;
        }
    }
    if (cut->end > 0 && text[cut->end - 1] != '\n' && cut->start > 0 &&
        text[cut->start - 1] == '\n') {
        cut->start -= cut->start > 1 && text[cut->start - 2] == '\r' ? 2 : 1;
    }
    return cut->end > 0;
}
