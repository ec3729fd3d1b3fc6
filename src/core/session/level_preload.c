// A game's requests to preload levels. The requests are world state, so a seek or a recovery
// resumes them. The end of a load depends on the machine, so it reaches the game as journaled
// input.
#include "core/session/session_state.h"

#include "base/strings.h"
#include "core/scene/file_loader.h"
#include "core/session/progress_state.h"

#define INPUT_PREFIX "level:"

static const preload_request *read_requests(ph_world *world, uint32_t *count) {
    return tables_list_read(&world->tables, &ph_type_preload_request,
                            PH_READ_STATE(world, preload_state)->requests.list, count);
}

// Adds the request if the world has none for `path`.
static preload_request *write_request(ph_world *world, const char *path) {
    const ph_text name = tables_intern(&world->tables, path);
    uint32_t count, index = 0;
    const preload_request *requests = read_requests(world, &count);
    while (index < count && requests[index].path.id != name.id) index++;
    preload_request *written = tables_list_resize(&world->tables, &ph_type_preload_request,
                                                  &PH_STATE(world, preload_state)->requests.list,
                                                  PH_MAX(count, index + 1));
    written[index].path = name;
    return &written[index];
}

// Returns NULL, and reports the error, for an invalid call.
static preload_request *request_preload(ph_world *world, const char *call, const char *path) {
    if (world_check_writable(world, call) != PH_OK ||
        world_check_text(world, call, "path", path) != PH_OK)
        return NULL;
    char normalized[MAX_PATH_BYTES];
    ph_error err;
    if (path_normalize(path, normalized, &err) != PH_OK) {
        world_report(world, call, &err);
        return NULL;
    }
    if (!world->session->is_clone) session_start_preload(world->session, normalized);
    return write_request(world, normalized);
}

ph_status ph_level_preload(ph_world *world, const char *path) {
    return request_preload(world, __func__, path) ? PH_OK : world->error.code;
}

bool ph_level_is_preloaded(ph_world *world, const char *path) {
    preload_request *request = request_preload(world, __func__, path);
    if (request) request->is_polled = true;
    return request && request->has_ended;
}

// Whether the journal ends the preload later, in a tick that will run.
static bool has_future_end(session_play *play, const char *input_name) {
    const ph_journal *journal = &play->journal;
    const uint32_t end =
        play->loop.enabled ? ph_journal_find(journal, play->loop.last) : journal->marks.count;
    bool is_found = false;
    ph_arena arena = {0};
    for (uint32_t i = ph_journal_find(journal, journal->now.tick); !is_found && i < end; i++) {
        is_found = journal_get_kind(journal, i) == PH_ENTRY_INPUT &&
                   text_equal(ph_journal_read(journal, i, &arena).name, input_name);
        ph_arena_reset(&arena);
    }
    ph_arena_free(&arena);
    return is_found;
}

static void record_end(ph_session *session, const char *path) {
    session_play *play = &session->play;
    const char *input_name = ph_arena_format(&play->scratch, INPUT_PREFIX "%s", path);
    if (has_future_end(play, input_name)) return;
    // A step waits, so that a script or a headless run gives the same result each time.
    while (session->state != PH_PLAYING && !session_is_preloaded(session, path)) {
        session_start_preload(session, path);
        session_collect_preload(session, true);
    }
    if (!session_is_preloaded(session, path)) return;
    ph_journal *journal = &play->journal, tail = {0};
    const ph_value axes[] = {ph_value_number(1), ph_value_number(0)};
    journal_truncate(journal, ph_journal_find(journal, journal->now.tick + 1), &tail);
    journal_append(journal, &(ph_journal_entry){PH_ENTRY_INPUT, input_name, ph_value_array(axes, 2),
                                                journal->now.tick});
    for (uint32_t i = 0; i < tail.marks.count; i++) journal_append_from(journal, &tail, i);
    journal_clear(&tail);
}

// Whether the next tick has recorded input but no hash, so that it may run code that the input has
// not seen. A recovery, which seeks, must repeat what the lost host did.
static bool is_rerun_with_changes(const ph_session *session) {
    const session_play *play = &session->play;
    const ph_journal *journal = &play->journal;
    return journal->now.tick + 1 - journal->first_tick >= journal->checks.count &&
           !session->is_clone && (play->amending || !play->seeking);
}

void session_update_preloads(ph_session *session, bool records) {
    ph_world *world = session->play.world;
    session_collect_preload(session, false);
    records |= is_rerun_with_changes(session);
    uint32_t count;
    const preload_request *requests = read_requests(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const char *path = tables_get_text(&world->tables, requests[i].path);
        if (!session->is_clone) session_start_preload(session, path);
        if (records && requests[i].is_polled && !requests[i].has_ended) record_end(session, path);
    }
}

void preload_apply_input(ph_world *world, const char *input_name) {
    const char *path = text_strip_prefix(input_name, INPUT_PREFIX);
    if (path && strlen(path) <= MAX_TEXT_BYTES) write_request(world, path)->has_ended = true;
}
