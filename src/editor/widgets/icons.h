// Icons are drawn as shapes, so they are sharp at any scale.
#ifndef PH_ICONS_H
#define PH_ICONS_H

#include "editor/widgets/imgui_bridge.h"

#include <playhead/error.h>

typedef enum icon {
    ICON_NONE,
#define ICON(id, ...) ICON_##id,
#include "editor/widgets/icon_list.h"
#undef ICON
    ICON_COUNT,
} icon;

// ICON_SIZE square, in the middle of `rect`.
void icon_draw(icon id, ui_rect rect, ui_color color);
icon get_severity_icon(ph_severity severity);

#endif
