#include "session_fixture.h"

#include "base/hash_functions.h"
#include "base/strings.h"

#include <pthread.h>
#include <semaphore.h>

ph_session *session;
ph_world *world;
bool without_history;

static struct {
    ph_game original_game, wrapped_game;
    void (*start)(void);
    void (*tick)(void);
    char events[4096], log[4096], trace[4096];
    ph_event last[PH_TRIGGER_EXIT + 1];
    ph_log_entry last_entry;
    uint32_t stay_events;
} fixture;

// For IN_TICK and IN_FRAME, a second thread calls the session and waits inside the callback.
static struct {
    bool open, is_frame;
    pthread_t thread;
    sem_t entered, released;
} callback_thread;

static void block_in_callback(bool in_frame) {
    if (!callback_thread.open || callback_thread.is_frame != in_frame) return;
    sem_post(&callback_thread.entered);
    sem_wait(&callback_thread.released);
}

static void *call_session(void *unused) {
    if (callback_thread.is_frame) {
        ph_session_frame(session);
    } else {
        ph_session_step(session, 1, NULL);
    }
    callback_thread.open = false;
    sem_post(&callback_thread.entered);
    return unused;
}

bool enter_callback(bool is_frame) {
    callback_thread.open = true;
    callback_thread.is_frame = is_frame;
    sem_init(&callback_thread.entered, 0, 0);
    sem_init(&callback_thread.released, 0, 0);
    REQUIRE(pthread_create(&callback_thread.thread, NULL, call_session, NULL) == 0);
    sem_wait(&callback_thread.entered);
    if (!callback_thread.open) FAIL("the session never called the game");
    return true;
}

bool leave_callback(void) {
    sem_post(&callback_thread.released);
    pthread_join(callback_thread.thread, NULL);
    return false;
}

static void on_start(ph_world *started) {
    world = started;
    if (fixture.original_game.start) fixture.original_game.start(started);
    if (fixture.start) fixture.start();
}

static void on_tick(ph_world *ticking) {
    if (fixture.original_game.tick) fixture.original_game.tick(ticking);
    if (fixture.tick) fixture.tick();
    block_in_callback(false);
}

static void on_frame(ph_world *w, float seconds) {
    if (fixture.original_game.frame) fixture.original_game.frame(w, seconds);
    block_in_callback(true);
}

static void on_events(ph_world *w, const ph_event *events, uint32_t count) {
    if (fixture.original_game.events) fixture.original_game.events(w, events, count);
    for (const ph_event *event = events; event < events + count; event++) {
        fixture.last[event->kind] = *event;
        fixture.stay_events += event->kind == PH_TRIGGER_STAY;
        if (event->kind == PH_TRIGGER_STAY) continue;
        text_append(fixture.events, sizeof fixture.events, "%s%s %s %s",
                    fixture.events[0] ? "; " : "", ph_type_ph_event_kind.options[event->kind],
                    ph_text_read(w, event->a_name), ph_text_read(w, event->b_name));
    }
}

static void on_log(void *context, const ph_log_entry *entry) {
    (void)context;
    text_append(fixture.log, sizeof fixture.log, "%s\n", entry->message);
    fixture.last_entry = (ph_log_entry){.tick = entry->tick, .severity = entry->severity};
}

ph_scene *load_scene(const char *text) {
    test_write("project.toml",
               "[layers]\nghost = []\nred = [\"ground\"]\nblue = [\"ground\"]\n"
               "ground = [\"red\", \"blue\", \"ground\"]\n"
               "[tunables]\nheight = { type = \"float\", default = 1.5, min = 0, max = 4 }\n"
               "lives = { type = \"int\", default = 3, min = 1 }\n"
               "cheats = { type = \"bool\", default = false }\n"
               "wind = { type = \"vector\", default = [1, 0, 2], max = [5, 5, 5] }\n");
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(test_write("main.scene.toml", text), &problems);
    char message[PH_ERROR_TEXT_SIZE];
    if (!scene) FAIL("%s", ph_error_format(&problems.items[0].error, PH_ERROR, message));
    ph_problems_free(&problems);
    return scene;
}

static ph_session *create_session(const ph_scene *scene, uint32_t threads) {
    const ph_session_desc desc = {
        .scene = scene, .threads = threads, .no_history = without_history, .hooks.log = on_log};
    without_history = false;
    ph_session *created = ph_session_create(&desc, &test_error);
    REQUIRE(created != NULL);
    return created;
}

static ph_status play_paused(ph_session *s, const ph_game *game) {
    return ph_session_play(s, &(ph_play_desc){.game = game, .paused = true}, &test_error);
}

