// Plays a scene for tests of the game API, and runs test code inside the game's callbacks.
#ifndef PH_SESSION_FIXTURE_H
#define PH_SESSION_FIXTURE_H

#include "support/test.h"

#include <playhead/playhead.h>
#include <playhead/session.h>

// Scene file fragments. `more` holds additional keys of the table.
#define OBJECT(name, at, more) "[[object]]\nname = \"" name "\"\nat = [" at "]\n" more "\n"
#define PLAIN(name, more) OBJECT(name, "0, 0, 0", more)
#define CHILD_OF(parent) "parent = \"" parent "\"\n"
#define BODY(name, mesh, at, more)                                                                 \
    OBJECT(name, at, "mesh = \"" mesh "\"") "[object.body]\n" more "\n"
#define BOX(name, at, more) BODY(name, "box", at, more)
#define BALL(name, at, more) BODY(name, "sphere", at, "shape = \"sphere\"\n" more)
#define ZONE(name, at, more) OBJECT(name, at, "") "[object.trigger]\nhalf = [1, 1, 1]\n" more "\n"
#define FIXED "kind = \"fixed\"\n"
#define KINEMATIC "kind = \"kinematic\"\n"
// Its top is at y = 0.
#define FLOOR BOX("floor", "0, -0.5, 0", FIXED "half = [50, 0.5, 50]")
#define NO_GRAVITY "[physics]\ngravity = [0, 0, 0]\n"

#define GAME(...) (&(const ph_game){.version = PH_GAME_VERSION, __VA_ARGS__})

// Its project has the layers ghost, which collides with nothing, red and blue, which each collide
// with ground alone, and ground. Its tunables are height, lives, cheats and wind.
ph_scene *load_scene(const char *text);
ph_session *start_session(const ph_scene *scene, const ph_game *game, uint32_t threads);

// The current session, initially paused. Playing another scene destroys it.
extern ph_session *session;
extern ph_world *world;
// For the next session only.
extern bool without_history;

void play_scene(const char *scene_text);
// Like play_scene, and calls `start` from the game's start callback.
void play_with_start(const char *scene_text, void (*start)(void));
// `game` is copied. On failure test_error has the cause.
ph_status try_play_game(const char *scene_text, const ph_game *game);
void play_game(const char *scene_text, const ph_game *game);

void step_session(uint32_t ticks);
// Steps `ticks` times, calling `tick` from the game's tick callback.
void step_with_callback(uint32_t ticks, void (*tick)(void));
// Fails after 3,600 ticks.
void step_until_asleep(const char *name);
// Resumes, and advances real time by the duration of `ticks`.
ph_advance_stats advance_real_time(double ticks);

// The block that follows runs inside the game's tick callback, as the session steps once, or
// inside its frame callback, as the session makes a frame.
#define IN_TICK for (bool inside_ = enter_callback(false); inside_; inside_ = leave_callback())
#define IN_FRAME for (bool inside_ = enter_callback(true); inside_; inside_ = leave_callback())
bool enter_callback(bool is_frame);
bool leave_callback(void);

ph_object require_object(const char *name);
bool has_named_object(const char *name);
ph_vec3 get_position(const char *name);
// Returns the object's position in the session's frame.
ph_vec3 get_rendered_position(const char *name);
ph_status teleport_named(const char *name, float x, float y, float z);
// Returns the names separated by spaces, such as "a b".
const char *join_names(ph_objects objects);
ph_value get_world_value(const char *target, const char *key);
// `size` is in bytes, and a multiple of 4.
uint64_t hash_words(const void *data, size_t size, uint64_t hash);

// Returns and clears the recorded events, excluding stays, such as "begin floor a; exit zone b".
const char *drain_events(void);
ph_event get_last_event(ph_event_kind kind);
uint32_t get_stay_count(void);
// The log since Play, and its latest entry without the message.
const char *get_log_text(void);
ph_log_entry get_last_log_entry(void);
// Callbacks append to a trace, which drain_trace returns and clears, such as "start a; tick".
void append_trace(const char *format, ...) PH_PRINTF(1, 2);
const char *drain_trace(void);

#define assert_events(expected) assert_string_equal(drain_events(), expected)
#define assert_trace(expected) assert_string_equal(drain_trace(), expected)
#define assert_vec3(actual, x_, y_, z_, tolerance)                                                 \
    do {                                                                                           \
        const ph_vec3 actual_ = (actual);                                                          \
        assert_near(actual_.x, x_, tolerance);                                                     \
        assert_near(actual_.y, y_, tolerance);                                                     \
        assert_near(actual_.z, z_, tolerance);                                                     \
    } while (0)
#define assert_ok(call) ((call) == PH_OK ? (void)0 : FAIL("%s", ph_world_error(world)->message))
// `failed` is an expression that is true if the call failed.
#define assert_rejected(failed, status, cause)                                                     \
    do {                                                                                           \
        assert_true(failed);                                                                       \
        assert_int_equal(ph_world_error(world)->code, status);                                     \
        assert_contains(ph_world_error(world)->message, cause);                                    \
    } while (0)
// For a call on the session, which takes `&test_error`.
#define assert_error(call, status, cause)                                                          \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        assert_contains(test_error.message, cause);                                                \
    } while (0)

#endif
