// Random commands go to `playhead drive` and to a model in which every object has a number. No
// pending edit may be lost, or reach another object. PENDING_SEEDS=FIRST,COUNT picks the seeds.
#include "base/strings.h"
#include "base/value_literals.h"
#include "player/child_process.h"
#include "support/json_helpers.h"

#include <playhead/session.h>
#include <playhead/world.h>

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COMMAND_COUNT = 120, INITIAL_OBJECT_COUNT = 4, MAX_OBJECTS = 40, NAME_SIZE = 48 };

// Few enough that they are reused.
static const char *const names[] = {"a", "b", "c", "d", "e", "a-2", "b-2"};

// An object's number is its index here, and its `scale` in the editor.
typedef struct model_object {
    bool exists;
    char name[NAME_SIZE];
    int x;
} model_object;

typedef struct model_scene {
    model_object objects[MAX_OBJECTS];
} model_scene;

typedef enum row_kind { ROW_CREATION, ROW_DELETION, ROW_NAME, ROW_X, ROW_KIND_COUNT } row_kind;

typedef struct model_rows {
    bool is_pending[ROW_KIND_COUNT], is_applied[ROW_KIND_COUNT];
    char name[NAME_SIZE];
    int x, created_x;
} model_rows;

typedef struct model_play {
    model_scene world;
    model_rows rows[MAX_OBJECTS];
} model_play;

typedef struct model {
    uint64_t seed, random;
    const char *scene_path;
    pid_t editor;
    FILE *requests, *replies;
    ph_value status;
    ph_buffer transcript;

    // Each undo stack has a state for every step, and the present one is at its index.
    model_scene saved, documents[COMMAND_COUNT + 1];
    model_play plays[COMMAND_COUNT + 1]; // its `rows` hold while editing too
    uint32_t document_index, document_end, play_index, play_end;
    bool is_playing;
    uint32_t object_count;
    int last_x;
} model;

static _Noreturn void fail_expectation(const model *m, const char *condition, int line) {
    fwrite(m->transcript.data, 1, m->transcript.size, stderr);
    test_fail(__FILE__, line, "seed %u: expected %s", (unsigned)m->seed, condition);
}

#define EXPECT(m, condition) ((condition) ? (void)0 : fail_expectation(m, #condition, __LINE__))

static model_scene *get_document(model *m) { return &m->documents[m->document_index]; }
static model_play *get_play(model *m) { return &m->plays[m->play_index]; }
static model_scene *get_shown(model *m) {
    return m->is_playing ? &get_play(m)->world : get_document(m);
}

// The editor

static void start_editor(model *m) {
    int input[2], output[2];
    REQUIRE(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0);
    m->editor = fork();
    if (m->editor == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        if (!freopen("/dev/null", "w", stderr)) _exit(1);
        execl(BINARY_DIR "/bin/playhead", "playhead", "drive", m->scene_path, NULL);
        _exit(CHILD_NOT_FOUND);
    }
    close(input[0]);
    close(output[1]);
    m->requests = fdopen(input[1], "w");
    m->replies = fdopen(output[0], "r");
    REQUIRE(m->requests && m->replies);
}

static void kill_editor(model *m) {
    kill(m->editor, SIGKILL);
    child_wait(m->editor);
    fclose(m->requests);
    fclose(m->replies);
}

static ph_value send_request(model *m, const char *method, const char *params) {
    fprintf(m->requests, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":{%s}}\n",
            method, to_double_quotes(params));
    fflush(m->requests);
    static char line[1 << 16];
    EXPECT(m, fgets(line, sizeof line, m->replies));
    const ph_value reply = parse_json(line, strlen(line));
    if (!ph_value_member(&reply, "result")) fputs(line, stderr);
    EXPECT(m, ph_value_member(&reply, "result"));
    return get_value(&reply, "result");
}

