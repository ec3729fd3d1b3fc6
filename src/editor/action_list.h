// ACTION(id, members...) for each action. actions.h expands this list to the enum, and actions.c to
// the table of `struct action`.
// clang-format off
ACTION(PLAY, "play", "Play", ICON_PLAY, {{SDLK_F5, 0}, {SDLK_p, CTRL}},
    .global = true, .enabled = can_play, .run_with = start_play)
ACTION(PAUSE, "pause", "Pause or resume", ICON_PAUSE, {{SDLK_F6, 0}, {SDLK_p, CTRL}},
    .global = true, .enabled = is_running, .run = pause_or_resume)
ACTION(STEP, "step", "Step one tick", ICON_STEP, {{SDLK_F7, 0}, {SDLK_PERIOD, CTRL}},
    .global = true, .repeats = true, .enabled = is_paused, .command = COMMAND_STEP)
ACTION(STOP, "stop", "Stop", ICON_STOP, {{SDLK_F8, 0}},
    .global = true, .enabled = is_running, .command = COMMAND_STOP)
ACTION(FREE_POINTER, "free-pointer", "", ICON_NONE, {{SDLK_ESCAPE, SHIFT}},
    .global = true, .enabled = is_capturing, .run = release_pointer)
ACTION(SWITCH_CAMERA, "camera", "Switch camera", ICON_CAMERA, {{SDLK_F9, 0}},
    .global = true, .enabled = is_loaded, .run = view_switch_camera)
ACTION(RESET_CAMERA, "reset-camera", "Reset the free camera", ICON_HOME, {{SDLK_HOME, 0}},
    .enabled = view_is_free, .run = view_reset_camera)
ACTION(SIDE_BY_SIDE, "side-by-side", "Show both cameras side by side", ICON_NONE, {{SDLK_F10, 0}},
    .global = true, .enabled = is_loaded, .checked = is_split, .run = view_toggle_split)
ACTION(ALIGN_CAMERA, "align-camera", "Align the scene's camera with the view", ICON_CAMERA, {{SDLK_f, CTRL | SHIFT}},
    .enabled = view_is_free, .command = COMMAND_ALIGN_CAMERA)
ACTION(VIEW_FRONT, "front", "Front", AXIS_VIEW(VIEW_FRONT, 1, 0))
ACTION(VIEW_BACK, "back", "Back", AXIS_VIEW(VIEW_BACK, 1, CTRL))
ACTION(VIEW_RIGHT, "right", "Right", AXIS_VIEW(VIEW_RIGHT, 3, 0))
ACTION(VIEW_LEFT, "left", "Left", AXIS_VIEW(VIEW_LEFT, 3, CTRL))
ACTION(VIEW_TOP, "top", "Top", AXIS_VIEW(VIEW_TOP, 7, 0))
ACTION(VIEW_BOTTOM, "bottom", "Bottom", AXIS_VIEW(VIEW_BOTTOM, 7, CTRL))
ACTION(ORTHOGRAPHIC, "orthographic", "Orthographic", ICON_NONE, {{SDLK_KP_5, 0}, {SDLK_5, ALT}},
    .enabled = is_loaded, .checked = view_is_orthographic, .run = view_toggle_projection)
ACTION(ADD_HERE, "add-here", "Add here…", ICON_ADD, .enabled = can_edit, .run = menus_open_add)

// The viewport's three toolbars show consecutive rows.
ACTION(MOVE_TOOL, "move", "Move", ICON_MOVE, {{SDLK_w, 0}}, TOOL(TOOL_MOVE))
ACTION(ROTATE_TOOL, "rotate", "Rotate", ICON_ROTATE, {{SDLK_e, 0}}, TOOL(TOOL_ROTATE))
ACTION(SCALE_TOOL, "scale", "Scale", ICON_SCALE, {{SDLK_r, 0}}, TOOL(TOOL_SCALE))
ACTION(OWN_AXES, "own-axes", "Use the object's own axes", ICON_AXES, {{SDLK_x, 0}},
    .checked = uses_local_axes, .run = toggle_local_axes)
