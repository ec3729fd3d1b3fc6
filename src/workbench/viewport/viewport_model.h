// The state behind <playhead/viewport.h>.
#ifndef PH_VIEWPORT_MODEL_H
#define PH_VIEWPORT_MODEL_H

#include "base/allocation.h"
#include "protocol/viewport_rows.h"
#include "workbench/play/play_controller.h"

#include <playhead/viewport.h>

// The host's latest viewport query result.
typedef struct viewport_query_result {
    ARRAY(uint32_t) slots; // the selected objects and their descendants
    ARRAY(shape_row) shapes;
    ARRAY(contact_row) contacts;
    ARRAY(light_row) lights;
    enum { PIVOT_NONE, PIVOT_SLOT, PIVOT_POINT } pivot_kind;
    uint32_t pivot_slot;
    ph_vec3 pivot_point;
} viewport_query_result;

// The inputs from which an image or a query result was computed.
typedef struct view_cache_key {
    uint64_t frame, selection, settings;
} view_cache_key;

typedef ARRAY(ph_line) line_list;

// The targets of the current `transform` drag.
typedef struct dragged_targets {
    ph_arena arena;
    ph_value start_poses; // null if nothing is being dragged
    uint64_t session;
} dragged_targets;

typedef struct viewport_state {
    free_view edit_view;
    bool shows[PH_OVERLAY_COUNT];
    uint64_t settings_serial; // incremented when `shows` changes
    uint64_t serial;          // incremented when the camera or query result changes

    viewport_query_result query_result;
    view_cache_key query_key;
    double queried_at;
    bool is_querying; // a query is queued

    ph_viewport presented;
    view_cache_key presented_key;
    ph_frame frame;
    ph_camera camera;
    line_list lines;
    dragged_targets drag;
} viewport_state;

void viewport_open(viewport_state *v);
void viewport_close(viewport_state *v);

// Returns the free view for the current state, editing or play.
free_view *viewport_free_view(ph_workbench *workbench);
// Like ph_workbench_viewport, but never a scrub's preview.
const ph_viewport *viewport_get_exact(ph_workbench *workbench);
// Whether to draw the grid and light markers, which the game's own camera omits.
bool viewport_is_editing(ph_workbench *workbench);
// Returns the ray through the point `at` of the viewport, and the `camera` that draws that point.
ph_ray viewport_get_ray_at(ph_workbench *workbench, float aspect, ph_vec2 at, ph_camera *camera);
// Whether light markers are drawn, and so can be selected.
bool viewport_shows_lights(ph_workbench *workbench);

// Refreshes the query result. `callback` must pass its result to viewport_set_query_result.
void viewport_send_query(ph_workbench *workbench, command_job *job, play_callback *callback);
void viewport_set_query_result(ph_workbench *workbench, ph_value result);

// Gets the pose and look of `slot`. Returns false if the frame has no such slot.
static inline bool frame_read_slot(const ph_frame *frame, uint32_t slot, const ph_affine **pose,
                                   const ph_look **look) {
    if (slot / PH_PAGE_SIZE >= frame->page_count) return false;
    *pose = &frame->pages[slot / PH_PAGE_SIZE].poses[slot % PH_PAGE_SIZE];
    *look = &frame->pages[slot / PH_PAGE_SIZE].looks[slot % PH_PAGE_SIZE];
    return true;
}

#endif
