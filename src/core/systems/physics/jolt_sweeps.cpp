// The Jolt bridge: continuous collision detection. Jolt's own depends on the order of the broad
// phase, which is not saved. So each fast body is cast along its travel after the step, and moved
// back to just inside its first obstacle. It keeps its velocity: the next step solves the contact.
// A cast can't rotate, so a thin body that spins fast is tested at poses along its turn.
#include "core/systems/physics/jolt_bridge.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

#include <algorithm>
#include <tuple>
#include <utility>

using namespace JPH;

namespace {

// Both are fractions of a body's inner radius. Their sum is at most 1, so that its centre never
// crosses a surface.
constexpr float max_unswept_travel = 0.75f;
constexpr float impact_depth = 0.25f;

float get_inner_radius(const Body &body) { return body.GetShape()->GetInnerRadius(); }

bool is_fast(const Body &body, Vec3 travel) {
    const float fraction = has_ccd(body) ? impact_depth : max_unswept_travel;
    return travel.LengthSq() > Square(fraction * get_inner_radius(body));
}

Vec3 get_travel(const engine &e, const Body &body) {
    if (!body.IsActive()) return Vec3::sZero();
    if (body.IsKinematic() && body.GetLinearVelocity().LengthSq() > Square(float(MAX_SPEED)))
        return Vec3::sZero();
    return body.GetCenterOfMassPosition() - to_jolt(e.starts[body.GetID().GetIndex()].centre);
}

AABox get_swept_bounds(const Body &body, Vec3 travel) {
    AABox bounds = body.GetWorldSpaceBounds();
    bounds.Translate(-travel);
    bounds.Encapsulate(body.GetWorldSpaceBounds());
    return bounds;
}

// Overlaps the final bounds of every body that met one within `swept_bounds`, and whose travel was
// no longer.
AABox get_encounter_bounds(AABox swept_bounds, Vec3 travel) {
    swept_bounds.ExpandBy(Vec3::sReplicate(travel.Length()));
    return swept_bounds;
}

// Casts `body` up to its present pose. Hits are relative to the start of the cast.
void cast_body(const Body &body, Vec3 travel, const Body &other, const ShapeCastSettings &settings,
               CastShapeCollector &collector) {
    if (!get_swept_bounds(body, travel).Overlaps(other.GetWorldSpaceBounds())) return;
    const Mat44 start = body.GetCenterOfMassTransform().PostTranslated(-travel);
    other.GetTransformedShape().CastShape(RShapeCast(body.GetShape(), Vec3::sOne(), start, travel),
                                          settings, start.GetTranslation(), collector);
}

// The fraction of `travel`, which is relative to `other`, that leaves `body` slightly inside it.
// It is 1 if `body` need not be moved back.
float find_impact_fraction(const engine &e, const Body &body, Vec3 travel, const Body &other) {
    const float depth = get_impact_depth(body.IsDynamic() ? body : other);
    float fraction = 1;
    if (travel.LengthSq() <= Square(depth)) return fraction;

    const auto get_stop_fraction = [&](const ShapeCastResult &hit) {
        const float tolerance = 1.05f; // or a body that was moved back would be moved again
        const float approach = hit.mPenetrationAxis.NormalizedOr(Vec3::sZero()).Dot(travel);
        const bool is_deep = (1 - hit.mFraction) * approach > tolerance * depth;
        return is_deep ? hit.mFraction + depth / approach : 1;
    };
    auto collector = make_visitor<CastShapeCollector>([&](ShapeCastResult hit) {
        if (get_stop_fraction(hit) == 1) return;
        const posed_body at_impact = {
            body, Mat44::sRotationTranslation(body.GetRotation(), hit.mFraction * travel),
            body.GetCenterOfMassPosition() - travel};
        if (correct_seam_hit(e, at_impact, other, hit))
            fraction = std::min(fraction, get_stop_fraction(hit));
    });
    ShapeCastSettings settings;
    settings.mReturnDeepestPoint = true;
    settings.mUseShrunkenShapeAndConvexRadius = true; // or a mere touch has no normal
    settings.mCollectFacesMode = ECollectFacesMode::CollectFaces;
    cast_body(body, travel, other, settings, collector);
    return fraction;
}

void displace_body(engine &e, const Body &body, Vec3 displacement) {
    BodyInterface &bodies = e.system->GetBodyInterfaceNoLock();
    if (!body.IsActive()) {
        bodies.ActivateBody(body.GetID());
        e.moved.push_back(body.GetID().GetIndex());
    }
    e.starts[body.GetID().GetIndex()].is_displaced = true;
    bodies.SetPosition(body.GetID(),
                       body.GetPosition() +
                           body.GetMotionProperties()->LockTranslation(displacement),
                       EActivation::DontActivate);
}

query_filter make_obstacle_filter(const engine &e, const Body &body, uint32_t roles) {
    return query_filter({roles, get_colliding_layers(e, body), get_owner(body)}, &body);
}

// A sweep lets a body sink a little in each step, so a spin or a heavy load could still work it
// through a surface. Its centre may never cross one: beyond that the solver would not push it back.
void keep_centre_outside(engine &e, Body &body) {
    const float margin = get_impact_depth(body);
    const Vec3 centre = body.GetCenterOfMassPosition();
    const Vec3 travel = get_travel(e, body);
    if (travel == Vec3::sZero()) return;
    const Vec3 path = travel + margin * travel.NormalizedOr(Vec3::sZero());
    const RRayCast ray(centre - path, path);
    RayCastSettings settings;
    settings.mTreatConvexAsSolid = false;
    nearest_collector<CastRayCollector> first(path.Length());
    const query_filter filter = make_obstacle_filter(e, body, 1 << ROLE_FIXED);
    e.system->GetNarrowPhaseQueryNoLock().CastRay(ray, settings, first, filter, filter, filter);
    if (!first.body) return;

    const Vec3 point = ray.GetPointOnRay(first.hit.mFraction);
    const Vec3 normal = first.body->GetWorldSpaceSurfaceNormal(first.hit.mSubShapeID2, point);
    displace_body(e, body, point + margin * normal - centre);
    const Vec3 velocity = body.GetLinearVelocity();
    body.SetLinearVelocityClamped(velocity - std::min(velocity.Dot(normal), 0.0f) * normal);
}

void sweep_against_fixed(engine &e, Body &body) {
    const Vec3 travel = get_travel(e, body);
    float fraction = 1;
    visit_within(e, get_swept_bounds(body, travel), make_obstacle_filter(e, body, 1 << ROLE_FIXED),
                 [&](const Body &fixed) {
                     fraction = std::min(fraction, find_impact_fraction(e, body, travel, fixed));
                 });
    if (fraction < 1) displace_body(e, body, (fraction - 1) * travel);
    keep_centre_outside(e, body);
}

// Returns the fraction of a pair's correction that applies to `other`. Two free, fast bodies move
// back to their impact point. Otherwise the faster moves back, or pushes the other if it is
// kinematic.
float get_correction_weight(const engine &e, const Body &body, const Body &other) {
    if (!body.IsDynamic()) return 1;
    const Vec3 travel = get_travel(e, other);
    if (!other.IsDynamic() || !is_fast(other, travel) ||
        e.starts[other.GetID().GetIndex()].is_displaced) {
        return 0;
    }
    return travel.Length() / (travel.Length() + get_travel(e, body).Length());
}

// The faster body of a pair finds its impact.
void find_moving_impacts(engine &e, const Body &body) {
    const Vec3 travel = get_travel(e, body);
    const uint32_t roles = 1 << ROLE_DYNAMIC | (body.IsDynamic() ? 1 << ROLE_KINEMATIC : 0);
    const auto test_pair = [&](const Body &other) {
        const Vec3 other_travel = get_travel(e, other);
        if (is_fast(other, other_travel) && std::tuple(other_travel.LengthSq(), get_owner(other)) >
                                                std::tuple(travel.LengthSq(), get_owner(body))) {
            return;
        }
        if (e.system->WereBodiesInContact(body.GetID(), other.GetID())) return; // already solved
        const Vec3 relative = travel - other_travel;
        const float fraction = find_impact_fraction(e, body, relative, other);
        if (fraction == 1) return;
        const Vec3 correction = (fraction - 1) * relative;
        const float weight = get_correction_weight(e, body, other);
        const uint32_t collider_index = body.GetID().GetIndex();
        const uint32_t other_index = other.GetID().GetIndex();
        if (weight < 1)
            e.impacts.push_back({collider_index, fraction, other_index, (1 - weight) * correction});
        if (weight > 0)
            e.impacts.push_back({other_index, fraction, collider_index, -weight * correction});
    };
    visit_within(e, get_encounter_bounds(get_swept_bounds(body, travel), travel),
                 make_obstacle_filter(e, body, roles), test_pair);
}

// A body's motion in the latest step, as poses close enough for no obstacle to fit between two.
struct spin_path {
    const Body &body;
    Quat start;
    uint32_t sample_count; // 0 if it needs no sweep

