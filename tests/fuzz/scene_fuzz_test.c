#include "fuzz/fuzz_fixture.h"

#include <playhead/json.h>

TEST(any_text_is_rejected_with_a_location_or_loads_and_plays) {
    ph_scene_release(load_seed_project());
    uint32_t loads = 0;
    for (int round = 0; round < 400; round++) {
        const seed_file *file = &seed_files[fuzz_random(2) ? 0 : fuzz_random(SEED_FILE_COUNT)];
        const ph_bytes text =
            mutate_toml((ph_bytes){(const uint8_t *)file->text, strlen(file->text)}, test_arena());
        test_write_bytes(file->name, text);
        ph_problems problems = {0};
        ph_scene *scene = ph_scene_load(test_directory(), &problems);
        assert_true(!scene == (problems.error_count > 0));
        for (const ph_problem *p = problems.items; p != problems.items + problems.count; p++) {
            if (!p->error.file[0] || p->error.place.line - 1 > 200 || !p->error.message[0])
                FAIL("%s: %s has no place in:\n%s", p->error.key, p->error.message, text.data);
        }
        if (scene) run_smoke_play(scene, (ph_play_desc){0});
        loads += scene != NULL;
        ph_scene_release(scene);
        ph_problems_free(&problems);
        test_write(file->name, file->text);
    }
    assert_true(loads > 10);
}

TEST(any_values_that_a_scene_takes_can_be_played) {
    ph_scene *seed_scene = load_seed_project();
    for (int round = 0; round < 150; round++) {
        ph_scene *scene = ph_scene_retain(seed_scene);
        for (int tries = 0; tries < 20; tries++) {
            const char *target = pick_random_target();
            ph_value value = {0};
            ph_scene_get(scene, target, "", test_arena(), &value, NULL);
            const char *key = pick_random_key(value, &value, test_arena());
            value = mutate_value(value, test_arena());
            ph_scene *changed = ph_scene_set(scene, target, key, value, &test_error);
            if (!changed) continue;
            ph_scene_release(scene);
            scene = changed;
        }
        run_smoke_play(scene, (ph_play_desc){0});
        ph_scene_release(scene);
    }
    ph_scene_release(seed_scene);
}

TEST(any_model_is_rejected_or_loads) {
    write_seed_project();
    const ph_bytes model = test_read(test_path("gem.gltf"));
    for (int round = 0; round < 100; round++) {
        ph_value json;
        REQUIRE_OK(ph_json_read(model, test_arena(), &json, &test_error));
        json = mutate_value(json, test_arena());
        ph_buffer text = {0};
        ph_json_write(&json, &text);
        test_write_bytes("gem.gltf",
                         round % 4 ? ph_buffer_bytes(&text) : mutate_bytes(model, test_arena()));
        ph_buffer_free(&text);
        ph_scene *scene = ph_scene_load(test_directory(), NULL);
        if (scene) run_smoke_play(scene, (ph_play_desc){0});
        ph_scene_release(scene);
    }
}
