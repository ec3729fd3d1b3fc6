#include "editor/widgets/popups.h"

#include "base/strings.h"
#include "editor/editor_state.h"
#include "editor/widgets/widgets.h"

#define ITEM_HEIGHT 26.0f
#define CHOOSER_WIDTH 200.0f
#define DIALOG_WIDTH 460.0f
#define DIALOG_ROW_HEIGHT 30.0f

enum { MAX_VISIBLE_CHOICES = 12, MAX_OBJECT_CHOICES = 200 };

bool popup_is_open(const editor *e) { return e->popup.dialog_opens || ui_has_popup(); }

// Returns true if the text changed.
static bool draw_text_field(struct popup_input *in, const char *name, const char *hint,
                            float height) {
    const ui_rect rect = ui_reserve((ui_point){0, height});
    if (!in->has_focused) ui_focus_next();
    in->has_focused = true;
    return ui_text_field(name, rect, hint, in->text, sizeof in->text);
}

// Choosers

static ph_value get_choices(editor *e, const chooser *c) {
    if (!c->kind) return c->choices;
    query *q = &e->queries[QUERY_CHOICES];
    if (text_equal(c->kind, "object")) {
        const ph_command search = CALL(e, outline, .search = ph_value_text(e->popup.input.text),
                                       .count = ph_value_integer(MAX_OBJECT_CHOICES));
        return get_array(query_request(q, search), "rows");
    }
    // Listing files scans the project, so it is not repeated while the popup stays open.
    if (c->lists_files && q->is_current) return get_array(&q->result, "");
    const ph_value kind = ph_value_text(c->kind);
    const ph_value *result = query_request(q, c->lists_files ? CALL(e, files, .kind = kind)
                                                             : CALL(e, names, .kind = kind));
    return get_array(q->is_current ? result : NULL, "");
}

static const char **filter_choices(editor *e, const chooser *c, uint32_t *count) {
    const ph_value all = get_choices(e, c);
    const char *search = e->popup.input.text;
    const char **texts = PH_ARENA_NEW(&e->scratch, const char *, all.count + 1);
    *count = 0;
    if (c->offers_none && !search[0]) texts[(*count)++] = "";
    for (uint32_t i = 0; i < all.count; i++) {
        const char *text =
            get_text(&all.items[i], all.items[i].kind == PH_VALUE_TEXT ? "" : "name");
        if (strcasestr(text, search)) texts[(*count)++] = text;
    }
    if (c->offers_search && search[0] && *count == 0) texts[(*count)++] = search;
    return texts;
}

// Returns true if clicked.
static bool draw_choice(const chooser *c, const char *text, ui_rect rect, bool highlighted,
                        bool enabled) {
    const char *label = text[0] ? text : "none";
    const ui_interaction interaction = ui_invisible_button(label, rect, enabled);
    if (interaction.hovered || highlighted) {
        ui_fill(rect, interaction.hovered ? COLOR_HOVERED : COLOR_CONTROL, ROUNDING - 1);
    }
    const bool is_current = text_equal(text, c->current ? c->current : "");
    icon_draw(is_current ? ICON_CHECK : ICON_NONE, cut_left(&rect, ITEM_HEIGHT), COLOR_ACCENT);
    ui_label(rect, label, UI_REGULAR, text[0] ? COLOR_TEXT : COLOR_TEXT_FAINT);
    return interaction.clicked;
}

static const char *draw_choices(editor *e, const chooser *c) {
    struct popup_input *in = &e->popup.input;
    uint32_t count;
    const char **texts = filter_choices(e, c, &count);
    const bool is_loading = c->kind ? !e->queries[QUERY_CHOICES].is_current : c->is_loading;
    const int step = ui_get_arrow_step();
    in->highlight = PH_MAX(PH_MIN(in->highlight + step, (int32_t)count - 1), 0);
    in->submits |= ui_enter_pressed();
    const char *choice = in->submits && !is_loading && count > 0 ? texts[in->highlight] : NULL;

    // The popup resizes, and may move, one frame after its contents do.
    const uint32_t visible_count = PH_MAX(PH_MIN(count, MAX_VISIBLE_CHOICES), 1);
    const bool is_stable = !is_loading && visible_count == in->visible_count;
    in->visible_count = visible_count;
    const ui_rect rect = ui_reserve((ui_point){0, (float)visible_count * ITEM_HEIGHT});
    ui_begin_area("choices", rect, COLOR_NONE, 0);
    const ui_rows rows = ui_list(count, ITEM_HEIGHT, false);
    if (step != 0) ui_scroll_to(list_row(rows, (uint32_t)in->highlight));
    for (uint32_t i = rows.first; i < rows.end; i++) {
        if (draw_choice(c, texts[i], list_row(rows, i), (int32_t)i == in->highlight, is_stable))
            choice = texts[i];
    }
    if (count == 0 && !is_loading) {
        if (in->submits) in->submits = in->has_focused = false; // Enter took the field's focus
        placeholder_draw(rect, in->text[0] ? "Nothing matches" : "There are none");
    }
    ui_end_area();
    return choice;
}