    Quat get_rotation(float fraction) const { return start.SLERP(body.GetRotation(), fraction); }
    // Of its centre of mass.
    Mat44 get_transform(float fraction, Vec3 travel) const {
        return Mat44::sRotationTranslation(get_rotation(fraction), body.GetCenterOfMassPosition() +
                                                                       (fraction - 1) * travel);
    }
};

float get_outer_radius(const Body &body) {
    const AABox bounds = body.GetShape()->GetLocalBounds();
    return Vec3::sMax(-bounds.mMin, bounds.mMax).Length();
}

// `lever` is from the point that the body turns about to its centre of mass.
uint32_t count_spin_samples(const Body &body, Quat start, Vec3 lever) {
    const float max_unswept_cosine = 0.99999f;    // of half the angle, which is about 0.5°
    const float max_kinematic_angle = JPH_PI / 2; // more is a flip, whose direction is arbitrary
    const float max_sample_count = 128;
    const float cosine = std::abs(start.Dot(body.GetRotation()));
    if (cosine > max_unswept_cosine) return 0;
    const float angle = 2 * ACos(cosine);
    const float arc = angle * (lever.Length() + get_outer_radius(body) - get_inner_radius(body));
    const float count = arc / (max_unswept_travel * get_inner_radius(body));
    const bool is_swept = count > 1 && (body.IsDynamic() || angle <= max_kinematic_angle);
    return is_swept ? 1 + uint32_t(std::min(count, max_sample_count)) : 0;
}

Quat get_start_rotation(const engine &e, const Body &body) {
    return body.IsActive() ? to_jolt(e.starts[body.GetID().GetIndex()].rotation)
                           : body.GetRotation();
}

spin_path make_spin_path(const engine &e, const Body &body) {
    const Quat start = get_start_rotation(e, body);
    return {body, start, count_spin_samples(body, start, Vec3::sZero())};
}

// The path of a collider that a sensor may have met, or of that sensor.
struct crossing_path {
    Vec3 travel;
    Vec3 lever; // from the point that it turns about to its centre of mass, in its own space
    spin_path spin;

