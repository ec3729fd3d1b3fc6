// Roll the ball and collect every coin. The level is in main.scene.toml, and the numbers to tune
// are in project.toml.
#include <playhead/playhead.h>

// clang-format off

// The game's state. Each Play resets it.
PH_STRUCT(game_state,
    PH_FIELD(ph_object, ball),
    PH_FIELD(int, coins_left),
    PH_FIELD(float, seconds));

// A component. An object gets one with [object.components.coin], as in coin.prefab.toml.
PH_STRUCT(coin,
    PH_FIELD(float, spin, .initial = {120}, .unit = "°/s"));

// clang-format on

static void coin_start(ph_world *world, ph_object self) {
    (void)self;
    PH_STATE(world, game_state)->coins_left++;
}

static void coin_spin(ph_world *world, ph_object self) {
    const float degrees = PH_READ(world, self, coin)->spin * ph_world_dt(world);
    ph_object_turn(world, self, ph_quat_about(PH_UP, degrees));
}

static void coin_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    game_state *game = PH_STATE(world, game_state);
    if (event->kind != PH_TRIGGER_ENTER || !ph_object_equal(other, game->ball)) return;

    const ph_particles sparks = {
        .at = ph_object_position(world, self), .speed = 4, .color = {4, 2.4f, 0.4f}, .glows = true};
    ph_particles_burst(world, &sparks, 60);
    ph_sound_play(world, "coin", NULL);
    ph_destroy(world, self);
    if (--game->coins_left == 0) ph_log(world, "You win, in %.1f seconds", (double)game->seconds);
}

static void roll(ph_world *world, ph_object ball) {
    const ph_vec2 move = ph_input(world, "move").value;
    const float push = ph_tunable_float(world, "acceleration") * ph_body_mass(world, ball);
    ph_body_add_force(world, ball, ph_v3(move.x * push, 0, -move.y * push));

    if (ph_input(world, "jump").pressed && ph_body_grounded(world, ball)) {
        ph_vec3 velocity = ph_body_velocity(world, ball);
        velocity.y = ph_tunable_float(world, "jump_speed");
        ph_body_set_velocity(world, ball, velocity);
    }
    if (ph_object_position(world, ball).y < -8) { // it fell off: back to where the scene has it
        ph_object_teleport(world, ball, ph_object_rest(world, ball).at, PH_QUAT_IDENTITY);
        ph_body_set_velocity(world, ball, ph_v3(0, 0, 0));
        ph_body_set_spin(world, ball, ph_v3(0, 0, 0));
    }
}

static void follow(ph_world *world, ph_object ball) {
    ph_camera camera = ph_world_camera(world);
    const ph_vec3 offset = ph_vec3_sub(camera.at, camera.look_at);
    camera.look_at = ph_vec3_lerp(camera.look_at, ph_object_position(world, ball), 0.04f);
    camera.at = ph_vec3_add(camera.look_at, offset);
    ph_world_set_camera(world, camera);
}

static void start(ph_world *world) {
    PH_STATE(world, game_state)->ball = ph_object_find(world, "ball");
}

// Runs 60 times a second.
static void tick(ph_world *world) {
    game_state *game = PH_STATE(world, game_state);
    roll(world, game->ball);
    follow(world, game->ball);
    if (game->coins_left > 0) {
        game->seconds += ph_world_dt(world);
        ph_draw_text(world, (ph_vec2){0.02f, 0.03f}, "Coins left: %d", game->coins_left);
        ph_draw_text(world, (ph_vec2){0.02f, 0.1f}, "WASD to roll, Space to jump");
    } else {
        const ph_text_style banner = {.at = {0.5f, 0.25f}, .anchor = {0.5f, 0.5f}, .size = 0.1f};
        ph_draw_styled_text(world, &banner, "You win, in %.1f seconds", (double)game->seconds);
    }
}

PH_GAME(.state = &ph_type_game_state, .start = start, .tick = tick,
        .actions = {{"move", PH_STICK, .binds = {"wasd", "arrows", "pad.left_stick"}},
                    {"jump", PH_BUTTON, .binds = {"space", "pad.a"}}},
        .components = {{&ph_type_coin, .start = coin_start, .fixed_update = coin_spin,
                        .collision = coin_touched}});
