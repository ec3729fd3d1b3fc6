// A decoder that crashes or hangs is an error in the editor, and loses nothing.
#include "workbench/workbench_fixture.h"

#include <playhead/editing.h>

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define FAULTY_HOST BINARY_DIR "/bin/faulty_host"

// The sounds are on lines 4 and 6.
static const char SCENE[] = "[camera]\nfov = 40\n"
                            "[sound.first]\nfile = 'first.au'\n"
                            "[sound.second]\nfile = 'second.au'\n";

// A Sun audio file whose samples are the characters of `samples`.
static void write_sound(const char *name, const char *samples) {
    static const char header[] = ".snd\0\0\0\30\377\377\377\377\0\0\0\2\0\0\273\200\0\0\0\1";
    ph_buffer file = {0};
    ph_buffer_append(&file, header, sizeof header - 1);
    ph_buffer_append(&file, samples, strlen(samples));
    test_write_bytes(name, ph_buffer_bytes(&file));
    ph_buffer_free(&file);
}

static void write_project(void) {
    test_write("main.scene.toml", SCENE);
    write_sound("first.au", "good");
    write_sound("second.au", "good");
}

static void open_and_edit(double import_timeout_seconds) {
    workbench_fixture_open((ph_workbench_desc){.host_program = FAULTY_HOST,
                                               .import_timeout_seconds = import_timeout_seconds});
    call_command("set", "{\"target\": \"camera\", \"key\": \"fov\", \"value\": 55}");
}

static void assert_edit_is_unsaved(void) {
    assert_near(require_number_at(call_command("get", "{\"target\": \"camera\"}"), "fov"), 55, 0);
    REQUIRE(get_status()->unsaved);
}

static void assert_error_names_second_sound(const ph_problems *problems, const char *cause) {
    assert_int_equal(problems->error_count, 1);
    const ph_error *error = &problems->items[0].error;
    assert_contains(error->file, "main.scene.toml");
    assert_int_equal(error->place.line, 6);
    assert_contains(error->message, "\"second.au\"");
    assert_contains(error->message, cause);
}

static void check_reload_from_disk(const char *samples, const char *cause, double timeout_seconds) {
    write_project();
    open_and_edit(timeout_seconds);
    const ph_scene *last_good = ph_workbench_scene(workbench);
    write_sound("second.au", samples);
    WAIT_UNTIL(ph_workbench_problems(workbench)->error_count > 0 &&
               strstr(ph_workbench_problems(workbench)->items[0].error.message, cause));
    assert_error_names_second_sound(ph_workbench_problems(workbench), cause);
    REQUIRE(ph_workbench_scene(workbench) == last_good);
    assert_edit_is_unsaved();
    write_sound("second.au", "mended");
    WAIT_UNTIL(ph_workbench_problems(workbench)->error_count == 0);
    assert_edit_is_unsaved();
    workbench_fixture_close();
}

TEST(a_crash_on_a_changed_file_keeps_the_last_good_scene_and_the_unsaved_work) {
    check_reload_from_disk("CRASH", "the decoder crashed on this file: Aborted", 0);
}

TEST(a_decoder_that_spins_or_blocks_times_out) {
    check_reload_from_disk("SPIN", "the decoder timed out", 0.5);
    check_reload_from_disk("BLOCK", "the decoder timed out", 0.5);
}

TEST(a_crash_that_an_earlier_file_caused_does_not_fail_a_good_one) {
    write_project();
    write_sound("first.au", "CORRUPT");
    open_and_edit(0);
    assert_int_equal(ph_workbench_problems(workbench)->count, 0);
    workbench_fixture_close();
}

TEST(a_killed_editor_s_work_outlasts_an_opening_at_which_the_decoder_crashes) {
    write_project();
    const pid_t editor = fork();
    if (editor == 0) {
        open_and_edit(0);
        raise(SIGKILL);
    }
    REQUIRE(waitpid(editor, NULL, 0) == editor);
    write_sound("second.au", "CRASH");
    ph_problems problems = {0};
    const ph_workbench_desc desc = {.path = test_directory(), .host_program = FAULTY_HOST};
    REQUIRE(!ph_workbench_open(&desc, &problems));
    assert_error_names_second_sound(&problems, "the decoder crashed");
    ph_problems_free(&problems);
    write_sound("second.au", "mended");
    workbench_fixture_open(desc);
    assert_edit_is_unsaved();
    workbench_fixture_close();
}

TEST(a_crash_on_another_scene_s_file_leaves_the_open_scene) {
    write_project();
    test_write("other.scene.toml", "[mesh.bad]\nfile = 'bad.gltf'\n");
    test_write("bad.gltf", "CRASH");
    open_and_edit(0);
    const command_response *reply =
        expect_rejection(PH_MALFORMED, "open",
                         ph_arena_format(test_arena(), "{\"path\": \"%s\", \"discard\": true}",
                                         test_path("other.scene.toml")));
    assert_contains(reply->error.message, "\"bad.gltf\": the decoder crashed");
    assert_edit_is_unsaved();
    workbench_fixture_close();
}

TEST(a_model_reads_its_buffer_through_the_editor) {
    test_write("main.scene.toml", "[mesh.triangle]\nfile = 'art/triangle.gltf'\n");
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    test_write_bytes("art/corners.bin", (ph_bytes){(const uint8_t *)corners, sizeof corners});
    test_write("art/triangle.gltf",
               "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
               " \"nodes\": [{\"mesh\": 0}],"
               " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
               " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3,"
               " \"type\": \"VEC3\", \"min\": [0, 0, 0], \"max\": [1, 1, 0]}],"
               " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
               " \"buffers\": [{\"uri\": \"corners.bin\", \"byteLength\": 36}]}");
    workbench_fixture_open((ph_workbench_desc){0});
    const ph_frame *frame = ph_workbench_frame(workbench);
    const ph_mesh *mesh = frame->meshes;
    while (mesh->parts[0].geometry->vertex_count != 3)
        REQUIRE(++mesh < frame->meshes + frame->mesh_count);
    assert_near(mesh->parts[0].geometry->vertices[2].position.y, 1, 0);
    REQUIRE(unlink(test_path("art/corners.bin")) == 0);
    WAIT_UNTIL(ph_workbench_problems(workbench)->error_count > 0);
    assert_contains(ph_workbench_problems(workbench)->items[0].error.message, "art/corners.bin");
    workbench_fixture_close();
}
