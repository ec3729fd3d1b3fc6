// Fuzzes the examples' images, sounds and skinned models.
#include "base/serialization.h"
#include "fuzz/fuzz_fixture.h"

#include <playhead/json.h>

static ph_bytes read_example(const char *path) {
    return test_read(ph_arena_format(test_arena(), SOURCE_DIR "/examples/%s", path));
}

// Returns true if the scene loads and plays. Otherwise requires an error with a location.
static bool try_play_with_file(const char *name, ph_bytes bytes) {
    test_write_bytes(name, bytes);
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(test_path("a.scene.toml"), &problems);
    if (!scene) test_error = problems.items[0].error;
    REQUIRE(scene || (problems.error_count > 0 && problems.items[0].error.place.line > 0));
    if (scene) run_smoke_play(scene, (ph_play_desc){0});
    ph_scene_release(scene);
    ph_problems_free(&problems);
    return scene != NULL;
}

static void fuzz_file(const char *scene_start, const char *path,
                      ph_bytes (*mutate)(ph_bytes bytes, ph_arena *arena)) {
    const char *name = strrchr(path, '/') + 1;
    test_write("a.scene.toml", ph_arena_format(test_arena(), "%s'%s'\n", scene_start, name));
    const ph_bytes intact = read_example(path);
    if (!try_play_with_file(name, intact)) FAIL("%s", test_error.message);
    for (int round = 0; round < 60; round++) try_play_with_file(name, mutate(intact, test_arena()));
}

TEST(any_image_is_rejected_or_loads) {
    fuzz_file("[materials.m]\ntexture = ", "gallery/images/sprites.png", mutate_bytes);
}

TEST(any_sound_is_rejected_or_plays) {
    static const char scene[] = "[sound.s]\nloop = true\nfile = ";
    fuzz_file(scene, "acorn/sounds/step.wav", mutate_bytes);
    fuzz_file(scene, "acorn/sounds/chime.ogg", mutate_bytes);
}

// Mutates the JSON or the binary data, and keeps the GLB container valid.
static ph_bytes mutate_glb(ph_bytes glb, ph_arena *arena) {
    struct {
        uint32_t magic, version, size, json_size, json_kind;
    } head;
    wire_reader in = {.remaining = glb};
    WIRE_READ(&in, head);
    ph_value json;
    REQUIRE_OK(ph_json_read((ph_bytes){wire_consume(&in, head.json_size), head.json_size}, arena,
                            &json, &test_error));
    const bool changes_json = fuzz_random(4) > 0;
    if (changes_json) json = mutate_value(json, arena);
    ph_buffer out = {0};
    WIRE_WRITE(&out, head);
    ph_json_write(&json, &out);
    while (out.size % 4 != 0) ph_buffer_append(&out, " ", 1);
    head.json_size = (uint32_t)(out.size - sizeof head);
    ph_buffer_append(&out, in.remaining.data, in.remaining.size);
    for (int i = 0; !changes_json && i < 40; i++)
        out.data[out.size - 1 - fuzz_random((uint32_t)in.remaining.size - 8)] =
            (uint8_t)fuzz_random(256);
    head.size = (uint32_t)out.size;
    memcpy(out.data, &head, sizeof head);
    const ph_bytes mutated = bytes_copy(arena, ph_buffer_bytes(&out));
    ph_buffer_free(&out);
    return mutated;
}

TEST(any_skinned_model_is_rejected_or_animates) {
    static const char scene[] = "[[object]]\nname = 'a'\nmesh = 'm'\nanimation.clip = 'walk'\n"
                                "[mesh.m]\nfile = ";
    fuzz_file(scene, "lighthouse/models/crab.glb", mutate_glb);
}