const char *chooser_draw(editor *e, const chooser *c) {
    struct popup_input *in = &e->popup.input;
    if (c->opens) {
        *in = (struct popup_input){0};
        query_invalidate(&e->queries[QUERY_CHOICES]);
        ui_rect anchor = c->anchor;
        anchor.width = ph_max(anchor.width, c->lists_files ? DIALOG_WIDTH : CHOOSER_WIDTH);
        ui_open_popup(c->name, anchor);
    }
    if (!ui_begin_popup(c->name)) return NULL;
    if (c->hint && draw_text_field(in, "search", c->hint, ITEM_HEIGHT)) in->highlight = 0;
    const char *choice = draw_choices(e, c);
    ui_end_popup(choice != NULL);
    return choice;
}

// Dialogs

static const char *copy_optional_text(ph_arena *arena, const char *text) {
    return text ? ph_arena_text(arena, text, strlen(text)) : NULL;
}

void dialog_open(editor *e, const dialog *d) {
    popup_state *p = &e->popup;
    ph_arena_reset(&p->dialog_arena);
    p->dialog = *d;
    p->dialog.title = copy_optional_text(&p->dialog_arena, d->title);
    p->dialog.message = copy_optional_text(&p->dialog_arena, d->message);
    p->dialog.text = copy_optional_text(&p->dialog_arena, d->text);
    p->dialog.subject = ph_value_copy(&p->dialog_arena, &d->subject);
    p->dialog_opens = true;
}

bool dialog_draw_button(ui_rect *row, const char *text, ui_color fill) {
    const button b = {.name = text, .caption = {.text = text, .font = UI_STRONG}, .fill = fill};
    const bool clicked = button_draw(&b, cut_right(row, caption_measure(b.caption) + 2 * SPACING));
    cut_right(row, SPACING);
    return clicked;
}

// Returns the text for `on_submit`, or NULL.
static const char *draw_modal(popup_state *p, ui_rect anchor) {
    const dialog *d = &p->dialog;
    if (p->dialog_opens) {
        p->input = (struct popup_input){0};
        TEXT_COPY(p->input.text, d->text ? d->text : "");
        ui_open_popup("dialog", anchor);
    }
    if (!ui_begin_modal("dialog")) return NULL;
    ui_paragraph(d->title, UI_HEADING, COLOR_TEXT);
    ui_reserve((ui_point){0, SPACING / 2});
    ui_paragraph(d->message, UI_REGULAR, COLOR_TEXT_SOFT);
    ui_reserve((ui_point){0, 0});
    if (d->text) draw_text_field(&p->input, "text", "", DIALOG_ROW_HEIGHT);
    ui_reserve((ui_point){0, SPACING});
    ui_rect row = ui_reserve((ui_point){0, DIALOG_ROW_HEIGHT});
    const char *pressed = ui_enter_pressed() ? d->buttons[0] : NULL;
    for (uint32_t i = 0; i < MAX_DIALOG_BUTTONS && d->buttons[i]; i++) {
        if (dialog_draw_button(&row, d->buttons[i], i == 0 ? COLOR_ACCENT : COLOR_CONTROL))
            pressed = d->buttons[i];
    }
    ui_end_popup(dialog_draw_button(&row, d->buttons[0] ? "Cancel" : "Close", COLOR_CONTROL) ||
                 pressed);
    return pressed && d->text ? p->input.text : pressed;
}

void dialog_draw(editor *e, ui_rect screen) {
    popup_state *p = &e->popup;
    const dialog *d = &p->dialog;
    const ui_rect anchor = {floorf((screen.width - DIALOG_WIDTH) / 2), floorf(screen.height / 5),
                            DIALOG_WIDTH, 0};
    const chooser files = {"files",
                           p->dialog_opens,
                           anchor,
                           d->title,
                           .kind = d->file_kind,
                           .lists_files = true,
                           .offers_search = d->accepts_any_path,
                           .current = d->text};
    const char *text = d->file_kind ? chooser_draw(e, &files) : draw_modal(p, anchor);
    p->dialog_opens = false;
    if (!text) return;
    // `on_submit` may open another dialog, which resets `dialog_arena`.
    const ph_value subject = ph_value_copy(&e->scratch, &d->subject);
    d->on_submit(e, &subject, text);
}
