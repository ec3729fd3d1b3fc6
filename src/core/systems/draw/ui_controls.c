// The controls of <playhead/ui.h>. These calls only record them; the menu module draws them and
// handles their input.
#include "base/strings.h"
#include "core/systems/draw/canvas.h"
#include "core/systems/input/action_state.h"
#include "core/systems/input/settings_data.h"

static const ph_color focus_color = {1, 0.52f, 0.08f};
static const ph_vec2 middle = {0.5f, 0.5f};
static const float control_width = 420, control_height = 48;

static ph_status check_focus_action(const ph_game *game, const char *name, ph_error *err) {
    const uint32_t index = input_find_action(game, name, err);
    if (index == NO_CHANNEL) return PH_UNKNOWN_NAME;
    if (game->actions[index].kind == PH_AXIS) return PH_OK;
    return ph_error_set(err, PH_WRONG_TYPE, "the focus_action \"%s\" must be a PH_AXIS", name);
}

ph_status ui_build_widget(const ph_game *game, const ph_control *input, widget *output,
                          ph_error *err) {
    if (!input || (!input->text && !input->invisible) ||
        !!input->action + !!input->setting + !!input->rebind != 1) {
        return ph_error_set(err, PH_MISSING,
                            "a control needs `text`, and one of `action`, `setting` and `rebind`");
    }
    const char *name = input->action    ? input->action
                       : input->setting ? input->setting
                                        : input->rebind;
    const char *text = input->text ? input->text : "";
    const char *focus_action = input->focus_action ? input->focus_action : "";
    if (strlen(text) >= sizeof output->text || strlen(name) >= sizeof output->name ||
        strlen(focus_action) >= sizeof output->focus_action) {
        return ph_error_set(err, PH_TOO_BIG,
                            "a control's text can have %zu bytes, and its name %zu",
                            sizeof output->text - 1, sizeof output->name - 1);
    }
    if (!(fabsf(input->value) <= 1e9f))
        return ph_error_set(err, PH_OUT_OF_RANGE, "a control's value must be finite");
    output->role = input->action ? ROLE_BUTTON : input->setting ? ROLE_SETTING : ROLE_REBIND;
    output->value = input->value != 0 ? input->value : 1;
    output->color = color_or(input->color, focus_color);
    output->pointer_only = input->pointer_only;
    output->invisible = input->invisible;
    output->material = input->material;
    TEXT_COPY(output->text, text);
    TEXT_COPY(output->name, name);
    TEXT_COPY(output->focus_action, focus_action);
    const ph_status status = focus_action[0] ? check_focus_action(game, focus_action, err) : PH_OK;
    if (status != PH_OK) return status;
    if (input->setting) return settings_find_field(name, &(ph_field){0}, err);
    return input_find_action(game, name, err) == NO_CHANNEL ? PH_UNKNOWN_NAME : PH_OK;
}

// Orders `control` after what the layer has so far.
static void set_draw_order(widget *control, const draw_layer *layer, bool is_on_top) {
    control->is_on_top = is_on_top;
    control->panels_below = layer->panels.count;
    control->labels_below = layer->labels.count;
}

static ph_status add_control(ph_world *world, const char *call, ph_ui_box box,
                             const ph_control *input) {
    draw_layer *layer = get_draw_layer(world, call);
    if (!layer) return PH_WRONG_STATE;
    if (layer->controls.count == PH_MAX_CONTROLS)
        return draw_report_limit(world, call, "controls", PH_MAX_CONTROLS);
    if (ui_check_box(world, call, box) != PH_OK) return world->error.code;
    if (box.size.x == 0 && box.fill.x == 0) box.size.x = control_width;
    if (box.size.y == 0 && box.fill.y == 0) box.size.y = control_height;
    widget output = {.players = layer_get_group(layer)->options.players};
    ph_error err;
    if (ui_build_widget(world->game, input, &output, &err) != PH_OK)
        return world_report(world, call, &err);
    if (ui_check_skin(world, call, output.material) != PH_OK) return world->error.code;
    output.area = layer_allocate_area(layer, box);
    set_draw_order(&output, layer, layer->groups.count == 0);
    ARRAY_PUSH(layer->controls, output);
    return PH_OK;
}

ph_status ph_ui_control(ph_world *world, ph_ui_box box, const ph_control *control) {
    return add_control(world, __func__, box, control);
}

static ph_status add_menu(ph_world *world, const char *call, draw_layer *layer,
                          const ph_menu *menu) {
    const float margin = 24, gap = 8, title_size = 48;
    const float parent_height = point_to_units(rect_get_size(layer_get_parent(layer)), 1).y;
    const float max_height = ph_max(parent_height - 4 * margin, PH_UI_HEIGHT / 3);
    uint32_t count = 0;
    while (count < PH_MAX_MENU_CONTROLS && menu->controls[count].text) count++;
    const float width = menu->width != 0 ? menu->width : control_width;
    const float head = menu->title ? title_size + 2 * gap : 0;
    const float pitch = ph_min(control_height + gap, (max_height - head) / (float)PH_MAX(count, 1));
    const float height = head + pitch * (float)count - gap;

    const uint32_t controls_before = layer->controls.count;
    ph_status status = ui_check_skin(world, call, menu->material);
    for (uint32_t i = 0; status == PH_OK && i < count; i++) {
        ph_control each = menu->controls[i];
        each.color = color_or(each.color, menu->color);
        if (!each.material.id) each.material = menu->control_material;
        const float y = head - height / 2 + pitch * (float)i + (pitch - gap) / 2;
        status = add_control(world, call, (ph_ui_box){middle, {0, y}, .size = {width, pitch - gap}},
                             &each);
    }
    if (status != PH_OK) {
        layer->controls.count = controls_before;
        return status;
    }
    const ph_ui_box back = {middle, .size = {width + 2 * margin, height + 2 * margin}};
    const ph_ui_box title = {middle, {0, (title_size - height) / 2}, .size = {width, title_size}};
    status = ph_ui_panel(world, PH_UI_FILL, &(ph_ui_style){.fade = 0.55f});
    const ph_ui_style skin = {.fade = has_texture(world, menu->material) ? 0 : 0.06f,
                              .radius = 18,
                              .material = menu->material};
    if (status == PH_OK) status = ph_ui_panel(world, back, &skin);
    if (status != PH_OK || !menu->title) return status;
    return ph_ui_text(world, title, &(ph_ui_style){.material = menu->material}, "%s", menu->title);
}

ph_status ph_ui_menu(ph_world *world, const ph_menu *menu) {
    draw_layer *layer = get_draw_layer(world, __func__);
    if (!layer) return PH_WRONG_STATE;
    if (!menu) return world_fail(world, __func__, PH_MISSING, "the menu is NULL");
    // The whole menu is one child of its parent.
    ph_ui_begin(world, PH_UI_FILL, NULL);
    const uint32_t first_control = layer->controls.count;
    const ph_status status = add_menu(world, __func__, layer, menu);
    ph_ui_end(world);
    for (uint32_t i = first_control; i < layer->controls.count; i++)
        set_draw_order(&layer->controls.items[i], layer, layer->groups.count == 0);
    return status;
}