PH_PRINTF(3, 4) static void run_command(model *m, const char *method, const char *format, ...) {
    char params[256];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(params, sizeof params, format, arguments);
    va_end(arguments);
    const char *line = ph_arena_format(test_arena(), "%s %s\n", method, params);
    ph_buffer_append(&m->transcript, line, strlen(line));
    m->status = send_request(m, method, params);
}

static void run_method(model *m, const char *method) { run_command(m, method, "%s", ""); }

static model_scene parse_dump(model *m, ph_value dump) {
    const ph_value objects = get_array(&dump, "objects");
    model_scene scene = {0};
    for (const ph_value *item = objects.items; item != objects.items + objects.count; item++) {
        model_object *object = &scene.objects[(int)get_number_or(item, "scale.0", 0)];
        EXPECT(m, !object->exists);
        *object = (model_object){true, .x = (int)get_number_or(item, "at.0", 0)};
        TEXT_COPY(object->name, get_text(item, "name"));
    }
    return scene;
}

// The world during play, else the document.
static model_scene read_scene(model *m) { return parse_dump(m, send_request(m, "dump", "")); }

// Checks

static bool objects_equal(const model_object *first, const model_object *second) {
    return first->exists == second->exists &&
           (!first->exists || (first->x == second->x && text_equal(first->name, second->name)));
}

static bool scenes_equal(const model_scene *first, const model_scene *second) {
    for (uint32_t i = 0; i < MAX_OBJECTS; i++) {
        if (!objects_equal(&first->objects[i], &second->objects[i])) return false;
    }
    return true;
}

static bool has_name(const model_scene *scene, const char *name) {
    for (uint32_t i = 0; i < MAX_OBJECTS; i++) {
        if (scene->objects[i].exists && text_equal(scene->objects[i].name, name)) return true;
    }
    return false;
}

// An object that is absent from the shown scene can have any name in the list.
static bool lists_row(ph_value list, const model_object *object, const char *key, ph_value value) {
    for (const ph_value *row = list.items; row != list.items + list.count; row++) {
        if (text_equal(get_text(row, "key"), key) &&
            ph_value_equal(ph_value_member(row, "value"), &value) &&
            (!object->exists ||
             text_equal(get_text(row, "target") + strlen("object:"), object->name)))
            return true;
    }
    return false;
}

static void check_editor(model *m) {
    const model_scene shown = read_scene(m);
    EXPECT(m, scenes_equal(&shown, get_shown(m)));
    const ph_value list = send_request(m, "pending", "");
    uint32_t row_count = 0;
    for (uint32_t i = 0; i < MAX_OBJECTS; i++) {
        const model_rows *rows = &get_play(m)->rows[i];
        const model_object *object = &shown.objects[i];
        for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) row_count += rows->is_pending[kind];
        row_count += rows->is_pending[ROW_CREATION]; // for its `scale`
        EXPECT(m, !rows->is_pending[ROW_X] || lists_row(list, object, "at", PH_XYZ(rows->x, 0, 0)));
        EXPECT(m, !rows->is_pending[ROW_NAME] ||
                      lists_row(list, object, "name", ph_value_text(rows->name)));
        EXPECT(m, !rows->is_pending[ROW_DELETION] || lists_row(list, object, "", (ph_value){0}));
    }
    EXPECT(m, list.count == row_count && get_count_or(&m->status, "pending", 0) == row_count);
    if (!get_bool(&m->status, "unsaved")) m->saved = *get_document(m);
}

// Undo steps

static void push_document(model *m, model_scene scene) {
    if (scenes_equal(&scene, get_document(m))) return;
    m->document_end = ++m->document_index;
    *get_document(m) = scene;
}

static void push_play(model *m) {
    m->plays[m->play_index + 1] = *get_play(m);
    m->play_end = ++m->play_index;
}

static void reset_play(model *m, bool is_playing) {
    m->plays[0] = *get_play(m);
    m->play_index = m->play_end = 0;
    m->is_playing = is_playing;
    m->plays[0].world = *get_document(m);
    for (uint32_t i = 0; i < MAX_OBJECTS; i++)
        memset(m->plays[0].rows[i].is_applied, 0, sizeof m->plays[0].rows[i].is_applied);
}