ACTION(SNAP, "snap", "Snap; hold Ctrl for the opposite", ICON_SNAP, {{SDLK_y, 0}},
    .checked = is_snapping, .run = toggle_snapping)
ACTION(FRAME_SELECTION, "frame", "Frame the selection", ICON_FRAME, {{SDLK_f, 0}},
    .enabled = has_pivot, .run = tools_frame_selection)
ACTION(VIEW_2D, "view-2d", "2D view", ICON_VIEW_2D, {{SDLK_v, 0}},
    .enabled = is_loaded, .checked = view_is_2d, .run = tiles_toggle_2d_view)
ACTION(PLAY_HERE, "play-here", "Play from the camera", ICON_PLAY_HERE, {{SDLK_p, CTRL | ALT}},
    .editing_only = true, .run_with = start_play, .argument = true)

ACTION(RAISE, "raise", "Raise the ground; hold Shift to lower it", ICON_RAISE, {{SDLK_1, 0}},
    BRUSH(PH_BRUSH_RAISE))
ACTION(LOWER, "lower", "Lower the ground", ICON_LOWER, {{SDLK_2, 0}},
    BRUSH(PH_BRUSH_LOWER))
ACTION(SMOOTH, "smooth", "Smooth the ground", ICON_SMOOTH, {{SDLK_3, 0}},
    BRUSH(PH_BRUSH_SMOOTH))
ACTION(FLATTEN, "flatten", "Flatten to the height where you press", ICON_FLATTEN, {{SDLK_4, 0}},
    BRUSH(PH_BRUSH_FLATTEN))
ACTION(SHRINK_BRUSH, "shrink-brush", "", ICON_NONE, {{SDLK_LEFTBRACKET, 0}},
    .repeats = true, .enabled = brush_is_active, .run_with = brush_resize, .argument = -1)
ACTION(GROW_BRUSH, "grow-brush", "", ICON_NONE, {{SDLK_RIGHTBRACKET, 0}},
    .repeats = true, .enabled = brush_is_active, .run_with = brush_resize, .argument = 1)

// The Tiles panel's tools are these four rows.
ACTION(TILE_BRUSH, "brush", "Paint tiles; Shift erases, and Ctrl picks", ICON_BRUSH, {{SDLK_b, 0}},
    TILE_TOOL(PAINT_BRUSH))
ACTION(TILE_ERASER, "eraser", "Erase tiles", ICON_ERASER, {{SDLK_n, 0}}, TILE_TOOL(PAINT_ERASER))
ACTION(TILE_RECTANGLE, "rectangle", "Paint a rectangle of tiles; Shift erases", ICON_RECTANGLE, {{SDLK_m, 0}},
    TILE_TOOL(PAINT_RECTANGLE))
ACTION(TILE_FILL, "fill", "Fill a connected area with tiles; Shift erases", ICON_FILL, {{SDLK_k, 0}},
    TILE_TOOL(PAINT_FILL))
ACTION(ADD_PREFAB_TILE, "add-prefab", "Add a prefab to the palette…", ICON_PREFAB,
    .enabled = tiles_are_available, .run = tiles_choose_prefab)
ACTION(ADD_IMAGE_TILES, "add-image", "Add an image's tiles to the palette…", ICON_TILES,
    .enabled = tiles_are_available, .run = tiles_choose_image)
ACTION(ADD_TILE_MAP, "tile-map", "Tile map", ICON_ADD, .editing_only = true, .run = tiles_create_map)
ACTION(IMPORT_TILED, "tiled-map", "Import a Tiled map…", ICON_FILE,
    .editing_only = true, .run = import_open_dialog)

