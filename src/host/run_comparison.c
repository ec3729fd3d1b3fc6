// Finds the first tick at which the current run differs from the future that it replaced. Each run
// is a clone. They share the process's game memory, so they take turns, a range of ticks at a time.
#include "base/qualified_targets.h"
#include "base/value_match.h"
#include "host/dump_diff.h"
#include "host/query_worker.h"
#include "memory/heap_digest.h"
#include "player/stdio_redirect.h"

#include <playhead/field_history.h>
#include <playhead/patch.h>

#include <inttypes.h>

enum { MAX_RANGE_TICKS = 256, MAX_DUMP_BYTES = 64 << 20, MAX_LISTED_FIELDS = 200 };

typedef struct compared_run {
    ph_session *session;
    ph_keyframe *checkpoint; // the state before the current range
} compared_run;

// Much cheaper than a dump. The sums are additive, so what two runs share cancels between them.
typedef struct tick_digest {
    uint64_t world_hash, world_sum, memory_sum;
    uint64_t edited_hash; // 0 for the old run
} tick_digest;

typedef struct run_comparison {
    history_query *query;
    compared_run new_run, old_run;
    uint64_t branch_tick, last_tick;
    uint64_t compared_tick; // the last one before the current range
    ph_arena scratch;       // for one tick

    ph_additive_hash *world_sum;
    heap_digest heap_sum;
    uint64_t digest_difference; // between the runs, at the latest tick that the old run reached

    // Of the current range. An edit or a reload leaves a difference in every later tick, so only
    // the ticks that change the difference need their dumps compared.
    tick_digest new_digests[MAX_RANGE_TICKS];
    bool is_dumped[MAX_RANGE_TICKS];
    ph_buffer old_dumps; // encoded

    uint64_t differing_tick; // 0 until it is found
    difference_list fields;  // of that tick
    difference_list edited;  // the differences that are only the user's edits
} run_comparison;

static void save_checkpoint(compared_run *run) {
    ph_keyframe_destroy(run->checkpoint);
    run->checkpoint = ph_session_keyframe(run->session, NULL);
}

// Also gives the run its own game memory back.
static ph_status restore_checkpoint(const compared_run *run, ph_error *err) {
    stdio_set_session(run->session);
    return ph_session_restore(run->session, run->checkpoint, err);
}

// Not a seek, which may restore a keyframe with what frames wrote to the game's globals.
static ph_status run_tick(run_comparison *c, const compared_run *run, uint64_t tick) {
    ph_arena_reset(&c->scratch);
    query_report_progress(c->query, (double)(c->compared_tick - c->branch_tick) /
                                        (double)(c->last_tick - c->branch_tick));
    ph_session_step(run->session, 1, NULL); // a tick in which the game fails has still run
    if (ph_session_get_status(run->session).tick == tick) return PH_OK;
    return ph_error_set(c->query->err, PH_UNAVAILABLE,
                        "tick %" PRIu64 " of the %s run can't be replayed", tick,
                        run == &c->old_run ? "old" : "new");
}

// The user's edits

// Compares numbers as floats, which is how most fields store an edit's value.
static bool holds_value(const ph_value *field, const ph_value *assigned) {
    double a, b;
    if (ph_value_as_number(field, &a) && ph_value_as_number(assigned, &b))
        return field->kind == PH_VALUE_INTEGER ? a == b : (float)a == (float)b;
    if (field->kind != PH_VALUE_ARRAY || assigned->kind != PH_VALUE_ARRAY)
        return values_match(field, assigned);
    bool holds = field->count == assigned->count;
    for (uint32_t i = 0; holds && i < field->count; i++)
        holds = holds_value(&field->items[i], &assigned->items[i]);
    return holds;
}

static bool has_entry(const ph_journal *journal, const ph_journal_entry *entry, ph_arena *arena) {
    for (uint32_t i = ph_journal_find(journal, entry->tick);
         i < ph_journal_find(journal, entry->tick + 1); i++) {
        const ph_journal_entry candidate = ph_journal_read(journal, i, arena);
        if (candidate.kind == entry->kind && ph_value_equal(&candidate.value, &entry->value))
            return true;
    }
    return false;
}

