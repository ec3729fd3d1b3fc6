// The Jolt bridge: steps that fail, because the solver diverges or the contact buffer overflows.
#include "core/systems/physics/jolt_bridge.h"

#include <Jolt/Geometry/ConvexSupport.h>
#include <Jolt/Geometry/GJKClosestPoint.h>
#include <Jolt/Physics/Collision/Shape/ConvexShape.h>

#include <algorithm>

using namespace JPH;

namespace {

void restore_start_pose(engine &e, const Body &body) {
    const step_start &start = e.starts[body.GetID().GetIndex()];
    const Quat rotation = to_jolt(start.rotation);
    e.system->GetBodyInterfaceNoLock().SetPositionAndRotation(
        body.GetID(), to_jolt(start.centre) - rotation * body.GetShape()->GetCenterOfMass(),
        rotation, EActivation::DontActivate);
}

bool has_diverged(const engine &e, const Body &body) {
    const float max_travel = 1e6f; // far more than the speed limit allows
    const Vec3 travel =
        body.GetCenterOfMassPosition() - to_jolt(e.starts[body.GetID().GetIndex()].centre);
    const float sum = body.GetLinearVelocity().LengthSq() + body.GetAngularVelocity().LengthSq() +
                      body.GetRotation().LengthSq();
    return !std::isfinite(sum) || !(travel.LengthSq() <= Square(max_travel));
}

// NULL for a mesh or a height field. An offset keeps the centre of mass of the shape inside it.
const ConvexShape *get_convex_shape(const Body &body) {
    SubShapeID remainder;
    if (body.GetShape()->MustBeStatic()) return nullptr;
    return static_cast<const ConvexShape *>(body.GetShape()->GetLeafShape(SubShapeID(), remainder));
}

// Much cheaper than computing the contact. Returns false unless both shapes are convex.
bool are_in_contact(const Body &a, const Body &b) {
    const ConvexShape *shape_a = get_convex_shape(a);
    const ConvexShape *shape_b = get_convex_shape(b);
    if (!shape_a || !shape_b) return false;
    const Mat44 b_to_a = a.GetInverseCenterOfMassTransform() * b.GetCenterOfMassTransform();
    Vec3 axis = b_to_a.GetTranslation();
    if (axis.Length() <= shape_a->GetInnerRadius() + shape_b->GetInnerRadius()) return true;

    const auto mode = ConvexShape::ESupportMode::ExcludeConvexRadius;
    ConvexShape::SupportBuffer buffers[2];
    const ConvexShape::Support &core_a =
        *shape_a->GetSupportFunction(mode, buffers[0], Vec3::sOne());
    const ConvexShape::Support &core_b =
        *shape_b->GetSupportFunction(mode, buffers[1], Vec3::sOne());
    const float margin = core_a.GetConvexRadius() + core_b.GetConvexRadius() + contact_distance;
    return GJKClosestPoint().Intersects(AddConvexRadius(core_a, margin),
                                        TransformedConvexObject(b_to_a, core_b),
                                        cDefaultCollisionTolerance, axis);
}

} // namespace

void reset_diverged_bodies(engine &e) {
    e.diverged.clear();
    for (const uint32_t collider_index : e.moved) {
        Body &body = *e.bodies[collider_index];
        if (!body.IsDynamic() || !has_diverged(e, body)) continue;
        body.SetLinearVelocity(Vec3::sZero());
        body.SetAngularVelocity(Vec3::sZero());
        restore_start_pose(e, body);
        e.diverged.push_back(collider_index);
    }
    std::sort(e.diverged.begin(), e.diverged.end());
}

collider_list engine_get_diverged(const engine *e) {
    return {e->diverged.data(), uint32_t(e->diverged.size())};
}

uint32_t engine_count_contacts(engine *e, uint32_t max_count) {
    for (const uint32_t collider_index : e->moved)
        restore_start_pose(*e, *e->bodies[collider_index]);
    uint32_t count = 0;
    for (const uint32_t collider_index : e->moved) {
        const Body &body = *e->bodies[collider_index];
        if (!body.IsDynamic() || count >= max_count) continue;
        AABox bounds = body.GetWorldSpaceBounds();
        bounds.ExpandBy(Vec3::sReplicate(contact_distance));
        const engine_filter filter = {1 << ROLE_FIXED | 1 << ROLE_DYNAMIC | 1 << ROLE_KINEMATIC,
                                      get_colliding_layers(*e, body), get_owner(body)};
        visit_within(*e, bounds, query_filter(filter, &body), [&](const Body &other) {
            const bool is_duplicate = other.IsDynamic() && other.GetID() < body.GetID();
            count += !is_duplicate && are_in_contact(body, other);
        });
    }
    return std::min(count, max_count);
}
