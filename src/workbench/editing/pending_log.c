// The pending patch in a crash log. A batch is a sequence of records, each a log_record_kind and a
// value: encoded rows, an identity, or a condition.
//
// A step of the document, such as a rename or Keep, changes both logs. Its batch is first written
// here under a condition, the hash of the document's text after the step; then the document's log
// is written; then the batch is written again without the condition. Recovery replays a conditional
// batch only if it is the last complete one, and the recovered document has that hash.
//
// Release 0.1 wrote logs of the kind "unkept", whose rows have names and belong to one scene.
#include "workbench/editing/pending_patch.h"

#include "protocol/edit_values.h"
#include "workbench/document/unsaved_work.h"

static void write_record(ph_buffer *out, log_record_kind kind, ph_value value) {
    wire_write_uint(out, kind);
    ph_value_encode(&value, out);
}

static void write_rows(ph_buffer *out, log_record_kind kind, edit_span rows) {
    enum { ROWS_PER_RECORD = 64 }; // their copies stay in the CPU cache
    ph_arena arena = {0};
    for (uint32_t first = 0; first < rows.count; first += ROWS_PER_RECORD) {
        const uint32_t count = PH_MIN(rows.count - first, (uint32_t)ROWS_PER_RECORD);
        write_record(out, kind, edits_to_value(&arena, rows.items + first, count));
        ph_arena_reset(&arena);
    }
    ph_arena_free(&arena);
}

static void write_identity(ph_buffer *out, const identity_table *table, identity_id id) {
    const identity *entry = identity_get(table, id);
    write_record(out, RECORD_IDENTITY,
                 PH_VALUES(count_value(id), ph_value_text(entry->scene_file),
                           text_or_null(entry->targets[SCOPE_DOCUMENT]),
                           ph_value_text(entry->last_target),
                           ph_value_bool(entry->was_created_live), text_or_null(entry->prefab),
                           text_or_null(entry->level)));
}

void pending_log_rows(pending_patch *pending, log_record_kind kind, edit_span rows) {
    if (!pending->needs_full_log) write_rows(&pending->unlogged, kind, rows);
}

static void queue_changed_identities(pending_patch *pending) {
    identity_table *table = &pending->identities;
    for (uint32_t i = 0; i < table->unlogged.count; i++)
        write_identity(&pending->unlogged, table, table->unlogged.items[i]);
    table->unlogged.count = 0;
}

void pending_write_ahead(pending_patch *pending, const document *doc) {
    queue_changed_identities(pending);
    if (pending->unlogged.size == 0 || !pending->log.path || !document_has_unlogged_changes(doc))
        return;
    ph_buffer batch = {0};
    write_record(&batch, RECORD_CONDITION, PH_VALUES(count_value(document_hash_text(doc))));
    ph_buffer_append(&batch, pending->unlogged.data, pending->unlogged.size);
    crash_log_append(&pending->log, ph_buffer_bytes(&batch));
    ph_buffer_free(&batch);
}

void pending_write_log(pending_patch *pending) {
    const identity_table *table = &pending->identities;
    ph_buffer *batch = &pending->unlogged;
    queue_changed_identities(pending);
    if (batch->size == 0 && !pending->needs_full_log) return;
    const edit_span rows = get_patch_rows(pending->rows);
    if (rows.count == 0 || pending->needs_full_log ||
        !crash_log_append(&pending->log, ph_buffer_bytes(batch))) {
        batch->size = 0;
        for (identity_id id = 1; rows.count > 0 && id <= table->entries.count; id++)
            write_identity(batch, table, id);
        write_rows(batch, RECORD_ADD, rows);
        crash_log_replace(&pending->log, ph_scene_project(table->document_scene),
                          ph_buffer_bytes(batch));
    }
    batch->size = 0;
    pending->needs_full_log = false;
}

// Recovery

typedef struct log_content {
    identity_table identities; // only its entries, whose strings are in `arena`
    ph_patch *rows;
    ph_arena arena;
} log_content;

static void replay_identity(log_content *content, const ph_value *record) {
    identity_table *table = &content->identities;
    const uint64_t id = get_count_or(record, "0", 0);
    if (id == 0 || id > (uint64_t)table->entries.count + 1) return;
    if (id > table->entries.count) ARRAY_PUSH(table->entries, (identity){0});
    const char *authored = get_text(record, "2"), *prefab = get_text(record, "5");
    const char *level = get_text(record, "6");
    table->entries.items[id - 1] =
        (identity){.scene_file = get_text(record, "1"),
                   .targets[SCOPE_DOCUMENT] = authored[0] ? authored : NULL,
                   .last_target = get_text(record, "3"),
                   .was_created_live = get_bool(record, "4"),
                   .level = level[0] ? level : NULL,
                   .prefab = prefab[0] ? prefab : NULL};
}

// A conditional batch is skipped unless `doc`, which may be NULL, has its hash.
static void replay_batch(log_content *content, ph_bytes batch, const document *doc) {
    for (wire_reader in = {.remaining = batch}; in.remaining.size > 0;) {
        const uint64_t kind = wire_read_uint(&in);
        ph_value value;
        if (in.failed ||
            ph_value_decode(&in.remaining, &content->arena, &value, &(ph_error){0}) != PH_OK ||
            value.kind != PH_VALUE_ARRAY)
            return;
        if (kind == RECORD_CONDITION) {
            if (!doc || get_count_or(&value, "0", 0) != document_hash_text(doc)) return;
        } else if (kind == RECORD_IDENTITY) {
            replay_identity(content, &value);
        } else {
            (kind == RECORD_ADD ? ph_patch_add : ph_patch_remove)(
                content->rows, edits_from_value(&content->arena, value), value.count);
        }
    }
}

