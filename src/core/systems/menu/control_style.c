// Draws the controls.
#include "core/systems/menu/menu_navigation.h"

#include "base/strings.h"

static const ph_color default_fill = {0.04f, 0.05f, 0.075f};
static const ph_color unfocused_tint = {0.45f, 0.45f, 0.45f};
static const ph_color dark_foreground = {0.008f, 0.008f, 0.012f};
static const ph_color warning_foreground = {1, 0.2f, 0.15f};

typedef struct draw_context {
    ph_world *world;
    draw_layer *layer;
    const widget *control;
    ph_color foreground;
} draw_context;

static float get_height(const widget *c) {
    return point_to_units(rect_get_size(c->area.rect), 1).y;
}

// Returns the part of the control's horizontal centre line between the fractions `start` and `end`,
// grown by `size` around it.
static ui_area get_part_area(const draw_context *b, float start, float end, ph_vec2 size) {
    ui_area area = b->control->area;
    area.rect = (ph_screen_rect){point_add_units(rect_get_point(area.rect, (ph_vec2){start, 0.5f}),
                                                 (ph_vec2){-size.x / 2, -size.y / 2}),
                                 point_add_units(rect_get_point(area.rect, (ph_vec2){end, 0.5f}),
                                                 (ph_vec2){size.x / 2, size.y / 2})};
    return area;
}

// `align` is 0 for text that starts at `start`, and 1 for text that ends at `end`.
static void add_text(const draw_context *b, float start, float end, float align, const char *text) {
    const ph_ui_style style = {.color = b->foreground, .material = b->control->material};
    ph_label label = make_label(get_part_area(b, start, end, (ph_vec2){0}), (ph_vec2){align, 0.5f},
                                0.58f * get_height(b->control), &style);
    label_resolve_fonts(&label, b->world);
    layer_add_label(b->layer, label, text, (uint32_t)strlen(text));
}

static void add_value_text(const draw_context *b, const char *text) {
    add_text(b, 0.46f, 0.96f, 1, text);
}

static void draw_slider(const draw_context *b, float level) {
    const float knob = 0.42f * get_height(b->control);
    const float x = TRACK_START + level * (TRACK_END - TRACK_START);
    const ph_vec2 track = {0, knob / 3};
    const ph_ui_style solid = {.color = b->foreground, .radius = knob};
    const ph_ui_style faint = {.color = b->foreground, .radius = knob, .fade = 0.75f};
    layer_add_panel(b->layer, get_part_area(b, TRACK_START, TRACK_END, track), &faint);
    layer_add_panel(b->layer, get_part_area(b, TRACK_START, x, track), &solid);
    layer_add_panel(b->layer, get_part_area(b, x, x, (ph_vec2){knob, knob}), &solid);
}

static void draw_setting(const draw_context *b, ph_world *world, const settings *s) {
    ph_value value = {0};
    settings_get(s, world->game, b->control->name, &world->scratch, &value, &(ph_error){0});
    if (value.kind == PH_VALUE_NUMBER) draw_slider(b, (float)value.number);
    if (value.kind == PH_VALUE_BOOL) add_value_text(b, value.boolean ? "on" : "off");
    if (value.kind == PH_VALUE_TEXT) add_value_text(b, value.text);
    if (value.kind == PH_VALUE_INTEGER)
        add_value_text(b, value.integer ? ph_arena_format(&world->scratch, "%d", (int)value.integer)
                                        : "auto");
}

static void draw_binds(draw_context b, ph_world *world, const settings *s, uint32_t player,
                       const capture *active_capture) {
    static const char *const parts[][4] = {
        [PH_BUTTON] = {"a control"},
        [PH_AXIS] = {"for less", "for more"},
        [PH_STICK] = {"for left", "for right", "for down", "for up"}};
    const ph_game *game = world->game;
    const uint32_t index = input_find_action(game, b.control->name, NULL);
    if (index == NO_CHANNEL || player >= input_get_player_count(game)) return;
    const ph_action *action = &game->actions[index];
    char text[256] = "";
    if (active_capture) {
        text_format(text, sizeof text, "Press %s…", parts[action->kind][active_capture->count]);
    } else {
        const char *texts[PH_MAX_BINDS];
        const uint32_t count = settings_get_binds(s, game, player, action, texts);
        for (uint32_t i = 0; i < count; i++) {
            text_append(text, sizeof text, "%s%s", i ? ", " : "",
                        key_layout_format_bind(&s->key_layout, texts[i], &world->scratch));
        }
        const ph_action *other = settings_find_conflict(s, game, player, action);
        if (other) text_append(text, sizeof text, " ⚠ %s", other->name);
        if (other && b.foreground.r > dark_foreground.r) b.foreground = warning_foreground;
    }
    add_value_text(&b, text);
}

