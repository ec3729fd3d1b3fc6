#include "editor/widgets/imgui_bridge.h"

#include "editor/widgets/theme.h"

#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#include <imgui_internal.h>

#include <cmath>
#include <initializer_list>

// Embedded by cmake/editor.cmake.
extern "C" const char regular_font[], strong_font[], mono_font[], fallback_font[];
extern "C" const size_t regular_font_size, strong_font_size, mono_font_size, fallback_font_size;

namespace {

constexpr float tooltip_width = 520, menu_item_spacing = 11;

// Dear ImGui keeps one current context for the process, and so does its bridge.
struct {
    ui_desc desc;
    ImFont *fonts[UI_FONT_COUNT];
    ImVector<const char *> areas;
    bool needs_redraw;
    bool had_popup; // at the end of the previous frame
    ImRect popup_anchor;
    unsigned click_count; // releases of the left button
    char last_click[256]; // that count, a colon, and the widget that the release activated

    // The value of the widget being edited, since the caller's copy may lag or keep changing.
    ImGuiID edited;
    double number;
    char text[UI_MAX_TEXT];
    bool has_dragged;
} bridge;

ImVec2 to_imgui(ui_point point) { return {point.x, point.y}; }
ImVec2 top_left(ui_rect rect) { return {rect.x, rect.y}; }
ImVec2 bottom_right(ui_rect rect) { return {rect.x + rect.width, rect.y + rect.height}; }
ui_rect make_rect(ImVec2 at, ImVec2 size) { return {at.x, at.y, size.x, size.y}; }
ImU32 pack_color(ui_color color) { return SDL_Swap32(color); }
ImVec4 unpack_color(ui_color color) { return ImGui::ColorConvertU32ToFloat4(pack_color(color)); }
ImDrawList *get_draw_list() { return ImGui::GetWindowDrawList(); }

// Only a font that is pushed is rasterised at the display's density.
void push_font(ui_font font) {
    ImGui::PushFont(bridge.fonts[font], bridge.fonts[font]->LegacySize);
}

// Reports whether a click in the next frame would reach the widget. A popup is hidden in its first
// frame, which only measures it, and blocks clicks outside it until its last frame ends.
void report_widget(const char *area, const char *name, ui_rect rect, bool enabled = true) {
    const ImGuiWindow &root = *ImGui::GetCurrentWindowRead()->RootWindow;
    if (root.Hidden) return;
    const bool is_covered =
        (bridge.had_popup || ui_has_popup()) && !(root.Flags & ImGuiWindowFlags_Popup);
    bridge.desc.report(bridge.desc.context, area, name, rect, enabled && !is_covered);
}

void report_item(const char *name, bool enabled) {
    if (!ImGui::IsItemVisible()) return;
    const ui_rect rect = make_rect(ImGui::GetItemRectMin(), ImGui::GetItemRectSize());
    report_widget(bridge.areas.back(), name, rect, enabled);
}

void record_click(const char *area, const char *name) {
    ImFormatString(bridge.last_click, sizeof bridge.last_click, "%u:%s/%s", bridge.click_count,
                   area, name);
}

ImFont *add_font(const char *data, size_t data_size, float font_size) {
    ImFontAtlas &atlas = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    atlas.AddFontFromMemoryTTF(const_cast<char *>(data), static_cast<int>(data_size), font_size,
                               &config);
    config.MergeMode = true; // for the characters that `data` lacks
    return atlas.AddFontFromMemoryTTF(const_cast<char *>(fallback_font),
                                      static_cast<int>(fallback_font_size), font_size, &config);
}

void set_colors(ui_color color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = unpack_color(color);
}

void apply_theme() {
    bridge.fonts[UI_REGULAR] = add_font(regular_font, regular_font_size, FONT_SIZE);
    bridge.fonts[UI_STRONG] = add_font(strong_font, strong_font_size, FONT_SIZE);
    bridge.fonts[UI_MONO] = add_font(mono_font, mono_font_size, FONT_SIZE - 1);
    bridge.fonts[UI_HEADING] = add_font(strong_font, strong_font_size, FONT_SIZE + 5);
    bridge.fonts[UI_SMALL] = add_font(regular_font, regular_font_size, FONT_SIZE - 3);

    ImGuiStyle &style = ImGui::GetStyle();
    style.FontSizeBase = FONT_SIZE;
    style.FrameRounding = style.PopupRounding = style.WindowRounding = ROUNDING;
    style.WindowPadding = {SPACING + 2, SPACING};
    style.FramePadding = {SPACING, (CONTROL_HEIGHT - FONT_SIZE) / 2};
    style.ItemSpacing = {SPACING, SPACING / 2};
    style.ScrollbarSize = 12;
    style.DisabledAlpha = 0.3f;
    style.HoverFlagsForTooltipMouse =
        ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_NoSharedDelay;

    set_colors(COLOR_GAP, {ImGuiCol_WindowBg});
    set_colors(COLOR_POPUP, {ImGuiCol_PopupBg});
    set_colors(COLOR_FIELD, {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    set_colors(COLOR_CONTROL, {ImGuiCol_ScrollbarGrab});
    set_colors(COLOR_HOVERED,
               {ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered,
                ImGuiCol_ScrollbarGrabActive, ImGuiCol_TextSelectedBg});
    set_colors(COLOR_BORDER, {ImGuiCol_Border, ImGuiCol_Separator});
    set_colors(COLOR_TEXT, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
    set_colors(COLOR_TEXT_FAINT, {ImGuiCol_TextDisabled});
    set_colors(COLOR_ACCENT, {ImGuiCol_NavCursor});
    set_colors(COLOR_NONE, {ImGuiCol_ScrollbarBg});
    set_colors(with_alpha(COLOR_GAP, 0xa0), {ImGuiCol_ModalWindowDimBg});
}

void report_window(const char *name) {
    // The first frame of a popup or tooltip only measures it.
    if (ImGui::IsWindowAppearing()) bridge.needs_redraw = true;
    report_widget(name, nullptr, make_rect(ImGui::GetWindowPos(), ImGui::GetWindowSize()));
}

void enter_popup(const char *area) {
    bridge.areas.push_back(area);
    report_window(area);
}

void add_path_points(const ui_point *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) get_draw_list()->PathLineTo(to_imgui(points[i]));
}

// Call before a framed widget, and end_field after it.
ImGuiID begin_field(const char *name, ui_rect rect) {
    ImGui::SetCursorScreenPos(top_left(rect));
    ImGui::SetNextItemWidth(ImMax(rect.width, 1.0f));
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, (rect.height - ImGui::GetFontSize()) / 2);
    ImGui::PushID(name);
    return ImGui::GetID("##field");
}

void end_field(const char *name) {
    ImGui::PopID();
    ImGui::PopStyleVar();
    report_item(name, true);
}

ui_edit record_drag_edit() {
    const bool is_first = !bridge.has_dragged;
    bridge.has_dragged = true;
    return is_first ? UI_ENTERED : UI_DRAG_CONTINUED;
}

// Returns how many of the queued events this frame may process.
int count_frame_events(const ImVector<ImGuiInputEvent> &queue) {
    // A text field registers its shortcuts in its second frame, and would miss a Ctrl+A until then.
    if (ImGui::GetCurrentContext()->ActiveIdIsJustActivated && ui_is_typing()) return 0;
    // A frame has one state of the modifiers, which must be the one that a key was pressed with.
    bool has_press = false;
    for (const ImGuiInputEvent &event : queue) {
        const bool is_key = event.Type == ImGuiInputEventType_Key;
        const bool is_modifier = is_key && (event.Key.Key & ImGuiMod_Mask_);
        if (is_modifier && has_press) return queue.index_from_ptr(&event);
        has_press |= event.Type == ImGuiInputEventType_MouseWheel ||
                     (is_key && !is_modifier && event.Key.Down);
    }
    return queue.size();
}

} // namespace

bool ui_open(const ui_desc *desc) {
    bridge.desc = *desc;
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.LogFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false; // blinking would keep an idle editor awake
    ImGui::GetCurrentContext()->ConfigNavWindowingKeyNext = ImGuiKey_None;
    ImGui::GetCurrentContext()->ConfigNavWindowingKeyPrev = ImGuiKey_None;
    apply_theme();
    if (!ImGui_ImplOpenGL3_Init("#version 330 core")) {
        ImGui::DestroyContext();
        return false;
    }
    ImGui_ImplSDL2_InitForOpenGL(desc->window, desc->gl);
    ImGui_ImplSDL2_SetGamepadMode(ImGui_ImplSDL2_GamepadMode_Manual, nullptr, 0);
    // Grabbing the pointer would keep it from a debugger that stops the editor.
    ImGui_ImplSDL2_SetMouseCaptureMode(ImGui_ImplSDL2_MouseCaptureMode_Disabled);
    return true;
}

void ui_close() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    bridge.areas.clear();
    ImGui::DestroyContext();
}

