// Every command of the protocol and every request to a session, as an X-macro list. Define the row
// macros that you need, then include this file; it undefines them. Run `make docs` after a change.
//
//   COMMAND(ID, method, handler, mutation, (parameters), summary, other members of command_desc)
//   REQUEST(ID, request handler, mutation): private; runs on the host's or the authored session
//   FORWARDED(ID, method, handler, request handler, ...): a command and its request, in one row
//   PARAM(name, parameter_kind, other members of parameter_desc)
//   SECTION(title): a heading of the reference in docs/protocol.md
// clang-format off
#ifndef COMMAND
#define COMMAND(...)
#endif
#ifndef REQUEST
#define REQUEST(...)
#endif
#ifndef SECTION
#define SECTION(title)
#endif
#define FORWARDED(ID, method, handler, request_handler, mutation, ...)                             \
    COMMAND(ID, method, handler, mutation, __VA_ARGS__, .request = REQUEST_##ID)                   \
    REQUEST(ID, request_handler, mutation)

#define OUTPUT_PARAMS PARAM(path, TEXT, REQUIRED) PARAM(overwrite, BOOL)
#define BUCKET_PARAMS                                                                              \
    PARAM(first, COUNT) PARAM(last, COUNT) PARAM(buckets, COUNT, DEFAULT(1000), RANGE(1, 100000))
#define WRITE_PARAMS                                                                               \
    PARAM(target, TEXT, REQUIRED) PARAM(key, TEXT) PARAM(tick, COUNT) PARAM(wait, BOOL, DEFAULT(true))
#define ASPECT_PARAM PARAM(aspect, NUMBER, DEFAULT(1.7777778), RANGE(1e-4, 1e4))
// The objects and lights that the command creates are moved onto the surface at `drop_at`.
#define DROP_PARAMS                                                                                \
    PARAM(drop_at, VEC2) ASPECT_PARAM PARAM(snap, NUMBER, DEFAULT(0.01), RANGE(1e-4, 1e4))
#define SPEED_RANGE RANGE(1.0 / 16, 16)

SECTION("Play")
COMMAND(STATUS, status, handle_status, MUTATES_NOTHING, (),
    "Returns the status", .scheduling = SCHEDULE_OVERTAKES)
COMMAND(PLAY, play, handle_play, MUTATES_STATE,
    (PARAM(paused, BOOL) PARAM(seed, COUNT, DEFAULT(0)) PARAM(simulate, BOOL) PARAM(from_view, BOOL)
     PARAM(saves, BOOL) PARAM(debugger, BOOL) PARAM(speed, NUMBER, DEFAULT(1), SPEED_RANGE)),
    "Builds the game, and answers once it has started", .scheduling = SCHEDULE_CANCELLABLE)
COMMAND(RESTART, restart, handle_restart, MUTATES_STATE, (),
    "Stops, and plays with the parameters of the last `play`", .scheduling = SCHEDULE_CANCELLABLE)
COMMAND(STOP, stop, handle_stop, MUTATES_STATE, (),
    "Ends the play, and returns to the authored scene", .scheduling = SCHEDULE_CANCELS)
COMMAND(INTERRUPT, interrupt, handle_interrupt, MUTATES_STATE, (),
    "Ends a running `step` or a hung tick", .scheduling = SCHEDULE_INTERRUPTS)
FORWARDED(PAUSE, pause, play_forward, serve_pause, MUTATES_WORLD, (), "Pauses the play")
FORWARDED(RESUME, resume, play_forward, serve_resume, MUTATES_WORLD, (), "Resumes the play")
FORWARDED(STEP, step, play_forward, serve_step, MUTATES_WORLD, (PARAM(ticks, COUNT, DEFAULT(1))),
    "Runs ticks while paused, and answers once they have run", .scheduling = SCHEDULE_LONG)
FORWARDED(SPEED, speed, handle_speed, serve_speed, MUTATES_STATE,
    (PARAM(speed, NUMBER, REQUIRED, SPEED_RANGE)),
    "Scales how often ticks run, and never what they compute", .requires_play = true)
FORWARDED(INPUT, input, play_forward, serve_input, MUTATES_STATE,
    (PARAM(action, TEXT, REQUIRED) PARAM(value, ANY, REQUIRED)
     PARAM(player, COUNT, DEFAULT(0), RANGE(0, PH_MAX_PLAYERS - 1))),
    "Holds a local player's action at a bool, a number or `[x, y]` until it is changed")
FORWARDED(KEY, key, handle_key, serve_key, MUTATES_WORLD,
    (PARAM(name, TEXT, REQUIRED) PARAM(down, BOOL, REQUIRED)),
    "Presses or releases a key, by SDL's scancode name, for the next tick")
FORWARDED(POINTER, pointer, play_forward, serve_pointer, MUTATES_WORLD,
    (PARAM(at, VEC2) PARAM(move, VEC2) PARAM(wheel, NUMBER, RANGE(-1000, 1000))
     PARAM(button, TEXT, OPTIONS(pointer_button)) PARAM(down, BOOL)),
    "Puts the pointer `at` [0, 0] (top left) to [1, 1]. A `button` without `down` clicks")
COMMAND(MUTE, mute, handle_mute, MUTATES_STATE, (PARAM(on, BOOL, REQUIRED)),
    "Silences the editor's window")
COMMAND(LAUNCH, launch, handle_launch, MUTATES_STATE, (PARAM(wait, BOOL, DEFAULT(true))),
    "Builds and starts the game's own executable", .scheduling = SCHEDULE_CANCELLABLE)
COMMAND(ATTACH, attach, handle_attach, MUTATES_STATE, (PARAM(socket, TEXT) PARAM(paused, BOOL)),
    "Makes the launched game, or the one that listens at `socket`, the play. `stop` detaches",
    .scheduling = SCHEDULE_CANCELLABLE)

SECTION("Code")
COMMAND(RELOAD, reload, handle_reload, MUTATES_STATE, (PARAM(wait, BOOL, DEFAULT(true))),
    "Builds and swaps in the code. Adds `changes` to the status", .scheduling = SCHEDULE_LONG)
COMMAND(REPLAY_INPUT, replay_input, handle_replay_input, MUTATES_STATE, (),
    "Builds, and runs the play's input again from tick 0 in the new code, up to the same tick",
    .scheduling = SCHEDULE_LONG, .requires_play = true)
COMMAND(CANCEL_BUILD, cancel_build, handle_cancel_build, MUTATES_STATE, (),
    "Ends a build that no request waits for, or that of a `launch`")
COMMAND(WATCH, watch, handle_watch, MUTATES_STATE, (PARAM(on, BOOL, DEFAULT(true))),
    "Reloads on each save during play")
COMMAND(DOCTOR, doctor, handle_doctor, MUTATES_STATE, (PARAM(repair, BOOL)),
    "Returns the build set-up's `problems` and `can_repair`", .scheduling = SCHEDULE_CANCELLABLE)
COMMAND(OPEN_SOURCE, open_source, handle_open_source, MUTATES_STATE,
    (PARAM(file, TEXT, REQUIRED) PARAM(line, COUNT, RANGE(1, 1e9)) PARAM(column, COUNT, RANGE(1, 1e9))),
    "Opens a file in the user's code editor")
COMMAND(PREFERENCES, preferences, handle_preferences, MUTATES_STATE,
    (PARAM(code_editor, TEXT) PARAM(terminal, TEXT)),
    "Stores the given preferences of the user. Returns all of them")
COMMAND(DETAILS, details, handle_details, MUTATES_NOTHING, (),
    "Returns the play's process, generation and memory use, for a bug report")
COMMAND(TIMING, timing, handle_timing, MUTATES_NOTHING, (),
    "Returns the timing of the latest `frames`, and a tick's cost by `systems`")

SECTION("History")
FORWARDED(SEEK, seek, handle_seek, serve_seek, MUTATES_WORLD, (PARAM(tick, COUNT, REQUIRED)),
    "Pauses at a tick of the history", .scheduling = SCHEDULE_LONG)
FORWARDED(STEP_BACK, step_back, play_forward, serve_step_back, MUTATES_WORLD,
    (PARAM(ticks, COUNT, DEFAULT(1))), "Seeks back by `ticks`", .scheduling = SCHEDULE_LONG)
FORWARDED(BRANCH, branch, play_forward, serve_branch, MUTATES_WORLD, (),
    "Replaces the recorded future from the current tick on")
FORWARDED(RESTORE_FUTURE, restore_future, handle_restore_future, serve_restore_future,
    MUTATES_WORLD, (), "Restores the future that a branch replaced", .scheduling = SCHEDULE_LONG)
FORWARDED(LOOP, loop, play_forward, serve_loop, MUTATES_WORLD,
    (PARAM(first, COUNT, REQUIRED) PARAM(last, COUNT, REQUIRED)),
    "Repeats a range of ticks", .scheduling = SCHEDULE_LONG)
FORWARDED(END_LOOP, end_loop, play_forward, serve_end_loop, MUTATES_WORLD, (), "Ends the loop")
COMMAND(BOOKMARKS, bookmarks, handle_bookmarks, MUTATES_NOTHING, (),
    "Returns the `tick` and `name` of each bookmark")
COMMAND(BOOKMARK, bookmark, handle_bookmark, MUTATES_STATE, (PARAM(tick, COUNT) PARAM(name, TEXT)),
    "Bookmarks a tick, by default the current one. Returns the bookmarks", .requires_play = true)
COMMAND(REMOVE_BOOKMARK, remove_bookmark, handle_remove_bookmark, MUTATES_STATE,
    (PARAM(tick, COUNT, REQUIRED)), "Removes a bookmark. Returns the bookmarks")
COMMAND(MARKS, marks, handle_marks, MUTATES_NOTHING, (BUCKET_PARAMS),
    "Returns the `kind`, `tick`, `count` and `text` of each mark", .requires_play = true)
COMMAND(COSTS, costs, handle_costs, MUTATES_NOTHING, (BUCKET_PARAMS),
    "Returns the slowest `ticks` of the buckets, and their `seconds`", .requires_play = true)
COMMAND(TICK_COST, tick_cost, handle_tick_cost, MUTATES_NOTHING, (PARAM(tick, COUNT)),
    "Returns a tick's `seconds`, and its slowest `systems` and `behaviours`", .requires_play = true)
COMMAND(PLOT, plot, handle_plot, MUTATES_NOTHING,
    (PARAM(target, TEXT, REQUIRED) PARAM(key, TEXT) BUCKET_PARAMS
     PARAM(wait, BOOL, DEFAULT(true))),
    "Returns a key's `values` at `ticks`", .scheduling = SCHEDULE_LONG, .requires_play = true)
COMMAND(TRAIL, trail, handle_trail, MUTATES_NOTHING,
    (BUCKET_PARAMS PARAM(wait, BOOL, DEFAULT(true))),
    "Returns the selected object's `plot`", .scheduling = SCHEDULE_LONG, .requires_play = true)
COMMAND(LAST_WRITE, last_write, handle_query, MUTATES_NOTHING, (WRITE_PARAMS),
    "Returns the `tick`, `old`, `new`, `cause` and `stack` of a field's latest change",
    .scheduling = SCHEDULE_LONG, .requires_play = true)
COMMAND(NEXT_WRITE, next_write, handle_query, MUTATES_NOTHING, (WRITE_PARAMS),
    "Returns the same for its next change in the recorded future",
    .scheduling = SCHEDULE_LONG, .requires_play = true)
COMMAND(FIND_TICK, find_tick, handle_query, MUTATES_NOTHING,
    (PARAM(target, TEXT, REQUIRED) PARAM(key, TEXT)
     PARAM(condition, TEXT, REQUIRED, OPTIONS(comparison_operator)) PARAM(value, ANY, REQUIRED)
     PARAM(first, COUNT) PARAM(wait, BOOL, DEFAULT(true))),
    "Returns the first `tick` at which a condition on a field holds, or null",
    .scheduling = SCHEDULE_LONG, .requires_play = true)
FORWARDED(PAUSE_WHEN, pause_when, handle_pause_when, serve_pause_when, MUTATES_STATE,
    (PARAM(target, TEXT) PARAM(key, TEXT) PARAM(condition, TEXT, OPTIONS(comparison_operator))
     PARAM(value, ANY)),
    "Pauses after each tick that makes a condition hold. No `target` removes it", .requires_play = true)
COMMAND(COMPARE, compare, handle_compare, MUTATES_NOTHING, (PARAM(wait, BOOL, DEFAULT(true))),
    "Returns the first `tick` and the `fields` at which this run differs from the one it replaced",
    .scheduling = SCHEDULE_LONG, .requires_play = true)
COMMAND(DEBUG_TICK, debug_tick, handle_debug_tick, MUTATES_STATE,
    (PARAM(tick, COUNT) PARAM(target, TEXT) PARAM(key, TEXT) PARAM(wait, BOOL, DEFAULT(true))),
    "Brings a copy of the play to a tick or to a field's last write. Returns its GDB `script`",
    .scheduling = SCHEDULE_LONG, .requires_play = true)
COMMAND(OPEN_DEBUGGER, open_debugger, handle_open_debugger, MUTATES_STATE, (),
    "Runs GDB on that copy, in a new terminal", .requires_play = true)
COMMAND(QUERY_STATUS, query_status, handle_query_status, MUTATES_NOTHING, (),
    "Returns the latest `query` of the history, with its `progress` and `result`",
    .requires_play = true)
COMMAND(CANCEL_QUERY, cancel_query, handle_cancel_query, MUTATES_STATE, (),
    "Ends a query of the history that no request waits for")
COMMAND(RECORD, record, handle_record, MUTATES_STATE, (OUTPUT_PARAMS),
    "Writes the play so far as a recording", .requires_play = true)
COMMAND(REPLAY, replay, handle_replay, MUTATES_STATE,
    (PARAM(path, TEXT, REQUIRED) PARAM(input_only, BOOL)),
    "Opens a recording as a paused play", .scheduling = SCHEDULE_CANCELLABLE)

SECTION("Edits")
COMMAND(SET, set, handle_set, MUTATES_SCENE,
    (PARAM(target, TEXT, REQUIRED) PARAM(key, TEXT) PARAM(value, NULLABLE, REQUIRED)
     PARAM(merge, BOOL)),
    "Applies one edit. With `merge` it joins the last undo step")
COMMAND(EDIT, edit, handle_edit, MUTATES_SCENE, (PARAM(edits, EDITS, REQUIRED) PARAM(merge, BOOL)),
    "Applies a batch of edits, whole or not at all")
COMMAND(CREATE, create, handle_create, MUTATES_SCENE,
    (PARAM(kind, TEXT, DEFAULT("object")) PARAM(name, TEXT) PARAM(value, TABLE) PARAM(model, TEXT)
     DROP_PARAMS),
    "Creates a named target. Adds the new `targets` to the status")
COMMAND(ADD_COMPONENT, add_component, handle_add_component, MUTATES_SCENE,
    (PARAM(targets, TEXTS, REQUIRED) PARAM(key, TEXT, REQUIRED)),
    "Adds a table such as `character` to objects, fitted to each one's mesh")
COMMAND(DUPLICATE, duplicate, handle_duplicate, MUTATES_SCENE, (PARAM(targets, TEXTS, REQUIRED)),
    "Copies targets with their descendants. Adds the new `targets` to the status")
COMMAND(COPY, copy, handle_copy, MUTATES_NOTHING, (PARAM(targets, TEXTS, REQUIRED)),
    "Returns targets and what they need as `text`, and the `targets` with their movers and sounds")
COMMAND(PASTE, paste, handle_paste, MUTATES_SCENE, (PARAM(text, TEXT, REQUIRED) DROP_PARAMS),
    "Creates the tables of a `copy`. Adds the new `targets` to the status")
COMMAND(DELETE, delete, handle_delete, MUTATES_SCENE, (PARAM(targets, TEXTS, REQUIRED)),
    "Deletes targets with their descendants")
COMMAND(RENAME, rename, handle_rename, MUTATES_SCENE,
    (PARAM(target, TEXT, REQUIRED) PARAM(name, TEXT, REQUIRED)),
    "Renames a target and each reference to it")
COMMAND(SHARE, share, handle_share, MUTATES_SCENE, (PARAM(targets, TEXTS, REQUIRED)),
    "Moves materials or sounds to project.toml, where every scene has them")
COMMAND(REPARENT, reparent, handle_reparent, MUTATES_SCENE,
    (PARAM(targets, TEXTS, REQUIRED) PARAM(parent, TEXT)),
    "Gives objects another parent, or none, and keeps their world poses")
COMMAND(TRANSFORM, transform, handle_transform, MUTATES_SCENE,
    (PARAM(move, VEC3) PARAM(axis, VEC3, DEFAULT([0, 1, 0])) PARAM(degrees, NUMBER)
     PARAM(scale, VEC3) PARAM(continues, BOOL)),
    "Moves, rotates or scales the selection")
COMMAND(DROP_TO_FLOOR, drop_to_floor, handle_drop_to_floor, MUTATES_SCENE,
    (PARAM(targets, TEXTS, REQUIRED)), "Moves objects along Y until they rest on a surface")
COMMAND(ALIGN_CAMERA, align_camera, handle_align_camera, MUTATES_SCENE, (),
    "Gives the scene's camera the free camera's view")
COMMAND(SPAWN, spawn, handle_spawn, MUTATES_SCENE, (PARAM(object, TABLE, REQUIRED)),
    "Creates an object; during play, at the next tick")
COMMAND(DESTROY, destroy, handle_destroy, MUTATES_SCENE, (PARAM(name, TEXT, REQUIRED)),
    "Deletes an object; during play, at the next tick")
// ph_type_ph_stroke has the defaults and ranges of `radius`, `strength` and `height`.
COMMAND(SCULPT, sculpt, handle_sculpt, MUTATES_SCENE,
    (PARAM(at, VEC2, REQUIRED) PARAM(terrain, TEXT) PARAM(brush, TEXT, OPTIONS(ph_brush))
     PARAM(radius, NUMBER) PARAM(strength, NUMBER) PARAM(height, NUMBER) PARAM(merge, BOOL)),
    "Applies one brush stroke to a terrain")
COMMAND(PAINT, paint, handle_paint, MUTATES_SCENE,
    (PARAM(at, VEC2, REQUIRED) PARAM(via, ARRAY) PARAM(to, VEC2) PARAM(map, TEXT) PARAM(tile, TEXT)
     PARAM(tool, TEXT, DEFAULT("brush"), OPTIONS(paint_tool)) PARAM(merge, BOOL)),
    "Paints a line, a rectangle or a connected area of a tile map's cells")
COMMAND(ADD_TILES, add_tiles, handle_add_tiles, MUTATES_SCENE,
    (PARAM(map, TEXT) PARAM(prefab, TEXT) PARAM(image, TEXT) PARAM(width, COUNT, RANGE(1, 8192))
     PARAM(height, COUNT, RANGE(1, 8192)) PARAM(solid, BOOL)),
    "Adds a prefab, or the tiles of an image, to a palette. Adds their `prefabs` to the status")
COMMAND(IMPORT_TILED, import_tiled, handle_import_tiled, MUTATES_SCENE,
    (PARAM(path, TEXT, REQUIRED) PARAM(tile_size, NUMBER, DEFAULT(1), RANGE(0.001, 1000))),
    "Adds the layers and objects of a Tiled map to the scene. Adds the new `targets` to the status")
COMMAND(UNDO, undo, handle_undo, MUTATES_SCENE, (), "Undoes the last step")
COMMAND(REDO, redo, handle_redo, MUTATES_SCENE, (), "Redoes the last undone step")
COMMAND(PENDING, pending, handle_pending, MUTATES_NOTHING,
    (PARAM(first, COUNT) PARAM(count, COUNT) PARAM(details, BOOL)),
    "Returns the rows of the pending patch")
COMMAND(KEEP, keep, handle_keep, MUTATES_STATE, (PARAM(only, ARRAY) PARAM(poses, TEXTS)),
    "Writes pending rows, or the simulated `poses` of targets, to the document")
COMMAND(DISCARD, discard, handle_discard, MUTATES_STATE, (PARAM(only, ARRAY)),
    "Removes pending rows and, during play, restores the authored values")
COMMAND(APPLY_PENDING, apply_pending, handle_apply_pending, MUTATES_STATE, (PARAM(only, ARRAY)),
    "Applies the pending rows of earlier plays to the running world", .requires_play = true)

SECTION("Prefabs")
COMMAND(CREATE_PREFAB, create_prefab, handle_create_prefab, MUTATES_SCENE,
    (PARAM(targets, TEXTS, REQUIRED) OUTPUT_PARAMS),
    "Replaces targets with one instance of a new prefab. Adds the new `targets` to the status")
COMMAND(OPEN_PREFAB, open_prefab, handle_open_prefab, MUTATES_STATE,
    (PARAM(path, TEXT) PARAM(target, TEXT)),
    "Shows the prefab at `path`, or that of `target`, in place of the scene")
COMMAND(CLOSE_PREFAB, close_prefab, handle_close_prefab, MUTATES_STATE, (),
    "Returns from the open prefab to the scene")
COMMAND(APPLY_PREFAB, apply_prefab, handle_apply_prefab, MUTATES_SCENE,
    (PARAM(targets, TEXTS, REQUIRED) PARAM(key, TEXT)),
    "Moves the overrides of instances or their members into the prefab")
COMMAND(REVERT_PREFAB, revert_prefab, handle_revert_prefab, MUTATES_SCENE,
    (PARAM(targets, TEXTS, REQUIRED) PARAM(key, TEXT)),
    "Removes the overrides of instances or their members")
COMMAND(UNPACK_PREFAB, unpack_prefab, handle_unpack_prefab, MUTATES_SCENE,
    (PARAM(targets, TEXTS, REQUIRED)), "Turns the members of instances into tables of the scene")

SECTION("Files")
COMMAND(OPEN, open, handle_open, MUTATES_STATE, (PARAM(path, TEXT) PARAM(discard, BOOL)),
    "Opens a scene or a project")
COMMAND(NEW, new, handle_new, MUTATES_STATE, (PARAM(path, TEXT, REQUIRED) PARAM(discard, BOOL)),
    "Creates a scene file and opens it")
COMMAND(SAVE, save, handle_save, MUTATES_STATE, (PARAM(overwrite, BOOL)), "Writes changed files")
COMMAND(SAVE_AS, save_as, handle_save_as, MUTATES_STATE, (OUTPUT_PARAMS),
    "Writes the scene to another file and opens that. The other changed files are saved")
COMMAND(DUPLICATE_SCENE, duplicate_scene, handle_duplicate_scene, MUTATES_STATE,
    (OUTPUT_PARAMS PARAM(source, TEXT)), "Copies the open scene, or the scene file `source`")
COMMAND(SET_START_SCENE, set_start_scene, handle_set_start_scene, MUTATES_SCENE, (PARAM(path, TEXT)),
    "Makes the open scene, or the scene file `path`, the one that the project starts with")
COMMAND(IMPORT, import, handle_import, MUTATES_STATE,
    (PARAM(paths, TEXTS, REQUIRED) PARAM(directory, TEXT, DEFAULT("assets")) PARAM(overwrite, BOOL)),
    "Copies files, and those that they name, into the project. Adds their `files` to the status")
COMMAND(REVERT, revert, handle_revert, MUTATES_STATE, (), "Reloads every file from disk")
COMMAND(RECOVER, recover, handle_recover, MUTATES_STATE, (PARAM(discard, BOOL)),
    "Opens the scene of the latest script that ended with unsaved work, and restores that work")
COMMAND(APPLY, apply, handle_apply, MUTATES_STATE, (),
    "Applies the queued file changes to the running world")
COMMAND(WRITE_SCENE, write_scene, handle_write_scene, MUTATES_STATE, (OUTPUT_PARAMS),
    "Writes the current tick as a scene file")
COMMAND(SCREENSHOT, screenshot, handle_screenshot, MUTATES_STATE,
    (OUTPUT_PARAMS PARAM(width, COUNT, DEFAULT(1280), RANGE(1, PH_MAX_VIEW_SIDE))
     PARAM(height, COUNT, DEFAULT(720), RANGE(1, PH_MAX_VIEW_SIDE)) PARAM(viewport, BOOL)),
    "Writes the scene camera's image as a PNG, or the viewport's with its overlays")

SECTION("Queries")
FORWARDED(GET, get, handle_get, serve_get, MUTATES_NOTHING,
    (PARAM(target, TEXT, REQUIRED) PARAM(key, TEXT)),
    "Returns the value; with no key, the whole table")
FORWARDED(DUMP, dump, play_forward, serve_dump, MUTATES_NOTHING, (), "Returns the whole state")
FORWARDED(EVENTS, events, play_forward, serve_events, MUTATES_NOTHING, (),
    "Returns the last tick's contact and trigger events")
FORWARDED(SYSTEMS, systems, play_forward, serve_systems, MUTATES_NOTHING, (),
    "Returns the play's systems, in order")
// SCHEDULE_LONG lets `stop` overtake a panel's query that waits for a hung game.
FORWARDED(OUTLINE, outline, play_forward, serve_outline, MUTATES_NOTHING,
    (PARAM(first, COUNT, DEFAULT(0)) PARAM(count, COUNT, DEFAULT(100)) PARAM(open, TEXTS)
     PARAM(search, TEXT) PARAM(reveal, TEXT)),
    "Returns `total`, `first` and those `rows` of the object tree", .scheduling = SCHEDULE_LONG)
COMMAND(INSPECT, inspect, handle_inspect, MUTATES_NOTHING, (PARAM(targets, TEXTS)),
    "Returns the `targets`, their `sections` and the `addable` tables", .scheduling = SCHEDULE_LONG)
FORWARDED(GLOBALS, globals, play_forward, serve_globals, MUTATES_NOTHING,
    (PARAM(first, COUNT, DEFAULT(0)) PARAM(count, COUNT, DEFAULT(100), RANGE(0, 10000))
     PARAM(open, TEXTS) PARAM(search, TEXT) PARAM(targets, TEXTS) PARAM(depth, COUNT, RANGE(0, 2))),
    "Returns `total`, `first` and those `rows` of the tree of the game's variables",
    .scheduling = SCHEDULE_LONG, .requires_play = true)
COMMAND(TUNABLES, tunables, handle_tunables, MUTATES_NOTHING, (),
    "Returns `sections`, one for each group of tunables", .scheduling = SCHEDULE_LONG)
FORWARDED(NAMES, names, play_forward, serve_names, MUTATES_NOTHING, (PARAM(kind, TEXT)),
    "Returns the names of one kind of entry, or a table of them by kind", .scheduling = SCHEDULE_LONG)
COMMAND(FILES, files, handle_files, MUTATES_NOTHING,
    (PARAM(kind, TEXT, REQUIRED, OPTIONS(project_file_kind))),
    "Returns the paths, from the project's root, of its files of one kind")
COMMAND(ASSETS, assets, handle_assets, MUTATES_NOTHING,
    (PARAM(first, COUNT, DEFAULT(0)) PARAM(count, COUNT, DEFAULT(100)) PARAM(search, TEXT)
     PARAM(kind, TEXT)),
    "Returns `total`, `first` and those `rows` of the materials and files", .scheduling = SCHEDULE_LONG)
COMMAND(TILE_MAPS, tile_maps, handle_tile_maps, MUTATES_NOTHING, (),
    "Returns the `name`, `palette`, `origin`, `i_step` and `j_step` of each tile map")
COMMAND(LOG, log, handle_log, MUTATES_NOTHING, (PARAM(since, COUNT, DEFAULT(0))),
    "Returns the `lines` from number `since` on, and `end`, the next line's number")
COMMAND(METHODS, methods, handle_methods, MUTATES_NOTHING, (),
    "Returns the parameter names of every method")
COMMAND(SUBSCRIBE, subscribe, handle_subscribe, MUTATES_STATE,
    (PARAM(topics, TEXTS, DEFAULT(["status", "scene", "selection", "log"]), OPTIONS(topic_id))),
    "Replaces this connection's subscription. Returns its `topics`")

SECTION("Selection and viewport")
COMMAND(SELECTION, selection, handle_selection, MUTATES_NOTHING, (), "Returns the selected targets")
COMMAND(SELECT, select, handle_select, MUTATES_STATE,
    (PARAM(targets, TEXTS, REQUIRED) PARAM(mode, TEXT, DEFAULT("replace"), OPTIONS(select_mode))),
    "Changes the selection. Returns the selected targets")
COMMAND(SELECT_BOX, select_box, handle_select_box, MUTATES_STATE,
    (PARAM(from, VEC2, REQUIRED) PARAM(to, VEC2, REQUIRED) ASPECT_PARAM
     PARAM(mode, TEXT, DEFAULT("replace"), OPTIONS(select_mode))),
    "Selects what is wholly inside a rectangle of the viewport. Returns the selected targets")
COMMAND(VIEW, view, handle_view, MUTATES_STATE,
    (PARAM(free, BOOL) PARAM(reset, BOOL) PARAM(at, VEC3) PARAM(look_at, VEC3)
     PARAM(axis, TEXT, OPTIONS(view_axis)) PARAM(projection, TEXT, OPTIONS(ph_projection))),
    "Moves or switches the free camera. Returns `free`, `at`, `look_at`, `projection` and `pivot`")
COMMAND(FRAME_SELECTION, frame_selection, handle_frame_selection, MUTATES_STATE, (ASPECT_PARAM),
    "Fills the view with the selection. Returns the same as `view`")
COMMAND(OVERLAYS, overlays, handle_overlays, MUTATES_STATE,
    (PARAM(grid, BOOL) PARAM(lights, BOOL) PARAM(colliders, BOOL) PARAM(triggers, BOOL)
     PARAM(contacts, BOOL) PARAM(lines, BOOL) PARAM(trail, BOOL)),
    "Switches the given overlays. Returns the state of each")
COMMAND(PICK, pick, handle_pick, MUTATES_STATE,
    (PARAM(at, VEC2, REQUIRED) ASPECT_PARAM PARAM(select, TEXT, OPTIONS(select_mode))
     PARAM(keeps_selection, BOOL)),
    "Returns the `target` and the `point` seen at a position in the viewport")

REQUEST(FRAME, serve_frame, MUTATES_NOTHING)
REQUEST(AS_SCENE, serve_as_scene, MUTATES_NOTHING)
REQUEST(GET_TABLES, serve_get_tables, MUTATES_NOTHING)
REQUEST(UNIQUE_TARGET, serve_unique_target, MUTATES_NOTHING)
REQUEST(FREE_NAMES, serve_free_names, MUTATES_NOTHING)
REQUEST(COPIES, serve_copies, MUTATES_NOTHING)
REQUEST(OUTERMOST, serve_outermost, MUTATES_NOTHING)
REQUEST(POSES, serve_poses, MUTATES_NOTHING)
REQUEST(OVERLAY_QUERY, serve_overlay_query, MUTATES_NOTHING)
REQUEST(IDENTIFY, serve_identify, MUTATES_NOTHING)
REQUEST(IDENTIFY_ALL, serve_identify_all, MUTATES_NOTHING)
REQUEST(MESH_IDS, serve_mesh_ids, MUTATES_NOTHING)
REQUEST(DRAG_START, serve_drag_start, MUTATES_NOTHING)
REQUEST(PLAN_STROKE, serve_plan_stroke, MUTATES_NOTHING)
REQUEST(PLAN_PAINT, serve_plan_paint, MUTATES_NOTHING)
REQUEST(EDIT, serve_edit, MUTATES_WORLD)
REQUEST(EDIT_AT_TICK, serve_edit_at_tick, MUTATES_STATE)
REQUEST(ADD_CONTENT, serve_add_content, MUTATES_WORLD)
REQUEST(EDIT_EACH, serve_edit_each, MUTATES_WORLD)
REQUEST(EDIT_EACH_UNDOABLY, serve_edit_each_undoably, MUTATES_WORLD)

#undef COMMAND
#undef REQUEST
#undef SECTION
#undef PARAM
// clang-format on