// Maps an identity of a log to the token that it has in `destination`.
typedef struct token_importer {
    edit_decoder base;
    const identity_table *destination;
    identity_id *imported; // by the identity in the log
} token_importer;

static const char *resolve_imported(const edit_decoder *base, identity_id id) {
    const token_importer *importer = (const token_importer *)base;
    return format_encoded_target(importer->destination, importer->imported[id], base->arena);
}

// Returns the rows of `content` with the tokens of `pending`, in the arena of `content`.
static edit_span import_encoded_rows(pending_patch *pending, log_content *content) {
    const uint32_t count = content->identities.entries.count;
    token_importer importer = {{&content->identities, &content->arena, resolve_imported, 0},
                               &pending->identities,
                               PH_ARENA_NEW(&content->arena, identity_id, count + 1)};
    // Two editors may have edited the same object.
    for (identity_id id = 1; id <= count; id++) {
        importer.imported[id] =
            identity_intern(&pending->identities, *identity_get(&content->identities, id));
    }
    const edit_span rows = get_patch_rows(content->rows);
    edit_list imported = {0};
    for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
        if (!parse_token(&content->identities, row->target, NULL) ||
            (is_encoded_rename(row) && row->value.kind != PH_VALUE_TEXT))
            continue;
        ph_edit moved = decode_edit(&importer.base, *row);
        moved.key = row->key;
        ARRAY_PUSH(imported, moved);
    }
    return finish_edit_list(&imported, &content->arena);
}

// Whether adding `added` to `patch` would change or remove one of its rows.
static bool would_replace_row(const ph_patch *patch, edit_span added, ph_arena *arena) {
    const edit_span before = get_patch_rows(patch);
    if (before.count == 0) return false;
    ph_patch *merged = create_patch_from(before);
    ph_patch_add(merged, added.items, added.count);
    const edit_span after = get_patch_rows(merged);
    text_map indices = {0};
    for (uint32_t i = 0; i < after.count; i++)
        map_add(&indices, arena, format_row_key(&after.items[i], arena), i);
    bool replaces = false;
    for (uint32_t i = 0; !replaces && i < before.count; i++) {
        const uint32_t index = map_find(&indices, format_row_key(&before.items[i], arena));
        replaces = index == NOT_FOUND ||
                   !ph_value_equal(&before.items[i].value, &after.items[index].value);
    }
    ph_patch_destroy(merged);
    return replaces;
}

// Each name is as the rows before it left it, so they are encoded as a play's edits would be.
static void import_named_rows(pending_patch *pending, log_content *content) {
    identity_table *table = &pending->identities;
    const edit_span edits = get_patch_rows(content->rows);
    for (const ph_edit *edit = edits.items; edit != edits.items + edits.count; edit++) {
        if (text_equal(edit->key, RENAME_KEY) || parse_token(table, edit->target, NULL)) continue;
        const ph_edit row = encode_live_edit(table, *edit, &content->arena);
        const char *suffix, *target;
        const identity_id id = parse_token(table, row.target, &suffix);
        if (!suffix[0] && get_target_after(&row, edit, &content->arena, &target))
            identity_bind(table, SCOPE_WORLD, id, target);
        pending_add(pending, (edit_span){&row, 1});
    }
    identities_end_play(table);
}

typedef struct log_recovery {
    pending_patch *pending;
    const document *doc;
    bool has_names; // the log is from release 0.1
    uint32_t deferred_count;
} log_recovery;

// A log that would replace a pending value is left for a later recovery. The names in one from
// release 0.1 resolve only as they are imported, so it waits until nothing is pending.
static bool recover_log(void *context, orphaned_log *log) {
    log_recovery *recovery = context;
    if (recovery->has_names && !log->matches_scene) return false;
    pending_patch *pending = recovery->pending;
    log_content content = {.rows = ph_patch_create()};
    for (ph_bytes batch = wire_read_bytes(&log->batches); !log->batches.failed;) {
        const ph_bytes next = wire_read_bytes(&log->batches);
        replay_batch(&content, batch, log->batches.failed ? recovery->doc : NULL);
        batch = next;
    }
    const edit_span rows =
        recovery->has_names ? (edit_span){0} : import_encoded_rows(pending, &content);
    if (recovery->has_names ? get_patch_rows(pending->rows).count > 0
                            : would_replace_row(pending->rows, rows, &content.arena)) {
        recovery->deferred_count++;
    } else {
        pending->needs_full_log = true;
        crash_log_adopt(&pending->log, log);
        if (recovery->has_names) import_named_rows(pending, &content);
        ph_patch_add(pending->rows, rows.items, rows.count);
        pending_write_log(pending);
    }
    ph_patch_destroy(content.rows);
    ARRAY_FREE(content.identities.entries);
    ph_arena_free(&content.arena);
    return false; // `pending->log` owns the file, or it is deferred
}

bool pending_recover(pending_patch *pending, const document *doc, uint32_t *deferred_count) {
    const ph_project *project = ph_scene_project(pending->identities.document_scene);
    const uint32_t previous_count = get_patch_rows(pending->rows).count;
    log_recovery recovery = {.pending = pending, .doc = doc};
    crash_log_recover(pending->log.kind, project, recover_log, &recovery);
    recovery.has_names = true;
    crash_log_recover("unkept", project, recover_log, &recovery);
    *deferred_count = recovery.deferred_count;
    const bool has_recovered = get_patch_rows(pending->rows).count > previous_count;
    pending->log.is_retained |= has_recovered;
    return has_recovered;
}
