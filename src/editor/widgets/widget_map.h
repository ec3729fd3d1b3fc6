// Where each named widget is, kept in a file for scripts that drive the window with real clicks.
#ifndef PH_WIDGET_MAP_H
#define PH_WIDGET_MAP_H

#include "base/allocation.h"
#include "editor/widgets/imgui_bridge.h"

#include <playhead/value.h>

typedef struct widget_map {
    const char *path; // NULL: no map is written
    float zoom;       // SDL coordinates per point
    ph_arena frame;
    ARRAY(ph_member) widgets;
    ph_buffer written;
} widget_map;

// As ui_desc's `report`, with the map for its context.
void widget_map_add(void *context, const char *area, const char *name, ui_rect rect, bool enabled);
// Call once a frame is on the screen. It replaces the file, whole, if anything changed.
void widget_map_publish(widget_map *map);
void widget_map_free(widget_map *map);

#endif
