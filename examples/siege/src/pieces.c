// What the fort is made of, and the sea that it falls into.
#include "siege.h"

enum { CHAIN_FUSE_TICKS = 12 };
#define FLOAT_DEPTH 0.4f // metres under the surface at which a thing has its whole lift
#define LOST_DEPTH 2.0f

static bool is_dynamic(ph_world *world, ph_object object) {
    return PH_HAS(world, object, ph_body) && PH_READ(world, object, ph_body)->kind == PH_DYNAMIC;
}

void gem_start(ph_world *world, ph_object self) {
    (void)self;
    PH_STATE(world, siege)->gems_left++;
}

// Kegs

static void light_fuse(ph_world *world, ph_object object, int ticks) {
    keg *powder = PH_WRITE(world, object, keg);
    if (powder->fuse == 0) powder->fuse = ticks;
}

static void show_blast(ph_world *world, ph_vec3 centre) {
    ph_particles fire = {.at = centre,
                         .speed = 9,
                         .drag = 5,
                         .seconds = 0.7f,
                         .size = 0.5f,
                         .growth = 0.7f,
                         .color = {6, 2, 0.25f},
                         .end_color = {0.04f, 0.035f, 0.03f}};
    ph_particles_burst(world, &fire, 70);
    ph_particles sparks = {
        .at = centre, .speed = 15, .gravity = {0, -9, 0}, .color = {8, 3, 0.5f}, .glows = true};
    ph_particles_burst(world, &sparks, 150);
    ph_sound_play(world, "blast", NULL);
    ph_world_hit_stop(world, (ph_hit_stop){0.25f, .hold_seconds = 0.12f, .ease_seconds = 0.3f});
    PH_STATE(world, siege)->shake = 1;
}

static void explode(ph_world *world, ph_object self) {
    const ph_vec3 centre = ph_object_position(world, self);
    const float radius = ph_tunable_float(world, "blast_radius");
    const ph_volume blast_volume = {.shape = {PH_SPHERE, .radius = radius}, .at = centre};
    const ph_objects caught = ph_overlap_shape(world, &blast_volume, NULL);
    for (uint32_t i = 0; i < caught.count; i++) {
        const ph_object object = caught.items[i];
        if (ph_object_equal(object, self) || !is_dynamic(world, object)) continue;
        if (PH_HAS(world, object, keg)) light_fuse(world, object, CHAIN_FUSE_TICKS);

        const ph_vec3 away = ph_vec3_sub(ph_object_position(world, object), centre);
        const float falloff = ph_max(1 - ph_vec3_length(away) / (radius + 1), 0);
        const float speed = falloff * ph_tunable_float(world, "blast_speed");
        const ph_vec3 direction = ph_vec3_normalize(ph_vec3_add(away, ph_v3(0, 0.4f, 0)));
        ph_body_add_impulse(world, object,
                            ph_vec3_scale(direction, speed * ph_body_mass(world, object)));
    }
    show_blast(world, centre);
    ph_destroy(world, self);
}

void keg_update(ph_world *world, ph_object self) {
    if (PH_READ(world, self, keg)->fuse > 0 && --PH_WRITE(world, self, keg)->fuse == 0)
        explode(world, self);
}

void keg_struck(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    (void)other;
    if (event->kind != PH_CONTACT_BEGIN) return;
    const float jolt = event->impulse / ph_body_mass(world, self);
    if (jolt > PH_READ(world, self, keg)->tolerance) light_fuse(world, self, 1);
}

// Joints

void rope_start(ph_world *world, ph_object self) {
    const ph_vec3 at = ph_object_position(world, self);
    const ph_vec3 hook = PH_READ(world, self, rope)->hook;
    ph_joint_create(world, &(ph_joint_desc){PH_JOINT_DISTANCE, .a = self, .anchor = at,
                                            .anchor_b = hook, .max = ph_vec3_distance(at, hook)});
}

void rope_draw(ph_world *world, ph_object self, float seconds) {
    (void)seconds;
    const ph_affine shown = ph_shown_matrix(world, self);
    ph_draw_line(world, PH_READ(world, self, rope)->hook, ph_affine_position(&shown),
                 (ph_color){0.05f, 0.03f, 0.02f});
}

void sail_start(ph_world *world, ph_object self) {
    ph_joint_create(world, &(ph_joint_desc){PH_JOINT_HINGE, .a = self, .axis = {0, 0, 1},
                                            .anchor = ph_object_position(world, self)});
}

// The wind brings it back to speed after a hit.
void sail_update(ph_world *world, ph_object self) {
    const float spin =
        ph_lerp(ph_body_spin(world, self).z, PH_READ(world, self, sail)->speed, 0.02f);
    ph_body_set_spin(world, self, ph_v3(0, 0, spin));
}

// The sea

// Slides the ripples along.
void sea_update(ph_world *world, ph_object self) {
    ph_look look = ph_object_look(world, self);
    look.region.y = (float)fmod(ph_world_seconds(world) / 25, 1);
    ph_object_set_look(world, self, look);
}

static void splash(ph_world *world, ph_object object) {
    const ph_vec3 at = ph_object_position(world, object);
    const float force = ph_clamp(-ph_body_velocity(world, object).y / 3, 0, 3);
    ph_particles spray = {.at = {at.x, 0, at.z},
                          .radius = 0.3f,
                          .velocity = {0, 1.5f * force, 0},
                          .speed = force,
                          .gravity = {0, -9, 0},
                          .size = 0.16f,
                          .color = {0.8f, 0.9f, 1}};
    ph_particles_burst(world, &spray, (uint32_t)(force * 20));
    if (force > 0.5f)
        ph_sound_play(world, "splash", &(ph_voice_desc){.volume = force / 3, .at = &at});
    if (!PH_HAS(world, object, gem)) return;

    spray.color = PH_READ(world, object, gem)->sparkle;
    spray.velocity.y = 7;
    spray.speed = 2.5f;
    spray.seconds = 1.6f;
    spray.glows = true;
    ph_particles_burst(world, &spray, 200);
    ph_sound_play(world, "chime", NULL);
    PH_STATE(world, siege)->gems_left--;
    ph_destroy(world, object);
}

// Wood floats, and stone and iron sink.
static void apply_buoyancy(ph_world *world, const sea *water, ph_object object) {
    const float depth = -ph_object_position(world, object).y;
    if (depth > LOST_DEPTH) {
        ph_destroy(world, object);
        return;
    }
    const float wet = ph_clamp(0.5f + depth / (2 * FLOAT_DEPTH), 0, 1);
    const float lift = wet * water->density / PH_READ(world, object, ph_body)->density;
    const ph_vec3 push = ph_vec3_add(ph_vec3_scale(ph_world_physics(world).gravity, lift),
                                     ph_vec3_scale(ph_body_velocity(world, object), water->drag));
    ph_body_add_force(world, object, ph_vec3_scale(push, -ph_body_mass(world, object)));
    ph_body_set_spin(world, object, ph_vec3_scale(ph_body_spin(world, object), 0.97f));
}

void sea_touched(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    if (event->kind == PH_TRIGGER_EXIT || !is_dynamic(world, other)) return;
    if (event->kind == PH_TRIGGER_ENTER)
        splash(world, other);
    else
        apply_buoyancy(world, PH_READ(world, self, sea), other);
}