ACTION(SHOW_GRID, "grid", "Show the grid", ICON_GRID, {{SDLK_g, 0}}, OVERLAY(PH_OVERLAY_GRID))
ACTION(SHOW_LIGHTS, "lights", "Show lights", ICON_LIGHT, OVERLAY(PH_OVERLAY_LIGHTS))
ACTION(SHOW_COLLIDERS, "colliders", "Show colliders", ICON_BODY, {{SDLK_c, 0}}, OVERLAY(PH_OVERLAY_COLLIDERS))
ACTION(SHOW_TRIGGERS, "triggers", "Show triggers", ICON_TRIGGER, {{SDLK_t, 0}}, OVERLAY(PH_OVERLAY_TRIGGERS))
ACTION(SHOW_CONTACTS, "contacts", "Show contacts", ICON_CONTACT, OVERLAY(PH_OVERLAY_CONTACTS))
ACTION(SHOW_LINES, "lines", "Show the game's debug lines", ICON_LINES, OVERLAY(PH_OVERLAY_LINES))
ACTION(SHOW_TRAIL, "trail", "Show the selected object's path", ICON_TRAIL, OVERLAY(PH_OVERLAY_TRAIL))

ACTION(COPY_LOG, "copy", "Copy the lines shown", ICON_COPY,
    .enabled = log_has_rows, .run = log_copy)
ACTION(CLEAR_LOG, "clear", "Clear the log", ICON_CLEAR, {{SDLK_l, CTRL}},
    .enabled = is_loaded, .run = log_clear)
ACTION(RETRY, "retry", "Load the files again", ICON_RETRY, {{SDLK_r, CTRL}},
    .enabled = is_unloaded, .run = editor_load)
ACTION(FULL_SCREEN, "full-screen", "Full screen", ICON_NONE, {{SDLK_F11, 0}},
    .global = true, .run = toggle_full_screen)
ACTION(CHOOSE_EDITOR, "code-editor", "Code editor…", .enabled = is_loaded, .run = source_choose_editor)
ACTION(QUIT, "quit", "Quit", ICON_NONE, {{SDLK_q, CTRL}}, .run = scenes_quit)

ACTION(NEW_SCENE, "new-scene", "New scene…", ICON_FILE, {{SDLK_n, CTRL}},
    .editing_only = true, .run = scenes_create)
ACTION(OPEN_SCENE, "open-scene", "Open scene…", ICON_NONE, {{SDLK_o, CTRL}},
    .editing_only = true, .run = scenes_open)
ACTION(SAVE, "save", "Save", ICON_SAVE, {{SDLK_s, CTRL}},
    .over_game = true, .enabled = is_unsaved, .command = COMMAND_SAVE)
ACTION(SAVE_AS, "save-as", "Save scene as…", ICON_NONE, {{SDLK_s, CTRL | SHIFT}},
    .editing_only = true, .run = scenes_save_as)
ACTION(DUPLICATE_SCENE, "duplicate-scene", "Duplicate scene…", ICON_COPY,
    .enabled = can_edit, .run = scenes_duplicate)
ACTION(SET_START_SCENE, "start-scene", "Start the game in this scene",
    .enabled = can_edit, .checked = scenes_is_start_scene, .command = COMMAND_SET_START_SCENE)
ACTION(IMPORT, "import", "Import files…", ICON_NONE, {{SDLK_i, CTRL}},
    .enabled = can_edit, .run = import_open_dialog)
ACTION(REVERT, "revert", "Revert to the saved files", .enabled = is_unsaved, .command = COMMAND_REVERT)
ACTION(RECOVER, "recover", "Recover a script's unsaved work",
    .editing_only = true, .command = COMMAND_RECOVER)
ACTION(UNDO, "undo", "Undo", ICON_UNDO, {{SDLK_z, CTRL}},
    .over_game = true, .repeats = true, .enabled = can_undo, .command = COMMAND_UNDO)
ACTION(REDO, "redo", "Redo", ICON_REDO, {{SDLK_z, CTRL | SHIFT}, {SDLK_y, CTRL}},
    .over_game = true, .repeats = true, .enabled = can_redo, .command = COMMAND_REDO)
ACTION(KEEP, "keep-all", "Keep all live edits", ICON_CHECK, {{SDLK_k, CTRL}},
    .over_game = true, .enabled = has_pending, .command = COMMAND_KEEP)
ACTION(DISCARD, "discard-all", "Discard all live edits", ICON_REMOVE,
    .enabled = has_pending, .command = COMMAND_DISCARD)
