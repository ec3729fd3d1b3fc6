// The menus, the scene's name, the play controls and the choice of camera.
#include "editor/panels/window_panels.h"
#include "editor/viewport/camera_control.h"

#define GROUP_HEIGHT 34.0f
#define GROUP_MARGIN 3.0f
#define TRANSPORT_BUTTON_WIDTH 42.0f
#define BUTTON_HEIGHT (GROUP_HEIGHT - 2 * GROUP_MARGIN)
#define SPEED_WIDTH 52.0f
#define CAMERA_WIDTH 136.0f

static void draw_project(editor *e, ui_rect row) {
    icon_left(&row, ICON_PLAYHEAD, COLOR_ACCENT);
    row = rect_centred(row, row.width, BUTTON_HEIGHT);
    menu_bar_draw(e, &row);
    if (!e->workbench) return;
    static const action_id buttons[] = {ACTION_UNDO, ACTION_REDO, ACTION_SAVE};
    cut_left(&row, SPACING);
    for (size_t i = 0; i < PH_COUNT(buttons) && row.width >= BUTTON_HEIGHT; i++) {
        action_button(e, buttons[i], cut_left(&row, BUTTON_HEIGHT), (button){0});
    }
    cut_left(&row, SPACING);
    const char *file = editor_get_project(e)->scene_file;
    if (row.width < 4 * BUTTON_HEIGHT) return;
    ui_label(row, ph_arena_format(&e->scratch, "%s%s", e->status.unsaved ? "*" : "", file),
             UI_REGULAR, e->status.unsaved ? COLOR_TEXT : COLOR_TEXT_FAINT);
}

static void set_speed(editor *e, const char *choice) {
    e->play_options.speed = SDL_strtod(choice, NULL);
    if (!editor_in_play(e)) return;
    SEND(e, speed, .speed = ph_value_number(e->play_options.speed));
}

// Draws the speed and any non-default play options.
static void draw_options(editor *e, ui_rect *row) {
    static const char *const speeds[] = {"0.1×", "0.25×", "0.5×", "1×", "2×", "4×", "8×"};
    const play_options *options = &e->play_options;
    const double factor = editor_in_play(e) ? e->status.speed : options->speed;
    const char *speed = ph_arena_format(&e->scratch, "%g×", factor);
    const button b = {.name = "speed",
                      .caption.text = speed,
                      .tip = "Speed",
                      .text_color = factor == 1 ? COLOR_TEXT_SOFT : COLOR_ACCENT};
    const ui_rect rect = cut_left(row, SPEED_WIDTH);
    const char *choice =
        chooser_draw(e, &(chooser){"speed", button_draw(&b, rect), rect, .current = speed,
                                   .choices = texts_value(speeds, PH_COUNT(speeds), &e->scratch)});
    if (choice) set_speed(e, choice);
    const char *label = options->paused && options->simulates ? "Starts paused, with no game code"
                        : options->paused                     ? "Starts paused"
                        : options->simulates                  ? "No game code"
                        : e->status.muted                     ? "Muted"
                                                              : "";
    cut_left(row, SPACING);
    ui_label(*row, label, UI_REGULAR, COLOR_ACCENT);
}

static void draw_transport(editor *e, ui_rect group) {
    static const action_id order[] = {ACTION_PLAY, ACTION_PAUSE, ACTION_STEP, ACTION_STOP};
    ui_fill(group, COLOR_FIELD, ROUNDING + GROUP_MARGIN);
    ui_rect row = rect_inset(group, GROUP_MARGIN, GROUP_MARGIN);
    for (size_t i = 0; i < PH_COUNT(order); i++) {
        const bool is_active = (order[i] == ACTION_PLAY && e->status.state == PH_PLAYING) ||
                               (order[i] == ACTION_PAUSE && e->status.state == PH_PAUSED);
        const button style = {
            .fill = is_active ? editor_get_appearance(e).color : COLOR_NONE,
            .text_color = order[i] == ACTION_PLAY && !is_active ? COLOR_PLAYING : COLOR_NONE,
        };
        action_button(e, order[i], cut_left(&row, TRANSPORT_BUTTON_WIDTH), style);
    }
}

static void draw_camera_choice(editor *e, ui_rect *row) {
    action_button(e, ACTION_RESET_CAMERA, cut_right(row, row->height), (button){0});
    cut_right(row, SPACING / 2);
    const char *camera_label = editor_in_play(e) ? "Game camera" : "Scene camera";
    const button style =
        view_is_free(e)
            ? (button){.caption = {ICON_ORBIT, "Free camera", UI_REGULAR},
                       .fill = COLOR_CONTROL,
                       .text_color = COLOR_ACCENT}
            : (button){.caption = {ICON_CAMERA, camera_label, UI_REGULAR}, .fill = COLOR_CONTROL};
    action_button(e, ACTION_SWITCH_CAMERA, cut_right(row, CAMERA_WIDTH), style);
}

void toolbar_draw(editor *e, ui_rect rect) {
    ui_rect row = rect_inset(ui_begin_area("toolbar", rect, COLOR_BAR, 0), SPACING + 4, 0);
    const ui_rect transport =
        rect_centred(row, 4 * TRANSPORT_BUTTON_WIDTH + 2 * GROUP_MARGIN, GROUP_HEIGHT);
    draw_project(e, cut_left(&row, transport.x - row.x - SPACING));
    draw_transport(e, transport);
    cut_left(&row, transport.width + 2 * SPACING);
    row = rect_centred(row, row.width, BUTTON_HEIGHT);
    if (e->workbench) {
        draw_camera_choice(e, &row);
        draw_options(e, &row);
    }
    ui_end_area();
}
