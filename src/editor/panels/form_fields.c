// A widget for each kind of value, and the edits that it sends.
#include "base/integer_values.h"
#include "base/strings.h"
#include "editor/edit_actions.h"
#include "editor/panels/form_view.h"
#include "editor/widgets/widgets.h"

#include <float.h>

#define AXIS_GAP 3.0f
#define SWATCH_WIDTH 26.0f
#define CHECKBOX_SIZE 18.0f
#define PICKER_WIDTH 216.0f

// Values

// Returns a copy of `root` with `part` at the dotted `path`. A NULL `part` removes the array item
// there.
static ph_value replace_at_path(ph_arena *arena, ph_value root, const char *path,
                                const ph_value *part) {
    if (!path[0]) return *part;
    const size_t length = strcspn(path, ".");
    const char *step = ph_arena_text(arena, path, length);
    const char *rest = path + length + (path[length] == '.');
    if (root.kind == PH_VALUE_ARRAY) {
        ph_value *items = PH_ARENA_NEW(arena, ph_value, root.count);
        const unsigned long index = strtoul(step, NULL, 10);
        uint32_t count = 0;
        for (uint32_t i = 0; i < root.count; i++) {
            if (i == index && !part && !rest[0]) continue;
            items[count++] =
                i == index ? replace_at_path(arena, root.items[i], rest, part) : root.items[i];
        }
        return ph_value_array(items, count);
    }
    const ph_member member =
        MEMBER(step, replace_at_path(arena, get_value(&root, step), rest, part));
    return table_with(arena, root.kind == PH_VALUE_TABLE ? root : ph_value_table(NULL, 0), member);
}

static ph_value get_target_value(const ph_value *row, uint32_t target) {
    const ph_value values = get_array(row, "values");
    return target < values.count ? values.items[target] : (ph_value){0};
}

ph_value field_get_value(const form_field *field) {
    return get_target_value(field->row, field->targets.count - 1);
}

static bool is_mixed(const form_field *field, const char *axis) {
    const ph_value last = field_get_value(field), primary = get_value(&last, axis);
    for (uint32_t i = 0; i + 1 < field->targets.count; i++) {
        const ph_value value = get_target_value(field->row, i), other = get_value(&value, axis);
        if (!ph_value_equal(&other, &primary)) return true;
    }
    return false;
}

const char *summarize_value(ph_arena *arena, const ph_value *value) {
    enum { MAX_ITEMS = 6 };
    switch (value->kind) {
    case PH_VALUE_NONE: return "none";
    case PH_VALUE_BOOL: return value->boolean ? "true" : "false";
    case PH_VALUE_INTEGER: return ph_arena_format(arena, "%lld", (long long)value->integer);
    case PH_VALUE_NUMBER: return ph_arena_format(arena, "%.5g", value->number);
    case PH_VALUE_TEXT: return value->text;
    case PH_VALUE_ARRAY:
    case PH_VALUE_TABLE: break;
    }
    const bool is_array = value->kind == PH_VALUE_ARRAY;
    const char *text = "";
    for (uint32_t i = 0; i < PH_MIN(value->count, MAX_ITEMS); i++) {
        text = ph_arena_format(
            arena, "%s%s%s%s%s", text, i ? ", " : "", is_array ? "" : value->members[i].key,
            is_array ? "" : " = ",
            summarize_value(arena, is_array ? &value->items[i] : &value->members[i].value));
    }
    return ph_arena_format(arena, "%c%s%s%c", is_array ? '[' : '{', text,
                           value->count > MAX_ITEMS ? ", …" : "", is_array ? ']' : '}');
}

// Edits

// `parts` has one value per target, or is NULL to remove the item.
static void send_parts(editor *e, const form_field *field, const ph_value *parts, bool merges) {
    ph_edit *edits = PH_ARENA_NEW(&e->scratch, ph_edit, field->targets.count);
    for (uint32_t i = 0; i < field->targets.count; i++) {
        edits[i] =
            (ph_edit){get_text(&field->targets.items[i], ""), get_text(field->row, "key"),
                      replace_at_path(&e->scratch, get_target_value(field->array_row, i),
                                      get_text(field->row, "path"), parts ? &parts[i] : NULL)};
    }
    edits_send(e, edits, field->targets.count, merges);
}

