#include "editor/window_state.h"

#include "base/text_map.h"
#include "editor/panels/window_panels.h"
#include "platform/atomic_replace.h"
#include "platform/file_io.h"
#include "protocol/viewport_rows.h"
#include "workbench/document/toml_format.h"

enum {
    DEFAULT_WIDTH = 1440,
    DEFAULT_HEIGHT = 900,
    MIN_WIDTH = 800,
    MIN_HEIGHT = 480,
    DECORATION_SIZE = 48, // an upper bound for a title bar and borders
};

// Stored fields

typedef enum field_kind { FIELD_BOOL, FIELD_ENUM, FIELD_FLOAT, FIELD_VECTOR } field_kind;

typedef struct stored_field {
    const char *key; // NULL ends a list
    field_kind kind;
    size_t offset;
    float min, max; // of an enum or a float
} stored_field;

#define SETTING(key, kind, member) key, FIELD_##kind, .offset = offsetof(editor, member)
#define CAMERA(kind, member) #member, FIELD_##kind, .offset = offsetof(ph_camera, member)

static const stored_field settings_fields[] = {
    {SETTING("left_size", FLOAT, docks[DOCK_LEFT].size), 0, 1e4f},
    {SETTING("right_size", FLOAT, docks[DOCK_RIGHT].size), 0, 1e4f},
    {SETTING("bottom_size", FLOAT, docks[DOCK_BOTTOM].size), 0, 1e4f},
    {SETTING("side_by_side", BOOL, viewport.is_split)},
    {SETTING("maximize_on_play", BOOL, play_options.maximizes)},
    {SETTING("tool", ENUM, viewport.tool), TOOL_MOVE, TOOL_SCALE},
    {SETTING("view_2d", BOOL, viewport.is_2d)},
    {SETTING("tile_tool", ENUM, tiles.tool), PAINT_BRUSH, PAINT_FILL},
    {SETTING("solid_tiles", BOOL, tiles.adds_solid_tiles)},
    {SETTING("local_axes", BOOL, viewport.local_axes)},
    {SETTING("snaps", BOOL, viewport.snaps)},
    {SETTING("snap_metres", FLOAT, viewport.snap_steps.metres), 0, MAX_SNAP_METRES},
    {SETTING("snap_degrees", FLOAT, viewport.snap_steps.degrees), MIN_SNAP_STEP, MAX_SNAP_DEGREES},
    {SETTING("snap_factor", FLOAT, viewport.snap_steps.factor), MIN_SNAP_STEP, MAX_SNAP_FACTOR},
    {SETTING("brush_radius", FLOAT, viewport.brush.radius), MIN_BRUSH_AMOUNT, MAX_BRUSH_RADIUS},
    {SETTING("brush_strength", FLOAT, viewport.brush.strength), MIN_BRUSH_AMOUNT,
     MAX_BRUSH_STRENGTH},
    {0},
};

static const stored_field camera_fields[] = {
    {CAMERA(ENUM, projection), PH_PERSPECTIVE, PH_ORTHOGRAPHIC},
    {CAMERA(VECTOR, at)},
    {CAMERA(VECTOR, look_at)},
    {CAMERA(VECTOR, up)},
    {CAMERA(FLOAT, fov), 0.1f, 179},
    {CAMERA(FLOAT, height), 1e-6f, 1e30f},
    {CAMERA(FLOAT, near), 1e-6f, 1e30f},
    {CAMERA(FLOAT, far), 1e-6f, 1e30f},
    {0},
};

static ph_value encode_fields(const stored_field *fields, const void *object, ph_arena *arena) {
    ph_value table = ph_value_table(NULL, 0);
    for (const stored_field *f = fields; f->key; f++) {
        const void *data = (const char *)object + f->offset;
        const ph_value value = f->kind == FIELD_BOOL   ? ph_value_bool(*(const bool *)data)
                               : f->kind == FIELD_ENUM ? ph_value_integer(*(const int *)data)
                               : f->kind == FIELD_FLOAT
                                   ? ph_value_float(*(const float *)data)
                                   : vector_value(arena, *(const ph_vec3 *)data);
        table = table_with(arena, table, (ph_member)MEMBER(f->key, value));
    }
    return table;
}

