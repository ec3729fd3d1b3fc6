#include "actors/skinned_model.h"

// clang-format off
static const struct {
    float positions[18], weights[24], inverse_binds[32];
    float end_times[2], half_step_times[3], slide[6], hop[9], swoop[18], bend[8], rise[6], flag[6];
    uint16_t joints[24], indices[12];
} data = {
    .positions = {-0.5f, 0, 0, 0.5f, 0, 0, -0.5f, 1, 0, 0.5f, 1, 0, -0.5f, 2, 0, 0.5f, 2, 0},
    .weights = {1, 0, 0, 0, 1, 0, 0, 0, 0.5f, 0.5f, 0, 0, 0.5f, 0.5f, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0},
    .inverse_binds = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
              1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1},
    .end_times = {0, 1},
    .half_step_times = {0, 0.5f, 1},
    .slide = {0, 1, 0, 2, 1, 0},
    .hop = {0, 1, 0, 0, 3, 0, 0, 3, 0},
    .swoop = {0, 0, 0, 0, 1, 0, 6, 0, 0, 0, 0, 0, 2, 1, 0, 0, 0, 0},
    .bend = {0, 0, 0, 1, 0, 0, -0.70710678f, -0.70710678f},
    .rise = {0, 0, 0, 0, 2, 0},
    .flag = {-3, 0, 0, -3, 2, 0},
    .joints = {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0},
    .indices = {0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4},
};

enum { FLOAT = 5126, SHORT = 5123 };
#define ACCESSOR(member, component, count, type) {offsetof(__typeof__(data), member), component, count, type}
static const struct {
    size_t offset;
    int component, count;
    const char *type;
} accessors[] = {
    ACCESSOR(positions, FLOAT, 6, "VEC3"), ACCESSOR(joints, SHORT, 6, "VEC4"),
    ACCESSOR(weights, FLOAT, 6, "VEC4"), ACCESSOR(indices, SHORT, 12, "SCALAR"),
    ACCESSOR(inverse_binds, FLOAT, 2, "MAT4"), ACCESSOR(end_times, FLOAT, 2, "SCALAR"),
    ACCESSOR(half_step_times, FLOAT, 3, "SCALAR"), ACCESSOR(slide, FLOAT, 2, "VEC3"),
    ACCESSOR(hop, FLOAT, 3, "VEC3"), ACCESSOR(swoop, FLOAT, 6, "VEC3"),
    ACCESSOR(bend, FLOAT, 2, "VEC4"), ACCESSOR(rise, FLOAT, 2, "VEC3"),
    ACCESSOR(flag, FLOAT, 2, "VEC3"), ACCESSOR(weights, FLOAT, 2, "VEC4"),
    ACCESSOR(joints, SHORT, 2, "VEC4"), ACCESSOR(slide, FLOAT, 3, "SCALAR"),
};

#define CLIP(name, path, sampler)                                                                  \
    "{'name':'" name "','samplers':[{" sampler "}],"                                               \
    "'channels':[{'sampler':0,'target':{'node':2,'path':'" path "'}}]},"

// The root shares the hip's name, and the skinned node has a translation, which glTF ignores.
static const char json[] =
    "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],"
    "'nodes':[{'name':'hip','children':[1,3,4]},{'name':'hip','children':[2]},"
    "{'name':'knee','translation':[0,1,0]},{'name':'skin','mesh':0,'skin':0,'translation':[9,9,9]},"
    "{'name':'flag','mesh':1,'translation':[-3,0,0]}],"
    "'skins':[{'joints':[1,2],'inverseBindMatrices':4}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'indices':3}]},"
    "{'primitives':[{'attributes':{'POSITION':0},'indices':3}]}],"
    "'animations':["
    CLIP("slide", "translation", "'input':5,'output':7")
    CLIP("hop", "translation", "'input':6,'output':8,'interpolation':'STEP'")
    CLIP("swoop", "translation", "'input':5,'output':9,'interpolation':'CUBICSPLINE'")
    CLIP("bend", "rotation", "'input':5,'output':10")
    "{'samplers':[{'input':5,'output':11},{'input':5,'output':12}],'channels':["
    "{'sampler':0,'target':{'node':1,'path':'translation'}},"
    "{'sampler':1,'target':{'node':4,'path':'translation'}}]}],";
// clang-format on

void write_skinned_model(const char *from, const char *to) {
    const char *found = from ? strstr(json, from) : NULL;
    REQUIRE(found || !from);
    char *text = found ? ph_arena_format(test_arena(), "%.*s%s%s", (int)(found - json), json, to,
                                         found + strlen(from))
                       : ph_arena_format(test_arena(), "%s", json);
    text = ph_arena_format(test_arena(),
                           "%s'buffers':[{'uri':'puppet.bin','byteLength':%zu}],"
                           "'bufferViews':[{'buffer':0,'byteLength':%zu}],'accessors':[",
                           text, sizeof data, sizeof data);
    for (size_t i = 0; i < PH_COUNT(accessors); i++) {
        text = ph_arena_format(
            test_arena(),
            "%s{'bufferView':0,'byteOffset':%zu,'componentType':%d,'count':%d,'type':'%s'}%s", text,
            accessors[i].offset, accessors[i].component, accessors[i].count, accessors[i].type,
            i + 1 < PH_COUNT(accessors) ? "," : "]}");
    }
    for (char *c = text; *c; c++) *c = *c == '\'' ? '"' : *c;
    test_write("puppet.gltf", text);
    test_write_bytes("puppet.bin", (ph_bytes){(const uint8_t *)&data, sizeof data});
}
