// Components that were read before Play give the same world as those that Play reads.
#include "session/fake_backup.h"
#include "world/session_fixture.h"

#include <playhead/describe.h>

enum { OBJECT_COUNT = 600 };

// clang-format off
PH_STRUCT(waypoint,
    PH_FIELD(ph_object, target),
    PH_LIST(float, delays));

PH_STRUCT(patrol,
    PH_FIELD(float, speed, .initial = {2}),
    PH_FIELD(ph_text, title),
    PH_FIELD(ph_object, leader),
    PH_LIST(waypoint, route));

PH_STRUCT(marker,
    PH_FIELD(int, rank));
// clang-format on

static uint32_t update_count;

static void update_patrol(ph_world *w, ph_object self) {
    update_count += ph_object_exists(w, PH_READ(w, self, patrol)->leader);
}

static const ph_game game = {.version = PH_GAME_VERSION,
                             .components = {{&ph_type_marker, .former_name = "badge"},
                                            {&ph_type_patrol, .fixed_update = update_patrol}}};

// Every third patrol is disabled.
static ph_scene *load_patrols(void) {
    ph_buffer text = {0};
    for (int i = 0; i < OBJECT_COUNT; i++) {
        const char *object =
            ph_arena_format(test_arena(),
                            "[[object]]\nname = 'o%d'\ncomponents.badge = {rank = %d}\n"
                            "components.patrol = {enabled = %s, title = 't%d', leader = 'o0', "
                            "route = [{target = 'o1', delays = [%d]}]}\n",
                            i, i, i % 3 ? "true" : "false", i, i);
        ph_buffer_append(&text, object, strlen(object));
    }
    ph_buffer_append(&text, "", 1);
    ph_scene *scene = load_scene((const char *)text.data);
    ph_buffer_free(&text);
    return scene;
}

typedef struct play_result {
    uint64_t first_hash, last_hash;
    size_t backup_size;
} play_result;

// `warm_game` may be NULL.
static play_result play_and_recover(const ph_game *warm_game, const ph_system *system) {
    ph_scene *scene = load_patrols();
    const ph_session_desc desc = {.scene = scene, .systems = &system, .system_count = !!system};
    ph_session *original = ph_session_create(&desc, NULL);
    ph_buffer types = {0};
    if (warm_game) ph_game_encode(warm_game, &types);
    ph_session_warm_up_components(original, ph_buffer_bytes(&types));
    ph_buffer_free(&types);
    const ph_play_desc play = {
        .game = &game, .paused = true, .backup = fake_backup_open(UINT64_MAX)};
    REQUIRE_OK(ph_session_play(original, &play, &test_error));
    play_result result = {.first_hash = ph_session_hash(original)};
    update_count = 0;
    REQUIRE_OK(ph_session_step(original, 1, &test_error));
    assert_int_equal(update_count, OBJECT_COUNT * 2 / 3);
    result.last_hash = ph_session_hash(original);

    ph_play_desc recovery = fake_backup_get_recovery();
    recovery.game = &game;
    result.backup_size = recovery.recovery->keyframes[0].size;
    ph_session *recovered = ph_session_create(&desc, NULL);
    update_count = 0;
    REQUIRE_OK(ph_session_play(recovered, &recovery, &test_error));
    assert_int_equal(ph_session_hash(recovered), result.last_hash);
    assert_int_equal(update_count, OBJECT_COUNT * 2 / 3);
    ph_session_destroy(recovered);
    ph_session_destroy(original);
    ph_scene_release(scene);
    return result;
}

// Returns whether the play used the prebuilt components, which its first backup then omits.
static bool compare_with_cold_play(const ph_game *warm_game, const ph_system *system) {
    const play_result cold = play_and_recover(NULL, system);
    const play_result warm = play_and_recover(warm_game, system);
    assert_int_equal(warm.first_hash, cold.first_hash);
    assert_int_equal(warm.last_hash, cold.last_hash);
    return warm.backup_size < cold.backup_size / 4;
}

TEST(prebuilt_components_give_the_same_hashes_and_handles_also_after_a_recovery) {
    assert_true(compare_with_cold_play(&game, NULL));
}

TEST(components_that_were_prebuilt_for_another_default_value_are_read_again) {
    ph_field fields[4];
    memcpy(fields, ph_type_patrol.fields, sizeof fields);
    fields[0].initial[0] = 3;
    ph_type old_type = ph_type_patrol;
    old_type.fields = fields;
    ph_game old_game = game;
    old_game.components[1].type = &old_type;
    assert_false(compare_with_cold_play(&old_game, NULL));
}

PH_STRUCT(banner, PH_FIELD(ph_text, text));

static ph_status intern_banner(ph_world *w, void **self, ph_error *err) {
    (void)self;
    (void)err;
    PH_STATE(w, banner)->text = ph_text_make(w, "interned before any component");
    return PH_OK;
}

TEST(a_system_may_add_columns_but_its_interned_text_needs_a_new_read) {
    ph_system system = {.name = "banner", .state = &ph_type_banner};
    assert_true(compare_with_cold_play(&game, &system));
    system.attach = intern_banner;
    assert_false(compare_with_cold_play(&game, &system));
}
