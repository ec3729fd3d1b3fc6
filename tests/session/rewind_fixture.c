#include "session/rewind_fixture.h"

#include "base/strings.h"

// clang-format off
const char fixture_scene[] =
    FLOOR
    BALL("hero", "0, 0.5, 0", "")
    BOX("tower", "2, 0.5, 0", "")
    BOX("top", "2, 1.5, 0", "")
    ZONE("goal", "4, 1, 0", "")
    PLAIN("guard", "[object.components.sentry]\npace = 2")
    "[materials.clay]\nroughness = 0.5\n";

PH_STRUCT(tally,
    PH_FIELD(int, jumps),
    PH_FIELD(int, events),
    PH_LIST(ph_object, crates));
PH_STRUCT(sentry,
    PH_FIELD(float, pace, .initial = {1}),
    PH_FIELD(int, steps));

PH_STRUCT(later_tally,
    PH_LIST(ph_object, crates),
    PH_FIELD(double, bonus, .initial = {0.5}),
    PH_FIELD(int64_t, events),
    PH_FIELD(int16_t, jumps));
PH_STRUCT(watchman,
    PH_FIELD(uint32_t, steps),
    PH_FIELD(double, pace, .initial = {1}));
// clang-format on

static void spawn_crates(ph_world *w, ph_list *crates) {
    if (ph_random_int(w, 0, 11) != 0) return;
    const ph_body body = PH_DEFAULT(ph_body);
    const ph_vec3 at = {ph_random_float(w, -3, 3), 3, ph_random_float(w, -1, 1)};
    const ph_object crate = ph_spawn(w, &(ph_spawn_desc){.mesh = "box", .at = at, .body = &body});
    ph_list_push(w, crates, &ph_type_ph_object, &crate);
    if (ph_list_length(w, crates, &ph_type_ph_object) <= 4) return;
    const ph_object oldest = *(const ph_object *)ph_list_read(w, crates, &ph_type_ph_object);
    if (ph_object_exists(w, oldest)) ph_destroy(w, oldest);
    ph_list_erase(w, crates, &ph_type_ph_object, 0);
}

// Returns true if the player jumped.
static bool drive_player(ph_world *w, float force) {
    const ph_object player = ph_object_find(w, "hero");
    ph_body_add_force(w, player, ph_v3(ph_input(w, "move").value.x * force, 0, 0));
    if (!ph_input(w, "jump").pressed) return false;
    ph_body_add_impulse(w, player, ph_v3(0, ph_tunable_float(w, "height"), 0));
    ph_log(w, "jump");
    return true;
}

static void tick_v1(ph_world *w) {
    tally *t = PH_STATE(w, tally);
    t->jumps += drive_player(w, 3);
    spawn_crates(w, &t->crates.list);
}

static void tick_v2(ph_world *w) {
    later_tally *t = PH_STATE(w, later_tally);
    t->jumps = (int16_t)(t->jumps + drive_player(w, 5));
    t->bonus += 0.25;
    spawn_crates(w, &t->crates.list);
}

static void count_events(ph_world *w, const ph_event *events, uint32_t count) {
    (void)events;
    PH_STATE(w, tally)->events += (int)count;
}

static void update_sentry(ph_world *w, ph_object self) {
    sentry *s = PH_WRITE(w, self, sentry);
    s->steps++;
    ph_object_move(w, self, ph_v3(0, 0, s->pace * ph_world_dt(w)));
}

static void update_watchman(ph_world *w, ph_object self) {
    PH_WRITE(w, self, watchman)->steps += 2;
}

const ph_game fixture_games[2] = {
    {.version = PH_GAME_VERSION,
     .state = &ph_type_tally,
     .actions = {{.name = "jump", .binds = {"space"}}, {.name = "move", .kind = PH_AXIS}},
     .components = {{.type = &ph_type_sentry,
                     .former_name = "watchman",
                     .fixed_update = update_sentry}},
     .tick = tick_v1,
     .events = count_events},
    {.version = PH_GAME_VERSION,
     .state = &ph_type_later_tally,
     .actions = {{.name = "move", .kind = PH_AXIS}, {.name = "jump", .binds = {"space"}}},
     .components = {{.type = &ph_type_watchman,
                     .former_name = "sentry",
                     .fixed_update = update_watchman}},
     .tick = tick_v2},
};

ph_code fixture_get_code(uint32_t id) {
    return (ph_code){&fixture_games[id % 2], id, .bytes = 100 << 10};
}

