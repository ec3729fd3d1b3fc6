// The Jolt bridge: the number of velocity steps for each island. A body needs the full number
// unless its island in the previous step was lightly loaded and the body was slow. Jolt gives an
// island the largest number among its bodies, and the full number if it has a joint.
#include "core/systems/physics/jolt_bridge.h"

#include <algorithm>

using namespace JPH;

namespace {

// In multiples of a body's own weight. Half of the steps hold a stack of five but not one of ten.
constexpr float max_light_load = 5.5f;
// Bodies in each layer. A column drifts with fewer than half of the steps, but so wide a pile is
// braced by its redundant contacts, and holds with a third.
constexpr float min_wide_layer = 16;
// Debris of a wide pile, up to this load, keeps the third. Otherwise each body that touched the
// pile again would raise the number for all of it.
constexpr float max_debris_load = 3.5f;

bool is_simulated(const Body &body) {
    return body.IsDynamic() && body.IsActive() &&
           body.GetMotionProperties()->GetIslandIndexInternal() != Body::cInactiveIndex;
}

void add_to_island(island_summary &island, const Body &body, Vec3 up) {
    const float height = body.GetCenterOfMassPosition().Dot(up);
    const float inverse_mass = body.GetMotionProperties()->GetInverseMass();
    island.body_count++;
    island.min_height = std::min(island.min_height, height);
    island.max_height = std::max(island.max_height, height);
    island.min_inverse_mass = std::min(island.min_inverse_mass, inverse_mass);
    island.max_inverse_mass = std::max(island.max_inverse_mass, inverse_mass);
    island.min_radius = std::min(island.min_radius, body.GetShape()->GetInnerRadius());
}

// Returns 0 for the full number.
uint choose_velocity_steps(const island_summary &island, uint full_steps, uint previous_steps) {
    const uint min_steps = 5;
    const float layer_count = 1 + (island.max_height - island.min_height) / (2 * island.min_radius);
    const float load = layer_count * island.max_inverse_mass / island.min_inverse_mass;
    if (!(load <= max_light_load)) return 0;
    const bool is_wide = float(island.body_count) >= min_wide_layer * layer_count;
    const uint third = full_steps / 3;
    const bool is_debris = previous_steps == third && load <= max_debris_load;
    return std::max(is_wide || is_debris ? third : full_steps / 2, min_steps);
}

BodyIDVector get_sorted_awake_bodies(const engine &e) {
    BodyIDVector ids;
    e.system->GetActiveBodies(EBodyType::RigidBody, ids);
    std::sort(ids.begin(), ids.end());
    return ids;
}

} // namespace

void reset_velocity_steps(engine &e, const Body &body) {
    e.bodies[body.GetID().GetIndex()]->GetMotionProperties()->SetNumVelocityStepsOverride(0);
}

bool is_heavy_contact(const Body &a, const Body &b) {
    if (!a.IsDynamic() || !b.IsDynamic()) return false;
    const float ratio =
        a.GetMotionProperties()->GetInverseMass() / b.GetMotionProperties()->GetInverseMass();
    return 1 + std::max(ratio, 1 / ratio) > max_light_load;
}

void assign_velocity_steps(engine &e) {
    const Vec3 up = -e.system->GetGravity().NormalizedOr(Vec3::sZero());
    e.islands.clear();
    for (const uint32_t collider_index : e.moved) {
        const Body &body = *e.bodies[collider_index];
        if (!is_simulated(body)) continue;
        const uint32_t island_index = body.GetMotionProperties()->GetIslandIndexInternal();
        if (island_index >= e.islands.size()) e.islands.resize(island_index + 1);
        add_to_island(e.islands[island_index], body, up);
    }
    for (const uint32_t collider_index : e.moved) {
        Body &body = *e.bodies[collider_index];
        MotionProperties &motion = *body.GetMotionProperties();
        const uint previous_steps = motion.GetNumVelocityStepsOverride();
        motion.SetNumVelocityStepsOverride(0);
        if (!is_simulated(body) || has_moved_fast(e, body)) continue;
        motion.SetNumVelocityStepsOverride(choose_velocity_steps(
            e.islands[motion.GetIslandIndexInternal()],
            e.system->GetPhysicsSettings().mNumVelocitySteps, previous_steps));
    }
}

void save_velocity_steps(const engine &e, StateRecorder &stream) {
    for (const BodyID &id : get_sorted_awake_bodies(e)) {
        const MotionProperties &motion = *e.bodies[id.GetIndex()]->GetMotionProperties();
        stream.Write(uint8(motion.GetNumVelocityStepsOverride()));
    }
}

void restore_velocity_steps(engine &e, StateRecorder &stream) {
    for (const BodyID &id : get_sorted_awake_bodies(e)) {
        uint8 step_count = 0;
        stream.Read(step_count);
        e.bodies[id.GetIndex()]->GetMotionProperties()->SetNumVelocityStepsOverride(step_count);
    }
}
