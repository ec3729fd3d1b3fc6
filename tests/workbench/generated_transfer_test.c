// Generated meshes and images, and further cameras, on their way from a host to the editor.
#include "base/generated_mesh.h"
#include "protocol/frame_transfer.h"
#include "workbench/workbench_fixture.h"

enum { CAPACITY = 1 << 16, SIDE = 64 };

static const ph_vertex corners[3] = {[1].position.x = 1, [2].position.y = 1};
static const uint32_t indices[] = {0, 1, 2};
static const uint8_t pixels[SIDE * SIDE * 4] = {7};

// Returns a frame whose only mesh and image are generated. It is valid until the next call.
static const ph_frame *make_frame(uint64_t image_digest) {
    static generated_mesh mesh;
    static ph_image image;
    static const ph_material material = {.texture = {1}};
    static const ph_frame_camera camera = {.image = {1}, .width = 8, .height = 8};
    static const ph_frame frame = {.meshes = &mesh.mesh,
                                   .mesh_count = 1,
                                   .images = &image,
                                   .image_count = 1,
                                   .materials = &material,
                                   .material_count = 1,
                                   .cameras = &camera,
                                   .camera_count = 1};
    const ph_geometry geometry = {corners, .indices = indices, .vertex_count = 3, .index_count = 3,
                                  .digest = 1};
    generated_mesh_init(&mesh, &geometry, (ph_material_id){1});
    image = (ph_image){SIDE, SIDE, pixels, .digest = image_digest, .is_generated = true};
    return &frame;
}

TEST(an_asset_is_sent_only_when_it_changes) {
    uint8_t *bytes = ph_arena_alloc(test_arena(), CAPACITY);
    frame_writer writer = {0};
    frame_reader reader = {0};
    const struct {
        uint64_t digest;
        bool is_sent;
    } frames[] = {{2, true}, {2, false}, {4, true}, {4, false}};
    uint64_t previous_digest = 0;
    for (size_t i = 0; i < PH_COUNT(frames); i++) {
        const size_t size = frame_write(&writer, make_frame(frames[i].digest), bytes, CAPACITY);
        assert_int_equal(size > sizeof pixels, frames[i].is_sent);
        REQUIRE(frame_read(&reader, (ph_bytes){bytes, size}));
        assert_memory_equal(reader.frame.images[0].pixels, pixels, sizeof pixels);
        assert_memory_equal(reader.frame.meshes[0].parts[0].geometry->vertices, corners,
                            sizeof corners);
        assert_int_equal(reader.frame.images[0].digest != previous_digest, frames[i].is_sent);
        previous_digest = reader.frame.images[0].digest;
    }
    frame_reader_free(&reader);
    frame_writer_free(&writer);
}

static void require_assets_in_range(const ph_frame *frame) {
    for (uint32_t i = 0; i < frame->mesh_count; i++) {
        const ph_part *part = frame->meshes[i].parts;
        REQUIRE(part->material.id - 1 < frame->material_count);
        for (uint32_t k = 0; k < part->geometry->index_count; k++)
            REQUIRE(part->geometry->indices[k] < part->geometry->vertex_count);
    }
    for (uint32_t i = 0; i < frame->camera_count; i++) {
        REQUIRE(frame->cameras[i].image.id <= frame->image_count);
        REQUIRE(!frame->cameras[i].image.id || frame->cameras[i].width <= PH_MAX_IMAGE_SIDE);
    }
}

TEST(a_corrupt_asset_or_camera_is_rejected_or_stays_in_range) {
    uint8_t *bytes = ph_arena_alloc(test_arena(), CAPACITY);
    frame_writer writer = {0};
    frame_reader reader = {0};
    const size_t size = frame_write(&writer, make_frame(2), bytes, CAPACITY);
    uint32_t rejection_count = 0;
    for (size_t i = 0; i < size; i++) {
        if (i > 512 && i < sizeof pixels) continue; // only pixels lie there
        bytes[i] ^= 0x82;
        frame_reader_reset(&reader, &(ph_frame){0});
        const bool is_accepted = frame_read(&reader, (ph_bytes){bytes, size});
        if (is_accepted) require_assets_in_range(&reader.frame);
        rejection_count += !is_accepted;
        bytes[i] ^= 0x82;
    }
    REQUIRE(rejection_count > 0);
    frame_reader_free(&reader);
    frame_writer_free(&writer);
}

static const char generating_start[] =
    "PH_STRUCT(shape, PH_FIELD(ph_mesh_id, mesh));\n"
    "static void start(ph_world *w) {\n"
    "    const ph_vertex v[] = {{.position = {0, 5, 0}}, {.position = {0, 5, 9}},\n"
    "                           {.position = {9, 5, 0}}};\n"
    "    ph_mesh_set(w, \"shelf\", &(ph_mesh_desc){v, .vertex_count = 3});\n"
    "    ph_body body = PH_DEFAULT(ph_body);\n"
    "    body.kind = PH_FIXED;\n"
    "    body.collider.shape = PH_TRIANGLES;\n"
    "    ph_spawn(w, &(ph_spawn_desc){.name = \"shelf\", .mesh = \"shelf\", .body = &body});\n"
    "    ph_image_set(w, \"map\", &(ph_image_desc){1, 1, (const uint8_t[]){1, 2, 3, 4}});\n"
    "    ph_material paint = ph_material_get(w, \"paint\");\n"
    "    paint.texture = ph_image_find(w, \"map\");\n"
    "    ph_material_set(w, \"paint\", paint);\n"
    "    ph_material_set_parameter(w, \"paint\", \"film\", PH_VALUE(\"map\"));\n"
    "    ph_finish_set_parameter(w, \"film\", PH_VALUE(\"map\"));\n"
    "    PH_ADD(w, ph_object_find(w, \"crate\"), shape, &(shape){ph_mesh_find(w, \"shelf\")});\n"
    "}\n";

