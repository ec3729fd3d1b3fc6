// Internal to the Jolt bridge. C++ only.
#ifndef PH_JOLT_BRIDGE_H
#define PH_JOLT_BRIDGE_H

// The public headers use C's compound literals.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#include "core/systems/physics/physics_engine.h"
#pragma GCC diagnostic pop

#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyActivationListener.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

inline JPH::Vec3 to_jolt(ph_vec3 v) { return {v.x, v.y, v.z}; }
inline JPH::Quat to_jolt(ph_quat q) { return {q.x, q.y, q.z, q.w}; }
inline ph_vec3 from_jolt(JPH::Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline ph_quat from_jolt(JPH::Quat q) { return {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}; }

// An object layer is a role and a layer. Each tree of the broad phase holds some of the roles.
inline JPH::ObjectLayer pack_layer(collider_role role, uint32_t layer) {
    return JPH::ObjectLayer(role << 8 | layer);
}
inline collider_role get_role(JPH::ObjectLayer layer) { return collider_role(layer >> 8); }
inline uint32_t get_layer(JPH::ObjectLayer layer) { return layer & 0xff; }
inline uint32_t get_owner(const JPH::Body &body) { return uint32_t(body.GetUserData()); }
inline bool has_ccd(const JPH::Body &body) { return body.GetUserData() >> 32; }

constexpr float contact_distance = JPH::PhysicsSettings().mSpeculativeContactDistance;

// Casts search the trees in this order. A hit on a cheap convex body then shortens the cast before
// it reaches the meshes and the terrain.
enum tree_kind : uint8_t { TREE_DYNAMIC, TREE_KINEMATIC, TREE_QUERY_ONLY, TREE_FIXED, TREE_COUNT };
constexpr uint32_t tree_roles[TREE_COUNT] = {1 << ROLE_DYNAMIC, 1 << ROLE_KINEMATIC,
                                             1 << ROLE_PROXY | 1 << ROLE_SENSOR, 1 << ROLE_FIXED};

struct layer_rules final : JPH::BroadPhaseLayerInterface,
                           JPH::ObjectVsBroadPhaseLayerFilter,
                           JPH::ObjectLayerPairFilter {
    uint64_t layer_masks[ENGINE_LAYERS];

    JPH::uint GetNumBroadPhaseLayers() const override { return TREE_COUNT; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override;
    bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override;
    bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override;
};

// The collider pairs whose collisions a joint disables, each in both orders.
struct joined_pairs final : JPH::GroupFilter {
    std::multiset<std::pair<uint32_t, uint32_t>> pairs;

    bool CanCollide(const JPH::CollisionGroup &a, const JPH::CollisionGroup &b) const override {
        return pairs.count({a.GetGroupID(), b.GetGroupID()}) == 0;
    }
};

// A body at the start of the latest step, or when it woke during that step.
struct step_start {
    ph_vec3 centre;
    ph_quat rotation;
    bool is_displaced; // by a sweep since then
};

// Where a sweep moves a body that met a moving one.
struct impact {
    uint32_t collider_index;
    float fraction; // of the step
    uint32_t other_collider;
    JPH::Vec3 displacement;                 // of its centre of mass
    std::optional<JPH::Quat> rotation = {}; // its new one, if that changes
};

// The extremes among the dynamic bodies of an island.
struct island_summary {
    float min_height = FLT_MAX, max_height = -FLT_MAX;
    float min_inverse_mass = FLT_MAX, max_inverse_mass = 0;
    float min_radius = FLT_MAX;
    uint32_t body_count = 0;
};

// Called from the step's threads.
struct step_report final : JPH::ContactListener, JPH::BodyActivationListener {
    engine *parent;
    std::mutex mutex;
    std::vector<engine_contact> contacts;
    std::vector<uint32_t> fell_asleep;
    std::vector<uint32_t> embedded; // deep in a fixed collider, with repeats

    void OnContactAdded(const JPH::Body &a, const JPH::Body &b,
                        const JPH::ContactManifold &manifold,
                        JPH::ContactSettings &settings) override;
    void OnContactPersisted(const JPH::Body &a, const JPH::Body &b,
                            const JPH::ContactManifold &manifold, JPH::ContactSettings &) override {
        record_depth(a, b, manifold.mPenetrationDepth);
    }
    void record_depth(const JPH::Body &a, const JPH::Body &b, float depth);
    void OnBodyActivated(const JPH::BodyID &id, JPH::uint64) override;
    void OnBodyDeactivated(const JPH::BodyID &id, JPH::uint64) override;
};

struct cached_shape {
    JPH::RefConst<JPH::Shape> shape;
    JPH::Vec3 inertia; // per kilogram, about `inertia_axes`
    JPH::Quat inertia_axes;
};

class shape_cache {
  public:
    // Returns NULL and sets `err` if the shape is invalid.
    const cached_shape *find(const engine_shape &shape, ph_error *err);

    struct field : cached_shape {
        bool retained;
    };
    std::map<uint64_t, field> fields;

  private:
    struct bytewise {
        bool operator()(const engine_shape &a, const engine_shape &b) const {
            return memcmp(&a, &b, sizeof a) < 0;
        }
    };
    void drop_unused();

    std::map<engine_shape, cached_shape, bytewise> shapes;
    size_t size_to_drop_at = 0;
};

// A box, sphere, capsule or cylinder without an offset, constructed in place.
class primitive_shape {
  public:
    explicit primitive_shape(const ph_shape &form);
    primitive_shape(const primitive_shape &) = delete;
    primitive_shape &operator=(const primitive_shape &) = delete;
    ~primitive_shape() { shape->~Shape(); }

    JPH::Shape *shape;

  private:
    alignas(16) unsigned char storage[96];
};

struct joint_entry {
    JPH::Ref<JPH::Constraint> constraint;
    engine_joint joint;
};

// Caches the bodies that pass `filter` within `bounds`. Empty bounds mark it invalid.
struct broad_phase_cache {
    JPH::AABox bounds;
    engine_filter filter;
    std::vector<const JPH::Body *> bodies;
};

struct engine {
    mutable broad_phase_cache near;
    // These persist across engine_reset.
    layer_rules rules;
    joined_pairs joined;
    step_report report;
    shape_cache shapes;
    uint32_t threads;
    std::unique_ptr<JPH::JobSystemSingleThreaded> this_thread;
    std::unique_ptr<JPH::JobSystemThreadPool> pool;

    std::unique_ptr<JPH::TempAllocator> scratch;
    std::unique_ptr<JPH::PhysicsSystem> system;
    std::vector<JPH::Body *> bodies; // by collider index
    std::map<uint32_t, joint_entry> joints;
    uint32_t unoptimized_batches; // batches added since the broad phase was last rebuilt

    std::vector<JPH::BodyID> batch;
    std::vector<uint32_t> moved, diverged, found;
    std::unique_ptr<step_start[]> starts; // by collider; initialised only for those in `moved`
    std::vector<const JPH::Body *> fast_bodies;
    std::vector<impact> impacts;
    std::vector<island_summary> islands;
};

inline uint64_t get_colliding_layers(const engine &e, const JPH::Body &body) {
    return e.rules.layer_masks[get_layer(body.GetObjectLayer())];
}

struct query_filter final : JPH::BroadPhaseLayerFilter, JPH::ObjectLayerFilter, JPH::BodyFilter {
    engine_filter filter;
    const JPH::Body *self; // if set, bodies that a joint keeps it from colliding with are skipped

    explicit query_filter(engine_filter criteria, const JPH::Body *source_body = nullptr)
        : filter(criteria), self(source_body) {}
    bool ShouldCollide(JPH::BroadPhaseLayer tree) const override {
        return tree_roles[tree.GetValue()] & filter.roles;
    }
    bool ShouldCollide(JPH::ObjectLayer layer) const override {
        return (filter.roles >> get_role(layer) & 1) && (filter.layers >> get_layer(layer) & 1);
    }
    bool ShouldCollide(const JPH::BodyID &) const override { return true; }
    bool ShouldCollideLocked(const JPH::Body &body) const override {
        return get_owner(body) != filter.excluded_owner &&
               (!self || self->GetCollisionGroup().CanCollide(body.GetCollisionGroup()));
    }
};

// Calls a function for each hit.
template <class Collector, class Visit> struct visitor final : Collector {
    Visit visit;
    explicit visitor(Visit function) : visit(function) {}
    void AddHit(const typename Collector::ResultType &hit) override { visit(hit); }
};
template <class Collector, class Visit> visitor<Collector, Visit> make_visitor(Visit visit) {
    return visitor<Collector, Visit>(visit);
}

// Orders hits by `distance`, then by owner and role.
inline auto rank_hit(float distance, const JPH::Body &body) {
    return std::tuple(distance, get_owner(body), body.GetObjectLayer());
}

// Keeps the earliest hit, then the lowest owner, role and part.
template <class Collector> struct nearest_collector final : Collector {
    typename Collector::ResultType hit;
    const JPH::Body *body = nullptr, *current = nullptr;
    float slack; // keeps looking a little further, since bounds and shapes round differently

    explicit nearest_collector(float distance) : slack(1e-3f / distance) {}
    static auto rank(const typename Collector::ResultType &result, const JPH::Body &of) {
        return std::pair(rank_hit(result.mFraction, of), result.mSubShapeID2.GetValue());
    }
    void OnBody(const JPH::Body &next) override { current = &next; }
    void AddHit(const typename Collector::ResultType &result) override {
        if (body && rank(hit, *body) <= rank(result, *current)) return;
        hit = result;
        body = current;
        const float limit = result.mFraction * 1.001f + slack;
        if (limit < this->GetEarlyOutFraction()) this->UpdateEarlyOutFraction(limit);
    }
};

// `origin` is the base offset of the shape cast that `best` collected.
template <class Collector>
engine_hit make_cast_hit(const nearest_collector<Collector> &best, JPH::Vec3 origin,
                         JPH::Vec3 direction, float distance) {
    return {best.body->GetID().GetIndex(), best.hit.mFraction * distance,
            from_jolt(origin + best.hit.mContactPointOn2),
            from_jolt(-best.hit.mPenetrationAxis.NormalizedOr(direction))};
}

// Calls `visit`, in no defined order, for each body whose own bounds overlap `bounds`.
template <class Visit>
void visit_within(const engine &e, const JPH::AABox &bounds, const query_filter &filter,
                  Visit visit) {
    auto collector = make_visitor<JPH::CollideShapeBodyCollector>([&](const JPH::BodyID &id) {
        const JPH::Body &body = *e.bodies[id.GetIndex()];
        if (filter.ShouldCollideLocked(body) && body.GetWorldSpaceBounds().Overlaps(bounds))
            visit(body);
    });
    e.system->GetBroadPhaseQuery().CollideAABox(bounds, collector, filter, filter);
}

// jolt_seams.cpp

struct posed_body {
    const JPH::Body &body;
    JPH::Mat44 transform; // of its centre of mass, relative to `origin`
    JPH::Vec3 origin;
};

// `hit` is between `moving` and `other`, is relative to `moving.origin`, and has its faces. If it
// is on a seam between fixed colliders, this makes it a hit on their common surface, or returns
// false to discard it.
bool correct_seam_hit(const engine &e, const posed_body &moving, const JPH::Body &other,
                      JPH::CollideShapeResult &hit);
// Applies correct_seam_hit to the contacts of every step.
void install_seam_correction(engine &e);

// jolt_sweeps.cpp

// How deep a sweep leaves a body in what it hits.
float get_impact_depth(const JPH::Body &body);
// Whether the latest step moved `body` far enough to need a sweep.
bool has_moved_fast(const engine &e, const JPH::Body &body);
// Moves each fast body back to before it tunnelled through another body.
void sweep_fast_bodies(engine &e);

// jolt_iterations.cpp

// After a step, sets the velocity steps that each body in `moved` needs in the next one.
void assign_velocity_steps(engine &e);
// Gives a dynamic body's island the full number of velocity steps in this step or the next.
void reset_velocity_steps(engine &e, const JPH::Body &body);
// Whether the mass ratio of `a` and `b` needs the full number.
bool is_heavy_contact(const JPH::Body &a, const JPH::Body &b);
// Jolt's saved state omits these numbers.
void save_velocity_steps(const engine &e, JPH::StateRecorder &stream);
void restore_velocity_steps(engine &e, JPH::StateRecorder &stream);

// jolt_failures.cpp

// Stops each body that the step left non-finite at its previous pose, and lists it in `diverged`.
void reset_diverged_bodies(engine &e);

#endif