// Undo does not bring the row back.
static void withdraw_row(model *m, uint32_t number, row_kind kind) {
    for (uint32_t i = 0; i <= m->play_index; i++) m->plays[i].rows[number].is_pending[kind] = false;
    m->play_end = m->play_index;
}

// Returns the object's rows during play, else NULL.
static model_rows *change_object(model *m, uint32_t number, model_object changed) {
    if (m->is_playing) {
        push_play(m);
        get_play(m)->world.objects[number] = changed;
        return &get_play(m)->rows[number];
    }
    model_scene scene = *get_document(m);
    scene.objects[number] = changed;
    push_document(m, scene);
    return NULL;
}

// Commands on one object

static void set_position(model *m, uint32_t number, model_object object) {
    const model_object authored = get_document(m)->objects[number];
    const bool restores = m->is_playing && authored.exists && test_random(&m->random, 4) == 0;
    object.x = restores ? authored.x : ++m->last_x;
    run_command(m, "set", "'target':'object:%s','key':'at','value':[%d,0,0]", object.name,
                object.x);
    model_rows *rows = change_object(m, number, object);
    if (!rows) return;
    rows->is_pending[ROW_X] = rows->is_applied[ROW_X] = !restores;
    rows->x = object.x;
}

static void rename_object(model *m, uint32_t number, model_object object) {
    const char *name = names[test_random(&m->random, PH_COUNT(names))];
    if (has_name(get_shown(m), name)) return;
    run_command(m, "rename", "'target':'object:%s','name':'%s'", object.name, name);
    TEXT_COPY(object.name, name);
    const model_object authored = get_document(m)->objects[number];
    model_rows *rows = change_object(m, number, object);
    if (!rows || rows->is_pending[ROW_CREATION]) return;
    rows->is_pending[ROW_NAME] = rows->is_applied[ROW_NAME] =
        !authored.exists || !text_equal(authored.name, name);
    TEXT_COPY(rows->name, name);
}

static void duplicate_object(model *m, uint32_t number, model_object object) {
    if (m->object_count + 1 == MAX_OBJECTS) return;
    run_command(m, "duplicate", "'targets':['object:%s']", object.name);
    TEXT_COPY(object.name, get_text(&m->status, "targets.0") + strlen("object:"));
    number = ++m->object_count;
    run_command(m, "set", "'target':'object:%s','key':'scale','value':%u,'merge':true", object.name,
                number);
    model_rows *rows = change_object(m, number, object);
    if (!rows) return;
    rows->is_pending[ROW_CREATION] = rows->is_applied[ROW_CREATION] = true;
    rows->created_x = object.x;
}

static void delete_object(model *m, uint32_t number, model_object object) {
    run_command(m, "delete", "'targets':['object:%s']", object.name);
    model_rows *rows = change_object(m, number, (model_object){0});
    if (!rows) return;
    const bool is_pending = !rows->is_pending[ROW_CREATION];
    *rows = (model_rows){.is_pending[ROW_DELETION] = is_pending,
                         .is_applied[ROW_DELETION] = is_pending};
}

static void edit_random_object(model *m) {
    static void (*const edits[])(model *, uint32_t, model_object) = {
        set_position,  set_position,     set_position,     rename_object, rename_object,
        rename_object, duplicate_object, duplicate_object, delete_object};
    uint32_t number = test_random(&m->random, MAX_OBJECTS);
    for (uint32_t i = 0; i < MAX_OBJECTS && !get_shown(m)->objects[number].exists; i++)
        number = (number + 7) % MAX_OBJECTS;
    const model_object object = get_shown(m)->objects[number];
    if (object.exists) edits[test_random(&m->random, PH_COUNT(edits))](m, number, object);
}

// Other commands

static void undo_step(model *m) {
    run_method(m, "undo");
    uint32_t *index = m->is_playing ? &m->play_index : &m->document_index;
    if (*index > 0) --*index;
}

