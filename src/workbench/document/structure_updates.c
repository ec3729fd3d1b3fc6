// Updates the scene after a structural change to the text, where that needs no reload.
#include "workbench/document/edit_batch.h"

#include "base/strings.h"
#include "base/target_syntax.h"
#include "base/value_literals.h"

#include <playhead/scene_structure.h>

// Each update copies some pages, so one reload is faster for a longer batch.
enum { MAX_UPDATES_PER_BATCH = 256 };

// A batch that may skip edits validates each alone.
static bool prefers_reload(const batch *b) {
    return b->count > MAX_UPDATES_PER_BATCH && !b->options.skipped;
}

structure_mark batch_mark_structure(const batch *b) {
    return (structure_mark){b->doc->open_step.splices.count, !b->is_behind};
}

// Returns the last splice since `mark`, or NULL if there is none or the scene needs a reload.
static const splice *get_last_splice(const batch *b, structure_mark mark) {
    const undo_step *step = &b->doc->open_step;
    if (!mark.is_current || step->splices.count == mark.splice_count) return NULL;
    const splice *last = &step->splices.items[step->splices.count - 1];
    return last->file->text.is_indexed ? last : NULL;
}

// Returns null if the object does not parse.
static ph_value parse_object_table(batch *b, open_file *file, uint32_t index) {
    const toml_path path = path_index(path_key((toml_path){0}, "object"), index);
    const ph_value *table = file_get_value(file, &path, &b->arena);
    return table ? *table : (ph_value){0};
}

static bool apply_changes(batch *b, ph_structure_operation operation,
                          const ph_object_change *changes, uint32_t count) {
    ph_scene *scene = ph_scene_edit_structure(b->doc->scene, operation, changes, count);
    if (scene) document_set_scene(b->doc, scene);
    return scene != NULL;
}

bool batch_move_lines(batch *b, structure_mark mark) {
    const undo_step *step = &b->doc->open_step;
    ph_object_change moves[MAX_UPDATES_PER_BATCH];
    uint32_t count = 0;
    for (uint32_t i = mark.splice_count; i < step->splices.count; i++) {
        const splice *s = &step->splices.items[i];
        if (s->line_delta == 0) continue;
        if (count == PH_COUNT(moves)) return false;
        moves[count++] = (ph_object_change){s->file->path, .line = s->first_moved_line,
                                            .line_delta = s->line_delta};
    }
    return count == 0 || apply_changes(b, PH_STRUCTURE_MOVE_LINES, moves, count);
}

static void apply_object_change(batch *b, structure_mark mark, ph_structure_operation operation,
                                const ph_object_change *change) {
    if (change->table.kind == PH_VALUE_TABLE && batch_move_lines(b, mark) &&
        apply_changes(b, operation, change, 1))
        b->is_behind = b->has_new_names = false;
}

void batch_apply_creation(batch *b, structure_mark mark) {
    const splice *s = get_last_splice(b, mark);
    if (!s || b->count > MAX_UPDATES_PER_BATCH || s->file->text.object_count < 2) return;
    const block_text *text = &s->file->text;
    const uint32_t index = text->object_count - 1;
    const ph_value previous = parse_object_table(b, s->file, index - 1);
    const ph_object_change change = {
        format_object_target(&b->arena, get_text(&previous, "name")),
        parse_object_table(b, s->file, index),
        .line = block_text_count_lines(text, block_text_locate_object(text, index).start) + 1};
    apply_object_change(b, mark, PH_STRUCTURE_APPEND, &change);
}

void batch_apply_object_key(batch *b, structure_mark mark, const table_location *location,
                            const ph_edit *edit) {
    if (!get_last_splice(b, mark) || prefers_reload(b) || location->inner ||
        !parse_object_target(edit->target) || !location->file->text.is_indexed)
        return;
    const ph_object_change change = {
        edit->target, parse_object_table(b, location->file, location->table.parts[1].index),
        .key = edit->key};
    apply_object_change(b, mark, PH_STRUCTURE_SET_KEY, &change);
}

// Returns false unless `s` removes exactly one [[object]].
static bool describe_removal(const splice *s, ph_arena *arena, ph_object_change *change) {
    if (s->inserted.size > 0) return false;
    const char *text = ph_arena_text(arena, (const char *)s->removed.data, s->removed.size);
    ph_value root;
    if (ph_toml_parse((ph_bytes){(const uint8_t *)text, s->removed.size}, arena, &root, NULL) !=
        PH_OK)
        return false;
    const ph_value objects = get_array(&root, "object");
    if (root.count != 1 || objects.count != 1) return false;
    *change = (ph_object_change){format_object_target(arena, get_text(objects.items, "name")),
                                 objects.items[0], .line = s->first_moved_line,
                                 .line_delta = s->line_delta};
    return true;
}

void batch_apply_removals(batch *b, structure_mark mark) {
    const splice *last = get_last_splice(b, mark);
    if (!last) return;
    // Tables are removed from the end of the file backwards.
    const uint32_t count = b->doc->open_step.splices.count - mark.splice_count;
    ph_object_change *changes = PH_ARENA_NEW(&b->arena, ph_object_change, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!describe_removal(last - i, &b->arena, &changes[i])) return;
    }
    if (apply_changes(b, PH_STRUCTURE_REMOVE, changes, count))
        b->is_behind = b->has_new_names = false;
}
