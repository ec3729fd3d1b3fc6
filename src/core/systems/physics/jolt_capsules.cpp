// The Jolt bridge: a character's queries. Most of them meet the face of a box, where the result has
// a closed form; the others use Jolt's iterative tests.
#include "core/systems/physics/jolt_bridge.h"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

#include <algorithm>
#include <optional>

using namespace JPH;

namespace {

struct upright_capsule {
    Vec3 centre, half_axis;
    float radius;

    upright_capsule(const ph_shape &form, ph_vec3 at)
        : centre(to_jolt(at) + to_jolt(form.offset)),
          half_axis(0, std::max(form.half_height, 0.0f), 0), radius(form.radius) {}
    AABox get_bounds(float margin) const {
        const Vec3 extent = half_axis + Vec3::sReplicate(radius + margin);
        return {centre - extent, centre + extent};
    }
};

// The face of a box whose plane is furthest from a capsule. Vectors are in the box's space.
struct box_face {
    Mat44 rotation; // from the box's space to the world's
    Vec3 normal;
    Vec3 flat_extent;   // excludes rounded edges, and is unlimited along `normal`
    Vec3 nearest_point; // on the capsule
    float gap;
    bool is_parallel; // to the capsule's axis, so that `nearest_point` is not unique

    // Whether the capsule's nearest point is over this face after it moves by `travel`.
    bool is_facing(Vec3 travel) const {
        return !is_parallel &&
               Vec3::sLess((nearest_point + travel).Abs(), flat_extent).TestAllXYZTrue();
    }
};

// Empty unless `body` is a box that has the whole capsule in front of one face.
std::optional<box_face> find_separating_face(const upright_capsule &capsule, const Body &body) {
    if (body.GetShape()->GetSubType() != EShapeSubType::Box) return {};
    const auto &box = static_cast<const BoxShape &>(*body.GetShape());
    const Mat44 rotation = Mat44::sRotation(body.GetRotation());
    const Vec3 centre =
        rotation.Multiply3x3Transposed(capsule.centre - body.GetCenterOfMassPosition());
    const Vec3 half_axis = rotation.Multiply3x3Transposed(capsule.half_axis);
    const Vec3 gaps = centre.Abs() - half_axis.Abs() - box.GetHalfExtent();
    const int axis = gaps.GetHighestComponentIndex();
    if (!(gaps[axis] > capsule.radius)) return {};

    const float min_slant = 1e-3f; // in metres
    const UVec4 mask = UVec4::sEquals(UVec4(0, 1, 2, 2), UVec4::sReplicate(axis));
    const Vec3 normal = Vec3::sSelect(Vec3::sZero(), centre.GetSign(), mask);
    const float slant = half_axis.Dot(normal);
    return box_face{rotation,
                    normal,
                    Vec3::sSelect(box.GetHalfExtent() - Vec3::sReplicate(box.GetConvexRadius()),
                                  Vec3::sReplicate(FLT_MAX), mask),
                    centre - (slant > 0 ? half_axis : -half_axis) - capsule.radius * normal,
                    gaps[axis] - capsule.radius,
                    std::abs(slant) < min_slant};
}

// `point` is in the box's space.
engine_hit make_face_hit(const Body &body, const box_face &face, Vec3 point, float distance) {
    return {body.GetID().GetIndex(), distance,
            from_jolt(body.GetCenterOfMassPosition() + face.rotation.Multiply3x3(point)),
            from_jolt(face.rotation.Multiply3x3(face.normal))};
}

// Caches one broad-phase search, because a character queries the same few bodies several times per
// tick.
template <class Visit>
void visit_nearby(const engine *e, const AABox &region, const engine_filter &filter, Visit visit) {
    const float cache_margin = 0.4f;
    broad_phase_cache &near = e->near;
    if (!near.bounds.Contains(region) || near.filter.roles != filter.roles ||
        near.filter.layers != filter.layers ||
        near.filter.excluded_owner != filter.excluded_owner) {
        near.filter = filter;
        near.bounds = region;
        near.bounds.ExpandBy(Vec3::sReplicate(cache_margin));
        near.bodies.clear();
        visit_within(*e, near.bounds, query_filter(filter),
                     [&](const Body &body) { near.bodies.push_back(&body); });
    }
    for (const Body *body : near.bodies) {
        if (body->GetWorldSpaceBounds().Overlaps(region)) visit(*body);
    }
}

// Bounds and shapes round differently. This is less than a character's gap above its ground.
constexpr float rounding_margin = 0.002f;

std::optional<engine_hit> cast_at_body(const ph_shape &form, const upright_capsule &capsule,
                                       Vec3 direction, float distance, const Body &body) {
    if (const std::optional<box_face> face = find_separating_face(capsule, body)) {
        const Vec3 local_direction = face->rotation.Multiply3x3Transposed(direction);
        const float approach = -local_direction.Dot(face->normal);
        if (face->gap > approach * distance) return {};
        const float hit_distance = face->gap / approach;
        const Vec3 travel = hit_distance * local_direction;
        if (face->is_facing(travel))
            return make_face_hit(body, *face, face->nearest_point + travel, hit_distance);
    }
    const primitive_shape moving(form);
    ShapeCastSettings settings;
    settings.mReturnDeepestPoint = true;
    nearest_collector<CastShapeCollector> best(distance);
    best.OnBody(body);
    body.GetTransformedShape().CastShape(RShapeCast(moving.shape, Vec3::sOne(),
                                                    Mat44::sTranslation(capsule.centre),
                                                    direction * distance),
                                         settings, capsule.centre, best);
    if (!best.body) return {};
    return make_cast_hit(best, capsule.centre, direction, distance);
}

// Calls `visit` with each surface of `body` that is within `margin` of the capsule.
template <class Visit>
void visit_surfaces(const ph_shape &form, const upright_capsule &capsule, float margin,
                    const Body &body, Visit visit) {
    if (const std::optional<box_face> face = find_separating_face(capsule, body)) {
        if (face->gap > margin) return;
        if (face->is_facing(Vec3::sZero())) {
            visit(make_face_hit(body, *face, face->nearest_point - face->gap * face->normal,
                                face->gap));
            return;
        }
    }
    const primitive_shape volume(form);
    CollideShapeSettings settings;
    settings.mMaxSeparationDistance = margin;
    auto collector = make_visitor<CollideShapeCollector>([&](const CollideShapeResult &found) {
        visit(engine_hit{body.GetID().GetIndex(), -found.mPenetrationDepth,
                         from_jolt(capsule.centre + found.mContactPointOn2),
                         from_jolt(-found.mPenetrationAxis.NormalizedOr(-Vec3::sAxisY()))});
    });
    body.GetTransformedShape().CollideShape(volume.shape, Vec3::sOne(),
                                            Mat44::sTranslation(capsule.centre), settings,
                                            capsule.centre, collector);
}

bool is_nearer(const engine_hit &a, const engine_hit &b) {
    return a.distance != b.distance ? a.distance < b.distance : memcmp(&a, &b, sizeof a) < 0;
}

} // namespace

