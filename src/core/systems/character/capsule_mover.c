#include "core/systems/character/capsule_mover.h"

enum { MAX_SLIDES = 5, MAX_DEPENETRATIONS = 4, MAX_SURFACES = 8 };

#define DOWN ((ph_vec3){0, -1, 0})

static const float min_move = 1e-6f;
// A surface whose |normal.y| is below this is a wall, for wall slides and wall jumps.
static const float max_wall_normal_y = 0.35f;

capsule capsule_create(physics *p, uint32_t slot, const ph_character *character) {
    capsule c = {
        .physics = p,
        .engine = solver_get_engine(p),
        .filter = {VISIBLE_BODIES, p->layer_masks[character->layer.id], slot},
        .shape = make_character_shape(character),
        .skin = ph_min(0.01f, character->radius / 10),
        // A slope of exactly max_climb is walkable; a vertical wall never is.
        .min_ground_normal_y = ph_max(ph_cos_deg(character->max_climb) - 1e-3f, 0.02f),
        .axes = {1, 1, 1},
        .feet = get_collider_pose(p->tables, slot, ROLE_KINEMATIC).at,
        .ground = NO_SURFACE,
        .ceiling = NO_SURFACE,
        .wall = NO_SURFACE,
    };
    c.shape.radius -= c.skin;
    if (character->kind == PH_CHARACTER_2D)
        c.axes = character->plane == PH_GRID_YZ ? ph_v3(0, 1, 1) : ph_v3(1, 1, 0);
    return c;
}

static void move_capsule(capsule *c, ph_vec3 direction, float distance) {
    c->feet = ph_vec3_add(c->feet, ph_vec3_scale(direction, distance));
}

// For a 2D character, the normal is projected onto its plane.
static surface get_hit_surface(const capsule *c, const engine_hit *hit) {
    return (surface){hit->collider_index, hit->point,
                     ph_vec3_normalize(ph_vec3_mul(hit->normal, c->axes))};
}

static bool is_floor(const capsule *c, ph_vec3 normal) {
    return normal.y >= c->min_ground_normal_y;
}

static surface flatten_normal(surface s) {
    s.normal = ph_vec3_normalize(project_horizontal(s.normal));
    return s;
}

static void record_wall(capsule *c, surface s) {
    if (fabsf(s.normal.y) < max_wall_normal_y && !is_floor(c, s.normal))
        c->wall = flatten_normal(s);
}

// Sweeps along `direction` and stops one skin width before a hit. Returns the distance moved.
static float sweep_capsule(capsule *c, ph_vec3 direction, float distance, surface *contact) {
    const float margin = 3 * c->skin;
    engine_hit hit;
    *contact = NO_SURFACE;
    if (engine_advance(c->engine, &c->shape, c->feet, direction, distance + margin, &c->filter,
                       &hit)) {
        const float approach = -ph_vec3_dot(direction, hit.normal);
        const float stop = hit.distance - c->skin / ph_max(approach, c->skin / margin);
        if (stop < distance) {
            *contact = get_hit_surface(c, &hit);
            distance = ph_max(stop, 0);
        }
    }
    move_capsule(c, direction, distance);
    return distance;
}

void capsule_depenetrate(capsule *c) {
    for (int iteration = 0; iteration < MAX_DEPENETRATIONS; iteration++) {
        engine_hit hits[MAX_SURFACES];
        const uint32_t count = engine_find_surfaces(c->engine, &c->shape, c->feet, 3 * c->skin,
                                                    &c->filter, hits, MAX_SURFACES);
        for (uint32_t i = count; i-- > 0;) record_wall(c, get_hit_surface(c, &hits[i]));
        if (count == 0 || hits[0].distance > c->skin * 0.9f) return;
        const ph_vec3 normal = get_hit_surface(c, &hits[0]).normal;
        const float depth = c->skin - hits[0].distance;
        // Resolve floors vertically, or the capsule would drift down slopes.
        if (is_floor(c, normal) && normal.y > max_wall_normal_y) {
            move_capsule(c, PH_UP, depth / normal.y);
        } else {
            move_capsule(c, normal, depth);
        }
    }
}

