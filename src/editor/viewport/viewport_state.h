// The state of the viewport panel and its tools.
#ifndef PH_VIEWPORT_STATE_H
#define PH_VIEWPORT_STATE_H

#include "editor/viewport/gizmo.h"

#include <playhead/terrain.h>
#include <playhead/viewport.h>

#define MIN_SNAP_STEP 0.001f
#define MAX_SNAP_METRES 1000.0f
#define MAX_SNAP_DEGREES 180.0f
#define MAX_SNAP_FACTOR 1.0f
#define MIN_BRUSH_AMOUNT 0.1f
#define MAX_BRUSH_RADIUS 200.0f
#define MAX_BRUSH_STRENGTH 100.0f

enum { MAX_VIEWPORT_BARS = 8 };

// A drag of a gizmo handle.
typedef struct handle_drag {
    gizmo gizmo; // at the start of the drag
    gizmo_handle handle;
    ui_point from;
    gizmo_motion motion;
    bool is_pressed, moved;
    bool needs_send;         // `motion` has not been sent
    bool has_begun, waiting; // a command was sent; its reply is pending
    uint64_t session, tick;  // of the press, and of the last command
    char error[sizeof((ph_error){0}.message)];
} handle_drag;

// A left press outside the gizmo: a click, or a box selection once it has moved.
typedef struct box_drag {
    ui_point from;
    bool is_pressed, moved;
} box_drag;

typedef struct brush {
    bool is_selected;
    ph_brush kind;
    float radius, strength;               // `strength` is per second
    bool is_pressed, needs_send, waiting; // as in a handle_drag
    float height;                         // of the ground at the press
    uint64_t session, revision;           // at the press
    double applied_at;
} brush;

typedef enum gesture { GESTURE_NONE, GESTURE_ORBIT, GESTURE_PAN, GESTURE_FLY } gesture;

// A rendered view, which is reused until its key changes.
typedef struct view_image {
    ph_renderer *renderer; // created by the first render
    struct image_key {
        uint64_t serial;
        uint32_t width, height;
        bool quick;
    } key;
    ph_error error;
} view_image;

typedef struct viewport {
    view_image image, game_image;
    ui_rect rect;                    // where the tools work
    ui_rect game_rect;               // the same, unless `is_split`
    bool is_split;                   // the free camera and the game's are side by side
    ui_rect bars[MAX_VIEWPORT_BARS]; // button bars, which block clicks
    uint32_t bar_count;
    float bars_top; // of the stack of bars at the bottom left

    gizmo_tool tool;
    bool local_axes, snaps;
    snap_steps snap_steps; // `metres` is 0 to follow the grid
    handle_drag drag;
    box_drag box;
    brush brush;
    ui_point drop_position; // where the Add menu puts an object
    ui_point menu_position;
    const char *requested_menu; // a popup to open there in the next frame, or NULL

    bool is_2d; // see view_is_2d
    gesture gesture;
    uint8_t gesture_button;
    float gesture_distance; // in points; infinite once a key has moved the camera
    double moved_at;
    ph_camera edit_camera; // as it last was while editing
    bool is_edit_camera_free;

    double drawn_at, draw_seconds, frame_seconds;
} viewport;

#endif