ACTION(KEEP_POSES, "keep-poses", "Keep where the selection is now", ICON_NONE, {{SDLK_k, CTRL | SHIFT}},
    .over_game = true, .enabled = has_running_object, .run = edits_keep_poses)

ACTION(CUT, "cut", "Cut", ICON_NONE, {{SDLK_x, CTRL}}, .enabled = has_selection, .run = clipboard_cut)
ACTION(COPY, "copy-selection", "Copy", ICON_NONE, {{SDLK_c, CTRL}}, .enabled = has_selection, .run = clipboard_copy)
ACTION(PASTE, "paste", "Paste", ICON_NONE, {{SDLK_v, CTRL}}, .enabled = can_edit, .run_with = clipboard_paste)
ACTION(PASTE_HERE, "paste-here", "Paste here", ICON_NONE, {{SDLK_v, CTRL | SHIFT}},
    .enabled = can_edit, .run_with = clipboard_paste, .argument = true)
ACTION(DUPLICATE, "duplicate", "Duplicate", ICON_COPY, {{SDLK_d, CTRL}},
    .enabled = has_selection, .run = edits_duplicate)
ACTION(RENAME, "rename", "Rename", ICON_NONE, {{SDLK_F2, 0}},
    .enabled = can_rename, .run = edits_rename_primary)
ACTION(SHARE, "share", "Share with every scene", .editing_only = true, .enabled = edits_can_share, .run = edits_share)
ACTION(UNPARENT, "unparent", "Move to the top level", ICON_NONE,
    .enabled = has_object, .run = edits_unparent)
ACTION(DROP_TO_FLOOR, "drop-to-floor", "Drop to the floor", ICON_LOWER, {{SDLK_END, 0}, {SDLK_PAGEDOWN, 0}},
    .enabled = has_object, .run = edits_drop_to_floor)
ACTION(DELETE, "delete", "Delete", ICON_TRASH, {{SDLK_DELETE, 0}},
    .enabled = has_selection, .run = edits_delete)
ACTION(FIND, "find", "Find an object", ICON_NONE, {{SDLK_f, CTRL}},
    .enabled = is_loaded, .run = outliner_find)
ACTION(SELECT_ALL, "select-all", "Select every row", ICON_NONE, {{SDLK_a, CTRL}},
    .enabled = can_edit, .run = outliner_select_all)
ACTION(SELECT_NONE, "select-none", "Select nothing", ICON_NONE, {{SDLK_a, CTRL | SHIFT}},
    .enabled = has_selection, .run = select_none)
ACTION(ROW_UP, "row-up", "", ICON_NONE, {{SDLK_UP, 0}, {SDLK_UP, SHIFT}},
    .repeats = true, .enabled = can_edit, .run_with = outliner_move_cursor, .argument = -1)
ACTION(ROW_DOWN, "row-down", "", ICON_NONE, {{SDLK_DOWN, 0}, {SDLK_DOWN, SHIFT}},
    .repeats = true, .enabled = can_edit, .run_with = outliner_move_cursor, .argument = 1)
ACTION(ROW_CLOSE, "row-close", "", ICON_NONE, {{SDLK_LEFT, 0}},
    .enabled = has_object, .run_with = outliner_expand_row, .argument = false)
ACTION(ROW_OPEN, "row-open", "", ICON_NONE, {{SDLK_RIGHT, 0}},
    .enabled = has_object, .run_with = outliner_expand_row, .argument = true)

ACTION(CREATE_PREFAB, "create-prefab", "Create a prefab from the selection…", ICON_PREFAB,
    .enabled = prefabs_can_create, .run = prefabs_create)
ACTION(OPEN_PREFAB, "open-prefab", "Open the prefab", .editing_only = true, .run = prefabs_open)
ACTION(CLOSE_PREFAB, "close-prefab", "Return from the prefab to the scene",
    .enabled = prefabs_can_close, .command = COMMAND_CLOSE_PREFAB)
ACTION(APPLY_PREFAB, "apply-prefab", "Apply the overrides to the prefab",
    .enabled = prefabs_can_apply, .run = prefabs_apply)
