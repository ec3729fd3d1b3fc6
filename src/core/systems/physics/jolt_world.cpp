// The Jolt bridge: the world, its commands and its saved state.
#include "base/thread_names.h"
#include "core/systems/physics/engine_tuning.h"
#include "core/systems/physics/jolt_bridge.h"
#include "platform/threading.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/EstimateCollisionResponse.h>
#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>

using namespace JPH;

BroadPhaseLayer layer_rules::GetBroadPhaseLayer(ObjectLayer layer) const {
    uint8_t tree = 0;
    while (!(tree_roles[tree] >> get_role(layer) & 1)) tree++;
    return BroadPhaseLayer(tree);
}

bool layer_rules::ShouldCollide(ObjectLayer layer, BroadPhaseLayer tree) const {
    return tree.GetValue() == TREE_DYNAMIC ||
           (tree.GetValue() != TREE_QUERY_ONLY && get_role(layer) == ROLE_DYNAMIC);
}

bool layer_rules::ShouldCollide(ObjectLayer a, ObjectLayer b) const {
    return layer_masks[get_layer(a)] >> get_layer(b) & 1;
}

void step_report::OnContactAdded(const Body &a, const Body &b, const ContactManifold &manifold,
                                 ContactSettings &settings) {
    record_depth(a, b, manifold.mPenetrationDepth);
    const uint estimate_iterations = 4;
    CollisionEstimationResult estimate;
    EstimateCollisionResponse(a, b, manifold, estimate, settings.mCombinedFriction,
                              settings.mCombinedRestitution, 1, estimate_iterations);
    float impulse = 0;
    Vec3 sum = Vec3::sZero();
    const uint count = manifold.mRelativeContactPointsOn1.size();
    for (uint i = 0; i < count; i++) {
        impulse += estimate.mImpulses[i].mContactImpulse;
        sum += manifold.mRelativeContactPointsOn1[i] + manifold.mRelativeContactPointsOn2[i];
    }
    const bool swapped = get_owner(b) < get_owner(a);
    const engine_contact contact = {
        {get_owner(swapped ? b : a), get_owner(swapped ? a : b)},
        from_jolt(manifold.mBaseOffset + sum / float(2 * count)),
        from_jolt(swapped ? -manifold.mWorldSpaceNormal : manifold.mWorldSpaceNormal),
        impulse};
    const std::lock_guard lock(mutex);
    contacts.push_back(contact);
    if (is_heavy_contact(a, b)) reset_velocity_steps(*parent, a);
}

static void record_start(engine &e, const BodyID &id) {
    const Body &body = *e.bodies[id.GetIndex()];
    e.starts[id.GetIndex()] = {from_jolt(body.GetCenterOfMassPosition()),
                               from_jolt(body.GetRotation()), false};
}

void step_report::OnBodyActivated(const BodyID &id, uint64) {
    const std::lock_guard lock(mutex);
    record_start(*parent, id);
}

void step_report::OnBodyDeactivated(const BodyID &id, uint64) {
    const std::lock_guard lock(mutex);
    fell_asleep.push_back(id.GetIndex());
}

