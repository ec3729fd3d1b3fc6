// Aiming and firing, by the player or by the gunner.
#include "siege.h"

#define CROSSHAIR_SPEED 0.4f // screens a second
#define RANGE 30.0f          // metres, for a shot at nothing
#define RELOAD_SECONDS 0.35f

typedef struct aim_command {
    ph_vec3 target;
    bool fire;
} aim_command;

int shots_left(ph_world *world) {
    const int left = (int)ph_tunable_int(world, "shots") - PH_READ_STATE(world, siege)->shots_fired;
    return left > 0 ? left : 0;
}

static void move_crosshair(ph_world *world, cannon *gun) {
    const ph_vec2 pointer = ph_input_pointer(world);
    if (pointer.x != gun->last_pointer.x || pointer.y != gun->last_pointer.y)
        gun->crosshair = gun->last_pointer = pointer;
    const ph_vec2 aim = ph_input(world, "aim").value;
    const float step = CROSSHAIR_SPEED * ph_world_dt(world);
    gun->crosshair.x = ph_clamp(gun->crosshair.x + aim.x * step, 0, 1);
    gun->crosshair.y = ph_clamp(gun->crosshair.y - aim.y * step, 0, 1);
}

static aim_command get_player_command(ph_world *world, cannon *gun) {
    move_crosshair(world, gun);
    const ph_ray ray = ph_screen_to_ray(world, gun->crosshair);
    ph_hit hit;
    if (!ph_cast_ray(world, ray, RANGE, &(ph_filter){.layers = {"fort"}}, &hit))
        hit = (ph_hit){.point = ph_vec3_add(ray.from, ph_vec3_scale(ray.direction, RANGE))};

    ph_text_style style = {.at = gun->crosshair, .anchor = {0.5f, 0.5f}, .size = 0.07f};
    if (ph_object_exists(world, hit.object) && PH_HAS(world, hit.object, keg))
        style.color = (ph_color){1, 0.7f, 0};
    ph_draw_styled_text(world, &style, "+");
    return (aim_command){hit.point, ph_input(world, "fire").pressed};
}

static ph_object find_highest_gem(ph_world *world) {
    ph_object best = {0};
    float height = 0;
    PH_FOR_EACH (world, gem, prize) {
        if (ph_object_position(world, prize).y <= height) continue;
        height = ph_object_position(world, prize).y;
        best = prize;
    }
    return best;
}

// The gunner opens with the kegs that stand still, and then picks off the gems that are left.
static aim_command get_gunner_command(ph_world *world, const gunner *crew) {
    const siege *game = PH_READ_STATE(world, siege);
    ph_object mark = find_highest_gem(world);
    PH_FOR_EACH (world, keg, powder) {
        if (game->shots_fired < 3 && !PH_HAS(world, powder, rope)) mark = powder;
    }
    if (ph_object_is_none(mark)) return (aim_command){0};
    const bool still = ph_vec3_length(ph_body_velocity(world, mark)) < 1;
    return (aim_command){ph_object_position(world, mark),
                         still && game->since_shot > crew->patience};
}

// The velocity at which a falling ball passes through `target`.
static ph_vec3 get_launch_velocity(ph_world *world, ph_vec3 from, ph_vec3 target) {
    const float distance = ph_max(ph_vec3_distance(from, target), 1);
    const float seconds = distance / ph_tunable_float(world, "shot_speed");
    const ph_vec3 straight = ph_vec3_scale(ph_vec3_sub(target, from), 1 / seconds);
    return ph_vec3_sub(straight, ph_vec3_scale(ph_world_physics(world).gravity, seconds / 2));
}

static void fire(ph_world *world, ph_vec3 muzzle, ph_vec3 velocity) {
    ph_body body = PH_DEFAULT(ph_body);
    body.collider.shape = PH_SPHERE;
    body.density = 3000;
    body.velocity = velocity;
    body.layer = ph_layer_find(world, "shot");
    body.ccd = true;
    const float size = ph_tunable_float(world, "shot_size");
    ph_spawn(world, &(ph_spawn_desc){.mesh = "sphere",
                                     .material = "iron",
                                     .at = muzzle,
                                     .scale = {size, size, size},
                                     .body = &body});

    const ph_particles smoke = {.at = muzzle,
                                .velocity = ph_vec3_scale(velocity, 0.2f),
                                .speed = 1.5f,
                                .drag = 4,
                                .seconds = 0.6f,
                                .size = 0.15f,
                                .growth = 0.3f,
                                .color = {3, 1.4f, 0.3f},
                                .end_color = {0.5f, 0.5f, 0.5f}};
    ph_particles_burst(world, &smoke, 24);
    ph_sound_play(world, "shot", NULL);

    siege *game = PH_STATE(world, siege);
    game->shots_fired++;
    game->since_shot = 0;
    game->shake = ph_max(game->shake, 0.4f);
}

void cannon_update(ph_world *world, ph_object self) {
    const siege *game = PH_READ_STATE(world, siege);
    if (game->outcome != UNDECIDED) return;
    cannon *gun = PH_WRITE(world, self, cannon);
    const ph_object crew = PH_FIRST(world, gunner);
    const aim_command next = ph_object_is_none(crew)
                                 ? get_player_command(world, gun)
                                 : get_gunner_command(world, PH_READ(world, crew, gunner));

    ph_transform pose = ph_object_transform(world, self);
    const ph_vec3 heading = ph_vec3_normalize(get_launch_velocity(world, pose.at, next.target));
    pose.rotation = ph_quat_lerp(pose.rotation, ph_quat_facing(heading, PH_UP), 0.3f);
    ph_object_set_transform(world, self, pose);

    if (next.fire && game->since_shot > RELOAD_SECONDS && shots_left(world) > 0) {
        const ph_vec3 muzzle = ph_vec3_add(pose.at, ph_vec3_scale(heading, gun->length));
        fire(world, muzzle, get_launch_velocity(world, muzzle, next.target));
    }
}
