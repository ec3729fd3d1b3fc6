// The viewport's overlays, as lines.
#ifndef PH_OVERLAY_BUILDER_H
#define PH_OVERLAY_BUILDER_H

#include "workbench/viewport/viewport_model.h"

typedef struct overlay_builder {
    line_list *lines;
    const ph_frame *frame;
    const ph_camera *camera;
} overlay_builder;

// Returns the view's height in metres at the depth of `point`.
float get_view_height(const ph_camera *camera, ph_vec3 point);
// Returns the grid spacing in metres: a power of ten suited to the view.
float get_cell_size(const ph_camera *camera);
// Returns the world radius that gives a light's marker a constant size on screen.
float light_mark_radius(const ph_camera *camera, ph_vec3 position);

void overlay_add_grid(const overlay_builder *builder);
void overlay_add_lights(const overlay_builder *builder);
void overlay_add_query_result(const overlay_builder *builder, const viewport_query_result *s);

// trail_overlay.c

// Returns the watch of the selected object's position. Its target is "" if no object is selected.
watch_expression trail_get_watch(const ph_workbench *workbench);
// Draws the known points of its path and requests the rest. Draws nothing during live play.
void overlay_add_trail(const overlay_builder *builder, ph_workbench *workbench);

#endif
