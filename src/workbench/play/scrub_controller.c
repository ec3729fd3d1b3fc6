// Scrubbing: shows a tick's preview while the seek to that tick is pending.
#include "workbench/play/play_internal.h"

#include <playhead/content.h>
#include <playhead/scrubbing.h>

// Returns NULL if no host is playing.
static preview_ring *find_ring(const ph_workbench *workbench) {
    return play_is_running(workbench->play) ? supervisor_get_previews(workbench->supervisor) : NULL;
}

static void on_seek_done(void *context, const ph_reply *reply);

static bool is_scrub_job(const command_job *job) { return job->done == on_seek_done; }

static command_job *find_last_scrub_job(const ph_workbench *workbench) {
    command_job *last = NULL;
    for (command_job *job = workbench->queue.first; job; job = job->next) {
        if (is_scrub_job(job)) last = job;
    }
    return last;
}

static void hide_preview(ph_workbench *workbench) {
    if (!workbench->play || !workbench->play->scrub.has_preview) return;
    workbench->play->scrub.has_preview = false;
    workbench_frame_changed(workbench, true);
}

static void on_seek_done(void *context, const ph_reply *reply) {
    (void)reply;
    ph_workbench *workbench = context;
    preview_ring *ring = find_ring(workbench);
    if (ring) ring->is_seek_cancelled = false;
    if (!find_last_scrub_job(workbench)) hide_preview(workbench);
}

// A preview with another hash is of a future that has been replaced.
static void load_preview(play *p, uint64_t tick) {
    ph_workbench *workbench = p->workbench;
    const preview_source source = preview_open_source(find_ring(workbench));
    preview_header header;
    if (tick < p->status->first_tick || !preview_read_header(source, tick, &header) ||
        !ph_journal_has_hash(supervisor_get_journal(p->supervisor), tick, header.hash))
        return;
    p->scrub.has_preview =
        preview_read(&p->scrub.reader, source, &header, &workbench->authored_frame,
                     &workbench->play_resources.frames.version_counter);
    workbench_frame_changed(workbench, true);
}

ph_frame *play_get_preview(play *p) {
    if (!play_is_running(p) || !p->scrub.has_preview) return NULL;
    scrub_state *scrub = &p->scrub;
    ph_workbench *workbench = p->workbench;
    if (scrub->frame_serial == workbench->frame_serial) return scrub->frame;
    scrub->frame_serial = workbench->frame_serial;
    const uint64_t scene_id = p->scenes.presented ? ph_scene_get_id(p->scenes.presented) : 0;
    scrub->frame = scrub->reader.header.scene_id != scene_id
                       ? NULL
                       : preview_compose(&scrub->reader, preview_open_source(find_ring(workbench)),
                                         workbench_get_frame(workbench));
    return scrub->frame;
}

void play_drop_preview(play *p) {
    preview_reader_free(&p->scrub.reader);
    p->scrub.has_preview = false;
}

static bool is_followed_by_queries_only(const command_job *job) {
    while ((job = job->next)) {
        if (job->command && job->command->mutates != MUTATES_NOTHING) return false;
    }
    return true;
}

// Without a preview, the running seek continues, since only its frame would follow the drag.
static void supersede_last_seek(ph_workbench *workbench) {
    command_job *job = find_last_scrub_job(workbench);
    if (!job || !is_followed_by_queries_only(job)) return;
    if (!job->started) {
        job_succeed(job, (ph_value){0});
    } else if (!job->finished && play_get_preview(workbench->play) && find_ring(workbench)) {
        find_ring(workbench)->is_seek_cancelled = true;
    }
}

void ph_workbench_scrub(ph_workbench *workbench, uint64_t tick) {
    hide_preview(workbench);
    if (play_is_running(workbench->play)) load_preview(workbench->play, tick);
    supersede_last_seek(workbench);
    const ph_member parameter = MEMBER("tick", count_value(tick));
    ph_workbench_send(workbench, &(ph_command){"seek", ph_value_table(&parameter, 1), workbench,
                                               on_seek_done, .logs_refusal = true});
}

uint64_t ph_workbench_get_scrub_tick(const ph_workbench *workbench) {
    const command_job *job = find_last_scrub_job(workbench);
    return job ? get_count_or(&job->params, "tick", 0) : workbench->status.tick;
}
