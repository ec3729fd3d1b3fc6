// Creates and frees the state that lasts from Play to Stop.
#include "core/session/session_state.h"

#include "core/world/prebuilt_components.h"
#include "platform/entropy.h"
#include "platform/process_id.h"

world_desc make_world_desc(ph_session *session, const ph_scene *level, const ph_game *game,
                           bool skip_components) {
    const ph_hooks *hooks = &session->hooks;
    return (world_desc){
        .scene = level,
        .game = game,
        .session = session,
        .systems = session->systems.items,
        .system_count = session->systems.count,
        .contributed_count = session->systems.count - session->builtin_count,
        .missing_plugins = &session->plugins.missing,
        .storage = &session->play.storage,
        .is_clone = session->is_clone,
        .original = session->original,
        .threads = session->threads,
        .seed = session->play.journal.seed,
        .tunables = session->play.tunables,
        .pool = session->pool,
        .logger = {hooks->log, hooks->context},
        .clock = {hooks->ticked ? hooks->clock : NULL, hooks->context},
        .skip_components = skip_components,
        .memory = session->memory,
    };
}

// Comes before the world is created, since a system may read a file as it attaches.
static void open_data_files(ph_session *session, const ph_play_desc *desc) {
    session_play *play = &session->play;
    play->files.is_open = true;
    shared_files_open(&session->shared_files, ph_scene_project(session->scene)->root);
    const ph_journal *source = desc->recovery ? desc->recovery->journal : desc->replay;
    if (session->original) source = &session->original->session->play.journal;
    if (!source) return;
    journal_copy_pins(&play->journal, source);
    session_count_additions(session);
    file_table_load(&play->files, source, desc->recovery ? FROM_RECOVERY : FROM_RECORDING);
    session_share_files(session);
}

// A counter would repeat in forked processes.
uint32_t make_session_tag(void) { return (uint32_t)os_get_entropy() | 1; }

ph_status session_prepare(ph_session *session, const ph_play_desc *desc, bool skip_components,
                          ph_error *err) {
    session_play *play = &session->play;
    play->journal.seed = desc->replay ? desc->replay->seed : desc->seed;
    play->tunables = ph_value_copy(&play->arguments_arena, &desc->tunables);
    open_data_files(session, desc);
    play->storage.process_id = os_get_process_id();
    world_desc world = make_world_desc(session, session->scene, desc->game, skip_components);
    const prebuilt_components *components = session->prebuilt_components;
    world.tag = components ? prebuilt_components_get_tag(components) : make_session_tag();
    world.prebuilt_components = components;
    world.prebuilt_physics = session->prebuilt_physics;
    play->world = world_create(&world, err);
    if (!play->world) return err->code;
    if (players_check_game(desc->game, err) != PH_OK) return err->code;
    session_attach_world(session);
    players_set_game(&play->players, desc->game, &session->settings);
    session->speaker.count = 0;
    play->history =
        (history){.base = &scene_get_tables(session->scene)->store, .pool = session->pool};
    play->preview.store.pool = session->pool;
    play->code_id = play->newest_id = desc->code_id;
    ARRAY_PUSH(play->codes, (ph_code){desc->game, desc->code_id, desc->code_bytes});
    if (desc->backup) play->backup = *desc->backup;
    return PH_OK;
}

static ph_status check_play_desc(const ph_session *session, const ph_play_desc *desc,
                                 ph_error *err) {
    const ph_backup *backup = desc->backup;
    if (desc->replay && desc->replay->first_tick > 0)
        return ph_error_set(err, PH_CONFLICT, "the journal does not go back to tick 0");
    if (backup && (!backup->journal || !backup->keep != !backup->drop))
        return ph_error_set(err, PH_MISSING, "a backup needs `journal`, and `keep` needs `drop`");
    if (((backup && backup->keep) || desc->recovery) && session->history_budget == 0)
        return ph_error_set(err, PH_CONFLICT, "a backup of keyframes or a recovery needs history");
    return PH_OK;
}

