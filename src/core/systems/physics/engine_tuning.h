// Solver settings.
#ifndef PH_ENGINE_TUNING_H
#define PH_ENGINE_TUNING_H

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSettings.h>

inline JPH::PhysicsSettings make_tuned_settings(uint32_t iterations) {
    JPH::PhysicsSettings settings;
    settings.mNumVelocitySteps = 5 * iterations; // with fewer than 20, a stack of ten sways
    settings.mBaumgarte = 0.3f;
    settings.mNumPositionSteps = (iterations + 1) / 2;
    settings.mPenetrationSlop = 0.001f; // resting depth; the default would sink a 2 cm cube
    return settings;
}

#endif
