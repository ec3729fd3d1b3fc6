// Random live edits of hierarchies, prefab instances and references. Undo, Discard, `apply_pending`
// and Keep must each reproduce a world that was seen before, whatever was renamed or killed in
// between. PENDING_SEEDS=FIRST,COUNT picks the seeds.
#include "base/strings.h"
#include "base/value_literals.h"
#include "editing/editing_fixture.h"

#include <stdlib.h>

enum { ROUND_COUNT = 3, LIVE_COMMAND_COUNT = 10, DOCUMENT_COMMAND_COUNT = 4, MAX_OBJECTS = 40 };

// Few enough that they are reused.
static const char *const names[] = {"a", "b", "c", "hut", "d", "a-2", "hut-2"};

// The y of an object's `at` is its number. What a prefab instance contains has the number 0.
#define OBJECT(name, number, more)                                                                 \
    "[[object]]\nname = '" name "'\nat = [0, " #number ", 0]\n" more "\n"
#define HEALER(name) "components.health.healer = '" name "'\n"

static const char prefab_text[] = OBJECT("door", 0, "components.health = {}")
    OBJECT("knob", 0, "parent = 'door'\n" HEALER("door"));
static const char scene_text[] =
    OBJECT("a", 1, HEALER("hut/door")) OBJECT("b", 2, "parent = 'a'\n" HEALER("a"))
        OBJECT("c", 3, "parent = 'hut/door'\ncomponents.health = {}")
            OBJECT("hut", 4, "prefab = 'hut.prefab.toml'\nset.door." HEALER("b"));

typedef struct trial {
    uint64_t seed, random;
    uint32_t last_number;
    ph_value objects; // of the latest dump
    const char *transcript;
} trial;

static void record_line(trial *t, const char *method, const char *params) {
    t->transcript = ph_arena_format(test_arena(), "%s%s %s\n", t->transcript, method, params);
}

// Returns false if the command is rejected.
PH_PRINTF(3, 4) static bool try_command(trial *t, const char *method, const char *format, ...) {
    char params[512];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(params, sizeof params, format, arguments);
    va_end(arguments);
    const ph_error *err = &await_response(send_command(method, to_double_quotes(params)))->error;
    record_line(t, method, params);
    if (err->code != PH_OK) record_line(t, "  refused:", err->message);
    return err->code == PH_OK;
}

static void expect_equal(const trial *t, const char *actual, const char *expected) {
    if (text_equal(actual, expected)) return;
    fprintf(stderr, "%sgot:\n%sexpected:\n%spending: %s\n", t->transcript, actual, expected,
            format_json(*call_command("pending", NULL)));
    FAIL("seed %u: the worlds differ", (unsigned)t->seed);
}

static void run_method(trial *t, const char *method) {
    const bool is_accepted =
        try_command(t, method, "%s", text_equal(method, "play") ? "{'paused': true}" : "{}");
    expect_equal(t, is_accepted ? "" : "a refusal\n", "");
}

// Describing a world

static void read_objects(trial *t) {
    t->objects = get_array(call_command("dump", NULL), "objects");
}

static const ph_value *find_object(ph_value objects, const char *name) {
    for (const ph_value *item = objects.items; item != objects.items + objects.count; item++) {
        if (text_equal(get_text(item, "name"), name)) return item;
    }
    return NULL;
}

// "4/door" for "hut/door", if "hut" has the number 4.
static const char *format_identity(const trial *t, const char *name) {
    const size_t length = strcspn(name, "/");
    const ph_value *root = find_object(t->objects, ph_arena_text(test_arena(), name, length));
    return ph_arena_format(test_arena(), "%g%s", get_number_or(root, "at.1", -1), name + length);
}

// One line for each object, in sorted order.
static const char *describe_world(trial *t, bool has_names) {
    read_objects(t);
    const char **lines = PH_ARENA_NEW(test_arena(), const char *, t->objects.count);
    for (uint32_t i = 0; i < t->objects.count; i++) {
        const ph_value *object = &t->objects.items[i];
        const char *name = get_text(object, "name");
        lines[i] = ph_arena_format(
            test_arena(), "%s %s x=%g parent=%s healer=%s\n", format_identity(t, name),
            has_names ? name : "", get_number_or(object, "at.0", 0),
            format_identity(t, get_text(object, "parent")),
            format_identity(t, get_text(object, "components.health.healer")));
    }
    qsort((void *)lines, t->objects.count, sizeof *lines, text_compare);
    const char *text = "";
    for (uint32_t i = 0; i < t->objects.count; i++)
        text = ph_arena_format(test_arena(), "%s%s", text, lines[i]);
    return text;
}