void field_set(editor *e, const form_field *field, int axis, ph_value value, bool merges) {
    const char *path = axis == ALL_AXES ? "" : ph_arena_format(&e->scratch, "%d", axis);
    ph_value *parts = PH_ARENA_NEW(&e->scratch, ph_value, field->targets.count);
    for (uint32_t i = 0; i < field->targets.count; i++) {
        parts[i] = replace_at_path(&e->scratch, get_target_value(field->row, i), path, &value);
    }
    send_parts(e, field, parts, merges);
}

void field_remove_item(editor *e, const form_field *field) { send_parts(e, field, NULL, false); }

static void append_item(editor *e, const form_field *field, ph_value item) {
    ph_value *lists = PH_ARENA_NEW(&e->scratch, ph_value, field->targets.count);
    for (uint32_t i = 0; i < field->targets.count; i++) {
        const ph_value value = get_target_value(field->row, i), old = get_array(&value, "");
        ph_value *items = PH_ARENA_NEW(&e->scratch, ph_value, old.count + 1);
        for (uint32_t k = 0; k < old.count; k++) items[k] = old.items[k];
        items[old.count] = item;
        lists[i] = ph_value_array(items, old.count + 1);
    }
    send_parts(e, field, lists, false);
}

// Numbers

static ui_number make_number(const form_field *field, const char *axis) {
    const ph_value *row = field->row, value = field_get_value(field);
    const double above = get_number_or(row, "above", -DBL_MAX);
    ui_number n = {.value = get_number_or(&value, axis, (double)parse_large_integer(&value)),
                   .min = get_number_or(row, "min", above),
                   .max = get_number_or(row, "max", DBL_MAX)};
    const double span = n.max - n.min;
    n.step = span <= 1000 ? span / 250 : fmax(fabs(n.value) / 200, 0.02);
    if (text_equal(get_text(row, "kind"), "color")) n.step = 0.004;
    if (strstr(get_text(row, "unit"), "°") && span > 1000) n.step = 0.5;
    if (text_equal(get_text(row, "kind"), "integer")) n.step = fmax(n.step, 0.1);
    if (above > -DBL_MAX) n.min += 0.001;
    return n;
}

// Rounds to the decimal digit that a one-point drag changes, to keep numbers in files short.
static double round_to_step(const ui_number *n) {
    const double per_unit = pow(10, -floor(log10(fmin(fmax(n->step, 1e-9), 1))));
    return fmin(fmax(round(n->value * per_unit) / per_unit, n->min), n->max);
}

// Uses as many decimals as fit in `width`, without trailing zeros.
static const char *format_number(ph_arena *arena, double value, float width) {
    if (fabs(value) >= 1e7) return ph_arena_format(arena, "%.3g", value);
    const int digits = width > 100 ? 6 : width > 56 ? 4 : 3;
    const int decimals = PH_MAX(digits - 1 - (int)log10(fmax(fabs(value), 1)), 0);
    char *text = ph_arena_format(arena, "%.*f", decimals, value);
    char *end = text + strlen(text);
    while (decimals > 0 && end[-1] == '0') end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    return text_equal(text, "-0") ? "0" : text;
}

static void draw_number(editor *e, const form_field *field, int axis, ui_rect rect) {
    const char *axis_key = axis == ALL_AXES ? "" : ph_arena_format(&e->scratch, "%d", axis);
    ui_number n = make_number(field, axis_key);
    const bool mixed = is_mixed(field, axis_key);
    n.display_text = mixed ? "—" : format_number(&e->scratch, n.value, rect.width);
    ui_fill(rect, COLOR_FIELD, ROUNDING);
    if (axis == ALL_AXES && n.max > n.min && n.max - n.min <= 1000 && !mixed) {
        ui_rect bar = rect;
        bar.width *= ph_clamp((float)((n.value - n.min) / (n.max - n.min)), 0, 1);
        if (bar.width >= 1) ui_fill(bar, with_alpha(COLOR_ACCENT, 0x30), ROUNDING);
    }
    if (axis != ALL_AXES && field_get_value(field).count == 3) {
        static const ui_color colors[] = {COLOR_X, COLOR_Y, COLOR_Z};
        ui_fill((ui_rect){rect.x, rect.y + 5, 2, rect.height - 10}, colors[axis], 1);
    }
    const char *name =
        ph_arena_format(&e->scratch, "%s%s%s", field->name, *axis_key ? "." : "", axis_key);
    if (axis != ALL_AXES) form_draw_field_menu(e, field, axis, rect);
    const ui_edit edit = ui_number_field(name, rect, &n);
    const char *unit = get_text(field->row, "unit");
    if (axis == ALL_AXES && edit == UI_IDLE &&
        rect.width > 2 * ui_measure(unit, UI_REGULAR).x + 70) {
        cut_right(&rect, SPACING - 2);
        label_right(&rect, unit, UI_REGULAR, COLOR_TEXT_FAINT);
    }
    if (edit != UI_ENTERED && edit != UI_DRAG_CONTINUED) return;
    const double value = n.is_dragged ? round_to_step(&n) : n.value;
    const bool is_integer =
        text_equal(get_text(field->row, "kind"), "integer") && fabs(value) < 0x1p63;
    field_set(e, field, axis,
              is_integer ? ph_value_integer(llround(value)) : ph_value_number(value),
              edit == UI_DRAG_CONTINUED);
}