// Keeps the XZ displacement and sets Y to follow the floor.
static ph_vec3 project_onto_floor(ph_vec3 displacement, ph_vec3 normal) {
    return ph_v3(displacement.x,
                 -(displacement.x * normal.x + displacement.z * normal.z) / normal.y,
                 displacement.z);
}

// Clips to the plane of `normal`, or to its intersection with the previous plane if that also
// blocks.
static ph_vec3 slide_along_planes(ph_vec3 displacement, ph_vec3 normal, ph_vec3 previous_normal) {
    const ph_vec3 along = clip_to_surface(displacement, normal);
    if (ph_vec3_dot(along, previous_normal) >= -min_move) return along;
    const ph_vec3 crease = ph_vec3_normalize(ph_vec3_cross(normal, previous_normal));
    return ph_vec3_scale(crease, ph_vec3_dot(displacement, crease));
}

// Moves until a hit, and leaves the remainder in `displacement`. Returns false if nothing was hit.
static bool move_until_hit(capsule *c, ph_vec3 *displacement, surface *contact) {
    const float length = ph_vec3_length(*displacement);
    if (length < min_move) return false;
    const ph_vec3 direction = ph_vec3_normalize(*displacement);
    *displacement = ph_vec3_scale(direction, length - sweep_capsule(c, direction, length, contact));
    return contact->collider_index != NO_COLLIDER;
}

void capsule_slide(capsule *c, ph_vec3 displacement) {
    displacement = ph_vec3_mul(displacement, c->axes);
    ph_vec3 previous_normal = {0};
    surface contact;
    for (int i = 0; i < MAX_SLIDES && move_until_hit(c, &displacement, &contact); i++) {
        displacement = slide_along_planes(displacement, contact.normal, previous_normal);
        previous_normal = contact.normal;
    }
}

// Climbs floors at full speed. Steeper surfaces count as vertical, so pushing against them gains no
// height.
static void move_horizontal(capsule *c, ph_vec3 displacement, ph_vec3 floor) {
    ph_vec3 previous_normal = {0};
    surface contact;
    displacement = project_onto_floor(displacement, floor);
    for (int i = 0; i < MAX_SLIDES && move_until_hit(c, &displacement, &contact); i++) {
        if (is_floor(c, contact.normal)) {
            floor = contact.normal;
        } else {
            record_wall(c, contact);
            contact = flatten_normal(contact);
            if (c->obstacle_count < MAX_OBSTACLES) c->obstacles[c->obstacle_count++] = contact;
            displacement = slide_along_planes(project_horizontal(displacement), contact.normal,
                                              previous_normal);
            previous_normal = contact.normal;
        }
        displacement = project_onto_floor(displacement, floor);
    }
}

// A capsule's contact normal on an edge is not the face normal, so a ray finds the face behind
// `edge`.
static bool find_face_behind(const capsule *c, surface *edge) {
    const float margin = 6 * c->skin;
    const ph_vec3 inward = ph_vec3_scale(flatten_normal(*edge).normal, -2 * c->skin);
    const ph_vec3 above = ph_vec3_add(edge->point, ph_v3(inward.x, margin, inward.z));
    engine_hit hit;
    if (!engine_cast_ray(c->engine, above, DOWN, 2 * margin, &c->filter, &hit) ||
        hit.distance == 0 || !is_floor(c, hit.normal)) {
        return false;
    }
    edge->normal = get_hit_surface(c, &hit).normal;
    return true;
}

// Sets `below` as the ground if it is a floor, or the edge of a floor along `heading` that is no
// higher than `max_height`.
static bool try_set_ground(capsule *c, surface below, ph_vec3 heading, float max_height) {
    if (below.collider_index == NO_COLLIDER) return false;
    if (!is_floor(c, below.normal) &&
        (ph_vec3_dot(heading, below.normal) >= 0 || below.normal.y <= 0 ||
         below.point.y > max_height + c->skin || !find_face_behind(c, &below))) {
        return false;
    }
    c->ground = below;
    return true;
}