ACTION(REVERT_PREFAB, "revert-prefab", "Revert to the prefab",
    .enabled = prefabs_can_apply, .run = prefabs_revert)
ACTION(UNPACK_PREFAB, "unpack-prefab", "Unpack the prefab instance",
    .enabled = prefabs_can_unpack, .run = prefabs_unpack)

ACTION(ADD_EMPTY, "empty", "Empty object", ICON_EMPTY, {{SDLK_n, CTRL | SHIFT}},
    .enabled = can_edit, .add_kind = "object")
ACTION(ADD_BOX, "box", "Box", ICON_MESH, .enabled = can_edit, .add_kind = "box")
ACTION(ADD_SPHERE, "sphere", "Sphere", .enabled = can_edit, .add_kind = "sphere")
ACTION(ADD_CAPSULE, "capsule", "Capsule", .enabled = can_edit, .add_kind = "capsule")
ACTION(ADD_CYLINDER, "cylinder", "Cylinder", .enabled = can_edit, .add_kind = "cylinder")
ACTION(ADD_PLANE, "plane", "Plane", .enabled = can_edit, .add_kind = "plane")
ACTION(ADD_QUAD, "quad", "Quad", .enabled = can_edit, .add_kind = "quad")
ACTION(ADD_PREFAB, "prefab", "Prefab…", ICON_PREFAB, .enabled = can_edit, .add_kind = "prefab")
ACTION(ADD_MODEL, "model", "Model…", ICON_FILE, .enabled = can_edit, .add_kind = "model")
ACTION(ADD_LIGHT, "light", "Light", ICON_LIGHT, .enabled = can_edit, .add_kind = "light")
ACTION(ADD_MATERIAL, "material", "Material", ICON_MATERIAL, .enabled = can_edit, .add_kind = "material")
ACTION(ADD_SOUND, "sound", "Sound…", ICON_PLAY, .enabled = can_edit, .add_kind = "sound")
ACTION(ADD_MOVER, "mover", "Mover for the selection", ICON_RETRY, .enabled = has_object, .add_kind = "mover")
ACTION(ADD_RIG, "rig", "Camera rig", ICON_CAMERA, .enabled = can_edit, .add_kind = "rig")
ACTION(ADD_LAYER, "layer", "Collision layer", ICON_TRIGGER, .editing_only = true, .add_kind = "layer")
ACTION(ADD_TUNABLE, "tunable", "Tunable…", ICON_TUNE, .enabled = can_edit, .add_kind = "tunable")
ACTION(ADD_TERRAIN, "terrain", "Terrain", ICON_SMOOTH, .editing_only = true, .add_kind = "terrain")

ACTION(START_PAUSED, "start-paused", "Start paused",
    .checked = starts_paused, .run = toggle_start_paused)
ACTION(SIMULATE, "simulate", "Simulate without game code",
    .enabled = has_code, .checked = is_simulation_enabled, .run = toggle_simulation)
ACTION(MAXIMIZE_ON_PLAY, "maximize-on-play", "Maximise on Play",
    .checked = maximizes_on_play, .run = toggle_maximize_on_play)
ACTION(MUTE, "mute", "Mute", ICON_NONE, {{SDLK_m, CTRL}},
    .over_game = true, .enabled = is_loaded, .checked = is_muted, .run = toggle_mute)
ACTION(LAUNCH, "launch", "Launch the game's own executable", ICON_NONE, {{SDLK_F5, CTRL}},
    .global = true, .enabled = has_code, .run = launch_game)
ACTION(ATTACH, "attach", "Attach to the launched game", ICON_NONE, {{SDLK_F5, CTRL | SHIFT}},
    .global = true, .enabled = can_attach, .command = COMMAND_ATTACH)
ACTION(ATTACH_SOCKET, "attach-socket", "Attach to a socket…",
    .editing_only = true, .run = time_prompt_for_socket)
ACTION(RELOAD, "reload", "Build and reload the code", ICON_RETRY, {{SDLK_b, CTRL}},
    .over_game = true, .enabled = can_reload, .run = reload_code)