static void decode_fields(const stored_field *fields, const ph_value *table, void *object) {
    for (const stored_field *f = fields; f->key; f++) {
        void *data = (char *)object + f->offset;
        const float number = (float)get_number_or(table, f->key, (double)NAN);
        const bool is_in_range = number >= f->min && number <= f->max;
        if (f->kind == FIELD_BOOL) *(bool *)data = get_bool_or(table, f->key, *(bool *)data);
        if (f->kind == FIELD_ENUM && is_in_range) *(int *)data = (int)number;
        if (f->kind == FIELD_FLOAT && is_in_range) *(float *)data = number;
        if (f->kind == FIELD_VECTOR) row_read(get_value(table, f->key), data, sizeof(ph_vec3));
    }
}

// The file

static void get_state_path(const editor *e, char path[PATH_MAX]) {
    char name[32];
    text_format(name, sizeof name, "window-%08x.toml", text_hash(editor_get_project(e)->root));
    os_user_path(path, "XDG_STATE_HOME", ".local/state", name);
}

// Returns an empty table if there is no valid file.
static ph_value read_state(editor *e) {
    char path[PATH_MAX];
    if (e->workbench) get_state_path(e, path);
    const char *text = e->workbench ? os_read_text(&e->scratch, path) : NULL;
    ph_value state;
    const bool is_valid = text && ph_toml_parse((ph_bytes){(const uint8_t *)text, strlen(text)},
                                                &e->scratch, &state, &(ph_error){0}) == PH_OK;
    return is_valid ? state : ph_value_table(NULL, 0);
}

static ph_value get_table(const ph_value *parent, const char *key) {
    const ph_value *value = ph_value_member(parent, key);
    return value && value->kind == PH_VALUE_TABLE ? *value : ph_value_table(NULL, 0);
}

// Restoring

static uint32_t read_size(const ph_value *state, const char *key, uint32_t fallback) {
    const double size = get_number_or(state, key, fallback);
    return size >= 1 && size <= PH_MAX_VIEW_SIDE ? (uint32_t)size : fallback;
}

ph_status window_state_open_window(editor *e, ph_error *err) {
    const ph_value state = read_state(e);
    const window_desc desc = {.title = "Playhead",
                              .width = read_size(&state, "window.width", DEFAULT_WIDTH),
                              .height = read_size(&state, "window.height", DEFAULT_HEIGHT)};
    const ph_status status = window_open(&e->window, &desc, err);
    if (status != PH_OK) return status;

    const float scale = e->window.scale;
    SDL_Rect display = {.w = INT_MAX, .h = INT_MAX};
    SDL_GetDisplayUsableBounds(SDL_GetWindowDisplayIndex(e->window.handle), &display);
    const int max_width = display.w - (int)(DECORATION_SIZE * scale);
    const int max_height = display.h - (int)(DECORATION_SIZE * scale);
    SDL_SetWindowMinimumSize(e->window.handle, PH_MIN((int)(MIN_WIDTH * scale), max_width),
                             PH_MIN((int)(MIN_HEIGHT * scale), max_height));
    // Only the window manager knows the size of the decorations, so it does the fitting.
    const bool fits = (float)desc.width * scale <= (float)display.w &&
                      (float)desc.height * scale <= (float)max_height;
    if (get_bool_or(&state, "window.maximized", false) || !fits)
        SDL_MaximizeWindow(e->window.handle);
    return PH_OK;
}

static bool is_valid_camera(const ph_camera *camera) {
    const ph_vec3 direction = ph_vec3_sub(camera->look_at, camera->at);
    return camera->near < camera->far && ph_vec3_length(ph_vec3_cross(direction, camera->up)) > 0;
}

