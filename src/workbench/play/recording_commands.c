// The commands that write a play as a recording, and play one back.
#include "workbench/editing/output_guard.h"
#include "workbench/play/play_internal.h"

#include <playhead/content.h>

static uint64_t get_code_fingerprint(const play *p, ph_arena *arena) {
    if (!p->code.running) return 0;
    return ph_fingerprint_file(generations_get_path(&p->workbench->code.generations,
                                                    p->code.running->number, "so", arena));
}

static void embed_played_files(ph_workbench *workbench, ph_recording *recording) {
    const ph_recording *replay = workbench->play->replay;
    editing_get_document(workbench); // copies the played files' strings
    const ph_recorded_file *files = replay ? replay->files : workbench->editing.played_texts.items;
    const uint32_t count = replay ? replay->file_count : workbench->editing.played_texts.count;
    for (uint32_t i = 0; i < count; i++)
        ph_recording_carry(recording, files[i].path, files[i].played);
}

static void write_recording(ph_workbench *workbench, command_job *job, ph_value unused) {
    (void)unused;
    const play *p = workbench->play;
    ph_recording *recording =
        ph_recording_create(workbench->scene, get_code_fingerprint(p, &job->arena));
    recording->simulated = get_bool(&p->options, "simulate");
    embed_played_files(workbench, recording);
    const annotation_list *annotations = &p->timeline.current.bookmarks;
    ph_bookmark *bookmarks = PH_ARENA_NEW(&job->arena, ph_bookmark, annotations->count);
    for (uint32_t i = 0; i < annotations->count; i++)
        bookmarks[i] = (ph_bookmark){annotations->items[i].tick, annotations->items[i].text};
    recording->bookmarks = bookmarks;
    recording->bookmark_count = annotations->count;
    recording->journal = ph_journal_copy(supervisor_get_journal(p->supervisor));
    ph_journal_unpin_unchanged_levels(recording->journal, ph_scene_project(workbench->scene)->root);
    const ph_status status =
        ph_recording_write(recording, get_text(&job->params, "path"), &job->error);
    ph_recording_destroy(recording);
    editing_finish_job(workbench, job, status);
}

// The journal is complete once the host has replied.
void handle_record(ph_workbench *workbench, command_job *job) {
    if (output_check_path(workbench, job, OUTPUT_RECORDING))
        play_request(workbench, job, &(host_request){.kind = REQUEST_FRAME}, write_recording);
}

// Fails the job and returns NULL unless the recording's scene loads in this project.
static ph_scene *load_recorded_scene(ph_workbench *workbench, command_job *job,
                                     const ph_recording *recording) {
    ph_problems problems = {0};
    ph_scene *scene = ph_recording_load_scene_with_importer(
        recording, ph_scene_project(workbench->scene)->root, workbench->importer, &problems);
    if (scene) ph_recording_compare(recording, scene, recording->code, &problems);
    workbench_log_problems(workbench, &problems);
    job->finished = job->is_logged = !scene;
    if (!scene) get_first_error(&problems, &job->error);
    ph_problems_free(&problems);
    return scene;
}

// Stop goes back to the document's scene, as after any play.
void handle_replay(ph_workbench *workbench, command_job *job) {
    ph_recording *recording = ph_recording_read(get_text(&job->params, "path"), &job->error);
    ph_scene *scene = recording ? load_recorded_scene(workbench, job, recording) : NULL;
    if (scene) play_stop(workbench);
    job->finished = !scene || workbench_set_scene(workbench, scene, &job->error) != PH_OK;
    ph_scene_release(scene);
    if (job->finished) {
        ph_recording_destroy(recording);
        return;
    }
    const ph_value options =
        TABLE(&job->arena, MEMBER("paused", ph_value_bool(true)),
              MEMBER("seed", count_value(ph_journal_get_info(recording->journal).seed)),
              MEMBER("simulate", ph_value_bool(recording->simulated)),
              MEMBER("input_only", get_value(&job->params, "input_only")));
    play_start(workbench, job, &options, recording);
}
