// The workbench's internal state.
#ifndef PH_WORKBENCH_STATE_H
#define PH_WORKBENCH_STATE_H

#include "requests/request_dispatch.h"
#include "workbench/editing/edit_routing.h"
#include "workbench/editing/selection.h"
#include "workbench/editing/shader_checks.h"
#include "workbench/play/game_attachment.h"
#include "workbench/play/game_code.h"
#include "workbench/play/play_controller.h"
#include "workbench/play/standalone_launch.h"
#include "workbench/rpc/job_queue.h"
#include "workbench/rpc/reply_cache.h"
#include "workbench/rpc/socket_listener.h"
#include "workbench/rpc/subscriptions.h"
#include "workbench/supervisor/supervisor.h"
#include "workbench/viewport/viewport_model.h"

#include <playhead/render.h>

struct ph_workbench {
    os_loop *loop;
    log_buffer log;
    job_queue queue;
    reply_cache reply_cache;

    ph_importer *importer; // for every load, so that no decoder runs in this process
    editing_state editing;
    ph_scene *scene;      // the document's or, during play, the one that was played
    ph_session *authored; // it never plays
    ph_frame authored_frame;
    uint64_t scene_serial;       // incremented for each new `scene`
    request_state request_state; // for the requests that run on `authored`
    user_types types;
    const ph_game *game_types; // with the plugins' components, or NULL

    selection selection;
    selection scene_selection; // while a prefab is open, the one to return to
    free_view scene_view;      // likewise
    viewport_state viewport;
    subscriber_list subscribers;
    listener *listener;

    play *play; // NULL while editing
    play_resources play_resources;
    supervisor *supervisor;
    code_state code;
    launch_state launch;
    attachment *attachment; // NULL unless `attach` is waiting for a game
    ph_workbench_status status;
    uint64_t frame_serial, frame_serial_seen;
    bool frame_cuts;  // time has jumped since the last frame request
    bool has_changed; // since the last pump
    uint64_t log_end_seen;

    ph_offscreen *offscreen; // made by the first screenshot or shader
    shader_checks shader_checks;
};

// Makes `scene` the authored one. Only while editing.
ph_status workbench_set_scene(ph_workbench *workbench, ph_scene *scene, ph_error *err);
void workbench_log_problems(ph_workbench *workbench, const ph_problems *problems);
ph_frame *workbench_get_frame(ph_workbench *workbench);
void workbench_frame_changed(ph_workbench *workbench, bool cut);
// Finishes `job` with the status as its result.
void workbench_reply_status(ph_workbench *workbench, command_job *job);

#endif
