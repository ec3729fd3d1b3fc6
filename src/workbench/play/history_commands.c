// Commands that navigate a play's history.
#include "workbench/play/play_internal.h"

#include <inttypes.h>

enum { MAX_BOOKMARK_NAME = 100 };

// Rejects a seek to the tick that crashed, which would crash the host again.
void handle_seek(ph_workbench *workbench, command_job *job) {
    const uint64_t tick = get_count_or(&job->params, "tick", 0);
    if (tick == 0 || !workbench->play || tick != workbench->play->timeline.fatal_tick) {
        play_forward(workbench, job);
        return;
    }
    job_reject_key(job, "tick", PH_OUT_OF_RANGE,
                   "tick %" PRIu64 " never finished; expected %" PRIu64 " to %" PRIu64, tick,
                   workbench->status.first_tick, tick - 1);
}

static void on_restored(ph_workbench *workbench, command_job *job, ph_value result) {
    timeline_restore(&workbench->play->timeline);
    play_reply_status(workbench, job, result);
}

void handle_restore_future(ph_workbench *workbench, command_job *job) {
    play_request(workbench, job, &(host_request){.kind = REQUEST_RESTORE_FUTURE}, on_restored);
}

// Bookmarks

static const annotation_list *get_bookmarks(const play *p) {
    static const annotation_list empty;
    return p ? &p->timeline.current.bookmarks : &empty;
}

static ph_value bookmarks_to_value(const annotation_list *bookmarks, ph_arena *arena) {
    ph_value *items = PH_ARENA_NEW(arena, ph_value, bookmarks->count);
    for (uint32_t i = 0; i < bookmarks->count; i++) {
        items[i] = TABLE(arena, MEMBER("tick", count_value(bookmarks->items[i].tick)),
                         MEMBER("name", ph_value_text(bookmarks->items[i].text)));
    }
    return ph_value_array(items, bookmarks->count);
}

void handle_bookmarks(ph_workbench *workbench, command_job *job) {
    job_succeed(job, bookmarks_to_value(get_bookmarks(workbench->play), &job->arena));
}

void handle_bookmark(ph_workbench *workbench, command_job *job) {
    const ph_workbench_status *status = &workbench->status;
    const annotation_list *bookmarks = get_bookmarks(workbench->play);
    const uint64_t tick = get_count_or(&job->params, "tick", status->tick);
    const char *name = get_text(&job->params, "name");
    if (tick < status->first_tick || tick > status->last_tick) {
        job_reject(job, PH_OUT_OF_RANGE, "got tick %" PRIu64 ", expected %" PRIu64 " to %" PRIu64,
                   tick, status->first_tick, status->last_tick);
    } else if (strlen(name) > MAX_BOOKMARK_NAME) {
        job_reject(job, PH_TOO_BIG, "a bookmark's name has at most %d bytes", MAX_BOOKMARK_NAME);
    } else if (bookmarks->count == PH_MAX_BOOKMARKS) {
        job_reject(job, PH_TOO_BIG, "a play has at most %d bookmarks", PH_MAX_BOOKMARKS);
    } else {
        annotation_set(&workbench->play->timeline.current.bookmarks, tick, name);
        timeline_changed(&workbench->play->timeline);
        handle_bookmarks(workbench, job);
    }
}

void handle_remove_bookmark(ph_workbench *workbench, command_job *job) {
    const annotation_list *bookmarks = get_bookmarks(workbench->play);
    const uint64_t tick = get_count_or(&job->params, "tick", 0);
    const uint32_t index = annotation_find(bookmarks, tick);
    if (index == bookmarks->count || bookmarks->items[index].tick != tick) {
        job_reject(job, PH_MISSING, "tick %" PRIu64 " has no bookmark", tick);
        return;
    }
    ARRAY_REMOVE(workbench->play->timeline.current.bookmarks, index);
    timeline_changed(&workbench->play->timeline);
    handle_bookmarks(workbench, job);
}