static bool is_light(const capsule *c, uint32_t collider_index) {
    const physics *p = c->physics;
    const float own =
        TABLES_READ(p->tables, COLUMN_CHARACTER, ph_character, c->filter.excluded_owner)->mass;
    return p->colliders.items[collider_index].role == ROLE_DYNAMIC &&
           ROW(p, collider_rows, collider_row, collider_index)->mass < own;
}

// Sweeps up, horizontally, then down.
static bool step_up(capsule *c, ph_vec3 displacement, float max_step) {
    const float max_height = c->ground.point.y + max_step;
    surface contact;
    const float rise = sweep_capsule(c, PH_UP, max_step, &contact);
    move_horizontal(c, displacement, PH_UP);
    sweep_capsule(c, DOWN, rise + c->skin, &contact);
    return contact.collider_index != NO_COLLIDER && contact.point.y <= max_height + c->skin &&
           try_set_ground(c, contact, displacement, max_height);
}

// Extends `displacement` far enough into a step that the downward sweep lands on it.
static ph_vec3 extend_past_skin(const capsule *c, ph_vec3 displacement, ph_vec3 normal) {
    const float shortfall = 4 * c->skin + ph_vec3_dot(displacement, normal);
    return ph_vec3_sub(displacement, ph_vec3_scale(normal, ph_max(shortfall, 0)));
}

static float get_progress(const capsule *c, const capsule *from, ph_vec3 displacement) {
    return ph_vec3_dot(ph_vec3_sub(c->feet, from->feet), displacement);
}

void capsule_walk(capsule *c, ph_vec3 displacement, float max_step, float snap) {
    const capsule start = *c;
    move_horizontal(c, displacement, c->ground.normal);
    if (c->obstacle_count > 0 && max_step > 0 && !is_light(c, c->obstacles[0].collider_index)) {
        capsule stepped = start;
        if (step_up(&stepped, extend_past_skin(c, displacement, c->obstacles[0].normal),
                    max_step) &&
            get_progress(&stepped, &start, displacement) >
                get_progress(c, &start, displacement) * 1.01f) {
            *c = stepped;
            return;
        }
    }
    const ph_vec3 unsnapped = c->feet;
    surface below;
    sweep_capsule(c, DOWN, snap + c->skin + ph_max(c->feet.y - start.feet.y, 0), &below);
    if (try_set_ground(c, below, displacement, start.ground.point.y + max_step)) return;
    c->feet = unsnapped;
    c->ground = NO_SURFACE;
}

static void move_up(capsule *c, float distance) {
    const float max_ceiling_normal_y = -0.7f; // steeper overhangs deflect the capsule
    ph_vec3 displacement = {0, distance, 0};
    ph_vec3 previous_normal = {0};
    surface contact;
    for (int i = 0; i < MAX_SLIDES && move_until_hit(c, &displacement, &contact); i++) {
        if (contact.normal.y < max_ceiling_normal_y) {
            c->ceiling = contact;
            return;
        }
        displacement = slide_along_planes(displacement, contact.normal, previous_normal);
        previous_normal = contact.normal;
    }
}

static void move_down(capsule *c, float distance, ph_vec3 heading, float max_step) {
    ph_vec3 displacement = {0, -distance, 0};
    ph_vec3 previous_normal = {0};
    surface contact;
    for (int i = 0; i < MAX_SLIDES && move_until_hit(c, &displacement, &contact); i++) {
        if (try_set_ground(c, contact, heading, c->feet.y + max_step)) return;
        displacement = slide_along_planes(displacement, contact.normal, previous_normal);
        previous_normal = contact.normal;
        // Wedged between slopes: treat as grounded, so that it can jump.
        if (i > 0 && displacement.y > -min_move) {
            c->ground = (surface){contact.collider_index, c->feet, PH_UP};
            return;
        }
    }
}

void capsule_move_airborne(capsule *c, ph_vec3 displacement, float max_step) {
    const ph_vec3 horizontal = project_horizontal(displacement);
    // Moves horizontally at the higher of the two heights, to clear ledges where possible.
    if (displacement.y > 0) move_up(c, displacement.y);
    move_horizontal(c, horizontal, PH_UP);
    if (displacement.y < 0) move_down(c, -displacement.y, horizontal, max_step);
}