// Edits. Each returns whether it made an undo step.

static const ph_value *pick_object(trial *t) {
    return &t->objects.items[test_random(&t->random, t->objects.count)];
}

static const char *pick_object_name(trial *t) { return get_text(pick_object(t), "name"); }

// A file can't rename, reparent or delete one object of a prefab.
static const char *pick_numbered_name(trial *t) {
    const char *name = pick_object_name(t);
    return ph_arena_text(test_arena(), name, strcspn(name, "/"));
}

static const char *pick_new_name(trial *t) {
    return names[test_random(&t->random, PH_COUNT(names))];
}

static bool move_object(trial *t) {
    const ph_value *object = pick_object(t);
    return try_command(t, "set", "{'target': 'object:%s', 'key': 'at', 'value': [%u, %g, 0]}",
                       get_text(object, "name"), ++t->last_number,
                       get_number_or(object, "at.1", 0));
}

static bool set_reference(trial *t) {
    const char *name = pick_object_name(t);
    return try_command(t, "set",
                       "{'target': 'object:%s', 'key': 'components.health.healer', 'value': '%s'}",
                       name, pick_object_name(t));
}

static bool set_parent(trial *t) {
    const char *name = pick_numbered_name(t);
    return try_command(t, "set", "{'target': 'object:%s', 'key': 'parent', 'value': '%s'}", name,
                       pick_object_name(t));
}

static bool rename_object(trial *t) {
    const char *name = pick_numbered_name(t);
    return try_command(t, "rename", "{'target': 'object:%s', 'name': '%s'}", name,
                       pick_new_name(t));
}

static bool create_instance(trial *t) {
    const char *name = pick_new_name(t);
    return try_command(t, "create",
                       "{'name': '%s', 'value': {'prefab': 'hut.prefab.toml', 'at': [0, %u, 0],"
                       " 'set': {'door.components.health.healer': '%s'}}}",
                       name, ++t->last_number, pick_object_name(t));
}

static bool duplicate_object(trial *t) {
    const ph_value before = t->objects;
    if (before.count > MAX_OBJECTS ||
        !try_command(t, "duplicate", "{'targets': ['object:%s']}", pick_numbered_name(t)))
        return false;
    read_objects(t);
    for (uint32_t i = 0; i < t->objects.count; i++) {
        const char *name = get_text(&t->objects.items[i], "name");
        if (strchr(name, '/') || find_object(before, name)) continue;
        try_command(t, "set",
                    "{'target': 'object:%s', 'key': 'at', 'value': [0, %u, 0], 'merge': true}",
                    name, ++t->last_number);
    }
    return true;
}

static bool is_in_subtree(const trial *t, const char *name, const char *root) {
    return name[0] && (text_equal(name, root) ||
                       is_in_subtree(t, get_text(find_object(t->objects, name), "parent"), root));
}

// Keep leaves the deletion of a referenced object pending, so that one is undone at once.
static bool can_keep_deletion(const trial *t, const char *root) {
    uint32_t remaining_count = 0;
    bool is_referenced = false;
    for (const ph_value *item = t->objects.items; item != t->objects.items + t->objects.count;
         item++) {
        if (is_in_subtree(t, get_text(item, "name"), root)) continue;
        remaining_count++;
        is_referenced |= is_in_subtree(t, get_text(item, "components.health.healer"), root);
    }
    return remaining_count > 0 && !is_referenced;
}

static bool delete_object(trial *t) {
    const char *root = pick_numbered_name(t);
    if (!try_command(t, "delete", "{'targets': ['object:%s']}", root)) return false;
    if (can_keep_deletion(t, root)) return true;
    run_method(t, "undo");
    return false;
}

// One batch creates an object, gives it a child and renames either or both, then deletes it or not.
static bool edit_in_one_batch(trial *t) {
    const char *child = pick_numbered_name(t), *created = pick_new_name(t);
    const bool deletes = test_random(&t->random, 2), is_kept = can_keep_deletion(t, child);
    const char *edits =
        ph_arena_format(test_arena(),
                        "{'target': 'object:%s', 'key': '', 'value': {'at': [0, %u, 0]}},"
                        " {'target': 'object:%s', 'key': 'parent', 'value': '%s'}",
                        created, ++t->last_number, child, created);
    const char **renamed[] = {&child, &created};
    for (size_t i = 0; i < PH_COUNT(renamed); i++) {
        if (test_random(&t->random, 3) > 0) continue;
        const char *name = pick_new_name(t);
        edits = ph_arena_format(test_arena(),
                                "%s, {'target': 'object:%s', 'key': 'name', 'value': '%s'}", edits,
                                *renamed[i], name);
        *renamed[i] = name;
    }
    if (deletes) {
        edits = ph_arena_format(
            test_arena(), "%s, {'target': 'object:%s', 'key': '', 'value': null}", edits, created);
    }
    if (!try_command(t, "edit", "{'edits': [%s]}", edits)) return false;
    if (deletes && !is_kept) run_method(t, "undo");
    return !deletes || is_kept;
}

