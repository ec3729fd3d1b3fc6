#include "physics_baseline.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <vector>

using namespace JPH;

enum : ObjectLayer { FIXED, MOVING, LAYER_COUNT };

struct two_layers final : BroadPhaseLayerInterface,
                          ObjectVsBroadPhaseLayerFilter,
                          ObjectLayerPairFilter {
    uint GetNumBroadPhaseLayers() const override { return LAYER_COUNT; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(uint8(layer));
    }
};

static Vec3 to_vec3(const float numbers[3]) { return {numbers[0], numbers[1], numbers[2]}; }

struct bare_world {
    two_layers layers;
    TempAllocatorImpl scratch;
    JobSystemThreadPool pool;
    PhysicsSystem system;
    std::vector<Ref<CharacterVirtual>> characters;

    bare_world(uint32_t contacts, uint32_t threads)
        : scratch((4 << 20) + size_t(1000) * contacts),
          pool(cMaxPhysicsJobs, cMaxPhysicsBarriers, int(threads) - 1) {}
};

static bare_world *create_world(bare_box floor, const bare_box *boxes, uint32_t count,
                                uint32_t threads, bool fixed) {
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    const uint32_t contacts = 8 * count + 64;
    auto *world = new bare_world(contacts, threads);
    world->system.Init((fixed ? 2 : 1) * count + 1, 0, 2 * contacts, contacts, world->layers,
                       world->layers, world->layers);

    BodyInterface &bodies = world->system.GetBodyInterfaceNoLock();
    std::vector<BodyID> ids;
    Ref<BoxShape> shape;
    for (uint32_t i = 0; i <= count; i++) {
        const bare_box &box = i == 0 ? floor : boxes[i - 1];
        if (shape == nullptr || shape->GetHalfExtent() != to_vec3(box.half)) {
            shape = new BoxShape(to_vec3(box.half));
            shape->SetDensity(1);
        }
        BodyCreationSettings settings(shape, to_vec3(box.at), Quat::sIdentity(),
                                      fixed || i == 0 ? EMotionType::Static : EMotionType::Dynamic,
                                      fixed || i == 0 ? FIXED : MOVING);
        settings.mFriction = 0.5f;
        settings.mLinearDamping = settings.mAngularDamping = 0;
        ids.push_back(bodies.CreateBody(settings)->GetID());
    }
    const int total = int(ids.size());
    bodies.AddBodiesFinalize(ids.data(), total, bodies.AddBodiesPrepare(ids.data(), total),
                             EActivation::Activate);
    return world;
}

bare_world *bare_world_create(bare_box floor, const bare_box *boxes, uint32_t count,
                              uint32_t threads) {
    return create_world(floor, boxes, count, threads, false);
}

bare_world *bare_course_create(bare_box floor, const bare_box *boxes, uint32_t count) {
    return create_world(floor, boxes, count, 0, true);
}

void bare_world_add_character(bare_world *world, const float feet[3], float radius, float height) {
    CharacterVirtualSettings settings;
    settings.mShape = settings.mInnerBodyShape = new CapsuleShape(height / 2 - radius, radius);
    settings.mShapeOffset = Vec3(0, height / 2, 0);
    settings.mSupportingVolume = Plane(Vec3::sAxisY(), -radius);
    settings.mInnerBodyLayer = MOVING;
    world->characters.emplace_back(
        new CharacterVirtual(&settings, to_vec3(feet), Quat::sIdentity(), &world->system));
}

void bare_world_walk(bare_world *world, uint32_t index, const float velocity[3], float jump_speed) {
    const float dt = 1.0f / 60;
    CharacterVirtual &character = *world->characters[index];
    const Vec3 gravity = world->system.GetGravity();
    const float rise = character.IsSupported() ? jump_speed : character.GetLinearVelocity().GetY();
    character.SetLinearVelocity(Vec3(velocity[0], rise, velocity[2]) + gravity * dt);
    character.ExtendedUpdate(dt, gravity, {}, {}, {}, {}, {}, world->scratch);
}

void bare_world_destroy(bare_world *world) { delete world; }

void bare_world_step(bare_world *world) {
    if (world->system.Update(1.0f / 60, 1, &world->scratch, &world->pool) !=
        EPhysicsUpdateError::None)
        abort(); // dropped contacts would make the baseline look faster
}

float bare_world_cast_ray(const bare_world *world, const float from[3], const float direction[3],
                          float distance) {
    const RRayCast ray(to_vec3(from), to_vec3(direction) * distance);
    RayCastResult hit;
    if (!world->system.GetNarrowPhaseQueryNoLock().CastRay(ray, hit)) return -1;
    // Ours gives the normal too.
    const Body *body = world->system.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
    (void)body->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, ray.GetPointOnRay(hit.mFraction));
    return hit.mFraction * distance;
}