    crossing_path(const Body &body, const engine_path &path)
        : travel(to_jolt(path.travel)),
          lever(path.turns_about_origin ? body.GetShape()->GetCenterOfMass() : Vec3::sZero()),
          spin{body, to_jolt(path.start_rotation),
               count_spin_samples(body, to_jolt(path.start_rotation), lever)} {}

    Vec3 get_pivot() const {
        return spin.body.GetCenterOfMassPosition() - spin.body.GetRotation() * lever;
    }
    // Of its centre of mass.
    Mat44 get_transform(float fraction) const {
        const Quat rotation =
            spin.sample_count > 0 ? spin.get_rotation(fraction) : spin.body.GetRotation();
        return Mat44::sRotationTranslation(rotation, get_pivot() + (fraction - 1) * travel +
                                                         rotation * lever);
    }
    AABox get_bounds() const {
        if (spin.sample_count == 0) return get_swept_bounds(spin.body, travel);
        const float radius = lever.Length() + get_outer_radius(spin.body);
        AABox bounds(get_pivot(), radius);
        bounds.Encapsulate(AABox(get_pivot() - travel, radius));
        return bounds;
    }
};

// Returns the fraction of the first sample that is deep in `other`, or 1. `travel` is relative to
// `other`.
float find_spin_fraction(const spin_path &path, Vec3 travel, const Body &other) {
    const TransformedShape obstacle = other.GetTransformedShape();
    const float depth = get_impact_depth(path.body);
    bool is_deep = false;
    auto collector = make_visitor<CollideShapeCollector>(
        [&](const CollideShapeResult &hit) { is_deep |= hit.mPenetrationDepth > depth; });
    for (uint32_t i = 1; i < path.sample_count; i++) {
        const float fraction = float(i) / float(path.sample_count);
        const Mat44 transform = path.get_transform(fraction, travel);
        obstacle.CollideShape(path.body.GetShape(), Vec3::sOne(), transform, CollideShapeSettings(),
                              transform.GetTranslation(), collector);
        if (is_deep) return fraction;
    }
    return 1;
}

// A dynamic body turns back to its impact. A kinematic one carries the other body along.
void find_spin_impacts(engine &e, const spin_path &path) {
    const Body &body = path.body;
    const Vec3 travel = get_travel(e, body);
    const auto test_pair = [&](const Body &other) {
        if (e.system->WereBodiesInContact(body.GetID(), other.GetID())) return; // already solved
        const Vec3 relative = travel - get_travel(e, other);
        const float fraction = find_spin_fraction(path, relative, other);
        if (fraction == 1) return;
        const uint32_t collider_index = body.GetID().GetIndex();
        const uint32_t other_index = other.GetID().GetIndex();
        if (body.IsDynamic()) {
            e.impacts.push_back({collider_index, fraction, other_index, (fraction - 1) * relative,
                                 path.get_rotation(fraction)});
            return;
        }
        const Vec3 centre = other.GetCenterOfMassPosition();
        const Vec3 local =
            path.get_transform(fraction, relative).InversedRotationTranslation() * centre;
        e.impacts.push_back({other_index, fraction, collider_index,
                             body.GetCenterOfMassTransform() * local - centre});
    };
    AABox bounds(body.GetCenterOfMassPosition(), get_outer_radius(body));
    bounds.Encapsulate(AABox(body.GetCenterOfMassPosition() - travel, get_outer_radius(body)));
    const uint32_t roles =
        1 << ROLE_DYNAMIC | (body.IsDynamic() ? 1 << ROLE_KINEMATIC | 1 << ROLE_FIXED : 0);
    visit_within(e, bounds, make_obstacle_filter(e, body, roles), test_pair);
}

void rotate_about_centre(engine &e, const Body &body, Quat rotation) {
    e.system->GetBodyInterfaceNoLock().SetPositionAndRotation(
        body.GetID(),
        body.GetCenterOfMassPosition() - rotation * body.GetShape()->GetCenterOfMass(), rotation,
        EActivation::DontActivate);
}

// Applies each body's earliest impact, which must not take it through a fixed collider.
void apply_impacts(engine &e) {
    std::sort(e.impacts.begin(), e.impacts.end(), [](const impact &a, const impact &b) {
        return std::tuple(a.collider_index, a.fraction, a.other_collider) <
               std::tuple(b.collider_index, b.fraction, b.other_collider);
    });
    uint32_t previous_index = NO_COLLIDER;
    for (const impact &next : e.impacts) {
        if (std::exchange(previous_index, next.collider_index) == next.collider_index) continue;
        if (next.rotation) rotate_about_centre(e, *e.bodies[next.collider_index], *next.rotation);
        displace_body(e, *e.bodies[next.collider_index], next.displacement);
        sweep_against_fixed(e, *e.bodies[next.collider_index]);
    }
}

} // namespace