void ui_handle_event(const SDL_Event *event) {
    if (event->type == SDL_MOUSEMOTION) {
        ImGui::GetIO().AddMousePosEvent(static_cast<float>(event->motion.x) / bridge.desc.zoom,
                                        static_cast<float>(event->motion.y) / bridge.desc.zoom);
    } else {
        ImGui_ImplSDL2_ProcessEvent(event);
    }
}

ui_rect ui_begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGuiIO &io = ImGui::GetIO();
    const float zoom = bridge.desc.zoom;
    io.DisplaySize = {io.DisplaySize.x / zoom, io.DisplaySize.y / zoom};
    io.DisplayFramebufferScale = {io.DisplayFramebufferScale.x * zoom,
                                  io.DisplayFramebufferScale.y * zoom};
    bridge.needs_redraw = false;
    bridge.had_popup = ui_has_popup();
    if (!ImGui::IsAnyItemActive()) bridge.has_dragged = false;
    ImVector<ImGuiInputEvent> &queue = ImGui::GetCurrentContext()->InputEventsQueue;
    const ImVector<ImGuiInputEvent> events = queue;
    const int first_delayed = count_frame_events(events);
    queue.shrink(first_delayed);
    ImGui::NewFrame();
    for (int i = first_delayed; i < events.size(); i++) queue.push_back(events[i]);
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left))
        ImFormatString(bridge.last_click, sizeof bridge.last_click, "%u:", ++bridge.click_count);

    const ImVec2 size = {ImCeil(io.DisplaySize.x), ImCeil(io.DisplaySize.y)};
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(size);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("window", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(3);
    bridge.areas.push_back("window");
    return make_rect({0, 0}, size);
}