// Rounds

static void edit_live(trial *t) {
    static bool (*const edits[])(trial *) = {move_object,       set_reference,    set_parent,
                                             rename_object,     rename_object,    create_instance,
                                             delete_object,     duplicate_object, delete_object,
                                             edit_in_one_batch, edit_in_one_batch};
    const char *worlds[LIVE_COMMAND_COUNT + 1] = {describe_world(t, true)};
    uint32_t step_count = 0;
    for (uint32_t i = 0; i < LIVE_COMMAND_COUNT; i++) {
        if (step_count > 0 && test_random(&t->random, 5) == 0) {
            run_method(t, "undo");
            expect_equal(t, describe_world(t, true), worlds[--step_count]);
            if (test_random(&t->random, 2)) continue;
            run_method(t, "redo");
            step_count++;
        } else if (edits[test_random(&t->random, PH_COUNT(edits))](t)) {
            worlds[++step_count] = describe_world(t, true);
        }
        expect_equal(t, describe_world(t, true), worlds[step_count]);
    }
}

// Changes nothing but names. Returns whether it may have changed one.
static bool edit_document(trial *t) {
    bool has_renames = false;
    for (uint32_t i = test_random(&t->random, DOCUMENT_COMMAND_COUNT + 1); i > 0; i--) {
        read_objects(t);
        const uint32_t choice = test_random(&t->random, 8);
        if (choice == 0) {
            record_line(t, "kill", "");
            reopen_after_kill();
            run_method(t, "play"); // for the types of the plugin
            run_method(t, "stop");
        } else if (choice == 1) {
            run_method(t, "save");
        } else if (choice == 3) {
            const char *name = pick_numbered_name(t);
            const char *method = test_random(&t->random, 2) ? "delete" : "duplicate";
            if (try_command(t, method, "{'targets': ['object:%s']}", name)) run_method(t, "undo");
        } else {
            const uint64_t revision = get_status()->revision;
            rename_object(t);
            if (get_status()->revision == revision) continue;
            if (choice == 2) run_method(t, "undo");
            has_renames = true;
        }
    }
    return has_renames;
}

// It starts and ends in a play that has no pending edits.
static void run_round(trial *t) {
    const char *authored = describe_world(t, true);
    edit_live(t);
    const uint32_t choice = test_random(&t->random, 4);
    if (choice == 1) {
        run_method(t, "keep");
        edit_live(t);
    }
    const char *edited[] = {describe_world(t, false), describe_world(t, true)};
    if (choice == 0 && get_status()->pending > 0) {
        run_method(t, "discard");
        expect_equal(t, describe_world(t, true), authored);
        run_method(t, "undo");
        expect_equal(t, describe_world(t, true), edited[true]);
    }
    run_method(t, "stop");
    const bool has_names = !edit_document(t);
    if (choice == 2) {
        run_method(t, "play");
        run_method(t, "apply_pending");
        expect_equal(t, describe_world(t, has_names), edited[has_names]);
        run_method(t, "stop");
    }
    run_method(t, "keep");
    run_method(t, "play");
    expect_equal(t, describe_world(t, has_names), edited[has_names]);
    // A rename stays pending if the document has given its name to another object.
    if (has_names) expect_equal(t, format_json(*call_command("pending", NULL)), "[]");
    run_method(t, "discard");
}

TEST(undo_discard_apply_and_keep_reproduce_the_world) {
    const char *range = getenv("PENDING_SEEDS");
    char *comma;
    const uint64_t first_seed = strtoull(range ? range : "1,8", &comma, 10);
    const uint64_t seed_count = *comma ? strtoull(comma + 1, NULL, 10) : 1;
    test_write_bytes("health.so", test_read(BINARY_DIR "/tests/health.so"));
    test_write("project.toml", "[game]\nplugins = ['health.so']");
    test_write("hut.prefab.toml", prefab_text);
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        trial t = {seed, seed << 32, .last_number = 4, .transcript = ""};
        test_write("main.scene.toml", scene_text);
        workbench_fixture_open((ph_workbench_desc){0});
        run_method(&t, "play");
        for (uint32_t i = 0; i < ROUND_COUNT; i++) run_round(&t);
        run_method(&t, "save");
        workbench_fixture_close();
    }
}