ACTION(WATCH, "watch", "Reload the code when it is saved",
    .enabled = has_code, .checked = is_watching, .run = toggle_watching)
ACTION(CANCEL_BUILD, "cancel-build", "Cancel the build", ICON_REMOVE,
    .enabled = is_building, .command = COMMAND_CANCEL_BUILD)
ACTION(RESTART, "restart", "Restart", ICON_NONE, {{SDLK_p, CTRL | SHIFT}},
    .global = true, .enabled = has_own_play, .command = COMMAND_RESTART)
ACTION(INTERRUPT, "interrupt", "Interrupt the hung tick", .enabled = is_hung, .command = COMMAND_INTERRUPT)
ACTION(REPAIR, "repair", "Repair the build set-up", .editing_only = true, .run = repair_setup)

ACTION(STEP_BACK, "step-back", "Step back one tick", ICON_STEP_BACK, {{SDLK_COMMA, CTRL}},
    .global = true, .repeats = true, .enabled = has_own_play, .command = COMMAND_STEP_BACK)
ACTION(GO_TO_START, "go-to-start", "Go to the start", ICON_NONE, {{SDLK_HOME, CTRL}},
    .over_game = true, .enabled = has_own_play, .run = time_go_to_start)
ACTION(GO_TO_END, "go-to-end", "Go to the end", ICON_NONE, {{SDLK_END, CTRL}},
    .over_game = true, .enabled = has_own_play, .run = time_go_to_end)
ACTION(TAKE_OVER, "take-over", "Take over: play on from here", ICON_BRANCH, {{SDLK_t, CTRL}},
    .over_game = true, .enabled = has_future, .run = time_take_over)
ACTION(RESTORE_FUTURE, "restore-future", "Bring back the replaced future", ICON_UNDO, {{SDLK_t, CTRL | SHIFT}},
    .over_game = true, .enabled = can_restore_future, .command = COMMAND_RESTORE_FUTURE)
ACTION(LOOP, "loop", "Loop; Shift+drag on the timeline sets the range", ICON_LOOP, {{SDLK_l, CTRL | SHIFT}},
    .over_game = true, .enabled = has_past, .checked = is_looping, .run = time_toggle_loop)
// The timeline's tools are these four rows.
ACTION(BOOKMARK, "bookmark", "Add a bookmark", ICON_BOOKMARK, {{SDLK_m, CTRL | SHIFT}},
    .over_game = true, .enabled = editor_in_play, .run = time_add_bookmark)
ACTION(ZOOM_OUT, "zoom-out", "Zoom out of the timeline", ICON_ZOOM_OUT,
    .enabled = is_zoomed, .run_with = timeline_zoom, .argument = -1)
ACTION(ZOOM_IN, "zoom-in", "Zoom in on the timeline", ICON_ZOOM_IN,
    .enabled = editor_in_play, .run_with = timeline_zoom, .argument = 1)
ACTION(ZOOM_TO_FIT, "zoom-to-fit", "Show the whole play", ICON_FIT,
    .enabled = is_zoomed, .run = timeline_zoom_to_fit)
ACTION(COMPARE, "start-comparison", "Compare with the replaced future",
    .enabled = can_restore_future, .run = compare_start)
ACTION(DEBUG_TICK, "debug-tick", "Debug this tick", ICON_NONE, {{SDLK_d, CTRL | SHIFT}},
    .over_game = true, .enabled = editor_in_play, .run = debug_shown_tick)
ACTION(SAVE_RECORDING, "save-recording", "Save a recording…", ICON_SAVE,
    .enabled = has_own_play, .run = time_save_recording)
ACTION(OPEN_RECORDING, "open-recording", "Open a recording…",
    .editing_only = true, .run = time_open_recording)
ACTION(SAVE_MOMENT, "save-moment", "Save this moment as a scene…", ICON_FILE,
    .enabled = editor_in_play, .run = time_save_moment)
ACTION(SHOW_PROBLEMS, "show-problems", "Show the problems", .run = show_problems)