void ui_end_frame() {
    if (bridge.click_count > 0) report_widget("click", bridge.last_click, {});
    if (ui_is_typing()) report_widget("typing", nullptr, {});
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) report_widget("dragging", nullptr, {});
    bridge.areas.pop_back();
    ImGui::End();
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool ui_needs_redraw() {
    return bridge.needs_redraw || bridge.had_popup != ui_has_popup() ||
           !ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

// WantTextInput lags by a frame, in which the first characters would trigger shortcuts.
bool ui_is_typing() {
    const ImGuiContext &context = *ImGui::GetCurrentContext();
    return context.ActiveId && context.InputTextState.ID == context.ActiveId;
}

void ui_stop_typing() {
    if (ui_is_typing() && !ImGui::IsAnyMouseDown()) ImGui::ClearActiveID();
}

bool ui_captures_pointer() {
    // A press on an area's background counts as an active item too.
    const ImGuiContext &context = *ImGui::GetCurrentContext();
    const bool on_widget = context.ActiveId != 0 && context.ActiveIdWindow &&
                           context.ActiveId != context.ActiveIdWindow->MoveId;
    return ui_has_popup() || (on_widget && ImGui::IsAnyMouseDown());
}

// Layout

ui_rect ui_begin_area(const char *name, ui_rect rect, ui_color background, float padding) {
    ImGui::SetCursorScreenPos(top_left(rect));
    ImGui::PushStyleColor(ImGuiCol_ChildBg, pack_color(background));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {padding, padding});
    ImGui::BeginChild(name, {ImMax(rect.width, 1.0f), ImMax(rect.height, 1.0f)},
                      ImGuiChildFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    bridge.areas.push_back(name);
    report_widget(name, nullptr, rect);
    return make_rect(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail());
}

void ui_end_area() {
    bridge.areas.pop_back();
    ImGui::EndChild();
}

ui_rect ui_reserve(ui_point size) {
    if (size.x == 0) size.x = ImGui::GetContentRegionAvail().x;
    ImGui::Dummy(to_imgui(size));
    return make_rect(ImGui::GetItemRectMin(), to_imgui(size));
}

void ui_continue_below(float y) {
    const ImVec2 at = {ImGui::GetCursorStartPos().x + ImGui::GetWindowPos().x, y};
    ImGui::SetCursorScreenPos(at);
    ImGui::Dummy({0, 0});
    ImGui::SetCursorScreenPos(at);
}

ui_rows ui_list(uint32_t count, float row_height, bool follow) {
    const bool at_end = ImGui::GetScrollY() >= ImGui::GetScrollMaxY();
    const float rows = static_cast<float>(count);
    ui_rect rect = ui_reserve({0, rows * row_height});
    if (follow && at_end) ImGui::SetScrollHereY(1);
    rect.height = row_height;
    const float first = (get_draw_list()->GetClipRectMin().y - rect.y) / row_height;
    const float end = (get_draw_list()->GetClipRectMax().y - rect.y) / row_height + 1;
    return {static_cast<uint32_t>(ImClamp(first, 0.0f, rows)),
            static_cast<uint32_t>(ImClamp(end, 0.0f, rows)), rect};
}

void ui_scroll_to(ui_rect rect) {
    ImGui::ScrollToRect(ImGui::GetCurrentWindow(), {top_left(rect), bottom_right(rect)},
                        ImGuiScrollFlags_KeepVisibleEdgeY | ImGuiScrollFlags_NoScrollParent);
}

// Popups

void ui_open_popup(const char *name, ui_rect anchor) {
    bridge.popup_anchor = {top_left(anchor), bottom_right(anchor)};
    ImGui::OpenPopup(name);
}

bool ui_popup_is_open(const char *name) { return ImGui::IsPopupOpen(name); }

bool ui_has_popup() { return !ImGui::GetCurrentContext()->OpenPopupStack.empty(); }

bool ui_begin_popup(const char *name) {
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, FLT_MAX}); // not a combo box's 8 rows
    ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, 2 * SPACING);    // between a menu's columns
    const bool is_open = ImGui::BeginComboPopup(ImGui::GetID(name), bridge.popup_anchor, 0);
    ImGui::PopStyleVar();
    if (is_open) enter_popup("popup");
    return is_open;
}

