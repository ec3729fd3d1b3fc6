#include "model/gltf_writer.h"

#include "base/allocation.h"
#include "base/strings.h"

static struct {
    uint8_t data[4096];
    size_t size;
    char views[4096], accessors[4096];
    uint32_t view_count;
} model;

void begin_model(void) {
    memset(&model, 0, sizeof model);
    ADD_FLOATS(3, -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0);
    ADD_FLOATS(3, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(2, 0, 1, 1, 1, 1, 0, 0, 0);
    ADD_VALUES(uint8_t, UBYTE, 1, false, 0, 1, 2, 0, 2, 3);
}

uint32_t add_view(const void *data, size_t size, const char *properties) {
    REQUIRE(size <= sizeof model.data - model.size);
    memcpy(model.data + model.size, data, size);
    const char *range = ph_arena_format(
        test_arena(), "'buffer':0,'byteOffset':%zu,'byteLength':%zu", model.size, size);
    // A compression extension repeats the range, where the properties have a "$".
    const size_t split = strcspn(properties, "$");
    text_append(model.views, sizeof model.views, "%s{%s%.*s%s%s}", model.view_count ? "," : "",
                range, (int)split, properties, properties[split] ? range : "",
                properties + split + (properties[split] != '\0'));
    model.size += (size + 3) / 4 * 4;
    return model.view_count++;
}

void add_accessor(const char *format, ...) {
    char properties[512];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(properties, sizeof properties, format, arguments);
    va_end(arguments);
    text_append(model.accessors, sizeof model.accessors, "%s{%s}", model.accessors[0] ? "," : "",
                properties);
}

void add_values(const void *data, size_t size, int component_type, uint32_t component_count,
                bool normalized) {
    static const char *const types[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    const size_t component_size = component_type == FLOAT ? 4 : component_type >= SHORT ? 2 : 1;
    add_accessor("'bufferView':%u,'componentType':%d,'count':%zu,'type':'%s','normalized':%s",
                 add_view(data, size, ""), component_type, size / component_size / component_count,
                 types[component_count], normalized ? "true" : "false");
}

void write_model(const char *properties) {
    char *text = ph_arena_format(test_arena(),
                                 "{'asset':{'version':'2.0'},'buffers':[{'uri':'model.bin',"
                                 "'byteLength':%zu}],'bufferViews':[%s],'accessors':[%s],%s}",
                                 model.size, model.views, model.accessors, properties);
    for (char *c = text; (c = strchr(c, '\''));) *c = '"';
    test_write("model.gltf", text);
    test_write_bytes("model.bin", (ph_bytes){model.data, model.size});
}

const ph_mesh *get_model_mesh(void) {
    const ph_frame *frame = ph_session_frame(session);
    return &frame->meshes[frame->pages[0].looks[0].mesh.id - 1];
}

ph_error get_first_problem(const char *scene_text, ph_severity severity) {
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(test_write("problem.scene.toml", scene_text), &problems);
    ph_scene_release(scene);
    REQUIRE(problems.count > 0);
    const ph_problem first = problems.items[0];
    ph_problems_free(&problems);
    assert_int_equal(first.severity, severity);
    assert_int_equal(scene == NULL, severity == PH_ERROR);
    assert_int_equal(first.error.place.line, 2);
    return first.error;
}