static void redo_step(model *m) {
    uint32_t *index = m->is_playing ? &m->play_index : &m->document_index;
    if (*index == (m->is_playing ? m->play_end : m->document_end)) return;
    run_method(m, "redo");
    ++*index;
}

static void toggle_play(model *m) {
    run_command(m, m->is_playing ? "stop" : "play", "%s", m->is_playing ? "" : "'paused':true");
    reset_play(m, !m->is_playing);
}

static void restart_play(model *m) {
    if (!m->is_playing) return;
    run_method(m, "restart");
    reset_play(m, true);
}

static void restart_killed_editor(model *m) {
    ph_buffer_append(&m->transcript, "kill\n", strlen("kill\n"));
    kill_editor(m);
    start_editor(m);
    run_method(m, "status");
    const model_scene recovered = *get_document(m);
    m->documents[0] = m->saved;
    m->document_index = m->document_end = get_bool(&m->status, "unsaved");
    *get_document(m) = recovered;
    reset_play(m, false);
}

static void revert_document(model *m) {
    if (m->is_playing || !get_bool(&m->status, "unsaved")) return;
    run_method(m, "revert");
    m->document_end = ++m->document_index;
    *get_document(m) = m->saved;
}

static void save_document(model *m) { run_method(m, "save"); }

// The saved file shows the document during play too.
static model_scene read_document(model *m) {
    if (!m->is_playing) return read_scene(m);
    run_method(m, "save");
    ph_scene *scene = ph_scene_load(m->scene_path, &(ph_problems){0});
    ph_session *session = ph_session_create(&(ph_session_desc){.scene = scene}, &test_error);
    REQUIRE(session);
    const model_scene saved = parse_dump(m, ph_world_dump(ph_session_world(session), test_arena()));
    ph_session_destroy(session);
    ph_scene_release(scene);
    return saved;
}

static void check_kept_object(model *m, uint32_t number, const model_scene *kept) {
    const model_rows rows = get_play(m)->rows[number];
    const model_object *actual = &kept->objects[number];
    model_object expected = get_document(m)->objects[number];
    if (rows.is_pending[ROW_CREATION]) { // its name gets a number if it is taken
        expected = *actual;
        expected.exists = true;
        expected.x = rows.created_x;
        withdraw_row(m, number, ROW_CREATION);
        withdraw_row(m, number, ROW_NAME);
    }
    if (expected.exists && rows.is_pending[ROW_DELETION]) {
        expected.exists = false;
        for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) withdraw_row(m, number, kind);
    }
    if (expected.exists && rows.is_pending[ROW_X]) {
        expected.x = rows.x;
        withdraw_row(m, number, ROW_X);
    }
    if (expected.exists && rows.is_pending[ROW_NAME]) {
        EXPECT(m, has_name(kept, rows.name)); // it stays pending if another object has the name
        if (text_equal(actual->name, rows.name)) withdraw_row(m, number, ROW_NAME);
        TEXT_COPY(expected.name, actual->name);
    }
    EXPECT(m, objects_equal(actual, &expected));
}

static void keep_edits(model *m) {
    run_method(m, "keep");
    const model_scene kept = read_document(m);
    for (uint32_t i = 0; i < MAX_OBJECTS; i++) check_kept_object(m, i, &kept);
    push_document(m, kept);
}

// Returns whether the command was an undo step of the play.
static bool run_world_command(model *m, const char *method) {
    const uint64_t revision = get_count_or(&m->status, "revision", 0);
    run_method(m, method);
    const bool is_step = m->is_playing && get_count_or(&m->status, "revision", 0) != revision;
    if (is_step) push_play(m);
    return is_step;
}

