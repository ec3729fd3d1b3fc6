#include "core/session/pinned_levels.h"

#include "base/value_literals.h"
#include "core/scene/file_loader.h"
#include "core/scene/scene_source.h"
#include "core/session/journal_content.h"
#include "core/session/session_state.h"
#include "platform/file_query.h"

#define LEVEL_PIN_PREFIX "level/"

static const char *format_level_pin(const char *path, ph_arena *arena) {
    return ph_arena_format(arena, LEVEL_PIN_PREFIX "%s", path);
}

// The path "" records that there was any.
static const char *format_failure_pin(uint32_t addition_count, const char *path, ph_arena *arena) {
    return ph_arena_format(arena, "failure/%u/%s", addition_count, path);
}

bool session_has_failed_level(const ph_session *session) {
    const session_play *play = &session->play;
    ph_arena arena = {0};
    const bool found =
        journal_find_pin(&play->journal, format_failure_pin(play->addition_count, "", &arena),
                         &arena, &(ph_value){0});
    ph_arena_free(&arena);
    return found;
}

ph_status session_find_level_failure(const ph_session *session, const char *path, ph_error *err) {
    const session_play *play = &session->play;
    ph_arena arena = {0};
    ph_value failure;
    *err = (ph_error){0};
    if (play->journal.pins.size > 0 &&
        journal_find_pin(&play->journal, format_failure_pin(play->active_additions, path, &arena),
                         &arena, &failure)) {
        const uint64_t code = get_count_or(&failure, "code", PH_OK);
        ph_error_set(err, code < PH_STATUS_COUNT ? (ph_status)code : PH_MALFORMED, "%s",
                     get_text(&failure, "message"));
        ph_error_locate(err, get_text(&failure, "file"),
                        (ph_place){(uint32_t)get_count_or(&failure, "line", 0),
                                   (uint32_t)get_count_or(&failure, "column", 0)},
                        get_text(&failure, "key"));
    }
    ph_arena_free(&arena);
    return err->code;
}

void session_pin_level_failure(ph_session *session, const char *path, const ph_error *err) {
    session_play *play = &session->play;
    if (session->start_time_ns == 0) return;
    ph_arena arena = {0};
    const ph_value failure = TABLE(
        &arena, MEMBER("code", count_value(err->code)),
        MEMBER("message", ph_value_text(err->message)), MEMBER("file", ph_value_text(err->file)),
        MEMBER("key", ph_value_text(err->key)), MEMBER("line", count_value(err->place.line)),
        MEMBER("column", count_value(err->place.column)));
    journal_pin(&play->journal, format_failure_pin(play->active_additions, path, &arena), &failure);
    journal_pin(&play->journal, format_failure_pin(play->active_additions, "", &arena),
                &(ph_value){0});
    ph_arena_free(&arena);
}

static void hold_pinned_files(const ph_journal *journal, const ph_value *manifest,
                              level_files *files) {
    files->scene_file = get_text(manifest, "scene");
    const ph_value ids = get_value(manifest, "files"), prefabs = get_array(manifest, "prefabs");
    for (uint32_t i = 0; ids.kind == PH_VALUE_TABLE && i < ids.count; i++) {
        const ph_bytes content =
            journal_find_content(journal, get_count_or(&ids.members[i].value, "", 0));
        if (content.data) file_set_add(&files->held, ids.members[i].key, content);
    }
    ARRAY_RESERVE(files->prefabs, prefabs.count + 1); // an empty list must not be NULL
    for (uint32_t i = 0; i < prefabs.count; i++)
        ARRAY_PUSH(files->prefabs, get_text(&prefabs.items[i], ""));
}

void level_files_prepare(const ph_session *session, const char *path, level_files *files) {
    const ph_journal *journal = &session->play.journal;
    *files = (level_files){0};
    ph_arena *arena = &files->held.arena;
    files->root = ph_arena_format(arena, "%s", ph_scene_project(session->scene)->root);
    files->path = ph_arena_format(arena, "%s", path);
    ph_value manifest;
    if (journal_find_pin(journal, format_level_pin(path, arena), arena, &manifest)) {
        hold_pinned_files(journal, &manifest, files);
        return;
    }
    files->start_time_ns = session->start_time_ns;
    for (uint32_t i = 0; i < session->unsaved_texts.files.count; i++) {
        const copied_file *text = &session->unsaved_texts.files.items[i];
        file_set_add(&files->held, text->path, text->bytes);
    }
}

static ph_bytes find_held_file(void *context, const char *path) {
    return file_set_find(&((const level_files *)context)->held, path);
}

// A level's TOML files may change while it runs, so they are copied even if they have not yet.
static void collect_file(void *context, const char *path, ph_bytes bytes) {
    level_files *files = context;
    if (files->start_time_ns == 0) return;
    const char *absolute = ph_arena_format(&files->read.arena, "%s/%s", files->root, path);
    const bool has_changed = find_held_file(files, path).data ||
                             os_get_file_stamp(absolute).changed_ns >= files->start_time_ns;
    files->has_changed |= has_changed;
    if (has_changed || text_ends_with(path, ".toml") || text_ends_with(path, ".heights"))
        file_set_add(&files->read, path, bytes);
}