static void set_start_time(ph_session *session, const ph_play_desc *desc) {
    static const char pin_name[] = "/start_time"; // no save slot has a slash
    session_play *play = &session->play;
    ph_value time = ph_value_integer(desc->replay ? 0 : desc->start_time);
    if (time.integer) journal_pin(&play->journal, pin_name, &time);
    journal_find_pin(&play->journal, pin_name, &play->scratch, &time);
    session->memory->set_start_time(time.kind == PH_VALUE_INTEGER ? time.integer : 0);
}

static void announce_systems(ph_world *world) {
    uint32_t report_count, running_count = 0;
    const ph_system_report *reports = ph_world_systems(world, &report_count);
    const char *names = "";
    for (uint32_t i = 0; i < report_count; i++) {
        if (reports[i].state != PH_SYSTEM_RUNNING) continue;
        names = ph_arena_format(&world->scratch, "%s%s%s", names, running_count++ ? ", " : "",
                                reports[i].name);
    }
    world_log(world, PH_INFO, "running %u systems: %s", running_count, names);
}

ph_status session_begin(ph_session *session, const ph_play_desc *desc, ph_error *err) {
    session->systems.count = session->registered_count;
    plugins_load(&session->plugins, ph_scene_project(session->scene), &session->systems);
    session->is_clone |= desc->recovery && desc->recovery->as_clone;
    if (session->memory && desc->game) session->memory->begin_play(desc->game);
    ph_status status = check_play_desc(session, desc, err);
    if (status == PH_OK) status = session_load_script(session, desc, err);
    if (status == PH_OK) status = session_prepare(session, desc, desc->recovery, err);
    if (status != PH_OK) return status;
    session_play *play = &session->play;
    session->state = desc->paused || desc->recovery ? PH_PAUSED : PH_PLAYING;
    if (session->hooks.play) session->hooks.play(session->hooks.context);
    if (desc->recovery) return session_recover(session, desc->recovery, err);

    if (session->announces_systems) announce_systems(play->world);
    if (desc->replay) session_adopt_replay(session, desc->replay, desc->ignore_hashes);
    if (session->memory && desc->game) set_start_time(session, desc);
    play->is_replay = desc->replay;
    play->is_first_run = !play->is_replay;
    world_start(play->world);
    session_share_files(session);
    play->is_first_run = false;
    const bool matches = session_check_tick(session);
    session_back_up_journal(session);
    session_back_up(session, session_add_keyframe(session));
    const world_outcome *outcome = world_get_outcome(play->world);
    if (!matches || outcome->quit || outcome->failed) session_pause(session);
    return PH_OK;
}

// Returns the engine's systems to their state at Play.
static void restore_engine_storage(ph_session *session) {
    session_play *play = &session->play;
    const ph_scene *level = play->storage.initial_level;
    if (!play->world || !level) return;
    if (play->world->scene != level) session_replace_world(session, level, NULL, true);
    storage_restore_initial(play->world);
}

void session_free_play(ph_session *session) {
    session_play *play = &session->play;
    const bool may_retire = session->hooks.retire && session->state != PH_EDITING &&
                            world_lease_count(play->world) == 0;
    level_loader_free(&play->loader);
    history_free(&play->history);
    session_free_memory_bases(session);
    restore_engine_storage(session);
    world_destroy(play->world);
    storage_free(&play->storage);
    players_free(&play->players);
    program_input_free(&play->program_input);
    menu_free(&play->menu);
    ARRAY_FREE(play->rumbles);
    shared_files_close(&session->shared_files);
    journal_clear(&play->journal);
    journal_clear(&play->replaced);
    journal_clear(&play->script);
    file_table_free(&play->files);
    ph_patch_destroy(play->pending);
    ph_arena_free(&play->arguments_arena);
    tables_free(&play->preview);
    ph_arena_free(&play->scratch);
    ph_buffer_free(&play->outgoing);
    for (uint32_t i = 0; may_retire && i < play->codes.count; i++)
        session->hooks.retire(session->hooks.context, play->codes.items[i].id);
    ARRAY_FREE(play->codes);
    for (uint32_t i = 0; i < play->levels.count; i++) ph_scene_release(play->levels.items[i]);
    ARRAY_FREE(play->levels);
    *play = (session_play){0};
    session->state = PH_EDITING;
}
