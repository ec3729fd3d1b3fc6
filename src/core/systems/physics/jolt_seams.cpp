// The Jolt bridge: seams between flush fixed colliders. Jolt collides each pair on its own, so a
// body that slides on one tile hits the edge of the next. That edge is internal to their union.
//
// A hit is internal if an adjacent collider touches its point, has the hit's whole face behind its
// own, and has a hit with the same body that takes precedence, and so supports the body instead.
#include "core/systems/physics/jolt_bridge.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/InternalEdgeRemovingCollector.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>

#include <algorithm>
#include <optional>
#include <tuple>

using namespace JPH;

namespace {

constexpr float flush_tolerance = 0.002f; // the largest gap or step at a seam, in metres

bool is_same_direction(Vec3 a, Vec3 b) { return a.IsClose(b, 1e-6f); }

Vec3 get_face_normal(const Shape::SupportingFace &face) {
    if (face.size() < 3) return Vec3::sZero();
    return (face[1] - face[0]).Cross(face[2] - face[0]).NormalizedOr(Vec3::sZero());
}

// A hit on a fixed collider. Both normals point out of that collider.
struct surface_hit {
    Vec3 point, normal, face_normal;
    bool is_on_face; // rather than on an edge or a vertex
    float depth;

    explicit surface_hit(const CollideShapeResult &hit)
        : point(hit.mContactPointOn2), normal(-hit.mPenetrationAxis.NormalizedOr(Vec3::sZero())),
          face_normal(get_face_normal(hit.mShape2Face)),
          is_on_face(is_same_direction(normal, face_normal)), depth(hit.mPenetrationDepth) {}
};

// The depth of a hit on an edge is unreliable for a cylinder, so a hit on a face always wins.
bool takes_precedence(const surface_hit &a, const surface_hit &b) {
    const float rounding_error = 1e-5f;
    return (a.is_on_face && !b.is_on_face) || a.depth > b.depth + rounding_error;
}

bool is_behind_face(const Shape::SupportingFace &face, const CollideShapeResult &other) {
    const Vec3 normal = get_face_normal(other.mShape2Face);
    return normal != Vec3::sZero() && std::all_of(face.begin(), face.end(), [&](Vec3 vertex) {
               return normal.Dot(vertex - other.mShape2Face[0]) <= flush_tolerance;
           });
}

void collide_shape(const Shape &shape, Mat44 transform, Vec3 origin, const Body &other,
                   const CollideShapeSettings &settings, CollideShapeCollector &collector) {
    CollisionDispatch::sCollideShapeVsShape(
        &shape, other.GetShape(), Vec3::sOne(), Vec3::sOne(), transform,
        other.GetCenterOfMassTransform().PostTranslated(-origin), SubShapeIDCreator(),
        SubShapeIDCreator(), settings, collector);
}

bool touches_point(const Body &fixed, Vec3 origin, Vec3 point) {
    ph_shape sphere = {};
    sphere.shape = PH_SPHERE;
    sphere.radius = flush_tolerance;
    CollideShapeSettings settings;
    settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
    AnyHitCollisionCollector<CollideShapeCollector> any;
    collide_shape(*primitive_shape(sphere).shape, Mat44::sIdentity(), origin + point, fixed,
                  settings, any);
    return any.HadHit();
}

// The hit on an adjacent collider that makes `hit` internal. The choice among several does not
// depend on their order.
std::optional<surface_hit> find_covering_hit(const engine &e, const posed_body &moving,
                                             const Body &fixed, const CollideShapeResult &hit) {
    const surface_hit candidate(hit);
    std::optional<surface_hit> best;
    std::tuple<bool, float, uint32_t, uint32_t> best_rank;

    const auto test_neighbour = [&](const Body &neighbour) {
        if (!touches_point(neighbour, moving.origin, candidate.point)) return;
        auto collector = make_visitor<CollideShapeCollector>([&](const CollideShapeResult &result) {
            const surface_hit cover(result);
            const auto rank = std::tuple(!cover.is_on_face, -cover.depth, get_owner(neighbour),
                                         result.mSubShapeID2.GetValue());
            if (!takes_precedence(cover, candidate) ||
                is_same_direction(candidate.normal, cover.normal) ||
                is_same_direction(candidate.normal, cover.face_normal) ||
                !is_behind_face(hit.mShape2Face, result) || (best && best_rank <= rank)) {
                return;
            }
            best = cover;
            best_rank = rank;
        });
        CollideShapeSettings settings;
        settings.mCollectFacesMode = ECollectFacesMode::CollectFaces;
        settings.mMaxSeparationDistance = contact_distance;
        settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
        collide_shape(*moving.body.GetShape(), moving.transform, moving.origin, neighbour, settings,
                      collector);
    };

    // Only a collider in front of a face can cover it, so most hits need no further test.
    const float lift = candidate.is_on_face ? 2 * flush_tolerance : 0;
    const AABox region(moving.origin + candidate.point + lift * candidate.normal, flush_tolerance);
    const engine_filter filter = {1 << ROLE_FIXED, get_colliding_layers(e, moving.body),
                                  get_owner(fixed)};
    visit_within(e, region, query_filter(filter, &moving.body), test_neighbour);
    return best;
}

// Makes `hit` a contact with the face of `fixed` that continues the covering one. False if there is
// no such face under the body.
bool move_to_shared_face(const posed_body &moving, const Body &fixed, const surface_hit &cover,
                         CollideShapeResult &hit) {
    const float min_cosine = 0.99f;
    const Vec3 normal = cover.face_normal;
    hit.mShape1Face.clear();
    hit.mShape2Face.clear();
    moving.body.GetShape()->GetSupportingFace(hit.mSubShapeID1,
                                              moving.transform.Multiply3x3Transposed(normal),
                                              Vec3::sOne(), moving.transform, hit.mShape1Face);
    fixed.GetTransformedShape().GetSupportingFace(hit.mSubShapeID2, -normal, moving.origin,
                                                  hit.mShape2Face);
    const Vec3 own_normal = get_face_normal(hit.mShape2Face);
    if (cover.normal.Dot(normal) < min_cosine || own_normal.Dot(normal) < min_cosine) return false;

    // Jolt returns the points that it is given if the faces do not overlap.
    const Vec3 no_point = Vec3::sReplicate(FLT_MAX);
    ContactPoints on_body;
    ContactPoints on_fixed;
    ManifoldBetweenTwoFaces(no_point, no_point, -own_normal, contact_distance, hit.mShape1Face,
                            hit.mShape2Face, on_body,
                            on_fixed JPH_IF_DEBUG_RENDERER(, moving.origin));
    if (on_body[0] == no_point) return false;
    hit.mContactPointOn1 = on_body[0];
    hit.mContactPointOn2 = on_fixed[0];
    hit.mPenetrationAxis = -own_normal;
    hit.mPenetrationDepth = own_normal.Dot(on_fixed[0] - on_body[0]);
    return true;
}

// Jolt has two remedies for the edges inside one mesh. Removing their hits lets a ball roll without
// hopping, but only replacing their normals pushes out a body that is deep in the mesh.
void collide_with_triangles(const posed_body &moving, const Body &mesh,
                            CollideShapeSettings settings, CollideShapeCollector &contacts) {
    const float max_depth = get_impact_depth(moving.body);
    bool is_deep = false;
    auto shallow_hits = make_visitor<CollideShapeCollector>([&](const CollideShapeResult &hit) {
        is_deep |= hit.mPenetrationDepth > max_depth;
        if (hit.mPenetrationDepth <= max_depth) contacts.AddHit(hit);
    });
    InternalEdgeRemovingCollector remover(shallow_hits);
    settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
    collide_shape(*moving.body.GetShape(), moving.transform, moving.origin, mesh, settings,
                  remover);
    remover.Flush();
    if (!is_deep) return;

    auto deep_hits = make_visitor<CollideShapeCollector>([&](const CollideShapeResult &hit) {
        if (hit.mPenetrationDepth > max_depth) contacts.AddHit(hit);
    });
    settings.mActiveEdgeMode = EActiveEdgeMode::CollideOnlyWithActive;
    settings.mActiveEdgeMovementDirection = Vec3::sZero();
    collide_shape(*moving.body.GetShape(), moving.transform, moving.origin, mesh, settings,
                  deep_hits);
}

} // namespace

