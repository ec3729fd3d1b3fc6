// The selection's values, and the project's tunables.
#include "base/qualified_targets.h"
#include "editor/actions.h"
#include "editor/edit_actions.h"
#include "editor/panels/form_view.h"
#include "editor/panels/prefab_section.h"
#include "editor/panels/window_panels.h"

#define TITLE_HEIGHT 42.0f
#define SCOPE_HEIGHT 34.0f
#define ADD_WIDTH 170.0f

// Above the workbench's limit for one inspection, so that the workbench reports the error.
enum { MAX_TARGETS_SENT = 1024 };

static void draw_title(editor *e, ph_value targets, ui_rect rect) {
    const ui_rect area = ui_begin_area("subject", rect, COLOR_PANEL, 0);
    ui_rect row = rect_centred(area, area.width - 2 * SPACING - 4, CONTROL_HEIGHT + 2);
    const char *target = get_text(&targets.items[targets.count - 1], "");
    const char *colon = strchr(target, ':');
    const char *kind = ph_arena_text(&e->scratch, target, strcspn(target, ":"));
    icon_left(&row, get_target_icon(target), COLOR_ACCENT);
    if (targets.count > 1) {
        ui_label(row, ph_arena_format(&e->scratch, "%u %ss", targets.count, kind), UI_STRONG,
                 COLOR_TEXT);
    } else if (colon) {
        char name[UI_MAX_TEXT];
        TEXT_COPY(name, colon + 1);
        if (!parse_object_target(target)) label_right(&row, kind, UI_REGULAR, COLOR_TEXT_FAINT);
        if (ui_text_entry("name", row, name) == UI_ENTERED) edits_rename(e, target, name);
    } else {
        ui_label(row, format_key_label(&e->scratch, kind), UI_STRONG, COLOR_TEXT);
    }
    ui_end_area();
}

static void draw_scope_button(editor *e, button b, bool is_prefab, ui_rect rect) {
    b.fill = e->inspects_prefab == is_prefab ? COLOR_ACCENT : COLOR_CONTROL;
    if (button_draw(&b, rect)) e->inspects_prefab = is_prefab;
}

// Chooses between the selected members and their counterparts in the prefab.
static void draw_scope(editor *e, ph_value prefab_targets, ui_rect rect) {
    const ui_rect area = ui_begin_area("scope", rect, COLOR_PANEL, 0);
    ui_rect row = rect_centred(area, area.width - 2 * SPACING - 4, CONTROL_HEIGHT);
    const char *path =
        get_prefab_path(prefab_targets.items[prefab_targets.count - 1].text, &e->scratch);
    draw_scope_button(
        e, (button){"instance", {.text = "This instance"}, .tip = "Edit this instance alone"},
        false, cut_left(&row, floorf((row.width - 2) / 2)));
    cut_left(&row, 2);
    const char *tip = ph_arena_format(
        &e->scratch, "Edit %s, for every instance that does not override the value", path);
    draw_scope_button(e, (button){"prefab", {.text = "Prefab"}, .tip = tip}, true, row);
    ui_end_area();
}

// Returns the inspection of the prefab if that is chosen, and null until it arrives.
static const ph_value *choose_inspection(editor *e, const ph_value *selection) {
    const ph_value prefab_targets = get_array(selection, "prefab_targets");
    if (!e->inspects_prefab || prefab_targets.count == 0) return selection;
    query *q = &e->queries[QUERY_PREFAB_INSPECTION];
    const ph_value *inspection = query_request(q, CALL(e, inspect, .targets = prefab_targets));
    return q->is_current ? inspection : NULL;
}

static void draw_add_button(editor *e, const ph_value *inspection) {
    const ph_value addable = get_array(inspection, "addable");
    if (addable.count == 0) return;
    const ui_rect rect =
        rect_centred(ui_reserve((ui_point){0, TITLE_HEIGHT}), ADD_WIDTH, CONTROL_HEIGHT + 4);
    const button b = {
        .name = "add", .caption = {ICON_ADD, "Add component", UI_REGULAR}, .fill = COLOR_CONTROL};
    ph_value *titles = PH_ARENA_NEW(&e->scratch, ph_value, addable.count);
    for (uint32_t i = 0; i < addable.count; i++) titles[i] = get_value(&addable.items[i], "title");
    const bool opens = button_draw(&b, rect);
    // Only a build describes the game's components. They join the open list when it ends.
    if (opens && get_bool(inspection, "needs_build") && !e->status.building)
        action_run(e, ACTION_RELOAD);
    const char *title =
        chooser_draw(e, &(chooser){"add", opens, rect, "Search",
                                   .choices = ph_value_array(titles, addable.count)});
    for (uint32_t i = 0; title && i < addable.count; i++) {
        if (!text_equal(titles[i].text, title)) continue;
        SEND(e, add_component, .targets = get_array(inspection, "targets"),
             .key = get_value(&addable.items[i], "key"));
        name_set_assign(&e->folded_sections, title, false);
    }
}

static const char *get_placeholder_text(editor *e, uint32_t selected) {
    const query *q = &e->queries[QUERY_INSPECTION];
    if (selected == 0) return "Select something to inspect it";
    if (!q->is_current) return "";
    if (q->error.code)
        return ph_arena_format(&e->scratch, "%u selected: too many to inspect", selected);
    if (text_equal(editor_get_primary(e), "state")) return "The game's state shows during play";
    return editor_in_play(e) ? "It is not in the running world" : "It is not in the scene";
}

void inspector_draw(editor *e, ui_rect rect) {
    uint32_t count;
    const char *const *selected = ph_workbench_selection(e->workbench, &count);
    const ph_value requested = texts_value(selected, PH_MIN(count, MAX_TARGETS_SENT), &e->scratch);
    query *q = &e->queries[QUERY_INSPECTION];
    const ph_value *inspection = query_request(q, CALL(e, inspect, .targets = requested));
    const ph_value targets = get_array(inspection, "targets");
    if (targets.count > 0) draw_title(e, targets, cut_top(&rect, TITLE_HEIGHT));
    const ph_value prefab_targets = get_array(inspection, "prefab_targets");
    if (prefab_targets.count > 0) draw_scope(e, prefab_targets, cut_top(&rect, SCOPE_HEIGHT));
    inspection = choose_inspection(e, inspection);
    ui_begin_area("inspector", rect, COLOR_PANEL, 0);
    if (targets.count > 0) {
        if (inspection == &q->result) prefab_section_draw(e, inspection);
        form_draw(e, inspection);
        draw_add_button(e, inspection);
    } else {
        placeholder_draw(rect, get_placeholder_text(e, count));
    }
    ui_end_area();
}

void tunables_draw(editor *e, ui_rect rect) {
    query *q = &e->queries[QUERY_TUNABLES];
    const ph_value *tunables = query_request(q, CALL(e, tunables));
    ui_continue_below(ui_begin_area("tunables", rect, COLOR_PANEL, 0).y + SPACING);
    form_draw(e, tunables);
    if (q->is_current && get_array(tunables, "sections").count == 0) {
        placeholder_draw(rect, "Add a tunable from the Add menu");
    }
    ui_end_area();
}
