// The editor's loop: sleep until there is an event or the workbench has work, and draw only then.
#include "editor/editor_loop.h"

#include "base/strings.h"
#include "editor/event_router.h"
#include "editor/event_waker.h"
#include "editor/panels/window_panels.h"
#include "editor/viewport/camera_control.h"
#include "editor/viewport/viewport_tools.h"
#include "editor/widgets/widget_map.h"
#include "editor/window_state.h"

enum {
    // A widget acts in the frame that detects its input, and a list scrolls one frame after it
    // grows.
    REDRAW_FRAMES = 3,
    MAX_FRAME_RATE = 1000,
};

typedef struct editor_app {
    editor editor;
    waker waker;
    widget_map map;
    bool ui_opened;
    uint32_t pending_frames;
} editor_app;

static void sleep_until_needed(editor_app *s) {
    const ph_workbench *workbench = s->editor.workbench;
    if (s->pending_frames > 0) {
        window_pace(&s->editor.window);
    } else if (workbench) {
        waker_watch(&s->waker, ph_workbench_descriptor(workbench));
        SDL_WaitEventTimeout(NULL, ph_workbench_timeout_ms(workbench));
    } else {
        SDL_WaitEvent(NULL);
    }
}

static bool handle_events(editor_app *s) {
    bool any = false;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (waker_handle_event(&s->waker, &event)) continue;
        input_handle_event(&s->editor, &event);
        any = true;
    }
    return any;
}

static void update_title(editor *e) {
    const char *name = e->workbench ? editor_get_project(e)->name : "Scene";
    char title[512];
    text_format(title, sizeof title, "%s%s (%s) - Playhead", e->status.unsaved ? "*" : "", name,
                editor_get_appearance(e).label);
    if (!text_equal(title, SDL_GetWindowTitle(e->window.handle))) {
        SDL_SetWindowTitle(e->window.handle, title);
    }
}

static void draw_frame(editor_app *s) {
    editor *e = &s->editor;
    layout_draw(e, ui_begin_frame());
    ui_end_frame();
    window_present(&e->window);
    widget_map_publish(&s->map);
    update_title(e);
    s->pending_frames = ui_needs_redraw() ? REDRAW_FRAMES : s->pending_frames - 1;
}

static void play_sound(editor *e) {
    enum { MAX_FRAMES = PH_USUAL_SOUND_RATE / 3 };
    if (!editor_in_play(e) || e->status.muted) audio_output_pause(&e->sound);
    if (!editor_in_play(e)) return;
    ph_stereo *frames = PH_ARENA_NEW(&e->scratch, ph_stereo, MAX_FRAMES);
    const uint32_t count = ph_workbench_take_sound(e->workbench, frames, MAX_FRAMES);
    const double speed = e->status.state == PH_PLAYING ? e->status.speed : 1;
    ph_error err;
    if (audio_output_play(&e->sound, frames, count, speed, &err) != PH_OK)
        ph_workbench_note(e->workbench, PH_INFO, err.message);
}

static void run_main_loop(editor_app *s) {
    editor *e = &s->editor;
    s->pending_frames = REDRAW_FRAMES;
    while (!e->closing) {
        sleep_until_needed(s);
        ph_arena_reset(&e->scratch);
        const bool has_input = handle_events(s);
        if (e->workbench) tools_update(e);
        const bool changed = editor_pump(e);
        if (e->workbench) view_update(e);
        const bool flying = view_fly(e);
        input_update(e);
        play_sound(e);
        if (has_input || changed || flying) s->pending_frames = REDRAW_FRAMES;
        if (s->pending_frames > 0) draw_frame(s);
    }
}

static ph_status open_app(editor_app *s, ph_error *err) {
    editor *e = &s->editor;
    const ph_status status = window_state_open_window(e, err);
    if (status != PH_OK) return status;
    const float zoom = e->window.scale;
    const char *frame_rate = getenv("PLAYHEAD_FRAME_RATE");
    if (frame_rate)
        e->window.frame_cap = (uint32_t)PH_MIN(strtoul(frame_rate, NULL, 10), MAX_FRAME_RATE);
    SDL_EnableScreenSaver();
    input_open(e);
    name_set_assign(&e->folded_sections, "drawing", true);

    s->map = (widget_map){.path = getenv("PLAYHEAD_WIDGET_MAP"), .zoom = zoom};
    s->ui_opened = ui_open(&(ui_desc){.window = e->window.handle,
                                      .gl = e->window.context,
                                      .zoom = zoom,
                                      .context = &s->map,
                                      .report = widget_map_add});
    if (!s->ui_opened) return ph_error_set(err, PH_UNAVAILABLE, "Dear ImGui can't use OpenGL");
    return waker_open(&s->waker, err);
}

static void close_app(editor_app *s) {
    editor *e = &s->editor;
    devices_close(&e->input.devices);
    audio_output_close(&e->sound);
    waker_close(&s->waker);
    editor_free(e);
    widget_map_free(&s->map);
    if (s->ui_opened) ui_close();
    ph_renderer_destroy(e->viewport.image.renderer);
    ph_renderer_destroy(e->viewport.game_image.renderer);
    window_close(&e->window);
}

ph_exit_status editor_run(const editor_desc *desc) {
    editor_app s = {.editor = {.path = desc->path,
                               .socket = desc->socket,
                               .play_options.speed = 1,
                               .viewport = {.snap_steps = {0, 15, 0.1f},
                                            .brush = {.radius = 4, .strength = 3}}}};
    editor_load(&s.editor); // first, since the window's size is remembered for each project
    ph_error err = {0};
    const ph_status status = open_app(&s, &err);
    if (status == PH_OK) {
        if (!s.editor.workbench) ph_player_print_problems(&s.editor.problems);
        run_main_loop(&s);
        window_state_save(&s.editor);
    } else {
        fprintf(stderr, "error: %s\n", err.message);
    }
    const bool loaded = status == PH_OK && s.editor.workbench && !s.editor.failed;
    close_app(&s);
    return loaded ? PH_EXIT_DONE : PH_EXIT_FAILED;
}
