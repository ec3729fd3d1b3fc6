// The game's draw lists, shared by the draw and menu systems.
#ifndef PH_CANVAS_H
#define PH_CANVAS_H

#include "base/allocation.h"
#include "core/systems/draw/screen_geometry.h"
#include "core/world/world_internal.h"

#include <playhead/text_layout.h>

#define ALL_PLAYERS UINT32_MAX
#define DEFAULT_ASPECT (16.0f / 9)

typedef enum control_role { ROLE_BUTTON, ROLE_SETTING, ROLE_REBIND } control_role;

// Where an element is, and the part of the screen in which it is visible.
typedef struct ui_area {
    ph_screen_rect rect, clip;
    bool is_clipped;
} ui_area;

// A group between its ph_ui_begin and its ph_ui_end.
typedef struct open_group {
    ph_ui_group options;    // `players` is never 0
    ph_screen_rect content; // inside the padding, and scrolled
    ph_screen_rect clip;
    bool is_clipped;
    uint32_t child_count;
    ph_screen_point cursor; // of a row or a column: where the next child starts in `content`
} open_group;

// A ph_control, with its defaults filled in.
typedef struct widget {
    ui_area area;
    uint32_t players;
    control_role role;
    float value;
    ph_color color;
    ph_material_id material;
    bool pointer_only, invisible;
    bool is_on_top;                      // it is outside any group
    uint32_t panels_below, labels_below; // otherwise it is drawn over that many of its layer's
    char focus_action[64];
    char name[64]; // of its action or setting
    char text[127];
} widget;

typedef struct draw_layer {
    ARRAY(ph_line) lines;
    ARRAY(ph_sprite) sprites;
    ARRAY(ph_label) labels;
    ARRAY(ph_panel) panels;
    ARRAY(widget) controls;
    ARRAY(char) text;
    ARRAY(open_group) groups; // a stack
} draw_layer;

// The particles of one call. They have no per-tick state: each frame computes their positions.
typedef struct burst {
    ph_particles particles; // with the defaults filled in
    uint64_t seed;
    double start_seconds;   // in game seconds
    float emission_seconds; // emission is spread over this duration before `start_seconds`
    uint32_t count;
} burst;

enum { FOCUS_SCOPE_COUNT = 1 << PH_MAX_PLAYERS };

// For each mask of players, the control that the journal has focused; 0: the initial one.
typedef struct recorded_focus {
    uint64_t keys[FOCUS_SCOPE_COUNT];
} recorded_focus;

typedef struct canvas {
    draw_layer tick, frame; // by the kind of callback that drew it
    draw_layer presented;   // the lists that the last frame references
    uint64_t drawn_tick;    // the tick that filled `tick`
    ARRAY(burst) bursts;    // oldest first
    uint32_t particle_count, bursts_this_tick;
    recorded_focus focus;
    // For measuring text as the latest frame showed it.
    float aspect;
    ph_scene *newest;  // a later load of the level, retained; or NULL
    ph_shaper *shaper; // created on first use
} canvas;

canvas *draw_get_canvas(ph_world *world);
// Reports an error and returns NULL outside a running game's callbacks.
canvas *get_canvas(ph_world *world, const char *call);
draw_layer *get_draw_layer(ph_world *world, const char *call);

// `ends` holds two points per line. On failure no line is drawn.
ph_status draw_lines(ph_world *world, const char *call, const ph_vec3 *ends, uint32_t count,
                     ph_color color);
ph_status draw_check_material(ph_world *world, const char *call, ph_material_id material);
ph_status draw_report_limit(ph_world *world, const char *call, const char *noun, int limit);
// Reports an error outside a frame callback. `description` names what `call` would read.
ph_status draw_check_in_frame(ph_world *world, const char *call, const char *description);
PH_PRINTF(5, 0)
ph_status draw_format_text(ph_world *world, const char *call, char text[PH_MAX_LABEL_BYTES + 1],
                           uint32_t *length, const char *format, va_list arguments);
ph_status ui_check_box(ph_world *world, const char *call, ph_ui_box box);
// Checks the material, and that its fonts are loaded.
ph_status ui_check_skin(ph_world *world, const char *call, ph_material_id material);
// Fills all of `output` but its area and its players.
ph_status ui_build_widget(const ph_game *game, const ph_control *input, widget *output,
                          ph_error *err);

bool has_texture(const ph_world *world, ph_material_id material);
// Sets the label's fonts from its material. Returns the path of one that is not loaded, or NULL.
const char *label_resolve_fonts(ph_label *label, const ph_world *world);

// The innermost group or, outside any, one for the screen.
const open_group *layer_get_group(const draw_layer *layer);
// The rectangle that the next child's box is relative to.
ph_screen_rect layer_get_parent(const draw_layer *layer);
// Whether the innermost group is a row or a column.
bool layer_is_in_flow(const draw_layer *layer);
// Positions the next child of the innermost group.
ui_area layer_allocate_area(draw_layer *layer, ph_ui_box box);

// These do not validate their arguments.
// `alignment` is a point of the area and the same point of the text.
ph_label make_label(ui_area area, ph_vec2 alignment, float line_height, const ph_ui_style *style);
void layer_add_label(draw_layer *layer, ph_label label, const char *text, uint32_t length);
void layer_add_panel(draw_layer *layer, ui_area area, const ph_ui_style *style);

// Call before a frame's callbacks. `newest` may be NULL.
void draw_begin_frame(ph_world *world, float aspect, const ph_scene *newest);
// Returns the latest frame's lists. After adding labels or panels, call layer_publish_ui.
draw_layer *draw_get_presented(ph_world *world);
void layer_publish_ui(const draw_layer *layer, ph_frame *frame);

void particles_expire(canvas *c, double seconds);
// Adds the live particles to `presented`.
void particles_present(canvas *c, double seconds);

#define WHITE ((ph_color){1, 1, 1})

static inline ph_color color_or(ph_color color, ph_color fallback) {
    return color.r == 0 && color.g == 0 && color.b == 0 ? fallback : color;
}

#endif