static void draw_vector(editor *e, const form_field *field, ui_rect rect) {
    const ph_value value = field_get_value(field);
    if (value.kind != PH_VALUE_ARRAY) {
        draw_number(e, field, ALL_AXES, rect);
        return;
    }
    const int axes = (int)PH_MIN(value.count, 4);
    for (int axis = 0; axis < axes; axis++) {
        const float remaining = (float)(axes - axis);
        draw_number(e, field, axis,
                    cut_left(&rect, floorf((rect.width - (remaining - 1) * AXIS_GAP) / remaining)));
        cut_left(&rect, AXIS_GAP);
    }
}

// Colours are linear, and may be brighter than white. The picker shows their hue, in sRGB.

static float to_srgb(float linear) {
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

static float to_linear(float srgb) {
    return srgb <= 0.04045f ? srgb / 12.92f : powf((srgb + 0.055f) / 1.055f, 2.4f);
}

// Normalizes `value` into `srgb`, and returns the brightness that it divided by.
static float get_display_color(const ph_value *value, float srgb[3]) {
    static const char *const axes[] = {"0", "1", "2"};
    float brightest = 1;
    for (int i = 0; i < 3; i++) {
        srgb[i] = ph_max((float)get_number_or(value, axes[i], 0), 0);
        brightest = ph_max(brightest, srgb[i]);
    }
    for (int i = 0; i < 3; i++) srgb[i] = to_srgb(srgb[i] / brightest);
    return brightest;
}

ui_color get_swatch_color(const ph_value *value) {
    float srgb[3];
    get_display_color(value, srgb);
    ui_color color = 0xff;
    for (int i = 0; i < 3; i++)
        color |= (uint32_t)lroundf(ph_min(srgb[i], 1) * 255) << (24 - 8 * i);
    return color;
}

static void draw_picker(editor *e, const form_field *field) {
    popup_state *p = &e->popup;
    if (!ui_begin_popup(field->name)) return;
    const ui_edit edit = ui_color_picker("color", PICKER_WIDTH, p->color);
    ui_end_popup(false);
    if (edit == UI_IDLE) return;
    float linear[3];
    for (int i = 0; i < 3; i++)
        linear[i] = roundf(to_linear(p->color[i]) * p->brightness * 1000) / 1000;
    field_set(e, field, ALL_AXES, ph_value_floats(&e->scratch, linear, 3),
              edit == UI_DRAG_CONTINUED);
}

static void draw_color(editor *e, const form_field *field, ui_rect rect) {
    const ph_value value = field_get_value(field);
    const ui_rect swatch = cut_left(&rect, SWATCH_WIDTH);
    cut_left(&rect, AXIS_GAP);
    const ui_interaction interaction = ui_invisible_button(field->name, swatch, true);
    ui_fill(swatch, get_swatch_color(&value), ROUNDING);
    ui_outline(swatch, interaction.hovered ? COLOR_TEXT : COLOR_BORDER, ROUNDING, 1);
    if (interaction.clicked) {
        e->popup.brightness = get_display_color(&value, e->popup.color);
        ui_open_popup(field->name, swatch);
    }
    draw_picker(e, field);
    draw_vector(e, field, rect);
}

// Other kinds

static void draw_bool(editor *e, const form_field *field, ui_rect rect) {
    const ph_value value = field_get_value(field);
    const bool mixed = is_mixed(field, ""), on = get_bool(&value, "") && !mixed;
    const ui_rect box = rect_centred(cut_left(&rect, CHECKBOX_SIZE), CHECKBOX_SIZE, CHECKBOX_SIZE);
    const ui_interaction interaction = ui_invisible_button(field->name, box, true);
    ui_fill(box, on ? COLOR_ACCENT : COLOR_FIELD, ROUNDING - 1);
    if (!on)
        ui_outline(box, interaction.hovered ? COLOR_TEXT_FAINT : COLOR_BORDER, ROUNDING - 1, 1);
    if (on) icon_draw(ICON_CHECK, box, COLOR_TEXT_ON_FILL);
    if (mixed) ui_fill(rect_centred(box, 8, 2), COLOR_TEXT_SOFT, 0);
    if (interaction.clicked) field_set(e, field, ALL_AXES, ph_value_bool(!on), false);
}

static void draw_text(editor *e, const form_field *field, ui_rect rect) {
    const ph_value value = field_get_value(field);
    char text[UI_MAX_TEXT];
    TEXT_COPY(text, is_mixed(field, "") ? "—" : get_text(&value, ""));
    if (ui_text_entry(field->name, rect, text) == UI_ENTERED) {
        field_set(e, field, ALL_AXES, ph_value_text(text), false);
    }
}

static chooser make_chooser(const form_field *field, bool opens, ui_rect anchor) {
    const char *kind = get_text(field->row, "refers_to");
    return (chooser){field->name,
                     opens,
                     anchor,
                     .hint = kind[0] ? "Search" : NULL,
                     .choices = get_array(field->row, "options"),
                     .kind = kind[0] ? kind : NULL,
                     .lists_files = is_file_kind_name(kind)};
}

static void draw_choice(editor *e, const form_field *field, ui_rect rect) {
    const ph_value value = field_get_value(field);
    const char *text = is_mixed(field, "") ? "—" : summarize_value(&e->scratch, &value);
    // A path is seldom short enough for the field, and its end is what identifies it.
    if (is_file_kind_name(get_text(field->row, "refers_to"))) text = basename(text);
    const ui_color color = value.kind ? COLOR_TEXT : COLOR_TEXT_FAINT;
    chooser c = make_chooser(field, dropdown_draw(field->name, rect, text, color), rect);
    c.offers_none = c.kind && !get_text(field->row, "path")[0];
    c.current = get_text(&value, "");
    const char *choice = chooser_draw(e, &c);
    if (choice) field_set(e, field, ALL_AXES, text_or_null(choice), false);
}

static void draw_count(editor *e, const form_field *field, ui_rect rect) {
    const uint32_t count = field_get_value(field).count;
    ui_label(rect, ph_arena_format(&e->scratch, "%u item%s", count, count == 1 ? "" : "s"),
             UI_REGULAR, COLOR_TEXT_FAINT);
}

static void draw_list(editor *e, const form_field *field, ui_rect rect) {
    const ui_rect anchor = rect;
    const bool adds =
        icon_button(field->name, ICON_ADD, "Add an item", cut_right(&rect, rect.height));
    draw_count(e, field, rect);
    const chooser c = make_chooser(field, adds, anchor);
    const char *choice = c.kind ? chooser_draw(e, &c) : NULL;
    if (choice) append_item(e, field, ph_value_text(choice));
    if (adds && !c.kind) append_item(e, field, get_value(field->row, "item"));
}

void field_draw(editor *e, const form_field *field, ui_rect rect) {
    static const struct {
        const char *kind;
        void (*draw)(editor *e, const form_field *field, ui_rect rect);
    } widgets[] = {
        {"bool", draw_bool},     {"integer", draw_vector}, {"number", draw_vector},
        {"vector", draw_vector}, {"color", draw_color},    {"text", draw_text},
        {"option", draw_choice}, {"name", draw_choice},    {"list", draw_list},
        {"array", draw_count},
    };
    for (size_t i = 0; i < PH_COUNT(widgets); i++) {
        if (text_equal(widgets[i].kind, get_text(field->row, "kind")))
            widgets[i].draw(e, field, rect);
    }
}
