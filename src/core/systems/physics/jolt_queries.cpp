// The Jolt bridge: spatial queries. The broad phase's order depends on its history and is not
// saved, so no result may depend on the order of the hits.
#include "core/systems/physics/jolt_bridge.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

#include <algorithm>

using namespace JPH;

namespace {

const NarrowPhaseQuery &get_narrow_phase(const engine *e) {
    return e->system->GetNarrowPhaseQueryNoLock();
}

Mat44 get_transform(const ph_shape &shape, engine_pose pose) {
    return Mat44::sRotationTranslation(to_jolt(pose.rotation), to_jolt(pose.at))
        .PreTranslated(to_jolt(shape.offset));
}

collider_list get_found_colliders(const engine *e) {
    return {e->found.data(), uint32_t(e->found.size())};
}

// Casts a ray at the shapes that the broad phase finds. Unlike NarrowPhaseQuery, it takes no
// reference to each shape, which costs two atomic operations.
struct ray_caster final : RayCastBodyCollector {
    const engine &e;
    const RayCast &ray;
    const query_filter &filter;
    nearest_collector<CastRayCollector> &best;
    Mat44 to_local; // into the space of `best.body`

    ray_caster(const engine &source, const RayCast &cast, const query_filter &criteria,
               nearest_collector<CastRayCollector> &result)
        : e(source), ray(cast), filter(criteria), best(result) {}
    void AddHit(const BroadPhaseCastResult &candidate) override {
        const Body &body = *e.bodies[candidate.mBodyID.GetIndex()];
        if (!filter.ShouldCollideLocked(body)) return;
        best.OnBody(body);
        const Shape &shape = *body.GetShape();
        const Mat44 transform = body.GetInverseCenterOfMassTransform();
        const RayCast local_ray = ray.Transformed(transform);
        if (shape.GetType() == EShapeType::Convex) {
            RayCastResult hit; // this overload is faster, but would hit the back of a triangle
            if (shape.CastRay(local_ray, SubShapeIDCreator(), hit)) best.AddHit(hit);
        } else {
            shape.CastRay(local_ray, RayCastSettings(), SubShapeIDCreator(), best);
        }
        if (best.body == &body) to_local = transform;
        UpdateEarlyOutFraction(best.GetEarlyOutFraction());
    }
};

} // namespace

bool engine_cast_ray(const engine *e, ph_vec3 from, ph_vec3 direction, float distance,
                     const engine_filter *filter, engine_hit *hit) {
    const query_filter body_filter(*filter);
    const RayCast ray(to_jolt(from), to_jolt(direction) * distance);
    nearest_collector<CastRayCollector> best(distance);
    ray_caster caster(*e, ray, body_filter, best);
    e->system->GetBroadPhaseQuery().CastRay(ray, caster, body_filter, body_filter);
    if (!best.body) return false;
    const Vec3 point = ray.GetPointOnRay(best.hit.mFraction);
    Vec3 normal = -to_jolt(direction);
    if (best.hit.mFraction > 0) {
        normal =
            caster.to_local.Transposed3x3().Multiply3x3(best.body->GetShape()->GetSurfaceNormal(
                best.hit.mSubShapeID2, caster.to_local * point));
    }
    *hit = {best.body->GetID().GetIndex(), best.hit.mFraction * distance, from_jolt(point),
            from_jolt(normal)};
    return true;
}

bool engine_cast_shape(const engine *e, const ph_shape *shape, engine_pose from, ph_vec3 direction,
                       float distance, const engine_filter *filter, engine_hit *hit) {
    const query_filter body_filter(*filter);
    const primitive_shape moving(*shape);
    const Mat44 start = get_transform(*shape, from);
    ShapeCastSettings settings;
    settings.mBackFaceModeConvex = EBackFaceMode::CollideWithBackFaces;
    settings.mReturnDeepestPoint = true;
    nearest_collector<CastShapeCollector> best(distance);
    get_narrow_phase(e).CastShape(
        RShapeCast(moving.shape, Vec3::sOne(), start, to_jolt(direction) * distance), settings,
        start.GetTranslation(), best, body_filter, body_filter, body_filter);
    if (!best.body) return false;
    *hit = make_cast_hit(best, start.GetTranslation(), to_jolt(direction), distance);
    return true;
}

collider_list engine_overlap(engine *e, const ph_shape *shape, engine_pose pose,
                             engine_filter filter) {
    const query_filter body_filter(filter);
    e->found.clear();
    if (!shape) {
        auto collector = make_visitor<CollidePointCollector>(
            [e](const CollidePointResult &hit) { e->found.push_back(hit.mBodyID.GetIndex()); });
        get_narrow_phase(e).CollidePoint(to_jolt(pose.at), collector, body_filter, body_filter,
                                         body_filter);
        return get_found_colliders(e);
    }
    const primitive_shape volume(*shape);
    CollideShapeSettings settings;
    settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
    auto collector = make_visitor<CollideShapeCollector>(
        [e](const CollideShapeResult &hit) { e->found.push_back(hit.mBodyID2.GetIndex()); });
    get_narrow_phase(e).CollideShape(volume.shape, Vec3::sOne(), get_transform(*shape, pose),
                                     settings, to_jolt(pose.at), collector, body_filter,
                                     body_filter, body_filter);
    return get_found_colliders(e);
}

