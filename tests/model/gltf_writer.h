// Generates small glTF files. JSON here is written with single quotes.
#ifndef TEST_MODEL_GLTF_WRITER_H
#define TEST_MODEL_GLTF_WRITER_H

#include "render/render_fixture.h"

enum { BYTE = 5120, UBYTE = 5121, SHORT = 5122, USHORT = 5123, FLOAT = 5126 };

// Starts a model whose accessors 0 to 3 are a quad from (-1, -1) to (1, 1) that faces +Z: its
// positions, normals, texture coordinates and indices. Further ones are numbered from 4.
void begin_model(void);
// `properties` is the rest of the view's JSON, in which "$" stands for its range. Returns its
// index.
uint32_t add_view(const void *data, size_t size, const char *properties);
void add_accessor(const char *format, ...) PH_PRINTF(1, 2);
// An accessor with a view of its own.
void add_values(const void *data, size_t size, int component_type, uint32_t component_count,
                bool normalized);
#define ADD_VALUES(c_type, component_type, component_count, normalized, ...)                       \
    add_values((const c_type[]){__VA_ARGS__}, sizeof((const c_type[]){__VA_ARGS__}),               \
               component_type, component_count, normalized)
#define ADD_FLOATS(component_count, ...)                                                           \
    ADD_VALUES(float, FLOAT, component_count, false, __VA_ARGS__)
// Writes model.gltf, with these further top-level properties.
void write_model(const char *properties);

#define QUAD(attributes, more)                                                                     \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2" attributes    \
    "},'indices':3,'material':0" more "}]}]"
#define ONE_NODE "'nodes':[{'mesh':0}]"
#define UNLIT(more) "'materials':[{'extensions':{'KHR_materials_unlit':{}}" more "}]"

// Scene text with one object, "model". `more` is further keys of the object.
#define MODEL_FILE(file, more)                                                                     \
    "[mesh.model]\nfile = \"" file "\"\n" PLAIN("model", "mesh = \"model\"\n" more)
#define MODEL(more) MODEL_FILE("model.gltf", more)

// The mesh of the first object of the scene that is playing.
const ph_mesh *get_model_mesh(void);
// Loads a scene, and returns the first problem, which must be at line 2 and have this severity.
ph_error get_first_problem(const char *scene_text, ph_severity severity);

#define assert_bounds(bounds, min_x, min_y, max_x, max_y)                                          \
    do {                                                                                           \
        const ph_bounds bounds_ = (bounds);                                                        \
        assert_near(bounds_.min.x, min_x, 1e-3);                                                   \
        assert_near(bounds_.min.y, min_y, 1e-3);                                                   \
        assert_near(bounds_.max.x, max_x, 1e-3);                                                   \
        assert_near(bounds_.max.y, max_y, 1e-3);                                                   \
    } while (0)

#endif