bool engine_advance(const engine *e, const ph_shape *form, ph_vec3 from, ph_vec3 direction,
                    float distance, const engine_filter *filter, engine_hit *hit) {
    const upright_capsule capsule(*form, from);
    const Vec3 along = to_jolt(direction);
    const AABox start = capsule.get_bounds(rounding_margin);
    AABox swept = start;
    swept.Translate(along * distance);
    swept.Encapsulate(start);
    const Body *nearest = nullptr;
    visit_nearby(e, swept, *filter, [&](const Body &body) {
        const std::optional<engine_hit> found = cast_at_body(*form, capsule, along, distance, body);
        if (!found ||
            (nearest && rank_hit(hit->distance, *nearest) < rank_hit(found->distance, body)))
            return;
        *hit = *found;
        nearest = &body;
    });
    return nearest != nullptr;
}

uint32_t engine_find_surfaces(const engine *e, const ph_shape *form, ph_vec3 at, float margin,
                              const engine_filter *filter, engine_hit *hits, uint32_t max_count) {
    const upright_capsule capsule(*form, at);
    uint32_t count = 0;
    const auto insert_hit = [&](const engine_hit &hit) {
        engine_hit *position = std::upper_bound(hits, hits + count, hit, is_nearer);
        if (position == hits + max_count) return;
        count += count < max_count;
        std::copy_backward(position, hits + count - 1, hits + count);
        *position = hit;
    };
    visit_nearby(e, capsule.get_bounds(margin + rounding_margin), *filter, [&](const Body &body) {
        visit_surfaces(*form, capsule, margin, body, insert_hit);
    });
    return count;
}