static void apply_edits(model *m) {
    if (!m->is_playing) return;
    run_world_command(m, "apply_pending");
    const model_scene world = read_scene(m);
    for (uint32_t i = 0; i < MAX_OBJECTS; i++) {
        model_rows *rows = &get_play(m)->rows[i];
        model_object *expected = &get_play(m)->world.objects[i];
        const model_object *actual = &world.objects[i];
        bool applies[ROW_KIND_COUNT];
        for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++)
            applies[kind] = rows->is_pending[kind] && !rows->is_applied[kind];
        if (applies[ROW_CREATION]) *expected = (model_object){true, .x = rows->created_x};
        if (!expected->exists) continue;
        if (applies[ROW_X]) expected->x = rows->x;
        if (applies[ROW_DELETION]) expected->exists = false;
        if (applies[ROW_CREATION] || applies[ROW_NAME]) TEXT_COPY(expected->name, actual->name);
        EXPECT(m, !applies[ROW_NAME] || !expected->exists || has_name(&world, rows->name));
        applies[ROW_NAME] &= text_equal(actual->name, rows->name);
        for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++)
            rows->is_applied[kind] |= applies[kind];
    }
}

static void discard_edits(model *m) {
    const bool is_step = run_world_command(m, "discard");
    const model_scene world = read_scene(m);
    for (uint32_t i = 0; i < MAX_OBJECTS; i++) {
        model_rows *rows = &get_play(m)->rows[i];
        const model_object *actual = &world.objects[i], *authored = &get_document(m)->objects[i];
        model_object *expected = &get_play(m)->world.objects[i];
        bool restores[ROW_KIND_COUNT], changes = false;
        for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
            changes |= restores[kind] = rows->is_pending[kind] && rows->is_applied[kind];
            if (!is_step && rows->is_pending[kind]) withdraw_row(m, i, kind);
        }
        *rows = (model_rows){0};
        if (!changes) continue;
        EXPECT(m, !restores[ROW_CREATION] || !actual->exists);
        EXPECT(m, !restores[ROW_DELETION] || actual->exists);
        if (authored->exists && actual->exists) {
            EXPECT(m, !restores[ROW_X] || actual->x == authored->x);
            EXPECT(m, !restores[ROW_NAME] || has_name(&world, authored->name));
        }
        *expected = *actual;
    }
}

static void run_seed(model *m) {
    static const struct {
        void (*run)(model *m);
        uint32_t weight;
    } commands[] = {{edit_random_object, 50}, {undo_step, 12},     {redo_step, 5},
                    {toggle_play, 12},        {restart_play, 3},   {keep_edits, 5},
                    {apply_edits, 4},         {discard_edits, 2},  {restart_killed_editor, 3},
                    {save_document, 2},       {revert_document, 2}};
    const char *text = "";
    for (; m->object_count < INITIAL_OBJECT_COUNT; m->object_count++) {
        model_object *object = &m->documents[0].objects[m->object_count + 1];
        *object = (model_object){.exists = true};
        TEXT_COPY(object->name, names[m->object_count]);
        text = ph_arena_format(test_arena(), "%s[[object]]\nname = '%s'\nscale = %u\n", text,
                               object->name, m->object_count + 1);
    }
    m->scene_path =
        test_write(ph_arena_format(test_arena(), "%u/main.scene.toml", (unsigned)m->seed), text);
    start_editor(m);
    run_method(m, "status");
    for (uint32_t i = 0; i < COMMAND_COUNT; i++) {
        check_editor(m);
        uint32_t index = 0;
        for (uint32_t percent = test_random(&m->random, 100); percent >= commands[index].weight;)
            percent -= commands[index++].weight;
        commands[index].run(m);
    }
    if (m->is_playing) toggle_play(m);
    keep_edits(m);
    check_editor(m);
    kill_editor(m);
}

TEST(no_pending_edit_is_lost_or_reaches_another_object) {
    const char *range = getenv("PENDING_SEEDS");
    char *comma;
    const uint64_t first_seed = strtoull(range ? range : "1,12", &comma, 10);
    const uint64_t seed_count = *comma ? strtoull(comma + 1, NULL, 10) : 1;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        model *m = PH_ARENA_NEW(test_arena(), model, 1);
        m->seed = m->random = seed;
        run_seed(m);
        ph_buffer_free(&m->transcript);
    }
}
