// The editor's colours and sizes.
#ifndef PH_THEME_H
#define PH_THEME_H

#include "editor/widgets/imgui_bridge.h"

#define COLOR_NONE 0x00000000u
#define COLOR_GAP 0x0e0f12ffu // between panels
#define COLOR_BAR 0x1d1f25ffu
#define COLOR_PANEL 0x17191effu
#define COLOR_FIELD 0x111317ffu
#define COLOR_POPUP 0x262931ffu
#define COLOR_CONTROL 0x31353fffu
#define COLOR_HOVERED 0x3d424effu
#define COLOR_BORDER 0x383c47ffu
#define COLOR_SHADE 0x0e0f12dcu // behind text that lies over the scene

#define COLOR_TEXT 0xe3e6ecffu
#define COLOR_TEXT_SOFT 0xa4abb9ffu
#define COLOR_TEXT_FAINT 0x848c9cffu
#define COLOR_TEXT_DISABLED 0x4b515effu
#define COLOR_TEXT_ON_FILL 0x0e0f12ffu

#define COLOR_ACCENT 0x62a0ffffu
#define COLOR_PLAYING 0x3ecf7effu
#define COLOR_PAUSED 0xf5b53dffu
#define COLOR_X 0xe5534bffu
#define COLOR_Y 0x6cc644ffu
#define COLOR_Z 0x4c8dffffu
#define COLOR_PENDING COLOR_PAUSED
#define COLOR_SELECTED 0x62a0ff38u
#define COLOR_HOVER 0xe3e6ec10u // over any background
#define COLOR_ERROR 0xff6b66ffu

#define SPACING 8.0f
#define ROUNDING 5.0f
#define CONTROL_HEIGHT 24.0f
#define ROW_HEIGHT 22.0f
#define FONT_SIZE 15.0f
#define ICON_SIZE 16.0f

static inline ui_color with_alpha(ui_color color, uint8_t alpha) {
    return (color & 0xffffff00u) | alpha;
}

#endif
