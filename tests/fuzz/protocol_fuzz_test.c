// Fuzzes every method, with almost valid parameters, in every state.
#include "base/value_literals.h"
#include "fuzz/fuzz_fixture.h"
#include "workbench/rpc/json_rpc.h"
#include "workbench/workbench_fixture.h"

#include "base/strings.h"

#include <playhead/embed.h>
#include <playhead/viewport.h>

#include <unistd.h>

// Set FUZZ_TRACE to print each command and its status.
static const command_response *send_and_wait(const char *method, ph_value params) {
    if (getenv("FUZZ_TRACE")) fprintf(stderr, "%s %s\n", method, format_json(params));
    const command_response *a = await_response(send_command(method, format_json(params)));
    if (getenv("FUZZ_TRACE")) fprintf(stderr, "  %s\n", ph_status_name(a->error.code));
    return a;
}

static bool is_one_of(const char *word, const char *choices) {
    return strstr(choices, ph_arena_format(test_arena(), " %s ", word));
}

static ph_value maybe_mutate(ph_value value) {
    return fuzz_random(4) ? value : mutate_value(value, test_arena());
}

// Returns an edit of an existing key and target, with a mutation of its current value.
static ph_value random_edit(void) {
    const char *target = pick_random_target();
    ph_value value = {0};
    ph_scene_get(ph_workbench_scene(workbench), target, "", test_arena(), &value, NULL);
    const char *key =
        fuzz_random(12) ? pick_random_key(value, &value, test_arena()) : pick_edge_case_text();
    return TABLE(test_arena(), MEMBER("target", ph_value_text(target)),
                 MEMBER("key", ph_value_text(key)),
                 MEMBER("value", fuzz_random(6) ? mutate_value(value, test_arena()) : value));
}

static ph_value make_plausible_value(const char *name, const ph_value *edit) {
    static const char *const choices[] = {"object",  "light",     "material", "terrain", "tunable",
                                          "sound",   "prefab",    "model",    "add",     "toggle",
                                          "replace", "smooth",    "hills",    "hero",    "floor",
                                          "stall",   "stall/box", "gem.gltf"};
    ph_arena *arena = test_arena();
    const float numbers[] = {(float)fuzz_random(9) / 8, (float)fuzz_random(9) / 8,
                             (float)fuzz_random(9)};
    if (ph_value_member(edit, name)) return get_value(edit, name);
    if (text_equal(name, "kind") && fuzz_random(2)) return ph_value_text("object");
    if (text_equal(name, "name") && fuzz_random(2))
        return ph_value_text(ph_arena_format(arena, "%s%u", pick_edge_case_text(), fuzz_random(9)));
    if (is_one_of(name, " edits only "))
        return ph_value_copy(arena, (ph_value[]){PH_VALUES(*edit, random_edit())});
    if (is_one_of(name, " targets poses open "))
        return texts_value((const char *[]){pick_random_target(), pick_random_target()},
                           fuzz_random(3), arena);
    if (is_one_of(name, " kind name parent model mode select search brush terrain action reveal "))
        return ph_value_text(fuzz_random(4) ? FUZZ_PICK(choices) : pick_edge_case_text());
    if (is_one_of(name, " at look_at move axis scale "))
        return ph_value_floats(arena, numbers, name[1] == 't' ? 2 + fuzz_random(2) : 3);
    if (is_one_of(name, " seed tick ticks first last buckets count since speed degrees radius "
                        "strength height width aspect "))
        return ph_value_integer(fuzz_random(12));
    if (text_equal(name, "revision")) return count_value(get_status()->revision);
    if (!text_equal(name, "object")) return ph_value_bool(fuzz_random(2));
    return TABLE(arena, MEMBER("name", ph_value_text(pick_edge_case_text())),
                 MEMBER("mesh", ph_value_text("box")), MEMBER("body", ph_value_table(NULL, 0)));
}

// Paths stay in the test directory, and no parameter requests a long operation.
static ph_value random_params(const char *method, const ph_value *names) {
    static const char *const paths[] = {"main.scene.toml", "other.scene.toml", "crate.prefab.toml"};
    const char *path = is_one_of(method, " record replay ") ? "%s%n $x.phrec" : FUZZ_PICK(paths);
    const ph_value edit = random_edit();
    ph_value params = ph_value_table(NULL, 0);
    for (uint32_t i = 0; i < names->count; i++) {
        const char *name = names->items[i].text;
        const bool is_typical = i == 0 ||
                                (ph_value_member(&edit, name) && !text_equal(method, "create")) ||
                                is_one_of(name, " name last ");
        if (text_equal(name, "debugger") ||
            (is_typical ? fuzz_random(20) == 0 : fuzz_random(3) > 0))
            continue;
        ph_value value =
            text_equal(name, "path") ? ph_value_text(path) : make_plausible_value(name, &edit);
        if (!text_equal(name, "path") && !text_equal(method, "step") &&
            !ph_value_member(&edit, name))
            value = maybe_mutate(value);
        params = table_with(test_arena(), params, (ph_member)MEMBER(name, value));
    }
    return params;
}

