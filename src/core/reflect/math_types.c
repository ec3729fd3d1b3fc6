// The descriptions of the compound types of <playhead/math.h>.
#include <playhead/type.h>

#define MEMBER_OF(T, name, member_type, ...)                                                       \
    {.key = #name, .type = &ph_type_##member_type, .offset = offsetof(T, name), __VA_ARGS__}
#define COMPOUND(T, ...)                                                                           \
    static const ph_field T##_fields[] = {__VA_ARGS__};                                            \
    const ph_type ph_type_##T = {.name = #T,                                                       \
                                 .kind = PH_KIND_STRUCT,                                           \
                                 .size = sizeof(T),                                                \
                                 .alignment = _Alignof(T),                                         \
                                 .fields = T##_fields,                                             \
                                 .field_count = PH_COUNT(T##_fields)}

COMPOUND(ph_transform, MEMBER_OF(ph_transform, at, ph_vec3, ),
         MEMBER_OF(ph_transform, rotation, ph_quat, ),
         MEMBER_OF(ph_transform, scale, ph_vec3, .initial = {1, 1, 1}, .flags = PH_UNIFORM));
COMPOUND(ph_affine, MEMBER_OF(ph_affine, m, float, .count = 3 * 4, .row_length = 4));
COMPOUND(ph_mat4, MEMBER_OF(ph_mat4, m, float, .count = 4 * 4, .row_length = 4));
COMPOUND(ph_bounds, MEMBER_OF(ph_bounds, min, ph_vec3, ), MEMBER_OF(ph_bounds, max, ph_vec3, ));
COMPOUND(ph_ray, MEMBER_OF(ph_ray, from, ph_vec3, ), MEMBER_OF(ph_ray, direction, ph_vec3, ));
