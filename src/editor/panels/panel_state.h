// The state that the panels keep between frames.
#ifndef PH_PANEL_STATE_H
#define PH_PANEL_STATE_H

#include "base/allocation.h"
#include "editor/widgets/imgui_bridge.h"
#include "workbench/name_set.h"

#include <playhead/value.h>

typedef struct log_panel {
    bool hidden[PH_ERROR + 1]; // by severity
    char search[128];
    uint64_t first;      // lines before this were cleared
    uint64_t end;        // as of the last filtering
    uint64_t play_first; // the ticks of lines before this are of earlier plays
    uint32_t counts[PH_ERROR + 1];
    ARRAY(uint64_t) rows; // the numbers of the lines that match the filter
    bool stale;
} log_panel;

typedef struct outliner {
    char search[128];
    name_set open;
    char primary[UI_MAX_TEXT];       // the primary selection when last drawn
    char scroll_target[UI_MAX_TEXT]; // an object to expand the tree to, and scroll to
    char renaming[UI_MAX_TEXT];      // the object whose row is a text field
    bool starts_renaming, starts_searching, selects_on_release, is_dragging;
    uint32_t anchor,
        cursor; // rows: a Shift click selects from the first, and arrows move the second
    uint32_t first_visible; // row
} outliner;

typedef struct globals_panel {
    char search[128];
    name_set open;          // the ids of rows
    uint32_t first_visible; // row
} globals_panel;

typedef struct timeline_view {
    uint64_t session;       // of the play that it shows
    double first, span;     // in ticks; with no span it shows the whole play
    uint64_t followed_tick; // where the playhead last was
    bool is_dragging_loop;  // a drag is setting the loop range
    uint64_t loop_anchor, loop_end;
    char plot_target[UI_MAX_TEXT], plot_key[UI_MAX_TEXT];
} timeline_view;

typedef struct change_view {
    char target[UI_MAX_TEXT], key[UI_MAX_TEXT]; // of the field
    uint32_t operator_index;                    // of the condition, as a comparison_operator
    char value[128];
    bool seeks_to_result;     // once the running query has one
    ph_value finished_search; // the `query_status` of the panel's own latest query
    ph_arena arena;
} change_view;

// The parts of the status that a comparison depends on.
typedef struct comparison_input {
    uint64_t session, revision, last_tick;
} comparison_input;

typedef struct comparison_view {
    comparison_input input;
    bool is_running;
    ph_value outcome; // from `query_status`
    ph_arena arena;
} comparison_view;

#endif
