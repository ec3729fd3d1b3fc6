// What a check of a project with several scenes decodes.
#include "scene/scene_fixture.h"

#include <playhead/import.h>

typedef struct counting_importer {
    uint32_t import_count, finish_count;
    ph_buffer encoded;
} counting_importer;

static ph_status count_import(void *context, const ph_import_request *request, ph_bytes *encoded,
                              ph_error *err) {
    counting_importer *counter = context;
    counter->import_count++;
    counter->encoded.size = 0;
    const ph_status status = ph_asset_import(request, &counter->encoded, err);
    *encoded = ph_buffer_bytes(&counter->encoded);
    return status;
}

static void count_finish(void *context) { ((counting_importer *)context)->finish_count++; }

TEST(a_check_decodes_the_assets_that_scenes_share_once) {
    test_write_bytes("prefab.png", test_read(SOURCE_DIR "/templates/game/crate.png"));
    test_write_bytes("level.png", test_read(SOURCE_DIR "/templates/game/checks.png"));
    test_write("project.toml", "");
    test_write("crate.prefab.toml", "[materials.wood]\ntexture = 'prefab.png'\n");
    test_write("a.scene.toml", "");
    test_write("b.scene.toml", "[materials.grass]\ntexture = 'level.png'\n");
    test_write("c.scene.toml",
               "[materials.grass]\ntexture = 'level.png'\n" PREFAB_INSTANCE("box", "crate", ""));
    test_write("d.scene.toml", PREFAB_INSTANCE("box", "crate", ""));

    counting_importer counter = {0};
    ph_problems problems = {0};
    ph_scene_check_with_importer(test_directory(), (ph_scene_checker){0},
                                 &(ph_importer){&counter, count_import, count_finish}, &problems);
    ph_buffer_free(&counter.encoded);
    assert_string_equal(drain_problems(&problems), "");
    assert_int_equal(counter.import_count, 2);
    assert_int_equal(counter.finish_count, 1);
}