static void require_generated_assets(void) {
    const ph_frame *frame = ph_workbench_frame(workbench);
    assert_near(frame->meshes[frame->mesh_count - 1].parts[0].geometry->vertices[1].position.z, 9,
                0);
    assert_memory_equal(frame->images[frame->image_count - 1].pixels, "\1\2\3\4", 4);
    static const char *const references[][3] = {{"material:paint", "texture", "map"},
                                                {"material:paint", "parameters.film", "map"},
                                                {"finish", "parameters.film", "map"},
                                                {"object:crate", "components.shape.mesh", "shelf"}};
    for (size_t i = 0; i < PH_COUNT(references); i++) {
        const char *params = ph_arena_format(test_arena(), "{\"target\": \"%s\", \"key\": \"%s\"}",
                                             references[i][0], references[i][1]);
        assert_string_equal(require_text_at(call_command("get", params), ""), references[i][2]);
    }
}

TEST(assets_outlast_a_crash_and_are_part_of_a_saved_moment) {
    write_box_project(GAME(.top = generating_start,
                           .members = ".start = start, .components = {{&ph_type_shape}}",
                           .tick = "if (++s->count == 60) __builtin_trap();"));
    test_write("main.scene.toml", "format = 1\n[materials.paint]\n[[object]]\nname = \"crate\"\n"
                                  "mesh = \"box\"\nat = [2, 6, 2]\n[object.body]\n");
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", "{\"paused\": true}");
    step_ticks(100);
    assert_int_not_equal(get_status()->fault.kind, PH_FAULT_NONE);
    require_generated_assets();

    call_command("seek", "{\"tick\": 2}");
    const char *params =
        ph_arena_format(test_arena(), "{\"path\": \"%s\"}", test_path("moment.scene.toml"));
    call_command("write_scene", params);
    call_command("stop", NULL);
    call_command("open", params);
    call_command("play", "{\"paused\": true}");
    step_ticks(55);
    require_generated_assets();
    double height = 0;
    ph_value_as_number(
        &call_command("get", "{\"target\": \"object:crate\", \"key\": \"at\"}")->items[1], &height);
    assert_near(height, 5.5, 0.05);
    workbench_fixture_close();
}

static double get_number(const char *target, const char *key, const char *member) {
    const char *params =
        ph_arena_format(test_arena(), "{\"target\": \"%s\", \"key\": \"%s\"}", target, key);
    return require_number_at(call_command("get", params), member);
}

TEST(keep_declares_a_generated_mesh_or_image_and_the_next_play_fills_it) {
    write_box_project(GAME(.top = generating_start,
                           .members = ".start = start, .components = {{&ph_type_shape}}"));
    test_write("main.scene.toml",
               "[materials.paint]\n[materials.wall]\n[[object]]\nname = 'crate'\nmesh = 'box'\n"
               "body.kind = 'fixed'\n");
    test_write("hut.prefab.toml", "[[object]]\nname = 'roof'\nmesh = 'box'\n");
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", "{\"paused\": true}");
    call_command("create", "{\"value\": {\"prefab\": \"hut.prefab.toml\", "
                           "\"set\": {\"roof.animation.atlas\": \"map\"}}}");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    call_command("undo", NULL);
    call_command("discard", NULL);

    call_command("play", "{\"paused\": true}");
    call_command(
        "set",
        "{\"target\": \"object:hut.prefab.toml:roof\", \"key\": \"mesh\", \"value\": \"shelf\"}");
    call_command("keep", NULL);
    call_command("set", "{\"target\": \"object:crate\", \"key\": \"mesh\", \"value\": \"shelf\"}");
    call_command("create",
                 "{\"name\": \"ledge\", \"value\": {\"mesh\": \"shelf\", \"at\": [20, 0, 0], "
                 "\"body\": {\"kind\": \"fixed\", \"shape\": \"mesh\"}}}");
    call_command("create", "{\"name\": \"ball\", \"value\": {\"at\": [22, 6, 2], \"body\": {}}}");
    call_command("set",
                 "{\"target\": \"material:wall\", \"key\": \"texture\", \"value\": \"map\"}");
    call_command("create",
                 "{\"name\": \"sign\", \"value\": {\"animation\": {\"atlas\": \"map\"}}}");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    call_command("save", NULL);
    assert_contains((const char *)test_read(test_path("main.scene.toml")).data,
                    "[mesh.shelf]\ngenerated = true\n");
    assert_contains((const char *)test_read(test_path("hut.prefab.toml")).data,
                    "[mesh.shelf]\ngenerated = true\n");
    assert_contains((const char *)test_read(test_path("project.toml")).data,
                    "generated_images = [\"map\"]\n");
    assert_memory_equal(ph_workbench_frame(workbench)->images[0].pixels, "\377\377\377\377", 4);

    call_command("play", "{\"paused\": true}");
    const ph_frame *frame = ph_workbench_frame(workbench);
    assert_memory_equal(frame->images[frame->materials[1].texture.id - 1].pixels, "\1\2\3\4", 4);
    step_ticks(60);
    assert_near(get_number("object:crate", "body.half", "0"), 4.5, 1e-3);
    assert_near(get_number("object:ball", "at", "1"), 5.5, 0.05);
    assert_near(ph_workbench_frame(workbench)->meshes[0].bounds.max.z, 9, 0);
    workbench_fixture_close();
}