namespace {

// Jolt's allocator and collision dispatch table are process-wide.
void register_jolt() {
    static std::once_flag once;
    std::call_once(once, [] {
        if (Factory::sInstance) return; // the program uses Jolt itself
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    });
}

BodyInterface &get_body_interface(engine &e) { return e.system->GetBodyInterfaceNoLock(); }

// Also resets the sleep timer of an active body.
void wake_body(engine &e, const Body &body) {
    if (!body.IsDynamic()) return;
    get_body_interface(e).ActivateBody(body.GetID());
    get_body_interface(e).ResetSleepTimer(body.GetID());
    reset_velocity_steps(e, body);
}

// The tree's bounds depend on its history, so each body's own bounds are tested.
void wake_neighbours(engine &e, const Body &body) {
    struct waker final : CollideShapeBodyCollector {
        engine *e;
        AABox bounds;
        void AddHit(const BodyID &id) override {
            const Body &other = *e->bodies[id.GetIndex()];
            if (other.GetWorldSpaceBounds().Overlaps(bounds)) wake_body(*e, other);
        }
    } collector;
    const float margin = 0.05f; // more than the gap at which contacts are made
    collector.e = &e;
    collector.bounds = body.GetWorldSpaceBounds();
    collector.bounds.ExpandBy(Vec3::sReplicate(margin));
    e.system->GetBroadPhaseQuery().CollideAABox(
        collector.bounds, collector, SpecifiedBroadPhaseLayerFilter(BroadPhaseLayer(TREE_DYNAMIC)));
}

Body *create_body(engine &e, uint32_t collider_index, const engine_collider &collider) {
    const cached_shape &cached = *e.shapes.find(collider.shape, nullptr);
    const EMotionType motion = collider.role == ROLE_DYNAMIC     ? EMotionType::Dynamic
                               : collider.role == ROLE_KINEMATIC ? EMotionType::Kinematic
                                                                 : EMotionType::Static;
    BodyCreationSettings settings(cached.shape, to_jolt(collider.pose.at),
                                  to_jolt(collider.pose.rotation), motion,
                                  pack_layer(collider.role, collider.layer));
    settings.mUserData = uint64(collider.ccd) << 32 | collider.owner;
    settings.mFriction = collider.friction;
    settings.mRestitution = collider.restitution;
    settings.mGravityFactor = collider.gravity_scale;
    settings.mLinearDamping = collider.damping.x;
    settings.mAngularDamping = collider.damping.y;
    settings.mAllowSleeping = motion == EMotionType::Dynamic; // a slow mover would stop
    if (collider.planar && motion == EMotionType::Dynamic)
        settings.mAllowedDOFs = EAllowedDOFs::Plane2D;
    settings.mOverrideMassProperties = EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride.mMass = collider.mass;
    settings.mMassPropertiesOverride.mInertia = Mat44::sIdentity();

    Body *body =
        get_body_interface(e).CreateBodyWithID(BodyID(collider_index, collider.sequence), settings);
    if (body->IsDynamic()) {
        body->GetMotionProperties()->SetInverseInertia(
            (cached.inertia * collider.mass).Reciprocal(), cached.inertia_axes);
        body->SetLinearVelocityClamped(to_jolt(collider.velocity));
        body->SetAngularVelocityClamped(to_jolt(collider.spin));
    }
    return body;
}

void add_bodies(engine &e, const engine_command *commands, uint32_t count) {
    e.batch.clear();
    for (const engine_command *command = commands; command < commands + count; command++) {
        e.bodies[command->target] = create_body(e, command->target, command->collider);
        e.batch.push_back(e.bodies[command->target]->GetID());
    }
    const BodyInterface::AddState state =
        get_body_interface(e).AddBodiesPrepare(e.batch.data(), int(count));
    get_body_interface(e).AddBodiesFinalize(e.batch.data(), int(count), state,
                                            EActivation::DontActivate);
    for (const engine_command *command = commands; command < commands + count; command++) {
        wake_body(e, *e.bodies[command->target]);
        if (command->collider.wakes_neighbours) wake_neighbours(e, *e.bodies[command->target]);
    }
    // Each batch deepens the tree and takes nodes from a fixed pool, until a step rebuilds it.
    if (++e.unoptimized_batches > 32 + e.system->GetNumBodies() / 32) {
        e.system->OptimizeBroadPhase();
        e.unoptimized_batches = 0;
    }
}

void remove_body(engine &e, uint32_t collider_index) {
    const BodyID id = e.bodies[collider_index]->GetID();
    get_body_interface(e).RemoveBody(id);
    get_body_interface(e).DestroyBody(id);
    e.bodies[collider_index] = nullptr;
}

// Jolt measures a hinge's angle from its first body to its second, so ours go in reverse.
Constraint *create_constraint(const engine_joint &joint, Body *const bodies[2]) {
    const auto point = [&](int end) {
        return to_jolt(joint.frames[end].at) - bodies[end]->GetShape()->GetCenterOfMass();
    };
    const auto create = [&](auto &settings) {
        settings.mSpace = EConstraintSpace::LocalToBodyCOM;
        settings.mPoint1 = point(1);
        settings.mPoint2 = point(0);
        return settings.Create(*bodies[1], *bodies[0]);
    };
    const Quat first = to_jolt(joint.frames[1].rotation);
    const Quat second = to_jolt(joint.frames[0].rotation);
    if (joint.kind == JOINT_WELD) {
        FixedConstraintSettings settings;
        settings.mAxisX1 = first.RotateAxisX();
        settings.mAxisY1 = first.RotateAxisY();
        settings.mAxisX2 = second.RotateAxisX();
        settings.mAxisY2 = second.RotateAxisY();
        return create(settings);
    }
    if (joint.kind == JOINT_HINGE) {
        HingeConstraintSettings settings;
        settings.mHingeAxis1 = first.RotateAxisZ();
        settings.mNormalAxis1 = first.RotateAxisX();
        settings.mHingeAxis2 = second.RotateAxisZ();
        settings.mNormalAxis2 = second.RotateAxisX();
        settings.mLimitsMin = joint.min;
        settings.mLimitsMax = joint.max;
        return create(settings);
    }
    DistanceConstraintSettings settings;
    settings.mMinDistance = joint.min;
    settings.mMaxDistance = joint.max;
    return create(settings);
}

bool disables_collision(const engine_joint &joint) {
    return !joint.collide && joint.collider_indices[1] != NO_COLLIDER;
}

void add_joint(engine &e, uint32_t number, const engine_joint &joint) {
    Body *const bodies[2] = {e.bodies[joint.collider_indices[0]],
                             joint.collider_indices[1] == NO_COLLIDER
                                 ? &Body::sFixedToWorld
                                 : e.bodies[joint.collider_indices[1]]};
    Constraint *constraint = create_constraint(joint, bodies);
    constraint->SetConstraintPriority(number);
    e.joints[number] = {constraint, joint};
    e.system->AddConstraint(constraint);
    for (int end = 0; end < 2; end++) {
        wake_body(e, *bodies[end]);
        if (!disables_collision(joint)) continue;
        bodies[end]->SetCollisionGroup(CollisionGroup(&e.joined, joint.collider_indices[end], 0));
        e.joined.pairs.insert({joint.collider_indices[end], joint.collider_indices[1 - end]});
    }
}

void remove_joint(engine &e, uint32_t number) {
    const joint_entry retained = e.joints.extract(number).mapped();
    e.system->RemoveConstraint(retained.constraint);
    const uint32_t *collider_indices = retained.joint.collider_indices;
    for (int end = 0; end < 2; end++) {
        if (collider_indices[end] != NO_COLLIDER) wake_body(e, *e.bodies[collider_indices[end]]);
        if (disables_collision(retained.joint))
            e.joined.pairs.erase(
                e.joined.pairs.find({collider_indices[end], collider_indices[1 - end]}));
    }
}

// For a few bodies, dispatching to worker threads costs more than the step.
JobSystem *get_job_system(engine &e) {
    const uint32_t min_parallel_bodies = 48;
    if (e.threads > 1 && e.system->GetNumActiveBodies(EBodyType::RigidBody) > min_parallel_bodies) {
        if (!e.pool) {
            e.pool = std::make_unique<JobSystemThreadPool>();
            e.pool->SetThreadInitFunction([](int) { os_set_thread_name(PHYSICS_THREAD_NAME); });
            e.pool->Init(cMaxPhysicsJobs, cMaxPhysicsBarriers, int(e.threads) - 1);
        }
        return e.pool.get();
    }
    if (!e.this_thread) e.this_thread = std::make_unique<JobSystemSingleThreaded>(cMaxPhysicsJobs);
    return e.this_thread.get();
}

bool is_contact_less(const engine_contact &a, const engine_contact &b) {
    if (a.owners[0] != b.owners[0]) return a.owners[0] < b.owners[0];
    if (a.owners[1] != b.owners[1]) return a.owners[1] < b.owners[1];
    return a.impulse != b.impulse ? a.impulse > b.impulse : memcmp(&a, &b, sizeof a) < 0;
}

template <class Visit> void visit_awake_bodies(const engine &e, Visit visit) {
    std::for_each_n(e.system->GetActiveBodiesUnsafe(EBodyType::RigidBody),
                    e.system->GetNumActiveBodies(EBodyType::RigidBody), visit);
}

bool run_step(engine &e, const engine_step &settings) {
    // Jolt synchronizes its workers with this thread, but in code that ThreadSanitizer does not
    // instrument.
    std::unique_lock lock(e.report.mutex);
    e.report.contacts.clear();
    e.report.fell_asleep.clear();
    e.report.embedded.clear();
    visit_awake_bodies(e, [&](const BodyID &id) { record_start(e, id); });
    lock.unlock();
    e.system->SetGravity(to_jolt(settings.gravity));
    e.system->SetPhysicsSettings(make_tuned_settings(settings.iterations));
    const EPhysicsUpdateError error = e.system->Update(settings.seconds, int(settings.substeps),
                                                       e.scratch.get(), get_job_system(e));
    lock.lock();
    e.unoptimized_batches = e.unoptimized_batches * 2 / 3; // a step rebuilds only one tree
    std::sort(e.report.contacts.begin(), e.report.contacts.end(), is_contact_less);
    e.moved = e.report.fell_asleep;
    lock.unlock();
    visit_awake_bodies(e, [&](const BodyID &id) { e.moved.push_back(id.GetIndex()); });
    reset_diverged_bodies(e);
    if (error != EPhysicsUpdateError::None) return false;
    assign_velocity_steps(e);
    sweep_fast_bodies(e);
    return true;
}

void apply_push(engine &e, Body &body, engine_command_kind kind, const engine_push &amount) {
    wake_body(e, body);
    const Vec3 linear = to_jolt(amount.linear);
    const Vec3 angular = to_jolt(amount.angular);
    if (kind == ENGINE_SET_VELOCITY) {
        body.SetLinearVelocityClamped(linear);
    } else if (kind == ENGINE_SET_SPIN) {
        body.SetAngularVelocityClamped(angular);
    } else if (kind == ENGINE_IMPULSE) {
        body.AddImpulse(linear);
        body.AddAngularImpulse(angular);
    } else {
        body.AddForce(linear);
        body.AddTorque(angular);
    }
}

void apply_move(engine &e, Body &body, engine_command_kind kind, const engine_move &to) {
    const Vec3 at = to_jolt(to.pose.at);
    const Quat rotation = to_jolt(to.pose.rotation);
    if (kind == ENGINE_TELEPORT) {
        get_body_interface(e).SetPositionAndRotation(body.GetID(), at, rotation,
                                                     EActivation::DontActivate);
    } else {
        body.MoveKinematic(at, rotation, to.seconds);
        get_body_interface(e).ActivateBody(body.GetID());
    }
}

bool run_command(engine &e, const engine_command &command) {
    const auto body = [&]() -> Body & { return *e.bodies[command.target]; };
    switch (command.kind) {
    case ENGINE_ADD: add_bodies(e, &command, 1); break;
    case ENGINE_REMOVE: remove_body(e, command.target); break;
    case ENGINE_TELEPORT:
    case ENGINE_DRIVE: apply_move(e, body(), command.kind, command.move); break;
    case ENGINE_HALT: get_body_interface(e).DeactivateBody(body().GetID()); break;
    case ENGINE_WAKE: wake_body(e, body()); break;
    case ENGINE_WAKE_NEIGHBOURS: wake_neighbours(e, body()); break;
    case ENGINE_SET_VELOCITY:
    case ENGINE_SET_SPIN:
    case ENGINE_IMPULSE:
    case ENGINE_FORCE: apply_push(e, body(), command.kind, command.push); break;
    case ENGINE_ADD_JOINT: add_joint(e, command.target, command.joint); break;
    case ENGINE_REMOVE_JOINT: remove_joint(e, command.target); break;
    case ENGINE_STEP: return run_step(e, command.step);
    }
    return true;
}

struct recorder final : StateRecorder {
    ph_buffer *out = nullptr;
    ph_bytes in = {};
    bool failed = false;

