// After any edit, the open scene has the same bits as its saved files loaded again.
#include "editing/editing_fixture.h"

static const char level[] =
    "[camera]\nat = [0, 3, 8]\n[sun]\n[physics]\ngravity = [-0.0, -10, 0]\n"
    "[materials.clay]\nbase = 0.5\n[materials.shared]\nroughness = 0.25\n"
    "[[terrain]]\nname = 'land'\nsamples = 3\n" LAMP
    "[[object]]\nname = 'hut'\nprefab = 'hut.prefab.toml'\n"
    "[[tiles]]\nname = 'row'\npalette = { h = 'hut.prefab.toml' }\nrows = ['hh']\n"
    "[[mover]]\nname = 'lift'\nobjects = ['bare']\nkind = 'slide'\naxis = [0, 1, 0]\ntravel = [0, "
    "2]\n"
    "[[rig]]\nname = 'view'\nkind = 'follow'\n" BOX("bare", "")
        BOX("crate", "at = [0, 0, 0]\nrotate = [0, -0.0, 90]\nbody = { spin = 0 }")
            BOX("lid", "parent = 'crate'\ntrigger = { shape = 'sphere' }")
                MESH_OBJECT("hero", "capsule", "character = {}");

static const char *const targets[] = {"object:bare",
                                      "object:crate",
                                      "object:lid",
                                      "object:hero",
                                      "object:hut",
                                      "object:hut/door",
                                      "object:row[1,0]",
                                      "object:row[1,0]/door",
                                      "light:lamp",
                                      "light:hut/lamp",
                                      "mover:lift",
                                      "rig:view",
                                      "material:clay",
                                      "material:shared",
                                      "terrain:land",
                                      "tunable:jump",
                                      "camera",
                                      "sun",
                                      "sky",
                                      "finish",
                                      "physics"};

// Numbers that a text can spell in more than one way, or that a float rounds.
static const char *const numbers[] = {
    "0",   "-0.0", "0.0",      "1",    "-1",    "0.1",    "0.30000000000000004",
    "2.5", "90",   "16777217", "1e-7", "1e-50", "-1e-50", "0.99999999"};

// A value of the same shape as `current`, as JSON.
static const char *make_random_value(const ph_value *current, uint64_t *seed) {
    if (current->kind == PH_VALUE_BOOL) return current->boolean ? "false" : "true";
    if (current->kind == PH_VALUE_TEXT) {
        static const char *const texts[] = {"\"sphere\"", "\"box\"",  "\"clay\"", "\"kinematic\"",
                                            "\"none\"",   "\"turn\"", "\"bare\""};
        return texts[test_random(seed, PH_COUNT(texts))];
    }
    if (current->kind != PH_VALUE_ARRAY) return numbers[test_random(seed, PH_COUNT(numbers))];
    const char *items = "";
    for (uint32_t i = 0; i < current->count; i++)
        items = ph_arena_format(test_arena(), "%s%s%s", items, i > 0 ? ", " : "",
                                make_random_value(&current->items[i], seed));
    return ph_arena_format(test_arena(), "[%s]", items);
}

// Returns the parameters that it sent. The edit may be rejected.
static const char *set_random_key(uint64_t *seed) {
    const char *target = targets[test_random(seed, PH_COUNT(targets))], *key = "";
    const ph_value *value = get_key(target, "");
    while (value->kind == PH_VALUE_TABLE && value->count > 0) {
        const ph_member *member = &value->members[test_random(seed, value->count)];
        // An object's tables have more keys than the rest of it.
        const ph_member *last = &value->members[value->count - 1];
        if (last->value.kind == PH_VALUE_TABLE && test_random(seed, 2)) member = last;
        if (strcmp(member->key, "name") == 0) continue;
        key = ph_arena_format(test_arena(), "%s%s%s", key, key[0] ? "." : "", member->key);
        value = &member->value;
    }
    if (strcmp(key, "body.density") == 0 && test_random(seed, 2)) key = "body.mass";
    const char *params =
        ph_arena_format(test_arena(), "{\"target\": \"%s\", \"key\": \"%s\", \"value\": %s}",
                        target, key, make_random_value(value, seed));
    await_response(send_command("set", params));
    return params;
}

static uint64_t hash_saved_scene(void) {
    ph_scene *scene = ph_scene_load(test_directory(), NULL);
    REQUIRE(scene);
    ph_session *session = ph_session_create(&(ph_session_desc){.scene = scene}, NULL);
    const uint64_t hash = ph_session_hash(session);
    ph_session_destroy(session);
    ph_scene_release(scene);
    return hash;
}

TEST(the_open_scene_has_the_hash_of_its_saved_files_after_each_random_edit) {
    uint64_t seed = 0;
    test_write("hut.prefab.toml", "[materials.shared]\nroughness = 0.25\n" BOX(
                                      "door", "material = 'shared'\nbody = { mass = 3 }") LAMP);
    open_test_level(level);
    for (int i = 0; i < 250; i++) {
        const char *params = set_random_key(&seed);
        call_command("save", NULL);
        if (hash_saved_scene() != get_status()->hash)
            FAIL("the hashes differ after edit %d, %s", i, params);
    }
}

TEST(the_sign_of_a_zero_is_written_to_the_file) {
    open_test_level(BOX("crate", "at = [0, 0, -0.0]"));
    set_key("object:crate", "at", "[1, -0.0, 0]");
    call_command("save", NULL);
    assert_contains(read_file_text("main.scene.toml"), "at = [1, -0.0, 0.0]");
}
