// The player's loop in a window.
#include "platform/real_time.h"
#include "player/player_run.h"
#include "player/time_stretch.h"
#include "player/window/audio_output.h"
#include "player/window/device_events.h"
#include "player/window/gl_window.h"

#include <playhead/render.h>

typedef struct windowed {
    player_run *run;
    window window;
    devices devices;
    audio_output sound;
    time_stretcher stretcher;
    ph_display display; // the window's current mode
    ph_renderer *renderer;
    const ph_shader *checked_shaders; // the last that a frame had
    double advanced_at;
    bool closed;
} windowed;

static void feed_session(void *session, const ph_device_event *event) {
    ph_session_feed(session, event, NULL);
}

static void print_notice(void *session, const char *text) {
    (void)session;
    fprintf(stderr, "note: %s\n", text);
}

static void toggle_display_mode(const windowed *w) {
    const ph_display other =
        w->display == PH_DISPLAY_WINDOW ? PH_DISPLAY_FULL_SCREEN : PH_DISPLAY_WINDOW;
    ph_session_set_setting(w->run->session, "display",
                           ph_value_text(ph_type_ph_display.options[other]), NULL);
}

static void apply_settings(windowed *w) {
    const ph_settings *settings = ph_session_settings(w->run->session);
    if (settings->display != w->display)
        window_set_full_screen(&w->window, settings->display == PH_DISPLAY_FULL_SCREEN);
    w->display = settings->display;
    // Below this frame rate, ticks would be dropped and the game would slow down.
    const float dt = ph_world_dt(ph_session_world(w->run->session));
    const uint32_t min_frame_rate = (uint32_t)ceilf(1 / (dt * (float)(RUN_MAX_TICKS - 1)));
    w->window.frame_cap = settings->frame_cap ? PH_MAX(settings->frame_cap, min_frame_rate) : 0;
    w->window.background_frame_cap = PH_MAX(settings->background_frame_cap, min_frame_rate);
}

static bool is_paused_in_background(const windowed *w) {
    return ph_session_settings(w->run->session)->pause_in_background &&
           !window_has_focus(&w->window);
}

// Opens the device early, so that the first sound does not stall a frame.
static void prepare_sound(windowed *w) {
    ph_arena arena = {0};
    ph_value names = {0};
    ph_error err;
    ph_world_names(ph_session_world(w->run->session), "sound", &arena, &names);
    if (names.count > 0 && audio_output_open(&w->sound, &err) != PH_OK)
        print_notice(NULL, err.message);
    ph_arena_free(&arena);
}

// `seconds` is the real time that the ticks in `record` cover.
static stretch_interval get_stretch_interval(const windowed *w, double seconds,
                                             const frame_record *record) {
    const player_run *r = w->run;
    const bool is_playing =
        ph_session_get_status(r->session).state == PH_PLAYING && !is_paused_in_background(w);
    const double speed = r->attachment.is_attached ? r->attachment.speed : 1;
    return (stretch_interval){
        .seconds = seconds,
        .tick_seconds = (double)ph_world_dt(ph_session_world(r->session)),
        .stats = {.dropped_seconds = record->dropped_seconds,
                  .next_tick_seconds = is_playing ? r->next_tick_seconds / speed : HUGE_VAL}};
}

static void play_sound_and_rumble(windowed *w, double seconds, const frame_record *record) {
    player_run *r = w->run;
    run_process_ticks(r);
    time_stretcher *stretcher = &w->stretcher;
    time_stretch_process(stretcher, r->sound.items, r->sound.count,
                         get_stretch_interval(w, seconds, record));
    ph_error err;
    if (audio_output_play(&w->sound, stretcher->output.items, stretcher->output.count, 1, &err) !=
        PH_OK)
        print_notice(NULL, err.message);
    devices_rumble(&w->devices, is_paused_in_background(w)
                                    ? (ph_pad_rumble){0}
                                    : ph_session_get_status(r->session).rumble);
}

