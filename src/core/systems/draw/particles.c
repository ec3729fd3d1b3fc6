// A particle is a function of its seed and age, so the image does not depend on the frame rate.
#include "core/systems/draw/canvas.h"

#include "base/hash_functions.h"

#define MAX_LIFE_SECONDS 60.0f

// Returns a value in [0, 1).
static float next_random(uint64_t *seed) {
    *seed = hash_combine(*seed, 1);
    return (float)(*seed >> 40) / (1 << 24);
}

static ph_vec3 random_direction(uint64_t *seed) {
    const float y = next_random(seed) * 2 - 1;
    const float angle = next_random(seed) * 360;
    const float across = sqrtf(1 - y * y);
    return ph_v3(across * ph_cos_deg(angle), y, across * ph_sin_deg(angle));
}

// Returns false if the particle has expired.
static bool evaluate_particle(const ph_particles *p, uint64_t seed, float age, ph_sprite *sprite) {
    const float life_fraction = age / (p->seconds * ph_lerp(0.6f, 1, next_random(&seed)));
    if (life_fraction >= 1) return false;
    const ph_vec3 offset = random_direction(&seed);
    ph_vec3 at = ph_vec3_add(p->at, ph_vec3_scale(offset, p->radius * next_random(&seed)));
    const ph_vec3 heading = random_direction(&seed);
    const float speed = p->speed * ph_lerp(0.3f, 1, next_random(&seed));
    const ph_vec3 velocity = ph_vec3_add(p->velocity, ph_vec3_scale(heading, speed));

    // The first and second integrals of exp(-drag × t), up to its age.
    const bool has_drag = p->drag * age > 0.01f;
    const float velocity_factor = has_drag ? (1 - ph_exp(-p->drag * age)) / p->drag : age;
    const float gravity_factor = has_drag ? (age - velocity_factor) / p->drag : age * age / 2;
    at = ph_vec3_add(at, ph_vec3_scale(velocity, velocity_factor));
    const float size = ph_max(p->size + p->growth * life_fraction, 0);
    *sprite = (ph_sprite){
        .at = ph_vec3_add(at, ph_vec3_scale(p->gravity, gravity_factor)),
        .size = {size, size},
        .material = p->material,
        .color = {ph_lerp(p->color.r, p->end_color.r, life_fraction),
                  ph_lerp(p->color.g, p->end_color.g, life_fraction),
                  ph_lerp(p->color.b, p->end_color.b, life_fraction)},
        .fade = life_fraction * life_fraction,
        .glows = p->glows,
    };
    return true;
}

void particles_present(canvas *c, double seconds) {
    for (uint32_t i = 0; i < c->bursts.count; i++) {
        const burst *b = &c->bursts.items[i];
        for (uint32_t n = 0; n < b->count; n++) {
            const float age = (float)(seconds - b->start_seconds) +
                              b->emission_seconds * (float)n / (float)b->count;
            ph_sprite sprite;
            if (evaluate_particle(&b->particles, hash_combine(b->seed, n), ph_max(age, 0), &sprite))
                ARRAY_PUSH(c->presented.sprites, sprite);
        }
    }
}

// Removes expired bursts, then the oldest until `required_count` more particles fit.
static void evict_bursts(canvas *c, double seconds, uint32_t required_count) {
    uint32_t retained_count = 0;
    for (uint32_t i = 0; i < c->bursts.count; i++) {
        const burst *b = &c->bursts.items[i];
        const bool is_expired = seconds - b->start_seconds > (double)b->particles.seconds;
        if (is_expired || c->particle_count + required_count > PH_MAX_PARTICLES) {
            c->particle_count -= b->count;
        } else {
            c->bursts.items[retained_count++] = *b;
        }
    }
    c->bursts.count = retained_count;
}

void particles_expire(canvas *c, double seconds) { evict_bursts(c, seconds, 0); }

static ph_status check_particles(ph_world *world, const char *call, const ph_particles *p) {
    if (!p) return world_fail(world, call, PH_MISSING, "the particles are NULL");
    const ph_vec3 sum = ph_vec3_add(ph_vec3_add(p->at, p->velocity), p->gravity);
    if (!ph_vec3_finite(sum) || !isfinite(p->radius + p->speed + p->drag + p->size + p->growth))
        return world_fail(world, call, PH_OUT_OF_RANGE, "a number is not finite");
    if (!(p->seconds >= 0 && p->seconds <= MAX_LIFE_SECONDS)) {
        return world_fail(world, call, PH_OUT_OF_RANGE, "seconds: got %g, expected 0 to %g",
                          (double)p->seconds, (double)MAX_LIFE_SECONDS);
    }
    return draw_check_material(world, call, p->material);
}

static ph_status start_burst(ph_world *world, const char *call, const ph_particles *particles,
                             double count, float emission_seconds) {
    ph_status status = world_check_writable(world, call);
    if (status == PH_OK) status = check_particles(world, call, particles);
    if (status != PH_OK) return status;
    if (!(count >= 0 && count <= (double)PH_MAX_PARTICLES)) {
        return world_fail(world, call, PH_OUT_OF_RANGE,
                          "got %g particles at once, expected 0 to %d", count, PH_MAX_PARTICLES);
    }
    canvas *c = get_canvas(world, call);
    if (!c) return PH_WRONG_STATE;
    burst b = {.particles = *particles,
               .seed = hash_combine(ph_world_tick(world), c->bursts_this_tick++),
               .start_seconds = ph_world_seconds(world),
               .emission_seconds = emission_seconds,
               .count = (uint32_t)count};
    if (b.count == 0) return PH_OK;
    ph_particles *p = &b.particles;
    if (p->seconds == 0) p->seconds = 1;
    if (p->size == 0) p->size = 0.1f;
    p->color = color_or(p->color, WHITE);
    p->end_color = color_or(p->end_color, p->color);
    if (c->particle_count + b.count > PH_MAX_PARTICLES)
        evict_bursts(c, b.start_seconds, PH_MAX(b.count, PH_MAX_PARTICLES / 16));
    ARRAY_PUSH(c->bursts, b);
    c->particle_count += b.count;
    return PH_OK;
}

ph_status ph_particles_burst(ph_world *world, const ph_particles *particles, uint32_t count) {
    return start_burst(world, __func__, particles, count, 0);
}

ph_status ph_particles_emit(ph_world *world, const ph_particles *particles, float per_second) {
    const float dt = ph_world_dt(world);
    const double each_tick = (double)per_second * (double)dt;
    const double tick = (double)ph_world_tick(world);
    const double due = floor(each_tick * tick) - floor(each_tick * (tick - 1));
    return start_burst(world, __func__, particles, per_second < 0 ? each_tick : due, dt);
}
