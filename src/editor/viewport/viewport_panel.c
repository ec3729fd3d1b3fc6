// The rendered scene, and the overlay that shows the play state.
#include "editor/actions.h"
#include "editor/panels/window_panels.h"
#include "editor/viewport/camera_control.h"
#include "editor/viewport/viewport_menus.h"
#include "editor/viewport/viewport_tools.h"
#include "platform/real_time.h"

#define BORDER_WIDTH 3.0f
#define BADGE_HEIGHT 26.0f
#define OVERLAY_MARGIN 12.0f
#define SPLIT_GAP 4.0f

static double update_average(double average, double latest) {
    return average > 0 ? average + (latest - average) / 8 : latest;
}

static uint32_t round_pixels(float pixels) {
    return (uint32_t)ph_clamp(roundf(pixels), 1, PH_MAX_VIEW_SIDE);
}

static bool is_same_image(const struct image_key *a, const struct image_key *b) {
    return a->serial == b->serial && a->width == b->width && a->height == b->height &&
           a->quick == b->quick;
}

static void render_image(view_image *image, const ph_viewport *state, const struct image_key *key) {
    ph_view view = state->view;
    view.width = key->width;
    view.height = key->height;
    view.quick = key->quick;
    image->key = *key;
    image->error.code = PH_OK;
    if (!image->renderer) image->renderer = ph_renderer_create(&image->error);
    if (image->renderer) ph_renderer_draw(image->renderer, state->frame, &view, &image->error);
}

// Maps one texel to one pixel, even at fractional display scales. Returns true if it rendered.
static bool draw_image(editor *e, view_image *image, const ph_viewport *state, ui_rect rect) {
    const window_size size = window_measure(&e->window);
    const float density = (float)size.pixel_width / size.points.x;
    const struct image_key key = {
        .serial = state->serial,
        .width = round_pixels(rect.width * density),
        .height = round_pixels(rect.height * density),
        .quick = e->status.state == PH_PLAYING || e->viewport.gesture ||
                 e->viewport.brush.is_pressed || e->tiles.stroke.is_pressed ||
                 (e->viewport.drag.is_pressed && e->viewport.drag.moved),
    };
    const bool is_stale = !is_same_image(&key, &image->key);
    if (is_stale) render_image(image, state, &key);
    if (image->error.code != PH_OK) return is_stale;
    ui_image(ph_renderer_texture(image->renderer),
             (ui_rect){roundf(rect.x * density) / density, roundf(rect.y * density) / density,
                       (float)key.width / density, (float)key.height / density});
    return is_stale;
}

static void draw_images(editor *e) {
    viewport *v = &e->viewport;
    const double started = os_now();
    const bool has_rendered =
        draw_image(e, &v->image, ph_workbench_viewport(e->workbench), v->rect);
    if (v->is_split) {
        const ph_viewport game = {.frame = ph_workbench_frame(e->workbench),
                                  .serial = ph_workbench_frame_serial(e->workbench)};
        draw_image(e, &v->game_image, &game, v->game_rect);
        ui_report("game-view", v->game_rect);
        ui_report("free-view", v->rect);
    }
    if (!has_rendered) return;
    const bool playing = e->status.state == PH_PLAYING;
    v->draw_seconds = update_average(playing ? v->draw_seconds : 0, os_now() - started);
    v->frame_seconds =
        v->drawn_at > 0 ? update_average(v->frame_seconds, started - v->drawn_at) : 0;
    v->drawn_at = playing ? started : 0;
}

// Returns the message to show below the badge, or NULL.
static const char *get_notice(editor *e) {
    const ph_workbench_status *status = &e->status;
    if (e->viewport.image.error.code != PH_OK) return e->viewport.image.error.message;
    if (e->viewport.drag.error[0]) return e->viewport.drag.error;
    if (status->starting) return status->progress;
    if (status->fault.kind) return status->fault.message;
    if (status->quit) return "The game has quit";
    if (status->level && (!status->captures_mouse || !view_shows_game(e))) {
        return ph_arena_format(&e->scratch, "In %s", status->level);
    }
    if (!status->captures_mouse || !view_shows_game(e)) return NULL;
    if (!e->input.devices.captured) return "Click to give the game the pointer";
    return ph_arena_format(&e->scratch, "%s frees the pointer",
                           action_format_shortcuts(e, ACTION_FREE_POINTER));
}

// Centred, since games draw their HUDs in the corners.
static void draw_pill(ui_rect *available, caption c, ui_color fill, ui_color text_color) {
    const ui_rect pill = rect_centred(cut_top(available, BADGE_HEIGHT),
                                      ph_min(caption_measure(c), available->width), BADGE_HEIGHT);
    ui_fill(pill, fill, ROUNDING);
    caption_draw(c, pill, text_color, text_color);
    cut_top(available, SPACING / 2);
}

static void draw_overlay(editor *e, ui_rect rect) {
    const play_appearance appearance = editor_get_appearance(e);
    ui_rect available = rect_inset(rect, OVERLAY_MARGIN, OVERLAY_MARGIN);
    if (appearance.icon) {
        const char *badge = SDL_strupr(ph_arena_format(&e->scratch, "%s", appearance.label));
        ui_outline(rect, appearance.color, 0, BORDER_WIDTH);
        draw_pill(&available, (caption){appearance.icon, badge, UI_STRONG}, appearance.color,
                  COLOR_TEXT_ON_FILL);
    }
    const char *message = get_notice(e);
    if (message) draw_pill(&available, (caption){.text = message}, COLOR_SHADE, COLOR_TEXT);
}

void viewport_draw(editor *e, ui_rect rect) {
    viewport *v = &e->viewport;
    v->rect = v->game_rect = rect;
    if (v->is_split) {
        v->rect = cut_left(&v->game_rect, floorf((rect.width - SPLIT_GAP) / 2));
        cut_left(&v->game_rect, SPLIT_GAP);
    }
    ui_begin_area("viewport", rect, COLOR_NONE, 0);
    draw_images(e);
    ui_push_clip(v->rect);
    tools_draw(e);
    ui_pop_clip();
    menus_draw(e);
    draw_overlay(e, v->game_rect);
    ui_end_area();
}