bool ui_begin_modal(const char *name) {
    ImGui::SetNextWindowPos(bridge.popup_anchor.Min);
    ImGui::SetNextWindowSize({bridge.popup_anchor.GetWidth(), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {2.5f * SPACING, 2.5f * SPACING});
    const bool is_open = ImGui::BeginPopupModal(
        name, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    if (!is_open) return false;
    ImGui::GetCurrentContext()->DimBgRatio = 1; // a fade would need frames without input
    enter_popup(name);
    return true;
}

void ui_end_popup(bool closes) {
    if (closes || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    bridge.areas.pop_back();
    (ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_Modal ? ImGui::EndPopup
                                                               : ImGui::EndCombo)();
}

bool ui_menu_item(const char *name, const char *title, const char *shortcut, bool enabled,
                  ui_rect *icon_rect) {
    *icon_rect = make_rect(ImGui::GetCursorScreenPos(), {ICON_SIZE, ICON_SIZE});
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, menu_item_spacing);
    const bool clicked = ImGui::MenuItemEx(title, "   ", shortcut, false, enabled);
    ImGui::PopStyleVar();
    report_item(name, enabled);
    if (clicked) record_click(bridge.areas.back(), name);
    return clicked;
}

void ui_menu_separator() {
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, menu_item_spacing);
    ImGui::Separator();
    ImGui::PopStyleVar();
}

bool ui_enter_pressed() {
    return ImGui::IsKeyPressed(ImGuiKey_Enter, false) ||
           ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false);
}

int ui_get_arrow_step() {
    return ImGui::IsKeyPressed(ImGuiKey_DownArrow) - ImGui::IsKeyPressed(ImGuiKey_UpArrow);
}

// Widgets

void ui_report(const char *name, ui_rect rect) { report_widget(bridge.areas.back(), name, rect); }

