// Shapes for the Jolt bridge. Equal colliders share one.
#include "core/systems/physics/jolt_bridge.h"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

#include <utility>

using namespace JPH;

namespace {

// Returns the edge rounding radius, limited so that it is not visible on a small shape.
float get_convex_radius(float min_half_extent, bool sharp_edges) {
    return sharp_edges ? 0 : std::min(cDefaultConvexRadius, 0.1f * min_half_extent);
}

// `make(type, arguments...)` allocates the shape.
template <class Make> Shape *make_primitive(const ph_shape &form, bool sharp_edges, Make make) {
    if (form.shape == PH_BOX) {
        const Vec3 half = to_jolt(form.half);
        return make(static_cast<BoxShape *>(nullptr), half,
                    get_convex_radius(half.ReduceMin(), sharp_edges));
    }
    if (form.shape == PH_CYLINDER)
        return make(static_cast<CylinderShape *>(nullptr), form.half_height, form.radius,
                    get_convex_radius(std::min(form.half_height, form.radius), sharp_edges));
    if (form.shape == PH_CAPSULE && form.half_height > 0)
        return make(static_cast<CapsuleShape *>(nullptr), form.half_height, form.radius);
    return make(static_cast<SphereShape *>(nullptr), form.radius);
}

void gather_triangles(const engine_shape &shape, VertexList &vertices,
                      IndexedTriangleList &triangles) {
    for (uint32_t i = 0; i < shape.mesh->part_count; i++) {
        const ph_part &part = shape.mesh->parts[i];
        const ph_geometry &geometry = *part.geometry;
        const auto first = uint32_t(vertices.size());
        for (uint32_t v = 0; v < geometry.vertex_count; v++) {
            const ph_vec3 at = ph_affine_point(&part.pose, geometry.vertices[v].position);
            vertices.push_back({at.x * shape.scale.x, at.y * shape.scale.y, at.z * shape.scale.z});
        }
        const auto axis = [&](int index) {
            return to_jolt(ph_affine_axis(&part.pose, index)) * to_jolt(shape.scale);
        };
        const bool mirrored = axis(0).Cross(axis(1)).Dot(axis(2)) < 0;
        for (uint32_t t = 0; t + 2 < geometry.index_count; t += 3) {
            const uint32_t *corners = geometry.indices + t;
            triangles.push_back({first + corners[0], first + corners[mirrored ? 2 : 1],
                                 first + corners[mirrored ? 1 : 2], 0});
        }
    }
}

Shape::ShapeResult make_from_mesh(const engine_shape &shape) {
    VertexList vertices;
    IndexedTriangleList triangles;
    gather_triangles(shape, vertices, triangles);
    if (shape.form.shape == PH_TRIANGLES)
        return MeshShapeSettings(std::move(vertices), std::move(triangles)).Create();
    Array<Vec3> points;
    AABox bounds;
    for (const Float3 &vertex : vertices) {
        points.push_back(Vec3(vertex));
        bounds.Encapsulate(points.back());
    }
    return ConvexHullShapeSettings(
               points, get_convex_radius(bounds.GetExtent().ReduceMin(), shape.sharp_edges))
        .Create();
}

// Jolt replaces a near-zero inertia with a default, so the tensor is normalized before
// decomposition.
void find_inertia(cached_shape &cached) {
    MassProperties mass = cached.shape->GetMassProperties();
    if (!(mass.mMass > 0)) {
        const Vec3 size = cached.shape->GetLocalBounds().GetSize();
        mass.SetMassAndInertiaOfSolidBox(Vec3::sMax(size, Vec3::sReplicate(1e-3f)), 1);
    }
    mass.ScaleToMass(1);
    const float size = mass.mInertia.GetDiagonal3().ReduceMax();
    mass.mInertia = mass.mInertia * (1 / size);
    Mat44 axes = Mat44::sIdentity();
    Vec3 diagonal = Vec3::sOne();
    mass.DecomposePrincipalMomentsOfInertia(axes, diagonal);
    cached.inertia = Vec3::sMax(diagonal, Vec3::sReplicate(1e-6f)) * size;
    cached.inertia_axes = axes.GetQuaternion();
}

} // namespace

primitive_shape::primitive_shape(const ph_shape &form) {
    shape = make_primitive(form, false, [this](auto *type, auto... arguments) -> Shape * {
        using kind = std::remove_pointer_t<decltype(type)>;
        static_assert(sizeof(kind) <= sizeof storage);
        return ::new (static_cast<void *>(storage)) kind(arguments...);
    });
    shape->SetEmbedded();
}

const cached_shape *shape_cache::find(const engine_shape &shape, ph_error *err) {
    static_assert(sizeof shape == sizeof shape.form + sizeof shape.scale + sizeof(void *) +
                                      sizeof shape.mesh_digest + sizeof shape.field +
                                      sizeof shape.sharp_edges,
                  "padding would be compared");
    if (shape.field != 0) return &fields.at(shape.field);
    const auto known = shapes.find(shape);
    if (known != shapes.end()) return &known->second;

    cached_shape cached;
    if (shape.mesh) {
        const Shape::ShapeResult result = make_from_mesh(shape);
        if (result.HasError()) {
            ph_error_set(err, PH_OUT_OF_RANGE, "its mesh gives no collider: %s",
                         result.GetError().c_str());
            return nullptr;
        }
        cached.shape = result.Get().GetPtr();
    } else {
        cached.shape = make_primitive(
            shape.form, shape.sharp_edges, [](auto *type, auto... arguments) -> Shape * {
                return new std::remove_pointer_t<decltype(type)>(arguments...);
            });
    }
    find_inertia(cached);
    const Vec3 offset = to_jolt(shape.form.offset);
    if (offset != Vec3::sZero())
        cached.shape = new RotatedTranslatedShape(offset, Quat::sIdentity(), cached.shape);

    if (shapes.size() >= size_to_drop_at) drop_unused();
    return &shapes.emplace(shape, cached).first->second;
}

void shape_cache::drop_unused() {
    const size_t headroom = 256;
    for (auto entry = shapes.begin(); entry != shapes.end();)
        entry = entry->second.shape->GetRefCount() == 1 ? shapes.erase(entry) : std::next(entry);
    size_to_drop_at = 2 * shapes.size() + headroom;
}

ph_status engine_check_shape(engine *e, const engine_shape *shape, ph_error *err) {
    return e->shapes.find(*shape, err) ? PH_OK : PH_OUT_OF_RANGE;
}

void engine_retain_heightfield(engine *e, uint64_t key, const float *heights, uint32_t samples,
                               float spacing) {
    shape_cache::field &field = e->shapes.fields[key];
    field.retained = true;
    if (field.shape) return;
    const HeightFieldShapeSettings settings(heights, Vec3::sZero(), Vec3(spacing, 1, spacing),
                                            samples);
    field.shape = settings.Create().Get().GetPtr();
}

void engine_release_heightfields(engine *e) {
    auto &fields = e->shapes.fields;
    for (auto entry = fields.begin(); entry != fields.end();)
        entry =
            std::exchange(entry->second.retained, false) ? std::next(entry) : fields.erase(entry);
}

bool engine_sample_height(const engine *e, uint64_t key, ph_vec3 at, float *y) {
    const auto &field = static_cast<const HeightFieldShape &>(*e->shapes.fields.at(key).shape);
    Vec3 surface;
    SubShapeID part;
    if (!field.ProjectOntoSurface(to_jolt(at), surface, part)) return false;
    *y = surface.GetY();
    return true;
}