ph_scene_desc level_files_describe(level_files *files) {
    return (ph_scene_desc){.path = files->scene_file ? files->root
                                                     : ph_arena_format(&files->held.arena, "%s/%s",
                                                                       files->root, files->path),
                           .file = files->scene_file,
                           .context = files,
                           .held_file = find_held_file,
                           .read_file = collect_file,
                           .prefabs = files->prefabs.items,
                           .prefab_count = files->prefabs.count};
}

void level_files_pin(ph_session *session, level_files *files, const ph_scene *level) {
    if (files->start_time_ns == 0) return;
    ph_journal *journal = &session->play.journal;
    ph_arena *arena = &files->read.arena;
    ph_member *ids = PH_ARENA_NEW(arena, ph_member, files->read.files.count);
    for (uint32_t i = 0; i < files->read.files.count; i++) {
        const copied_file *file = &files->read.files.items[i];
        ids[i] = (ph_member){file->path,
                             .value = count_value(journal_add_content(journal, file->bytes))};
    }
    value_list prefabs = {0};
    for (uint32_t i = 0; i < level->source->prefabs.count; i++)
        ARRAY_PUSH(prefabs, ph_value_text(level->source->prefabs.items[i]->path));
    const char *scene_file = ph_scene_project(level)->scene_file;
    const ph_value manifest = TABLE(arena, MEMBER("scene", ph_value_text(scene_file)),
                                    MEMBER("files", ph_value_table(ids, files->read.files.count)),
                                    MEMBER("prefabs", list_finish(&prefabs, arena)),
                                    MEMBER("changed", ph_value_bool(files->has_changed)));
    journal_pin(journal, format_level_pin(files->path, arena), &manifest);
    session_back_up_journal(session);
}

void level_files_free(level_files *files) {
    ARRAY_FREE(files->prefabs);
    file_set_free(&files->held);
    file_set_free(&files->read);
}

static bool is_unchanged(const ph_value *manifest, const char *root, ph_arena *arena) {
    const ph_value ids = get_value(manifest, "files");
    bool is_same = ids.kind == PH_VALUE_TABLE && !get_bool(manifest, "changed");
    for (uint32_t i = 0; is_same && i < ids.count; i++) {
        ph_bytes bytes;
        is_same = files_read(&(project_location){.root = root}, ids.members[i].key, MAX_ASSET_BYTES,
                             arena, &bytes, NULL) == PH_OK &&
                  content_compute_id(bytes) == get_count_or(&ids.members[i].value, "", 0);
    }
    return is_same;
}

// Any addition may be a prefab, which a level that is loaded from the project would have too early.
void ph_journal_unpin_unchanged_levels(ph_journal *journal, const char *root) {
    for (uint32_t i = 0; i < journal->marks.count; i++) {
        if (journal_get_kind(journal, i) == PH_ENTRY_CONTENT) return;
    }
    ph_buffer pins = journal->pins;
    journal->pins = (ph_buffer){0};
    journal->patched_pins = 0;
    ph_arena arena = {0};
    for (wire_reader in = {.remaining = ph_buffer_bytes(&pins)};
         in.remaining.size > 0 && !in.failed; ph_arena_reset(&arena)) {
        const char *name = wire_read_text(&in, &arena);
        ph_bytes encoded = wire_read_bytes(&in);
        ph_value value;
        if (ph_value_decode(&encoded, &arena, &value, NULL) == PH_OK &&
            !(text_starts_with(name, LEVEL_PIN_PREFIX) && is_unchanged(&value, root, &arena)))
            journal_pin(journal, name, &value);
    }
    ph_arena_free(&arena);
    ph_buffer_free(&pins);
}

void ph_session_pin_levels(ph_session *session, int64_t start_time_ns) {
    session->start_time_ns = start_time_ns;
}

void ph_session_set_unsaved_texts(ph_session *session, ph_value texts) {
    file_set_free(&session->unsaved_texts);
    for (uint32_t i = 0; texts.kind == PH_VALUE_TABLE && i < texts.count; i++) {
        const char *text = get_text(&texts.members[i].value, "");
        const ph_value words = get_array(&texts.members[i].value, "");
        ph_buffer content = {0};
        ph_buffer_append(&content, text, strlen(text));
        for (uint32_t k = 0; k < words.count; k++) {
            const uint32_t word = (uint32_t)get_count_or(&words.items[k], "", 0);
            ph_buffer_append(&content, &word, sizeof word);
        }
        file_set_add(&session->unsaved_texts, texts.members[i].key, ph_buffer_bytes(&content));
        ph_buffer_free(&content);
    }
}