void window_state_restore_scene(editor *e) {
    if (!e->workbench) return;
    const ph_value state = read_state(e), scenes = get_table(&state, "scenes");
    const ph_value scene = get_table(&scenes, editor_get_project(e)->scene_file);
    const ph_value *stored_camera = ph_value_member(&scene, "camera");
    ph_camera camera = ph_workbench_camera(e->workbench);
    decode_fields(camera_fields, stored_camera, &camera);
    if (stored_camera && is_valid_camera(&camera)) {
        ph_workbench_set_camera(e->workbench, camera);
    } else if (ph_workbench_camera_is_free(e->workbench)) {
        SEND(e, view, .reset = ph_value_bool(true), .free = ph_value_bool(false));
    }
    SEND(e, select, .targets = get_array(&scene, "selection"));
}

void window_state_restore(editor *e) {
    if (!e->workbench) return;
    const ph_value state = read_state(e), panels = get_array(&state, "panels");
    decode_fields(settings_fields, ph_value_member(&state, "settings"), e);
    for (uint32_t i = 0; i < panels.count; i++) layout_show(e, get_text(&panels.items[i], ""));
    editor_command(e, (ph_command){command_table[COMMAND_OVERLAYS].method,
                                   .params = get_table(&state, "overlays")});
    window_state_restore_scene(e);
}

// Saving

// A maximized or full-screen window keeps the `stored` size, to which it can be restored.
static ph_value encode_window(editor *e, ph_value stored) {
    const uint32_t flags = SDL_GetWindowFlags(e->window.handle);
    const ph_member maximized = MEMBER("maximized", ph_value_bool(flags & SDL_WINDOW_MAXIMIZED));
    if (flags & (SDL_WINDOW_MAXIMIZED | SDL_WINDOW_FULLSCREEN))
        return table_with(&e->scratch, stored, maximized);
    const ph_vec2 size = window_measure(&e->window).points;
    return TABLE(&e->scratch, MEMBER("width", ph_value_integer(lroundf(size.x))),
                 MEMBER("height", ph_value_integer(lroundf(size.y))), maximized);
}

static ph_value encode_panels(editor *e) {
    const char *names[DOCK_COUNT];
    for (dock_side side = 0; side < DOCK_COUNT; side++)
        names[side] = layout_get_active_name(e, side);
    return texts_value(names, DOCK_COUNT, &e->scratch);
}

static ph_value encode_overlays(editor *e) {
    const bool *shows = ph_workbench_viewport(e->workbench)->shows;
    ph_member members[PH_OVERLAY_COUNT];
    for (ph_overlay i = 0; i < PH_OVERLAY_COUNT; i++)
        members[i] = (ph_member)MEMBER(ph_overlay_name(i), ph_value_bool(shows[i]));
    return table_create(&e->scratch, members, PH_OVERLAY_COUNT);
}

static ph_value encode_scene(editor *e) {
    const viewport *v = &e->viewport;
    const ph_value camera = v->is_edit_camera_free
                                ? encode_fields(camera_fields, &v->edit_camera, &e->scratch)
                                : (ph_value){0};
    return TABLE(&e->scratch, MEMBER("selection", editor_get_selection(e)),
                 MEMBER("camera", camera));
}

void window_state_save(editor *e) {
    if (!e->workbench || e->failed) return;
    ph_arena *arena = &e->scratch;
    const ph_project *project = editor_get_project(e);
    const ph_value stored = read_state(e);
    const ph_value scenes = table_with(arena, get_table(&stored, "scenes"),
                                       (ph_member)MEMBER(project->scene_file, encode_scene(e)));
    const ph_value state = TABLE(arena, MEMBER("project", ph_value_text(project->root)),
                                 MEMBER("panels", encode_panels(e)),
                                 MEMBER("window", encode_window(e, get_table(&stored, "window"))),
                                 MEMBER("settings", encode_fields(settings_fields, e, arena)),
                                 MEMBER("overlays", encode_overlays(e)), MEMBER("scenes", scenes));
    char path[PATH_MAX], message[PH_ERROR_TEXT_SIZE];
    get_state_path(e, path);
    os_create_private_parents(path);
    ph_buffer text = {0};
    format_file(&text, &state);
    ph_error err;
    if (os_replace_file(path, ph_buffer_bytes(&text), &err) != PH_OK)
        ph_workbench_note(e->workbench, PH_WARNING, ph_error_format(&err, PH_WARNING, message));
    ph_buffer_free(&text);
}
