// A workbench's viewport: its camera, and the overlays that an editor draws over the scene. Neither
// affects the simulation or a file.
#ifndef PLAYHEAD_VIEWPORT_H
#define PLAYHEAD_VIEWPORT_H

#include <playhead/render.h>
#include <playhead/workbench.h>

typedef enum ph_overlay {
    PH_OVERLAY_GRID, // these two are left out of a running game's own camera
    PH_OVERLAY_LIGHTS,
    PH_OVERLAY_COLLIDERS,
    PH_OVERLAY_TRIGGERS,
    PH_OVERLAY_CONTACTS,
    PH_OVERLAY_LINES, // the game's debug lines
    PH_OVERLAY_TRAIL, // the selected object's path, except while the user plays live
    PH_OVERLAY_COUNT,
} ph_overlay;

/// As the `overlays` command spells it.
PH_API const char *ph_overlay_name(ph_overlay overlay);

typedef struct ph_viewport {
    const ph_frame *frame;
    ph_view view;    // give it a size, and draw `frame` with it
    uint64_t serial; // changes whenever that image would

    bool shows[PH_OVERLAY_COUNT];
    float grid_cell; // in metres

    bool has_pivot; // an object or a light is selected
    ph_vec3 pivot;  // where the last one selected is
    ph_quat pivot_rotation;
} ph_viewport;

/// Valid until the next pump or call. During play the overlays lag a selection change by one pump,
/// since they come from the host.
PH_API const ph_viewport *ph_workbench_viewport(ph_workbench *workbench);

/// The free camera while it is in use, and otherwise the frame's.
PH_API ph_camera ph_workbench_camera(ph_workbench *workbench);
PH_API bool ph_workbench_camera_is_free(const ph_workbench *workbench);
/// Like the `view` command but immediate, for gestures: switches to this free camera. A play has
/// its own free camera, so Stop restores the view too.
PH_API void ph_workbench_set_camera(ph_workbench *workbench, ph_camera camera);

#endif