// Lists the edits before `tick` that only the new run has, as dumps name their fields.
static edit_list list_new_edits(run_comparison *c, uint64_t tick) {
    const ph_journal *journal = ph_session_journal(c->new_run.session);
    edit_list edits = {0};
    for (uint32_t i = ph_journal_find(journal, c->branch_tick); i < ph_journal_find(journal, tick);
         i++) {
        if (ph_journal_read(journal, i, NULL).kind != PH_ENTRY_EDIT) continue;
        const ph_journal_entry entry = ph_journal_read(journal, i, &c->scratch);
        if (has_entry(ph_session_journal(c->old_run.session), &entry, &c->scratch)) continue;
        for (uint32_t k = 0; k < entry.value.count; k++) {
            const ph_value *edit = &entry.value.items[k]; // [target, key, value]
            const char *target =
                ph_target_by_name(strip_level(get_text(edit, "0")),
                                  ph_session_world(c->new_run.session), &c->scratch);
            const char *key = get_text(edit, "1");
            key += is_global_target(target) && key[0] == '.';
            ARRAY_PUSH(edits, (ph_edit){target, key, edit->items[2]});
        }
    }
    return edits;
}

static bool is_result_of_edit(const field_difference *field, const ph_edit *edit) {
    const char *inner_key =
        edit->key[0] ? text_relative_to(field->key, edit->key, '.') : field->key;
    if (!inner_key || !text_equal(edit->target, field->target)) return false;
    const ph_value *assigned = ph_value_at(&edit->value, inner_key);
    return assigned && holds_value(&field->new_value, assigned);
}

// Moves to `edited` each field that still has the value that an edit of only the new run gave it.
// Otherwise an edit to a tunable would always be reported as its own first effect.
static void separate_edited_fields(run_comparison *c, uint64_t tick) {
    edit_list edits = list_new_edits(c, tick);
    for (uint32_t i = 0; i < edits.count; i++) {
        for (uint32_t k = c->fields.count; k-- > 0;) {
            if (!is_result_of_edit(&c->fields.items[k], &edits.items[i])) continue;
            ARRAY_PUSH(c->edited, c->fields.items[k]);
            ARRAY_REMOVE(c->fields, k);
        }
    }
    ARRAY_FREE(edits);
}

// A field stops counting as edited when any part of it changes, even one that the runs share.
static uint64_t hash_edited_fields(run_comparison *c, uint64_t tick) {
    edit_list edits = list_new_edits(c, tick);
    ph_buffer values = {0};
    for (const ph_edit *edit = edits.items; edit != edits.items + edits.count; edit++) {
        ph_value value = {0};
        ph_world_get(ph_session_world(c->new_run.session), edit->target, edit->key, &c->scratch,
                     &value);
        ph_value_encode(&value, &values);
    }
    const uint64_t hash = ph_sum_word_hashes(ph_buffer_bytes(&values), 0);
    ph_buffer_free(&values);
    ARRAY_FREE(edits);
    return hash;
}

// One range of ticks

static tick_digest compute_digest(run_comparison *c, ph_session *session) {
    return (tick_digest){ph_session_hash(session), ph_additive_hash_update(c->world_sum, session),
                         .memory_sum =
                             heap_digest_update(&c->heap_sum) + dump_digest_globals(&c->scratch)};
}

// Returns 0 if the runs are equal.
static uint64_t subtract_digests(tick_digest new_run, tick_digest old_run) {
    uint64_t difference = new_run.memory_sum - old_run.memory_sum;
    if (new_run.world_hash != old_run.world_hash)
        difference += new_run.world_sum - old_run.world_sum;
    return difference != 0 ? difference + new_run.edited_hash : 0;
}

static ph_status digest_new_run(run_comparison *c, tick_range range) {
    ph_status status = restore_checkpoint(&c->new_run, c->query->err);
    for (uint64_t tick = range.first; status == PH_OK && tick <= range.last; tick++) {
        status = run_tick(c, &c->new_run, tick);
        tick_digest *digest = &c->new_digests[tick - range.first];
        *digest = compute_digest(c, c->new_run.session);
        digest->edited_hash = hash_edited_fields(c, tick);
    }
    return status;
}

// Shortens `range` if its dumps would take too much memory.
static ph_status dump_old_run(run_comparison *c, tick_range *range) {
    c->old_dumps.size = 0;
    ph_status status = restore_checkpoint(&c->old_run, c->query->err);
    for (uint64_t tick = range->first; status == PH_OK && tick <= range->last; tick++) {
        const uint64_t index = tick - range->first;
        status = run_tick(c, &c->old_run, tick);
        const uint64_t difference =
            subtract_digests(c->new_digests[index], compute_digest(c, c->old_run.session));
        // The result lists the edited fields of the last tick.
        c->is_dumped[index] =
            difference != 0 && (difference != c->digest_difference || tick == c->last_tick);
        c->digest_difference = difference;
        if (!c->is_dumped[index]) continue;
        const ph_value dump = dump_create(c->old_run.session, &c->scratch);
        ph_value_encode(&dump, &c->old_dumps);
        if (c->old_dumps.size > MAX_DUMP_BYTES) range->last = tick;
    }
    save_checkpoint(&c->old_run);
    return status;
}

