#include <playhead/type.h>

#define DESCRIPTION(T, spelling, of_kind)                                                          \
    {.name = (spelling), .kind = (of_kind), .size = sizeof(T), .alignment = _Alignof(T)}
#define PRIMITIVE(T, kind) const ph_type ph_type_##T = DESCRIPTION(T, #T, kind)

PRIMITIVE(bool, PH_KIND_BOOL);
PRIMITIVE(char, PH_KIND_CHAR);
PRIMITIVE(int8_t, PH_KIND_INT);
PRIMITIVE(int16_t, PH_KIND_INT);
PRIMITIVE(int32_t, PH_KIND_INT);
PRIMITIVE(int64_t, PH_KIND_INT);
PRIMITIVE(uint8_t, PH_KIND_UINT);
PRIMITIVE(uint16_t, PH_KIND_UINT);
PRIMITIVE(uint32_t, PH_KIND_UINT);
PRIMITIVE(uint64_t, PH_KIND_UINT);
PRIMITIVE(float, PH_KIND_FLOAT);
PRIMITIVE(double, PH_KIND_FLOAT);
PRIMITIVE(ph_vec2, PH_KIND_VECTOR);
PRIMITIVE(ph_vec3, PH_KIND_VECTOR);
PRIMITIVE(ph_vec4, PH_KIND_VECTOR);
PRIMITIVE(ph_color, PH_KIND_COLOR);
PRIMITIVE(ph_quat, PH_KIND_ROTATION);
PRIMITIVE(ph_text, PH_KIND_TEXT);
PRIMITIVE(ph_object, PH_KIND_OBJECT);
PRIMITIVE(ph_mesh_id, PH_KIND_REFERENCE);
PRIMITIVE(ph_image_id, PH_KIND_REFERENCE);
PRIMITIVE(ph_material_id, PH_KIND_REFERENCE);
PRIMITIVE(ph_layer_id, PH_KIND_REFERENCE);