ph_bounds engine_get_bounds(const engine *e, uint32_t collider_index) {
    const AABox &bounds = e->bodies[collider_index]->GetWorldSpaceBounds();
    return {from_jolt(bounds.mMin), from_jolt(bounds.mMax)};
}

collider_list engine_find_neighbours(engine *e, uint32_t collider_index, engine_filter filter) {
    return engine_query_box(e, engine_get_bounds(e, collider_index), filter);
}

collider_list engine_query_box(engine *e, ph_bounds region, engine_filter filter) {
    e->found.clear();
    visit_within(*e, AABox(to_jolt(region.min), to_jolt(region.max)), query_filter(filter),
                 [e](const Body &body) { e->found.push_back(body.GetID().GetIndex()); });
    return get_found_colliders(e);
}

bool engine_encloses(const engine *e, uint32_t sensor, uint32_t other) {
    const Body &a = *e->bodies[sensor];
    const Body &b = *e->bodies[other];
    // Fast path for deep overlaps, which are the slowest for the collision test.
    const auto contains_centre = [](const Body &outer, const Body &inner) {
        if (outer.GetShape()->MustBeStatic() || inner.GetShape()->MustBeStatic()) return false;
        AnyHitCollisionCollector<CollidePointCollector> any;
        outer.GetShape()->CollidePoint(outer.GetInverseCenterOfMassTransform() *
                                           inner.GetCenterOfMassPosition(),
                                       SubShapeIDCreator(), any);
        return any.HadHit();
    };
    if (contains_centre(a, b) || contains_centre(b, a)) return true;

    CollideShapeSettings settings;
    settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
    AnyHitCollisionCollector<CollideShapeCollector> any;
    const Vec3 back = -a.GetCenterOfMassPosition();
    CollisionDispatch::sCollideShapeVsShape(a.GetShape(), b.GetShape(), Vec3::sOne(), Vec3::sOne(),
                                            a.GetCenterOfMassTransform().PostTranslated(back),
                                            b.GetCenterOfMassTransform().PostTranslated(back),
                                            SubShapeIDCreator(), SubShapeIDCreator(), settings,
                                            any);
    return any.HadHit();
}

uint32_t engine_find_contacts(const engine *e, uint32_t collider_index, uint32_t other,
                              float margin, ph_vec3 points[MAX_TOUCH_POINTS], ph_vec3 *normal) {
    const Body &body = *e->bodies[collider_index];
    const Vec3 origin = body.GetCenterOfMassPosition();
    CollideShapeSettings settings;
    settings.mMaxSeparationDistance = margin;
    settings.mCollectFacesMode = ECollectFacesMode::CollectFaces;
    ClosestHitCollisionCollector<CollideShapeCollector> deepest;
    e->bodies[other]->GetTransformedShape().CollideShape(
        body.GetShape(), Vec3::sOne(), body.GetCenterOfMassTransform(), settings, origin, deepest);
    if (!deepest.HadHit()) return 0;
    const CollideShapeResult &hit = deepest.mHit;
    const Vec3 axis = hit.mPenetrationAxis.NormalizedOr(Vec3::sAxisY());
    ContactPoints on_body;
    ContactPoints on_other;
    ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, axis, margin,
                            hit.mShape1Face, hit.mShape2Face, on_body,
                            on_other JPH_IF_DEBUG_RENDERER(, origin));
    const uint32_t count = std::min<uint32_t>(on_other.size(), MAX_TOUCH_POINTS);
    for (uint32_t i = 0; i < count; i++) points[i] = from_jolt(origin + on_other[i]);
    *normal = from_jolt(axis);
    return count;
}

float engine_find_support(const engine *e, uint32_t collider_index, ph_vec3 up, float margin,
                          engine_filter filter) {
    const Body &body = *e->bodies[collider_index];
    const query_filter body_filter(filter, &body);
    CollideShapeSettings settings;
    settings.mMaxSeparationDistance = margin;
    settings.mCollectFacesMode = ECollectFacesMode::CollectFaces;
    float best = -1;
    const posed_body posed = {body, Mat44::sRotation(body.GetRotation()),
                              body.GetCenterOfMassPosition()};
    auto collector = make_visitor<CollideShapeCollector>([&](CollideShapeResult hit) {
        if (!correct_seam_hit(*e, posed, *e->bodies[hit.mBodyID2.GetIndex()], hit)) return;
        best = std::max(best, -hit.mPenetrationAxis.NormalizedOr(Vec3::sZero()).Dot(to_jolt(up)));
    });
    get_narrow_phase(e).CollideShape(body.GetShape(), Vec3::sOne(), body.GetCenterOfMassTransform(),
                                     settings, body.GetCenterOfMassPosition(), collector,
                                     body_filter, body_filter, body_filter);
    return best;
}