static void handle_events(windowed *w) {
    const ph_vec2 size = window_measure(&w->window).coordinates;
    devices_set_viewport(&w->devices, (SDL_FRect){0, 0, size.x, size.y});
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            w->closed = true;
        } else if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_F11) {
            if (!event.key.repeat) toggle_display_mode(w);
        } else {
            devices_translate(&w->devices, &event);
        }
    }
    devices_capture(&w->devices, ph_session_get_status(w->run->session).captures_mouse);
}

static void report_shader_errors(windowed *w, const ph_frame *frame) {
    if (frame->shaders == w->checked_shaders) return;
    w->checked_shaders = frame->shaders;
    ph_problems problems = {0};
    ph_renderer_check_shaders(w->renderer, frame,
                              ph_scene_project(ph_session_level(w->run->session))->root, &problems);
    ph_player_print_problems(&problems);
    ph_problems_free(&problems);
}

static ph_status draw_frame(windowed *w, ph_error *err) {
    const window_size size = window_measure(&w->window);
    const ph_view view = {.quick = true,
                          .width = PH_MIN(size.pixel_width, PH_MAX_VIEW_SIDE),
                          .height = PH_MIN(size.pixel_height, PH_MAX_VIEW_SIDE)};
    const ph_frame *frame = ph_session_frame(w->run->session);
    report_shader_errors(w, frame);
    return ph_renderer_draw_to(w->renderer, 0, frame, &view, err);
}

static ph_status play_frame(windowed *w, ph_error *err) {
    frame_record record = {0};
    const double started = os_now();
    const double seconds = is_paused_in_background(w) ? 0 : started - w->advanced_at;
    ph_status status = run_advance(w->run, seconds, &record, err);
    play_sound_and_rumble(w, seconds, &record);
    const double simulated = os_now();
    if (status == PH_OK) status = draw_frame(w, err);
    const double submitted = os_now();
    if (status == PH_OK) window_present(&w->window);

    w->advanced_at = started;
    record.tick = ph_session_get_status(w->run->session).tick;
    record.seconds[STAGE_SIMULATION] = simulated - started;
    record.seconds[STAGE_SUBMIT] = submitted - simulated;
    record.seconds[STAGE_PRESENT] = os_now() - submitted;
    stats_add(&w->run->stats, &record);
    return status;
}

static ph_status run_main_loop(windowed *w, ph_error *err) {
    ph_status status = run_start(w->run, err);
    if (status == PH_OK) apply_settings(w);
    devices_feed_key_layout(&w->devices);
    // The first frame compiles shaders and uploads meshes, which must not count as game time.
    if (status == PH_OK) status = draw_frame(w, err);
    if (status != PH_OK) return status;
    window_present(&w->window);
    devices_set_pads_open(&w->devices, true);
    prepare_sound(w);
    w->advanced_at = os_now();
    while (status == PH_OK && !w->closed && run_continues(w->run)) {
        window_pace(&w->window);
        handle_events(w);
        apply_settings(w);
        status = play_frame(w, err);
        run_serve_editor(w->run);
    }
    return status;
}

ph_status run_in_window(player_run *r, const char *title, ph_error *err) {
    // SDL would turn Ctrl+C into an event, which a game that hangs never reads.
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    windowed w = {.run = r,
                  .devices = {.feed = feed_session, .notice = print_notice, .context = r->session}};
    const window_desc desc = {title, r->options.width, r->options.height, r->has_explicit_size};
    ph_status status = window_open(&w.window, &desc, err);
    if (status != PH_OK) return status;
    SDL_StopTextInput(); // or an input method would consume the game's keys
    w.renderer = ph_renderer_create(err);
    status = w.renderer ? run_main_loop(&w, err) : err->code;
    ph_renderer_destroy(w.renderer);
    audio_output_close(&w.sound);
    time_stretch_free(&w.stretcher);
    devices_close(&w.devices);
    window_close(&w.window);
    return status;
}