static void on_log(void *context, const ph_log_entry *entry) {
    rewind_fixture *fixture = context;
    text_append(fixture->log, sizeof fixture->log, "%s;", entry->message);
}

static void on_ticked(void *context, const ph_tick_report *report) {
    (void)report;
    ((rewind_fixture *)context)->ticks_run++;
}

static void on_retire(void *context, uint32_t id) {
    rewind_fixture *fixture = context;
    text_append(fixture->retired, sizeof fixture->retired, "%u ", id);
}

static ph_status find_code(void *context, uint32_t id, ph_code *code, ph_error *err) {
    (void)context, (void)err;
    *code = fixture_get_code(id);
    return PH_OK;
}

static rewind_fixture fixtures[4];

void fixture_close_all(void) {
    for (size_t i = 0; i < PH_COUNT(fixtures); i++) ph_session_destroy(fixtures[i].session);
    memset(fixtures, 0, sizeof fixtures);
}

__attribute__((destructor)) static void close_at_exit(void) { fixture_close_all(); }

rewind_fixture *fixture_open(ph_session_desc desc, ph_play_desc play) {
    rewind_fixture *fixture = fixtures;
    while (fixture->session) REQUIRE(++fixture < fixtures + PH_COUNT(fixtures));
    *fixture = (rewind_fixture){0};
    ph_scene *scene = desc.scene ? ph_scene_retain(desc.scene) : load_scene(fixture_scene);
    desc.scene = scene;
    desc.threads = 1;
    desc.hooks = (ph_hooks){.context = fixture,
                            .log = on_log,
                            .ticked = on_ticked,
                            .retire = on_retire,
                            .find_code = find_code,
                            .read_save = desc.hooks.read_save,
                            .write_save = desc.hooks.write_save};
    fixture->session = ph_session_create(&desc, &test_error);
    ph_scene_release(scene);
    if (!play.game) play.game = fixture_get_code(play.code_id).game;
    play.paused = true;
    REQUIRE_OK(ph_session_play(fixture->session, &play, &test_error));
    return fixture;
}

rewind_fixture *fixture_start(void) {
    fixture_close_all();
    return fixture_open((ph_session_desc){0}, (ph_play_desc){0});
}

ph_session_status fixture_get_status(const rewind_fixture *fixture) {
    return ph_session_get_status(fixture->session);
}
uint64_t fixture_get_hash(const rewind_fixture *fixture) {
    return ph_session_hash(fixture->session);
}
void fixture_step(rewind_fixture *fixture, uint64_t ticks) {
    REQUIRE_OK(ph_session_step(fixture->session, ticks, &test_error));
}
void fixture_seek(rewind_fixture *fixture, uint64_t tick) {
    REQUIRE_OK(ph_session_seek(fixture->session, tick, &test_error));
}

void fixture_set_input(rewind_fixture *fixture, const char *action, double value) {
    REQUIRE_OK(ph_session_input(fixture->session, action, ph_value_number(value), &test_error));
}

void fixture_set_key(rewind_fixture *fixture, const char *target, const char *key, ph_value value) {
    REQUIRE_OK(ph_session_edit(fixture->session, &(ph_edit){target, key, value}, 1, &test_error));
}

void fixture_reload(rewind_fixture *fixture, uint32_t id) {
    REQUIRE_OK(ph_session_reload(fixture->session, fixture_get_code(id), NULL, &test_error));
}

double fixture_get_number(const rewind_fixture *fixture, const char *target, const char *key) {
    ph_world *w = ph_session_world(fixture->session);
    ph_value value;
    double number;
    if (ph_world_get(w, target, key, test_arena(), &value) != PH_OK)
        FAIL("%s %s: %s", target, key, ph_world_error(w)->message);
    REQUIRE(ph_value_as_number(&value, &number));
    return number;
}

ph_value make_vector(double x, double y, double z) {
    return ph_value_floats(test_arena(), (const float[]){(float)x, (float)y, (float)z}, 3);
}

ph_value make_table(const ph_member *members, uint32_t count) {
    const ph_value table = ph_value_table(members, count);
    return ph_value_copy(test_arena(), &table);
}

ph_value make_crate_table(const char *name, double x) {
    return TABLE_OF(KEY("name", ph_value_text(name)), KEY("mesh", ph_value_text("box")),
                    KEY("at", make_vector(x, 2, 3)), KEY("body", ph_value_table(NULL, 0)));
}