ui_interaction ui_invisible_button(const char *name, ui_rect rect, bool enabled) {
    const ImGuiContext &context = *ImGui::GetCurrentContext();
    ImGui::SetCursorScreenPos(top_left(rect));
    const bool clicked =
        ImGui::InvisibleButton(name, {ImMax(rect.width, 1.0f), ImMax(rect.height, 1.0f)});
    report_item(name, enabled);
    const bool hovered = ImGui::IsItemHovered();
    // The frame of the release may also contain the drag's final movement.
    const bool held = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
    const bool tooltip_due = hovered && !held && ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip);
    if (hovered && !held && !tooltip_due) bridge.needs_redraw = true;
    ui_interaction interaction = {};
    interaction.tooltip_due = tooltip_due;
    interaction.pointer = {context.IO.MousePos.x, context.IO.MousePos.y};
    interaction.shift_down = context.IO.KeyShift;
    interaction.ctrl_down = context.IO.KeyCtrl;
    if (hovered) interaction.wheel = {context.IO.MouseWheelH, context.IO.MouseWheel};
    if (!enabled) return interaction;
    if (clicked) record_click(bridge.areas.back(), name);
    interaction.hovered = hovered;
    interaction.is_pressed = held;
    interaction.clicked = clicked;
    interaction.pressed = ImGui::IsItemActivated();
    interaction.double_clicked = hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    interaction.right_clicked = hovered && ImGui::IsMouseReleased(ImGuiMouseButton_Right);
    interaction.dragged = held && ImGui::IsMouseDragPastThreshold(ImGuiMouseButton_Left);
    if (interaction.is_pressed && ImGui::IsMousePosValid()) {
        interaction.drag = {context.IO.MousePos.x - context.ActiveIdClickOffset.x - rect.x,
                            context.IO.MousePos.y - context.ActiveIdClickOffset.y - rect.y};
    }
    return interaction;
}

bool ui_text_field(const char *name, ui_rect rect, const char *hint, char *text, size_t size) {
    begin_field(name, rect);
    const bool changed =
        ImGui::InputTextWithHint("##field", hint, text, size, ImGuiInputTextFlags_EscapeClearsAll);
    end_field(name);
    return changed;
}

ui_edit ui_text_entry(const char *name, ui_rect rect, char *text) {
    const ImGuiID id = begin_field(name, rect);
    char buffer[UI_MAX_TEXT];
    ImStrncpy(buffer, bridge.edited == id ? bridge.text : text, sizeof buffer);
    ImGui::InputText("##field", buffer, sizeof buffer, ImGuiInputTextFlags_AutoSelectAll);
    end_field(name);
    if (ImGui::IsItemActive()) {
        bridge.edited = id;
        ImStrncpy(bridge.text, buffer, sizeof bridge.text);
        return UI_EDITING;
    }
    if (bridge.edited == id) bridge.edited = 0;
    if (!ImGui::IsItemDeactivated()) return UI_IDLE;
    if (!ImGui::IsItemDeactivatedAfterEdit() || ImGui::IsKeyDown(ImGuiKey_Escape)) {
        return UI_CANCELLED;
    }
    ImStrncpy(text, buffer, sizeof buffer);
    return UI_ENTERED;
}

ui_edit ui_number_field(const char *name, ui_rect rect, ui_number *number) {
    const ImGuiID id = begin_field(name, rect);
    const bool was_typed = ImGui::GetCurrentContext()->TempInputId == id;
    double value = bridge.edited == id ? bridge.number : number->value;
    // Typing starts with full precision. Otherwise the caller's `display_text` is shown.
    const bool starts_typing = ImGui::GetCurrentContext()->NavActivateId == id ||
                               (bridge.edited == id && !bridge.has_dragged);
    const char *format = starts_typing ? "%.10g" : number->display_text;
    for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered}) {
        ImGui::PushStyleColor(part, 0);
    }
    const bool changed =
        ImGui::DragScalar("##field", ImGuiDataType_Double, &value, static_cast<float>(number->step),
                          &number->min, &number->max, format, ImGuiSliderFlags_NoRoundToFormat);
    ImGui::PopStyleColor(2);
    end_field(name);

    const bool is_typed = was_typed || ImGui::TempInputIsActive(id);
    if (ImGui::IsItemHovered() && !is_typed) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActive()) {
        bridge.edited = id;
        bridge.number = number->value = value;
        number->is_dragged = !is_typed;
        return changed && !is_typed ? record_drag_edit() : UI_EDITING;
    }
    if (bridge.edited == id) bridge.edited = 0;
    if (!is_typed || !ImGui::IsItemDeactivatedAfterEdit()) return UI_IDLE;
    if (ImGui::IsKeyDown(ImGuiKey_Escape)) return UI_CANCELLED;
    number->value = value;
    return UI_ENTERED;
}