    void WriteBytes(const void *data, size_t size) override {
        memcpy(ph_buffer_extend(out, size), data, size);
    }
    void ReadBytes(void *data, size_t size) override {
        failed = failed || size > in.size;
        if (failed) {
            memset(data, 0, size);
            return;
        }
        memcpy(data, in.data, size);
        in = {in.data + size, in.size - size};
    }
    bool IsEOF() const override { return failed; }
    bool IsFailed() const override { return failed; }
};

} // namespace

engine *engine_create(const uint64_t layer_masks[ENGINE_LAYERS], uint32_t threads) {
    register_jolt();
    auto *e = new engine();
    std::copy_n(layer_masks, ENGINE_LAYERS, e->rules.layer_masks);
    e->joined.SetEmbedded();
    e->report.parent = e;
    e->threads = std::min(threads, uint32_t(PhysicsUpdateContext::cMaxConcurrency));
    return e;
}

void engine_destroy(engine *e) {
    if (e) e->pool.reset(); // joins the workers before what they read is freed
    delete e;
}

void engine_reset(engine *e, engine_capacity capacity) {
    e->joints.clear();
    e->joined.pairs.clear();
    e->system.reset();
    e->bodies.assign(capacity.colliders, nullptr);
    e->starts.reset(new step_start[capacity.colliders]);
    e->moved.clear();
    e->diverged.clear();
    e->near.bounds.SetEmpty();
    e->unoptimized_batches = 0;

    // A step reserves memory for the maximum contact count, but touches only the pages that it
    // uses.
    const uint64_t bytes = (2 << 20) + 1000ull * capacity.contacts + 64ull * capacity.colliders;
    e->scratch = std::make_unique<TempAllocatorImplWithMallocFallback>(
        uint(std::min<uint64_t>(bytes, INT32_MAX)));

    e->system = std::make_unique<PhysicsSystem>();
    e->system->Init(capacity.colliders, 0, 2 * capacity.contacts, capacity.contacts, e->rules,
                    e->rules, e->rules);
    e->system->SetContactListener(&e->report);
    e->system->SetBodyActivationListener(&e->report);
    install_seam_correction(*e);
    e->system->SetCombineFriction(
        [](const Body &a, const SubShapeID &, const Body &b, const SubShapeID &) {
            return 0.5f * (a.GetFriction() + b.GetFriction());
        });
    e->system->SetCombineRestitution(
        [](const Body &a, const SubShapeID &, const Body &b, const SubShapeID &) {
            return 0.5f * (a.GetRestitution() + b.GetRestitution());
        });
}