ph_session *start_session(const ph_scene *scene, const ph_game *game, uint32_t threads) {
    ph_session *started = create_session(scene, threads);
    REQUIRE_OK(play_paused(started, game));
    return started;
}

static ph_status replace_session(const char *scene_text, const ph_game *game, void (*start)(void)) {
    if (callback_thread.open) leave_callback(); // the previous test failed inside a callback
    ph_session_destroy(session);
    session = NULL;
    memset(&fixture, 0, sizeof fixture);
    fixture.start = start;
    fixture.wrapped_game = fixture.original_game = *game;
    fixture.wrapped_game.start = on_start;
    fixture.wrapped_game.tick = on_tick;
    fixture.wrapped_game.events = on_events;
    fixture.wrapped_game.frame = on_frame;
    ph_scene *scene = load_scene(scene_text);
    session = create_session(scene, 1);
    ph_scene_release(scene);
    return play_paused(session, &fixture.wrapped_game);
}

void play_with_start(const char *scene_text, void (*start)(void)) {
    REQUIRE_OK(replace_session(scene_text, GAME(), start));
}

ph_status try_play_game(const char *scene_text, const ph_game *game) {
    return replace_session(scene_text, game, NULL);
}

void play_game(const char *scene_text, const ph_game *game) {
    REQUIRE_OK(try_play_game(scene_text, game));
}

void play_scene(const char *scene_text) { play_with_start(scene_text, NULL); }

void step_with_callback(uint32_t ticks, void (*tick)(void)) {
    fixture.tick = tick;
    const ph_status status = ph_session_step(session, ticks, &test_error);
    fixture.tick = NULL;
    REQUIRE_OK(status);
}

void step_session(uint32_t ticks) { step_with_callback(ticks, NULL); }

void step_until_asleep(const char *name) {
    for (int tick = 0; tick < 3600; tick++) {
        step_session(1);
        if (ph_body_asleep(world, require_object(name))) return;
    }
    FAIL("%s never fell asleep", name);
}

ph_advance_stats advance_real_time(double ticks) {
    ph_advance_stats stats;
    REQUIRE_OK(ph_session_resume(session, &test_error));
    REQUIRE_OK(
        ph_session_advance(session, ticks / ph_world_physics(world).rate, &stats, &test_error));
    return stats;
}

bool has_named_object(const char *name) {
    return !ph_object_is_none(ph_object_try_find(world, name));
}

ph_object require_object(const char *name) {
    if (!has_named_object(name)) FAIL("there is no %s", name);
    return ph_object_find(world, name);
}

ph_vec3 get_position(const char *name) { return ph_object_position(world, require_object(name)); }

ph_vec3 get_rendered_position(const char *name) {
    const uint32_t slot = require_object(name).slot;
    const ph_page *page = &ph_session_frame(session)->pages[slot / PH_PAGE_SIZE];
    return ph_affine_position(&page->poses[slot % PH_PAGE_SIZE]);
}

ph_status teleport_named(const char *name, float x, float y, float z) {
    return ph_object_teleport(world, require_object(name), ph_v3(x, y, z), PH_QUAT_IDENTITY);
}

const char *join_names(ph_objects objects) {
    const char *names = "";
    for (uint32_t i = 0; i < objects.count; i++) {
        names = ph_arena_format(test_arena(), "%s%s%s", names, i > 0 ? " " : "",
                                ph_object_name(world, objects.items[i]));
    }
    return names;
}

ph_value get_world_value(const char *target, const char *key) {
    ph_value value;
    assert_ok(ph_world_get(world, target, key, test_arena(), &value));
    return value;
}

static const char *drain_text(char *text) {
    const char *copy = ph_arena_format(test_arena(), "%s", text);
    text[0] = '\0';
    return copy;
}

void append_trace(const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    text_append(fixture.trace, sizeof fixture.trace, "%s%s", fixture.trace[0] ? "; " : "", text);
}

const char *drain_trace(void) { return drain_text(fixture.trace); }
const char *drain_events(void) { return drain_text(fixture.events); }
ph_event get_last_event(ph_event_kind kind) { return fixture.last[kind]; }
uint32_t get_stay_count(void) { return fixture.stay_events; }
const char *get_log_text(void) { return fixture.log; }
ph_log_entry get_last_log_entry(void) { return fixture.last_entry; }

uint64_t hash_words(const void *data, size_t size, uint64_t hash) {
    for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const uint8_t *)data + offset, sizeof word);
        hash = hash_combine(hash, word);
    }
    return hash;
}