ui_edit ui_color_picker(const char *name, float width, float color[3]) {
    begin_field(name, make_rect(ImGui::GetCursorScreenPos(), {width, CONTROL_HEIGHT}));
    const bool changed =
        ImGui::ColorPicker3("##field", color,
                            ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoInputs |
                                ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_NoLabel);
    end_field(name);
    return changed ? record_drag_edit() : UI_IDLE;
}

void ui_focus_next() {
    // A field that reopens with its last text would keep its cursor, instead of selecting the text.
    if (!ImGui::IsAnyItemActive()) ImGui::GetCurrentContext()->InputTextState.ID = 0;
    ImGui::SetKeyboardFocusHere();
}

void ui_paragraph(const char *text, ui_font font, ui_color color) {
    const bool in_tooltip = ImGui::GetCurrentWindowRead()->Flags & ImGuiWindowFlags_Tooltip;
    push_font(font);
    ImGui::PushStyleColor(ImGuiCol_Text, pack_color(color));
    ImGui::PushTextWrapPos(in_tooltip ? tooltip_width : 0);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void ui_same_line() { ImGui::SameLine(); }

void ui_begin_tooltip() {
    ImGui::BeginTooltip();
    report_window("tooltip");
}

void ui_end_tooltip() { ImGui::EndTooltip(); }

bool ui_pointer_is_down() { return ImGui::IsMouseDown(ImGuiMouseButton_Left); }

bool ui_pointer_is_in(ui_rect rect) {
    return ImGui::IsMouseHoveringRect(top_left(rect), bottom_right(rect));
}

bool ui_is_right_clicked(ui_rect rect) {
    return ImGui::IsMouseReleased(ImGuiMouseButton_Right) && ImGui::IsWindowHovered() &&
           ui_pointer_is_in(rect);
}

void ui_set_pointer(ui_pointer pointer) {
    ImGui::SetMouseCursor(pointer == UI_POINTER_RESIZE_X ? ImGuiMouseCursor_ResizeEW
                                                         : ImGuiMouseCursor_ResizeNS);
}

// Drawing

void ui_push_clip(ui_rect rect) { ImGui::PushClipRect(top_left(rect), bottom_right(rect), true); }

void ui_pop_clip() { ImGui::PopClipRect(); }

void ui_fill(ui_rect rect, ui_color color, float rounding) {
    get_draw_list()->AddRectFilled(top_left(rect), bottom_right(rect), pack_color(color), rounding);
}

void ui_outline(ui_rect rect, ui_color color, float rounding, float thickness) {
    ImRect line(top_left(rect), bottom_right(rect));
    line.Expand((1 - thickness) / 2);
    get_draw_list()->AddRect(line.Min, line.Max, pack_color(color), rounding, thickness);
}

void ui_disc(ui_point centre, float radius, ui_color color) {
    get_draw_list()->AddCircleFilled(to_imgui(centre), radius, pack_color(color), 24);
}

void ui_polygon(const ui_point *points, uint32_t count, ui_color color) {
    add_path_points(points, count);
    get_draw_list()->PathFillConvex(pack_color(color));
}

void ui_stroke(const ui_point *points, uint32_t count, ui_color color, float thickness) {
    add_path_points(points, count);
    get_draw_list()->PathStroke(pack_color(color), thickness);
}

void ui_image(uint32_t texture, ui_rect rect) {
    get_draw_list()->AddImage(ImTextureID{texture}, top_left(rect), bottom_right(rect), {0, 1},
                              {1, 0});
}

ui_point ui_measure(const char *text, ui_font font) {
    push_font(font);
    const ImVec2 size = ImGui::CalcTextSize(text);
    ImGui::PopFont();
    return {size.x, size.y};
}

bool ui_label(ui_rect rect, const char *text, ui_font font, ui_color color) {
    push_font(font);
    ImGui::PushStyleColor(ImGuiCol_Text, pack_color(color));
    const ImVec2 size = ImGui::CalcTextSize(text);
    const ImVec2 min = {rect.x, rect.y + ImFloor((rect.height - ImGui::GetFontSize()) / 2)};
    const ImVec2 max = {rect.x + rect.width + 1, rect.y + rect.height};
    // An explicit end keeps "##" from being read as the start of an id.
    ImGui::RenderTextEllipsis(get_draw_list(), min, max, max.x, text, text + strlen(text), &size);
    ImGui::PopStyleColor();
    ImGui::PopFont();
    return size.x > max.x - min.x;
}