static void draw_control(const menu *m, uint32_t index, ph_world *world, const settings *s,
                         draw_layer *layer) {
    const widget *c = &m->controls.items[index];
    const focus_scope *scope = menu_find_scope(m, c->players);
    const bool has_focus = index == scope->focus, is_image = has_texture(world, c->material);
    const ph_color fill = has_focus ? c->color : is_image ? unfocused_tint : default_fill;
    const bool is_light = !is_image && 0.21f * fill.r + 0.72f * fill.g + 0.07f * fill.b > 0.2f;
    const draw_context b = {world, layer, c, is_light ? dark_foreground : WHITE};
    layer_add_panel(
        layer, c->area,
        &(ph_ui_style){.color = fill,
                       .radius = is_image ? 0 : get_height(c) / 5,
                       .fade = has_focus && scope->pressed && c->role == ROLE_BUTTON ? 0.25f : 0,
                       .material = c->material});
    if (c->role == ROLE_BUTTON) {
        add_text(&b, is_image ? 0.1f : 0.04f, is_image ? 0.9f : 0.96f, 0.5f, c->text);
        return;
    }
    add_text(&b, 0.04f, 0.45f, 0, c->text);
    if (c->role == ROLE_SETTING) draw_setting(&b, world, s);
    if (c->role == ROLE_REBIND)
        draw_binds(b, world, s, scope->last_player,
                   has_focus && scope->capture.active ? &scope->capture : NULL);
}

// The game's panels and labels, while they are added to the layer again between the controls.
typedef struct draw_backlog {
    const ph_panel *panels;
    const ph_label *labels;
    uint32_t panel_count, label_count, next_panel, next_label;
} draw_backlog;

static draw_backlog take_backlog(draw_layer *layer, ph_arena *arena) {
    ph_panel *panels = PH_ARENA_NEW(arena, ph_panel, layer->panels.count);
    ph_label *labels = PH_ARENA_NEW(arena, ph_label, layer->labels.count);
    const draw_backlog backlog = {panels, labels, layer->panels.count,
                                  .label_count = layer->labels.count};
    for (uint32_t i = 0; i < backlog.panel_count; i++) panels[i] = layer->panels.items[i];
    for (uint32_t i = 0; i < backlog.label_count; i++) labels[i] = layer->labels.items[i];
    layer->panels.count = layer->labels.count = 0;
    return backlog;
}

static void restore_labels(draw_backlog *backlog, draw_layer *layer, uint32_t end) {
    for (; backlog->next_label < end; backlog->next_label++)
        ARRAY_PUSH(layer->labels, backlog->labels[backlog->next_label]);
}

static void restore_backlog(draw_backlog *backlog, draw_layer *layer, uint32_t panel_end,
                            uint32_t label_end) {
    for (; backlog->next_panel < panel_end; backlog->next_panel++) {
        ph_panel panel = backlog->panels[backlog->next_panel];
        restore_labels(backlog, layer, panel.labels_below);
        panel.labels_below = layer->labels.count;
        ARRAY_PUSH(layer->panels, panel);
    }
    restore_labels(backlog, layer, label_end);
}

void menu_present(menu *m, const menu_target *target, ph_frame *frame) {
    draw_layer *presented = draw_get_presented(target->world);
    menu_update(m, target, presented->controls.items, presented->controls.count);
    if (m->controls.count == 0) return;
    draw_backlog backlog = take_backlog(presented, &target->world->scratch);
    for (uint32_t i = 0; i < m->controls.count; i++) {
        const widget *c = &m->controls.items[i];
        if (c->invisible || c->is_on_top) continue;
        restore_backlog(&backlog, presented, c->panels_below, c->labels_below);
        draw_control(m, i, target->world, target->settings, presented);
    }
    restore_backlog(&backlog, presented, backlog.panel_count, backlog.label_count);
    for (uint32_t i = 0; i < m->controls.count; i++) {
        const widget *c = &m->controls.items[i];
        if (!c->invisible && c->is_on_top)
            draw_control(m, i, target->world, target->settings, presented);
    }
    layer_publish_ui(presented, frame);
}
