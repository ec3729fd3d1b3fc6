// What the project's files have gained during a play. Each addition is a numbered pin, and a
// PH_ENTRY_CONTENT says how many are active, so that no branch or seek loses one.
#include "core/session/session_state.h"

#include "base/qualified_targets.h"
#include "base/value_literals.h"
#include "core/scene/target_lookup.h"
#include "core/session/pinned_levels.h"

typedef ARRAY(ph_member) member_list;

static const char *format_pin_name(uint32_t index, ph_arena *arena) {
    return ph_arena_format(arena, "addition/%u", index);
}

static bool find_addition(const ph_journal *journal, uint32_t index, ph_arena *arena,
                          ph_value *addition) {
    return journal_find_pin(journal, format_pin_name(index, arena), arena, addition);
}

void session_count_additions(ph_session *session) {
    session_play *play = &session->play;
    ph_arena arena = {0};
    while (find_addition(&play->journal, play->addition_count, &arena, &(ph_value){0})) {
        play->addition_count++;
        ph_arena_reset(&arena);
    }
    ph_arena_free(&arena);
}

// `level` is "" for every level. For a level that is not running, the world only logs the edits.
// Creates all the targets that the world lacks, or none.
static ph_status create_batch(ph_world *world, const char *level, const ph_member *members,
                              uint32_t count, ph_error *err) {
    const bool is_running = !level[0] || scene_has_path(world->scene, level);
    ph_arena arena = {0};
    ph_edit *creations = PH_ARENA_NEW(&arena, ph_edit, count);
    uint32_t creation_count = 0;
    for (const ph_member *table = members; table != members + count; table++) {
        if (is_running && resolve_defined_target(&world->tables, table->key, &(resolved_target){0},
                                                 NULL) == PH_OK)
            continue;
        const level_target address = {level[0] ? level : NULL, table->key, .is_from_file = true};
        creations[creation_count++] =
            (ph_edit){format_level_target(address, &arena), "", table->value};
    }
    const ph_status status =
        creation_count > 0 ? world_check_edits(world, creations, creation_count, err) : PH_OK;
    if (creation_count > 0 && status == PH_OK) world_apply_edits(world, creations, creation_count);
    ph_arena_free(&arena);
    return status;
}

// Warns of each target that the world lacks and can't create. Appends the others to `accepted`,
// unless it is NULL. A batch that fails is bisected, which gives the result of single creations.
static void create_missing(ph_world *world, const char *level, const ph_member *members,
                           uint32_t count, member_list *accepted) {
    ph_error err = {0};
    char text[PH_ERROR_TEXT_SIZE];
    if (create_batch(world, level, members, count, &err) == PH_OK) {
        for (uint32_t i = 0; accepted && i < count; i++) ARRAY_PUSH(*accepted, members[i]);
    } else if (count == 1) {
        world_log(world, PH_WARNING, "%s was not added: %s", members->key,
                  ph_error_format(&err, PH_WARNING, text));
    } else {
        create_missing(world, level, members, count / 2, accepted);
        create_missing(world, level, members + count / 2, count - count / 2, accepted);
    }
}

static void apply_range(session_play *play, uint32_t first, uint32_t end, bool is_shared_only) {
    ph_arena arena = {0};
    ph_value addition;
    for (uint32_t i = first; i < end && find_addition(&play->journal, i, &arena, &addition); i++) {
        const char *level = get_text(&addition, "level");
        const ph_value added = get_value(&addition, "tables");
        if (added.kind != PH_VALUE_TABLE || (is_shared_only && level[0])) continue;
        if (added.count > 0) create_missing(play->world, level, added.members, added.count, NULL);
    }
    ph_arena_free(&arena);
}

void session_apply_additions(ph_session *session, uint32_t end) {
    session_play *play = &session->play;
    apply_range(play, play->active_additions, end, false);
    play->active_additions = PH_MAX(play->active_additions, end);
    play->has_preview = false;
}

void session_apply_shared_additions(ph_session *session) {
    apply_range(&session->play, 0, session->play.active_additions, true);
}

// Adds a keyframe, so that a later seek does not decode the assets again.
static void journal_active_additions(ph_session *session) {
    session_insert(session,
                   (ph_journal_entry){PH_ENTRY_CONTENT,
                                      .value = ph_value_integer(session->play.active_additions)});
    session_add_keyframe(session);
}

void session_activate_additions(ph_session *session) {
    const session_play *play = &session->play;
    if (play->active_additions >= play->addition_count) return;
    session_apply_additions(session, play->addition_count);
    journal_active_additions(session);
}

static ph_status add_content(ph_session *session, const char *level, const ph_edit *creations,
                             uint32_t count, ph_error *err) {
    session_play *play = &session->play;
    if (count == 0 && !session_has_failed_level(session)) return PH_OK;
    const ph_status status = session_activate_newest(session, err);
    if (status != PH_OK) return status;
    ph_member *requested = PH_ARENA_NEW(&play->scratch, ph_member, count);
    for (uint32_t i = 0; i < count; i++)
        requested[i] = (ph_member){creations[i].target, .value = creations[i].value};
    member_list accepted = {0};
    if (count > 0) create_missing(play->world, level, requested, count, &accepted);
    const ph_value addition =
        TABLE(&play->scratch, MEMBER("level", ph_value_text(level)),
              MEMBER("tables", ph_value_table(accepted.items, accepted.count)));
    journal_pin(&play->journal, format_pin_name(play->addition_count, &play->scratch), &addition);
    ARRAY_FREE(accepted);
    play->active_additions = ++play->addition_count;
    play->has_preview = false;
    journal_active_additions(session);
    return PH_OK;
}

ph_status ph_session_add_content(ph_session *session, const char *level, const ph_edit *creations,
                                 uint32_t count, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    const ph_status status = session_check_editable(session, err);
    if (status != PH_OK) return status;
    for (uint32_t i = 0; i < count; i++) {
        const ph_edit *creation = &creations[i];
        if (!creation->target || !creation->key || creation->key[0] ||
            creation->value.kind != PH_VALUE_TABLE)
            return ph_error_set(err, PH_WRONG_TYPE,
                                "creations[%u]: expected a target, the key \"\" and a table", i);
    }
    session_enter(session, err);
    return session_leave(session, add_content(session, level ? level : "", creations, count, err));
}
