// The window's UI state. The project and the play belong to the workbench.
#ifndef PH_EDITOR_STATE_H
#define PH_EDITOR_STATE_H

#include "base/allocation.h"
#include "base/value_literals.h"
#include "editor/cached_query.h"
#include "editor/panels/asset_state.h"
#include "editor/panels/panel_state.h"
#include "editor/viewport/tile_state.h"
#include "editor/viewport/viewport_state.h"
#include "editor/widgets/icons.h"
#include "editor/widgets/popups.h"
#include "player/window/audio_output.h"
#include "player/window/device_events.h"
#include "player/window/gl_window.h"
#include "protocol/command_builder.h"

typedef enum dock_side { DOCK_RIGHT, DOCK_BOTTOM, DOCK_LEFT, DOCK_COUNT } dock_side;

typedef struct dock {
    float size;                       // in points; 0 until its edge is first dragged
    const struct panel *active_panel; // NULL: the first
    bool wraps;                       // its tools are on a row of their own
} dock;

typedef struct input {
    devices devices;
    ui_point pointer;
    SDL_Keymod modifiers; // as of the current event; SDL_GetModState may be later
    int layout_host_pid;  // of the host that has been fed the keyboard layout
    bool pointer_in_window;
    bool viewport_focused;
    bool pointer_freed; // by the user, until they click in the viewport
} input;

typedef enum query_id {
    QUERY_OUTLINE,
    QUERY_INSPECTION,
    QUERY_PREFAB_INSPECTION,
    QUERY_TUNABLES,
    QUERY_NAMES,
    QUERY_PENDING,
    QUERY_CHOICES,
    QUERY_MARKS,
    QUERY_COSTS,
    QUERY_TICK_COST,
    QUERY_PLOT,
    QUERY_READOUT,
    QUERY_PLOT_FIELDS,
    QUERY_STATE_FIELDS,
    QUERY_SYSTEMS,
    QUERY_SEARCH,
    QUERY_COMPARISON,
    QUERY_DEBUG_COPY,
    QUERY_GLOBALS,
    QUERY_ASSETS,
    QUERY_TILE_MAPS,
    QUERY_COUNT,
} query_id;

// How the next Play starts.
typedef struct play_options {
    bool paused, simulates;
    bool maximizes; // the docks are hidden while the game runs
    double speed;
} play_options;

struct editor {
    const char *path, *socket;
    ph_workbench *workbench;    // NULL until the scene has loaded
    ph_problems problems;       // why it has not
    ph_workbench_status status; // as of the last pump
    window window;
    ph_arena scratch; // for one turn of the loop
    bool closing, failed;

    input input;
    audio_output sound;
    dock docks[DOCK_COUNT];
    viewport viewport;
    tile_editor tiles;
    log_panel log;
    outliner outliner;
    asset_panel assets;
    globals_panel globals;
    timeline_view timeline;
    comparison_view comparison;
    bool awaits_debug_copy;
    change_view changes;
    name_set folded_sections;
    bool inspects_prefab; // of the selection, if it is within prefab instances
    popup_state popup;
    play_options play_options;
    ph_value deferred_action; // runs after a save completes
    ph_arena deferred_arena;

    query queries[QUERY_COUNT];
    uint64_t version;     // incremented whenever a query's result may have changed
    uint64_t notice_from; // the log's end when the last command was sent
};

// Pumps the workbench and sends the panels' queries. Returns true if a redraw may be needed.
bool editor_pump(editor *e);
// Closes the workbench too.
void editor_free(editor *e);
// Loads the project, or fills `problems`.
void editor_load(editor *e);
// A ph_command in the scratch arena, such as CALL(e, step, .ticks = ph_value_integer(60)).
#define CALL(e, ...) BUILD_COMMAND(&(e)->scratch, __VA_ARGS__)
// Errors are logged.
void editor_command(editor *e, ph_command command);
#define SEND(e, ...) editor_command(e, CALL(e, __VA_ARGS__))
// Like editor_command; on success `callback` receives the result.
typedef void editor_callback(editor *e, const ph_value *result);
void editor_command_then(editor *e, ph_command command, editor_callback *callback);
static inline void editor_send(editor *e, command_id id) {
    editor_command(e, (ph_command){.method = command_table[id].method});
}
// `mode` is "replace", "add", "remove" or "toggle". Replacing by a NULL target selects nothing.
void editor_select(editor *e, const char *target, const char *mode);

// Returns `path` relative to the project root, if it is inside it.
const char *editor_shorten_path(const editor *e, const char *path);

typedef enum file_trait { FILE_UNSAVED, FILE_IN_CONFLICT, FILE_QUEUED } file_trait;

// Such as "project.toml and 2 more".
const char *editor_format_files(editor *e, file_trait trait);
ph_value editor_get_selection(editor *e);
// The selection's last target, or "".
const char *editor_get_primary(const editor *e);

static inline const ph_project *editor_get_project(const editor *e) {
    return ph_scene_project(ph_workbench_scene(e->workbench));
}

static inline bool editor_in_play(const editor *e) { return e->status.state != PH_EDITING; }

// The state of play, as the title, the badge and the status line show it.
typedef struct play_appearance {
    const char *label;
    icon icon; // ICON_NONE: the viewport has neither a badge nor a border
    ui_color color;
} play_appearance;
play_appearance editor_get_appearance(const editor *e);

#endif