// The lists of differences borrow from `scratch`, so they are valid until the next tick.
static ph_status compare_dumps(run_comparison *c, tick_range range) {
    ph_bytes remaining = ph_buffer_bytes(&c->old_dumps);
    ph_status status = restore_checkpoint(&c->new_run, c->query->err);
    for (uint64_t tick = range.first; status == PH_OK && tick <= range.last; tick++) {
        c->fields.count = c->edited.count = 0;
        status = run_tick(c, &c->new_run, tick);
        if (status != PH_OK || !c->is_dumped[tick - range.first]) continue;
        ph_value old_dump = {0};
        status = ph_value_decode(&remaining, &c->scratch, &old_dump, c->query->err);
        dump_find_differences(&old_dump, c->new_run.session, &c->scratch, &c->fields);
        separate_edited_fields(c, tick);
        if (c->fields.count == 0) continue;
        c->differing_tick = tick;
        break;
    }
    save_checkpoint(&c->new_run);
    return status;
}

static ph_status compare_ranges(run_comparison *c) {
    ph_status status = PH_OK;
    // The ranges grow, since most runs differ soon.
    for (uint64_t length = 1;
         status == PH_OK && !c->differing_tick && c->compared_tick < c->last_tick;
         length = PH_MIN(2 * length, MAX_RANGE_TICKS)) {
        tick_range range = {c->compared_tick + 1, PH_MIN(c->compared_tick + length, c->last_tick)};
        status = digest_new_run(c, range);
        if (status == PH_OK) status = dump_old_run(c, &range);
        if (status == PH_OK) status = compare_dumps(c, range);
        c->compared_tick = range.last;
    }
    return status;
}

// The query

static ph_value differences_to_value(const difference_list *differences, ph_arena *arena) {
    value_list list = {0};
    for (uint32_t i = 0; i < PH_MIN(differences->count, MAX_LISTED_FIELDS); i++) {
        const field_difference *field = &differences->items[i];
        ARRAY_PUSH(list, TABLE(arena, MEMBER("target", ph_value_text(field->target)),
                               MEMBER("key", ph_value_text(field->key)),
                               MEMBER("old", field->old_value), MEMBER("new", field->new_value)));
    }
    return list_finish(&list, arena);
}

// A journal includes a tick that crashed, but not its hash.
static uint64_t get_last_completed_tick(const ph_journal *journal) {
    const ph_journal_info info = ph_journal_get_info(journal);
    return info.last_tick - (info.first_tick + info.hashed_ticks == info.last_tick);
}

// Both runs are replayed from the same keyframe, so that they start with equal globals.
static ph_status start_runs(run_comparison *c) {
    history_query *q = c->query;
    ph_session_end_loop(q->session);
    ph_status status = ph_session_seek(q->session, c->branch_tick + 1, q->err);
    if (status == PH_OK) status = ph_session_seek(q->session, c->branch_tick, q->err);
    if (status != PH_OK) return status;
    save_checkpoint(&c->new_run);

    ph_session *old = c->old_run.session = ph_session_clone(q->session, q->err);
    if (!old) return q->err->code;
    stdio_set_session(old);
    status = ph_session_restore_future(old, q->err);
    if (status == PH_OK) status = ph_session_seek(old, c->branch_tick, q->err);
    save_checkpoint(&c->old_run);
    c->last_tick = PH_MIN(c->last_tick, get_last_completed_tick(ph_session_journal(old)));
    return status;
}

// Frees nothing, since the worker exits after its query.
ph_status query_compare(history_query *q) {
    run_comparison c = {q, .new_run.session = q->session,
                        .branch_tick = get_count_or(q->params, "branch_tick", 0),
                        .last_tick = get_count_or(q->params, "last_tick", 0)};
    c.compared_tick = c.branch_tick;
    c.world_sum = ph_additive_hash_create();
    ph_status status = c.branch_tick < c.last_tick ? start_runs(&c) : PH_OK;
    if (status == PH_OK) status = compare_ranges(&c);
    if (status != PH_OK) return status;
    q->result = TABLE(q->arena, MEMBER("tick", integer_or_null((int64_t)c.differing_tick)),
                      MEMBER("branch_tick", count_value(c.branch_tick)),
                      MEMBER("last_tick", count_value(PH_MAX(c.last_tick, c.branch_tick))),
                      MEMBER("field_count", count_value(c.fields.count)),
                      MEMBER("fields", differences_to_value(&c.fields, q->arena)),
                      MEMBER("edited", differences_to_value(&c.edited, q->arena)));
    return PH_OK;
}
