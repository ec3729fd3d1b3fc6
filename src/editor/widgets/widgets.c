#include "editor/widgets/widgets.h"

#define ICON_GAP 6.0f

static float get_content_width(caption c) {
    const float text = c.text ? ui_measure(c.text, c.font).x : 0;
    return text + (c.icon ? ICON_SIZE : 0) + (c.icon && c.text ? ICON_GAP : 0);
}

float caption_measure(caption c) {
    const float margin = c.text ? SPACING + 2 : ICON_GAP;
    return get_content_width(c) + 2 * margin;
}

void caption_draw(caption c, ui_rect rect, ui_color icon_color, ui_color text_color) {
    const float available = ph_max(rect.width - SPACING, ICON_SIZE);
    ui_rect content = rect_centred(rect, ph_min(get_content_width(c), available), rect.height);
    if (c.icon) {
        icon_draw(c.icon, cut_left(&content, ICON_SIZE), icon_color);
        cut_left(&content, ICON_GAP);
    }
    if (c.text) ui_label(content, c.text, c.font, text_color);
}

static ui_color get_button_text_color(const button *b) {
    if (b->disabled && (!b->fill || b->fill == COLOR_CONTROL)) return COLOR_TEXT_DISABLED;
    if (b->text_color) return b->text_color;
    const bool bright = (b->fill >> 16 & 0xff) >= 0x80; // green approximates luminance
    return bright ? COLOR_TEXT_ON_FILL : COLOR_TEXT;
}

bool button_draw(const button *b, ui_rect rect) {
    const ui_interaction interaction = ui_invisible_button(b->name, rect, !b->disabled);
    ui_fill(rect, b->fill, ROUNDING);
    if (interaction.hovered)
        ui_fill(rect, with_alpha(COLOR_TEXT, interaction.is_pressed ? 0x38 : 0x20), ROUNDING);
    caption_draw(b->caption, rect, get_button_text_color(b), get_button_text_color(b));
    if (interaction.tooltip_due && b->tip) tooltip_draw(b->tip, b->shortcut);
    return interaction.clicked;
}

bool icon_button(const char *name, icon id, const char *tip, ui_rect rect) {
    return button_draw(
        &(button){.name = name, .caption.icon = id, .tip = tip, .text_color = COLOR_TEXT_SOFT},
        rect);
}

ui_rect cut_button(ui_rect *row, caption c) {
    const ui_rect rect = cut_right(row, caption_measure(c));
    cut_right(row, SPACING / 2);
    return rect_centred(rect, rect.width, ph_min(rect.height, CONTROL_HEIGHT));
}

bool dropdown_draw(const char *name, ui_rect rect, const char *text, ui_color color) {
    const ui_interaction interaction = ui_invisible_button(name, rect, true);
    ui_fill(rect, interaction.hovered ? COLOR_CONTROL : COLOR_POPUP, ROUNDING);
    icon_draw(ICON_OPEN, cut_right(&rect, rect.height), COLOR_TEXT_FAINT);
    cut_left(&rect, SPACING);
    ui_label(rect, text, UI_REGULAR, color);
    return interaction.clicked;
}

void tooltip_draw(const char *text, const char *detail) {
    ui_begin_tooltip();
    ui_paragraph(text, UI_REGULAR, COLOR_TEXT);
    if (detail && *detail) {
        ui_same_line();
        ui_paragraph(detail, UI_STRONG, COLOR_ACCENT);
    }
    ui_end_tooltip();
}

ui_interaction row_interact(const char *name, ui_rect rect, bool selected) {
    const ui_interaction interaction = ui_invisible_button(name, rect, true);
    if (selected || interaction.hovered) ui_fill(rect, selected ? COLOR_SELECTED : COLOR_HOVER, 0);
    return interaction;
}

void placeholder_draw(ui_rect rect, const char *text) {
    caption_draw((caption){.text = text}, rect, COLOR_NONE, COLOR_TEXT_FAINT);
}

void icon_left(ui_rect *row, icon id, ui_color color) {
    icon_draw(id, cut_left(row, ICON_SIZE), color);
    cut_left(row, SPACING);
}

void label_left(ui_rect *row, const char *text, ui_font font, ui_color color) {
    ui_label(cut_left(row, ui_measure(text, font).x), text, font, color);
    cut_left(row, SPACING);
}

void label_right(ui_rect *row, const char *text, ui_font font, ui_color color) {
    ui_label(cut_right(row, ui_measure(text, font).x), text, font, color);
    cut_right(row, SPACING);
}

ui_color get_severity_color(ph_severity severity) {
    static const ui_color colors[] = {
        [PH_INFO] = COLOR_TEXT_SOFT, [PH_WARNING] = COLOR_PAUSED, [PH_ERROR] = COLOR_ERROR};
    return colors[severity];
}

const char *format_location(ph_arena *arena, const char *file, ph_place location) {
    if (!file[0] || !location.line) return file;
    if (!location.column) return ph_arena_format(arena, "%s:%u", file, location.line);
    return ph_arena_format(arena, "%s:%u:%u", file, location.line, location.column);
}
