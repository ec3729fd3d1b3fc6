#include "entt_baseline.h"

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <cstring>
#include <vector>

namespace {

struct quat {
    float x, y, z, w;
};
struct transform {
    float at[3];
    quat rotation;
    float scale[3];
};
struct matrix {
    float m[3][4];
};
struct parent {
    entt::entity entity;
};
struct look {
    uint32_t mesh, material;
};
struct spinner {
    quat step;
};

quat multiply(quat a, quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

matrix to_matrix(const transform &t) {
    const auto [x, y, z, w] = t.rotation;
    const auto [sx, sy, sz] = t.scale;
    return {{{(1 - 2 * (y * y + z * z)) * sx, 2 * (x * y - z * w) * sy, 2 * (x * z + y * w) * sz,
              t.at[0]},
             {2 * (x * y + z * w) * sx, (1 - 2 * (x * x + z * z)) * sy, 2 * (y * z - x * w) * sz,
              t.at[1]},
             {2 * (x * z - y * w) * sx, 2 * (y * z + x * w) * sy, (1 - 2 * (x * x + y * y)) * sz,
              t.at[2]}}};
}

matrix multiply(const matrix &a, const matrix &b) {
    constexpr float last_row[4] = {0, 0, 0, 1};
    matrix product;
    for (int row = 0; row < 3; row++) {
        const float *r = a.m[row];
        for (int i = 0; i < 4; i++)
            product.m[row][i] =
                r[0] * b.m[0][i] + r[1] * b.m[1][i] + r[2] * b.m[2][i] + r[3] * last_row[i];
    }
    return product;
}

// Plain bytes, in a buffer that is already big enough.
struct writer {
    char *next;
    template <typename T> void operator()(const T &value) {
        std::memcpy(next, &value, sizeof value);
        next += sizeof value;
    }
};

struct reader {
    const char *next;
    template <typename T> void operator()(T &value) {
        std::memcpy(&value, next, sizeof value);
        next += sizeof value;
    }
};

template <typename Snapshot, typename Archive> void transfer(Snapshot snapshot, Archive archive) {
    snapshot.template get<entt::entity>(archive);
    snapshot.template get<transform>(archive);
    snapshot.template get<matrix>(archive);
    snapshot.template get<parent>(archive);
    snapshot.template get<look>(archive);
}

auto get_spinner_group(entt::registry &registry) {
    return registry.group<transform, matrix, parent, spinner>();
}

} // namespace

struct entt_crowd {
    entt::registry registry;
    std::vector<entt::entity> entities;
    std::vector<char> archive;
};

entt_crowd *entt_crowd_create(const float *positions, uint32_t count, uint32_t group_size) {
    auto *crowd = new entt_crowd;
    entt::registry &registry = crowd->registry;
    for (uint32_t i = 0; i < count; i++) {
        const entt::entity entity = crowd->entities.emplace_back(registry.create());
        const float *at = &positions[i * 3];
        const transform local = {{at[0], at[1], at[2]}, {0, 0, 0, 1}, {1, 1, 1}};
        const uint32_t index_in_group = i % group_size;
        registry.emplace<transform>(entity, local);
        registry.emplace<matrix>(entity, to_matrix(local));
        registry.emplace<parent>(entity,
                                 index_in_group ? crowd->entities[i - index_in_group] : entt::null);
        registry.emplace<look>(entity, 1U, 0U);
    }
    constexpr size_t object_size = 5 * sizeof(entt::entity) + sizeof(transform) + sizeof(matrix) +
                                   sizeof(parent) + sizeof(look);
    crowd->archive.resize((count + 1) * object_size);
    return crowd;
}

void entt_crowd_destroy(entt_crowd *crowd) { delete crowd; }

uint32_t entt_crowd_snapshot_and_restore(entt_crowd *crowd) {
    entt::registry &registry = crowd->registry;
    transfer(entt::snapshot{registry}, writer{crowd->archive.data()});
    // Clearing keeps the pools' memory, which a new registry would have to allocate again.
    registry.clear();
    registry.storage<entt::entity>().clear();
    transfer(entt::snapshot_loader{registry}, reader{crowd->archive.data()});
    return static_cast<uint32_t>(registry.storage<transform>().size());
}

void entt_crowd_add_spinners(entt_crowd *crowd, const float step[4]) {
    crowd->registry.insert<spinner>(crowd->entities.begin(), crowd->entities.end(),
                                    {{step[0], step[1], step[2], step[3]}});
    // Parents come before their children, so one pass computes every matrix.
    get_spinner_group(crowd->registry).sort(std::less<entt::entity>{});
}

void entt_crowd_spin(entt_crowd *crowd, uint32_t first, uint32_t end) {
    const auto &matrices = crowd->registry.storage<matrix>();
    const auto group = get_spinner_group(crowd->registry);
    // An owning group's pools have the same order, and end with its entities.
    auto local = group.storage<transform>()->end() - group.size() + first;
    auto world = group.storage<matrix>()->end() - group.size() + first;
    auto above = group.storage<parent>()->end() - group.size() + first;
    auto spin = group.storage<spinner>()->end() - group.size() + first;
    for (uint32_t i = first; i < end; i++, ++local, ++world, ++above, ++spin) {
        local->rotation = multiply(spin->step, local->rotation);
        const matrix own = to_matrix(*local);
        *world = above->entity == entt::null ? own : multiply(matrices.get(above->entity), own);
    }
}

void entt_crowd_position(const entt_crowd *crowd, uint32_t index, float position[3]) {
    const matrix &world = crowd->registry.get<matrix>(crowd->entities[index]);
    for (int axis = 0; axis < 3; axis++) position[axis] = world.m[axis][3];
}