float get_impact_depth(const Body &body) {
    return std::max(impact_depth * get_inner_radius(body), 1e-4f);
}

bool has_moved_fast(const engine &e, const Body &body) {
    return is_fast(body, get_travel(e, body));
}

void step_report::record_depth(const Body &a, const Body &b, float depth) {
    const Body &moving = a.IsStatic() ? b : a;
    if (a.IsStatic() == b.IsStatic() || depth <= get_impact_depth(moving)) return;
    const std::lock_guard lock(mutex);
    embedded.push_back(moving.GetID().GetIndex());
}

void sweep_fast_bodies(engine &e) {
    std::vector<uint32_t> &embedded = e.report.embedded;
    std::sort(embedded.begin(), embedded.end());
    e.fast_bodies.clear();
    for (const uint32_t collider_index : e.moved) {
        Body &body = *e.bodies[collider_index];
        if (has_moved_fast(e, body)) {
            e.fast_bodies.push_back(&body);
            if (body.IsDynamic()) sweep_against_fixed(e, body);
        } else if (std::binary_search(embedded.begin(), embedded.end(), collider_index)) {
            keep_centre_outside(e, body);
        }
    }
    // A body that is moved back becomes an obstacle to those that follow it.
    const int max_pass_count = 4;
    for (int pass = 0; pass < max_pass_count; pass++) {
        e.impacts.clear();
        for (const Body *body : e.fast_bodies) find_moving_impacts(e, *body);
        if (e.impacts.empty()) break;
        apply_impacts(e);
    }
    e.impacts.clear();
    for (const uint32_t collider_index : e.moved) {
        const spin_path path = make_spin_path(e, *e.bodies[collider_index]);
        if (path.sample_count > 0) find_spin_impacts(e, path);
    }
    apply_impacts(e);
}