static const ph_value *open_seed_project(const char *host) {
    write_seed_project();
    REQUIRE(chdir(test_directory()) == 0);
    workbench_fixture_open((ph_workbench_desc){.host_program = host});
    return call_command("methods", NULL);
}

static void close_seed_project(void) {
    workbench_fixture_close();
    REQUIRE(chdir("/") == 0);
}

// Returns the command's error, or NULL.
static const ph_error *send_random_command(const ph_value *methods, const char *excluded) {
    const ph_member *method = &methods->members[fuzz_random(methods->count)];
    const char *name = fuzz_random(5) ? method->key : "set";
    if (is_one_of(name, excluded) || is_one_of(name, " screenshot launch ")) return NULL;
    const ph_error *error =
        &send_and_wait(name, random_params(name, ph_value_member(methods, name)))->error;
    ph_workbench_viewport(workbench);
    return error->code == PH_OK ? NULL : error;
}

TEST(a_rejected_command_changes_nothing_and_no_command_harms_the_host) {
    const ph_value *methods = open_seed_project(NULL);
    for (int round = 0; round < 1500; round++) {
        if (round % 150 == 50)
            send_and_wait("play", TABLE(test_arena(), MEMBER("paused", ph_value_bool(true))));
        if (round % 150 == 0) {
            call_command("stop", NULL);
            write_seed_project();
            call_command("open", "{\"path\": \"main.scene.toml\", \"discard\": true}");
        }
        if (get_status()->state == PH_PLAYING) call_command("pause", NULL);
        const ph_workbench_status before = *get_status();
        const ph_error *error = send_random_command(methods, " stop restart watch ");
        if (get_status()->fault.kind) FAIL("%s", get_status()->fault.message);
        // A replay that diverges has run up to that tick.
        if (error && error->code != PH_DIVERGED &&
            (get_status()->hash != before.hash || get_status()->unsaved != before.unsaved ||
             get_status()->pending != before.pending))
            FAIL("something changed, and yet: %s", error->message);
    }
    close_seed_project();
}

TEST(whatever_a_host_answers_the_editor_can_stop_it_and_has_its_scene) {
    const ph_value *methods = open_seed_project(BINARY_DIR "/bin/corrupt_host");
    const uint64_t authored = get_status()->hash;
    for (int round = 0; round < 500; round++) {
        if (get_status()->state == PH_EDITING)
            send_and_wait("play", TABLE(test_arena(), MEMBER("paused", ph_value_bool(true))));
        if (get_status()->state != PH_EDITING)
            send_random_command(methods, " stop keep revert open new ");
    }
    call_command("stop", NULL);
    assert_int_equal(get_status()->hash, authored);
    close_seed_project();
}

TEST(edits_to_text_in_any_syntax_load_as_they_were_shown_and_undo_to_the_same_bytes) {
    static const char *const editing[] = {"set",      "set",    "set",       "set",    "edit",
                                          "create",   "spawn",  "duplicate", "delete", "rename",
                                          "reparent", "sculpt", "undo"};
    for (int round = 0; round < 6; round++) {
        const ph_value *methods = open_seed_project(NULL);
        for (int i = 0; i < 120; i++) {
            const char *method = FUZZ_PICK(editing);
            send_and_wait(method, random_params(method, ph_value_member(methods, method)));
        }
        call_command("save", NULL);
        ph_problems problems = {0};
        ph_scene *loaded = ph_scene_load(test_directory(), &problems);
        if (!loaded) FAIL("%s: %s", problems.items[0].error.key, problems.items[0].error.message);
        uint32_t count;
        const ph_edit *diff =
            ph_scene_diff(ph_workbench_scene(workbench), loaded, test_arena(), &count);
        if (count > 0) FAIL("%s %s loads as %s", diff->target, diff->key, format_json(diff->value));
        ph_scene_release(loaded);
        ph_problems_free(&problems);
        while (get_status()->can_undo) call_command("undo", NULL);
        call_command("save", NULL);
        for (int i = 0; i < SEED_FILE_COUNT; i++)
            assert_string_equal((const char *)test_read(test_path(seed_files[i].name)).data,
                                seed_files[i].text);
        close_seed_project();
    }
}

static void count_response(void *context, ph_bytes line) {
    const ph_value reply = parse_json((const char *)line.data, line.size);
    REQUIRE(!ph_value_member(&reply, "result") != !ph_value_at(&reply, "error.data.code"));
    ++*(uint32_t *)context;
}

TEST(any_line_gets_a_response_that_is_json) {
    static const char line[] =
        "{\"jsonrpc\": \"2.0\", \"id\": \"é\", \"method\": \"set\", \"params\": {\"target\": "
        "\"camera\", \"key\": \"at\", \"value\": [1, 2e0, -3]}}";
    open_seed_project(NULL);
    uint32_t response_count = 0;
    connection client = {workbench, &response_count, count_response, .pending_count = 0};
    for (int round = 0; round < 2000; round++) {
        connection_receive(&client, mutate_bytes((ph_bytes){(const uint8_t *)line, sizeof line - 1},
                                                 test_arena()));
        connection_end(&client);
        WAIT_UNTIL(client.pending_count == 0);
    }
    assert_true(response_count > 1900);
    connection_free(&client);
    close_seed_project();
}