bool engine_run(engine *e, const engine_command *commands, uint32_t count) {
    e->near.bounds.SetEmpty();
    for (uint32_t next = 0; next < count;) {
        uint32_t adds = 0;
        while (next + adds < count && commands[next + adds].kind == ENGINE_ADD) adds++;
        if (adds > 1)
            add_bodies(*e, commands + next, adds);
        else if (!run_command(*e, commands[next]))
            return false;
        next += std::max(adds, 1u);
    }
    return true;
}

// Jolt saves constraints in list order, which removals change, so they are saved here in id order.
void engine_save(const engine *e, ph_buffer *out) {
    struct moving_only final : StateRecorderFilter {
        bool ShouldSaveBody(const Body &body) const override { return !body.IsStatic(); }
    } filter;
    recorder stream;
    stream.out = out;
    e->system->SaveState(stream, ~EStateRecorderState::Constraints & EStateRecorderState::All,
                         &filter);
    for (const auto &[number, retained] : e->joints) retained.constraint->SaveState(stream);
    save_velocity_steps(*e, stream);
}

bool engine_restore(engine *e, ph_bytes saved) {
    recorder stream;
    stream.in = saved;
    if (!e->system->RestoreState(stream)) return false;
    for (const auto &[number, retained] : e->joints) retained.constraint->RestoreState(stream);
    restore_velocity_steps(*e, stream);
    return !stream.failed && stream.in.size == 0;
}

collider_list engine_get_moved(const engine *e) {
    return {e->moved.data(), uint32_t(e->moved.size())};
}

const engine_contact *engine_get_new_contacts(const engine *e, uint32_t *count) {
    *count = uint32_t(e->report.contacts.size());
    return e->report.contacts.data();
}

bool engine_had_contact(const engine *e, uint32_t collider_index, uint32_t other) {
    return e->system->WereBodiesInContact(e->bodies[collider_index]->GetID(),
                                          e->bodies[other]->GetID());
}

engine_motion engine_read(const engine *e, uint32_t collider_index) {
    const Body &body = *e->bodies[collider_index];
    return {{from_jolt(body.GetPosition()), from_jolt(body.GetRotation())},
            from_jolt(body.GetCenterOfMassPosition()),
            from_jolt(body.GetLinearVelocity()),
            from_jolt(body.GetAngularVelocity()),
            body.IsActive()};
}