engine_path engine_get_path(const engine *e, uint32_t collider_index) {
    const Body &body = *e->bodies[collider_index];
    return {from_jolt(get_travel(*e, body)), from_jolt(get_start_rotation(*e, body)), false};
}

collider_list engine_find_along_path(engine *e, uint32_t collider_index, engine_path path,
                                     engine_filter filter) {
    const Body &body = *e->bodies[collider_index];
    const crossing_path swept(body, path);
    if (swept.spin.sample_count == 0 && !is_fast(body, swept.travel)) return {};
    const AABox bounds = get_encounter_bounds(swept.get_bounds(), swept.travel);
    return engine_query_box(e, {from_jolt(bounds.mMin), from_jolt(bounds.mMax)}, filter);
}

// A cast can't rotate, so the step is divided into intervals in which neither turns far.
bool engine_was_crossed(const engine *e, uint32_t sensor, engine_path sensor_path, uint32_t other,
                        engine_path other_path) {
    const crossing_path a(*e->bodies[sensor], sensor_path), b(*e->bodies[other], other_path);
    if (!a.get_bounds().Overlaps(b.get_bounds())) return false;
    ShapeCastSettings settings;
    settings.mUseShrunkenShapeAndConvexRadius = true; // the shapes that engine_encloses tests
    settings.mBackFaceModeTriangles = EBackFaceMode::CollideWithBackFaces;
    AnyHitCollisionCollector<CastShapeCollector> any;
    const uint32_t interval_count = std::max(a.spin.sample_count + b.spin.sample_count, 1u);
    // A turn can end in an overlap that the interval's cast does not deepen.
    if (interval_count > 1) settings.mBackFaceModeConvex = EBackFaceMode::CollideWithBackFaces;
    const Vec3 travel = (a.travel - b.travel) / float(interval_count);
    for (uint32_t i = 0; i < interval_count && !any.HadHit(); i++) {
        const float fraction = float(i) / float(interval_count);
        const Mat44 start = a.get_transform(fraction), obstacle = b.get_transform(fraction);
        const Vec3 back = -start.GetTranslation(); // for precision far from the origin
        CollisionDispatch::sCastShapeVsShapeWorldSpace(
            ShapeCast(a.spin.body.GetShape(), Vec3::sOne(), start.PostTranslated(back), travel),
            settings, b.spin.body.GetShape(), Vec3::sOne(), ShapeFilter(),
            obstacle.PostTranslated(back), SubShapeIDCreator(), SubShapeIDCreator(), any);
    }
    return any.HadHit();
}