bool correct_seam_hit(const engine &e, const posed_body &moving, const Body &other,
                      CollideShapeResult &hit) {
    if (get_role(other.GetObjectLayer()) != ROLE_FIXED || hit.mShape2Face.size() < 3) return true;
    const std::optional<surface_hit> cover = find_covering_hit(e, moving, other, hit);
    return !cover || move_to_shared_face(moving, other, *cover, hit);
}

void install_seam_correction(engine &e) {
    e.system->SetSimCollideBodyVsBody([&e](const Body &body, const Body &other, Mat44 transform,
                                           Mat44 other_transform, CollideShapeSettings &settings,
                                           CollideShapeCollector &contacts,
                                           const ShapeFilter &filter) {
        const posed_body moving = {body, transform, body.GetCenterOfMassPosition()};
        auto corrector = make_visitor<CollideShapeCollector>([&](CollideShapeResult hit) {
            if (correct_seam_hit(e, moving, other, hit)) contacts.AddHit(hit);
        });
        if (other.IsStatic() && other.GetShape()->MustBeStatic()) {
            collide_with_triangles(moving, other, settings, corrector);
        } else {
            PhysicsSystem::sDefaultSimCollideBodyVsBody(
                body, other, transform, other_transform, settings,
                other.IsStatic() ? corrector : contacts, filter);
        }
    });
}
