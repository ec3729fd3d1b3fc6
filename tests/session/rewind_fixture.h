// A small game in two versions with different state layouts, and a rewindable session that runs it.
#ifndef PH_REWIND_FIXTURE_H
#define PH_REWIND_FIXTURE_H

#include "world/session_fixture.h"

#include <playhead/edit.h>
#include <playhead/history.h>
#include <playhead/reload.h>

// "move" pushes the player and "jump" makes it jump. Crates spawn at random, and the oldest are
// destroyed.
extern const char fixture_scene[];
extern const ph_game fixture_games[2];

// An even `id` selects the first version of the game, an odd one the second.
ph_code fixture_get_code(uint32_t id);

// A session that lives until the next fixture_close_all.
typedef struct rewind_fixture {
    ph_session *session;
    char log[4096];
    char retired[4096]; // ids, each followed by a space
    uint32_t ticks_run;
} rewind_fixture;

// Starts paused. The scene and the game default to the fixture's. Only the save hooks of `desc` are
// used.
rewind_fixture *fixture_open(ph_session_desc desc, ph_play_desc play);
rewind_fixture *fixture_start(void);
// Closes every open fixture.
void fixture_close_all(void);

ph_session_status fixture_get_status(const rewind_fixture *fixture);
uint64_t fixture_get_hash(const rewind_fixture *fixture);
void fixture_step(rewind_fixture *fixture, uint64_t ticks);
void fixture_seek(rewind_fixture *fixture, uint64_t tick);
void fixture_set_input(rewind_fixture *fixture, const char *action, double value);
void fixture_set_key(rewind_fixture *fixture, const char *target, const char *key, ph_value value);
void fixture_reload(rewind_fixture *fixture, uint32_t id);
double fixture_get_number(const rewind_fixture *fixture, const char *target, const char *key);

ph_value make_vector(double x, double y, double z);
// A copy of the members, in the test's arena.
#define TABLE_OF(...)                                                                              \
    make_table((const ph_member[]){__VA_ARGS__}, PH_COUNT(((const ph_member[]){__VA_ARGS__})))
#define KEY(name, ...) {.key = (name), .value = (__VA_ARGS__)}
ph_value make_table(const ph_member *members, uint32_t count);
// Returns the scene table of an object with a body.
ph_value make_crate_table(const char *name, double x);

#endif
